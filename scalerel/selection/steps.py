"""Any selection in y as a short sum of Gaussian steps, whose mean under a Gaussian is exact."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from scalerel.selection.function import Selector, product

FAR_BELOW = -1e6


class Steps(NamedTuple):
    """Σ weight × Φ((Y − centre) / √variance) over the last axis."""

    weight: np.ndarray
    centre: np.ndarray
    variance: np.ndarray

    def broadcast(self) -> "Steps":
        return Steps(*np.broadcast_arrays(*self))

    def merge_last_axes(self) -> "Steps":
        return Steps(*(part.reshape(*part.shape[:-2], -1) for part in self.broadcast()))


def join(parts: list[Steps]) -> Steps:
    shape = np.broadcast_shapes(*(field.shape[:-1] for part in parts for field in part))
    fields = zip(*(part.broadcast() for part in parts), strict=True)
    return Steps(
        *(
            np.concatenate([np.broadcast_to(f, (*shape, f.shape[-1])) for f in field], axis=-1)
            for field in fields
        )
    )


def pool(steps: Steps, count: int) -> Steps:
    """Runs of neighbouring steps, of weights ≥ 0, as `count` with the same first two moments."""
    weight, centre, variance = steps.broadcast()
    if weight.shape[-1] <= count:
        return Steps(weight, centre, variance)
    # The cube root gives the tails, where a steep population is, runs of their own.
    size = np.cbrt(weight)
    reached = np.cumsum(size, axis=-1)
    run = ((reached - size / 2) / (reached[..., -1:] + 1e-300) * count).astype(int)
    lead = weight.shape[:-1]
    run = np.minimum(run, count - 1) + count * np.arange(np.prod(lead)).reshape(*lead, 1)

    def summed(values: np.ndarray) -> np.ndarray:
        return np.bincount(run.ravel(), values.ravel(), count * int(np.prod(lead)))

    total = summed(weight)
    share = weight / (total[run] + 1e-300)
    mean = summed(share * centre)
    spread = summed(share * (variance + (centre - mean[run]) ** 2))
    return Steps(*(part.reshape(*lead, count) for part in (total, mean, np.maximum(spread, 1e-14))))


def trace(
    chance: Callable[[np.ndarray, np.ndarray], np.ndarray],
    start: np.ndarray,
    end: np.ndarray,
    span: tuple[float, float],
    detail: int,
) -> Steps:
    """The steps of `chance(y, spacing)` between `start` and `end`, outside which it is zero.

    Either may be infinite; `span` is the range of y beyond which `chance` is taken as constant.
    """
    # The far end of a very wide step would spoil the steps that it is pooled with.
    start = np.where(start < 2 * span[0] - span[1], -np.inf, start)
    end = np.where(end > 2 * span[1] - span[0], np.inf, end)
    first = np.maximum(start, np.minimum(span[0], end - 1e-3))
    last = np.maximum(np.minimum(end, np.maximum(span[1], first + 1e-3)), first)
    points = 128 * detail
    spacing = (last - first) / points
    y = first + spacing * np.arange(points + 1)
    values = chance(y, spacing) * (end > start)
    rise, middle, sharp = np.diff(values), y[..., 1:] - spacing / 2, np.zeros(1)
    parts = [Steps(values[..., :1], np.maximum(start, FAR_BELOW), sharp)]
    for sign, count in ((1, 7), (-1, 4)):
        if (sign * rise > 1e-9).any():
            runs = pool(Steps(np.maximum(sign * rise, 0), middle, sharp), count * detail)
            # Sheppard's correction, for having put each rise at the middle of its cell.
            variance = np.maximum(runs.variance - spacing**2 / 12, 0)
            parts.append(Steps(sign * runs.weight, runs.centre, variance))
    if np.isfinite(end).any():
        parts.append(Steps(-values[..., -1:], np.minimum(end, -FAR_BELOW), sharp))
    return join(parts)


def measured_steps(
    selector: Selector,
    x: np.ndarray,
    rows: np.ndarray,
    ceiling: np.ndarray | float,
    span: tuple[float, float],
    detail: int,
) -> Steps:
    """The selection on measured y below `ceiling`, at each x, whose last axis has length 1."""
    start, end = np.full(rows.shape, -np.inf), np.broadcast_to(ceiling, rows.shape)
    only = selector.steps[0] if len(selector.steps) == 1 else None
    if only and not (selector.measured or np.isfinite(end).any()):
        rising = Steps(np.ones(1), only.threshold(x, rows), np.full(1, only.width**2)).broadcast()
        always = Steps(np.ones(1), np.full(1, FAR_BELOW), np.zeros(1))
        return join([always, rising._replace(weight=-rising.weight)]) if only.upper else rising
    for step in selector.steps:
        if step.upper:
            end = np.minimum(end, step.threshold(x, rows) + 7 * step.width)
        else:
            start = np.maximum(start, step.threshold(x, rows) - 7 * step.width)

    def chance(y: np.ndarray, spacing: np.ndarray) -> np.ndarray:
        values = product(selector.measured, x, y, rows)
        for step in selector.steps:
            if step.width:
                values = values * step.chance(x, y, rows, spacing / 2)
        return values

    return trace(chance, start, end, span, detail)


def times_true(
    steps: Steps,
    selector: Selector,
    X: np.ndarray,
    rows: np.ndarray,
    span: tuple[float, float],
    detail: int,
) -> Steps:
    """`steps` in true Y, times the part of the selection that takes true values."""
    if not selector.true:
        return steps

    def chance(Y: np.ndarray, spacing: np.ndarray) -> np.ndarray:
        values = np.zeros(1)
        for k in range(steps.weight.shape[-1]):
            weight, centre, variance = (part[..., k, None] for part in steps)
            width = np.maximum(np.sqrt(variance), spacing / 2)
            values = values + weight * ndtr((Y - centre) / width)
        return values * product(selector.true, X, Y, rows)

    unbounded = np.full(rows.shape, np.inf)
    return trace(chance, -unbounded, unbounded, span, detail)


def condense(steps: Steps, count: int) -> Steps:
    """At most `count` rising and `count` falling steps, and one for what is selected at any y."""
    weight, centre, variance = steps.broadcast()
    if weight.shape[-1] <= count:
        return Steps(weight, centre, variance)
    order = np.argsort(centre, axis=-1)
    weight, centre, variance = (
        np.take_along_axis(a, order, -1) for a in (weight, centre, variance)
    )
    always = centre < FAR_BELOW / 2
    kinds = [(1, weight * always, 1), (1, weight * ~always, count), (-1, weight, (count + 1) // 2)]
    parts = []
    for sign, among, most in kinds:
        if (sign * among > 1e-12).any():
            runs = pool(Steps(np.maximum(sign * among, 0), centre, variance), most)
            parts.append(runs._replace(weight=sign * runs.weight))
    return join(parts or [Steps(weight[..., :1] * 0, centre[..., :1], variance[..., :1])])
