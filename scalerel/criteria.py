"""WAIC, WBIC, LOO and the paper's conditional forms. All are totals in nats."""

from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

from scalerel.model.latents import Latents
from scalerel.model.likelihood import Likelihood
from scalerel.model.relation import Theta
from scalerel.result import Arrays, Criterion
from scalerel.sampling.runs import Expectation

HIGHEST_PARETO_K = 0.7
_EVEN_WEIGHTS = 3.0
"""Where no weight is this many times the mean, smoothing the largest would change nothing."""


def total(parts: np.ndarray) -> Criterion:
    return Criterion(value=parts.sum(), se=np.sqrt(len(parts) * parts.var(ddof=1)))


class Pointwise(NamedTuple):
    influence: np.ndarray
    waic: np.ndarray
    loo: np.ndarray
    pareto_k: np.ndarray


def predictive_parts(likelihood: Likelihood, theta: Theta, *, smooth: bool) -> Pointwise:
    """Each object's part of WAIC and of leave-one-out, from posterior draws."""
    pieces = []
    for block in likelihood.pointwise(theta):
        middle = block.mean(axis=1)
        ratios = np.exp(np.clip(block - middle[:, None], -300, 300))
        influence, weights = block.var(axis=1, ddof=1), 1 / ratios
        waic = influence - middle - np.log(ratios.mean(axis=1))
        loo, pareto_k = np.log(weights.mean(axis=1)) - middle, np.full(len(block), np.nan)
        uneven = weights.max(axis=1) > _EVEN_WEIGHTS * weights.mean(axis=1)
        if smooth and uneven.any():
            # Repeated draws tie in the tail, which the Pareto fit cannot take.
            jitter = 1e-9 * np.linspace(0, 1, block.shape[1])
            elpd, pareto_k[uneven], *_ = array_stats.loo(block[uneven, None, :] + jitter)
            loo[uneven] = -elpd
        pieces.append((influence, waic, loo, pareto_k))
    return Pointwise(*np.concatenate(pieces, axis=1))


def wbic_parts(likelihood: Likelihood, tempered: Expectation) -> np.ndarray:
    """From a subset of the tempered run, levelled so that they sum to the whole run's mean."""
    parts = -np.concatenate([block.mean(axis=1) for block in likelihood.pointwise(tempered.theta)])
    return parts - (parts.sum() + tempered.mean_log_likelihood) / len(parts)


def conditional_waic_parts(latents: Latents) -> np.ndarray:
    return latents.log_p_squared - latents.log_p**2 - np.log(latents.p)


def evenly_spaced(draws: Arrays, count: int) -> Theta:
    size = next(iter(draws.values())).size
    chosen = np.linspace(0, size - 1, count).round().astype(int)
    return {name: values.ravel()[chosen] for name, values in draws.items()}
