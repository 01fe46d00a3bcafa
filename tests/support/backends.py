"""Real Postgres and Redis servers, on loopback and in temporary folders."""

import itertools
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import psycopg
import redis

from tests.support.processes import free_port, installed, until

PASSWORD = "only-for-tests"


def postgres_program(name):
    """Debian keeps the server's programs off PATH."""
    return installed(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))


class Backend:
    """A server that keeps its port and its folder across restarts."""

    def __init__(self):
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="scalerel-test-"))
        self.process = None

    def _launch(self, command, **how):
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **how)
        until(self._is_up, type(self).__name__)
        return self

    def _is_up(self):
        assert self.process.poll() is None, (self.folder / "log").read_text()
        return self.answers()

    def stop(self):
        """Stop without a clean shutdown, as in a crash."""
        self.process.send_signal(self.CRASH)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_exception):
        self.stop()
        shutil.rmtree(self.folder)


class Postgres(Backend):
    CRASH = signal.SIGQUIT

    def __init__(self, user="scalerel", password=PASSWORD):
        super().__init__()
        self._address = f"postgresql://{user}:{password}@127.0.0.1:{self.port}"
        self.owner = {}
        if os.geteuid() == 0:
            # Postgres refuses to run as root.
            self.owner = {"user": 65534, "group": 65534, "extra_groups": []}
            os.chown(self.folder, 65534, 65534)
        (self.folder / "password").write_text(password)
        options = ["-Ddata", f"-U{user}", "--pwfile=password", "-Ascram-sha-256", "-EUTF8", "-N"]
        initdb = [postgres_program("initdb"), *options, "--locale=C"]
        subprocess.run(initdb, cwd=self.folder, check=True, capture_output=True, **self.owner)

    def start(self):
        options = ["-Ddata", "-h127.0.0.1", f"-p{self.port}", "-k", ""]
        return self._launch([postgres_program("postgres"), *options], **self.owner)

    def answers(self):
        try:
            self.execute("SELECT 1")
        except psycopg.OperationalError:
            return False
        return True

    def execute(self, statement):
        with psycopg.connect(f"{self._address}/postgres", autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, name=None, options=""):
        """The URL of a new, empty database."""
        name = name or f"test_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name} {options}")
        return f"{self._address}/{name}"


class Redis(Backend):
    """Without `options` it keeps nothing on disk, so that it restarts empty."""

    CRASH = signal.SIGKILL

    def __init__(self, options=("--save", "", "--requirepass", PASSWORD), password=PASSWORD):
        super().__init__()
        self._options = options
        self.url = f"redis://:{password}@127.0.0.1:{self.port}"
        self._databases = itertools.cycle(range(16))

    def new_database(self):
        return f"{self.url}/{next(self._databases)}"

    def start(self):
        place = ["--bind", "127.0.0.1", "--port", str(self.port)]
        return self._launch([installed("redis-server"), *self._options, *place])

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False
