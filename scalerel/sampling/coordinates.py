"""Unbounded coordinates in which the posterior is close to a few round blobs.

Each parameter follows from its own coordinate and from the parameters before it, so the Jacobian is
triangular. The choices affect only the sampler's speed, never what it converges to.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.ndimage import map_coordinates

from scalerel.model import priors
from scalerel.model.generic import Hyperprior
from scalerel.model.relation import Array, Theta, population
from scalerel.model.specification import Specification
from scalerel.sample.axes import LN10
from scalerel.sample.objects import Objects, trend

BREAKS = ("T_break", "x_break")
_LAST = ("beta", "beta_break", "alpha", "sigma", "sigma_mu", "gamma_mu", "mu")
_STRETCH = 3
"""How many of its prior's scales a Cauchy parameter is linear in its coordinate."""
_GRID = 96
_FEW_DOZEN = 60


class Shape(NamedTuple):
    """What the shears need to know of the sample."""

    x_mean: float
    error_variance: float
    F_mean: float
    xF_mean: float
    tilts: dict[str, tuple[float, float]]
    """For μ and γ_μ: the error of their ratio to the population's variance, and a cap on theirs."""
    knots: Array
    widths: Array
    hinge: Array
    """By width and knot: its mean, its slope on x, the scale of the bend, and the share below."""


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Coordinates:
    hyperprior: Hyperprior
    logarithmic: tuple[bool, ...] = field(metadata={"static": True})
    sheared: frozenset[str] = field(metadata={"static": True})
    """A user's own prior may be narrower than the likelihood; a shear would then do harm."""
    softness: Array
    shape: Shape

    @property
    def names(self) -> list[str]:
        return [site[0] for site in self.hyperprior.sites]

    def place(self, u: Array) -> tuple[Theta, Array]:
        """The model's sites at one point, and the logarithm of the Jacobian."""
        known, log_jacobian = dict(self.hyperprior.fixed), jnp.zeros(())
        first = [name for name in self.names if name not in _LAST]
        for name in first + [name for name in _LAST if name in self.names]:
            k = self.names.index(name)
            _, family, below, above = self.hyperprior.sites[k]
            loc, scale, low, high, _ = self.hyperprior.numbers[k]
            value = u[k]
            if family == "cauchy" and not self.logarithmic[k]:
                if name not in self.sheared or name == "beta":
                    value = loc + _STRETCH * scale * jnp.sinh(value)
                    log_jacobian += jnp.log(_STRETCH * scale)
                else:
                    value = jnp.sinh(value)
                log_jacobian += jnp.logaddexp(u[k], -u[k]) - np.log(2)
            if name in self.sheared:
                unit = self._unit(name, known)
                value = self._origin(name, u, known) + unit * value
                log_jacobian += jnp.log(unit)
            if self.logarithmic[k]:
                # The lower bound of a positive parameter may be zero.
                low, high, below = jnp.log(jnp.maximum(low, 1e-100)), jnp.log(high), True
            bounds = (low if below else None, high if above else None)
            value, log_slope = soft_clip(value, *bounds, self.softness[k])
            log_jacobian += log_slope + (value if self.logarithmic[k] else 0)
            known[name] = jnp.exp(value) if self.logarithmic[k] else value
        return {name: known[name] for name in self.names}, log_jacobian

    def _hinge(self, known: Theta, column: int) -> Array:
        position = next(known[name] for name in BREAKS if name in known)
        knot = position if self.hyperprior.x_is_log else jnp.log10(position)
        knot += known.get("gamma_break", 0) * self.shape.F_mean - jnp.log10(self.hyperprior.pivot)
        axes = ((known.get("break_width", 0.0), self.shape.widths), (knot, self.shape.knots))
        index = [jnp.interp(at, nodes, np.arange(len(nodes), dtype=float)) for at, nodes in axes]
        return map_coordinates(self.shape.hinge[column], index, order=1, mode="nearest")

    def _population(self, known: Theta) -> tuple[Array, Array]:
        """The whole population's mean less μ, and its variance, at the mean redshift."""
        theta = {"sigma_mu": 1.0} | known | {"mu": 0.0, "gamma_mu": 0.0}
        parts = population(theta, self.shape.F_mean, jnp)
        mean = sum(part.weight * part.mean for part in parts)
        return mean, sum(part.weight * (part.sd**2 + (part.mean - mean) ** 2) for part in parts)

    def _unit(self, name: str, known: Theta) -> Array:
        """How far the parameter moves with its coordinate."""
        if name == "beta_break":
            return self._hinge(known, 2)
        if name in ("mu", "gamma_mu"):
            # Between cuts or above a flux limit, the data fix the slope of the population's log
            # density. These two then grow with its variance, until their priors stop them.
            variance = self._population(known)[1] + self.shape.error_variance
            return _tilt_unit(name, variance, self.shape)
        return 1.0

    def _origin(self, name: str, u: Array, known: Theta) -> Array:
        """The parameter where its coordinate, which the data fix directly, is zero."""
        shape = self.shape
        if name == "beta":
            # The coordinate is the slope of the best straight line, wherever the break is.
            origin = -known.get("gamma_beta", 0) * shape.F_mean
            if "beta_break" in self.sheared:
                bend = self._hinge(known, 2) * jnp.sinh(u[self.names.index("beta_break")])
                origin -= bend * self._hinge(known, 1)
            return origin
        if name == "beta_break":
            return known["beta"]
        if name == "alpha":
            # The coordinate is the relation's mean height over the sample.
            height = known["beta"] * (shape.x_mean - self.hyperprior.anchor)
            height += known["gamma"] * shape.F_mean + known.get("gamma_beta", 0) * shape.xF_mean
            if "beta_break" in known:
                height += (known["beta_break"] - known["beta"]) * self._hinge(known, 0)
            return -height
        if name == "sigma":
            origin = -LN10 * known["gamma_sigma"] * shape.F_mean
            if "sigma_break_ratio" in known:
                below, ratio = self._hinge(known, 3), known["sigma_break_ratio"]
                smooth = "break_width" in known
                origin -= jnp.log1p(below * (ratio - 1)) if smooth else below * jnp.log(ratio)
            return origin
        if name == "sigma_mu":
            return -0.5 * jnp.log(self._population(known)[1])
        if name == "mu":
            return shape.x_mean - known["gamma_mu"] * shape.F_mean - self._population(known)[0]
        return 0.0


