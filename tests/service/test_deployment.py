"""docker-compose.yml: what it declares, and its own commands run without containers."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.backends import Postgres, Redis, postgres_program
from tests.support.fits import QUICK
from tests.support.processes import Command, free_port, installed
from tests.support.server import Server

ROOT = Path(__file__).parents[2]
SECRETS = {"POSTGRES_PASSWORD": "first", "REDIS_PASSWORD": "second", "SCALEREL_TOKEN": "third"}


def compose_config(secrets):
    standalone = shutil.which("docker-compose")
    program = [standalone] if standalone else [installed("docker"), "compose"]
    command = [*program, "--env-file", os.devnull, "config", "--format", "json"]
    environment = {k: v for k, v in os.environ.items() if k not in SECRETS} | secrets
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services():
    checked = compose_config(SECRETS)
    assert checked.returncode == 0, checked.stderr
    return json.loads(checked.stdout)["services"]


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    checked = compose_config({k: v for k, v in SECRETS.items() if k != missing})
    assert checked.returncode != 0
    assert missing in checked.stderr


def test_only_the_web_port_is_published_and_only_on_loopback(services):
    published = [
        (name, port["host_ip"]) for name in services for port in services[name].get("ports", [])
    ]
    assert published == [("web", "127.0.0.1")]


def test_nothing_runs_as_root_and_the_data_are_in_volumes(services):
    for name in ("postgres", "redis"):
        assert services[name]["user"] == name
        assert [volume["type"] for volume in services[name]["volumes"]] == ["volume"]
    assert "\nUSER scalerel\n" in (ROOT / "Dockerfile").read_text()
    assert "volumes" not in services["web"]


def test_its_commands_fit_a_catalogue_and_a_backup_restores_it(services, tmp_path):
    database, web_port = services["postgres"]["environment"], free_port()
    postgres = Postgres(database["POSTGRES_USER"], database["POSTGRES_PASSWORD"])
    redis = Redis(services["redis"]["command"][1:], SECRETS["REDIS_PASSWORD"])
    addresses = {"@postgres:": "@127.0.0.1:", "@redis:": "@127.0.0.1:", "0.0.0.0": "127.0.0.1"}
    ports = {"5432": postgres.port, "6379": redis.port, "8000": web_port}

    def local(text):
        """The containers' addresses, moved to free ports on loopback."""
        moved = addresses | ports
        return re.sub("|".join(map(re.escape, moved)), lambda found: str(moved[found[0]]), text)

    def environment(name):
        return {key: local(value) for key, value in services[name]["environment"].items()}

    def launch(kind, name, home):
        settings = {k.removeprefix("SCALEREL_").lower(): v for k, v in environment(name).items()}
        arguments = [local(word) for word in services[name]["command"][1:]]
        return kind(arguments=arguments, home=tmp_path / home, **settings)

    def is_healthy(name):
        folders = [Path(sys.executable).parent, Path(postgres_program("pg_isready")).parent]
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        variables = environment(name) | {"PATH": path, "SCALEREL_HOME": str(tmp_path / "probe")}
        check = [local(word) for word in services[name]["healthcheck"]["test"][1:]]
        return subprocess.run(check, env=variables, capture_output=True).returncode == 0

    with postgres, redis:
        url = postgres.new_database(database["POSTGRES_DB"])
        with launch(Server, "web", "web") as web:
            assert web.token == SECRETS["SCALEREL_TOKEN"]
            assert not is_healthy("worker")
            with launch(Command, "worker", "worker") as worker:
                fit = web.submit("fits", **QUICK, catalogue_id=web.example()["id"])
                finished = web.finish("fits", fit)
                assert [name for name in services if not is_healthy(name)] == []
            assert worker.process.returncode == 0
            assert web.health()["workers"] == 0
            assert list(worker.home.iterdir()) == []
            dump = [postgres_program("pg_dump"), "--format=custom", url]
            backup = subprocess.run(dump, check=True, capture_output=True).stdout
            web.client.delete(f"/api/catalogues/{finished['catalogue_id']}?cascade=true")
            assert web.get("fits") == []
        assert not is_healthy("web")

        restore = [postgres_program("pg_restore"), "--clean", "--single-transaction", "-d", url]
        subprocess.run(restore, input=backup, check=True)
        with launch(Server, "web", "another-web") as web:
            assert web.get(f"fits/{fit}") == finished
        assert (redis.folder / "appendonlydir").is_dir()
