"""What fits, comparisons and campaigns have in common."""

import logging
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row

from scalerel import exports
from scalerel.app.problems import ConflictError, QueueFullError
from scalerel.app.services.catalogues import Catalogues
from scalerel.app.services.views import Recipes, WorkEntry
from scalerel.app.storage.jobs import JobStore
from scalerel.app.storage.loader import Loader
from scalerel.app.storage.queue import Queue
from scalerel.request import ComparisonRequest, FitRequest
from scalerel.result import Result

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Backend:
    catalogues: Catalogues
    jobs: JobStore
    loader: Loader
    queue: Queue
    max_queued: int
    wake_workers: Callable[[], None]

    def enqueue(self, count: int, add: Callable[[], str]) -> str:
        """Store `count` new jobs with `add`, if there is room for them."""
        queued = self.queue.counts()["queued"]
        if queued + count > self.max_queued:
            raise QueueFullError(
                f"{queued} jobs are waiting, and {count} more would pass the limit of "
                f"{self.max_queued}. Wait for some to finish, or cancel them."
            )
        identifier = add()
        self.wake_workers()
        log.info("%s %s: queued", "job" if count == 1 else f"{count} jobs of", identifier)
        return identifier

    def result(self, fit_id: str) -> Result:
        status = self.jobs.fit(fit_id).status
        if status != "completed":
            raise ConflictError(f"The fit {fit_id} has no result: its status is {status}.")
        return self.loader.result(fit_id)

    def recipes(
        self, request: FitRequest | ComparisonRequest, catalogue_id: str, base_url: str
    ) -> Recipes:
        catalogue = self.catalogues.stored(catalogue_id)
        recipes = exports.recipes(
            request,
            filename=catalogue.filename,
            base_url=base_url,
            catalogue_id=catalogue_id,
            table=catalogue.table,
            readme="ReadMe" if catalogue.readme else None,
        )
        return Recipes(**recipes)


class Work(ABC):
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._jobs = backend.jobs

    @abstractmethod
    def stored(self, identifier: str) -> Row:
        """The item's row, or NotFoundError."""

    @abstractmethod
    def get(self, identifier: str) -> WorkEntry: ...

    def rename(self, identifier: str, name: str) -> None:
        self._jobs.rename(self.stored(identifier).id, name)

    def cancel(self, identifier: str) -> WorkEntry:
        self._backend.queue.cancel(self.stored(identifier).id)
        return self.get(identifier)

    def delete(self, identifier: str, *, cascade: bool) -> None:
        self._jobs.delete(self.stored(identifier), cascade=cascade)


def export_links(collection: str, identifier: str, names: Iterable[str]) -> dict[str, str]:
    return {name: f"/api/{collection}/{identifier}/exports/{name}" for name in names}


def batch_state(groups: Sequence[Row], *, failures_count: bool = False) -> dict[str, Any]:
    """A batch's status and counts, from its jobs or from tallies of them.

    With `failures_count`, a failed job is part of the answer and does not fail the batch.
    """
    statuses: Counter[str] = Counter()
    progress = unconverged = 0
    for group in groups:
        jobs = getattr(group, "jobs", 1)
        statuses[group.status] += jobs
        progress += group.progress if group.status in ("queued", "running") else jobs
        unconverged += jobs * (group.converged is False)
    total = statuses.total()
    if statuses["queued"] == total:
        status = "queued"
    elif statuses["queued"] or statuses["running"]:
        status = "running"
    elif statuses["cancelled"]:
        status = "cancelled"
    elif statuses["failed"] and not (failures_count and statuses["completed"]):
        status = "failed"
    else:
        status = "completed"
    cause = next((group.error for group in groups if group.error), None)
    return {
        "status": status,
        "progress": progress / max(total, 1),
        "error": cause and f"{statuses['failed']} of {total} fits failed. {cause}",
        "total": total,
        "finished": statuses["completed"],
        "unconverged": unconverged,
    }