def _tilt_unit(name: str, variance: Array, shape: Shape) -> Array:
    """The posterior's width in μ or γ_μ, for a population of this variance."""
    error, prior_width = shape.tilts[name]
    return ((variance * error) ** -2 + prior_width**-2) ** -0.5


def soft_clip(value: Array, low: Array, high: Array, softness: Array) -> tuple[Array, Array]:
    """The identity, bent to approach the bounds that are not None; and the log of its slope."""
    xp = value.__array_namespace__()
    clipped, log_slope = value, xp.zeros_like(value)
    for bound, outward in ((low, -1), (high, 1)):
        if bound is not None:
            beyond = xp.logaddexp(0.0, outward * (value - bound) / softness)
            clipped, log_slope = clipped - outward * softness * beyond, log_slope - beyond
    if low is not None and high is not None:
        log_slope += xp.log(-xp.expm1((low - high) / softness))
    return clipped, log_slope


class Start(NamedTuple):
    """Where to begin looking, by coordinate."""

    centre: np.ndarray
    spread: np.ndarray
    roaming: np.ndarray
    """The spread that proposals keep for good, along coordinates in which modes lie apart."""
    break_index: int | None


def chart(
    objects: Objects, spec: Specification, own_priors: set[str], power: float
) -> tuple[Coordinates, Start]:
    """Coordinates for a sample, and a start as wide as if it had only a few dozen objects."""
    detected, names = objects.take(~objects.upper_limit), list(spec.priors)
    count = min(detected.n * power, _FEW_DOZEN)
    guesses, scatter = _guesses(detected, spec, count)
    sheared = set(names) & set(_LAST) - own_priors
    if "beta" not in sheared:
        sheared -= {"beta_break"}
    shape = _shape(detected, spec, sheared, scatter, power)
    logarithmic = tuple(priors.is_positive(name, spec.x_axis) for name in names)
    rows = [
        _start(name, spec, guesses.get(name), is_log)
        for name, is_log in zip(names, logarithmic, strict=True)
    ]
    centre, spread, softness = np.array(rows).T
    roaming, wider = np.zeros(len(rows)), np.sqrt(detected.n * power / count)
    for k, name in enumerate(names):
        if name in sheared and name in ("beta_break", "mu"):
            centre[k], spread[k] = 0, 1.2 if name == "beta_break" else 2 * wider
        elif name in sheared and name == "gamma_mu":
            seen = guesses[name][0] / _tilt_unit(name, np.var(detected.x), shape)
            centre[k], spread[k] = np.arcsinh(seen), min(wider / _STRETCH, 1.2)
        if name in (*BREAKS, "beta_break") or name[-2:] in ("_2", "_3"):
            roaming[k] = spread[k]
    coordinates = Coordinates(Hyperprior.of(spec), logarithmic, frozenset(sheared), softness, shape)
    break_index = next((names.index(name) for name in BREAKS if name in names), None)
    return coordinates, Start(centre, spread, roaming, break_index)


