"""Do the intervals cover the truth as often as they claim?

Truths are drawn from the priors of the fit, so exact inference covers them at the nominal rate.
"""

from functools import partial
from typing import Any

import numpy as np

import scalerel
from benchmarks.running import WITH_CUT, example, on_every_core, print_table
from scalerel.model.specification import free_parameters
from scalerel.request import FitRequest

LEVELS = {"interval68": 0.683, "interval95": 0.954}
PRIORS: dict[str, dict[str, Any]] = {
    "alpha": {"distribution": "uniform", "low": 44.2, "high": 45.0},
    "beta": {"distribution": "normal", "loc": 3.0, "scale": 0.4},
    "sigma": {"distribution": "log_uniform", "low": 0.15, "high": 0.4},
    "gamma": {"distribution": "normal", "loc": 0.0, "scale": 1.0},
    "gamma_sigma": {"distribution": "normal", "loc": 0.0, "scale": 0.7},
    "T_break": {"distribution": "log_uniform", "low": 1.2, "high": 8.0},
    "beta_break": {"distribution": "normal", "loc": 2.0, "scale": 1.0},
    "mu": {"distribution": "uniform", "low": -0.5, "high": -0.1},
    "sigma_mu": {"distribution": "log_uniform", "low": 0.15, "high": 0.3},
    "gamma_mu": {"distribution": "normal", "loc": 1.0, "scale": 0.5},
}


def _draw(prior: dict[str, Any], rng: np.random.Generator) -> float:
    if prior["distribution"] == "normal":
        return rng.normal(prior["loc"], prior["scale"])
    if prior["distribution"] == "uniform":
        return rng.uniform(prior["low"], prior["high"])
    return float(np.exp(rng.uniform(np.log(prior["low"]), np.log(prior["high"]))))


def covered(model: str, n: int, seed: int) -> tuple[bool, dict[str, list[bool]]]:
    """Whether one simulated catalogue's fit converged, and which intervals hold the truth."""
    priors = {name: PRIORS[name] for name in free_parameters(FitRequest(), model)}
    rng = np.random.default_rng([int(model), seed])
    truth = {name: _draw(prior, rng) for name, prior in priors.items()}
    catalogue = example(int(rng.integers(2**32)), n, model=model, parameters=truth)
    result = scalerel.fit(catalogue, WITH_CUT, model=model, priors=priors, criteria=[], seed=seed)
    return result.converged, {
        name: [low <= truth[name] <= high for low, high in (getattr(each, k) for k in LEVELS)]
        for name, each in result.parameters.items()
    }


def coverage(outcomes: list[tuple[bool, dict]]) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """By parameter and level: the share covered, and its offset in binomial standard deviations."""
    levels = np.array(list(LEVELS.values()))
    error = np.sqrt(levels * (1 - levels) / len(outcomes))
    shares = {name: np.mean([hits[name] for _, hits in outcomes], 0) for name in outcomes[0][1]}
    return {name: (share, (share - levels) / error) for name, share in shares.items()}


def main(catalogues: int = 200) -> None:
    def row(model: str) -> list[Any]:
        outcomes = on_every_core(partial(covered, model, 353), range(catalogues))
        shares, offsets = np.array(list(coverage(outcomes).values())).transpose(1, 2, 0)
        ranges = [f"{100 * share.min():.1f} to {100 * share.max():.1f}%" for share in shares]
        converged = f"{sum(done for done, _ in outcomes)} of {catalogues}"
        return [model, converged, *ranges, f"{np.abs(offsets).max():.1f}"]

    header = ["Model", "Converged", "68.3% intervals", "95.4% intervals", "Worst offset (sd)"]
    print_table(header, map(row, "047"))
