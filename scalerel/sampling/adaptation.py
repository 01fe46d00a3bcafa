"""Fits a proposal to the posterior, by rounds of importance sampling."""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp, ndtri

from scalerel.errors import InputError
from scalerel.sampling.coordinates import Start
from scalerel.sampling.mixture import Mixture
from scalerel.sampling.target import BATCH, Target

_MOST_ROUNDS = 60
_MOST_COMPONENTS = 32
_LARGEST_ROUND = 16 * BATCH
_MOST_POINTS_FITTED = 16_000
_SMALL_CHANGE = 0.6
_FAIR = 0.35


class Weighted(NamedTuple):
    """Points from a proposal."""

    points: np.ndarray
    log_weights: np.ndarray
    log_likelihood: np.ndarray

    @property
    def weights(self) -> np.ndarray:
        weights = np.exp(self.log_weights - self.log_weights.max())
        return weights / weights.sum()

    @property
    def effective(self) -> float:
        weights = self.weights
        return float(1 / (weights @ weights))

    @property
    def efficiency(self) -> float:
        return self.effective / len(self.points)

    def truncated(self) -> "Weighted":
        """No weight above √count times the mean. Averages stay exact in the limit (Ionides)."""
        highest = logsumexp(self.log_weights) - np.log(len(self.points)) / 2
        return self._replace(log_weights=np.minimum(self.log_weights, highest))

    def capped(self, wanted: float) -> "Weighted":
        """With as few of the highest weights levelled as leaves `wanted` effective points."""
        falling = -np.sort(-self.log_weights)
        falling = falling[np.isfinite(falling)]
        above = np.arange(min(int(wanted), len(falling)))
        sums, squares = (
            above + np.exp(np.logaddexp.accumulate(k * falling[::-1])[::-1] - k * falling)[above]
            for k in (1, 2)
        )
        count = min(int(np.searchsorted(sums**2 / squares, wanted)), above[-1])
        return self._replace(log_weights=np.minimum(self.log_weights, falling[count]))

    def resampled(self, rng: np.random.Generator, count: int) -> np.ndarray:
        return self.points[rng.choice(len(self.points), count, p=self.weights)]


def pooled(rounds: list[Weighted]) -> Weighted:
    """Each round counts by its effective size."""
    with np.errstate(divide="ignore"):
        rounds = [
            each._replace(log_weights=np.log(each.weights * each.effective)) for each in rounds
        ]
    return Weighted(*map(np.concatenate, zip(*rounds, strict=True)))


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
        best, stalled, in_focus = 0.0, 0, False
        for round_ in range(_MOST_ROUNDS):
            if round_ % 4 == 0 and not in_focus:
                self.focus()
            settled = self.learn(self.propose(count))
            # A focus costs a pass over all objects, and one made with a fair proposal lasts.
            in_focus |= round_ % 4 == 0 and self.efficiency > _FAIR
            if not settled and round_ < 12:
                continue
            stalled = 0 if self.efficiency > 1.15 * best else stalled + 1
            best = max(best, self.efficiency)
            # A poor proposal deserves more patience than a fair one.
            patience = 1 if best > _FAIR else 2 if best > 0.15 else 8
            fair = stalled >= patience and self.efficiency > best / 2
            if self.efficiency >= enough or fair or stalled > 2 * patience:
                break
            if self.efficiency < 0.25:
                count = min(2 * count, _LARGEST_ROUND)
        if not in_focus:
            self.focus()

    def focus(self) -> None:
        likelihood = self.target.likelihood
        if likelihood.pilot_draws:
            likelihood.focus(
                self.target.theta(self.proposal.draw(self.rng, likelihood.pilot_draws))
            )

    def learn(self, latest: Weighted) -> bool:
        """Refit the mixture; False if the proposal was still far from the posterior."""
        self.efficiency = latest.truncated().efficiency
        wanted = len(latest.points) / 8
        capped, before = latest.capped(wanted), self.mixture
        settled = self.efficiency > 0.05 or _change(capped) < _SMALL_CHANGE
        # A step on the way is soon forgotten.
        self._pool = [*self._pool[-3:], capped] if settled else []
        every = pooled(self._pool or [capped])
        self.fit(every.points, every.weights, grow=settled)
        if not settled:
            self.mixture = self.mixture.stretched_back_to(before)
        return settled

    def fit(self, points: np.ndarray, weights: np.ndarray, *, grow: bool = True) -> None:
        effective = 1 / (weights @ weights)
        # Points of little weight cost as much as any; keep a few of them, with more weight each.
        least = max(0.3 / effective, 1 / _MOST_POINTS_FITTED)
        kept = self.rng.random(len(weights)) * least < weights
        points, weights = points[kept], np.maximum(weights[kept], least)
        weights /= weights.sum()
        if grow and self.efficiency < 0.6:
            size = min(int(effective / (12 * self.dimension)), _MOST_COMPONENTS)
            self.mixture = self.mixture.grown(points, weights, size)
        several = len(self.mixture.weights) > 1
        self.mixture = self.mixture.refitted(points, weights, 6 if grow and several else 3)


def _change(weighted: Weighted) -> float:
    """How far the weights move and reshape the cloud of points, as a divergence in nats."""
    points, weights = weighted.points, weighted.weights
    # Ranks make it blind to the heavy tails.
    scores = ndtri((points.argsort(axis=0).argsort(axis=0) + 0.5) / len(points))
    whitening = np.linalg.inv(np.linalg.cholesky(np.atleast_2d(np.cov(scores.T))))
    white = scores @ whitening.T
    shift, variances = (
        weights @ white,
        np.linalg.eigvalsh(np.atleast_2d(np.cov(white.T, aweights=weights))),
    )
    return float(shift @ shift + np.sum(variances - 1 - np.log(variances))) / 2


def _first_mixture(start: Start) -> Mixture:
    centres, spread = start.centre[None].copy(), start.spread.copy()
    if (k := start.break_index) is not None:
        centres = np.repeat(centres, 4, axis=0)
        centres[:, k] += spread[k] * np.linspace(-1.2, 1.2, 4)
        spread[k] *= 0.5
    scales = np.repeat(np.diag(spread**2)[None], len(centres), axis=0)
    return Mixture.of(np.ones(len(centres)), centres, scales)
