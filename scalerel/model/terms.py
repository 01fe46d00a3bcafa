"""The terms of `scalerel.model.quadrature`, worked out once for a sample.

Arrays here have the axes (object, node in X, node in x's error, step in y), or the first of them.
`detail` multiplies every count of nodes.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from scalerel.model.relation import Array
from scalerel.sample.objects import Objects, trend
from scalerel.selection.function import Selector, product
from scalerel.selection.steps import Steps, condense, join, measured_steps, pool, times_true

Terms = dict[str, Array]
"""Arrays of shape (terms, objects), and some of shape (objects,)."""

_BLOCK = 32
REACH = 6.0
"""How many errors from its measured value an object's true X is looked for."""


def density_terms(
    objects: Objects,
    selector: Selector,
    detail: int,
    chosen: np.ndarray,
    window: tuple[np.ndarray, np.ndarray] | None = None,
) -> Terms:
    """For the `chosen` objects' own (x, y), with any of `selector` that does not factor out."""
    low, high = window or (objects.x - REACH * objects.x_error, objects.x + REACH * objects.x_error)
    count, span = 24 * detail, _span(objects)

    def of_block(rows: np.ndarray) -> Terms:
        block = objects.take(rows[:, None])
        cell = (high - low)[rows, None] / count
        X = low[rows, None] + cell * (np.arange(count) + 0.5)
        error = block.x - X
        weight = cell * np.exp(-0.5 * (error / block.x_error) ** 2) / block.x_error
        follows = block.error_slope * error
        steps = _detections(block, selector, X, follows, rows, detail)
        if objects.upper_limit.any():
            limits = _limits(block, selector, X, follows, rows, span, detail)
            steps = _by_row(block.upper_limit[..., None], limits, steps)
        return _flatten(X, cell, weight / np.sqrt(2 * np.pi), steps)

    terms = _in_blocks(of_block, objects, chosen, detail)
    if objects.upper_limit.any():
        terms["upper_limit"] = objects.upper_limit[chosen]
    return terms


def _detections(
    block: Objects,
    selector: Selector,
    X: np.ndarray,
    follows: np.ndarray,
    rows: np.ndarray,
    detail: int,
) -> Steps:
    """A Gaussian in true Y: the measurement, times the selection on true values."""
    centre, variance = (block.y - follows)[..., None], block.y_own_variance[..., None]
    if not selector.true:
        return Steps(np.ones(1), centre, variance).broadcast()
    offsets = np.linspace(-5, 5, 20 * detail + 1)
    weights = np.exp(-(offsets**2) / 2)
    Y = centre + np.sqrt(variance) * offsets
    chance = product(selector.true, X[..., None], Y, rows[:, None, None])
    # A Gaussian times a smooth selection is close to one Gaussian, in its tails too.
    return pool(Steps(chance * weights / weights.sum(), Y, np.zeros(1)), 1)


def _limits(
    block: Objects,
    selector: Selector,
    X: np.ndarray,
    follows: np.ndarray,
    rows: np.ndarray,
    span: tuple[float, float],
    detail: int,
) -> Steps:
    """Steps that fall with Y: the chance of a selected y below the limit."""
    index, x, ceiling = rows[:, None, None], block.x[..., None], block.y[..., None]
    steps = measured_steps(selector, x, index, ceiling, span, detail)
    variance = steps.variance + block.y_own_variance[..., None]
    steps = Steps(steps.weight, steps.centre - follows[..., None], variance).broadcast()
    steps = times_true(steps, selector, X[..., None], index, span, detail)
    # The weights sum to zero, so the rising steps equal minus their mirror images.
    return steps._replace(weight=-steps.weight)


def _by_row(condition: np.ndarray, chosen: Steps, otherwise: Steps) -> Steps:
    parts = ((condition, chosen), (~condition, otherwise))
    return join([steps._replace(weight=steps.weight * applies) for applies, steps in parts])


def selection_terms(
    objects: Objects, selector: Selector, detail: int, chosen: np.ndarray, *, kinked: bool
) -> tuple[Terms, np.ndarray]:
    """For the chance that an object with each one's redshift and errors is selected.

    With them come the indices of the terms at the lowest and the highest X.
    """
    everyone, count = np.arange(objects.n), (48 if kinked else 32) * detail
    levels = [
        step.threshold(np.full(objects.n, objects.x.mean()), everyone) for step in selector.steps
    ]
    typical = trend(objects.x, objects.F, *levels)
    # With few objects a trend can fit too well to say how wide the population is.
    spread, span = max(typical.spread, float(np.std(objects.x)) / 3), _span(objects)
    objects = objects._replace(x_error=np.maximum(objects.x_error, 1e-3 * spread))
    smooth = not (selector.measured or objects.correlation.any())
    single = len(selector.steps) == 1
    simple = smooth and (single or not any(step.upper for step in selector.steps))
    kept_steps = 2 * detail - single if simple else 7 * detail

    def of_block(rows: np.ndarray) -> Terms:
        block, low, high = objects.take(rows[:, None]), selector.x_low[rows], selector.x_high[rows]
        X, cell = _spread_nodes(
            np.clip(typical.fitted[rows], low, high)[:, None],
            spread,
            (low[:, None], high[:, None]),
            block.x_error,
            count,
        )
        least, most = ((bound[:, None] - X) / block.x_error for bound in (low, high))
        inside, errors, shares = _truncated_normal_rule(least, most, 2 + detail)
        errors = (errors * block.x_error[..., None])[..., None]
        index = rows[:, None, None, None]
        steps = measured_steps(selector, X[..., None, None] + errors, index, np.inf, span, detail)
        steps = Steps(
            steps.weight * shares[..., None],
            steps.centre - block.error_slope[..., None, None] * errors,
            steps.variance + block.y_own_variance[..., None, None],
        ).merge_last_axes()
        steps = condense(steps, kept_steps)
        steps = times_true(steps, selector, X[..., None], index[..., 0], span, detail)
        return _flatten(X, cell, cell * inside, steps) | {"finest": 0.4 * np.median(cell, axis=1)}

    terms = _in_blocks(of_block, objects, chosen, detail)
    return terms, np.flatnonzero(np.isin(np.arange(len(terms["X"])) % count, (0, count - 1)))


