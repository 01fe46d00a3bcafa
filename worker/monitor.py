"""The thread beside a running job: heartbeat, progress, cancelling and the time limit."""

import logging
import math
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from scalerel.app.logs import first_line
from scalerel.app.settings import Settings
from scalerel.app.storage.database import UNAVAILABLE
from scalerel.app.storage.queue import Claim, Queue

log = logging.getLogger(__name__)
_TICK = 0.2
# How long a job has to stop by itself, before its process is given up with all that it compiled.
# A busy machine gets longer on the clock, since a new process would start as slowly.
_GRACE_CPU_SECONDS = 4.0
_GRACE_SECONDS = 30.0


class JobStopped(BaseException):
    """Unwinds a job that is no longer wanted, past any `except Exception` in the library."""


@dataclass
class Attempt:
    claim: Claim
    started: float = field(default_factory=time.monotonic)
    state: tuple[float, str] = (0.0, "starting")
    computing: bool = True
    deadlines: tuple[float, float] | None = None
    """Once it is told to stop: by when, in CPU time and on the clock."""

    def stop(self) -> None:
        cpu, clock = time.process_time(), time.monotonic()
        self.deadlines = cpu + _GRACE_CPU_SECONDS, clock + _GRACE_SECONDS

    def progress(self, fraction: float, stage: str) -> None:
        if self.deadlines is not None:
            raise JobStopped
        self.state = (float(fraction), stage)


class Monitor(threading.Thread):
    def __init__(self, queue: Queue, worker_id: str, settings: Settings) -> None:
        super().__init__(daemon=True)
        self._queue = queue
        self._worker_id = worker_id
        self._settings = settings
        self._attempt: Attempt | None = None

    @contextmanager
    def watch(self, claim: Claim) -> Iterator[Attempt]:
        self._attempt = Attempt(claim)
        try:
            yield self._attempt
        finally:
            self._attempt = None

    def run(self) -> None:
        checked_in = -math.inf
        failing = False
        while True:
            try:
                if (attempt := self._attempt) is not None:
                    self._tend(attempt)
                if time.monotonic() - checked_in > self._settings.lease / 5:
                    self._queue.check_in(self._worker_id)
                    checked_in = time.monotonic()
                failing = False
            except Exception as error:
                if not failing:
                    expected = isinstance(error, UNAVAILABLE)
                    log.warning("No heartbeat: %s", first_line(error), exc_info=not expected)
                failing = True
            time.sleep(_TICK)

    def _tend(self, attempt: Attempt) -> None:
        claim, limit, now = attempt.claim, self._settings.time_limit, time.monotonic()
        if attempt.deadlines is not None:
            cpu, clock = attempt.deadlines
            if attempt.computing and (time.process_time() > cpu or now > clock):
                log.warning("job %s: does not stop, so this worker exits", claim.job_id)
                os._exit(0)
        elif attempt.computing and now - attempt.started > limit:
            error = (
                f"The fit was stopped at the time limit of {limit:g} s. Ask for fewer draws, "
                "or raise SCALEREL_TIME_LIMIT on the workers."
            )
            if self._queue.fail(claim, error):
                log.error("job %s: failed: %s", claim.job_id, error)
            attempt.stop()
        elif not self._queue.renew(claim, *attempt.state):
            attempt.stop()
