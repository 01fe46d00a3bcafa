"""The one simulator: new measurements of objects with given redshifts, errors and selection."""

import numpy as np

from scalerel.model.relation import Relation, Theta
from scalerel.sample.objects import Objects, trend
from scalerel.selection.function import Selector

_TRIES = 6
_CHAIN = 60
_LONGEST_CHAIN = 20_000
_MOST_AT_ONCE = 20_000


def replicate(
    objects: Objects, selector: Selector, theta: Theta, rng: np.random.Generator
) -> list[Objects]:
    """One catalogue for each draw in `theta`, which may also hold `degrees_of_freedom`."""
    count = len(theta["alpha"])
    draws, rows = np.divmod(np.arange(count * objects.n), objects.n)
    simulator = _Simulator(objects, selector, theta, rng)
    pieces = [
        simulator.selected(draws[at : at + _MOST_AT_ONCE], rows[at : at + _MOST_AT_ONCE])
        for at in range(0, len(rows), _MOST_AT_ONCE)
    ]
    x, y = np.concatenate(pieces, axis=1).reshape(2, count, objects.n)
    mocks = [objects._replace(x=x[k], y=y[k]) for k in range(count)]
    return [_censored(mock, objects, rng) for mock in mocks] if objects.upper_limit.any() else mocks


class _Simulator:
    def __init__(
        self, objects: Objects, selector: Selector, theta: Theta, rng: np.random.Generator
    ) -> None:
        self.objects, self.selector, self.theta, self.rng = objects, selector, theta, rng
        self.typical = trend(objects.x, objects.F)

    def selected(self, draws: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Measured x and y, shape (2, len(rows)): by rejection while that is quick."""
        found, waiting = np.empty((2, len(rows))), np.arange(len(rows))
        for _ in range(_TRIES):
            relation, own = self._at(draws[waiting], rows[waiting])
            measured, chance = self._observe(
                relation, own, self._true_x(relation, own), rows[waiting]
            )
            kept = self.rng.random(len(waiting)) < chance
            found[:, waiting[kept]], waiting = measured[:, kept], waiting[~kept]
            if not len(waiting):
                return found
        found[:, waiting] = self._by_chain(draws[waiting], rows[waiting])
        return found

    def _at(self, draws: np.ndarray, rows: np.ndarray) -> tuple[Relation, Objects]:
        own = self.objects.take(rows)
        return Relation({name: values[draws] for name, values in self.theta.items()}, own.F), own

    def _true_x(self, relation: Relation, own: Objects) -> np.ndarray:
        noise = self.rng.standard_normal(own.n)
        if not relation.population:
            return own.x + own.x_error * noise
        X, pick = np.zeros(own.n), self.rng.random(own.n)
        for part in relation.population:
            X = np.where(pick >= 0, part.mean + part.sd * noise, X)
            pick = pick - part.weight
        return X

    def _observe(
        self, relation: Relation, own: Objects, X: np.ndarray, rows: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        rng, theta = self.rng, relation.theta
        mean, variance = relation.at(X)
        freedom = theta.get("degrees_of_freedom")
        noise = rng.standard_normal(own.n) if freedom is None else rng.standard_t(freedom)
        Y = mean + np.sqrt(variance) * noise
        error = own.x_error * rng.standard_normal(own.n) if relation.population else own.x - X
        x = X + error
        if "sigma_x" in theta:
            x += theta["sigma_x"] * rng.standard_normal(own.n)
        y = Y + own.error_slope * error + np.sqrt(own.y_own_variance) * rng.standard_normal(own.n)
        return np.stack([x, y]), self.selector.chance(x, y, X, Y, rows)

    def _by_chain(self, draws: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Where few are selected: a Metropolis chain each, with X proposed like the data."""
        relation, own = self._at(draws, rows)
        low, high = self.selector.x_low[rows], self.selector.x_high[rows]
        centre = np.clip(self.typical.fitted[rows], low, high)
        spread = 0.65 * np.hypot(self.typical.spread, own.x_error / 2)
        found, level = np.empty((2, own.n)), np.zeros(own.n)
        for step in range(_LONGEST_CHAIN):
            if step >= _CHAIN and level.all():
                return found
            uniform = self.rng.random(own.n)
            X = centre + spread * np.log(uniform / (1 - uniform))
            measured, chance = self._observe(relation, own, X, rows)
            weight = chance * relation.population_density(X) / (uniform * (1 - uniform))
            moves = weight > level * self.rng.random(own.n)
            found, level = np.where(moves, measured, found), np.where(moves, weight, level)
        raise ArithmeticError("These parameters give almost no object that passes the selection.")


def _censored(mock: Objects, real: Objects, rng: np.random.Generator) -> Objects:
    """Give each object a limit, as deep about the trend as those of real objects of like x."""
    height, slope = trend(real.y, real.x, use=~real.upper_limit).coefficients
    centre = real.x[~real.upper_limit].mean()
    depths = real.y - height - slope * (real.x - centre)
    edges = np.quantile(real.x, np.linspace(0, 1, int(np.clip(real.n // 30, 1, 12)) + 1)[1:-1])
    limits = height + slope * (mock.x - centre)
    for band in range(len(edges) + 1):
        like, own = (np.flatnonzero(np.searchsorted(edges, x) == band) for x in (real.x, mock.x))
        order = like[np.argsort(-depths[like])]
        # Kaplan–Meier from the top down: a detection only shows that its limit lay lower still.
        lower_still = np.cumprod(1 - real.upper_limit[order] / np.arange(len(order), 0, -1))
        picks = np.searchsorted(-lower_still, -rng.random(len(own)))
        limits[own] += np.append(depths[order], -np.inf)[picks]
    return mock._replace(y=np.maximum(mock.y, limits), upper_limit=mock.y < limits)