def _spread_nodes(
    centre: np.ndarray,
    spread: float,
    cuts: tuple[np.ndarray, np.ndarray],
    error: np.ndarray,
    count: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Midpoint nodes and cells, dense where objects are selected and at the edge of each cut."""
    crowds = [(1.0, centre, 2 * spread)]
    for edge in (cut for cut in cuts if np.isfinite(cut).all()):
        crowds += [(0.35, edge, np.minimum(error, 2 * spread)), (-0.35, edge, 2 * spread)]

    def stretched(X: np.ndarray) -> np.ndarray:
        return np.asarray(sum(pull * np.arcsinh((X - at) / width) for pull, at, width in crowds))

    def density(X: np.ndarray) -> np.ndarray:
        return np.asarray(sum(pull / np.hypot(X - at, width) for pull, at, width in crowds))

    reach = 12 * spread + 2 * error
    low = np.maximum(centre - reach, cuts[0] - 5.5 * error)
    high = np.minimum(centre + reach, cuts[1] + 5.5 * error)
    step = (stretched(high) - stretched(low)) / count
    wanted = stretched(low) + step * (np.arange(count) + 0.5)
    X = (low + high) / 2 + 0 * wanted
    for halving in range(2, 4 + int(np.log2(np.max((high - low) / error)))):
        X -= np.sign(stretched(X) - wanted) * (high - low) / 2**halving
    for _ in range(3):
        X -= (stretched(X) - wanted) / density(X)
    return X, step / density(X)


def _truncated_normal_rule(
    low: np.ndarray, high: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The mass of a unit normal between the bounds, and Gauss's nodes and weights for it."""
    mass = np.where(low > -high, ndtr(-low) - ndtr(-high), ndtr(high) - ndtr(low))
    first = np.maximum(low, np.minimum(high, 0) - 5)[..., None]
    last = np.minimum(high, np.maximum(low, 0) + 5)[..., None]
    points, weights = np.polynomial.legendre.leggauss(20)
    points = (first + last) / 2 + (last - first) / 2 * points
    weights = weights * np.exp(-(points**2) / 2)
    # Lanczos' recurrence gives the Jacobi matrix, whose eigenvalues are the nodes.
    jacobi = np.zeros((*mass.shape, count, count))
    previous, current = 0.0, np.sqrt(weights / weights.sum(-1, keepdims=True))
    for k in range(count):
        jacobi[..., k, k] = (points * current**2).sum(-1)
        following = (points - jacobi[..., k, k, None]) * current - previous
        if k + 1 < count:
            norm = np.linalg.norm(following, axis=-1, keepdims=True) + 1e-300
            jacobi[..., k + 1, k] = norm[..., 0]
            previous, current = norm * current, following / norm
    nodes, vectors = np.linalg.eigh(jacobi)
    return mass, nodes, vectors[..., 0, :] ** 2


def _span(objects: Objects) -> tuple[float, float]:
    margin = 2 * float(np.std(objects.y))
    return float(objects.y.min()) - margin, float(objects.y.max()) + margin


def _flatten(X: np.ndarray, cell: np.ndarray, weight: np.ndarray, steps: Steps) -> Terms:
    steps = steps._replace(weight=steps.weight * weight[..., None]).broadcast()
    fields = {"X": X[..., None], "cell": cell[..., None], **steps._asdict()}
    used = np.abs(steps.weight).max(axis=(0, 1)) > 0
    shape = steps.weight.shape
    return {
        name: np.broadcast_to(values, shape)[..., used].transpose(2, 1, 0).reshape(-1, len(X))
        for name, values in fields.items()
    }


def _in_blocks(
    of_block: Callable[[np.ndarray], Terms], objects: Objects, chosen: np.ndarray, detail: int
) -> Terms:
    """Blocks keep the work in cache. Any with fewer terms is filled up with terms of no weight."""
    size = max(_BLOCK // detail**2, 2)
    starts = range(size, len(chosen), size)
    blocks = [of_block(rows) for rows in np.split(chosen, starts)]
    most = max(len(block["X"]) for block in blocks)
    for block in blocks:
        if missing := most - len(block["X"]):
            for name in (name for name, values in block.items() if values.ndim == 2):
                mode = "constant" if name == "weight" else "edge"
                block[name] = np.pad(block[name], ((0, missing), (0, 0)), mode)  # type: ignore[call-overload]
    names = list(blocks[0])
    joined = {name: np.concatenate([block.pop(name) for block in blocks], -1) for name in names}
    return joined | {"F": objects.F[chosen]}
