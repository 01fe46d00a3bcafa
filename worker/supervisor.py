"""Starts worker processes, replaces those that die, and stops them all at the end."""

import logging
import signal
import socket
import subprocess
import sys
import threading
from typing import Self

from scalerel.app.logs import first_line
from scalerel.app.storage.database import UNAVAILABLE
from scalerel.app.storage.queue import Queue
from scalerel.app.storage.tables import new_id

log = logging.getLogger(__name__)
THIS_HOST = f"{socket.gethostname()}/"
_POLL = 0.1
_PAUSE_AFTER_CRASH = 5.0


class Supervisor:
    def __init__(self, queue: Queue, count: int) -> None:
        self._queue = queue
        self._stopping = threading.Event()
        self._threads = [threading.Thread(target=self._keep_one) for _ in range(count)]

    def __enter__(self) -> Self:
        for thread in self._threads:
            thread.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._stopping.set()
        self.wait()

    def wait(self) -> None:
        for thread in self._threads:
            thread.join()

    def _keep_one(self) -> None:
        while not self._stopping.is_set():
            try:
                crashed = self._run_worker(THIS_HOST + new_id())
            except (OSError, *UNAVAILABLE) as error:
                # Its job, if it had one, is taken back when the lease runs out.
                log.warning("Cannot look after a worker: %s", first_line(error))
                crashed = isinstance(error, OSError)
            if crashed:
                self._stopping.wait(_PAUSE_AFTER_CRASH)

    def _run_worker(self, worker_id: str) -> bool:
        """Run one process to its end. True if it ended with an error of its own."""
        command = [sys.executable, "-P", "-m", "scalerel.worker.process", worker_id]
        # The pipe closes if this process dies, which the worker takes as the sign to stop.
        # In a group of its own, it does not see the terminal's Ctrl-C.
        with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0) as process:
            while process.poll() is None and not self._stopping.wait(_POLL):
                pass
            process.kill()
        if self._stopping.is_set():
            self._queue.check_out(worker_id)
            return False
        code = process.returncode
        cause = f"exited with {code}"
        if code < 0:
            cause = f"was ended by signal {-code} ({signal.strsignal(-code)})"
        log.warning("Worker process %d %s; starting another", process.pid, cause)
        self._queue.report_death(worker_id, cause)
        return code > 0
