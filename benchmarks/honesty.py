"""Is the claimed ESS real, and is each mode of a break given its due?"""

from functools import partial
from typing import Any

import numpy as np
from scipy.special import softmax

import scalerel
from benchmarks.running import WITH_CUT, example, on_every_core, print_table
from scalerel.sampling.diagnostics import mean_ess

HIGH = 5.0
"""A break above this many keV belongs to the high mode."""
SAMPLES = (101, 102, 103)


def means_and_errors(model: str, sample: int, seed: int) -> dict[str, tuple[float, float]]:
    """Posterior means, with the Monte Carlo errors that their ESS implies."""
    result = scalerel.fit(example(sample), WITH_CUT, model=model, criteria=[], seed=seed)
    found = {}
    for name, each in result.parameters.items():
        draws = result.draws[name]
        if name in ("beta", "beta_break", "alpha") and "T_break" in result.parameters:
            # Where one branch has no data these have Cauchy tails, and so no variance.
            draws = np.arctan(draws - {"alpha": 44.6}.get(name, 3.0))
        found[name] = draws.mean(), draws.std() / np.sqrt(each.ess_bulk)
    if "T_break" in result.parameters:
        high = (result.draws["T_break"] > HIGH).astype(float)
        found["share"] = high.mean(), high.std() / np.sqrt(mean_ess(high))
    return found


def evidence_at(model: str, sample: int, cells: int, cell: int) -> tuple[float, float]:
    """The evidence with the break fixed in the middle of one cell of its prior's range."""
    position = 5 * 10 ** (-0.7 + (cell + 0.5) / cells)
    fields: dict[str, Any] = {"priors": {"T_break": position}, "criteria": ["ln_evidence"]}
    result = scalerel.fit(example(sample), WITH_CUT, model=model, **fields)
    return position, result.criteria["ln_evidence"].value


def share_on_grid(evidences: list[tuple[float, float]]) -> float:
    positions, values = np.array(evidences).T
    return float(softmax(values)[positions > HIGH].sum())


def main(seeds: int = 30, cells: int = 40) -> None:
    def row(model: str, sample: int) -> list[Any]:
        runs = on_every_core(partial(means_and_errors, model, sample), range(seeds))
        means, errors = np.array([list(run.values()) for run in runs]).T
        ratios = means.std(axis=1, ddof=1) / np.sqrt(np.mean(errors**2, axis=1))
        count = len(ratios) - ("share" in runs[0])
        spread = f"{ratios[:count].min():.2f} to {ratios[:count].max():.2f}"
        if "share" not in runs[0]:
            return [model, sample, spread, "", "", ""]
        grid = share_on_grid(
            on_every_core(partial(evidence_at, model, sample, cells), range(cells))
        )
        share = f"{means[-1].mean():.3f} ± {means[-1].std(ddof=1):.3f}"
        return [model, sample, spread, f"{ratios[-1]:.2f}", share, f"{grid:.3f}"]

    header = ["Model", "Sample", "Scatter of means ÷ claimed", "Scatter of share ÷ claimed"]
    cases = [("0", SAMPLES[0]), *(("7", sample) for sample in SAMPLES)]
    print_table([*header, "Share above 5 keV", "On a grid"], (row(*case) for case in cases))
