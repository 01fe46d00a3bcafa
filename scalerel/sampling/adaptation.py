"""Fits a proposal to the posterior, by rounds of importance sampling."""

from typing import NamedTuple

import numpy as np

from scalerel.errors import InputError
from scalerel.sampling.coordinates import Start
from scalerel.sampling.mixture import Mixture
from scalerel.sampling.target import BATCH, Target

_MOST_ROUNDS = 60
_MOST_COMPONENTS = 32
_LARGEST_ROUND = 16 * BATCH
_MOST_POINTS_FITTED = 24_000


class Weighted(NamedTuple):
    """Points from a proposal."""

    points: np.ndarray
    log_weights: np.ndarray
    log_likelihood: np.ndarray

    def weights(self, power: float = 1.0) -> np.ndarray:
        weights = np.exp(power * (self.log_weights - self.log_weights.max()))
        return weights / weights.sum()

    def effective(self, power: float = 1.0) -> float:
        weights = self.weights(power)
        return float(1 / (weights @ weights))

    @property
    def efficiency(self) -> float:
        return self.effective() / len(self.points)

    def flattening(self, wanted: float) -> float:
        """The highest power of the weights, up to 1, that leaves `wanted` effective points."""
        if self.effective() >= wanted:
            return 1.0
        low, high = -25.0, 0.0
        for _ in range(10):
            middle = (low + high) / 2
            low, high = (middle, high) if self.effective(np.exp(middle)) > wanted else (low, middle)
        return float(np.exp(low))

    def resampled(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return rng.choice(len(self.points), count, p=self.weights())


class Adaptation:
    def __init__(self, target: Target, rng: np.random.Generator) -> None:
        self.target, self.rng = target, rng
        self.dimension = len(target.start.centre)
        self.mixture = _first_mixture(target.start)
        self.efficiency = 0.0
        self._pool: list[Weighted] = []

    @property
    def proposal(self) -> Mixture:
        return self.mixture.guarded(self.target.start.roaming)

    def propose(self, count: int) -> Weighted:
        proposal = self.proposal
        points = proposal.draw(self.rng, count)
        densities = self.target(points)
        if not np.isfinite(densities.posterior).any():
            raise InputError(
                "The data are impossible under these priors and this selection. "
                "Check the units, the fixed values and the selection."
            )
        log_weights = densities.posterior - proposal.log_density(points)
        return Weighted(points, log_weights, densities.likelihood)

    def run(self, enough: float) -> None:
        """Until the proposal's efficiency is `enough`, or no longer worth improving."""
        count = BATCH if len(self.mixture.weights) == 1 and self.dimension < 9 else 2 * BATCH
        best, stalled = 0.0, 0
        for round_ in range(_MOST_ROUNDS):
            if round_ % 4 == 0:
                self.focus()
            latest = self.propose(count)
            self.efficiency = latest.efficiency
            settled = self.learn(latest)
            if self.efficiency >= enough:
                break
            if settled or round_ >= 12:
                stalled = 0 if self.efficiency > 1.15 * best else stalled + 1
                best = max(best, self.efficiency)
                # A poor proposal deserves more patience than a fair one.
                patience = 1 if best > 0.35 else 2 if best > 0.15 else 4 if settled else 12
                if stalled >= patience and self.efficiency > best / 2 or stalled > 2 * patience:
                    break
                if stalled and self.efficiency < 0.25:
                    count = min(2 * count, _LARGEST_ROUND)
        self.focus()

    def focus(self) -> None:
        likelihood = self.target.likelihood
        if likelihood.pilot_draws:
            likelihood.focus(
                self.target.theta(self.proposal.draw(self.rng, likelihood.pilot_draws))
            )

    def learn(self, latest: Weighted) -> bool:
        """Refit the mixture; False if the proposal is still far from the posterior."""
        wanted = min(
            15 * self.dimension * (1 + len(self.mixture.weights) / 4), len(latest.points) / 5
        )
        power = latest.flattening(wanted)
        # Flattened weights describe a step on the way, which later rounds should forget.
        settled = power > 0.6
        self._pool = [*self._pool[-5:], latest] if settled else [latest]
        powers = [each.flattening(wanted) for each in self._pool]
        weights = np.concatenate(
            [
                each.weights(p) * each.effective(p)
                for each, p in zip(self._pool, powers, strict=True)
            ]
        )
        points = np.concatenate([each.points for each in self._pool])
        self._pool = self._pool if settled else []
        self.fit(points, weights / weights.sum(), grow=settled)
        return settled

    def fit(self, points: np.ndarray, weights: np.ndarray, *, grow: bool = True) -> None:
        effective = 1 / (weights @ weights)
        # Points of little weight cost as much as any; keep a few of them, with more weight each.
        least = max(0.3 / effective, 1 / _MOST_POINTS_FITTED)
        kept = self.rng.random(len(weights)) * least < weights
        points, weights = points[kept], np.maximum(weights[kept], least)
        weights /= weights.sum()
        if grow and self.efficiency < 0.6:
            size = min(int(effective / (20 * self.dimension)), _MOST_COMPONENTS)
            self.mixture = self.mixture.grown(points, weights, size)
        several = len(self.mixture.weights) > 1
        self.mixture = self.mixture.refitted(points, weights, 6 if grow and several else 3)


def _first_mixture(start: Start) -> Mixture:
    centres, spread = start.centre[None].copy(), start.spread.copy()
    if (k := start.break_index) is not None:
        centres = np.repeat(centres, 4, axis=0)
        centres[:, k] += spread[k] * np.linspace(-1.2, 1.2, 4)
        spread[k] *= 0.5
    scales = np.repeat(np.diag(spread**2)[None], len(centres), axis=0)
    return Mixture.of(np.ones(len(centres)), centres, scales)
