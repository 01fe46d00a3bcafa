"""Evaluates a function of (parameters, objects) in tiles of one fixed shape.

One compiled program then serves every catalogue, and memory does not grow with its size.
"""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any

import jax
import numpy as np

import scalerel.runtime  # noqa: F401
from scalerel.model.closed_form import Rows
from scalerel.model.relation import Array, Theta

TILE_ROWS = 32
_KEPT_ON_DEVICE = 1_000_000


@cache
def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    return jax.jit(function)


def batches(values: np.ndarray, size: int) -> Iterator[np.ndarray]:
    """Slices of the last axis, the final one filled up with copies of its last entry."""
    length = values.shape[-1]
    for start in range(0, length, size):
        if start + size <= length:
            yield values[..., start : start + size]
        else:
            yield values[..., np.minimum(np.arange(start, start + size), length - 1)]


class Tiled:
    """`function(theta, rows, *extra)`, with objects down a tile and draws along it."""

    def __init__(
        self, function: Callable[..., Any], rows: Rows, *extra: Array, draws: int = 128
    ) -> None:
        self.function, self.rows, self.extra, self.draws = function, rows, extra, draws
        self.n = len(rows["F"])

    def take(self, chosen: np.ndarray) -> "Tiled":
        rows = {name: values[..., chosen] for name, values in self.rows.items()}
        return Tiled(self.function, rows, *self.extra, draws=self.draws)

    def _cut(self) -> Iterator[Rows]:
        for tile in zip(
            *(batches(values, TILE_ROWS) for values in self.rows.values()), strict=True
        ):
            yield dict(zip(self.rows, (values[..., None] for values in tile), strict=True))

    @cached_property
    def _on_device(self) -> list[Rows] | None:
        small = sum(values.size for values in self.rows.values()) <= _KEPT_ON_DEVICE
        return jax.device_put(list(self._cut())) if small else None

    def raw(self, theta: Theta) -> Iterator[list[Any]]:
        """For each tile of objects, the output for each batch of draws, padding included."""
        columns = zip(*(batches(values, self.draws) for values in theta.values()), strict=True)
        thetas = jax.device_put([dict(zip(theta, batch, strict=True)) for batch in columns])
        program = _compiled(self.function)
        for tile in self._on_device or self._cut():
            yield [program(batch, tile, *self.extra) for batch in thetas]

    def blocks(self, theta: Theta) -> Iterator[np.ndarray]:
        """Arrays of shape (objects, draws), for at most `TILE_ROWS` objects each."""
        count = len(theta["alpha"])
        for index, outputs in enumerate(self.raw(theta)):
            yield np.concatenate(outputs, axis=1)[: self.n - index * TILE_ROWS, :count]

    def total(self, theta: Theta, weights: np.ndarray | None = None) -> np.ndarray:
        """The weighted sum over the objects, for each draw."""
        weights = np.ones(self.n) if weights is None else weights
        tiles = np.pad(weights, (0, -self.n % TILE_ROWS)).reshape(-1, TILE_ROWS)
        sums = sum(
            np.concatenate([tile @ np.asarray(output) for output in outputs])
            for tile, outputs in zip(tiles, self.raw(theta), strict=True)
        )
        return np.asarray(sums)[: len(theta["alpha"])]
