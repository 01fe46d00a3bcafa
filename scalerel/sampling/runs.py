"""Samples a target until it has converged or its budget is spent."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import logsumexp

from scalerel.model.relation import Theta
from scalerel.request import Sampling
from scalerel.result import Criterion
from scalerel.sampling.adaptation import Adaptation, Weighted, pooled
from scalerel.sampling.diagnostics import LOWEST_ESS, Diagnosis, diagnose, mean_ess
from scalerel.sampling.metropolis import metropolis
from scalerel.sampling.nuts import Chains
from scalerel.sampling.target import BATCH, Target

CHAINS = 4
_BURN_IN = 48
_LONGEST_STRIDE = 16
_HOPELESS = 0.01
"""Below this efficiency NUTS is the quicker way."""


class Posterior(NamedTuple):
    draws: Theta
    """By free parameter, of shape (chains, draws)."""
    diagnoses: dict[str, Diagnosis]
    method: Literal["metropolis", "nuts"]
    ln_evidence: Criterion

    @property
    def converged(self) -> bool:
        return all(diagnosis.converged for diagnosis in self.diagnoses.values())

    @property
    def worst_ess(self) -> float:
        return min(diagnosis.ess_bulk for diagnosis in self.diagnoses.values())


def _adapted(target: Target, rng: np.random.Generator, enough: float) -> Adaptation:
    """A fitted proposal, and a likelihood whose numerical parts are accurate where it matters."""
    adaptation, likelihood = Adaptation(target, rng), target.likelihood
    adaptation.run(enough)
    while likelihood.is_numerical:
        trial = adaptation.propose(BATCH).capped(64)
        if not likelihood.refine(target.theta(trial.resampled(rng, 128)), target.power):
            break
        adaptation.run(enough)
    return adaptation


def sample_posterior(target: Target, rng: np.random.Generator, sampling: Sampling) -> Posterior:
    adaptation = _adapted(target, rng, enough=0.55)
    if sampling.method == "nuts":
        return _by_nuts(adaptation, sampling, jumps=False)
    length, effort = sampling.draws // CHAINS, 1
    # Twice the ESS that counts as converged, so that a result does not sit on the line.
    comfortable = 2 * LOWEST_ESS
    while True:
        stride = np.clip(round(effort * 0.9 / adaptation.efficiency), 2, effort * _LONGEST_STRIDE)
        weighted = adaptation.propose(CHAINS * (length + _BURN_IN) * int(stride))
        posterior = _by_metropolis(adaptation, weighted, int(stride))
        wanted = min(comfortable, CHAINS * length / 2)
        if (posterior.converged and posterior.worst_ess >= wanted) or 2 * effort > sampling.budget:
            break
        if effort > 2 and weighted.efficiency < _HOPELESS:
            break
        effort *= 2
        length = max(length, min(2 * length, comfortable))
        adaptation.learn(weighted)
        adaptation.run(0.55)
    if posterior.converged or CHAINS * length < comfortable or sampling.budget == 1:
        return posterior
    return _by_nuts(adaptation, sampling, jumps=True)


def _by_metropolis(adaptation: Adaptation, weighted: Weighted, stride: int) -> Posterior:
    """Each chain runs through its own quarter of the proposals, and keeps every `stride`th."""
    quarters = weighted.log_weights.reshape(CHAINS, -1)
    states = np.array([metropolis(quarter, adaptation.rng) for quarter in quarters])
    kept = states[:, _BURN_IN * stride :: stride] + quarters.shape[1] * np.arange(CHAINS)[:, None]
    count = len(weighted.points)
    evidence = Criterion(
        value=logsumexp(weighted.log_weights) - np.log(count),
        se=np.sqrt(max(1 / weighted.effective - 1 / count, 0)),
    )
    return _posterior(adaptation.target, weighted.points[kept], "metropolis", evidence)


def _posterior(
    target: Target, points: np.ndarray, method: Literal["metropolis", "nuts"], evidence: Criterion
) -> Posterior:
    flat = target.parameters(points.reshape(-1, points.shape[-1]))
    draws = {name: values.reshape(CHAINS, -1) for name, values in flat.items()}
    diagnoses = {name: diagnose(values) for name, values in draws.items()}
    return Posterior(draws, diagnoses, method, evidence)


def _start_chains(adaptation: Adaptation, *, jumps: bool) -> Chains:
    starts = adaptation.propose(4 * BATCH)
    return Chains(adaptation, starts.resampled(adaptation.rng, CHAINS), jumps=jumps)


def _by_nuts(adaptation: Adaptation, sampling: Sampling, *, jumps: bool) -> Posterior:
    chains, length = _start_chains(adaptation, jumps=jumps), sampling.draws // CHAINS
    points, unknown = chains.extend(length), Criterion(value=0, se=0)
    while True:
        posterior = _posterior(adaptation.target, points, "nuts", unknown)
        if posterior.converged or points.shape[1] >= length * sampling.budget:
            return posterior._replace(ln_evidence=_bridge(adaptation, points))
        points = np.concatenate([points, chains.extend(length)], axis=1)


def _bridge(adaptation: Adaptation, points: np.ndarray) -> Criterion:
    """Meng and Wong's bridge sampling, which stays reliable where a proposal fits badly."""
    early, late = (half.reshape(-1, points.shape[-1]) for half in np.array_split(points, 2, axis=1))
    for _ in range(3):
        adaptation.fit(early, np.full(len(early), 1 / len(early)))
    of_draws = adaptation.target(late).posterior - adaptation.proposal.log_density(late)
    of_proposals = adaptation.propose(max(len(late), 8 * BATCH)).log_weights
    value = float(np.median(of_draws))
    for _ in range(100):
        forward = np.exp(-np.logaddexp(0, value - of_proposals))
        backward = np.exp(-np.logaddexp(0, of_draws - value))
        value += np.log(forward.mean() / backward.mean())
    variance = forward.var() / forward.mean() ** 2 / len(forward)
    variance += backward.var() / backward.mean() ** 2 / mean_ess(backward.reshape(CHAINS, -1))
    return Criterion(value=value, se=np.sqrt(variance))


