"""The product beside JAGS and stock NUTS, on the same samples. Each figure is a median of five."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import scalerel
from benchmarks import baselines
from benchmarks.running import WITH_CUT, example, print_table, processes
from benchmarks.surveys import survey
from scalerel.catalogue import Catalogue
from scalerel.request import FitRequest
from scalerel.sample.build import build_sample
from tests.support.server import Server

SEEDS = range(201, 206)
WARM_UP = 200
SIZES = (353, 3530, 35_300)


def _timed_fit(catalogue: Catalogue, request: dict[str, Any], **fields: Any) -> baselines.Run:
    start = time.process_time()
    result = scalerel.fit(catalogue, request, **fields)
    seconds = time.process_time() - start
    return baselines.Run(seconds, {name: result.draws[name] for name in result.parameters})


def _warm_median(measure: Callable[[int], float]) -> float:
    measure(WARM_UP)
    return median(map(measure, SEEDS))


def _rates() -> dict[str, float]:
    samples = {seed: build_sample(example(seed), FitRequest.parse(WITH_CUT)) for seed in SEEDS}
    rates = {"NUTS": median(baselines.stock_nuts(samples[seed], seed).rate for seed in SEEDS)}
    for model in "07":
        for name, centred in (("JAGS", False), ("centred", True)):
            runs = (baselines.jags(samples[seed], model, seed, centred=centred) for seed in SEEDS)
            rates[f"{name} {model}"] = median(run.rate for run in runs)
        rates[model] = _warm_median(
            lambda seed, model=model: (
                _timed_fit(example(seed), WITH_CUT, model=model, criteria=[]).rate
            )
        )
    return rates


def _through_rest(folder: Path) -> tuple[float, float]:
    """Seconds for the ten models with every criterion, and for 100 mocks of model 0 against 3."""
    with Server(folder / "home", workers=2) as server:

        def seconds(collection: str, **request: Any) -> float:
            start = time.perf_counter()
            server.finish(collection, server.submit(collection, **request))
            return time.perf_counter() - start

        def comparison(seed: int) -> float:
            catalogue = server.example(seed=seed)["id"]
            return seconds("comparisons", catalogue_id=catalogue, models="all", **WITH_CUT)

        ten_models = _warm_median(comparison)
        fit = server.submit("fits", catalogue_id=server.example(seed=SEEDS[0])["id"], **WITH_CUT)
        server.finish("fits", fit)
        return ten_models, seconds("campaigns", fit_id=fit, mocks=100, against="3")


def _from_empty_caches(folder: Path) -> tuple[float, int]:
    """Seconds for the first fit ever, and the programs that a restart on a new sample compiles."""

    def command(cache: Path, seed: int, n: int) -> float:
        file = folder / f"{seed}-{n}.ecsv"
        scalerel.simulate(n, seed=seed).write(file)
        arguments = [sys.executable, "-m", "scalerel.app.cli", "fit", file, "--x-min", "1"]
        environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(cache)}
        start = time.perf_counter()
        subprocess.run(arguments, env=environment, check=True, capture_output=True)
        return time.perf_counter() - start

    first = median(command(folder / f"cache{seed}", seed, 353) for seed in SEEDS)
    cache = folder / f"cache{SEEDS[0]}"
    before = set(cache.iterdir())
    command(cache, WARM_UP, 517)
    return first, len(set(cache.iterdir()) - before)


def _at_size(model: str, n: int) -> tuple[float, float]:
    """CPU seconds for a fit with every criterion, and this process's peak memory in GB."""
    _timed_fit(example(WARM_UP), WITH_CUT, model=model)
    seconds = _timed_fit(example(SEEDS[0], n), WITH_CUT, model=model).seconds
    # getrusage would give the parent's peak, if that is higher.
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return seconds, int(peak) / 2**20


def _scaling_row(model: str) -> list[str]:
    cells = []
    for n in SIZES:
        with processes(1) as fresh:
            seconds, memory = fresh.submit(_at_size, model, n).result()
        cells.append(f"{seconds:.1f} s, {memory:.2f} GB")
    return [model, *cells]


def _cost_of_flux_limit(seed: int) -> float:
    drawn = survey("bolometric", seed)
    catalogue, requests = scalerel.read(drawn.table), (drawn.request(modelled=k) for k in (1, 0))
    with_limit, without = (_timed_fit(catalogue, each, model="1").seconds for each in requests)
    return with_limit / without


def main() -> None:
    rates = _rates()
    print_table(
        ["Worst bulk ESS per CPU second", "scalerel", "JAGS", "JAGS, centred", "Stock NUTS"],
        (
            [
                f"Model {model}",
                f"{rates[model]:,.0f}",
                *(f"{rates[f'{name} {model}']:.3g}" for name in ("JAGS", "centred")),
                f"{rates['NUTS']:,.0f}" if model == "0" else "cannot",
            ]
            for model in "07"
        ),
    )
    with tempfile.TemporaryDirectory() as folder:
        (ten, mocks), (first, compiled) = (
            _through_rest(Path(folder)),
            _from_empty_caches(Path(folder)),
        )

    def against_jags(seconds: float, model: str) -> str:
        needs = 1000 / rates[f"JAGS {model}"]
        return f"{seconds / needs:.2f} × JAGS ({seconds:.1f} s against {needs:.0f} s)"

    print_table(
        ["What", "Measured", "Target"],
        [
            ["Model 7", f"{rates['7'] / rates['JAGS 7']:,.0f} × JAGS", "≥ 1,000"],
            ["Model 0", f"{rates['0'] / rates['JAGS 0']:,.0f} × JAGS", "≥ 200"],
            ["Model 0", f"{rates['0'] / rates['NUTS']:.1f} × stock NUTS", "≥ 3"],
            ["Ten models with every criterion, through REST", against_jags(ten, "0"), "≤ 0.5"],
            ["The first fit ever, with empty caches", against_jags(first, "0"), "≤ 1"],
            ["100 mocks of model 0 against model 3", against_jags(mocks, "7"), "< 1"],
            ["Programs compiled after a restart, for a new catalogue", compiled, "0"],
            ["A flux limit", f"{_warm_median(_cost_of_flux_limit):.1f} × the time without", "≤ 4"],
        ],
    )
    print_table(["Model", *(f"{n:,} objects" for n in SIZES)], map(_scaling_row, "07"))
