import json
from typing import NamedTuple

import pytest

from scalerel.app.cli import main
from tests.exports.fitted import broken, censored, comparison, odd, straight  # noqa: F401


class Run(NamedTuple):
    status: int
    out: str
    err: str

    def json(self, status=0):
        assert self.status == status, self.err
        return json.loads(self.out)

    def refusal(self):
        """The message of a run that must have ended as bad input does."""
        assert (self.status, self.out) == (2, "")
        assert "Traceback" not in self.err
        return self.err


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs `scalerel` in an empty folder, and in this process, which loads JAX only once."""
    monkeypatch.chdir(tmp_path)

    def run_command(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Run(status, *capsys.readouterr())

    return run_command


@pytest.fixture
def saved(tmp_path):
    """Writes a result where the commands can read it."""

    def save(result):
        path = tmp_path / f"model-{result.model}-of-{result.n}.npz"
        path.write_bytes(result.pack())
        return path

    return save
