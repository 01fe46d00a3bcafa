"""Parts of the selection that are learnt from the catalogue itself."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_ndtr

from scalerel.errors import InputError
from scalerel.sample.objects import trend

FEWEST_TO_LEARN_FROM = 15


class BandConversion(NamedTuple):
    log_ratio: Callable[[np.ndarray, np.ndarray], np.ndarray]
    """Of (log x, z)."""
    scatter: float


def fit_band_conversion(
    log_ratio: np.ndarray, log_x: np.ndarray, z: np.ndarray, column: str
) -> BandConversion:
    """A surface that is quadratic in log x and linear in z, and straight beyond the data."""
    known = np.isfinite(log_ratio)
    if known.sum() < FEWEST_TO_LEARN_FROM:
        raise InputError(
            f"Only {known.sum()} fitted rows have a positive value in {column!r}, and the band "
            f"conversion needs {FEWEST_TO_LEARN_FROM}. Give the conversion as a table.",
            column=column,
        )
    low, high = log_x[known].min(), log_x[known].max()
    middle, mean_z = (low + high) / 2, z[known].mean()

    def basis(log_x: np.ndarray, z: np.ndarray) -> list[np.ndarray]:
        u, inside, w = log_x - middle, np.clip(log_x, low, high) - middle, z - mean_z
        return [np.ones_like(u), u, inside * (2 * u - inside), w, u * w]

    design = np.column_stack(basis(log_x[known], z[known]))
    coefficients = np.linalg.lstsq(design, log_ratio[known], rcond=1e-9)[0]
    scatter = np.std(log_ratio[known] - design @ coefficients, ddof=len(coefficients))

    def surface(log_x: np.ndarray, z: np.ndarray) -> np.ndarray:
        terms = zip(coefficients, basis(log_x, z), strict=True)
        return np.asarray(sum(coefficient * term for coefficient, term in terms))

    return BandConversion(surface, float(scatter))


class ErrorScaling(NamedTuple):
    """log fractional error = intercept + flux_slope log flux + x_slope log x ± scatter."""

    intercept: float
    flux_slope: float
    x_slope: float
    scatter: float


def fit_error_scaling(
    fraction: np.ndarray, log_flux: np.ndarray, log_x: np.ndarray, cut: float
) -> ErrorScaling:
    """By truncated regression: least squares would be flattened by the very cut that it serves."""
    known = (fraction > 0) & np.isfinite(log_flux)
    if known.sum() < FEWEST_TO_LEARN_FROM:
        raise InputError(
            f"A cut on error size needs {FEWEST_TO_LEARN_FROM} detections with errors to learn "
            f"from, and there are {known.sum()}. Remove selection.error_cut."
        )
    log_error, predictors = np.log10(fraction[known]), (log_flux[known], log_x[known])
    means = np.array([predictor.mean() for predictor in predictors])
    design = np.column_stack([np.ones_like(log_error), *predictors]) - np.append(0, means)
    start = trend(log_error, *predictors)
    unit = max(start.spread, 1e-3)

    def cost(change: np.ndarray) -> float:
        expected, scatter = start.fitted + unit * design @ change[:3], unit * np.exp(change[3])
        inside = log_ndtr((np.log10(cut) - expected) / scatter)
        return float(np.mean(((log_error - expected) / scatter) ** 2 / 2 + change[3] + inside))

    change = minimize(cost, np.zeros(4), bounds=[(-30, 30)] * 3 + [(-1, 2)], tol=1e-12).x
    height, *slopes = start.coefficients + unit * change[:3]
    return ErrorScaling(height - means @ slopes, slopes[0], slopes[1], unit * np.exp(change[3]))
