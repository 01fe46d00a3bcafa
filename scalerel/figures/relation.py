"""The sample with the fitted relation, its uncertainty, its scatter and its selection."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from scalerel.figures import labels, overlays, points
from scalerel.figures.rounding import each_mode, number, percent
from scalerel.figures.sheet import (
    GREY,
    INK,
    SKY,
    VERMILION,
    Panel,
    Sheet,
    band,
    error_bars,
    line,
    padded,
    physical_axis,
    tint,
)
from scalerel.figures.typeset import symbol
from scalerel.result import Arrays, Result

OUTLIER_WEIGHT = 0.5
_AT_Z = "<i>z</i> = {:.2g}".format


def _into_frame(objects: Arrays, x: labels.Quantity, y: labels.Quantity) -> Arrays:
    moved = dict(objects)
    for which, what in zip(labels.AXES, (x, y), strict=True):
        scale = objects[f"{which}_scale"]
        moved[which] = what.shifted(objects[which], np.log10(scale))
        for side in () if what.log else ("minus", "plus"):
            moved[f"{which}_{side}"] = objects[f"{which}_{side}"] * scale
    return moved


def _add_bands(panel: Panel, curve: Arrays) -> None:
    for level, opacity in ((95, 0.14), (68, 0.24)):
        edges = curve[f"low{level}"], curve[f"high{level}"]
        shade = band(curve["x"], *edges, f"{level}% credible", tint(VERMILION, opacity))
        panel.add(shade | {"legendrank": level})


def _add_scatter(panel: Panel, result: Result, y: labels.Quantity) -> None:
    curve = result.curve
    low, high = curve["scatter"]
    cases = [("", low, INK)]
    if not np.allclose(low, high):
        ends = points.REDSHIFT_COLOURS[0], points.REDSHIFT_COLOURS[-2]
        names = (f", {_AT_Z(z)}" for z in curve["z"])
        cases = list(zip(names, (low, high), ends, strict=True))
    for suffix, scatter, colour in cases:
        for sigmas, dash, width in ((1, "6px,4px", 1.2), (2, "1.5px,3px", 1.0)):
            for sign in (-1, 1):
                edge = y.shifted(curve["median"], sign * sigmas * scatter)
                panel.add(line(curve["x"], edge, f"{sigmas}σ scatter{suffix}", colour, dash, width))
    if result.request.options.scatter == "student_t":
        panel.sheet.notes.append("σ is the scale of the Student-t scatter")


def _add_break(panel: Panel, result: Result, y: labels.Quantity, span: Sequence[float]) -> None:
    """A rule at each mode of the break, with the mode's 68% interval as a bar at its foot."""
    name = "T_break" if result.request.relation == "L-T" else "x_break"
    ends = y.from_log(np.array(span))
    if name in result.fixed:
        fixed = f"{symbol(name).html} (fixed)"
        panel.add(line([result.fixed[name]] * 2, ends, fixed, VERMILION, "2px,3px", 1))
    if name not in result.parameters:
        return
    parameter = result.parameters[name]
    foot = y.from_log(np.array([span[0] + 0.035 * (span[1] - span[0])]))
    for index, mode in enumerate(each_mode(parameter)):
        title = symbol(name).html
        if parameter.modes:
            title += f" ({percent(parameter.modes[index].share).html} of draws)"
        rule = line([mode.median] * 2, ends, title, tint(VERMILION, 0.5), "2px,3px", 1)
        panel.add(rule | {"showlegend": False})
        low, high = mode.interval68
        panel.add(
            {
                "x": [mode.median],
                "y": foot,
                "mode": "markers",
                "marker": {"color": VERMILION, "size": 8, "symbol": ("diamond", "square")[index]},
                "error_x": error_bars([mode.median - low], [high - mode.median], VERMILION, 1.5),
                "name": title,
                "legendgroup": title,
                "hoverinfo": "x+name",
            }
        )


