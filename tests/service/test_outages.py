"""Postgres and Redis going away, and a worker that freezes."""

import signal

import pytest

from tests.support.fits import QUICK, SLOW, completions, until_running
from tests.support.processes import until
from tests.support.server import Server, answer


@pytest.fixture(scope="module")
def server(postgres, redis, tmp_path_factory):
    urls = {"database_url": postgres.new_database(), "broker_url": redis.new_database()}
    with Server(tmp_path_factory.mktemp("outages") / "home", lease=8, **urls) as server:
        yield server


@pytest.fixture(scope="module")
def example(server):
    """It has been fitted once, so the worker is connected to both."""
    example = {"catalogue_id": server.example()["id"]}
    server.finish("fits", server.submit("fits", **QUICK, **example))
    return example


def until_down(server, part):
    until(lambda: not server.health()[part], f"the health check to miss the {part}")
    assert part in answer(server.client.get("/api/health"), 503)["message"]


def test_a_fit_submitted_while_redis_is_down_runs_when_it_is_back(server, example, redis):
    redis.stop()
    until_down(server, "broker")
    fit = server.submit("fits", **QUICK, **example)
    assert server.get(f"fits/{fit}", wait=0.5)["status"] == "queued"
    redis.start()
    server.finish("fits", fit)
    assert answer(server.client.get("/api/health"))["broker"]


def test_a_frozen_redis_blocks_no_request(server, example, redis):
    redis.process.send_signal(signal.SIGSTOP)
    try:
        fit = server.submit("fits", **QUICK, **example)
        until_down(server, "broker")
    finally:
        redis.process.send_signal(signal.SIGCONT)
    server.finish("fits", fit)


def test_queued_fits_outlive_a_redis_that_restarts_empty(server, example, redis):
    fits = [server.submit("fits", **request, **example) for request in (SLOW, QUICK, QUICK)]
    until_running(server, fits[0])
    redis.stop()
    redis.start()
    for fit in fits:
        assert server.finish("fits", fit)["attempts"] == completions(fit, server) == 1


def test_a_fit_outlives_a_crash_of_postgres(server, example, postgres):
    fit = server.submit("fits", **SLOW, **example)
    until_running(server, fit)
    postgres.stop()
    until_down(server, "database")
    assert "Nothing is lost" in answer(server.client.get(f"/api/fits/{fit}"), 503)["message"]
    until(lambda: f"job {fit}: waiting for the database" in server.log, "the worker to wait")
    postgres.start()
    assert server.finish("fits", fit)["attempts"] == completions(fit, server) == 1


def test_a_frozen_worker_loses_its_fit_and_stores_nothing(server, example):
    (worker,) = server.workers()
    fit = server.submit("fits", **SLOW, **example)
    until_running(server, fit)
    worker.suspend()
    try:
        until(lambda: server.get(f"fits/{fit}")["status"] == "queued", "the lease to run out")
        until(lambda: server.health()["workers"] == 0, "the health check to miss the worker")
    finally:
        worker.resume()
    assert server.finish("fits", fit)["attempts"] == 2
    assert completions(fit, server) == 1