def _guesses(
    objects: Objects, spec: Specification, count: float
) -> tuple[dict[str, tuple[float, float]], float]:
    """Rough values and errors of what the sheared coordinates measure, and the total scatter."""
    x, y, F = objects.x, objects.y, objects.F
    line, drift = trend(y, x, F * ("gamma" in spec.priors)), trend(x, F)
    x_sd, F_sd, root = max(drift.spread, np.std(x) / 3), np.std(F) + 1e-9, np.sqrt(count)
    height, slope, evolution = line.coefficients
    scatter = max(line.spread, 0.01 * float(np.median(objects.y_error)))
    errors = np.median(objects.y_error**2 + (slope * objects.x_error) ** 2)
    intrinsic = max(scatter**2 - errors, 0.1 * scatter**2)
    return {
        "alpha": (height, scatter / root),
        "beta": (slope, scatter / x_sd / root),
        "beta_break": (slope, 4 * scatter / x_sd / root),
        "gamma": (evolution, scatter / F_sd / root),
        "gamma_beta": (0, scatter / x_sd / F_sd / root),
        "gamma_sigma": (0, 0.4 / F_sd / root),
        "gamma_sigma_mu": (0, 0.4 / F_sd / root),
        "gamma_mu": (drift.coefficients[1], x_sd / F_sd / root),
        "mu": (x.mean(), 2 * x_sd / root),
        "sigma": (np.log(intrinsic) / 2, min(scatter**2 / intrinsic / root, 1)),
        "sigma_mu": (np.log(x_sd), 1.2 / root),
        "sigma_x": (np.log(x_sd / 5), 0.8),
    }, scatter


def _start(
    name: str, spec: Specification, guess: tuple[float, float] | None, is_log: bool
) -> tuple[float, float, float]:
    """The centre and spread of one coordinate, and the softness of its bounds."""
    prior = spec.priors[name]
    (loc, scale), (low, high) = priors.numbers(prior), priors.support(prior)
    if is_log:
        low, high = np.log(max(low, 1e-100)), np.log(high)
    width = high - low
    beliefs = [guess] if guess else []
    if prior.distribution == "log_normal":
        beliefs.append((loc, scale) if is_log else (np.exp(loc), scale * np.exp(loc)))
    elif prior.distribution == "normal" or (prior.distribution == "cauchy" and not guess):
        typical = max(loc, scale)
        beliefs.append((np.log(typical), scale / typical) if is_log else (loc, scale))
    elif not guess:
        beliefs.append((low + width / 2, width / 3) if width < 100 else (min(high, 0) - 1, 1))
    values, precisions = np.array(beliefs)[:, 0], np.array(beliefs)[:, 1] ** -2.0
    centre, spread = (
        values @ precisions / precisions.sum(),
        min(precisions.sum() ** -0.5, width / 3),
    )
    softness = min(width / 8, spread)
    centre = wanted = np.clip(centre, low + softness / 2, high - softness / 2)
    bounds = [bound if np.isfinite(bound) else None for bound in (low, high)]
    for _ in range(6):
        centre += wanted - soft_clip(np.asarray(centre), bounds[0], bounds[1], softness)[0]
    if prior.distribution == "cauchy" and not is_log:
        # Data that say little leave the parameter near its prior.
        stretch = _STRETCH * scale
        if name != "beta":
            centre = loc + (centre - loc) / (1 + (spread / (2 * stretch)) ** 2)
        spread = min(spread / np.hypot(stretch, centre - loc), 0.8)
        centre = np.arcsinh((centre - loc) / stretch)
    return float(centre), float(spread), float(softness)


def _shape(
    objects: Objects, spec: Specification, sheared: set[str], scatter: float, power: float
) -> Shape:
    x, F, count = objects.x, objects.F, objects.n * power
    scales = {name: priors.numbers(spec.priors[name]) for name in sheared}
    error = 1 / np.sqrt(count * x.var())
    tilts = {
        "mu": (error, np.ptp(scales.get("mu", (0, 1))) / 4),
        "gamma_mu": (
            _STRETCH * error / (F.std() + 1e-9),
            _STRETCH * scales.get("gamma_mu", (0, 1))[1],
        ),
    }
    knots = np.linspace(x.min() - np.std(x), x.max() + np.std(x), _GRID)
    widths = np.std(x) * np.linspace(0, 2.3, 32 if spec.has("break_width") else 2) ** 2
    some = np.argsort(x)[np.linspace(0, objects.n - 1, min(objects.n, 500)).astype(int)]
    centred, blur = x[some] - x[some].mean(), np.hypot(objects.x_error[some], np.std(x) / 20)
    # Errors on x round the hinge off, much as a width does.
    rounding = np.hypot(widths[:, None, None], 0.6 * blur)
    depth = (knots[:, None] - x[some]) / rounding
    tail = np.exp(-np.abs(depth))
    hinge = -rounding * (np.maximum(depth, 0) + np.log1p(tail))
    mean, slope = hinge.mean(axis=-1), hinge @ centred / (centred @ centred)
    left = count * np.var(hinge - slope[..., None] * centred, axis=-1)
    bend = (left / scatter**2 + 0.25 / scales.get("beta_break", (0, 1))[1] ** 2) ** -0.5
    below = np.mean(np.where(depth > 0, 1, tail) / (1 + tail), axis=-1)
    table, error_variance = np.stack([mean, slope, bend, below]), np.median(objects.x_error**2)
    return Shape(x.mean(), error_variance, F.mean(), (x * F).mean(), tilts, knots, widths, table)
