"""Is the slope right in a flux-limited survey, whose population is not the model's Gaussian?"""

from functools import partial

import numpy as np

import scalerel
from benchmarks.running import on_every_core, print_table
from benchmarks.surveys import BETA, GAMMA, Kind, survey

_KINDS: dict[Kind, str] = {
    "bolometric": "Flux limit",
    "soft band": "Flux limit in the soft band",
    "error cut": "Flux limit, errors ∝ flux^−½, 25% cut",
}


def medians(kind: Kind, seed: int, *, modelled: bool = True) -> tuple[float, float, bool]:
    """Model 1's β and γ on one survey, and whether it converged."""
    drawn = survey(kind, seed)
    request = drawn.request(modelled=modelled)
    result = scalerel.fit(scalerel.read(drawn.table), request, model="1", criteria=[], seed=seed)
    return result.parameters["beta"].median, result.parameters["gamma"].median, result.converged


def main(surveys: int = 100) -> None:
    def row(kind: Kind, modelled: bool) -> list[str]:
        found = np.array(on_every_core(partial(medians, kind, modelled=modelled), range(surveys)))
        means, errors = found.mean(axis=0), found.std(axis=0, ddof=1) / np.sqrt(surveys)
        cells = [f"{means[k]:.3f} ± {errors[k]:.3f}" for k in range(2)]
        treated = "modelled" if modelled else "ignored"
        return [_KINDS[kind], treated, *cells, f"{found[:, 2].sum():.0f} of {surveys}"]

    header = ["Survey", "Selection", f"Mean β ({BETA:g})", f"Mean γ ({GAMMA:g})", "Converged"]
    print_table(header, (row(kind, modelled) for kind in _KINDS for modelled in (True, False)))
