"""A posterior, or a tempered one, as a density over the sampler's coordinates."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import numpy as np
from numpyro.infer.util import log_density

from scalerel.model.generic import hyperparameters
from scalerel.model.likelihood import Likelihood
from scalerel.model.relation import Array, Theta
from scalerel.model.tiles import batches
from scalerel.sampling.coordinates import Coordinates, chart

BATCH = 1024


class Densities(NamedTuple):
    posterior: np.ndarray
    """ln (prior × likelihood^power × Jacobian)."""
    likelihood: np.ndarray


@jax.jit
def _place(coordinates: Coordinates, points: Array) -> tuple[Theta, Array]:
    def one(u: Array) -> tuple[Theta, Array]:
        sites, log_jacobian = coordinates.place(u)
        log_prior, _ = log_density(hyperparameters, (coordinates.hyperprior,), {}, sites)
        return coordinates.hyperprior.reported(sites), log_prior + log_jacobian

    return jax.vmap(one, in_axes=1)(points)


class Target:
    """Points have the shape (count, dimension)."""

    def __init__(
        self, likelihood: Likelihood, own_priors: set[str], power: float, tick: Callable[[], None]
    ) -> None:
        self.likelihood, self.spec, self.power, self.tick = likelihood, likelihood.spec, power, tick
        self.coordinates, self.start = chart(likelihood.objects, self.spec, own_priors, power)
        self._on_device = jax.device_put(self.coordinates)

    def _placed(self, points: np.ndarray) -> tuple[Theta, np.ndarray]:
        placed = [_place(self._on_device, batch) for batch in batches(points.T, BATCH)]
        return jax.tree.map(lambda *parts: np.concatenate(parts)[: len(points)], *placed)

    def parameters(self, points: np.ndarray) -> Theta:
        """The free parameters, as they are reported."""
        free = self._placed(points)[0]
        return {name: free[name] for name in self.spec.priors}

    def theta(self, points: np.ndarray) -> Theta:
        with np.errstate(all="ignore"):
            return self.spec.theta(self.parameters(points))

    def __call__(self, points: np.ndarray) -> Densities:
        # Pieces small enough that progress, and a request to stop, get through on a large sample.
        size = BATCH * int(np.clip(10_000 // self.likelihood.objects.n, 1, 8))
        pieces = [self._evaluate(points[at : at + size]) for at in range(0, len(points), size)]
        return Densities(*np.concatenate(pieces, axis=1))

    def _evaluate(self, points: np.ndarray) -> Densities:
        self.tick()
        free, log_prior = self._placed(points)
        with np.errstate(all="ignore"):
            log_likelihood = self.likelihood.total(self.spec.theta(free))
            posterior = log_prior + self.power * log_likelihood
        return Densities(np.where(np.isfinite(posterior), posterior, -np.inf), log_likelihood)
