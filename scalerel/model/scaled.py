"""Probabilities as exp(exponent) × factor.

They never underflow, yet need only one logarithm at the end, the dearest function in a likelihood.
"""

import math
from typing import NamedTuple

import jax.numpy as jnp
from jax.scipy.special import erfc

import scalerel.runtime  # noqa: F401
from scalerel.model.relation import Array

_FAR_TAIL = -15.0


class Scaled(NamedTuple):
    exponent: Array
    factor: Array

    def times(self, other: "Scaled") -> "Scaled":
        return Scaled(self.exponent + other.exponent, self.factor * other.factor)

    def over(self, other: "Scaled") -> "Scaled":
        return Scaled(self.exponent - other.exponent, self.factor / other.factor)

    def weighted(self, weight: Array) -> "Scaled":
        return Scaled(self.exponent, self.factor * weight)

    def plus(self, other: "Scaled") -> "Scaled":
        gap = self.exponent - other.exponent
        leads = gap > 0
        smaller = jnp.exp(jnp.where(leads, -gap, gap))
        return Scaled(
            jnp.where(leads, self.exponent, other.exponent),
            jnp.where(
                leads, self.factor + smaller * other.factor, smaller * self.factor + other.factor
            ),
        )

    def log(self) -> Array:
        return self.exponent + jnp.log(self.factor)


def nothing(shape: tuple[int, ...]) -> Scaled:
    return Scaled(jnp.full(shape, -1e300), jnp.zeros(shape))


def total(parts: list[Scaled]) -> Scaled:
    return parts[0] if len(parts) == 1 else parts[0].plus(total(parts[1:]))


def choose(condition: Array, chosen: Scaled, otherwise: Scaled) -> Scaled:
    return Scaled(*(jnp.where(condition, *pair) for pair in zip(chosen, otherwise, strict=True)))


def normal_density(distance: Array, inverse_sd: Array) -> Scaled:
    return Scaled(-0.5 * (distance * inverse_sd) ** 2, inverse_sd / math.sqrt(2 * math.pi))


def normal_cdf(z: Array) -> Scaled:
    """Φ(z). Past the far tail it continues by the asymptotic series, good to one part in 10⁶."""
    near, far = jnp.maximum(z, _FAR_TAIL), jnp.minimum(z, _FAR_TAIL)
    series = _mills_series(1 / far) / _mills_series(1 / _FAR_TAIL)
    return Scaled(-0.5 * (far**2 - _FAR_TAIL**2), 0.5 * erfc(-near / math.sqrt(2)) * series)


def _mills_series(inverse: Array) -> Array:
    return inverse * (1 - inverse**2 * (1 - 3 * inverse**2))


def normal_interval(low: Array, high: Array) -> Scaled:
    """Φ(high) − Φ(low), reflected into the lower tail, where the difference keeps its digits."""
    flip = low + high > 0
    low, high = jnp.where(flip, -high, low), jnp.where(flip, -low, high)
    return normal_cdf(high).plus(normal_cdf(low).weighted(-1.0))
