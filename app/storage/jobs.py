"""Fits, and the batches of jobs that make up comparisons and campaigns."""

import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Row,
    Select,
    Table,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)

from scalerel.app.problems import ConflictError, NotFoundError
from scalerel.app.storage.listing import FitListing, JobListing
from scalerel.app.storage.tables import (
    BatchKind,
    batches,
    catalogues,
    jobs,
    new_id,
    results,
    uses,
)


class NewJob(NamedTuple):
    kind: Literal["fit", "mock"]
    name: str
    model: str
    request: dict[str, Any] | None = None
    subsample: str | None = None


def _with_catalogue(table: Table, *, request: bool) -> Select:
    """A request can be large, so lists leave it out."""
    columns = [column for column in table.c if request or column.name != "request"]
    about = catalogues.c.name.label("catalogue_name"), catalogues.c.simulated
    return select(*columns, *about).join_from(table, catalogues)


def _listed(table: Table, kind: str, listing: JobListing) -> Select:
    query = _with_catalogue(table, request=False).where(table.c.kind == kind)
    if listing.catalogue_id is not None:
        query = query.where(table.c.catalogue_id == listing.catalogue_id)
    return listing.apply(query, table, catalogues.c.name)


def _queued(job: NewJob, catalogue_id: str, **place: Any) -> dict[str, Any]:
    fresh = {"status": "queued", "progress": 0.0, "attempts": 0, "created": time.time()}
    return job._asdict() | fresh | {"id": new_id(), "catalogue_id": catalogue_id, **place}


