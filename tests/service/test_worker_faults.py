"""Workers that die, hang or are told to stop, on each kind of deployment."""

import signal

import pytest

from scalerel.app.broker import TASK, create_celery
from scalerel.app.settings import Settings
from scalerel.app.storage.database import connect
from scalerel.app.storage.jobs import JobStore, NewJob
from tests.support.fits import ENDLESS, QUICK, SLOW, completions, until_running
from tests.support.processes import until
from tests.support.server import Server, answer


@pytest.fixture(scope="module")
def server(backend, tmp_path_factory):
    home = tmp_path_factory.mktemp("faults") / "home"
    with Server(home, attempts=2, **backend()) as server:
        yield server


@pytest.fixture(scope="module")
def example(server):
    return {"catalogue_id": server.example()["id"]}


@pytest.fixture(scope="module")
def undisturbed(server, example):
    return server.finish("fits", server.submit("fits", **SLOW, **example))


def assert_takes_work(server, example):
    server.finish("fits", server.submit("fits", **QUICK, **example))


def test_a_fit_that_heeds_a_cancel_leaves_its_worker_warm(server, example, undisturbed):
    workers = server.workers()
    fit = server.submit("fits", **SLOW, **example)
    until_running(server, fit)
    server.client.post(f"/api/fits/{fit}/cancel")
    assert_takes_work(server, example)
    assert f"job {fit}: stopped" in server.log
    assert server.workers() == workers


def test_a_fit_whose_worker_is_killed_runs_again_and_completes_once(server, example, undisturbed):
    (worker,) = server.workers()
    fit = server.submit("fits", **SLOW, **example)
    until_running(server, fit)
    worker.kill()
    finished = server.finish("fits", fit)
    assert finished["attempts"] == 2
    assert finished["result"] == undisturbed["result"]
    assert completions(fit, server) == 1


def test_a_task_delivered_twice_runs_its_fit_once(server, example):
    celery = create_celery(Settings(**server.settings))
    fit = server.submit("fits", **QUICK, **example)
    for _ in range(3):
        celery.send_task(TASK, task_id="the same task")
    assert server.finish("fits", fit)["attempts"] == 1
    assert_takes_work(server, example)
    assert server.log.count(f"job {fit}: started") == completions(fit, server) == 1


def test_a_pickled_task_is_not_opened(server, example):
    create_celery(Settings(**server.settings)).send_task(TASK, serializer="pickle")
    until(lambda: "Refusing to deserialize untrusted content" in server.log, "the refusal")
    assert_takes_work(server, example)


def test_a_failed_fit_shows_its_cause_and_the_worker_goes_on(server, example):
    # Stored directly, since REST refuses what it can tell will fail.
    request = {"filters": [{"column": "richness", "op": ">", "value": 20}]}
    engine, workers = connect(Settings(**server.settings)), server.workers()
    fit = JobStore(engine).add_fit(example["catalogue_id"], NewJob("fit", "a fit", "0", request))
    engine.dispose()
    failed = server.finish("fits", fit, "failed")
    assert "richness" in failed["error"]
    assert f"job {fit}: {failed['error']}" in server.log
    assert_takes_work(server, example)
    assert server.workers() == workers


def test_cancelling_frees_the_worker(server, example):
    running, queued = (server.submit("fits", **ENDLESS, **example) for _ in range(2))
    until_running(server, running)
    for fit in (queued, running):
        assert answer(server.client.post(f"/api/fits/{fit}/cancel"))["status"] == "cancelled"
    assert_takes_work(server, example)
    assert server.finish("fits", queued, "cancelled")["attempts"] == 0
    assert server.finish("fits", running, "cancelled")["result"] is None


def test_a_catalogue_in_use_is_deleted_only_on_request(server, example):
    catalogue = server.example(seed=5)["id"]
    fit = server.submit("fits", **SLOW, catalogue_id=catalogue)
    until_running(server, fit)
    path = f"/api/catalogues/{catalogue}"
    assert "cascade=true" in answer(server.client.delete(path), 409)["message"]
    assert server.get(f"fits/{fit}")["status"] in ("running", "completed")
    assert server.client.delete(path, params={"cascade": True}).status_code == 204
    for gone in (path, f"/api/fits/{fit}"):
        assert server.client.get(gone).status_code == 404
    assert_takes_work(server, example)


def test_a_fit_that_kills_every_worker_fails_after_its_attempts(server, example):
    comparison = server.submit("comparisons", **SLOW, **example, models=["1", "0"])
    doomed, spared = (fit["id"] for fit in server.get(f"comparisons/{comparison}")["fits"])
    for attempt in (1, 2):
        until_running(server, doomed, attempt=attempt)
        server.workers()[0].send_signal(signal.SIGKILL)
    assert "each of 2 attempts" in server.finish("fits", doomed, "failed")["error"]
    finished = server.finish("comparisons", comparison, "failed")
    assert finished["error"].startswith("1 of 2 fits failed")
    assert [finished["fits"][row["fit"]]["id"] for row in finished["table"]] == [spared]
