"""The posterior of each parameter and of each pair, for one fit or several."""

from collections.abc import Sequence
from itertools import cycle

import contourpy
import numpy as np
import plotly.graph_objects as go

from scalerel.figures import labels
from scalerel.figures.overlays import distinct_names
from scalerel.figures.sheet import (
    BLUE,
    DASHES,
    FIT_COLOURS,
    GREY,
    Panel,
    Sheet,
    Spec,
    axis,
    band,
    line,
    rows,
    spans,
    tint,
)
from scalerel.figures.typeset import Text
from scalerel.request import Prior
from scalerel.result import Result
from scalerel.vocabulary import PARAMETERS

LEVELS = (0.95, 0.8, 0.5)
BINS = 56
SPARSE = 3.0
"""Draws in a cell."""
TAIL_WIDTH = 2.5
"""In bins."""
LOGARITHMIC = "T_break"
"""It has a logarithmic axis, and densities are in its logarithm."""
_ORDER = list(PARAMETERS)
POPULATION = frozenset(_ORDER[_ORDER.index("mu") :])


def free_parameters(results: Sequence[Result], *, population: bool) -> list[str]:
    """In the usual order. Those of the population come last, if wanted or if there is no other."""
    free = [name for name in PARAMETERS if any(name in fit.parameters for fit in results)]
    return [name for name in free if population or name not in POPULATION] or free


def _to_axis(name: str, values: np.ndarray) -> np.ndarray:
    return np.log10(values) if name == LOGARITHMIC else values


def _from_axis(name: str, places: np.ndarray) -> np.ndarray:
    return 10**places if name == LOGARITHMIC else places


def bulk_range(draws: np.ndarray) -> tuple[float, float]:
    """Nearly all of the draws, without the far end of a heavy tail."""
    lowest, low, high, highest = np.quantile(draws, [0.0005, 0.02, 0.98, 0.9995])
    reach = 0.3 * (high - low) or 0.5
    return (max(lowest, low - reach), min(highest, high + reach)) if high > low else (low, low + 1)


class _Grid:
    """One parameter's draws in bins, with a Gaussian kernel to smooth them."""

    def __init__(self, draws: np.ndarray) -> None:
        self.size = draws.size
        low, high = bulk_range(draws)
        self.step = (high - low) / BINS
        self.centres = low + self.step * (np.arange(BINS) + 0.5)
        self.position = (draws.ravel() - low) / self.step
        self.inside = (self.position >= 0) & (self.position < BINS)
        self.bins = np.clip(self.position, 0, BINS - 1).astype(int)
        spread = np.subtract(*np.quantile(self.position, [0.75, 0.25])) / 1.35
        self.width = float(np.clip(spread * draws.size ** (-1 / 6), 0.7, 2.2))

    def kernel(self, widening: float) -> np.ndarray:
        """Its rows sum to 1, so that a posterior piled against a bound stays so."""
        distances = np.subtract.outer(np.arange(BINS), np.arange(BINS)) / (widening * self.width)
        weights = np.exp(-0.5 * distances**2)
        return weights / weights.sum(axis=1, keepdims=True)

    def density(self) -> np.ndarray:
        counts = np.bincount(self.bins[self.inside], minlength=BINS)
        return self.kernel(0.8) @ counts / (self.size * self.step)


def _contours(x: _Grid, y: _Grid) -> list[np.ndarray]:
    """For each level, the closed lines around that share of the draws, with NaN between them."""
    inside = x.inside & y.inside
    counts = np.bincount((y.bins * BINS + x.bins)[inside], minlength=BINS**2).reshape(BINS, BINS)
    pilot = y.kernel(1) @ counts @ x.kernel(1).T
    # Where draws are sparse they are smoothed more, or the outer contour would be mostly noise.
    sparse = counts / (1 + (pilot / SPARSE) ** 2)
    density = y.kernel(1) @ (counts - sparse) @ x.kernel(1).T
    density += y.kernel(TAIL_WIDTH / y.width) @ sparse @ x.kernel(TAIL_WIDTH / x.width).T
    # Heights come from the draws and not from the smoothed density, which is wider than they are.
    heights = np.quantile(np.where(inside, density[y.bins, x.bins], 0), 1 - np.array(LEVELS))
    # The density keeps its height up to the grid's edge, which may be a bound, and then drops.
    rim = np.array([0.5, 0.501])
    x_nodes, y_nodes = (
        np.r_[g.centres[0] - g.step * rim[::-1], g.centres, g.centres[-1] + g.step * rim]
        for g in (x, y)
    )
    tracer = contourpy.contour_generator(
        x_nodes, y_nodes, np.pad(np.pad(density, 1, "edge"), 1), line_type="ChunkCombinedNan"
    )
    return [np.asarray(tracer.lines(max(height, 1e-9))[0][0]) for height in heights]


