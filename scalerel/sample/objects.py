"""The numbers that enter the likelihood."""

from typing import NamedTuple, Self

import numpy as np

# Exact measurements get this error, in dex, which keeps every formula finite.
SMALLEST_ERROR = 1e-7


class Objects(NamedTuple):
    """One entry an object, in the fitted coordinates."""

    x: np.ndarray
    y: np.ndarray
    x_error: np.ndarray
    y_error: np.ndarray
    correlation: np.ndarray
    F: np.ndarray
    upper_limit: np.ndarray

    @property
    def n(self) -> int:
        return len(self.x)

    @property
    def error_slope(self) -> np.ndarray:
        """How far y's error follows x's."""
        return self.correlation * self.y_error / self.x_error

    @property
    def y_own_variance(self) -> np.ndarray:
        """The variance of y's error once x's is known."""
        return np.maximum(self.y_error**2 * (1 - self.correlation**2), SMALLEST_ERROR**2)

    def take(self, rows: np.ndarray) -> "Objects":
        return Objects(*(column[rows] for column in self))

    def blurred(self, factor: float) -> Self:
        """With every error `factor` times as large."""
        return self._replace(x_error=self.x_error * factor, y_error=self.y_error * factor)


class Trend(NamedTuple):
    """A least-squares line, for placing proposals and quadrature nodes. Never a result."""

    fitted: np.ndarray
    coefficients: np.ndarray
    spread: float


def trend(values: np.ndarray, *predictors: np.ndarray, use: np.ndarray | None = None) -> Trend:
    """Regress on the rows in `use`. The first coefficient is the height at the mean predictors."""
    use = np.ones(len(values), dtype=bool) if use is None else use
    centred = [predictor - predictor[use].mean() for predictor in predictors]
    design = np.column_stack([np.ones_like(values), *centred])
    coefficients = np.linalg.lstsq(design[use], values[use], rcond=1e-9)[0]
    fitted = design @ coefficients
    return Trend(fitted, coefficients, max(float(np.std((values - fitted)[use])), SMALLEST_ERROR))