class JobStore:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def _all(self, query: Select) -> Sequence[Row]:
        with self._engine.connect() as connection:
            return connection.execute(query).all()

    def add_fit(self, catalogue_id: str, job: NewJob) -> str:
        # A script's many fits of one catalogue take their turns as a batch's would.
        last_turn = select(func.max(jobs.c.turn)).filter_by(
            status="queued", catalogue_id=catalogue_id, batch_id=None
        )
        with self._engine.begin() as connection:
            last = connection.scalar(last_turn)
            row = _queued(job, catalogue_id, position=0, turn=0 if last is None else last + 1)
            connection.execute(insert(jobs), row)
        return row["id"]

    def add_batch(
        self,
        kind: BatchKind,
        name: str,
        catalogue_id: str,
        request: dict[str, Any] | None,
        *,
        members: Sequence[NewJob] = (),
        order: Sequence[int] = (),
        sources: Sequence[str] = (),
    ) -> str:
        """`members` are queued, and `sources` are the finished fits that the batch starts from.

        `order` lists the members' positions as they are to run, if that is not as they stand.
        """
        identifier = new_id()
        batch = {"id": identifier, "kind": kind, "name": name, "created": time.time()}
        queued = [
            _queued(members[at], catalogue_id, batch_id=identifier, position=at, turn=turn)
            for turn, at in enumerate(order or range(len(members)), 1)
        ]
        used = [
            {"batch_id": identifier, "job_id": job_id, "position": position}
            for position, job_id in enumerate(sources)
        ]
        with self._engine.begin() as connection:
            connection.execute(
                insert(batches), batch | {"catalogue_id": catalogue_id, "request": request}
            )
            for table, rows in ((jobs, queued), (uses, used)):
                if rows:
                    connection.execute(insert(table), rows)
        return identifier

    def _one(self, table: Table, identifier: str, kind: str | None) -> Row:
        found = self._all(_with_catalogue(table, request=True).where(table.c.id == identifier))
        if not found or kind not in (None, found[0].kind):
            raise NotFoundError.of(kind or "job", identifier)
        return found[0]

    def job(self, identifier: str) -> Row:
        return self._one(jobs, identifier, None)

    def fit(self, identifier: str) -> Row:
        return self._one(jobs, identifier, "fit")

    def batch(self, kind: BatchKind, identifier: str) -> Row:
        return self._one(batches, identifier, kind)

    def find_fits(self, listing: FitListing) -> Sequence[Row]:
        query = _listed(jobs, "fit", listing)
        return self._all(query.where(jobs.c.batch_id.is_(None)) if listing.standalone else query)

    def find_batches(
        self, kind: BatchKind, listing: JobListing, source: str | None = None
    ) -> Sequence[Row]:
        query = _listed(batches, kind, listing)
        if source is not None:
            users = select(uses.c.batch_id).filter_by(job_id=source)
            query = query.where(batches.c.id.in_(users))
        return self._all(query)

    def members(self, batch_id: str) -> Sequence[Row]:
        query = _with_catalogue(jobs, request=True).where(jobs.c.batch_id == batch_id)
        return self._all(query.order_by(jobs.c.position))

    def sources(self, batch_ids: Sequence[str]) -> dict[str, list[Row]]:
        query = (
            _with_catalogue(jobs, request=True)
            .add_columns(uses.c.batch_id.label("user"))
            .join(uses, uses.c.job_id == jobs.c.id)
            .where(uses.c.batch_id.in_(batch_ids))
        )
        return _grouped(batch_ids, self._all(query.order_by(uses.c.position)))

    def tallies(self, batch_ids: Sequence[str]) -> dict[str, list[Row]]:
        """For each batch, its jobs counted by status and convergence."""
        groups = jobs.c.status, jobs.c.converged
        query = select(
            jobs.c.batch_id.label("user"),
            *groups,
            func.count().label("jobs"),
            func.sum(jobs.c.progress).label("progress"),
            func.min(jobs.c.error).label("error"),
        ).where(jobs.c.batch_id.in_(batch_ids))
        return _grouped(batch_ids, self._all(query.group_by(jobs.c.batch_id, *groups)))

    def failed_mocks(self, batch_id: str) -> int:
        """Position 0 is the real catalogue, not a mock."""
        failed = select(jobs.c.id).filter_by(batch_id=batch_id, status="failed")
        return len(self._all(failed.where(jobs.c.position > 0)))

    def output(self, job_id: str) -> bytes:
        found = self._all(select(results.c.content).filter_by(job_id=job_id))
        if not found:
            raise NotFoundError.of("result of the fit", job_id)
        return found[0].content

    def outputs(self, batch_id: str) -> list[bytes]:
        query = select(results.c.content).join(jobs).where(jobs.c.batch_id == batch_id)
        return [row.content for row in self._all(query.order_by(jobs.c.position))]

    def rename(self, identifier: str, name: str) -> None:
        with self._engine.begin() as connection:
            for table in (jobs, batches):
                connection.execute(update(table).filter_by(id=identifier).values(name=name))

    def delete(self, item: Row, *, cascade: bool) -> None:
        """Delete a fit, or a batch with its jobs. A comparison goes with its last fit."""
        its_jobs = (jobs.c.id == item.id) | (jobs.c.batch_id == item.id)
        batch_id = item.batch_id if item.kind == "fit" else item.id
        with self._engine.begin() as connection:
            _delete_users(connection, its_jobs, cascade)
            connection.execute(delete(jobs).where(its_jobs))
            emptied = ~exists().where(jobs.c.batch_id == batches.c.id)
            connection.execute(delete(batches).filter_by(id=batch_id).where(emptied))


def _grouped(batch_ids: Sequence[str], rows: Sequence[Row]) -> dict[str, list[Row]]:
    grouped: dict[str, list[Row]] = {identifier: [] for identifier in batch_ids}
    for row in rows:
        grouped[row.user].append(row)
    return grouped


def _delete_users(connection: Connection, fits: ColumnElement[bool], cascade: bool) -> None:
    """Delete the batches that start from these fits, or refuse to."""
    users = batches.c.id.in_(select(uses.c.batch_id).join(jobs).where(fits))
    if cascade:
        connection.execute(delete(batches).where(users))
    elif user := connection.execute(select(batches.c.kind, batches.c.name).where(users)).first():
        raise ConflictError(
            f"The {user.kind} “{user.name}” depends on this. Delete it first, or add "
            "?cascade=true to delete all that depends on this too."
        )