def _add_priors(panel: Panel, name: str, results: list[Result], span: Sequence[float]) -> None:
    """Scaled to unit area within the panel: a wide prior would otherwise not show at all."""
    pieces: dict[Prior, list[np.ndarray]] = {}
    for fit in results:
        if name in fit.parameters:
            pieces.setdefault(fit.priors[name], []).append(fit.prior_curves[name])
    for curves in pieces.values():
        # Each fit stores the prior only where its own draws lie.
        known = np.concatenate(curves, axis=1)
        known = known[:, np.argsort(known[0])]
        if name == LOGARITHMIC:
            known = known[:, known[0] > 0]
            known = np.array([np.log10(known[0]), known[0] * known[1]])
        values = np.linspace(max(span[0], known[0, 0]), min(span[1], known[0, -1]), 2 * BINS)
        density = np.interp(values, *known)
        if area := np.trapezoid(density, values):
            label = "Prior, scaled to the panel"
            places = _from_axis(name, values)
            shade = band(places, 0 * values, density / area, label, tint(GREY, 0.16))
            panel.add(shade | {"legendrank": 2000})


def _lay_out(
    sheet: Sheet, titles: dict[str, Text], ranges: dict[str, tuple[float, float]]
) -> dict[tuple[str, str], Panel]:
    """Panels by (column, row). Those of a column or a row share their axis."""
    names, count = list(titles), len(titles)
    across, up = spans([1] * count, 0.014), rows([1] * count, 0.014)
    style: Spec = {"nticks": 5 if count < 8 else 4, "ticklen": 3, "mirror": "allticks"}
    if count > 4 and not sheet.journal:
        style["tickfont"] = {"size": 11}
    turned = {"tickangle": -45} if count > 2 else {}

    def scale(name: str) -> Spec:
        # Without a standoff the titles line up, however long each one's tick labels are.
        spec = axis("", ranges[name], **style) | {"title": {"text": titles[name].html}}
        if name == LOGARITHMIC:
            spec |= {"type": "log", "tickformat": "~g", "minorloglabels": "complete"}
            spec |= {"dtick": "D2"} if 0.6 < np.ptp(ranges[name]) < 2 else {}
        return spec

    columns = [
        sheet.new_axis("x", scale(name) | turned, domain, "y")
        for name, domain in zip(names, across, strict=True)
    ]
    bare = axis(showticklabels=False, ticks="", mirror=True, rangemode="tozero", fixedrange=True)
    panels = {}
    for index, name in enumerate(names):
        panels[name, name] = Panel(
            sheet, columns[index], sheet.new_axis("y", bare, up[index], columns[index])
        )
    for index, name in enumerate(names[1:], 1):
        row = sheet.new_axis("y", scale(name), up[index], "x")
        for column in range(index):
            panels[names[column], name] = Panel(sheet, columns[column], row)
    # Tick labels go with the panel that an axis is anchored to: the lowest of its column.
    for across_name, name in zip(columns, names, strict=True):
        sheet.layout[across_name.replace("x", "xaxis")]["anchor"] = panels[name, names[-1]].y
    return panels


def corner(
    result: Result,
    others: Sequence[Result] = (),
    *,
    population: bool = False,
    journal: bool = False,
) -> go.Figure:
    results = [result, *others]
    names = free_parameters(results, population=population)
    grids = [
        {name: _Grid(_to_axis(name, fit.draws[name])) for name in names if name in fit.parameters}
        for fit in results
    ]
    owners = {name: next(fit for fit in results if name in fit.parameters) for name in names}
    ranges = {}
    for name in names:
        ends = np.array([grid[name].centres[[0, -1]] for grid in grids if name in grid])
        ranges[name] = float(ends.min()), float(ends.max())

    sheet = Sheet(journal)
    titles = {name: labels.parameter_title(owners[name], name) for name in names}
    panels = _lay_out(sheet, titles, ranges)
    for name in names:
        _add_priors(panels[name, name], name, results, ranges[name])
    styles = zip(distinct_names(results), cycle(FIT_COLOURS if others else [BLUE]), cycle(DASHES))
    for grid, (label, colour, dash) in zip(grids, styles, strict=True):
        for (across, up), panel in panels.items():
            if across not in grid or up not in grid:
                continue
            if across == up:
                centres = _from_axis(up, grid[up].centres)
                panel.add(line(centres, grid[up].density(), label, colour, dash, 1.8))
                continue
            fill = {"fill": "toself", "fillcolor": tint(colour, 0.1 if others else 0.22)}
            for outline in _contours(grid[across], grid[up]):
                x, y = map(_from_axis, (across, up), outline.T)
                panel.add(line(x, y, label, colour, dash, 0.9) | fill | {"showlegend": False})
    if len(names) > 1:
        sheet.notes.append("Contours enclose 50, 80 and 95% of the draws")
        corner_legend = {"x": 1, "y": 1, "xanchor": "right", "yanchor": "top"}
        sheet.layout["legend"] = corner_legend | {"traceorder": "normal"}
    wide = len(names) > 4
    height = (1000 if wide else 490) if journal else min(240 + 95 * len(names), 1100)
    return sheet.finish_fit(results, height, full_page=wide)
