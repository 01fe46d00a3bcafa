"""How much of a result is its priors."""

import numpy as np

from scalerel.model.priors import cdf, is_positive, support
from scalerel.model.specification import Specification
from scalerel.request import Prior
from scalerel.result import Arrays
from scalerel.sample.build import Sample
from scalerel.vocabulary import PARAMETERS

_POPULATION = ("mu", "sigma_mu", "gamma_mu")


def prior_curves(spec: Specification, draws: Arrays) -> Arrays:
    curves = {}
    for name, prior in spec.priors.items():
        low, high = np.quantile(draws[name], (0.0005, 0.9995))
        edges = np.linspace(low, high, 201)
        if name == "alpha" and spec.anchor:
            density = np.full(200, 1 / np.ptp(support(prior)))
        else:
            density = np.diff(cdf(prior, edges)) / np.maximum(np.diff(edges), 1e-300)
        curves[name] = np.stack([(edges[1:] + edges[:-1]) / 2, density])
    return curves


def prior_notes(spec: Specification, draws: Arrays) -> list[str]:
    """A posterior piled against a bound, or hardly different from its prior."""
    notes, like_prior = [], []
    for name, prior in spec.priors.items():
        values, symbol = np.sort(draws[name].ravel()), PARAMETERS[name].symbol
        if name == "alpha" and spec.anchor:
            continue
        distance = np.abs(
            cdf(prior, values[::8]) - np.arange(0, len(values), 8) / len(values)
        ).max()
        if distance < 0.15:
            like_prior.append(symbol)
        elif (bound := _piled_against(values, prior, is_positive(name, spec.x_axis))) is not None:
            harm = (
                "This is usual under strong selection, and seldom affects the relation."
                if name in _POPULATION
                else "Its interval depends on that bound."
            )
            place = f"{bound:.3g}" + " keV" * (name == "T_break")
            notes.append(
                f"The posterior of {symbol} is piled against its prior's bound at {place}. {harm}"
            )
    if like_prior:
        notes.append(
            f"The data say little about {', '.join(like_prior)}: the posterior hardly differs "
            "from the prior."
        )
    return notes


def _piled_against(values: np.ndarray, prior: Prior, positive: bool) -> float | None:
    scale = np.log if positive else np.asarray
    scaled = scale(values)
    sliver = 0.05 * np.ptp(np.quantile(scaled, (0.01, 0.99)))
    for bound in support(prior):
        real = np.isfinite(bound) and not (positive and bound == 0)
        # A flat posterior would have 5% of its draws in the sliver.
        if real and np.mean(np.abs(scaled - scale(bound)) < sliver) > 0.04:
            return bound
    return None


def break_check(spec: Specification, draws: Arrays, sample: Sample) -> float | None:
    """The change in ln evidence with β_break's prior centred on β and the break in the sample.

    It is the posterior mean of the ratio of the two priors, which is bounded for a Cauchy.
    """
    slope = spec.priors.get("beta_break")
    if slope is None or slope.distribution != "cauchy":
        return None
    every = {**spec.fixed, **draws}
    moved, given = ((draws["beta_break"] - loc) / slope.scale for loc in (every["beta"], slope.loc))
    ratio = (1 + given**2) / (1 + moved**2)
    for name in {"T_break", "x_break"} & set(draws):
        low, high = sample.quoted.x.value.min(), sample.quoted.x.value.max()
        inside = (draws[name] >= low) & (draws[name] <= high)
        if not inside.any():
            return None
        ratio = ratio * inside / np.diff(cdf(spec.priors[name], (low, high)))[0]
    return float(np.log(ratio.mean()))
