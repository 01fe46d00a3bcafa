"""The relation, its scatter and the population, on NumPy or JAX arrays alike.

`theta` maps parameter names to arrays. A feature is off where its parameters are absent.
"""

from typing import Any, NamedTuple

from scalerel.sample.axes import LN10

Array = Any
Theta = dict[str, Array]


class Gaussian(NamedTuple):
    weight: Array
    mean: Array
    sd: Array


class Segment(NamedTuple):
    """Y = intercept + slope X, with this variance, on one side of the break."""

    intercept: Array
    slope: Array
    variance: Array
    side: int
    """+1 above the break, −1 below it, and 0 without one."""


def population(theta: Theta, F: Array, xp: Any) -> list[Gaussian]:
    """The Gaussians that make up the distribution of X."""
    mean, sd = theta["mu"] + theta["gamma_mu"] * F, theta["sigma_mu"]
    if "gamma_sigma_mu" in theta:
        sd = sd * xp.exp(LN10 * theta["gamma_sigma_mu"] * F)
    parts = [Gaussian(1.0, mean, sd)]
    for k in (2, 3):
        if f"offset_{k}" in theta:
            weight = parts[-1].weight * theta[f"weight_ratio_{k}"]
            centre = mean + sd * theta[f"offset_{k}"]
            parts.append(Gaussian(weight, centre, sd * theta[f"width_ratio_{k}"]))
    total = sum(part.weight for part in parts)
    return [part._replace(weight=part.weight / total) for part in parts]


class Relation:
    """The model at log time factor F. `theta["knot"]` is the break in the fitted coordinate."""

    def __init__(self, theta: Theta, F: Array) -> None:
        self.theta = theta
        self.xp = xp = theta["alpha"].__array_namespace__()
        self.intercept = theta["alpha"] + theta["gamma"] * F
        self.slope = theta["beta"] + self._evolution("gamma_beta", F)
        self.variance = theta["sigma"] ** 2 * xp.exp(2 * LN10 * theta["gamma_sigma"] * F)
        self.has_break = "knot" in theta
        if self.has_break:
            self.knot = theta["knot"] + self._evolution("gamma_break", F)
            self.bend = theta["beta_break"] - theta["beta"]
        self.population = population(theta, F, xp) if "mu" in theta else []

    def _evolution(self, name: str, F: Array) -> Array:
        return self.theta[name] * F if name in self.theta else 0.0

    def population_density(self, X: Array) -> Array:
        """Up to the factor √(2π)."""
        return sum(
            part.weight / part.sd * self.xp.exp(-0.5 * ((X - part.mean) / part.sd) ** 2)
            for part in self.population
        )

    def segments(self) -> list[Segment]:
        """The straight pieces of a relation whose break, if any, is sharp."""
        upper = Segment(self.intercept, self.slope, self.variance, int(self.has_break))
        if not self.has_break:
            return [upper]
        variance = self.variance * self.theta.get("sigma_break_ratio", 1.0) ** 2
        intercept = self.intercept - self.bend * self.knot
        return [upper, Segment(intercept, self.slope + self.bend, variance, -1)]

    def slope_at(self, X: Array) -> Array:
        """As if the break were sharp."""
        return self.slope + self.bend * (self.knot > X) if self.has_break else self.slope

    def at(self, X: Array, cell: Array = 1e-12) -> tuple[Array, Array]:
        """The mean and variance of Y at X.

        A quadrature rule passes its `cell` width. A sharp break is then spread over the cell so
        that the rule stays accurate wherever the break falls between its nodes.
        """
        mean, xp = self.intercept + self.slope * X, self.xp
        if not self.has_break:
            return mean, self.variance
        if "break_width" in self.theta:
            width = self.theta["break_width"]
            depth = (self.knot - X) / width
            tail = xp.exp(-xp.abs(depth))
            below = xp.where(depth > 0, 1.0, tail) / (1 + tail)
            hinge = width * (xp.maximum(depth, 0) + xp.log1p(tail))
        else:
            depth = (self.knot - X) / cell
            below = xp.clip(depth + 0.5, 0, 1)
            end_correction = xp.maximum(1 - xp.abs(depth), 0) / 24
            hinge = cell * (below**2 / 2 + xp.maximum(depth - 0.5, 0) - end_correction)
        ratio = 1 + (self.theta.get("sigma_break_ratio", 1.0) - 1) * below
        return mean - self.bend * hinge, self.variance * ratio**2
