"""Each object's likelihood with its true X and Y integrated out exactly."""

import jax
import jax.numpy as jnp
import numpy as np

from scalerel.model import scaled
from scalerel.model.relation import Array, Gaussian, Relation, Theta
from scalerel.model.scaled import Scaled, normal_cdf, normal_density
from scalerel.sample.objects import Objects
from scalerel.selection.function import Selector

Rows = dict[str, Array]
"""Arrays whose last axis runs over the objects."""

_NO_CUT = 1e6


def rows_of(objects: Objects, cuts: Selector) -> Rows:
    """An entry that is absent costs nothing: the program is compiled without it."""
    rows = {"x": objects.x, "y": objects.y, "F": objects.F, "y_variance": objects.y_error**2}
    rows |= cut_rows(objects, cuts)
    if objects.correlation.any():
        rows["covariance"] = objects.correlation * objects.x_error * objects.y_error
    if objects.upper_limit.any():
        rows["upper_limit"] = objects.upper_limit
    return rows


def cut_rows(objects: Objects, cuts: Selector) -> Rows:
    rows = {"x_variance": objects.x_error**2, "x_low": np.maximum(cuts.x_low, -_NO_CUT)}
    if np.isfinite(cuts.x_high).any():
        rows["x_high"] = cuts.x_high
    return rows


def log_likelihood(theta: Theta, rows: Rows, scales: Array | None = None) -> Array:
    """ln p(x, y | z, θ) / P(x within the cuts), or ln p(y | x, z, θ) without a population.

    `scales`, of shape (nodes, 2), mixes the scatter's variance: factors and their weights.
    """
    relation = Relation(theta, rows["F"])
    x_variance = rows["x_variance"] + theta.get("sigma_x", 0.0) ** 2
    if not relation.population:
        return _of_y(relation, rows, x_variance, rows["x"], x_variance, scales).log()
    densities = []
    for part in relation.population:
        inverse_sd = 1 / jnp.sqrt(part.sd**2 + x_variance)
        shrinkage = (part.sd * inverse_sd) ** 2
        X_mean = part.mean + shrinkage * (rows["x"] - part.mean)
        of_y = _of_y(relation, rows, x_variance, X_mean, shrinkage * x_variance, scales)
        of_x = normal_density(rows["x"] - part.mean, inverse_sd)
        densities.append(of_x.times(of_y).weighted(part.weight))
    return scaled.total(densities).over(within_cuts(relation.population, rows, x_variance)).log()


def within_cuts(population: list[Gaussian], rows: Rows, x_variance: Array) -> Scaled:
    """P(x within the cuts), which does not depend on the relation."""
    chances = []
    for part in population:
        inverse_sd = 1 / jnp.sqrt(part.sd**2 + x_variance)
        low = (rows["x_low"] - part.mean) * inverse_sd
        if "x_high" in rows:
            chance = scaled.normal_interval(low, (rows["x_high"] - part.mean) * inverse_sd)
        else:
            chance = normal_cdf(-low)
        chances.append(chance.weighted(part.weight))
    return scaled.total(chances)


def _of_y(
    relation: Relation,
    rows: Rows,
    x_variance: Array,
    X_mean: Array,
    X_variance: Array,
    scales: Array | None,
) -> Scaled:
    """p(y | x), where X given x is Gaussian."""
    y, y_variance, tilt = rows["y"], rows["y_variance"], 0.0
    if "covariance" in rows:
        tilt = rows["covariance"] / x_variance
        y, y_variance = y - tilt * rows["x"], y_variance - tilt * rows["covariance"]
        y_variance = jnp.maximum(y_variance, 1e-14)

    def at_scale(scale: Array) -> Scaled:
        parts = []
        for segment in relation.segments():
            slope, own = segment.slope - tilt, scale * segment.variance + y_variance
            variance = own + slope**2 * X_variance
            inverse_sd = 1 / jnp.sqrt(variance)
            residual = y - segment.intercept - slope * X_mean
            part = normal_density(residual, inverse_sd)
            if segment.side:
                # The chance that X, now given y too, lies on this segment's side.
                above = (X_mean - relation.knot) * variance + slope * X_variance * residual
                z = above * inverse_sd / jnp.sqrt(X_variance * own)
                part = part.times(normal_cdf(segment.side * z))
            elif "upper_limit" in rows:
                part = scaled.choose(rows["upper_limit"], normal_cdf(residual * inverse_sd), part)
            parts.append(part)
        return scaled.total(parts)

    if scales is None:
        return at_scale(1.0)

    def add(so_far: Scaled, node: Array) -> tuple[Scaled, None]:
        return so_far.plus(at_scale(node[0]).weighted(node[1])), None

    return jax.lax.scan(add, scaled.nothing(relation.intercept.shape), scales)[0]


def student_t_scales(degrees_of_freedom: float) -> np.ndarray:
    """Student's t as a mixture of Gaussians: variance factors and weights, shape (24, 2).

    The trapezoid rule in the logarithm of the Gamma-distributed precision, on nodes that spread
    towards the wide Gaussians so that they reach far outliers.
    """
    half = degrees_of_freedom / 2
    step = np.linspace(-1, 0.3, 24)
    log_precision = (12 * step - 9 * np.minimum(step, 0) ** 4) / np.sqrt(half + 0.5)
    spacing = 12 - 36 * np.minimum(step, 0) ** 3
    weights = spacing * np.exp(half * (log_precision - np.exp(log_precision) + 1))
    return np.column_stack([np.exp(-log_precision), weights / weights.sum()])
