"""Convergence, judged alike for every sampler."""

from typing import NamedTuple

import numpy as np
from arviz_stats.base import array_stats

HIGHEST_R_HAT = 1.01
LOWEST_ESS = 1000


class Diagnosis(NamedTuple):
    r_hat: float
    ess_bulk: float
    ess_tail: float

    @property
    def converged(self) -> bool:
        return self.r_hat <= HIGHEST_R_HAT and self.ess_bulk >= LOWEST_ESS


def diagnose(draws: np.ndarray) -> Diagnosis:
    """Rank-normalised R-hat and ESS of draws of shape (chains, draws)."""
    if np.ptp(draws, axis=1).min() == 0:
        return Diagnosis(99.0, 1.0, 1.0)
    return Diagnosis(
        float(np.nan_to_num(array_stats.rhat(draws), nan=99.0, posinf=99.0)),
        float(array_stats.ess(draws, method="bulk")),
        float(np.nan_to_num(array_stats.ess(draws, method="tail", prob=(0.05, 0.95)), nan=1.0)),
    )


def mean_ess(draws: np.ndarray) -> float:
    return float(np.nan_to_num(array_stats.ess(draws, method="mean"), nan=1.0))
