"""Each object's likelihood against brute-force quadrature and counts of simulated surveys."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.interpolate import RegularGridInterpolator
from scipy.special import log_ndtr

from scalerel import InputError
from scalerel.model.likelihood import Likelihood
from scalerel.model.scaled import normal_cdf
from scalerel.selection.function import Step
from tests.science.checking import BY_QUADRATURE, EXACT, assert_same_likelihood, likelihood_of
from tests.science.plain import (
    FLUX,
    LINE,
    SIGMOID,
    Universe,
    both,
    cut,
    everything,
    flux_limit,
    log_sphere,
    sigmoid,
)

BREAK = {"T_break": 2.2, "beta_break": 1.2}
RANGES = {
    "alpha": (44.3, 44.9),
    "beta": (1, 4),
    "sigma": (0.15, 0.5),
    "gamma": (-2, 2),
    "gamma_sigma": (-1, 1),
    "T_break": (1.2, 6),
    "beta_break": (-1, 4),
    "sigma_break_ratio": (0.7, 2),
    "gamma_break": (-2, 2),
    "gamma_beta": (-2, 2),
    "mu": (-0.6, 0),
    "sigma_mu": (0.15, 0.4),
    "gamma_mu": (-1, 2),
    "gamma_sigma_mu": (-1, 1),
    **{f"offset_{k}": (-2, 2) for k in (2, 3)},
    **{f"width_ratio_{k}": (0.5, 2) for k in (2, 3)},
    **{f"weight_ratio_{k}": (0.05, 1) for k in (2, 3)},
}
CLOSED_FORM_OPTIONS = {
    "gaussians": 3,
    "evolving_width": True,
    "break_scatter": True,
    "evolving_break": True,
    "evolving_slope": True,
}


@settings(max_examples=15)
@given(
    st.fixed_dictionaries({name: st.floats(*ends) for name, ends in RANGES.items()}),
    st.floats(0.05, 0.9),
    st.sampled_from([-1, 1]),
    st.integers(0, 1000),
)
def test_closed_form_is_the_integral_over_true_values(parameters, rho, sign, seed):
    universe = Universe(parameters)
    table = universe.catalogue(6, seed, rho=sign * rho)
    assert_same_likelihood(universe, table, range(3), EXACT, model="7", options=CLOSED_FORM_OPTIONS)


def test_flat_prior_is_the_integral_over_true_values():
    table = Universe(LINE).catalogue(6, 1)
    flat = Universe({"alpha": 44.5, "beta": 2.5, "sigma": 0.25, "gamma": 0.7})
    assert_same_likelihood(flat, table, range(6), EXACT, model="1u")


@given(st.floats(-1e4, 8))
def test_normal_tail_keeps_its_digits(z):
    assert float(normal_cdf(np.asarray(z)).log()) == pytest.approx(log_ndtr(z), abs=1e-5, rel=1e-9)


def on_grid(axes, values):
    surface = RegularGridInterpolator(axes, values, bounds_error=False)

    def at(*point):
        inside = [
            np.clip(value, axis[0], axis[-1]) for value, axis in zip(point, axes, strict=True)
        ]
        return surface(tuple(inside))

    return at


LOG_L, LOG_T, Z = np.linspace(40, 48, 33), np.linspace(-0.7, 1.5, 6), np.linspace(0, 0.7, 8)
SHARES = sigmoid(LOG_T[:, None], LOG_L[:, None, None], Z)
RATIOS = 1 / (2 + 0.3 * 10 ** LOG_T[:, None]) * (1 + Z) ** 0.3
GRID = {"y": (10**LOG_L).tolist(), "z": Z.tolist()}
BAND = {"x": (10**LOG_T).tolist(), "z": Z.tolist(), "ratio": RATIOS.tolist()}


def by_table(log_t, log_l, z):
    return on_grid((LOG_L, Z), SHARES[:, 3])(log_l + 0 * log_t, z)


def by_cube(log_t, log_l, z):
    return on_grid((LOG_L, LOG_T, Z), SHARES)(log_l, log_t, z)


def in_soft_band(log_t, log_l, z):
    return flux_limit(log_t, log_l + on_grid((LOG_T, Z), np.log10(RATIOS))(log_t, z), z)


CUBE = GRID | {"x": (10**LOG_T).tolist(), "completeness": SHARES.tolist()}
SELECTIONS = {
    "two cuts": ({"x_min": 1.5, "x_max": 3}, cut(1.5, 3), everything),
    "soft flux limit": ({"flux_limit": FLUX}, flux_limit, everything),
    "sharp flux limit and cut": (
        {"flux_limit": FLUX | {"width": 0}, "x_min": 2},
        both(cut(2, 99), lambda *point: flux_limit(*point, width=1e-12)),
        everything,
    ),
    "band table": ({"flux_limit": FLUX | {"band": BAND}}, in_soft_band, everything),
    "thresholds": ({"threshold": {"column": "faintest", "width": 0.15}}, flux_limit, everything),
    "cuts in luminosity": (
        {"y_min": 3e43, "y_max": 3e44},
        lambda log_t, log_l, z: cut(3e43, 3e44)(log_l, log_t, z),
        everything,
    ),
    "sigmoid, measured": ({"sigmoid": SIGMOID | {"values": "measured"}}, sigmoid, everything),
    "sigmoid, true": ({"sigmoid": SIGMOID | {"values": "true"}}, everything, sigmoid),
    "table, measured": (
        {"table": GRID | {"completeness": SHARES[:, 3].tolist(), "values": "measured"}},
        by_table,
        everything,
    ),
    "table in T too, true": ({"table": CUBE | {"values": "true"}}, everything, by_cube),
    "cut, flux limit and sigmoid": (
        {"x_min": 1.5, "flux_limit": FLUX, "sigmoid": SIGMOID | {"values": "true"}},
        both(cut(1.5, 99), flux_limit),
        sigmoid,
    ),
}


@pytest.mark.parametrize("name", SELECTIONS)
def test_selection_integral_matches_a_counted_survey(name):
    selection, measured, true = SELECTIONS[name]
    universe = Universe(LINE | BREAK, measured=measured, true=true)
    table = universe.catalogue(40, 2, y_error=0.12)
    table["faintest"] = 1e-13 * 10 ** log_sphere(table["z"].to_numpy())
    rows = [table["z"].argmin(), table["z"].argmax(), 0]
    assert_same_likelihood(universe, table, rows, BY_QUADRATURE, model="3", selection=selection)


@pytest.mark.parametrize("upper", [False, True])
def test_a_step_far_wider_than_the_sample_is_the_same_alone_and_combined(upper):
    """A cut on error size becomes one, where the errors hardly depend on the flux."""
    plain = likelihood_of(Universe(LINE).catalogue(40, 5))
    theta = plain.spec.theta({name: np.array([value]) for name, value in LINE.items()})
    step = Step(lambda x, rows: 44 + 5 * x, 20.0, upper)

    def total(*surfaces):
        selector = replace(plain.selector, steps=[step], measured=list(surfaces))
        return Likelihood(plain.objects, selector, plain.spec).total(theta)

    assert total(lambda x, y, rows: np.ones_like(y)) == pytest.approx(total(), abs=0.005)


def test_a_population_far_from_the_sample_gains_nothing_from_selection():
    table = Universe(LINE, measured=both(cut(1, 99), flux_limit)).catalogue(100, 3)
    likelihood = likelihood_of(table, selection={"x_min": 1, "flux_limit": FLUX})
    rng, count = np.random.default_rng(0), 1024
    wild = {name: np.full(count, value) for name, value in LINE.items()} | {
        "alpha": rng.uniform(40, 50, count),
        "mu": rng.uniform(-2, 1, count),
        "sigma_mu": 10 ** rng.uniform(-2, 1, count),
        "gamma_mu": np.sinh(rng.normal(0, 6, count)),
    }
    true = likelihood.total(likelihood.spec.theta({k: np.array([v]) for k, v in LINE.items()}))
    assert likelihood.total(likelihood.spec.theta(wild)).max() < true[0] + 10


FEATURES = {
    "cuts": {"selection": {"x_min": 1.5}, "measured": cut(1.5, 99)},
    "other selection": {"selection": {"flux_limit": FLUX}, "measured": flux_limit},
    "break": {"model": "3", "parameters": BREAK},
    "smooth break": {
        "model": "3",
        "options": {"smooth_break": True, "break_scatter": True},
        "parameters": BREAK | {"break_width": 0.08, "sigma_break_ratio": 1.5},
    },
    "mixture": {
        "options": {"gaussians": 2},
        "parameters": {"offset_2": 1.5, "width_ratio_2": 0.7, "weight_ratio_2": 0.4},
    },
    "correlated errors": {"rho": 0.6},
    "upper limits": {"limits": True},
    "Student-t": {"options": {"scatter": "student_t"}, "freedom": 4},
    "scatter in x": {"options": {"x_scatter": True}, "parameters": {"sigma_x": 0.06}},
}


def documented_pairs():
    text = (Path(__file__).parents[2] / "docs/requests.md").read_text()
    lines = re.findall(r"^\|(.*)\|$", text.split("## What combines")[1].split("\n## ")[0], re.M)
    header, _, *rows = ([cell.strip() for cell in line.split("|")] for line in lines)
    pairs = [
        (row[0], name, cell)
        for row in rows
        for name, cell in zip(header[1:], row[1:], strict=True)
        if cell
    ]
    assert len({frozenset(pair[:2]) for pair in pairs}) == len(FEATURES) * (len(FEATURES) - 1) // 2
    return pairs


def combined(*names):
    features = [FEATURES[name] for name in names]

    def merged(key):
        return {name: v for feature in features for name, v in feature.get(key, {}).items()}

    def given(key, default):
        return next((feature[key] for feature in features if key in feature), default)

    chances = [feature["measured"] for feature in features if "measured" in feature]
    measured = both(*chances) if len(chances) == 2 else given("measured", everything)
    universe = Universe(LINE | merged("parameters"), given("freedom", None), measured)
    table = universe.catalogue(30, 4, rho=given("rho", 0.0))
    table.loc[0, "limit"] = int(given("limits", False))
    fields = {"options": merged("options"), "selection": merged("selection")}
    return universe, table, fields | {"model": given("model", "0")}


@pytest.mark.parametrize(("first", "second", "answer"), documented_pairs())
def test_documented_combinations(first, second, answer):
    universe, table, fields = combined(first, second)
    if answer == "yes":
        assert_same_likelihood(universe, table, range(2), BY_QUADRATURE, **fields)
    else:
        assert answer == "no"
        with pytest.raises(InputError, match=r"options\.\w+.* cannot be combined with"):
            likelihood_of(table, **fields)


def test_closed_form_options_all_combine_with_a_flux_limit():
    names = ("cuts", "other selection", "break", "mixture", "correlated errors", "upper limits")
    universe, table, fields = combined(*names)
    assert_same_likelihood(universe, table, range(3), BY_QUADRATURE, **fields)


def test_heavy_tails_are_refused_with_limits_under_a_break():
    _, table, fields = combined("Student-t", "break", "upper limits")
    with pytest.raises(InputError, match="upper limits in a model with a break"):
        likelihood_of(table, **fields)
