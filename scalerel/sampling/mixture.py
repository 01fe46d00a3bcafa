"""A mixture of multivariate Student-t distributions, fitted to weighted points."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import gammaln

FREEDOM = 9.0
_GUARD_FREEDOM = 3.0
_GUARD_WEIGHT = 0.06


@dataclass(frozen=True)
class Mixture:
    weights: np.ndarray
    centres: np.ndarray
    """Shape (components, dimension)."""
    scales: np.ndarray
    """Shape (components, dimension, dimension)."""
    freedom: np.ndarray

    @classmethod
    def of(cls, weights: np.ndarray, centres: np.ndarray, scales: np.ndarray) -> "Mixture":
        return cls(weights / weights.sum(), centres, scales, np.full(len(weights), FREEDOM))

    @cached_property
    def _roots(self) -> np.ndarray:
        return np.linalg.cholesky(self.scales)

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """The overall centre and scale matrix."""
        centre = self.weights @ self.centres
        gaps = self.centres - centre
        between = gaps[:, :, None] * gaps[:, None, :]
        return centre, np.tensordot(self.weights, self.scales + between, 1)

    def guarded(self, roaming: np.ndarray) -> "Mixture":
        """With one more component, wide and heavy-tailed, which finds what the others miss."""
        centre, scale = self.moments()
        return Mixture(
            np.append(self.weights * (1 - _GUARD_WEIGHT), _GUARD_WEIGHT),
            np.vstack([self.centres, centre]),
            np.concatenate([self.scales, [1.5 * scale + np.diag(roaming**2)]]),
            np.append(self.freedom, _GUARD_FREEDOM),
        )

    def stretched_back_to(self, before: "Mixture") -> "Mixture":
        """Wider along the way that it has just come, so that a long journey gathers speed."""
        steps = self.centres - before.centres
        return replace(self, scales=self.scales + steps[:, :, None] * steps[:, None, :])

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        pieces = []
        for k, size in enumerate(rng.multinomial(count, self.weights)):
            stretch = np.sqrt(self.freedom[k] / rng.chisquare(self.freedom[k], (size, 1)))
            noise = rng.standard_normal((size, self.centres.shape[1]))
            pieces.append(self.centres[k] + stretch * (noise @ self._roots[k].T))
        return np.concatenate(pieces)[rng.permutation(count)]

    def _components(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Weighted log densities and squared distances, each of shape (components, points)."""
        dimension, freedom = points.shape[1], self.freedom[:, None]
        distances = np.empty((len(self.weights), len(points)))
        for k, whitening in enumerate(np.linalg.inv(self._roots)):
            white = whitening @ points.T - (whitening @ self.centres[k])[:, None]
            distances[k] = np.einsum("ij,ij->j", white, white)
        log_root = np.log(np.diagonal(self._roots, axis1=1, axis2=2)).sum(axis=1)
        power = (freedom + dimension) / 2
        constant = gammaln(power) - gammaln(freedom / 2) - dimension / 2 * np.log(np.pi * freedom)
        constant += (np.log(self.weights) - log_root)[:, None]
        return constant - power * np.log(1 + distances / freedom), distances

    def log_density(self, points: np.ndarray) -> np.ndarray:
        pieces = []
        for at in range(0, len(points), 4096):
            logs = self._components(points[at : at + 4096])[0]
            top = logs.max(axis=0)
            pieces.append(top + np.log(np.exp(logs - top).sum(axis=0)))
        return np.concatenate(pieces)

    def _shares(self, points: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logs, distances = self._components(points)
        shares = np.exp(logs - logs.max(axis=0))
        return shares * (weights / shares.sum(axis=0)), distances

    def refitted(self, points: np.ndarray, weights: np.ndarray, rounds: int) -> "Mixture":
        """By expectation–maximisation. `weights` sum to 1."""
        mixture, dimension, effective = self, points.shape[1], 1 / (weights @ weights)
        columns = np.ascontiguousarray(points.T)
        for _ in range(rounds):
            shares, distances = mixture._shares(columns.T, weights)
            masses = shares.sum(axis=1) + 1e-300
            pulls = shares * (FREEDOM + dimension) / (FREEDOM + distances)
            # A component that rests on few points mostly keeps what it had.
            counts = masses**2 / (np.einsum("kn,kn->k", shares, shares) + 1e-300)
            trust = counts / (counts + dimension)
            centres, scales = self.centres.copy(), self.scales.copy()
            for k, pull in enumerate(pulls):
                centre = columns @ pull / (pull.sum() + 1e-300)
                gaps = (columns - centre[:, None]) * np.sqrt(pull / masses[k])
                if masses[k] * effective > 1:
                    centres[k] = centre
                    scales[k] += trust[k] * (gaps @ gaps.T - scales[k])
            mixture = Mixture.of(masses + 0.01 / len(masses), centres, scales)
        return mixture

    def grown(self, points: np.ndarray, weights: np.ndarray, size: int) -> "Mixture":
        """With its least Gaussian components split in two, along their worst coordinate."""
        extra = min(size - len(self.weights), len(self.weights))
        if extra <= 0:
            return self
        faults = []
        for share, centre, scale in zip(
            self._shares(points, weights)[0], self.centres, self.scales, strict=True
        ):
            z = np.clip((points - centre) / np.sqrt(np.diag(scale)), -6, 6)
            square = z * z
            mass = share.sum() + 1e-300
            variance = share @ square / mass + 1e-300
            skew = share @ (square * z) / mass / variance**1.5
            kurtosis = share @ (square * square) / mass / variance**2
            faults.append(mass * (skew**2 + (kurtosis - 3.3) ** 2 / 4 + 0.1))
        masses, centres, scales = list(self.weights), list(self.centres), list(self.scales)
        for k in np.argsort(-np.max(faults, axis=1))[:extra]:
            axis = np.argmax(faults[k])
            step = 0.7 * scales[k][axis] / np.sqrt(scales[k][axis, axis])
            masses[k], scales[k] = masses[k] / 2, scales[k] - np.outer(step, step)
            masses.append(masses[k])
            scales.append(scales[k])
            centres.append(centres[k] + step)
            centres[k] = centres[k] - step
        return Mixture.of(np.array(masses), np.array(centres), np.array(scales))
