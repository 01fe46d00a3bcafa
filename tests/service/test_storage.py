"""The schema and the job table, on SQLite and on Postgres."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sqlalchemy import delete, func, select, text

from scalerel.app.settings import Settings
from scalerel.app.storage import tables
from scalerel.app.storage.catalogues import CatalogueStore, Upload
from scalerel.app.storage.database import connect
from scalerel.app.storage.jobs import JobStore, NewJob
from scalerel.app.storage.queue import Claim, Output, Queue
from scalerel.app.storage.schema import upgrade
from scalerel.errors import InputError
from tests.support.processes import PATIENCE

JOB = NewJob("fit", "a fit", "0", {})
# As in one long compiled loop, this job never reports progress, so it cannot be asked to stop.
DEAF_WORKER = """
import sys
from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.queue import Queue
from scalerel.worker.monitor import Monitor

settings = Settings(home=sys.argv[1], time_limit=0.1)
queue = Queue(connect(settings), settings)
monitor = Monitor(queue, "deaf", settings)
monitor.start()
with monitor.watch(queue.claim("deaf")):
    while True:
        pass
"""


class Store:
    def __init__(self, settings):
        self.engine = connect(settings)
        upgrade(self.engine)
        self.queue = Queue(self.engine, settings)
        self.jobs = JobStore(self.engine)
        self.catalogues = CatalogueStore(self.engine)
        self.catalogue = self.add_catalogue()

    def add_catalogue(self, content=b"T,L"):
        return self.catalogues.add(Upload("a.csv", content), rows=0, simulated=True)

    def add_batch(self, size):
        batch = self.jobs.add_batch("comparison", "a", self.catalogue, {}, members=[JOB] * size)
        return [job.id for job in self.jobs.members(batch)]

    def drain(self, worker="worker"):
        return [claim.job_id for claim in iter(lambda: self.queue.claim(worker), None)]

    def count(self, table):
        with self.engine.connect() as connection:
            return connection.scalar(select(func.count()).select_from(table))


@pytest.fixture
def store(backend, tmp_path):
    store = Store(Settings(home=tmp_path, attempts=2, lease=1, **backend()))
    yield store
    store.engine.dispose()


def test_the_migrations_match_the_models(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_database_of_a_newer_release_is_refused(store):
    with store.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer scalerel"):
        upgrade(store.engine)


def test_the_same_bytes_are_stored_once_and_go_with_their_last_catalogue(store):
    twin = store.add_catalogue()
    assert store.count(tables.files) == 1
    store.catalogues.delete(store.catalogue, cascade=False)
    assert store.catalogues.upload(twin).content == b"T,L"
    store.catalogues.delete(twin, cascade=False)
    assert store.count(tables.files) == 0


def test_workers_that_race_claim_each_job_once(store):
    queued = store.add_batch(60)
    with ThreadPoolExecutor(6) as pool:
        claimed = [job for jobs in pool.map(store.drain, "abcdef") for job in jobs]
    assert sorted(claimed) == sorted(queued)


def test_a_single_fit_goes_first_and_batches_take_turns(store):
    first, second = store.add_batch(3), store.add_batch(2)
    single = store.jobs.add_fit(store.catalogue, JOB)
    assert store.drain() == [single, first[0], second[0], first[1], second[1], first[2]]


def test_a_script_of_single_fits_does_not_hold_up_another_catalogue(store):
    script = [store.jobs.add_fit(store.catalogue, JOB) for _ in range(4)]
    other = store.jobs.add_fit(store.add_catalogue(b"x,y"), JOB)
    assert store.drain() == [script[0], other, *script[1:]]


def test_a_worker_that_lost_its_lease_cannot_store_a_result(store):
    job = store.jobs.add_fit(store.catalogue, JOB)
    silent = store.queue.claim("silent")
    time.sleep(1.1)
    store.queue.recover_stale()
    successor = store.queue.claim("successor")
    assert not store.queue.renew(silent, 0.5, "sampling")
    assert not store.queue.complete(silent, Output(b"late", True))
    assert store.queue.complete(successor, Output(b"kept", True))
    assert store.jobs.output(job) == b"kept"


def test_a_job_that_does_not_stop_at_its_time_limit_ends_its_process(tmp_path):
    store = Store(Settings(home=tmp_path))
    job = store.jobs.add_fit(store.catalogue, JOB)
    subprocess.run([sys.executable, "-c", DEAF_WORKER, tmp_path], check=True, timeout=PATIENCE)
    assert "time limit" in store.jobs.fit(job).error


@settings(
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.differing_executors]
)
@given(
    events=st.lists(
        st.tuples(
            st.sampled_from(["claim", "complete", "fail", "die", "stop", "cancel"]),
            st.sampled_from("ab"),
        ),
        max_size=14,
    )
)
def test_in_any_order_of_events_a_job_ends_once(store, events):
    with store.engine.begin() as connection:
        connection.execute(delete(tables.jobs))
    queue, job = store.queue, store.jobs.add_fit(store.catalogue, JOB)
    status, holder, deaths = "queued", None, 0
    for event, worker in [("claim", "a"), *events]:
        claim, holds = Claim(job, worker), status == "running" and holder == worker
        if event == "claim":
            assert (queue.claim(worker) is not None) == (status == "queued")
            status, holder = ("running", worker) if status == "queued" else (status, holder)
        elif event == "complete":
            assert queue.complete(claim, Output(b"result", True)) == holds
            status = "completed" if holds else status
        elif event == "fail":
            assert queue.fail(claim, "why") == holds
            status = "failed" if holds else status
        elif event == "die":
            queue.report_death(worker, "died")
            deaths += holds
            status = ("queued" if deaths < 2 else "failed") if holds else status
        elif event == "stop":
            queue.check_out(worker)
            status = "queued" if holds else status
        else:
            queue.cancel(job)
            status = "cancelled" if status in tables.UNFINISHED else status
        assert store.jobs.fit(job).status == status
        assert store.count(tables.results) == (status == "completed")
