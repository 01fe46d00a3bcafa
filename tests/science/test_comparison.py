"""Criteria, ranks, verdicts and sub-samples."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logsumexp

import scalerel
from scalerel import InputError, Result
from scalerel.summaries.estimates import find_modes
from tests.science.checking import fit, likelihood_of, request_for
from tests.science.plain import LINE, Universe

CRITERIA = ["waic", "loo", "ln_evidence"]


@pytest.fixture(scope="module")
def table():
    return Universe(LINE | {"gamma": 4}).catalogue(200, 20)


@pytest.fixture(scope="module")
def comparison(table):
    request = request_for(table, models=["0", "1", "5", "0u", "1u"], criteria=CRITERIA)
    return scalerel.compare(scalerel.read(table), request)


def test_groups_are_ranked_apart_with_paired_errors(comparison):
    rows = {row.model: row for row in comparison.table}
    assert (rows["0"].rank, rows["1u"].rank, rows["0u"].rank) == (3, 1, 2)
    assert sum(rows[model].probability for model in "015") == pytest.approx(1)
    assert 0 < rows["0"].waic.difference_se < rows["0"].waic.se / 2
    assert rows["0"].waic.difference > 2 * rows["0"].waic.difference_se


def test_verdict_says_what_is_ruled_out_and_what_is_not(comparison):
    assert "disfavour model 0" in comparison.verdict
    assert "tell models 1 and 5 apart" in comparison.verdict
    assert "clearly favour model 1" in scalerel.compare(comparison.fits[:2]).verdict


def test_waic_and_loo_follow_their_definitions(table, comparison):
    result, likelihood = comparison.fits[1], likelihood_of(table, model="1")
    theta = likelihood.spec.theta({name: result.draws[name].ravel() for name in result.parameters})
    log_p = np.concatenate(list(likelihood.pointwise(theta)))
    waic = np.sum(log_p.var(axis=1) - logsumexp(log_p, axis=1, b=1 / log_p.shape[1]))
    assert result.criteria["waic"].value == pytest.approx(waic, abs=0.2)
    row = result.objects["influence"].argmax()
    others = fit(table, model="1", exclude_rows=[int(row) + 1]).draws
    theta = likelihood.spec.theta({name: others[name].ravel() for name in result.parameters})
    held_out = np.concatenate(list(likelihood.pointwise(theta)))[row]
    # Both sides average exp(±log_p) over a few thousand effective draws.
    error = np.sqrt(2 * np.expm1(log_p[row].var()) / 3000)
    assert abs(result.objects["loo"][row] + np.log(np.exp(held_out).mean())) < 4 * error
    assert result.objects["loo"][row] > -np.log(np.exp(log_p[row]).mean()) + 8 * error


def test_loo_flags_a_gross_outlier(table):
    spoilt = table[:40].copy()
    spoilt.loc[4, ["L", "e_L"]] *= 1e4
    assert fit(spoilt, criteria=["loo"]).loo_flagged == [5]


def test_bayes_factor_with_the_centred_prior_is_that_of_a_refit(table):
    low, high = np.clip(table["T"].agg(["min", "max"]), 5 * 10**-0.7, 5 * 10**0.3)
    inside = {"distribution": "log_uniform", "low": low, "high": high}
    centred = {"T_break": inside, "beta_break": {"distribution": "cauchy", "loc": 3, "scale": 1}}
    usual, refit = (
        fit(table, model="5", criteria=["ln_evidence"], priors={"beta": 3} | priors)
        for priors in ({}, centred)
    )
    change = refit.criteria["ln_evidence"].value - usual.criteria["ln_evidence"].value
    assert abs(change) > 0.3
    assert usual.break_check == pytest.approx(change, abs=0.08)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"exclude_rows": [1]}, "different rows"),
        ({"selection": {"x_min": 0.01}}, "different selections"),
        ({"conversion": "moments"}, "different conversions"),
    ],
)
def test_unlike_fits_are_refused(table, comparison, change, reason):
    with pytest.raises(InputError, match=reason):
        scalerel.compare([comparison.fits[0], fit(table, **change)])


def test_an_unconverged_fit_is_marked_and_not_ranked(table, comparison):
    short = fit(table, model="4", criteria=CRITERIA, sampling={"draws": 400, "budget": 1})
    assert not short.converged
    assert short.notes[0].startswith("Not converged")
    both = scalerel.compare([*comparison.fits[:2], short])
    assert [row.rank for row in both.table] == [1, 2, None]
    assert "model 4 did not converge" in both.verdict


def test_split_by_a_column_finds_the_difference():
    steep, flat = (Universe(LINE | {"beta": b}).catalogue(150, 21 + b) for b in (3, 2))
    table = steep.assign(core="cool").merge(flat.assign(core="warm"), how="outer")
    request = request_for(table, models=["1"], split={"column": "core"}, criteria=[])
    comparison = scalerel.compare(scalerel.read(table), request)
    slope = next(each for each in comparison.differences if each.parameter == "beta")
    assert (slope.first, slope.second) == ("core = cool", "core = warm")
    assert abs(slope.estimate.median + 1) < 3.5 * slope.estimate.sd
    cool, warm = (row.estimates for row in comparison.subsamples)
    assert slope.estimate.sd == pytest.approx(np.hypot(cool["beta"].sd, warm["beta"].sd), rel=0.05)
    assert cool["total_evolution"].median == pytest.approx(cool["gamma"].median + 1)
    assert cool["expected_evolution"].median == pytest.approx(7 / 3 - 2 * cool["beta"].median / 3)


def test_the_papers_analysis_names_a_part_that_is_too_small(table):
    hot = table[table["T"] > 2]
    planned = scalerel.plan(scalerel.read(hot), request_for(hot, paper=True, criteria=[]))
    assert len(planned) == 10 + 3 * 6
    assert "T < 2 keV has too few objects" in " ".join(
        scalerel.fit(scalerel.read(hot), planned[10]).notes
    )


def test_a_filter_on_temperature_is_a_cut(table):
    filtered = fit(table, filters=[{"column": "T", "op": ">=", "value": 2}])
    assert filtered.parameters == fit(table, selection={"x_min": 2}).parameters


def test_a_prior_that_rules_the_result_is_reported(table):
    priors = {
        "beta": {"distribution": "uniform", "low": 1, "high": 2.5},
        "gamma": {"distribution": "normal", "loc": 4, "scale": 0.01},
    }
    notes = " ".join(fit(table, model="1", priors=priors).notes)
    assert "β is piled against its prior's bound at 2.5" in notes
    assert "say little about γ" in notes
    assert not fit(table, model="1").notes


def test_a_result_survives_its_stored_form(comparison):
    result = comparison.fits[2]
    opened = Result.unpack(result.pack())
    assert opened.model_dump() == result.model_dump()
    for group in ("draws", "objects", "curve", "checks", "prior_curves"):
        np.testing.assert_equal(getattr(opened, group), getattr(result, group))


@given(st.floats(0.05, 0.95), st.floats(6, 20), st.integers(0, 1000))
def test_two_modes_are_found_and_one_is_left_whole(share, gap, seed):
    rng = np.random.default_rng(seed)
    draws = rng.normal(size=8000) + gap * (rng.random(8000) < share)
    assert [mode.share for mode in find_modes(draws)] == pytest.approx([1 - share, share], abs=0.03)
    assert not find_modes(rng.standard_t(3, 8000))
    assert not find_modes(rng.random(8000))
