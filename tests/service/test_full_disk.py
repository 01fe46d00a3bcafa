"""A real full disk: a small file system, mounted where only the test's processes see it."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.fits import QUICK, SLOW, completions, until_running
from tests.support.processes import installed, until
from tests.support.server import Server, answer


@contextmanager
def small_disk(folder, **owner):
    """Gives the process in whose namespace `folder` is a disk of 64 MB."""
    script = 'mount -t tmpfs -o size=64m,mode=700 tmpfs "$0" && echo mounted && exec cat'
    command = [installed("unshare"), "--map-root-user", "--mount", "sh", "-c", script, folder]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, **pipes, **owner) as holder:
        assert holder.stdout.readline() == b"mounted\n"
        yield holder.pid, Path(f"/proc/{holder.pid}/root{folder}")


@contextmanager
def filled(disk):
    filler = disk / "filler"
    script = ["dd", "if=/dev/zero", f"of={filler}", "bs=64k"]
    owner = disk.stat()
    who = {"user": owner.st_uid, "group": owner.st_gid} if os.geteuid() == 0 else {}
    subprocess.run(script, capture_output=True, cwd="/", **who)
    assert shutil.disk_usage(disk).free == 0
    yield
    subprocess.run(["rm", filler], check=True, cwd="/", **who)


@contextmanager
def full_in_mid_fit(server, disk):
    """Gives a finished fit, and the id of one whose result has no room until the block ends."""
    example = {"catalogue_id": server.example()["id"]}
    earlier = server.finish("fits", server.submit("fits", **QUICK, **example))
    fit = server.submit("fits", **SLOW, **example)
    until_running(server, fit)
    with filled(disk):
        until(lambda: f"job {fit}: waiting for the database" in server.log, "the worker to wait")
        refused = server.client.post("/api/catalogues/example", json={"n": 50_000})
        assert "disk is full" in answer(refused, 507)["message"]
        assert server.get(f"fits/{earlier['id']}") == earlier
        assert len(server.get("catalogues")) == 1
        yield earlier, fit
    server.finish("fits", fit)
    assert completions(fit, server) == 1


def test_a_full_data_folder(tmp_path):
    folder = tmp_path / "disk"
    folder.mkdir()
    with small_disk(folder) as (pid, disk):
        inside = ["nsenter", f"--target={pid}", "--user", "--mount", "--preserve-credentials"]
        server = Server(folder / "home", prefix=inside, log_folder=tmp_path, lease=8)
        with server, full_in_mid_fit(server, disk) as (earlier, _):
            assert "disk is full" in server.health()["message"]
            server.stop()
            server.start()
            assert server.get(f"fits/{earlier['id']}") == earlier


def test_a_full_postgres(postgres, redis, tmp_path):
    folder = postgres.folder / "disk"
    folder.mkdir()
    with small_disk(folder, **postgres.owner) as (_, disk):
        postgres.execute(f"CREATE TABLESPACE small LOCATION '{disk}'")
        database_url = postgres.new_database(options="TABLESPACE small")
        server = Server(tmp_path / "home", database_url=database_url, broker_url=redis.url)
        with server, full_in_mid_fit(server, disk) as (_, fit):
            until(lambda: "disk is full" in server.get(f"fits/{fit}")["stage"], "the fit's stage")
