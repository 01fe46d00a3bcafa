"""The default priors, and the distribution functions of any prior."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincc, ndtr

from scalerel.errors import InputError
from scalerel.request import Analysis, Prior
from scalerel.result import AxisInfo
from scalerel.sample.axes import PAPER_PIVOT, from_log
from scalerel.sample.objects import Objects

_POSITIVE = {
    "sigma",
    "sigma_mu",
    "sigma_x",
    "sigma_break_ratio",
    "break_width",
    "width_ratio_2",
    "width_ratio_3",
    "weight_ratio_2",
    "weight_ratio_3",
}
_POSITIVE_FAMILIES = ("log_uniform", "log_normal", "gamma_precision")


def _uniform(low: float, high: float) -> Prior:
    return Prior(distribution="uniform", low=low, high=high)


def _cauchy(scale: float = 1.0, **bounds: float) -> Prior:
    return Prior(distribution="cauchy", loc=0, scale=scale, **bounds)


def default_priors(request: Analysis, objects: Objects, x_axis: AxisInfo) -> dict[str, Prior]:
    """For every parameter that any model may have."""
    if request.relation == "custom":
        detected = objects.take(~objects.upper_limit)
        x_width = float(np.std(detected.x))
        priors = _scaled_with_sample(detected, x_axis)
    else:
        x_width = 0.2
        priors = _of_the_paper(request, x_axis)
    ratio = Prior(distribution="log_normal", loc=0, scale=1)
    for k in (2, 3):
        priors[f"offset_{k}"] = Prior(distribution="normal", loc=0, scale=2)
        priors[f"width_ratio_{k}"] = ratio
        # Weights fall from the first Gaussian on, so that the labels cannot switch.
        priors[f"weight_ratio_{k}"] = _uniform(0, 1)
    return priors | {
        "gamma_sigma": _cauchy(),
        "gamma_sigma_mu": _cauchy(),
        "gamma_beta": priors["beta"],
        "beta_break": priors["beta"],
        "gamma_break": priors["gamma_mu"],
        "sigma_break_ratio": ratio,
        "break_width": Prior(
            distribution="log_normal", loc=np.log(x_width / 2), scale=1, high=5 * x_width
        ),
        "sigma_x": Prior(distribution="normal", loc=0, scale=x_width / 2, low=0),
    }


def _of_the_paper(request: Analysis, x_axis: AxisInfo) -> dict[str, Prior]:
    """The ranges keep their physical meaning whatever the pivots."""
    x_offset, y_offset = np.log10(PAPER_PIVOT / x_axis.pivot), -np.log10(request.y_pivot)
    # The cap keeps a width finite where cuts on both sides leave the likelihood flat.
    width = Prior(distribution="gamma_precision", shape=1e-4, rate=1e-4, high=10)
    return {
        "alpha": _uniform(40 + y_offset, 50 + y_offset),
        "beta": _cauchy(),
        "sigma": width,
        "gamma": _cauchy(),
        "T_break": Prior(
            distribution="log_uniform", low=PAPER_PIVOT * 10**-0.7, high=PAPER_PIVOT * 10**0.3
        ),
        "mu": _uniform(-2 + x_offset, 1 + x_offset),
        "sigma_mu": width,
        "gamma_mu": _cauchy(),
    }


def _scaled_with_sample(detected: Objects, x_axis: AxisInfo) -> dict[str, Prior]:
    x, y = detected.x, detected.y
    x_sd, y_sd = float(np.std(x)), float(np.std(y))
    low, high = from_log(x_axis, np.array([x.min(), x.max()]) + np.log10(x_axis.pivot))
    return {
        "alpha": _uniform(y.mean() - 20 * y_sd, y.mean() + 20 * y_sd),
        "beta": _cauchy(y_sd / x_sd),
        "sigma": _cauchy(y_sd, low=0, high=20 * y_sd),
        "gamma": _cauchy(max(1, y_sd)),
        "x_break": Prior(
            distribution="uniform" if x_axis.log else "log_uniform", low=low, high=high
        ),
        "mu": _uniform(x.min() - 8 * x_sd, x.max() + 8 * x_sd),
        "sigma_mu": _cauchy(x_sd, low=0, high=40 * x_sd),
        "gamma_mu": _cauchy(max(1, x_sd)),
    }


def is_positive(name: str, x_axis: AxisInfo) -> bool:
    return name in _POSITIVE or (name in ("T_break", "x_break") and not x_axis.log)


def within_domain(
    name: str, given: Prior | float, default: Prior, x_axis: AxisInfo
) -> Prior | float:
    """A user's prior, cut off where the parameter has no meaning."""
    positive = is_positive(name, x_axis)
    if not isinstance(given, Prior):
        may_vanish = name in ("sigma", "sigma_x")
        if positive and (given < 0 or (given == 0 and not may_vanish)):
            raise InputError(f"priors.{name}: {given:g} is impossible. Give a value above zero.")
        return given
    bounds = {}
    if positive and given.distribution not in _POSITIVE_FAMILIES:
        bounds["low"] = max(given.low or 0.0, 0.0)
    if given.distribution == "gamma_precision" and given.high is None:
        bounds["high"] = default.high or 10.0
    prior = given.model_copy(update=bounds)
    low, high = support(prior)
    if low >= high or not mass(prior) > 1e-12:
        raise InputError(f"priors.{name} leaves the parameter no possible value. Widen its range.")
    return prior


def support(prior: Prior) -> tuple[float, float]:
    floor = 0.0 if prior.distribution in _POSITIVE_FAMILIES else -np.inf
    low = floor if prior.low is None else max(prior.low, floor)
    return low, np.inf if prior.high is None else prior.high


def numbers(prior: Prior) -> tuple[float, float]:
    """The two numbers that the family takes."""
    for first, second in ((prior.loc, prior.scale), (prior.shape, prior.rate)):
        if first is not None and second is not None:
            return first, second
    return support(prior)


def _uncut_cdf(prior: Prior, values: ArrayLike) -> np.ndarray:
    (a, b), v = numbers(prior), np.clip(values, *support(prior))
    with np.errstate(divide="ignore", over="ignore"):
        match prior.distribution:
            case "uniform":
                return (v - a) / (b - a)
            case "log_uniform":
                return np.log(v / a) / np.log(b / a)
            case "normal":
                return ndtr((v - a) / b)
            case "log_normal":
                return ndtr((np.log(v) - a) / b)
            case "cauchy":
                return 0.5 + np.arctan((v - a) / b) / np.pi
            case "gamma_precision":
                return gammaincc(a, b / v**2)


def mass(prior: Prior) -> float:
    """The share of the uncut distribution that lies within the bounds."""
    return float(np.diff(_uncut_cdf(prior, support(prior)))[0])


def cdf(prior: Prior, values: ArrayLike) -> np.ndarray:
    return (_uncut_cdf(prior, values) - _uncut_cdf(prior, support(prior)[0])) / mass(prior)
