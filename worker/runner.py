"""Claim a job, call the library, store the result."""

import logging
import time
from collections.abc import Callable
from typing import TypeVar

from sqlalchemy import Engine

import scalerel
from scalerel.app.logs import first_line
from scalerel.app.storage.catalogues import CatalogueStore
from scalerel.app.storage.database import DISK_FULL, UNAVAILABLE, is_disk_full
from scalerel.app.storage.jobs import JobStore
from scalerel.app.storage.loader import Loader
from scalerel.app.storage.queue import Output, Queue
from scalerel.errors import InputError
from scalerel.request import CampaignRequest, FitRequest
from scalerel.worker.monitor import Attempt, JobStopped, Monitor

log = logging.getLogger(__name__)
T = TypeVar("T")


def _patiently(attempt: Attempt, action: Callable[[], T]) -> T:
    """Repeat an action until the database is back or has space, so that no work is lost."""
    pause = 0.25
    while True:
        try:
            return action()
        except UNAVAILABLE as error:
            if is_disk_full(error):
                attempt.state = (attempt.state[0], "waiting for space: the server's disk is full")
            job_id = attempt.claim.job_id
            log.warning("job %s: waiting for the database: %s", job_id, first_line(error))
            time.sleep(pause)
            pause = min(2 * pause, 5)


def _cause(error: Exception) -> str:
    if isinstance(error, InputError):
        return error.message
    if is_disk_full(error):
        return DISK_FULL
    return f"{type(error).__name__}: {error}"[:2000]


class Runner:
    def __init__(self, engine: Engine, queue: Queue, monitor: Monitor, worker_id: str) -> None:
        self._jobs = JobStore(engine)
        self._loader = Loader(CatalogueStore(engine), self._jobs)
        self._queue = queue
        self._monitor = monitor
        self._worker_id = worker_id

    def run_next(self) -> None:
        try:
            claim = self._queue.claim(self._worker_id)
        except UNAVAILABLE as error:
            # The job is still queued, so the web process publishes another task.
            log.warning("Cannot claim a job: %s", first_line(error))
            time.sleep(1)
            return
        if claim is not None:
            log.info("job %s: started", claim.job_id)
            with self._monitor.watch(claim) as attempt:
                outcome = self._run(attempt)
            seconds = time.monotonic() - attempt.started
            log.info("job %s: %s after %.2f s", claim.job_id, outcome, seconds)

    def _run(self, attempt: Attempt) -> str:
        claim = attempt.claim
        try:
            try:
                output = _patiently(attempt, lambda: self._compute(attempt))
            finally:
                attempt.computing = False
            stored = _patiently(attempt, lambda: self._queue.complete(claim, output))
        except JobStopped:
            return "stopped"
        except Exception as error:
            # Postgres refuses NUL in text.
            cause = _cause(error).replace("\0", "")
            expected = isinstance(error, InputError) or is_disk_full(error)
            log.error("job %s: %s", claim.job_id, cause, exc_info=not expected)
            failed = _patiently(attempt, lambda: self._queue.fail(claim, cause))
            return "failed" if failed else "stopped"
        return "completed" if stored else "stopped"

    def _compute(self, attempt: Attempt) -> Output:
        job = self._jobs.job(attempt.claim.job_id)
        catalogue = self._loader.catalogue(job.catalogue_id)
        if job.kind == "fit":
            request = FitRequest.parse(job.request)
            result = scalerel.fit(catalogue, request, progress=attempt.progress)
            return Output(result.pack(), result.converged, result.n)
        campaign = CampaignRequest.parse(self._jobs.batch("campaign", job.batch_id).request)
        (source,) = self._jobs.sources([job.batch_id])[job.batch_id]
        fit = self._loader.result(source.id)
        mock = scalerel.run_mock(catalogue, fit, campaign, job.position, progress=attempt.progress)
        return Output(mock.model_dump_json().encode(), mock.converged)