def _add_cuts(
    panel: Panel, result: Result, x: labels.Quantity, y: labels.Quantity, span: Sequence[float]
) -> None:
    """A cut in a quantity that is rescaled is a line only at one redshift, so it has two."""
    selection, objects = result.request.selection, result.objects
    cuts = [("x", x, selection.x_min), ("x", x, selection.x_max), ("y", y, selection.y_max)]
    if "limit" not in result.curve:
        cuts.append(("y", y, selection.y_min))
    for which, what, cut in cuts:
        if cut is None or (cut <= 0 and not what.log):
            continue
        scales = np.unique([objects[f"{which}_scale"].min(), objects[f"{which}_scale"].max()])
        name = f"Cut in {what.name.html}" + " (range over <i>z</i>)" * (len(scales) > 1)
        for level in what.shifted(np.array(cut), np.log10(scales)):
            upright = [level] * 2, y.from_log(np.array(span))
            across = result.curve["x"][[0, -1]], [level] * 2
            xs, ys = upright if which == "x" else across
            panel.add(line(xs, ys, name, GREY, width=1.2))


def _add_limits(panel: Panel, result: Result, floor: float) -> None:
    curve = result.curve
    if "limit" not in curve:
        return
    dashes = ("10px,3px,2px,3px", "solid", "10px,3px,2px,3px,2px,3px")
    for limit, z, dash in zip(curve["limit"], curve["limit_z"], dashes, strict=True):
        if np.isfinite(limit).any():
            name = "Selection limit" + (f", {_AT_Z(z)}" if "z" in result.objects else "")
            name += " (off scale)" * bool(np.nanmax(limit) < floor)
            panel.add(line(curve["x"], limit, name, SKY, dash, 1.2))
            if "z" not in result.objects:
                return


def _add_outliers(panel: Panel, objects: Arrays) -> None:
    outliers = points.subset(objects, objects["weight"] < OUTLIER_WEIGHT)
    ring = {"symbol": "circle-open", "size": 13, "color": INK, "line": {"width": 1}}
    spec = {"x": outliers["x"], "y": outliers["y"], "mode": "markers", "marker": ring}
    panel.add(spec | {"name": f"Student-t weight &lt; {OUTLIER_WEIGHT}", "hoverinfo": "skip"})


def _x_span(result: Result, x: labels.Quantity, values: np.ndarray) -> tuple[float, float]:
    """Room for the sample, and for the cuts that lie near it."""
    low, high = points.log_span(x, values, 0)
    selection, reach = result.request.selection, 0.5 * (high - low)
    given = [cut for cut in (selection.x_min, selection.x_max) if cut is not None]
    cuts = x.to_log(np.array([cut for cut in given if x.log or cut > 0]))
    near = cuts[(cuts > low - reach) & (cuts < high + reach)]
    return padded(np.r_[low, high, near], 0.06)


def relation(
    result: Result,
    others: Sequence[Result] = (),
    *,
    self_similar: bool = False,
    published: bool = False,
    all_points: bool = False,
    journal: bool = False,
) -> go.Figure:
    sheet = Sheet(journal)
    x, y = (labels.quantity(result, which) for which in labels.AXES)
    everything = _into_frame(result.objects, x, y)
    y_span = points.log_span(y, everything["y"], 0.1)
    panel = sheet.panel(
        physical_axis(x, labels.rescaled_title(result, "x"), _x_span(result, x, everything["x"])),
        physical_axis(y, labels.rescaled_title(result, "y"), y_span),
    )
    if "gamma" in result.parameters:
        median = number(result.parameters["gamma"].median, 2).plain
        sheet.notes.append(f"Rescaled with the median γ = {median}")
    elif labels.has_term(result, "gamma"):
        sheet.notes.append(f"Rescaled with γ fixed at {number(result.fixed['gamma']).plain}")
    if "z" in everything:
        points.colour_by_redshift(sheet, everything["z"])

    objects = points.describe(points.shown(sheet, result.objects, all_points), x, y)
    objects = _into_frame(objects, x, y)
    curve, name = result.curve, overlays.distinct_names([result, *others])[0]
    _add_bands(panel, curve)
    _add_scatter(panel, result, y)
    points.add_measurements(panel, objects, y, y_span[1] - y_span[0])
    panel.add(line(curve["x"], curve["median"], name, VERMILION, width=2) | {"legendrank": 1})
    _add_break(panel, result, y, y_span)
    _add_cuts(panel, result, x, y, y_span)
    _add_limits(panel, result, y.from_log(np.array(y_span))[0])
    if "weight" in objects:
        _add_outliers(panel, objects)
    overlays.add_fits(panel, result, others)
    if self_similar:
        overlays.add_self_similar(panel, result)
    if published:
        overlays.add_published(panel, result)
    return sheet.finish_fit([result, *others], (400 if journal else 500) + sheet.legend_height(60))
