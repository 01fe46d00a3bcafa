"""Puts the product beside the plain model."""

import numpy as np

import scalerel
from scalerel.model.likelihood import Likelihood
from scalerel.model.specification import specify
from scalerel.request import FitRequest
from scalerel.sample.build import build_sample
from tests.science.plain import COLUMNS

EXACT = 1e-8
BY_QUADRATURE = 0.01
"""Nats an object. `Likelihood.refine` holds the error of the total to its own tolerance."""


def request_for(table, **fields):
    columns = COLUMNS | ({"correlation": "rho"} if table["rho"].any() else {})
    if table["limit"].any():
        columns["y"] = columns["y"] | {"upper_limit": "limit"}
    return {"columns": columns, "conversion": "symmetric", **fields}


def likelihood_of(table, **fields):
    request = FitRequest.parse(request_for(table, **fields))
    sample = build_sample(scalerel.read(table), request)
    assert sample.objects.n == len(table)
    spec = specify(sample.request, sample.objects, sample.selector)
    return Likelihood(sample.objects, sample.selector, spec)


def assert_same_likelihood(universe, table, rows, tolerance, **fields):
    likelihood, rng = likelihood_of(table, **fields), np.random.default_rng(0)
    assert set(likelihood.spec.priors) == set(universe.p)
    theta = likelihood.spec.theta({name: np.array([v]) for name, v in universe.p.items()})
    found = np.concatenate(list(likelihood.pointwise(theta)))[:, 0]
    for row in rows:
        expected, error = universe.log_likelihood(table.iloc[row], rng)
        assert abs(found[row] - expected) < tolerance + 4 * error, (row, found[row], expected)


def fit(table, **fields):
    return scalerel.fit(scalerel.read(table), request_for(table, **{"criteria": [], **fields}))


def assert_recovered(result, truth, widest):
    """Each parameter in `widest` is within 3.5 sd of the truth, and its sd is below that width."""
    assert result.converged
    for name, width in widest.items():
        found = result.parameters[name]
        assert found.sd < width, (name, found.sd)
        assert abs(found.median - truth[name]) < 3.5 * found.sd, (name, found.median, found.sd)
