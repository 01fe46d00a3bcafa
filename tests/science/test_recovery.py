"""Each option finds the parameters that a sample was drawn with."""

import numpy as np
import pandas as pd
import pytest

import scalerel
from benchmarks import selection, surveys
from tests.science.checking import assert_recovered, fit
from tests.science.plain import LINE, SIGMOID, Universe, log_ez, sigmoid

BREAK = {"T_break": 2.5, "beta_break": 1.0, "sigma": 0.15}
CASES = {
    "two Gaussians of evolving width": (
        {"options": {"gaussians": 2, "evolving_width": True}},
        {"offset_2": 4, "width_ratio_2": 0.7, "weight_ratio_2": 0.4, "gamma_sigma_mu": 1.0}
        | {"mu": -0.5, "sigma_mu": 0.1},
        {"offset_2": 0.3, "width_ratio_2": 0.1, "weight_ratio_2": 0.05, "gamma_sigma_mu": 0.3},
    ),
    "three Gaussians": (
        {"options": {"gaussians": 3}},
        {"offset_2": 4, "width_ratio_2": 0.8, "weight_ratio_2": 0.5, "sigma_mu": 0.1}
        | {"offset_3": -4, "width_ratio_3": 0.8, "weight_ratio_3": 0.5},
        {"offset_2": 0.4, "offset_3": 0.4, "weight_ratio_3": 0.1, "width_ratio_3": 0.15},
    ),
    "scatter below a break that evolves": (
        {"model": "3", "options": {"break_scatter": True, "evolving_break": True}},
        BREAK | {"sigma_break_ratio": 2.0, "gamma_break": 1.5},
        {"sigma_break_ratio": 0.2, "gamma_break": 0.4, "T_break": 0.25, "beta_break": 0.15},
    ),
    "smooth break": (
        {"model": "3", "options": {"smooth_break": True}},
        BREAK | {"break_width": 0.1, "sigma_mu": 0.4, "sigma": 0.08},
        {"break_width": 0.03, "T_break": 0.2, "beta_break": 0.15},
    ),
    "evolving slope": (
        {"model": "4", "options": {"evolving_slope": True}},
        {"gamma_beta": -5, "gamma": 2, "gamma_sigma": -1.5},
        {"gamma_beta": 1.3, "gamma": 0.5, "gamma_sigma": 0.4},
    ),
    "scatter in x": (
        {"options": {"x_scatter": True, "gaussians": 2}},
        {"sigma_x": 0.08, "offset_2": 5, "width_ratio_2": 1, "weight_ratio_2": 0.5}
        | {"mu": -0.5, "sigma_mu": 0.1},
        {"sigma_x": 0.015, "beta": 0.08},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_option_recovers_its_parameters(name):
    fields, parameters, widest = CASES[name]
    universe = Universe(LINE | parameters)
    n = 500 if name == "smooth break" else 1200
    assert_recovered(fit(universe.catalogue(n, 10, x_error=0.03), **fields), universe.p, widest)


def test_correlated_errors():
    table = Universe(LINE).catalogue(1000, 11, rho=0.8, x_error=0.1, y_error=0.25)
    assert_recovered(fit(table), LINE, {"beta": 0.07, "sigma": 0.015})
    ignored = fit(table.assign(rho=0.0)).parameters["sigma"]
    assert ignored.interval95[1] < LINE["sigma"] - 0.05


def test_student_t_scatter_weighs_an_outlier_down():
    table = Universe(LINE, freedom=4).catalogue(500, 12)
    table.loc[0, ["L", "e_L"]] *= 1e4
    result = fit(table, options={"scatter": "student_t"})
    assert_recovered(result, LINE, {"beta": 0.1, "sigma": 0.025})
    assert result.objects["weight"][0] < 0.1
    assert np.median(result.objects["weight"]) == pytest.approx(1.05, abs=0.1)


def test_upper_limits_keep_the_slope_that_dropping_them_loses():
    table = Universe(LINE).catalogue(1500, 13)
    depth = np.quantile(table["L"], 0.4) * 10 ** np.random.default_rng(0).normal(0, 0.1, 1500)
    faint = table["L"] < depth
    table["e_L"] *= np.where(faint, depth / table["L"], 1)
    table["L"], table["limit"] = np.where(faint, depth, table["L"]), faint.astype(int)
    assert faint.mean() == pytest.approx(0.4, abs=0.03)
    result = fit(table)
    assert_recovered(result, LINE, {"beta": 0.08, "sigma": 0.015})
    assert fit(table[~faint]).parameters["beta"].interval95[1] < LINE["beta"] - 0.2
    detected = result.checks["y_replicated"].sum(axis=1).mean()
    assert detected == pytest.approx((~faint).sum(), rel=0.1)


def test_selection_on_true_values():
    table = Universe(LINE, true=sigmoid).catalogue(1000, 14, y_error=0.15)
    result = fit(table, selection={"sigmoid": SIGMOID | {"values": "true"}})
    assert_recovered(result, LINE, {"beta": 0.1, "alpha": 0.03, "mu": 0.08})
    observed, replicated = result.checks["y_observed"], result.checks["y_replicated"].mean(axis=0)
    assert np.abs((observed - replicated) / np.sqrt(replicated + 2)).max() < 4


@pytest.mark.parametrize("kind", ["bolometric", "soft band", "error cut"])
def test_flux_limited_survey(kind):
    drawn = surveys.survey(kind, 0, n=1000)
    result = scalerel.fit(scalerel.read(drawn.table), drawn.request(), model="1", criteria=[])
    truth = {"beta": surveys.BETA, "gamma": surveys.GAMMA}
    assert_recovered(result, truth, {"beta": 0.12, "gamma": 0.6})
    assert selection.medians(kind, 0, modelled=False)[0] < surveys.BETA - 0.4


@pytest.mark.parametrize(
    ("slope", "scatter", "spread", "error", "widest"),
    [(1.0, 0.003, 0.5, 0.001, {"sigma": 0.0004}), (-9.0, 1.0, 0.03, 0.002, {"beta": 3.0})],
)
def test_custom_priors_scale_with_the_sample(slope, scatter, spread, error, widest):
    rng, n = np.random.default_rng(15), 200
    X = rng.normal(2.3, spread, n)
    Y = 1 + slope * X + rng.normal(0, scatter, n)
    table = pd.DataFrame({"a": rng.normal(X, error), "b": rng.normal(Y, error), "e": error})
    axes = {k: {"value": name, "error": "e", "log": True} for k, name in (("x", "a"), ("y", "b"))}
    result = scalerel.fit(scalerel.read(table), relation="custom", columns=axes, criteria=[])
    assert_recovered(result, {"beta": slope, "sigma": scatter}, widest)
    least_squares = np.polyfit(table["a"], table["b"], 1)[0]
    assert result.parameters["beta"].median == pytest.approx(least_squares, rel=0.05)


@pytest.mark.parametrize("scale", [1e-7, 1e7])
def test_numbers_that_cannot_be_logarithms_are_refused(scale):
    table = pd.DataFrame({"a": np.arange(10.0), "b": scale * np.arange(10.0) ** 2})
    axes = {"x": {"value": "a", "log": True}, "y": {"value": "b", "log": True}}
    with pytest.raises(scalerel.InputError, match="'b' runs from 0 to"):
        scalerel.fit(scalerel.read(table), relation="custom", columns=axes)


def test_pivots_and_the_reference_redshift_only_move_alpha():
    table = Universe(LINE | {"gamma": 2}).catalogue(300, 16)
    plain = fit(table, model="1").draws
    moved = fit(table, model="1", pivot=2, y_pivot=1e44, reference_redshift=0.3).parameters
    expected = plain["alpha"] + plain["beta"] * np.log10(2 / 5) + plain["gamma"] * log_ez(0.3) - 44
    assert moved["alpha"].median == pytest.approx(np.median(expected), abs=0.1 * expected.std())
    assert moved["beta"].median == pytest.approx(np.median(plain["beta"]), abs=0.01)


def test_one_plus_z_as_the_time_factor():
    table = Universe(LINE).catalogue(1000, 17)
    for column in ("L", "e_L"):
        table[column] *= (1 + table["z"]) ** 3
    assert_recovered(fit(table, model="1", time_factor="1+z"), {"gamma": 3}, {"gamma": 0.3})
