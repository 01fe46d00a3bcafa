"""The sample beside catalogues simulated from its fit."""

import numpy as np

from scalerel.model.relation import Theta
from scalerel.result import Arrays
from scalerel.sample.axes import from_log
from scalerel.sample.build import Sample
from scalerel.sample.objects import Objects
from scalerel.selection.function import Selector
from scalerel.simulation.engine import replicate
from scalerel.summaries.relation import Curve


def predictive_checks(
    sample: Sample, selector: Selector, theta: Theta, curve: Curve, rng: np.random.Generator
) -> Arrays:
    objects, quoted = sample.objects, sample.quoted
    count = int(np.clip(16_000 // objects.n, 20, 100))
    chosen = rng.choice(len(theta["alpha"]), count, replace=False)
    mocks = replicate(objects, selector, {name: each[chosen] for name, each in theta.items()}, rng)

    def statistics(of: Objects) -> Arrays:
        return {
            "x": of.x - quoted.x.measured_zero,
            "y": (of.y - quoted.y.measured_zero)[~of.upper_limit],
            "residual": curve.residual(of.x, of.y, of.F)[~of.upper_limit],
        }

    replicated, checks = [statistics(mock) for mock in mocks], {}
    bins = int(np.clip(np.sqrt(objects.n), 8, 40))
    for name, observed in statistics(objects).items():
        margin = 0.08 * np.ptp(observed) or 1.0
        span = (observed.min() - margin, observed.max() + margin)
        checks[f"{name}_observed"], edges = np.histogram(observed, bins, span)
        counts = [np.diff(np.searchsorted(np.sort(each[name]), edges)) for each in replicated]
        checks[f"{name}_replicated"] = np.array(counts)
        axis = getattr(quoted, name, None)
        checks[f"{name}_edges"] = from_log(axis.info, edges) if axis else edges
    return checks
