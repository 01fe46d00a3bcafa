"""The life of a job. This table is the truth: the broker only wakes the workers.

Every change of status is one conditional UPDATE, so that of two processes only one succeeds.
"""

import logging
from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Engine,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    union,
    update,
)

from scalerel.app.settings import Settings
from scalerel.app.storage.database import now, upsert
from scalerel.app.storage.tables import UNFINISHED, jobs, results, workers

log = logging.getLogger(__name__)
_WAITING_AGAIN = {"status": "queued", "progress": 0.0, "stage": None, "worker_id": None}
# Built once, since waiting requests have it run many times a second.
_STILL_UNFINISHED = union(
    *(
        select(key).where(key.in_(bindparam("asked")), jobs.c.status.in_(UNFINISHED))
        for key in (jobs.c.id, jobs.c.batch_id)
    )
)


class Claim(NamedTuple):
    job_id: str
    worker_id: str

    @property
    def holds(self) -> ColumnElement[bool]:
        return (jobs.c.id == self.job_id) & _run_by(self.worker_id)


class Output(NamedTuple):
    content: bytes
    converged: bool
    n: int | None = None


def _run_by(worker_id: str) -> ColumnElement[bool]:
    return (jobs.c.status == "running") & (jobs.c.worker_id == worker_id)


class Queue:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self._engine = engine
        self._settings = settings
        self._now = now(engine)

    def _change(self, which: ColumnElement[bool], **values: Any) -> bool:
        with self._engine.begin() as connection:
            return connection.execute(update(jobs).where(which).values(**values)).rowcount > 0

    def claim(self, worker_id: str) -> Claim | None:
        """Take the job whose turn it is."""
        queued = jobs.c.status == "queued"
        first = select(jobs.c.id).where(queued).order_by(jobs.c.turn, jobs.c.created).limit(1)
        while True:
            with self._engine.connect() as connection:
                job_id = connection.scalar(first)
            if job_id is None:
                return None
            if self._change(
                queued & (jobs.c.id == job_id),
                status="running",
                stage="starting",
                worker_id=worker_id,
                heartbeat=self._now,
                attempts=jobs.c.attempts + 1,
            ):
                return Claim(job_id, worker_id)

    def renew(self, claim: Claim, progress: float, stage: str) -> bool:
        """False once the job has been cancelled, deleted or given to another worker."""
        return self._change(claim.holds, heartbeat=self._now, progress=progress, stage=stage)

    def complete(self, claim: Claim, output: Output) -> bool:
        done = update(jobs).where(claim.holds).values(status="completed", progress=1.0, stage=None)
        with self._engine.begin() as connection:
            if not connection.execute(done.values(n=output.n, converged=output.converged)).rowcount:
                return False
            connection.execute(insert(results).values(job_id=claim.job_id, content=output.content))
        return True

    def fail(self, claim: Claim, error: str) -> bool:
        return self._change(claim.holds, status="failed", stage=None, error=error)

    def cancel(self, identifier: str) -> None:
        """Cancel a job, or the jobs of a batch. What has finished stays."""
        which = or_(jobs.c.id == identifier, jobs.c.batch_id == identifier)
        self._change(which & jobs.c.status.in_(UNFINISHED), status="cancelled", stage=None)

    def counts(self) -> dict[str, int]:
        """How many jobs are queued, and how many are running."""
        query = select(jobs.c.status, func.count()).where(jobs.c.status.in_(UNFINISHED))
        with self._engine.connect() as connection:
            found = connection.execute(query.group_by(jobs.c.status)).all()
        return dict.fromkeys(UNFINISHED, 0) | {row[0]: row[1] for row in found}

    def unfinished(self, identifiers: Collection[str]) -> set[str]:
        """Those of these jobs and batches that have work left."""
        with self._engine.connect() as connection:
            return set(connection.scalars(_STILL_UNFINISHED, {"asked": list(identifiers)}))

    def check_in(self, worker_id: str) -> None:
        arrival = upsert(self._engine, workers).values(id=worker_id, heartbeat=self._now)
        with self._engine.begin() as connection:
            connection.execute(
                arrival.on_conflict_do_update(index_elements=["id"], set_={"heartbeat": self._now})
            )

    def live_workers(self, prefix: str = "") -> int:
        alive = workers.c.heartbeat > self._now - self._settings.lease
        alive &= workers.c.id.startswith(prefix, autoescape=True)
        with self._engine.connect() as connection:
            return connection.execute(select(func.count()).where(alive)).scalar_one()

    def check_out(self, worker_id: str) -> None:
        """A worker was told to stop, which does not count against its job."""
        self._change(_run_by(worker_id), attempts=jobs.c.attempts - 1, **_WAITING_AGAIN)
        self._forget(worker_id)

    def report_death(self, worker_id: str, cause: str) -> None:
        self._retry(_run_by(worker_id), cause)
        self._forget(worker_id)

    def recover_stale(self) -> None:
        """Take back the jobs of workers that fell silent."""
        stale = jobs.c.heartbeat < self._now - self._settings.lease
        self._retry((jobs.c.status == "running") & stale, "stopped answering")

    def _forget(self, worker_id: str) -> None:
        long_dead = workers.c.heartbeat < self._now - 10 * self._settings.lease
        with self._engine.begin() as connection:
            connection.execute(delete(workers).where((workers.c.id == worker_id) | long_dead))

    def _retry(self, which: ColumnElement[bool], cause: str) -> None:
        with self._engine.connect() as connection:
            found = connection.execute(select(jobs.c.id, jobs.c.attempts).where(which)).all()
        for job_id, attempts in found:
            this = which & (jobs.c.id == job_id) & (jobs.c.attempts == attempts)
            if attempts < self._settings.attempts:
                if self._change(this, **_WAITING_AGAIN):
                    log.warning("job %s: its worker %s; queued again", job_id, cause)
                continue
            error = (
                f"The worker died on each of {attempts} attempts; the last one {cause}. "
                "The usual cause is too little memory: try fewer rows, draws or workers."
            )
            if self._change(this, status="failed", stage=None, error=error):
                log.error("job %s: failed: %s", job_id, error)
