"""Models against each other, and sub-samples against each other."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from scalerel.comparison.records import Comparison, Row, SubsampleRow
from scalerel.errors import InputError
from scalerel.figures import labels
from scalerel.figures.rounding import each_mode, offsets, percent, with_error, with_intervals
from scalerel.figures.sheet import (
    BLUE,
    GREEN,
    GREY,
    PURPLE,
    VERMILION,
    Panel,
    Sheet,
    Spec,
    axis,
    error_bars,
    listing,
    padded,
    rows,
    spans,
)
from scalerel.figures.typeset import escape, symbol
from scalerel.result import Mode, Result

_CRITERIA = {
    "waic": ("ΔWAIC", BLUE, "circle"),
    "wbic": ("ΔWBIC", VERMILION, "square"),
    "loo": ("ΔLOO", GREEN, "triangle-up"),
    "ln_evidence": ("−Δ ln evidence", PURPLE, "diamond"),
}


def group_name(group: str, result: Result) -> str:
    """What the fits of a group describe. Only fits of one group are ranked together."""
    x, y = result.x.label, result.y.label
    return f"Models of {x} and {y}" if group == "joint" else f"Models of {y} given {x}"


def _dots(name: str, colour: str, shape: str, hover: Sequence[str]) -> Spec:
    marker = {"color": colour, "symbol": shape, "size": 8}
    hovering = {"text": list(hover), "hoverinfo": "text"}
    return {"mode": "markers", "marker": marker, "name": name, "legendgroup": name} | hovering


def _add_differences(panel: Panel, table: list[Row], criteria: list[str]) -> None:
    for index, criterion in enumerate(criteria):
        name, colour, shape = _CRITERIA[criterion]
        ranked = {
            place: value
            for place, row in enumerate(table)
            if (value := getattr(row, criterion)) and value.difference is not None
        }
        # The best model is at zero, and a worse one to its right, whichever way a criterion runs.
        sizes = [abs(value.difference) for value in ranked.values()]
        errors = [value.difference_se or 0.0 for value in ranked.values()]
        hover = [
            f"Model {escape(table[place].label)}: {name} = {with_error(size, error).html}"
            for place, size, error in zip(ranked, sizes, errors, strict=True)
        ]
        places = np.array(list(ranked)) + 0.17 * (index - (len(criteria) - 1) / 2)
        bars = error_bars(errors, errors, colour, 1.3)
        panel.add(_dots(name, colour, shape, hover) | {"x": sizes, "y": places, "error_x": bars})


def _rule_rows(panel: Panel, after: Sequence[int]) -> None:
    for place in after:
        panel.rule(y=place + 0.5)


def differences(comparison: Comparison, *, journal: bool = False) -> go.Figure:
    """How far each model is behind the best of its group, by each criterion that ranks."""
    if not comparison.table:
        raise InputError("No fit of the whole sample has finished, so there is nothing to compare.")
    sheet = Sheet(journal)
    groups: dict[str, list[Row]] = {}
    for row in comparison.table:
        groups.setdefault(row.group, []).append(row)
    criteria = [name for name in _CRITERIA if any(getattr(row, name) for row in comparison.table)]
    height = 100 + 46 * len(comparison.table) + 60 * (len(groups) - 1) + 20 * journal
    sizes = [len(table) for table in groups.values()]
    for (group, table), up in zip(groups.items(), rows(sizes, 60 / (height - 90)), strict=True):
        names = [
            f"Model {escape(row.label)}" + "<br>(not converged)" * (not row.converged)
            for row in table
        ]
        title = "Difference from the best model [nats]" * (group == list(groups)[-1])
        shared: Spec = {"matches": "x"} if sheet.traces else {}
        panel = sheet.panel(axis(title, **shared), listing(names), up=up)
        panel.label(escape(group_name(group, comparison.fits[0])))
        panel.rule(x=0)
        _rule_rows(panel, range(len(table) - 1))
        _add_differences(panel, table, criteria)
    fits = [comparison.fits[row.fit] for row in comparison.table]
    caption = [
        f"{fits[0].n:,} objects",
        labels.selection_statement(*fits),
        "Lower is better. Bars are paired standard errors, or the evidence's Monte Carlo error",
    ]
    return sheet.finish(caption, labels.warnings(*fits), height)


def _add_estimates(
    panel: Panel, table: list[SubsampleRow], name: str, colour: str, shape: str, shift: float
) -> list[float]:
    """A point for each row, or for each of its two modes. Returns the ends of their bars."""
    found = [
        (place, part)
        for place, row in enumerate(table)
        if name in row.estimates
        for part in each_mode(row.estimates[name])
    ]
    if not found:
        return []
    places, parts = zip(*found, strict=True)
    title = symbol(name).html
    if name.startswith("expected"):
        title = f"Self-similar, {title}"
    hover = [
        f"{title} = {with_intervals(part).plain}"
        + (f" ({percent(part.share).html} of draws)" if isinstance(part, Mode) else "")
        for part in parts
    ]
    below, above = zip(*(offsets(part.median, part.interval68) for part in parts), strict=True)
    place = {"x": [part.median for part in parts], "y": np.add(places, shift)}
    bars = error_bars(list(below), list(above), colour, 1.5)
    panel.add(_dots(title, colour, shape, hover) | place | {"error_x": bars})
    return [end for part in parts for end in part.interval68]


def subsamples(comparison: Comparison, *, journal: bool = False) -> go.Figure:
    """Each sub-sample's slope, and its total evolution beside the self-similar expectation."""
    if not comparison.subsamples:
        raise InputError('This comparison has no sub-samples. Ask for them with "split".')
    sheet = Sheet(journal)
    models = list(dict.fromkeys(row.model for row in comparison.subsamples))
    table = sorted(comparison.subsamples, key=lambda row: models.index(row.model))
    fits = [comparison.fits[row.fit] for row in table]
    names = [
        f"Model {row.model}, {escape(row.label)} ({row.n:,})"
        + "<br>(not converged)" * (not row.converged)
        for row in table
    ]
    quantities = {
        "Slope": (("beta", BLUE, "circle", 0.0), ("beta_break", GREEN, "triangle-up", 0.25)),
        "Exponent of <i>E</i>(<i>z</i>)": (
            ("total_evolution", VERMILION, "square", 0.0),
            ("expected_evolution", GREY, "diamond-open", 0.25),
            ("expected_evolution_break", GREY, "triangle-up-open", -0.25),
        ),
    }
    if not any("total_evolution" in row.estimates for row in table):
        quantities.popitem()
    ends = [
        place for place in range(len(table) - 1) if table[place].model != table[place + 1].model
    ]
    for title, across in zip(quantities, spans([1] * len(quantities), 0.04), strict=True):
        scale = axis(nticks=6) | {"title": {"text": title, "standoff": 8}}
        panel = sheet.panel(scale, listing(names) | {"showticklabels": not across[0]}, across)
        _rule_rows(panel, ends)
        reach = [end for kind in quantities[title] for end in _add_estimates(panel, table, *kind)]
        if reach:
            sheet.layout[panel.x.replace("x", "xaxis")]["range"] = list(
                padded(np.array(reach), 0.1)
            )
    if len(quantities) > 1 and any("gamma" in fit.fixed for fit in fits):
        sheet.notes.append("γ + 1 is drawn only where γ is free")
    if any(
        fit.parameters[name].modes
        for fit in fits
        for name in {"beta", "beta_break"} & {*fit.parameters}
    ):
        sheet.notes.append("Two points on one line are two modes")
    caption = [
        "Medians and 68% intervals, with the number of objects in brackets",
        labels.selection_statement(*labels.whole_sample(comparison.fits)),
    ]
    height = 70 + 36 * len(table) + sheet.legend_height(50)
    return sheet.finish(caption, labels.warnings(*fits), height)
