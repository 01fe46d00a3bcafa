"""The two baselines: JAGS with every latent value sampled, and stock NUTS on the marginal line."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import MCMC, NUTS, init_to_value

import scalerel.runtime  # noqa: F401
from scalerel.sample.build import Sample
from scalerel.sampling.diagnostics import diagnose

CHAINS = 4
_START = {"alpha": 44.6, "beta": 3.0, "mu": -0.2, "gamma_mu": 1.0, "tau": 10.0, "tau_mu": 25.0}
# α has a wide Gaussian prior and each Cauchy is a Gaussian of Gamma precision, so that JAGS's glm
# module draws the coefficients as one block. One at a time, model 7 mixes half as fast.
_JAGS_MODEL = """model {
  for (i in 1:n) {
    mean_X[i] <- mu + gamma_mu * (F[i] - F0)
    X[i] ~ dnorm(mean_X[i], tau_mu)
    Y[i] ~ dnorm(alpha + beta * X[i] %s)
    x[i] ~ dnorm(X[i], 1 / x_variance[i])
    y[i] ~ dnorm(Y[i], 1 / y_variance[i])
    # A Poisson zero divides the density by the chance of passing the cut.
    zero[i] ~ dpois(1000 + log(phi((mean_X[i] - cut[i]) / sqrt(1 / tau_mu + x_variance[i]))))
  }
  for (k in 1:3) { precision[k] ~ dgamma(0.5, 0.5) }
  alpha ~ dnorm(45, 0.01)
  beta ~ dnorm(0, precision[1])
  tau ~ dgamma(1.0E-4, 1.0E-4)
  mu ~ dunif(-2, 1)
  gamma_mu ~ dt(0, 1, 1)
  tau_mu ~ dgamma(1.0E-4, 1.0E-4)
  %s
}"""
_JAGS_PARTS = {
    "0": (", tau", ""),
    "7": (
        "+ gamma * F[i] + (beta_break - beta) * min(X[i] - knot, 0),"
        " tau * pow(10, -2 * gamma_sigma * F[i])",
        "gamma ~ dnorm(0, precision[2])\n beta_break ~ dnorm(0, precision[3])\n"
        "gamma_sigma ~ dt(0, 1, 1)\n knot ~ dunif(-0.7, 0.3)",
    ),
}


class Run(NamedTuple):
    seconds: float
    """Of CPU, adaptation included."""
    draws: dict[str, np.ndarray]

    @property
    def rate(self) -> float:
        """The worst bulk ESS per CPU second."""
        return min(diagnose(values).ess_bulk for values in self.draws.values()) / self.seconds


def _r_dump(values: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        return (
            f'"{value}"' if isinstance(value, str) else f"c({','.join(map(str, np.ravel(value)))})"
        )

    return "".join(f'"{name}" <- {text(value)}\n' for name, value in values.items())


def jags(sample: Sample, model: str, seed: int, draws: int = 2500, *, centred: bool = False) -> Run:
    """`centred` gives μ at the sample's mean F, not at z = 0 as in the paper. It mixes better."""
    objects = sample.objects
    data = {"n": objects.n, "x": objects.x, "y": objects.y, "F": objects.F, "zero": 0 * objects.x}
    data |= {"x_variance": objects.x_error**2, "y_variance": objects.y_error**2}
    data["F0"] = objects.F.mean() if centred else 0
    start = _START | {"X": objects.x, "Y": objects.y}
    starts = [start | {".RNG.name": "base::Mersenne-Twister"} for _ in range(CHAINS)]
    for chain, own in enumerate(starts):
        own[".RNG.seed"] = CHAINS * seed + chain + 1
        if model == "7":
            own |= {"gamma": 0, "gamma_sigma": 0, "beta_break": 3, "knot": -0.6 + 0.25 * chain}
    watched = [name for name in starts[0] if name not in ("X", "Y") and not name.startswith(".")]
    script = ["load glm", "model in model.bug", "data in data.R", f"compile, nchains({CHAINS})"]
    script += [f"parameters in start{chain}, chain({chain + 1})" for chain in range(CHAINS)]
    script += ["initialize", "adapt 200", "update 100", *(f"monitor {name}" for name in watched)]
    files = {f"start{chain}": _r_dump(own) for chain, own in enumerate(starts)} | {
        "model.bug": _JAGS_MODEL % _JAGS_PARTS[model],
        "data.R": _r_dump(data | {"cut": sample.selector.x_low}),
        "script": "\n".join([*script, f"update {draws}", "coda *\n"]),
    }
    with tempfile.TemporaryDirectory() as name:
        folder, before = Path(name), os.times()
        for file, text in files.items():
            (folder / file).write_text(text)
        subprocess.run(["jags", "script"], cwd=folder, check=True, capture_output=True)
        after = os.times()
        chains = [np.loadtxt(folder / f"CODAchain{k + 1}.txt")[:, 1] for k in range(CHAINS)]
    columns = np.reshape(chains, (CHAINS, len(watched), draws)).swapaxes(0, 1)
    return Run(sum(after[2:4]) - sum(before[2:4]), dict(zip(watched, columns, strict=True)))


def _marginal_line(x: Any, y: Any, x_variance: Any, y_variance: Any, F: Any) -> None:
    """As in roxy, there is no term for the cut, which makes this baseline the quicker."""
    alpha = numpyro.sample("alpha", dist.Uniform(40, 50))
    mu = numpyro.sample("mu", dist.Uniform(-2, 1))
    beta, gamma_mu = (numpyro.sample(name, dist.Cauchy()) for name in ("beta", "gamma_mu"))
    scatter, width = (
        1 / numpyro.sample(name, dist.Gamma(1e-4, 1e-4)) for name in ("tau", "tau_mu")
    )
    mean, of_x = mu + gamma_mu * F, width + x_variance
    numpyro.sample("x", dist.Normal(mean, jnp.sqrt(of_x)), obs=x)
    of_y = scatter + y_variance + beta**2 * width * x_variance / of_x
    expected = alpha + beta * (mean + width / of_x * (x - mean))
    numpyro.sample("y", dist.Normal(expected, jnp.sqrt(of_y)), obs=y)


@cache
def _compiled_nuts() -> Callable[..., Any]:
    def chain(key: Any, *data: Any) -> Any:
        start = init_to_value(values=_START)
        kernel = NUTS(_marginal_line, init_strategy=start)
        mcmc = MCMC(kernel, num_warmup=500, num_samples=2000, progress_bar=False)
        mcmc.run(key, *data)
        return mcmc.get_samples()

    return jax.jit(chain)


def stock_nuts(sample: Sample, seed: int) -> Run:
    objects = sample.objects
    data = (objects.x, objects.y, objects.x_error**2, objects.y_error**2, objects.F)
    first, *keys = jax.random.split(jax.random.PRNGKey(seed), CHAINS + 1)
    jax.block_until_ready(_compiled_nuts()(first, *data))
    start = time.process_time()
    chains = jax.block_until_ready([_compiled_nuts()(key, *data) for key in keys])
    seconds = time.process_time() - start
    return Run(seconds, {name: np.array([chain[name] for chain in chains]) for name in chains[0]})
