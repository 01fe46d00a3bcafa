"""Objects as points: which of them to draw, their colours, and what hovering tells."""

import re

import numpy as np

from scalerel.figures.labels import AXES, Quantity
from scalerel.figures.rounding import Rounding
from scalerel.figures.sheet import BLUE, GREY, Panel, Sheet, Spec, error_bars, padded, tint
from scalerel.figures.typeset import escape
from scalerel.result import Arrays

MOST_POINTS = 1000
"""Of a larger sample, only `THINNED_POINTS` are drawn unless all are asked for."""
THINNED_POINTS = 600
MOST_VECTOR_POINTS = 5000
# Viridis without its palest end, which is lost on white.
REDSHIFT_COLOURS = ("#440154", "#414487", "#2a788e", "#22a884", "#7ad151")
ARROW_LENGTH = 0.04
"""As a share of the axis."""
# Hover labels are most of a figure's bytes, and JSON takes 30 of them for a pair of tags.
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def shown(sheet: Sheet, objects: Arrays, all_points: bool, total: int = 0) -> Arrays:
    """The objects to draw. The caption says so if that is not all of them, or of `total`."""
    count = len(objects["name"])
    if all_points or count <= MOST_POINTS:
        return objects
    sheet.notes.append(f"The points are a random {THINNED_POINTS} of {total or count:,} objects")
    chosen = np.sort(np.random.default_rng(0).choice(count, THINNED_POINTS, replace=False))
    return subset(objects, chosen)


def subset(objects: Arrays, chosen: np.ndarray) -> Arrays:
    return {name: values[chosen] for name, values in objects.items()}


def _measurement(what: Quantity, objects: Arrays, which: str) -> list[str]:
    name, suffix = re.sub("</?i>", "", what.name.html), escape(what.unit)
    columns = [objects[which + part].tolist() for part in ("", "_minus", "_plus")]
    limits = objects["upper_limit"] & (which == "y")
    texts = []
    for value, minus, plus, is_limit in zip(*columns, limits, strict=True):
        rounding = Rounding.of(value, minus, plus)
        digits = rounding(value)
        if minus or plus:
            digits += f" (+{rounding(plus)} −{rounding(minus)})"
        if rounding.exponent:
            digits += f" × 10{str(rounding.exponent).translate(_RAISED)}"
        texts.append(f"{name} {'&lt;' if is_limit else '='} {digits} {suffix}")
    return texts


def describe(objects: Arrays, x: Quantity, y: Quantity) -> Arrays:
    """The objects with `hover` added: each one's name, row and values as catalogued."""
    names = zip(objects["name"].tolist(), objects["row"].tolist(), strict=True)
    lines = [[f"{escape(name)} (row {row})" for name, row in names]]
    if "z" in objects:
        lines.append([f"z = {z:.4g}" for z in objects["z"]])
    lines += [_measurement(what, objects, which) for what, which in zip((x, y), AXES, strict=True)]
    if "weight" in objects:
        lines.append([f"weight = {weight:.2f}" for weight in objects["weight"]])
    hover = ["<br>".join(parts) for parts in zip(*lines, strict=True)]
    return objects | {"hover": np.array(hover, dtype=object)}


def colour_by_redshift(sheet: Sheet, redshifts: np.ndarray) -> None:
    stops = np.linspace(0, 1, len(REDSHIFT_COLOURS)).tolist()
    low, high = padded(redshifts, 0)
    bar = {"title": {"text": "<i>z</i>"}, "thickness": 10, "outlinewidth": 0, "xpad": 4}
    sheet.layout["coloraxis"] = {
        "colorscale": [list(stop) for stop in zip(stops, REDSHIFT_COLOURS, strict=True)],
        "cmin": low,
        "cmax": high,
        "colorbar": bar | {"ypad": 0, "x": 1.005},
    }


def markers(panel: Panel, objects: Arrays, x: np.ndarray, y: np.ndarray, **style: object) -> Spec:
    """A trace of described objects, coloured by redshift if the figure has that scale."""
    colour: Spec = {"color": tint(BLUE, 0.75)}
    if "coloraxis" in panel.sheet.layout:
        colour = {"color": objects["z"], "coloraxis": "coloraxis"}
    return {
        "type": "scatter" if len(x) <= MOST_VECTOR_POINTS else "scattergl",
        "x": x,
        "y": y,
        "mode": "markers",
        "marker": {"size": 6 if len(x) <= MOST_POINTS else 3} | colour | style,
        "customdata": objects["row"][:, None].tolist(),
        "text": objects["hover"].tolist(),
        "hoverinfo": "text",
    }


def bars(minus: np.ndarray, plus: np.ndarray) -> Spec:
    return error_bars(minus, plus, tint(GREY, 0.45), 0.8)


def add_measurements(panel: Panel, objects: Arrays, y_axis: Quantity, y_span: float) -> None:
    """Draw `x` and `y` with their errors, and the upper limits as arrows."""
    detected = subset(objects, ~objects["upper_limit"])
    trace = markers(panel, detected, detected["x"], detected["y"])
    for which in AXES:
        trace[f"error_{which}"] = bars(detected[f"{which}_minus"], detected[f"{which}_plus"])
    panel.add(trace | {"name": "Objects", "showlegend": False})
    limits = subset(objects, objects["upper_limit"])
    if len(limits["x"]):
        tips = y_axis.shifted(limits["y"], -ARROW_LENGTH * y_span)
        add_arrows(panel, limits, limits["x"], limits["y"], tips, errors=True)


def add_arrows(
    panel: Panel,
    limits: Arrays,
    x: np.ndarray,
    y: np.ndarray,
    tips: np.ndarray,
    *,
    errors: bool = False,
) -> None:
    """An arrow from each limit down to its tip."""
    group = {"name": "Upper limits", "legendgroup": "Upper limits"}
    heads = markers(panel, limits, x, tips, symbol="triangle-down", size=7)
    del heads["customdata"]
    tails = markers(panel, limits, x, y, symbol="line-ew", line={"width": 1, "color": GREY})
    tails["error_y"] = error_bars(y - tips, np.zeros_like(y), GREY)
    if errors:
        tails["error_x"] = bars(limits["x_minus"], limits["x_plus"])
        # A limit's own error, upwards only. A trace has one bar a point, and the tail's is taken.
        heads["error_y"] = bars(np.zeros_like(y), y + limits["y_plus"] - tips)
    panel.add(heads | group)
    panel.add(tails | group)


def log_span(what: Quantity, values: np.ndarray, share: float = 0.07) -> tuple[float, float]:
    return padded(what.to_log(values), share)
