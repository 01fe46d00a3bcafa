"""Write this release's data folder for the tests: `python -m tests.service.write_data_folder`.

Run it for a release that changes the tables or the result's format, and keep the earlier folders.
"""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.support.fits import USUAL
from tests.support.processes import Command
from tests.support.server import Server

FOLDERS = Path(__file__).with_name("data_folders")
DATABASE = "scalerel.sqlite"


def contents(server):
    """What a later release must still find, by id."""
    found = {}
    for entry in server.get("catalogues"):
        found[entry["id"]] = {"name": entry["name"], "rows": entry["rows"]}
    for collection in ("fits", "comparisons", "campaigns"):
        for entry in server.get(collection):
            item = server.get(f"{collection}/{entry['id']}")
            facts = found[item["id"]] = {"name": item["name"], "status": item["status"]}
            if collection == "comparisons":
                facts["waic"] = {row["model"]: row["waic"]["value"] for row in item["table"]}
            elif collection == "campaigns":
                facts["converged"] = item["result"]["converged"]
            elif item["result"]:
                parameters = item["result"]["parameters"]
                facts["medians"] = {name: value["median"] for name, value in parameters.items()}
    return found


def fill(server):
    """One of each kind of item, and a fit that is still queued."""
    catalogue = server.example(n=40)["id"]
    request = USUAL | {"catalogue_id": catalogue, "sampling": {"draws": 2000}}
    with Command(["worker"], server.home):
        comparison = server.submit("comparisons", **request, models=["0", "1"])
        fits = [fit["id"] for fit in server.finish("comparisons", comparison)["fits"]]
        server.finish("campaigns", server.submit("campaigns", fit_id=fits[0], mocks=2, against="1"))
    server.submit("comparisons", fit_ids=fits, name="Of finished fits")
    server.client.post(f"/api/fits/{server.submit('fits', **request, name='Cancelled')}/cancel")
    server.submit("fits", **request, name="Queued")


def main():
    folder = FOLDERS / version("scalerel")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        with Server(Path(scratch) / "home", workers=0) as server:
            fill(server)
            (folder / "contents.json").write_text(json.dumps(contents(server), indent=2) + "\n")
        with closing(sqlite3.connect(server.home / DATABASE, isolation_level=None)) as database:
            # A worker's id holds its machine's name.
            database.execute("UPDATE jobs SET worker_id = NULL")
            database.execute("VACUUM INTO ?", [str(folder / DATABASE)])


if __name__ == "__main__":
    main()
