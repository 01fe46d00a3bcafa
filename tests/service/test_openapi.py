"""Schemathesis, on the service's own description of itself."""

import subprocess
import sys
from pathlib import Path

from tests.support.fits import QUICK
from tests.support.processes import Command
from tests.support.server import Server

# No worker runs, so a request that waited would wait to its end.
NO_WAITING = 'parameters = { "query.wait" = 0.01 }\n'
# Generated ids name nothing, so most are replaced by real ones, to reach past the 404.
REAL_VALUES = """
[dictionaries.{name}]
values = {values!r}

[[operations]]
include-path-regex = "^/api/{path}"
parameters = {{ "{parameter}" = {{ dictionary = "{name}", probability = 0.9 }} }}
"""


def real_values(server):
    with Command(["worker"], **server.settings):
        catalogue = server.example()["id"]
        comparison = server.submit("comparisons", **QUICK, catalogue_id=catalogue, models=[0, 1])
        fit = server.finish("comparisons", comparison)["fits"][0]["id"]
        campaign = server.submit("campaigns", fit_id=fit, mocks=2)
        server.finish("campaigns", campaign)
    bindings = [
        ("catalogues/", "path.id", [catalogue]),
        ("fits/", "path.id", [fit]),
        ("comparisons/", "path.id", [comparison]),
        ("campaigns/", "path.id", [campaign]),
        ("(fits|comparisons)$", "body.catalogue_id", [catalogue]),
        ("campaigns$", "body.fit_id", [fit]),
    ]
    return "".join(
        REAL_VALUES.format(name=f"real{index}", path=path, parameter=parameter, values=values)
        for index, (path, parameter, values) in enumerate(bindings)
    )


def schemathesis(server, folder, *options):
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server.url}/openapi.json",
        f"--header=Authorization: Bearer {server.token}",
        "--checks=not_a_server_error,response_schema_conformance",
        "--phases=fuzzing",
        "--seed=0",
        "--max-examples=10",
        "--generation-database=none",
        "--suppress-health-check=all",
        "--request-timeout=60",
        *options,
    ]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-8000:] + run.stderr
    assert "Traceback" not in server.log


def test_no_request_gives_a_server_error(postgres, redis, tmp_path):
    # Postgres is the stricter of the two databases.
    urls = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    with Server(tmp_path / "home", workers=0, **urls) as server:
        (tmp_path / "schemathesis.toml").write_text(NO_WAITING + real_values(server))
        schemathesis(server, tmp_path, "--exclude-method=DELETE")
        assert len(server.get("fits")) > 2, "no generated request was accepted"
        schemathesis(server, tmp_path, "--include-method=DELETE")
        assert 'HTTP/1.1" 204' in server.log
