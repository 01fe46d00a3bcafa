"""S, the chance of being in the sample, in the fitted coordinates.

Functions here take `rows`, the objects' indices, shaped to broadcast against x and y.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtr

Surface = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]
"""S(x, y, rows)."""


@dataclass(frozen=True)
class Step:
    """Φ((y − threshold) / width) on measured y, or its mirror image if it is an upper bound."""

    threshold: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """Of (x, rows)."""
    width: float = 0.0
    upper: bool = False

    def chance(
        self,
        x: np.ndarray,
        y: np.ndarray,
        rows: np.ndarray,
        least_width: np.ndarray | float = 1e-12,
    ) -> np.ndarray:
        above = (y - self.threshold(x, rows)) / np.maximum(self.width, least_width)
        return ndtr(-above if self.upper else above)


@dataclass(frozen=True)
class Selector:
    x_low: np.ndarray
    """Each object's cut, moved as far as the conversion moved its x; −∞ without one."""
    x_high: np.ndarray
    steps: list[Step] = field(default_factory=list)
    measured: list[Surface] = field(default_factory=list)
    true: list[Surface] = field(default_factory=list)

    @classmethod
    def none(cls, n: int) -> "Selector":
        return cls(np.full(n, -np.inf), np.full(n, np.inf))

    @property
    def only_cuts(self) -> bool:
        return not (self.steps or self.measured or self.true)

    def of_measured(self, x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """What depends on measured values, but for the cuts in x."""
        chance = product(self.measured, x, y, rows)
        for step in self.steps:
            chance = chance * step.chance(x, y, rows)
        return chance

    def chance(
        self, x: np.ndarray, y: np.ndarray, X: np.ndarray, Y: np.ndarray, rows: np.ndarray
    ) -> np.ndarray:
        """For measured (x, y) and true (X, Y)."""
        inside = (x >= self.x_low[rows]) & (x < self.x_high[rows])
        return inside * self.of_measured(x, y, rows) * product(self.true, X, Y, rows)


def product(surfaces: list[Surface], x: np.ndarray, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    chance = np.ones(np.shape(y))
    for surface in surfaces:
        chance = chance * surface(x, y, rows)
    return chance
