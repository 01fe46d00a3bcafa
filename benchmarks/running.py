"""What the benchmarks share: simulated samples, processes, and Markdown tables."""

import multiprocessing
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import scalerel
from scalerel.catalogue import Catalogue

WITH_CUT = {"selection": {"x_min": 1.0}}


def example(seed: int, n: int = 353, **truth: Any) -> Catalogue:
    return scalerel.read(scalerel.simulate(n, seed=seed, **truth))


def processes(count: int | None = None) -> ProcessPoolExecutor:
    """Spawned, since JAX does not survive a fork."""
    return ProcessPoolExecutor(count or os.cpu_count(), multiprocessing.get_context("spawn"))


def on_every_core(function: Callable[[int], Any], seeds: Iterable[int]) -> list[Any]:
    with processes() as pool:
        return list(pool.map(function, seeds))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    print("\n| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|", flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
