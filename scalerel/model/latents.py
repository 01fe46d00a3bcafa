"""The posterior of each object's true X and Y, averaged over draws of the parameters.

Given X, Y is Gaussian or a smoothly cut Gaussian, so every moment is a sum over quadrature terms.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from scalerel.model import quadrature
from scalerel.model.closed_form import Rows, student_t_scales
from scalerel.model.likelihood import Likelihood
from scalerel.model.relation import Array, Relation, Theta
from scalerel.model.scaled import normal_cdf, normal_density
from scalerel.model.terms import REACH, Terms, density_terms
from scalerel.model.tiles import Tiled
from scalerel.sample.objects import Objects

DRAWS = 256
_BLOCK = 2048
_MEASURED = ("x", "y", "x_error", "error_slope", "y_own_variance")


class Latents(NamedTuple):
    """Posterior means for each object. dX = X − x, dY = Y − y, and p = p(x, y | X, Y)."""

    dX: np.ndarray
    dX_squared: np.ndarray
    dY: np.ndarray
    dY_squared: np.ndarray
    precision: np.ndarray
    """Of the Student-t scatter, relative to the Gaussian's."""
    log_p: np.ndarray
    log_p_squared: np.ndarray
    p: np.ndarray


def _moments(theta: Theta, rows: Rows) -> tuple[Array, Array]:
    """The fields of `Latents`, shape (8, objects), and each term's share, (terms, objects)."""
    terms = {name: values for name, values in rows.items() if name not in _MEASURED}
    relation = Relation(theta, terms["F"])
    total = quadrature.integrate(relation, terms)

    def add(sums: Array, node: Rows) -> tuple[Array, Array]:
        value, mean, variance, inverse_sd = quadrature.term(relation, terms, node)
        share = jnp.exp(value.exponent - total.exponent) * value.factor / total.factor
        z = (node["centre"] - mean) * inverse_sd
        pull, narrowing = z, jnp.ones_like(z)
        if "upper_limit" in terms:
            mills = jnp.exp(normal_density(z, 1.0).over(normal_cdf(z)).log())
            pull = jnp.where(terms["upper_limit"], -mills, z)
            narrowing = jnp.where(terms["upper_limit"], jnp.clip(mills * (z + mills), 0, 1), 1.0)
        dX, dY = node["X"] - rows["x"], mean + variance * inverse_sd * pull - rows["y"]
        gain = variance * inverse_sd**2
        spread = variance * (1 - narrowing) + narrowing * gain * node["variance"]
        own, gap = rows["y_own_variance"], dY - rows["error_slope"] * dX
        of_x = -0.5 * (dX / rows["x_error"]) ** 2 - jnp.log(2 * np.pi * rows["x_error"])
        log_p = of_x - 0.5 * (jnp.log(own) + (gap**2 + spread) / own)
        log_p_squared = log_p**2 + spread * (spread / 2 + gap**2) / own**2
        p = jnp.exp(of_x - 0.5 * gap**2 / (own + spread)) / jnp.sqrt(own + spread)
        precision = 1 / node.get("scale", 1.0)
        features = (dX, dX**2, dY, dY**2 + spread, precision, log_p, log_p_squared, p)
        return [old + share * new for old, new in zip(sums, features, strict=True)], share.mean(-1)

    zeros = [jnp.zeros(relation.intercept.shape)] * len(Latents._fields)
    sums, shares = jax.lax.scan(add, zeros, quadrature.nodes_of(terms))
    return jnp.stack(sums).mean(-1), shares


def infer_latents(likelihood: Likelihood, theta: Theta, measured: Objects) -> Latents:
    """`theta` has `DRAWS` draws. p uses the errors of `measured`, which tempering leaves alone."""
    objects = likelihood.objects
    if "sigma_x" in theta:
        x_error = np.hypot(objects.x_error, np.sqrt(np.mean(theta["sigma_x"] ** 2)))
        correlation = objects.correlation * objects.x_error / x_error
        objects = objects._replace(x_error=x_error, correlation=correlation)
    low, high = (objects.x + side * REACH * objects.x_error for side in (-1, 1))
    latents = np.empty((len(Latents._fields), objects.n))
    for chosen in np.split(np.arange(objects.n), range(_BLOCK, objects.n, _BLOCK)):
        for _ in range(6):
            terms = density_terms(objects, likelihood.selector, 1, chosen, (low, high))
            if (freedom := likelihood.spec.degrees_of_freedom) is not None:
                terms = _with_scales(terms, student_t_scales(freedom))
            rows = terms | {name: getattr(measured, name)[chosen] for name in _MEASURED}
            tiles = [outputs[0] for outputs in Tiled(_moments, rows, draws=DRAWS).raw(theta)]
            means, shares = (np.hstack(part)[:, : len(chosen)] for part in zip(*tiles, strict=True))
            latents[:, chosen] = means
            chosen = _move_windows(terms, np.abs(shares), means, chosen, low, high)
            if not len(chosen):
                break
    return Latents(*latents)


def _move_windows(
    terms: Terms,
    shares: np.ndarray,
    means: np.ndarray,
    chosen: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> np.ndarray:
    """Narrow the windows that are too coarse, widen those that cut, and return their objects."""
    X, cell, occupied = terms["X"], terms["cell"][0], shares > 1e-7
    first, last = np.where(occupied, X, np.inf).min(0), np.where(occupied, X, -np.inf).max(0)
    coarse = (means[1] - means[0] ** 2 < (0.9 * cell) ** 2) & (last - first < 14 * cell)
    cut_low = (shares * (X - cell < low[chosen])).sum(0) > 1e-3
    cut_high = (shares * (X + cell > high[chosen])).sum(0) > 1e-3
    moved = (coarse | cut_low | cut_high) & occupied.any(0)
    low[chosen[moved]] = (first - np.where(cut_low, 12, 1) * cell)[moved]
    high[chosen[moved]] = (last + np.where(cut_high, 12, 1) * cell)[moved]
    return chosen[moved]


def _with_scales(terms: Terms, scales: np.ndarray) -> Terms:
    nodes = {
        name: np.tile(values, (len(scales), 1))
        for name, values in quadrature.nodes_of(terms).items()
    }
    factors, weights = np.repeat(scales, len(terms["X"]), axis=0).T[..., None]
    scale = np.broadcast_to(factors, nodes["X"].shape)
    return terms | nodes | {"weight": nodes["weight"] * weights, "scale": scale}
