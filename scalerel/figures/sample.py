"""The sample as it was measured, and beside what the fit infers for it."""

import numpy as np
import plotly.graph_objects as go

from scalerel.figures import labels, points
from scalerel.figures.sheet import (
    BLUE,
    GREY,
    VERMILION,
    Sheet,
    Spec,
    axis,
    line,
    padded,
    physical_axis,
    rows,
    spans,
    steps,
    tint,
)
from scalerel.result import Arrays, Result


def histogram_edges(values: np.ndarray) -> np.ndarray:
    return np.histogram_bin_edges(values, int(np.clip(1.3 * np.sqrt(len(values)), 5, 40)))


def histogram(edges: np.ndarray, counts: np.ndarray, name: str, colour: str) -> Spec:
    outline = line(*steps(edges, counts), name, colour, width=1.3)
    return outline | {"fill": "toself", "fillcolor": tint(colour, 0.2)}


def _log_histogram(what: labels.Quantity, values: np.ndarray) -> Spec:
    counts, edges = np.histogram(what.to_log(values), histogram_edges(what.to_log(values)))
    return histogram(what.from_log(edges), counts, "", BLUE)


def count_axis(title: str = "Objects") -> Spec:
    return axis(title, rangemode="tozero", nticks=4)


def _detected(sheet: Sheet, result: Result) -> dict[str, Arrays]:
    """By axis, the objects that have a measurement of it."""
    objects = result.objects
    if objects["upper_limit"].any():
        sheet.notes.append(f"Histograms of {result.y.label} leave out the upper limits")
    return {"x": objects, "y": points.subset(objects, ~objects["upper_limit"])}


def sample(result: Result, *, all_points: bool = False, journal: bool = False) -> go.Figure:
    """Both quantities against redshift, with the histograms of all three along the edges."""
    sheet = Sheet(journal)
    what = {which: labels.quantity(result, which) for which in labels.AXES}
    measured = _detected(sheet, result)
    in_view = dict.fromkeys(what, result.objects) if "z" in result.objects else measured
    logs = {which: points.log_span(what[which], in_view[which][which]) for which in what}
    scales = {which: physical_axis(what[which], what[which].title(), logs[which]) for which in what}
    if "z" not in result.objects:
        for which, up in zip(what, rows([1, 1], 0.16), strict=True):
            panel = sheet.panel(scales[which], count_axis(), up=up)
            panel.add(_log_histogram(what[which], measured[which][which]))
        return sheet.finish_fit([result], 500)

    redshifts = result.objects["z"]
    (left, right), (top, *lower) = spans([4, 1], 0.015), rows([1, 2.4, 2.4], 0.015)
    hidden = {"title": {"text": ""}, "showticklabels": False}
    z_axis = axis(labels.REDSHIFT, padded(redshifts))
    counts, edges = np.histogram(redshifts, histogram_edges(redshifts))
    sheet.panel(z_axis | hidden, count_axis(), left, top).add(histogram(edges, counts, "", BLUE))
    objects = points.describe(points.shown(sheet, result.objects, all_points), *what.values())
    for which, up in zip(what, lower, strict=True):
        foot = hidden if which == "x" else {}
        panel = sheet.panel(z_axis | foot | {"matches": "x"}, scales[which], left, up)
        is_limit = objects["upper_limit"] & (which == "y")
        drawn, limits = points.subset(objects, ~is_limit), points.subset(objects, is_limit)
        errors = points.bars(drawn[f"{which}_minus"], drawn[f"{which}_plus"])
        panel.add(points.markers(panel, drawn, drawn["z"], drawn[which]) | {"error_y": errors})
        if is_limit.any():
            tips = what["y"].shifted(limits["y"], -points.ARROW_LENGTH * np.ptp(logs["y"]))
            points.add_arrows(panel, limits, limits["z"], limits["y"], tips)
        outline = _log_histogram(what[which], measured[which][which])
        counted = (
            count_axis() | {"nticks": 3} | ({"title": {"text": ""}, "side": "top"} if foot else {})
        )
        counted["range"] = [0, 1.1 * outline["y"].max()]
        side = sheet.panel(counted, scales[which] | hidden | {"matches": panel.y}, right, up)
        side.add(outline | {"x": outline["y"], "y": outline["x"]})
    return sheet.finish_fit([result], 640)


def inferred(result: Result, *, all_points: bool = False, journal: bool = False) -> go.Figure:
    """Each object's true values as the fit infers them, against those that were measured."""
    sheet = Sheet(journal)
    quantities = [labels.quantity(result, which) for which in labels.AXES]
    measured = _detected(sheet, result)
    objects = points.describe(points.shown(sheet, result.objects, all_points), *quantities)
    upper, lower = rows([3, 2], 0.02)
    columns = spans([1, 1], 0.19 if journal else 0.14)
    for which, what, across in zip(labels.AXES, quantities, columns, strict=True):
        both = np.r_[result.objects[which], result.objects[f"{which}_mean"]]
        span = points.log_span(what, both)
        observed = physical_axis(what, what.title(brief=True), span)
        if journal and isinstance(observed.get("dtick"), int):
            observed["dtick"] = 1 + int(np.ptp(span) / 4)
        panel = sheet.panel(
            observed | {"title": {"text": ""}, "showticklabels": False},
            physical_axis(what, what.title(prefix="Inferred ", brief=True), span),
            across,
            upper,
        )
        ends = what.from_log(np.array(span))
        panel.add(line(ends, ends, "", GREY, "6px,4px", 1))
        is_limit = objects["upper_limit"] & (which == "y")
        for chosen, name, shape in (
            (~is_limit, "", "circle"),
            (is_limit, "Upper limits", "triangle-left"),
        ):
            if not chosen.any():
                continue
            drawn = points.subset(objects, chosen)
            mean, sd = drawn[f"{which}_mean"], drawn[f"{which}_sd"]
            trace = points.markers(panel, drawn, drawn[which], mean, symbol=shape, size=5)
            trace["error_x"] = points.bars(drawn[f"{which}_minus"], drawn[f"{which}_plus"])
            panel.add(trace | {"error_y": points.bars(sd, sd), "name": name})

        below = sheet.panel(observed | {"matches": panel.x}, count_axis(), across, lower)
        values = [what.to_log(measured[which][key]) for key in (which, f"{which}_mode")]
        edges = histogram_edges(np.concatenate(values))
        names = ("Observed", GREY), ("Inferred (most probable)", VERMILION)
        for logs, (name, colour) in zip(values, names, strict=True):
            outline = histogram(what.from_log(edges), np.histogram(logs, edges)[0], name, colour)
            below.add(outline | ({"fill": "none"} if colour == VERMILION else {}))
    sheet.notes.append("Above: posterior mean and sd against the observed value and its errors")
    return sheet.finish_fit([result], 400 if journal else 600)
