"""The fast sampler against NUTS, and against a model that samples every true value."""

import os
import subprocess
import sys

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
import pytest
from hypothesis import given
from hypothesis import strategies as st
from jax.scipy.special import log_ndtr
from numpyro.infer import MCMC, NUTS, init_to_value
from numpyro.infer.util import log_density

from benchmarks import calibration, honesty
from scalerel.model.generic import Data, scaling_relation
from scalerel.sampling import runs
from scalerel.sampling.diagnostics import diagnose
from scalerel.sampling.metropolis import metropolis
from scalerel.sampling.target import Target
from tests.science.checking import fit, likelihood_of
from tests.science.plain import FLUX, LINE, Universe, cut, flux_limit, log_ez

BENT = LINE | {"T_break": 2.2, "beta_break": 0.8}
CUT = {"x_min": 1.0}


@pytest.fixture(scope="module")
def table():
    return Universe(BENT, measured=cut(1, 99)).catalogue(80, 5, x_error=0.04, y_error=0.1)


def assert_same_posterior(first, second, names):
    """Each sample's share below the other's quantiles, within 4.5 Monte Carlo errors."""
    for name in names:
        ess = [min(diagnose(draws[name])[1:]) for draws in (first, second)]
        assert min(ess) > 300
        for level in (0.16, 0.5, 0.84):
            share = np.mean(first[name] < np.quantile(second[name], level))
            error = np.sqrt(level * (1 - level) * (1 / ess[0] + 1 / ess[1]))
            assert abs(share - level) < 4.5 * error, (name, level, share)


def with_every_true_value(x, y, sx, sy, F):
    alpha, mu = (
        numpyro.sample("alpha", dist.Uniform(40, 50)),
        numpyro.sample("mu", dist.Uniform(-2, 1)),
    )
    beta, below, drift = (
        numpyro.sample(k, dist.Cauchy()) for k in ("beta", "beta_break", "gamma_mu")
    )
    sigma, width = (
        numpyro.deterministic(name, numpyro.sample(f"tau_{name}", dist.Gamma(1e-4, 1e-4)) ** -0.5)
        for name in ("sigma", "sigma_mu")
    )
    knot = numpyro.sample("knot", dist.Uniform(np.log10(1.6 / 5), np.log10(3 / 5)))
    numpyro.deterministic("T_break", 5 * 10**knot)
    X = numpyro.sample("X", dist.Normal(mu + drift * F, width))
    mean = alpha + beta * X + (below - beta) * jnp.minimum(X - knot, 0)
    Y = numpyro.sample("Y", dist.Normal(mean, sigma))
    numpyro.sample("x", dist.Normal(X, sx), obs=x)
    numpyro.sample("y", dist.Normal(Y, sy), obs=y)
    numpyro.factor(
        "cut", -log_ndtr((mu + drift * F - np.log10(1 / 5)) / jnp.hypot(width, sx)).sum()
    )


def test_integrating_the_true_values_out_changes_nothing(table):
    T, L, F = table["T"].to_numpy(), table["L"].to_numpy(), log_ez(table["z"].to_numpy())
    x, y = np.log10(T / 5), np.log10(L) - F
    sx, sy = (table[f"e_{k}"].to_numpy() / table[k].to_numpy() / np.log(10) for k in "TL")
    start = init_to_value(values=BENT | {"X": x, "Y": y, "tau_sigma": 10.0, "tau_sigma_mu": 20.0})
    kernel = NUTS(with_every_true_value, init_strategy=start)
    mcmc = MCMC(kernel, num_warmup=600, num_samples=6000, progress_bar=False)
    mcmc.run(jax.random.PRNGKey(0), x, y, sx, sy, F)
    theirs = {k: np.array(v).reshape(4, 1500, *v.shape[1:]) for k, v in mcmc.get_samples().items()}
    one_mode = {"T_break": {"distribution": "log_uniform", "low": 1.6, "high": 3}}
    criteria = ["waic_conditional"]
    ours = fit(table, model="3", selection=CUT, priors=one_mode, criteria=criteria)
    assert_same_posterior(ours.draws, theirs, ours.parameters)
    for axis, values in (("x", 5 * 10 ** theirs["X"]), ("y", 10 ** (theirs["Y"] + F))):
        mean, sd = values.mean(axis=(0, 1)), values.std(axis=(0, 1))
        assert np.abs((ours.objects[f"{axis}_mean"] - mean) / sd).max() < 0.1
        assert ours.objects[f"{axis}_sd"] == pytest.approx(sd, rel=0.1)
    log_p = np.asarray(
        dist.Normal(theirs["X"], sx).log_prob(x) + dist.Normal(theirs["Y"], sy).log_prob(y)
    ).reshape(-1, len(x))
    waic = np.sum(log_p.var(axis=0) - np.log(np.exp(log_p).mean(axis=0)))
    assert ours.criteria["waic_conditional"].value == pytest.approx(waic, abs=2)


