"""The thread that keeps the broker in step with the job table.

Requests never touch the broker, so one that is down or frozen cannot delay or lose a submission.
"""

import logging
import threading
import time
from collections.abc import Callable
from typing import Self

from scalerel.app.broker import Publisher
from scalerel.app.logs import first_line
from scalerel.app.settings import Settings
from scalerel.app.storage.queue import Queue

log = logging.getLogger(__name__)
_INTERVAL = 0.5
# Enough for every worker until the next round, without publishing a whole campaign at once.
_MOST_TASKS = 200


class Dispatcher:
    def __init__(self, queue: Queue, settings: Settings) -> None:
        self._queue = queue
        self._lease = settings.lease
        self._publisher = Publisher(settings)
        self._wake = threading.Event()
        self._running = True
        self._alive = {"database": True, "broker": True}
        self._judge_from = 0.0
        self._queued = 0

    @property
    def broker_alive(self) -> bool:
        return self._alive["broker"]

    def __enter__(self) -> Self:
        self._round()
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._running = False

    def wake(self) -> None:
        self._wake.set()

    def _run(self) -> None:
        while self._running:
            self._wake.wait(_INTERVAL)
            self._wake.clear()
            self._round()

    def _round(self) -> None:
        if not self._reach("database", self._read_queue):
            self._queued = 0
            # No worker could send a heartbeat either, so give them all time to.
            self._judge_from = time.monotonic() + self._lease
        self._reach("broker", lambda: self._publisher.top_up(min(self._queued, _MOST_TASKS)))

    def _read_queue(self) -> None:
        if time.monotonic() >= self._judge_from:
            self._queue.recover_stale()
        self._queued = self._queue.counts()["queued"]

    def _reach(self, part: str, action: Callable[[], None]) -> bool:
        """Run an action, and log when the part that it needs goes or comes back."""
        was_alive = self._alive[part]
        try:
            action()
        except Exception as error:
            self._alive[part] = False
            if was_alive:
                log.warning("The %s does not answer: %s", part, first_line(error))
        else:
            self._alive[part] = True
            if not was_alive:
                log.info("The %s is back", part)
        return self._alive[part]
