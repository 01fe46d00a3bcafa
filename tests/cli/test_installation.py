"""Installed outside the checkout, scalerel serves its pages and fits a catalogue."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from tests.support.server import Server

ROOT = Path(__file__).resolve().parents[2]


def call(*command, cwd):
    # A git hook that runs the tests points git at the checkout.
    environment = {name: value for name, value in os.environ.items() if name[:4] != "GIT_"}
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A clone of a new repository whose one commit is the working tree as it stands."""
    folder = tmp_path_factory.mktemp("source")
    git = "git", f"--git-dir={folder / 'bare'}", f"--work-tree={ROOT}"
    call("git", "init", "--bare", "bare", cwd=folder)
    call(*git, "add", "--all", cwd=ROOT)
    author = "-c", "user.name=test", "-c", "user.email=test@example.org"
    call(*git, *author, "commit", "--no-gpg-sign", "--no-verify", "--message=Snapshot", cwd=ROOT)
    call("git", "clone", "bare", "scalerel", cwd=folder)
    return folder / "scalerel"


def install(requirement, folder):
    """Into a new environment, which borrows the libraries of this one but not its scalerel."""
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    uv = sys.executable, "-m", "uv", "pip", "install", "--no-deps", "--python", python
    call(*uv, requirement, cwd=folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    found = call(python, "-c", "import scalerel; print(scalerel.__file__)", cwd=folder)
    assert Path(found.strip()).resolve().is_relative_to(packages.resolve())
    assert {path.name for path in packages.iterdir() if not path.suffix} == {"scalerel"}
    return folder / "bin" / "scalerel"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_the_pages_and_fits(source, repository, tmp_path):
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        # By way of the source archive, as for a release.
        call(sys.executable, "-m", "uv", "build", "--out-dir", tmp_path / "dist", cwd=repository)
        (requirement,) = tmp_path.glob("dist/*.whl")
    program = install(requirement, tmp_path / "environment")

    with Server(tmp_path / "home", program=program) as server:
        page = server.client.get("/")
        assets = re.findall(r'(?:src|href)="(/?[\w./-]+\.(?:js|css))', page.text)
        assert assets
        for asset in assets:
            assert server.client.get(asset).status_code == 200, asset
        catalogue = server.example(n=149)
        request = {"catalogue_id": catalogue["id"], "selection": {"x_min": 1.0}, "criteria": []}
        fit = server.finish("fits", server.submit("fits", **request))
        assert fit["result"]["converged"]
        assert "What to cite" in server.client.get(fit["links"]["report"]).text