def test_the_fast_sampler_targets_the_numpyro_model():
    table = Universe(BENT, measured=flux_limit).catalogue(40, 6)
    likelihood = likelihood_of(table, model="3", selection={"flux_limit": FLUX})
    target = Target(likelihood, set(), 1.0, lambda: None)
    noise = np.random.default_rng(0).normal(size=(3, len(target.start.centre)))
    points, place = (
        target.start.centre + 0.3 * target.start.spread * noise,
        target.coordinates.place,
    )

    @jax.jit
    def by_numpyro(point):
        arguments = (target.coordinates.hyperprior, Data.of(likelihood))
        jacobian = jax.jacfwd(lambda u: jnp.stack(list(place(u)[0].values())))(point)
        density = log_density(scaling_relation, arguments, {}, place(point)[0])[0]
        return density + jnp.linalg.slogdet(jacobian)[1]

    expected = [float(by_numpyro(point)) for point in points]
    assert np.isfinite(expected).all()
    assert target(points).posterior == pytest.approx(expected, abs=1e-8)


def test_nuts_agrees_and_takes_over_from_a_bad_proposal(table, monkeypatch):
    fields = {"selection": CUT, "criteria": ["ln_evidence"]}
    fast = fit(table, **fields)
    checked = fit(table, **fields, sampling={"method": "nuts", "draws": 3000})

    def stuck(log_weights, rng):
        return np.arange(len(log_weights)) // 3000

    monkeypatch.setattr(runs, "metropolis", stuck)
    rescued = fit(table, **fields, sampling={"draws": 3000, "budget": 2})
    assert fast.sampler.method == "metropolis"
    for other in (checked, rescued):
        assert (other.sampler.method, other.converged) == ("nuts", True)
        assert_same_posterior(fast.draws, other.draws, fast.parameters)
        evidence = other.criteria["ln_evidence"].value
        assert evidence == pytest.approx(fast.criteria["ln_evidence"].value, abs=0.06)


def test_a_seed_repeats_a_result_whatever_the_criteria(table):
    first, again = (fit(table, seed=7, criteria=["waic", "wbic"]) for _ in range(2))
    assert first.model_dump() == again.model_dump()
    assert np.array_equal(first.draws["beta"], fit(table, seed=7).draws["beta"])
    assert not np.array_equal(first.draws["beta"], fit(table, seed=8).draws["beta"])


def test_claimed_ess_is_real():
    means, errors = np.array(
        [list(honesty.means_and_errors("0", 1, seed).values()) for seed in range(12)]
    ).T
    assert 1 / 1.5 < np.sqrt(np.mean(means.var(axis=1, ddof=1) / (errors**2).mean(axis=1))) < 1.5


@pytest.mark.parametrize("model", ["0", "7"])
def test_intervals_cover_the_truth(model):
    outcomes = [calibration.covered(model, 60, seed) for seed in range(25)]
    assert all(converged for converged, _ in outcomes)
    offsets = np.array([offsets for _, offsets in calibration.coverage(outcomes).values()])
    # Parameters are pooled, since 25 catalogues alone would show only a gross fault.
    assert np.abs(offsets.mean(axis=0)).max() < 1.5
    assert np.abs(offsets[:, 0]).max() < 3.5


@given(st.lists(st.floats(-1, 1), min_size=2, max_size=4), st.integers(0, 1000))
def test_metropolis_visits_states_by_their_weights(log_weights, seed):
    rng, weights = np.random.default_rng(seed), np.exp(log_weights)
    offered = rng.integers(len(weights), size=40_000)
    visited = offered[metropolis(np.array(log_weights)[offered], rng)]
    assert np.bincount(visited) / len(visited) == pytest.approx(weights / weights.sum(), abs=0.025)


def test_a_restart_with_another_catalogue_compiles_nothing(tmp_path):
    def programs_after(n):
        code = f"import scalerel as s; s.fit(s.read(s.simulate({n}, seed={n})))"
        environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(tmp_path)}
        subprocess.run([sys.executable, "-c", code], env=environment, check=True)
        return set(tmp_path.iterdir())

    first = programs_after(50)
    assert first
    assert programs_after(410) == first
