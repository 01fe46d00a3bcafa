"""The NumPyro model, of which models 0 to 7, 0u and 1u are presets."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.distributions import constraints, transforms

import scalerel.runtime  # noqa: F401
from scalerel.model import priors
from scalerel.model.likelihood import Likelihood
from scalerel.model.relation import Array, Theta
from scalerel.model.specification import Specification, complete

_FAMILIES: dict[str, Callable[..., dist.Distribution]] = {
    "uniform": dist.Uniform,
    "log_uniform": dist.LogUniform,
    "normal": dist.Normal,
    "log_normal": dist.LogNormal,
    "cauchy": dist.Cauchy,
    "gamma_precision": lambda shape, rate: dist.TransformedDistribution(
        dist.Gamma(shape, rate), transforms.PowerTransform(-0.5)
    ),
}


class Bounded(dist.Distribution):
    """`base` within `bounds`, renormalised by the `log_mass` that it has there."""

    pytree_data_fields = ("base", "log_mass", "bounds")

    def __init__(self, base: dist.Distribution, bounds: Any, log_mass: Array) -> None:
        self.base, self.bounds, self.log_mass = base, bounds, log_mass
        super().__init__(validate_args=False)

    @constraints.dependent_property(is_discrete=False, event_dim=0)
    def support(self) -> Any:
        return self.bounds

    def log_prob(self, value: Array, intermediates: Any = None) -> Array:
        return self.base.log_prob(value) - self.log_mass


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Hyperprior:
    """A specification with its numbers as data, so that new numbers need no new program."""

    sites: tuple[tuple[str, str, bool, bool], ...] = field(metadata={"static": True})
    """Name, family, and whether it is bounded below and above."""
    x_is_log: bool = field(metadata={"static": True})
    numbers: Array
    """For each site: the family's two numbers, the bounds, and the log mass within them."""
    fixed: Theta
    pivot: Array
    anchor: Array

    @classmethod
    def of(cls, spec: Specification) -> "Hyperprior":
        sites, numbers = [], []
        for name, prior in spec.priors.items():
            low, high = priors.support(prior)
            sites.append((name, prior.distribution, low > -np.inf, high < np.inf))
            numbers.append([*priors.numbers(prior), low, high, np.log(priors.mass(prior))])
        fixed = {name: float(value) for name, value in spec.fixed.items()}
        axis = spec.x_axis
        return cls(tuple(sites), axis.log, np.array(numbers), fixed, float(axis.pivot), spec.anchor)

    def reported(self, sites: Theta) -> Theta:
        """The site `alpha` is the line's height at the anchor."""
        if "alpha" not in sites:
            return sites
        return sites | {"alpha": sites["alpha"] - (self.fixed | sites)["beta"] * self.anchor}


def hyperparameters(hyperprior: Hyperprior) -> Theta:
    sites = {}
    for (name, family, below, above), row in zip(hyperprior.sites, hyperprior.numbers, strict=True):
        first, second, low, high, log_mass = row
        bounds = {
            (True, True): constraints.interval(low, high),
            (True, False): constraints.greater_than(low),
            (False, True): constraints.less_than(high),
            (False, False): constraints.real,
        }[below, above]
        with numpyro.validation_enabled(False):
            base = _FAMILIES[family](first, second)
        sites[name] = jnp.asarray(numpyro.sample(name, Bounded(base, bounds, log_mass)))
    return hyperprior.reported(sites)


@jax.tree_util.register_dataclass
@dataclass(frozen=True)
class Data:
    """The parts of a `Likelihood`, whole and with no skeleton."""

    functions: tuple[tuple[int, Callable[..., Array]], ...] = field(metadata={"static": True})
    arguments: list[tuple[Any, ...]]
    counted: Array
    """1 for an object, and 0 for the padding that lets samples of like size share a program."""
    constant: Array

    @classmethod
    def of(cls, likelihood: Likelihood) -> "Data":
        n = likelihood.objects.n
        step = 2 ** max(5, n.bit_length() - 2)
        padded = np.arange(-(-n // step) * step)
        parts = [(sign, part.take(padded % n)) for sign, part in likelihood.parts.signed()]
        return cls(
            tuple((sign, part.function) for sign, part in parts),
            jax.device_put([(part.rows, *part.extra) for _, part in parts]),
            jnp.asarray(padded < n, dtype=float),
            float(likelihood.constant.sum()),
        )


def scaling_relation(hyperprior: Hyperprior, data: Data, power: Array = 1.0) -> None:
    """X ~ population, Y ~ relation(X), (x, y) ~ errors, selected; X and Y are integrated out."""
    free = hyperparameters(hyperprior)
    theta = complete(free, hyperprior.fixed, hyperprior.pivot, hyperprior.x_is_log)
    each = sum(
        sign * function(theta, *arguments)
        for (sign, function), arguments in zip(data.functions, data.arguments, strict=True)
    )
    numpyro.factor("objects", power * (data.counted @ each + data.constant))
