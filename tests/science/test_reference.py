"""Real catalogues against independent results."""

import json

import numpy as np
import pytest

import scalerel
from benchmarks import published

LEVELS = (0.1585, 0.8415)


@pytest.mark.parametrize("seed", [0, 1, 2])
@pytest.mark.parametrize("name", ["xcs-sdss-giles2022", "xcs-dr1"])
def test_reference_results(shared, name, seed):
    reference = json.loads((shared / "reference" / f"{name}.json").read_text())
    comparison = scalerel.compare(
        scalerel.read(shared / "data" / reference["file"]),
        reference["request"],
        models=list(reference["models"]),
        criteria=["waic", "wbic", "ln_evidence"],
        seed=seed,
    )
    fits = {fit.model: fit for fit in comparison.fits}
    for model, expected in reference["models"].items():
        fit = fits[model]
        assert fit.converged
        assert fit.n == reference["n"]
        assert set(fit.parameters) == set(expected["quantiles"])
        for parameter, (low, median, high) in expected["quantiles"].items():
            found, draws = fit.parameters[parameter], fit.draws[parameter]
            # Half the 68% interval is the sd of a Gaussian, and is less than a heavy tail's.
            assert abs(found.median - median) < 0.15 * min(found.sd, (high - low) / 2)
            assert [np.mean(draws < low), np.mean(draws < high)] == pytest.approx(LEVELS, abs=0.04)
        for criterion, tolerance in (("waic", 0.3), ("wbic", 0.7)):
            if criterion in expected:
                value = fit.criteria[criterion].value
                assert value == pytest.approx(expected[criterion], abs=tolerance), model
        if "ln_evidence_over_model_0" in expected:
            gain = fit.criteria["ln_evidence"].value - fits["0"].criteria["ln_evidence"].value
            assert gain == pytest.approx(expected["ln_evidence_over_model_0"], abs=0.2)
        if share := expected.get("share_T_break_above_5keV"):
            assert np.mean(fit.draws["T_break"] > 5) == pytest.approx(share, abs=0.05)
            assert fit.parameters["T_break"].modes[1].share == pytest.approx(share, abs=0.05)
        else:
            assert not any(each.modes for each in fit.parameters.values())


@pytest.fixture(scope="module")
def giles(shared):
    reference = json.loads((shared / "reference" / "xcs-sdss-giles2022.json").read_text())
    return scalerel.read(shared / "data" / reference["file"]), reference["request"]


def test_conditional_wbic(giles):
    criteria = scalerel.fit(*giles).criteria
    assert criteria["wbic_conditional"].value == pytest.approx(-268.0, abs=1.0)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("0", {"gaussians": 2, "evolving_width": True}),
        ("0", {"gaussians": 3}),
        ("3", {"break_scatter": True}),
        ("3", {"smooth_break": True, "break_scatter": True}),
        ("3", {"evolving_break": True}),
    ],
    ids=str,
)
def test_options_converge_on_a_real_sample(giles, model, options):
    assert scalerel.fit(*giles, model=model, options=options, criteria=[]).converged


def test_cool_subsamples_converge(giles):
    split = {"at": [2, 3], "models": ["0", "4"]}
    comparison = scalerel.compare(*giles, models=["0"], split=split, criteria=[])
    assert [row.n for row in comparison.subsamples[::2]] == [17, 132, 39, 110]
    assert all(fit.converged for fit in comparison.fits)


def test_cuts_move_with_the_conversion_of_errors(shared):
    catalogue, selection = scalerel.read(shared / "data/xcs-dr1.fits"), {"x_min": 1, "x_max": 3}
    result = scalerel.fit(catalogue, published.XCS_DR1, selection=selection, criteria=[])
    assert result.n == 99
    assert result.parameters["beta"].median == pytest.approx(2.04, abs=0.1)
    assert result.parameters["beta"].sd == pytest.approx(0.35, abs=0.05)


def test_black_hole_masses_with_upper_limits(shared):
    theirs = published.FITS["van den Bosch 2016"]
    result, ours = published.refit(theirs)
    assert (result.n, result.objects["upper_limit"].sum()) == (230, 49)
    for name, (value, error) in theirs.values.items():
        assert ours[name][0] == pytest.approx(value, abs=error)
