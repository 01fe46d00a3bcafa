"""Medians, intervals, moments and modes of draws."""

from collections.abc import Collection
from typing import Any

import numpy as np

from scalerel.result import Arrays, Mode

LEVELS = (0.023, 0.1585, 0.5, 0.8415, 0.977)
"""The bounds of the equal-tailed 95.4% and 68.3% intervals, and the median."""
_SMALLEST_SHARE = 0.03
_BINS = 200


def estimate(draws: np.ndarray) -> dict[str, Any]:
    """The fields of an `Estimate`."""
    values = draws.ravel()
    low95, low68, median, high68, high95 = np.quantile(values, LEVELS).tolist()
    mean, sd = float(values.mean()), float(values.std(ddof=1))
    standard = (values - mean) / (sd or 1.0)
    return {
        "median": median,
        "interval68": (low68, high68),
        "interval95": (low95, high95),
        "mean": mean,
        "sd": sd,
        "skewness": float(np.mean(standard * standard * standard)),
    }


def find_modes(draws: np.ndarray, *, logarithmic: bool = False) -> list[Mode]:
    is_low = _below_the_dip(np.log(draws) if logarithmic else draws)
    return [] if is_low is None else _modes(draws, is_low)


def joint_modes(draws: Arrays, logarithmic: Collection[str]) -> dict[str, list[Mode]]:
    """Two places for a break are two solutions, so what differs between them is split alike."""
    own = {name: find_modes(draws[name], logarithmic=name in logarithmic) for name in draws}
    position = next((name for name in ("T_break", "x_break") if own.get(name)), None)
    if position is None:
        return own
    is_low = draws[position] <= np.quantile(draws[position], own[position][0].share)
    found = {}
    for name, values in draws.items():
        low, high = modes = _modes(values, is_low)
        narrower = min(np.ptp(mode.interval68) for mode in modes)
        found[name] = modes if abs(low.median - high.median) > narrower else own[name]
    return found


def _modes(draws: np.ndarray, is_low: np.ndarray) -> list[Mode]:
    return [Mode(share=side.mean(), **estimate(draws[side])) for side in (is_low, ~is_low)]


def _below_the_dip(scaled: np.ndarray) -> np.ndarray | None:
    """None unless the density between its two clearest peaks falls to half the lower one."""
    levels = (0.002, 0.015, 0.1, 0.9, 0.985, 0.998)
    lowest, low, lower, upper, high, highest = np.quantile(scaled, levels)
    if upper == lower:
        return None
    # Wide enough for the smallest mode that counts, but not for a heavy tail.
    reach = 3 * (upper - lower)
    span = np.clip(lower - reach, lowest, low), np.clip(upper + reach, high, highest)
    counts, edges = np.histogram(scaled, _BINS, span)
    # Wide enough that the noise of some thousand effective draws makes no peak.
    width = max(0.06 * (upper - lower) / (edges[1] - edges[0]), 2.0)
    kernel = np.exp(-0.5 * ((np.arange(_BINS) - np.arange(_BINS)[:, None]) / width) ** 2)
    density = kernel @ counts / kernel.sum(axis=1)
    shoulder = np.minimum(
        np.maximum.accumulate(density), np.maximum.accumulate(density[::-1])[::-1]
    )
    below = (np.cumsum(counts) + np.sum(scaled < span[0])) / scaled.size
    counted = np.minimum(below, 1 - below) >= _SMALLEST_SHARE
    significant = (shoulder - density) ** 2 * kernel.sum(axis=1) > 30 * shoulder
    depth = np.where(counted & significant, density / (shoulder + 1e-300), 1.0)
    return None if depth.min() > 0.5 else scaled < edges[np.argmin(depth) + 1]


def derived_draws(every: Arrays, y_scale: float | None, *, self_similar: bool) -> Arrays:
    """`every` has free and fixed parameters. `y_scale` turns 10^α into y's unit, if it has one."""
    derived = {"sigma_ln": every["sigma"] * np.log(10)}
    if y_scale is not None:
        derived = {"normalisation": y_scale * 10 ** np.clip(every["alpha"], -100, 100), **derived}
    if "sigma_break_ratio" in every:
        derived["sigma_break"] = every["sigma"] * every["sigma_break_ratio"]
    if self_similar:
        derived["total_evolution"] = every["gamma"] + 1
        derived["expected_evolution"] = 7 / 3 - 2 * every["beta"] / 3
        if "beta_break" in every:
            derived["expected_evolution_break"] = 7 / 3 - 2 * every["beta_break"] / 3
    return derived
