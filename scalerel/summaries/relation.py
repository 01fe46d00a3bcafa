"""The fitted curve, and each object's place against it."""

import numpy as np

from scalerel.model.latents import Latents
from scalerel.model.relation import Relation, Theta
from scalerel.result import Arrays
from scalerel.sample.axes import LN10, from_log, log_time_factor
from scalerel.sample.build import Sample
from scalerel.sample.quoted import Quantity
from scalerel.summaries.estimates import LEVELS

_GRID = 120


class Curve:
    """The pointwise median of the draws' curves, which never puts a break between two modes."""

    def __init__(self, sample: Sample, theta: Theta) -> None:
        self.sample, x = sample, sample.objects.x
        self.theta = {name: values[None, :] for name, values in theta.items()}
        self.X = np.linspace(x.min() - 0.06 * np.ptp(x), x.max() + 0.06 * np.ptp(x), _GRID)
        heights = np.sort(Relation(self.theta, 0.0).at(self.X[:, None])[0], axis=1)
        self.quantiles = np.quantile(heights, LEVELS, axis=1)
        self.z = np.array([sample.quoted.z.min(), sample.quoted.z.max()])
        self.F = log_time_factor(self.z, sample.request) * sample.quoted.has_z
        few = {name: values[:, ::4] for name, values in self.theta.items()}
        ends = [np.broadcast_arrays(*Relation(few, F).at(self.X[:, None])) for F in self.F]
        self.heights, variances = np.median(ends, axis=-1).swapaxes(0, 1)
        self.scatter = np.sqrt(variances)

    def _between(self, ends: np.ndarray, x: np.ndarray, F: np.ndarray) -> np.ndarray:
        """From curves at the lowest and highest redshift to each object's own."""
        first, last = (
            np.interp(x, self.X, end)
            + np.minimum(x - self.X[0], 0) * (end[1] - end[0]) / (self.X[1] - self.X[0])
            + np.maximum(x - self.X[-1], 0) * (end[-1] - end[-2]) / (self.X[1] - self.X[0])
            for end in ends
        )
        return first + (last - first) * (F - self.F[0]) / (np.ptp(self.F) or 1.0)

    def residual(self, x: np.ndarray, y: np.ndarray, F: np.ndarray) -> np.ndarray:
        return y - self._between(self.heights, x, F)

    def residual_sd(self) -> np.ndarray:
        objects = self.sample.objects
        slope = self._between(np.gradient(self.heights, self.X, axis=1), objects.x, objects.F)
        scatter = np.exp(self._between(np.log(self.scatter + 1e-300), objects.x, objects.F))
        of_x = (slope - objects.error_slope) * objects.x_error
        extra = slope**2 * np.median(self.theta.get("sigma_x", 0.0)) ** 2
        return np.sqrt(scatter**2 + objects.y_own_variance + of_x**2 + extra)

    def evolution(self) -> np.ndarray:
        """What takes each object's y to the reference redshift."""
        objects = self.sample.objects
        slope = np.median(self.theta.get("gamma_beta", 0.0))
        return -(np.median(self.theta["gamma"]) + slope * objects.x) * objects.F

    def arrays(self) -> Arrays:
        x, y = self.sample.quoted.x.info, self.sample.quoted.y.info
        names = ("low95", "low68", "median", "high68", "high95")
        bands = from_log(y, self.quantiles + np.log10(y.pivot))
        arrays = dict(zip(names, bands, strict=True))
        arrays |= {
            "x": from_log(x, self.X + np.log10(x.pivot)),
            "scatter": self.scatter,
            "z": self.z,
        }
        if "mu" in self.theta and not self.sample.selector.only_cuts:
            arrays |= self._limits()
        return arrays

    def _limits(self) -> Arrays:
        sample, info = self.sample, self.sample.quoted.y.info
        rows = np.argsort(sample.quoted.z)[[0, sample.objects.n // 2, -1]]
        margin = 2 * np.std(sample.objects.y)
        Y = np.linspace(sample.objects.y.min() - margin, sample.objects.y.max() + margin, 600)
        X, index = self.X[None, :, None], rows[:, None, None]
        x, y = X + sample.quoted.x.shift[index], Y + sample.quoted.y.shift[index]
        chance = sample.selector.chance(x, y, X, Y + 0 * y, index)
        chance = np.broadcast_to(chance, (3, _GRID, len(Y)))
        first = np.argmax(chance >= 0.5, axis=-1)
        slope = np.median(self.theta.get("gamma_beta", 0.0))
        shift = (np.median(self.theta["gamma"]) + slope * self.X) * sample.objects.F[rows, None]
        level = Y[first] - (Y[1] - Y[0]) / 2 - shift + np.log10(info.pivot)
        limit = np.where(first > 0, from_log(info, level), np.nan)
        return {"limit": limit, "limit_z": sample.quoted.z[rows]}


def object_arrays(sample: Sample, curve: Curve, latents: Latents) -> Arrays:
    quoted, objects = sample.quoted, sample.objects
    arrays = {"row": quoted.row, "name": quoted.name.astype(str)}
    if quoted.has_z:
        arrays["z"] = quoted.z
    arrays |= _axis_arrays("x", quoted.x, 0.0, latents.dX, latents.dX_squared)
    arrays |= _axis_arrays("y", quoted.y, curve.evolution(), latents.dY, latents.dY_squared)
    arrays |= {
        "upper_limit": quoted.upper_limit,
        "residual": curve.residual(objects.x, objects.y, objects.F),
        "residual_sd": curve.residual_sd(),
    }
    if sample.request.options.scatter == "student_t":
        arrays["weight"] = latents.precision
    return arrays


def _axis_arrays(
    which: str, axis: Quantity, evolution: np.ndarray | float, gap: np.ndarray, square: np.ndarray
) -> Arrays:
    mean, variance = axis.log_value + axis.shift + gap, np.maximum(square - gap**2, 0)
    mode, sd = mean, np.sqrt(variance)
    if not axis.info.log:
        # The paper's equations 18 to 20: the posterior is close to a log-normal.
        mode = from_log(axis.info, mean - LN10 * variance)
        mean = from_log(axis.info, mean + LN10 * variance / 2)
        sd = mean * np.sqrt(np.expm1(np.minimum(LN10**2 * variance, 200)))
    scale = 10 ** (axis.zero + np.log10(axis.info.pivot) + evolution)
    fields = {"_minus": axis.minus, "_plus": axis.plus, "_scale": scale}
    fields |= {"_mode": mode, "_mean": mean, "_sd": sd}
    return {which: axis.value} | {which + suffix: values for suffix, values in fields.items()}
