"""Shares tasks that need the catalogue among processes, each of which uses one core."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any, TypeVar

from scalerel.catalogue import Catalogue

Outcome = TypeVar("Outcome")
_SMALL_ROWS = 300
_held: dict[str, Catalogue] = {}


def process_count(asked: int | None, tasks: int, rows: int, *, worth_a_process: int) -> int:
    """A process takes seconds to load JAX, so each needs `worth_a_process` small tasks' work."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    worthwhile = tasks * max(rows // _SMALL_ROWS, 1) // worth_a_process
    return max(min(asked or min(cores or 1, worthwhile), tasks), 1)


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _start(catalogue: Catalogue) -> None:
    # Ctrl-C reaches every process of the terminal, and is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    _held["catalogue"] = catalogue


def _call(function: Callable[..., Outcome], arguments: tuple) -> Outcome:
    return function(_held["catalogue"], *arguments)


def share(
    function: Callable[..., Outcome],
    catalogue: Catalogue,
    tasks: Sequence[tuple[Any, ...]],
    processes: int,
) -> Iterator[tuple[int, Outcome]]:
    """Each task's index and `function(catalogue, *task)`, in the order in which they finish."""
    if processes == 1:
        yield from enumerate(function(catalogue, *task) for task in tasks)
        return
    # JAX does not survive a fork.
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(processes, context, _start, (catalogue,)) as pool:
        try:
            futures = {pool.submit(_call, function, task): i for i, task in enumerate(tasks)}
            for future in as_completed(futures):
                yield futures[future], future.result()
        except BaseException:
            for child in multiprocessing.active_children():
                child.terminate()
            raise
