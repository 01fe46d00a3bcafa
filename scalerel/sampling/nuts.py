"""NUTS on the NumPyro model: the check on the fast sampler, and what it falls back on."""

from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer.hmc import hmc
from numpyro.infer.util import log_density

from scalerel.model.generic import Data, scaling_relation
from scalerel.model.relation import Array
from scalerel.sampling.adaptation import Adaptation
from scalerel.sampling.coordinates import Coordinates
from scalerel.sampling.metropolis import metropolis

_WARM_UP = 300
_STRIDE = 5
"""NUTS steps between jumps."""
_JUMP = 64


def _potential(
    coordinates: Coordinates, data: Data, power: Array, centre: Array, root: Array
) -> Any:
    def energy(white: Array) -> Array:
        sites, log_jacobian = coordinates.place(centre + root @ white)
        arguments = (coordinates.hyperprior, data, power)
        return -log_density(scaling_relation, arguments, {}, sites)[0] - log_jacobian

    return energy


@partial(jax.jit, static_argnames="steps")
def _advance(
    state: Any, white: Array, key: Array, arguments: tuple, steps: int
) -> tuple[Any, Array]:
    """`steps` draws from `white` on; a `state` of None begins a chain."""
    initialise, step = hmc(potential_fn_gen=_potential, algo="NUTS")
    fresh = initialise(
        white,
        _WARM_UP,
        step_size=0.3,
        adapt_mass_matrix=False,
        target_accept_prob=0.85,
        max_tree_depth=8,
        model_args=arguments,
        rng_key=key,
    )
    if state is None:
        return fresh, white
    state = state._replace(z=fresh.z, z_grad=fresh.z_grad, potential_energy=fresh.potential_energy)

    def one(state: Any, _: None) -> tuple[Any, Array]:
        state = step(state, arguments)
        return state, state.z

    return jax.lax.scan(one, state, length=steps)


class Chains:
    """Four chains. With `jumps`, independence proposals between steps carry them across modes."""

    def __init__(self, adaptation: Adaptation, starts: np.ndarray, *, jumps: bool) -> None:
        self.adaptation, self.target, self.jumps = adaptation, adaptation.target, jumps
        self.centre, scale = adaptation.mixture.moments()
        self.root = np.linalg.cholesky(scale)
        model = (self.target.coordinates, Data.of(self.target.likelihood), self.target.power)
        self.arguments = jax.device_put((*model, self.centre, self.root))
        self.key = jax.random.PRNGKey(adaptation.rng.integers(2**31))
        self.points = starts.copy()
        self.states = [
            _advance(None, self._white(point), key, self.arguments, 0)[0]
            for point, key in zip(starts, jax.random.split(self.key, len(starts)), strict=True)
        ]
        self.extend(_WARM_UP)

    def _white(self, point: np.ndarray) -> Array:
        return jnp.asarray(np.linalg.solve(self.root, point - self.centre))

    def extend(self, count: int) -> np.ndarray:
        """The next draws, of shape (chains, count, dimension)."""
        pieces = []
        for _ in range(0, count, _STRIDE):
            self.target.tick()
            whites = []
            for k, point in enumerate(self.points):
                self.states[k], white = _advance(
                    self.states[k], self._white(point), self.key, self.arguments, _STRIDE
                )
                whites.append(white)
            pieces.append(self.centre + np.array(whites) @ self.root.T)
            self.points = pieces[-1][:, -1].copy()
            if self.jumps:
                self._jump()
        return np.concatenate(pieces, axis=1)[:, :count]

    def _jump(self) -> None:
        proposal, rng = self.adaptation.proposal, self.adaptation.rng
        offers = proposal.draw(rng, len(self.points) * _JUMP).reshape(len(self.points), _JUMP, -1)
        offers[:, 0] = self.points
        flat = offers.reshape(-1, offers.shape[-1])
        log_weights = (self.target(flat).posterior - proposal.log_density(flat)).reshape(-1, _JUMP)
        for k, weights in enumerate(log_weights):
            self.points[k] = offers[k, metropolis(weights, rng)[-1]]
