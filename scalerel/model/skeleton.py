"""A few weighted objects whose selection terms stand for those of the whole sample.

The selection integral varies smoothly from object to object, so near the posterior its matrix over
(objects, draws) has a low rank. Its cost then no longer grows with the sample. `Likelihood` checks
the sum against the full one, and enlarges the skeleton if they differ.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import nnls


class Skeleton(NamedTuple):
    rows: np.ndarray
    weights: np.ndarray
    """Never negative, so that far from the pilot draws it still acts like a sample."""
    offset: float
    centre: np.ndarray
    """Each object's typical value."""
    loadings: np.ndarray
    """Shape (objects, skeleton): each object's departure from `centre`, from the skeleton's."""

    def expand(self, values: np.ndarray, block: slice) -> np.ndarray:
        """The objects in `block`, from the skeleton's `values` of shape (skeleton, draws)."""
        departures = values - self.centre[self.rows, None]
        return self.centre[block, None] + self.loadings[block] @ departures


def find_skeleton(pilot: np.ndarray, size: int) -> Skeleton:
    """`pilot`, of shape (objects, draws), has the exact values at draws like those to come."""
    pilot = pilot[:, np.isfinite(pilot).all(axis=0)]
    centre = np.median(pilot, axis=1)
    departures = pilot - centre[:, None]
    # Far-flung draws must not outvote the typical ones.
    lengths = np.linalg.norm(departures, axis=0)
    departures /= np.maximum(lengths, np.median(lengths) + 1e-300)
    patterns = departures @ np.linalg.eigh(departures.T @ departures)[1][:, 1 - size :]
    patterns = np.linalg.qr(np.column_stack([np.ones(len(pilot)), patterns]))[0].T
    weights = nnls(patterns, patterns.sum(axis=1), maxiter=100 * size)[0]
    rows = np.flatnonzero(weights)
    offset = np.median(pilot.sum(axis=0) - weights[rows] @ pilot[rows])
    loadings = departures @ np.linalg.pinv(departures[rows], rcond=1e-8)
    return Skeleton(rows, weights[rows], float(offset), centre, loadings)
