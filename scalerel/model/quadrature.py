"""The one numerical integral, over an object's true X, that serves all without a closed form.

    Σ weight × population(X) × kernel((mean(X) − centre) / √(scatter(X)² + variance))

The terms, from `scalerel.model.terms`, hold all that does not depend on the parameters: errors,
cuts and the selection. The kernel is a Gaussian for a measured y, and a step for a range of y.
"""

from typing import NamedTuple

import jax
import jax.numpy as jnp

from scalerel.model import scaled
from scalerel.model.closed_form import Rows, within_cuts
from scalerel.model.relation import Array, Relation, Theta
from scalerel.model.scaled import Scaled, normal_cdf, normal_density

_PER_OBJECT = ("F", "upper_limit", "finest", "x_variance", "x_low", "x_high")
_RAREST = -100.0
"""ln of the smallest share of a population that a sample is taken to be."""


class Term(NamedTuple):
    value: Scaled
    mean: Array
    """Of Y at this X, under the relation alone."""
    variance: Array
    inverse_sd: Array
    """Of the kernel."""


def nodes_of(terms: Rows) -> Rows:
    """The entries that have a leading axis of terms."""
    return {name: values for name, values in terms.items() if name not in _PER_OBJECT}


def log_density(theta: Theta, terms: Rows) -> Array:
    """ln p(x, y), or for an upper limit the probability of x and a y below it.

    If `terms` holds the cuts in x, it is divided by the chance of passing them.
    """
    relation = Relation(theta, terms["F"])
    density = integrate(relation, terms)
    if "x_low" in terms:
        density = density.over(within_cuts(relation.population, terms, terms["x_variance"]))
    return density.log()


def log_selected(theta: Theta, terms: Rows, outermost: Array) -> Array:
    """ln P(selected | z, θ), or +∞ where the nodes cannot give it, which rules the draw out.

    `outermost` indexes the terms at either end of the range of X.
    """
    relation = Relation(theta, terms["F"])
    # A Gaussian much narrower than the nodes' spacing could hide between them.
    relation.population = [
        part._replace(sd=jnp.maximum(part.sd, terms["finest"])) for part in relation.population
    ]
    whole = integrate(relation, terms, selected=True).log()
    ends = terms | {name: values[outermost] for name, values in nodes_of(terms).items()}
    edge = integrate(relation, ends, selected=True)
    # Too low a P would reward a population that lies beyond the nodes, without any bound.
    beyond = 8 * edge.factor * jnp.exp(jnp.minimum(edge.exponent - whole, 300))
    possible = (beyond < 1) & (whole > _RAREST)
    return jnp.where(possible, whole - jnp.log1p(-jnp.where(possible, beyond, 0)), jnp.inf)


def integrate(relation: Relation, terms: Rows, *, selected: bool = False) -> Scaled:
    def add(so_far: Scaled, node: Rows) -> tuple[Scaled, None]:
        return so_far.plus(term(relation, terms, node, selected=selected).value), None

    return jax.lax.scan(add, scaled.nothing(relation.intercept.shape), nodes_of(terms))[0]


def term(relation: Relation, terms: Rows, node: Rows, *, selected: bool = False) -> Term:
    mean, variance = relation.at(node["X"], node["cell"])
    variance = variance * node.get("scale", 1.0)
    # A kernel narrower than the nodes' spacing would make the sum ripple with the parameters.
    narrowest = 0.0 if selected else 0.6 * node["cell"] * relation.slope_at(node["X"])
    inverse_sd = 1 / jnp.sqrt(jnp.maximum(variance + node["variance"], narrowest**2))
    above = mean - node["centre"]
    value = normal_cdf(above * inverse_sd) if selected else normal_density(above, inverse_sd)
    if "upper_limit" in terms:
        value = scaled.choose(terms["upper_limit"], normal_cdf(-above * inverse_sd), value)
    if relation.population:
        parts = [
            normal_density(node["X"] - part.mean, 1 / part.sd).weighted(part.weight)
            for part in relation.population
        ]
        value = value.times(scaled.total(parts))
    # An empty term must not set the sum's scale.
    value = Scaled(jnp.where(node["weight"] == 0, -1e300, value.exponent), value.factor)
    return Term(value.weighted(node["weight"]), mean, variance, inverse_sd)
