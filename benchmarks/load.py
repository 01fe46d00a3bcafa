"""The service under load: `python -m benchmarks.load`.

First, many clients submit fits while workers are killed at intervals, and each fit must complete
exactly once. Then, apart, two workers race one, each held to one core.
"""

import argparse
import itertools
import os
import random
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

from benchmarks.running import print_table
from tests.support.backends import Postgres, Redis
from tests.support.fits import USUAL
from tests.support.processes import Command, until
from tests.support.server import Server, answer

DEPLOYMENTS = ("embedded", "postgres")


class Latency(NamedTuple):
    """In milliseconds."""

    median: float
    p95: float
    worst: float


class Load(NamedTuple):
    submitted: int
    completed: int
    stored: int
    completed_twice: int
    kills: int
    run_again: int
    seconds: float
    reads: dict[str, Latency]

    @property
    def exactly_once(self) -> bool:
        return self.submitted == self.completed == self.stored and not self.completed_twice


class Scaling(NamedTuple):
    """In fits a second."""

    one_worker: float
    two_workers: float

    @property
    def ratio(self) -> float:
        return self.two_workers / self.one_worker


@contextmanager
def _service(deployment: str, workers: int) -> Iterator[tuple[Server, dict[str, Any]]]:
    """A new service, and a request to fit the example catalogue on it."""
    with ExitStack() as stack:
        home, settings = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "home", {}
        if deployment == "postgres":
            settings["database_url"] = stack.enter_context(Postgres()).new_database()
            settings["broker_url"] = stack.enter_context(Redis()).new_database()
        server = Server(home, workers=workers, **settings).start()
        stack.callback(server.stop)
        yield server, USUAL | {"catalogue_id": server.example()["id"]}


def _seconds_for(server: Server, request: dict[str, Any], fits: int) -> float:
    """From submitting the first fit to the last result."""
    start = time.perf_counter()
    for fit in [server.submit("fits", **request, seed=seed) for seed in range(fits)]:
        server.finish("fits", fit)
    return time.perf_counter() - start


def _run_client(server: Server, request: dict[str, Any], seeds: range) -> dict[int, dict]:
    with server.new_client() as http:
        accepted = [answer(http.post("/api/fits", json=request | {"seed": s}), 202) for s in seeds]
        for index, fit in enumerate(accepted):
            while fit["status"] in ("queued", "running"):
                fit = accepted[index] = answer(http.get(f"/api/fits/{fit['id']}?wait=60"))
        return dict(zip(seeds, accepted, strict=True))


def _time_reads(server: Server, done: threading.Event) -> dict[str, Latency]:
    paths = {
        "a finished fit": f"/api/fits/{server.get('fits')[-1]['id']}",
        "the list of fits": "/api/fits",
        "the health check": "/api/health",
    }
    times: dict[str, list[float]] = {name: [] for name in paths}
    with server.new_client() as http:
        for name in itertools.cycle(paths):
            times[name].append(
                1000 * http.get(paths[name]).raise_for_status().elapsed.total_seconds()
            )
            if done.wait(0.1) and all(times.values()):
                break
    return {name: Latency(*np.percentile(ms, [50, 95, 100]).tolist()) for name, ms in times.items()}


def _kill_workers(server: Server, done: threading.Event, interval: float) -> int:
    chance, kills = random.Random(0), 0
    while not done.wait(interval):
        with suppress(IndexError, psutil.NoSuchProcess):
            chance.choice(server.workers()).kill()
            kills += 1
    return kills


def under_load(
    deployment: str = "embedded", *, clients: int = 20, fits: int = 200, kill_every: float = 15
) -> Load:
    """Default fits of 353 objects on two workers, one of which is killed every so many seconds."""
    done, finished = threading.Event(), {}
    with _service(deployment, 2) as (server, request), ThreadPoolExecutor(clients + 2) as pool:
        _seconds_for(server, request, 1)
        start = time.perf_counter()
        reads = pool.submit(_time_reads, server, done)
        kills = pool.submit(_kill_workers, server, done, kill_every)
        shares = [range(first, fits, clients) for first in range(clients)]
        try:
            for share in pool.map(lambda seeds: _run_client(server, request, seeds), shares):
                finished |= share
        finally:
            done.set()
        seconds, log = time.perf_counter() - start, server.log
        return Load(
            submitted=fits,
            completed=sum(
                fit["status"] == "completed" and fit["result"]["request"]["seed"] == seed
                for seed, fit in finished.items()
            ),
            stored=len(server.get("fits", limit=5000)) - 1,
            # A worker can be killed between storing a result and logging that, so 0 is no fault.
            completed_twice=sum(
                log.count(f"job {fit['id']}: completed") > 1 for fit in finished.values()
            ),
            kills=kills.result(),
            run_again=sum(fit["attempts"] > 1 for fit in finished.values()),
            seconds=seconds,
            reads=reads.result(),
        )


def _throughput(deployment: str, cores: list[int], fits: int) -> float:
    with _service(deployment, 0) as (server, request), ExitStack() as stack:
        workers = [
            Command(["worker"], prefix=["taskset", "-c", str(core)], **server.settings)
            for core in cores
        ]
        for worker in workers:
            stack.callback(worker.start().stop)
        until(lambda: all("Worker ready" in worker.log for worker in workers), "the workers")
        while not all(worker.log.count(": completed") >= 2 for worker in workers):
            _seconds_for(server, request, len(cores))
        return fits / _seconds_for(server, request, fits)


def scaling(deployment: str = "embedded", *, fits: int = 60) -> Scaling:
    """One warm worker and then two, each held to a core."""
    first, second, *_ = sorted(os.sched_getaffinity(0))
    return Scaling(*(_throughput(deployment, cores, fits) for cores in ([first], [first, second])))


def main(arguments: Sequence[str] = ()) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=20)
    parser.add_argument("--fits", type=int, default=200)
    parser.add_argument("--kill-every", type=float, default=15, metavar="SECONDS")
    parser.add_argument("--scaling-fits", type=int, default=60)
    parser.add_argument("--only", choices=DEPLOYMENTS)
    options = parser.parse_args(arguments)
    deployments = [options.only] if options.only else DEPLOYMENTS
    sizes = {"clients": options.clients, "fits": options.fits, "kill_every": options.kill_every}
    loads = {name: under_load(name, **sizes) for name in deployments}
    print_table(
        ["Service", "Fits", "Completed", "Stored", "Twice", "Kills", "Run again", "Seconds"],
        ([name, *load[:6], f"{load.seconds:.0f}"] for name, load in loads.items()),
    )
    print_table(
        ["Service", "Read", "Median (ms)", "95% (ms)", "Worst (ms)"],
        (
            [name, read, *(f"{ms:.1f}" for ms in latency)]
            for name, load in loads.items()
            for read, latency in load.reads.items()
        ),
    )
    if not all(load.exactly_once for load in loads.values()):
        sys.exit("Not every fit completed exactly once.")
    rates = {name: scaling(name, fits=options.scaling_fits) for name in deployments}
    print_table(
        ["Service", "One worker (fits/s)", "Two workers (fits/s)", "Ratio"],
        ([name, *(f"{x:.2f}" for x in (*rate, rate.ratio))] for name, rate in rates.items()),
    )


if __name__ == "__main__":
    main(sys.argv[1:])