class Expectation(NamedTuple):
    theta: Theta
    """Draws of equal weight."""
    mean_log_likelihood: float
    error: float
    """The Monte Carlo error of that mean."""
    effective: float


def sample_for_means(
    target: Target, rng: np.random.Generator, sampling: Sampling, effective: int, draws: int
) -> Expectation:
    """A run that only has to give averages: importance sampling until `effective` is reached."""
    adaptation = _adapted(target, rng, enough=0.5 if effective > 1000 else 0.25)
    rounds: list[Weighted] = []
    for _ in range(1 + sampling.budget):
        missing = effective - sum(each.effective for each in rounds)
        if missing < 0.3 * len(rounds) * effective:
            break
        if rounds and rounds[-1].efficiency < 0.05:
            # The proposal missed a region, and so may the rounds before have.
            adaptation.learn(rounds[-1])
            rounds, missing = [], effective
            adaptation.run(0.5)
        count = missing / max(adaptation.efficiency, 0.1)
        rounds.append(adaptation.propose(BATCH * int(np.ceil(count / BATCH))).truncated())
        adaptation.efficiency = rounds[-1].efficiency
    every = pooled(rounds)
    if every.effective < effective / 20 and sampling.budget > 1:
        points = _start_chains(adaptation, jumps=True).extend(max(effective // 2, 250))
        flat = points.reshape(-1, points.shape[-1])
        values = target(flat).likelihood
        reached = mean_ess(values.reshape(CHAINS, -1))
        theta = target.theta(flat[rng.choice(len(flat), draws)])
        return Expectation(theta, values.mean(), values.std() / np.sqrt(reached), reached)
    weights = every.weights
    values = np.where(weights > 0, every.log_likelihood, 0)
    mean = weights @ values
    error = np.linalg.norm(weights * (values - mean))
    theta = target.theta(every.resampled(rng, draws))
    return Expectation(theta, float(mean), float(error), every.effective)
