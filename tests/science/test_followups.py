"""Predictions and campaigns of mocks, and the simulator behind them."""

import numpy as np
import pytest
from scipy import stats

import scalerel
from scalerel import InputError
from scalerel.campaign.records import MockOutcome
from scalerel.request import CampaignRequest
from scalerel.simulation.engine import replicate
from tests.science.checking import fit, likelihood_of
from tests.science.plain import FLUX, LINE, Universe, both, cut, flux_limit, log_ez

BENT = LINE | {"T_break": 2.2, "beta_break": 1.5}


@pytest.fixture(scope="module")
def known():
    """A fit with all but the scatter fixed at the truth, and that nearly so."""
    narrow = {"sigma": {"distribution": "uniform", "low": 0.299, "high": 0.301}}
    return fit(Universe(BENT).catalogue(50, 30), model="3", priors=BENT | narrow)


@pytest.mark.parametrize(("given", "error"), [("x", 0.0), ("x", 0.1), ("y", 0.0), ("y", 0.2)])
def test_prediction_matches_a_count_of_the_population(known, given, error):
    rng, z, n = np.random.default_rng(0), 0.4, 2_000_000
    x, y, _ = Universe(BENT).observe(rng, np.zeros(n), 0, 0, z)
    logs = {"x": x + np.log10(5), "y": y + log_ez(z)}
    value = {"x": 2.0, "y": 3e43}[given]
    alike = np.abs(rng.normal(logs[given], error) - np.log10(value)) < 0.005
    expected = np.quantile(logs["y" if given == "x" else "x"][alike], (0.1585, 0.5, 0.8415))
    offset = value * error * np.log(10)
    new = {"value": value, "minus": offset, "plus": offset, "z": z}
    (found,) = scalerel.predict(known, given=given, objects=[new]).objects
    quantiles = np.log10([found.interval68[0], found.median, found.interval68[1]])
    assert quantiles == pytest.approx(expected, abs=0.04 * np.ptp(expected))


def test_prediction_refuses_what_it_cannot_know(known):
    with pytest.raises(InputError, match="needs a redshift"):
        scalerel.predict(known, objects=[{"value": 2}])
    with pytest.raises(InputError, match="is in erg/s"):
        scalerel.predict(known, given="y", objects=[{"value": 3, "z": 0.2}])


def test_simulator_draws_the_selected_population():
    universe = Universe(BENT, measured=both(cut(1.5, 99), flux_limit))
    table = universe.catalogue(3000, 31, rho=0.5, z_range=(0.35, 0.45))
    likelihood = likelihood_of(table, model="3", selection={"x_min": 1.5, "flux_limit": FLUX})
    real, theta = likelihood.objects, {name: np.array([value]) for name, value in BENT.items()}
    rng = np.random.default_rng(0)
    (mock,) = replicate(real, likelihood.selector, likelihood.spec.theta(theta), rng)
    for statistic in (lambda of: of.x, lambda of: of.y, lambda of: of.y - 3 * of.x):
        assert stats.ks_2samp(statistic(real), statistic(mock)).pvalue > 0.001


def test_campaign_tells_a_real_break_from_chance():
    catalogue = scalerel.read(scalerel.simulate(300, model="3", parameters={"beta_break": 0}))
    line = scalerel.fit(catalogue, selection={"x_min": 1}, criteria=[])
    campaign = scalerel.run_campaign(catalogue, line, mocks=8, against="3")
    assert (campaign.converged, campaign.unconverged) == (8, 0)
    assert campaign.chance["ln_evidence"].as_strong == 0
    assert campaign.chance["ln_evidence"].p_value == pytest.approx(1 / 9)
    slope = campaign.parameters["beta"]
    assert abs(slope.bias) < 3.5 * slope.typical_sd / np.sqrt(8)
    assert slope.coverage95 >= 0.75


def test_campaign_counts_the_mocks_that_it_could_not_use(known):
    lost = MockOutcome(index=1, converged=False, parameters={}, preference={})
    campaign = scalerel.summarise_campaign(known, CampaignRequest(mocks=2), [lost], failed=1)
    assert (campaign.converged, campaign.unconverged, campaign.failed) == (0, 1, 1)
    assert "2 mocks failed or did not converge" in campaign.verdict
    with pytest.raises(InputError, match="does not extend model 3"):
        scalerel.check_campaign(known, CampaignRequest(against="1"))
