"""Fits to the parts of a split sample, and the differences between them."""

from itertools import combinations

import numpy as np

from scalerel.comparison.records import Difference, SubsampleRow
from scalerel.result import Derived, Result
from scalerel.summaries.estimates import estimate, find_modes

_BREAKS = ("T_break", "x_break")
_COMPARED = ("alpha", "beta", "sigma", "gamma", "gamma_sigma", *_BREAKS, "beta_break")
_SHOWN = (*_COMPARED, "total_evolution", "expected_evolution", "expected_evolution_break")


def subsample_rows(fits: list[Result]) -> list[SubsampleRow]:
    rows = []
    for index, fit in enumerate(fits):
        if part := fit.request.subsample:
            every = {**fit.parameters, **fit.derived}
            estimates = {
                name: Derived.model_validate(every[name].model_dump())
                for name in _SHOWN
                if name in every
            }
            rows.append(
                SubsampleRow(
                    fit=index,
                    split=part.split,
                    label=part.label,
                    model=fit.model,
                    n=fit.n,
                    converged=fit.converged,
                    estimates=estimates,
                )
            )
    return rows


def differences(rows: list[SubsampleRow], fits: list[Result]) -> list[Difference]:
    """The parts of a split share no object, so their draws pair at random."""
    found = []
    for first, second in combinations(rows, 2):
        if first.split != second.split or first.model != second.model:
            continue
        pair = fits[first.fit], fits[second.fit]
        cuts = {(fit.request.selection.x_min, fit.request.selection.x_max) for fit in pair}
        # Parts with different ranges of x cannot see the same break.
        names = [name for name in _COMPARED if name not in _BREAKS or len(cuts) == 1]
        for name in (name for name in names if all(name in fit.parameters for fit in pair)):
            before, after = (fit.draws[name].ravel() for fit in pair)
            # Both fits had one seed, so their draws must not be paired in order.
            gaps = np.random.default_rng(0).permutation(np.resize(after, len(before))) - before
            found.append(
                Difference(
                    split=first.split,
                    model=first.model,
                    first=first.label,
                    second=second.label,
                    parameter=name,
                    estimate=Derived(**estimate(gaps), modes=find_modes(gaps)),
                    probability_positive=np.mean(gaps > 0),
                    converged=first.converged and second.converged,
                )
            )
    return found
