"""Starting and watching real processes."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

# Generous, since the first fit compiles and the machine may be busy. No test waits this long
# unless it is failing.
PATIENCE = 300


def until(condition, what, seconds=PATIENCE):
    """Poll until `condition()` gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {seconds} s for {what}")
        time.sleep(0.05)
    return found


def installed(program, *folders):
    """The path of a program that pip cannot install. Without it, the test is skipped."""
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return shutil.which(program, path=path) or pytest.skip(f"{program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Command:
    """A `scalerel` command that runs until it is stopped, with its output in a file.

    `settings` are given without their SCALEREL_ prefix, and `prefix` wraps the command line.
    """

    def __init__(self, arguments, home, *, prefix=(), program=None, log_folder=None, **settings):
        self.home = Path(home)
        self.settings = {"home": home, **settings}
        self.arguments = [*map(str, arguments)]
        self._program = [*prefix, program or Path(sys.executable).with_name("scalerel")]
        self._log = Path(log_folder or self.home.parent) / f"{self.home.name}-{id(self)}.log"
        self.process = None

    def start(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("SCALEREL_")}
        own = {f"SCALEREL_{name.upper()}": str(value) for name, value in self.settings.items()}
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(
                [*self._program, *self.arguments],
                env=inherited | own,
                cwd=self._log.parent,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        return self

    @property
    def log(self):
        """All that it has printed since it last started."""
        return self._log.read_text()

    def workers(self):
        """The worker processes that it supervises."""
        found = []
        with suppress(psutil.NoSuchProcess):
            for child in psutil.Process(self.process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    if "scalerel.worker.process" in child.cmdline():
                        found.append(child)
        return found

    def kill(self):
        """SIGKILL for the command and its workers, none of which can react to another's death."""
        self.process.send_signal(signal.SIGSTOP)
        for worker in self.workers():
            worker.kill()
        self.process.kill()
        self.process.wait()

    def stop(self):
        """Ctrl-C. Returns the exit status."""
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def __enter__(self):
        return self.start()

    def __exit__(self, failure, *_details):
        self.stop()
        # pytest shows this for a test that failed, also from a fixture, which sees no failure.
        if failure or "PYTEST_CURRENT_TEST" in os.environ:
            print(self.log[-20_000:], file=sys.stderr)
