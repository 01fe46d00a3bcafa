"""Data folders that releases wrote, and the backup of one."""

import json
import shutil

import pytest

from tests.service.write_data_folder import DATABASE, FOLDERS, contents
from tests.support.docs import run_example
from tests.support.processes import Command
from tests.support.server import Server


def home_with(database, home):
    home.mkdir()
    shutil.copy(database, home / DATABASE)
    return home


@pytest.mark.parametrize("folder", sorted(FOLDERS.iterdir()), ids=lambda folder: folder.name)
def test_a_data_folder_opens_and_its_backup_restores(folder, tmp_path):
    with Server(home_with(folder / DATABASE, tmp_path / "home"), workers=0) as server:
        assert contents(server) == json.loads((folder / "contents.json").read_text())
        comparison = server.get(f"comparisons/{server.get('comparisons')[0]['id']}")
        for item in (comparison, comparison["fits"][0]):
            for name in ("draws", "objects", "latex", "report"):
                assert server.client.get(item["links"][name]).status_code == 200
        (queued,) = server.get("fits", q="Queued")
        with Command(["worker"], server.home):
            resumed = server.finish("fits", queued["id"])
        assert resumed["result"]["source"] == comparison["fits"][0]["result"]["source"]

        run_example("running.md", "sqlite3", tmp_path, SCALEREL_HOME=server.home)
        saved = contents(server)

    with Server(home_with(tmp_path / "backup.sqlite", tmp_path / "new"), workers=0) as restored:
        assert contents(restored) == saved
        assert restored.get(f"fits/{queued['id']}") == resumed
