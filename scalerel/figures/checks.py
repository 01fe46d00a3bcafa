"""Figures that show whether a fit describes its sample, and whether it was sampled well."""

import numpy as np
import plotly.graph_objects as go

from scalerel.figures import labels, points
from scalerel.figures.corner import free_parameters
from scalerel.figures.sample import count_axis
from scalerel.figures.sheet import (
    BLUE,
    INK,
    SERIES,
    VERMILION,
    Panel,
    Sheet,
    axis,
    band,
    error_bars,
    line,
    listing,
    padded,
    physical_axis,
    rows,
    spans,
    steps,
    tint,
)
from scalerel.figures.typeset import escape, symbol
from scalerel.result import Result

RESIDUAL = "Residual [dex]"
TRACE_POINTS = 200
RANK_BINS = 16
INFLUENTIAL = 15
LONGEST_NAME = 26


def _add_binned_means(panel: Panel, positions: np.ndarray, residuals: np.ndarray) -> None:
    """The mean and its standard error, in bins of equal size."""
    groups = np.array_split(np.argsort(positions), int(np.clip(len(positions) // 20, 1, 8)))
    errors = [residuals[group].std(ddof=1) / np.sqrt(len(group)) for group in groups]
    panel.add(
        {
            "x": [float(np.median(positions[group])) for group in groups],
            "y": [float(residuals[group].mean()) for group in groups],
            "error_y": error_bars(errors, errors, VERMILION, 2),
            "mode": "markers",
            "marker": {"color": VERMILION, "symbol": "square", "size": 8},
            "name": "Binned mean and its error",
            "hoverinfo": "y",
        }
    )


def residuals(result: Result, *, all_points: bool = False, journal: bool = False) -> go.Figure:
    """Measured minus fitted log y, against x and against redshift."""
    sheet = Sheet(journal)
    x, y = (labels.quantity(result, which) for which in labels.AXES)
    everything = result.objects
    scales = {"x": physical_axis(x, x.title(), points.log_span(x, everything["x"]))}
    if "z" in everything:
        scales["z"] = axis(labels.REDSHIFT, padded(everything["z"]))
    reach = 1.15 * np.abs(everything["residual"]).max()
    objects = points.describe(points.shown(sheet, everything, all_points), x, y)
    drawn, limits = (points.subset(objects, objects["upper_limit"] == flag) for flag in (0, 1))
    detected = points.subset(everything, ~everything["upper_limit"])
    for (key, scale), up in zip(scales.items(), rows([1] * len(scales), 0.15), strict=True):
        panel = sheet.panel(scale, axis(RESIDUAL, (-reach, reach)), up=up)
        panel.rule(y=0)
        trace = points.markers(panel, drawn, drawn[key], drawn["residual"], size=5)
        errors = error_bars(drawn["residual_sd"], drawn["residual_sd"], tint(BLUE, 0.13))
        panel.add(trace | {"error_y": errors})
        if len(limits[key]):
            tips = limits["residual"] - 3 * points.ARROW_LENGTH * reach
            points.add_arrows(panel, limits, limits[key], limits["residual"], tips)
        _add_binned_means(panel, detected[key], detected["residual"])
    sheet.notes.append("Bars include the intrinsic scatter. Selection can shift means from zero")
    return sheet.finish_fit([result], 80 + 250 * len(scales))


def predictive(result: Result, *, journal: bool = False) -> go.Figure:
    """The sample's histograms among those of catalogues simulated from the fit."""
    sheet, checks = Sheet(journal), result.checks
    for key, up in zip(("x", "y", "residual"), rows([1, 1, 1], 0.12), strict=True):
        edges, replicated = checks[f"{key}_edges"], checks[f"{key}_replicated"]
        if key == "residual":
            scale, centres = axis(RESIDUAL, (edges[0], edges[-1])), (edges[1:] + edges[:-1]) / 2
        else:
            what = labels.quantity(result, "x" if key == "x" else "y")
            logs = what.to_log(edges)
            scale = physical_axis(what, what.title(), (logs[0], logs[-1]))
            centres = what.from_log((logs[1:] + logs[:-1]) / 2)
        panel = sheet.panel(scale, count_axis(), up=up)
        for level, tail, opacity in ((95, 0.023, 0.16), (68, 0.1585, 0.28)):
            low, high = (np.repeat(q, 2) for q in np.quantile(replicated, [tail, 1 - tail], axis=0))
            name = f"Replicas, {level}%"
            panel.add(band(np.repeat(edges, 2)[1:-1], low, high, name, tint(BLUE, opacity)))
        panel.add(line(*steps(edges, np.median(replicated, axis=0)), "Median", BLUE, width=1.2))
        marker = {"color": INK, "size": 6}
        observed = {"x": centres, "y": checks[f"{key}_observed"], "mode": "markers"}
        panel.add(observed | {"marker": marker, "name": "Sample", "hoverinfo": "y"})
    shared = "redshifts, " * ("z" in result.objects) + "errors and selection"
    sheet.notes.append(f"{len(replicated)} replicas drawn from the fit, with the sample's {shared}")
    if result.objects["upper_limit"].any():
        sheet.notes.append("Upper limits are not counted")
    return sheet.finish_fit([result], 660)


def trace(result: Result, *, population: bool = False, journal: bool = False) -> go.Figure:
    """Each chain's draws, and the ranks of its draws among all: flat where the chains agree."""
    sheet = Sheet(journal)
    names = free_parameters([result], population=population)
    height = 110 + 105 * len(names)
    left, right = spans([5, 2], 0.02)
    for name, up in zip(names, rows([1] * len(names), 28 / height), strict=True):
        draws, parameter, last = result.draws[name], result.parameters[name], name == names[-1]
        length = draws.shape[1]
        stride = max(length // TRACE_POINTS, 1)
        along = axis("Draw" * last, (0, length), showticklabels=last)
        walk = sheet.panel(along, axis(labels.parameter_title(result, name), nticks=4), left, up)
        walk.label(
            f"{symbol(name).html}: R-hat {parameter.r_hat:.3f}, bulk ESS {parameter.ess_bulk:,.0f}"
        )
        ranked = sheet.panel(
            axis("Rank" * last, (0, 1), showticklabels=last, tickvals=[0.25, 0.5, 0.75]),
            axis("", (0, 2), showticklabels=False, ticks=""),
            right,
            up,
        )
        ranked.rule(y=1)
        edges = np.quantile(draws, np.linspace(0, 1, RANK_BINS + 1))
        for index, chain in enumerate(draws):
            style = f"Chain {index + 1}", tint(SERIES[index % len(SERIES)], 0.7), "solid"
            walk.add(line(np.arange(0, length, stride), chain[::stride], *style, 0.7))
            shares = np.histogram(chain, edges)[0] * RANK_BINS / length
            ranked.add(line(*steps(np.linspace(0, 1, RANK_BINS + 1), shares), *style, 1.2))
    sheet.notes.append(f"Traces show one draw in {stride}; ranks use all, and should lie flat")
    return sheet.finish_fit([result], height)


def influence(result: Result, *, journal: bool = False) -> go.Figure:
    """The objects on which the fit depends most, and those that Student-t scatter discounts."""
    sheet, everything = Sheet(journal), result.objects
    quantities = [labels.quantity(result, which) for which in labels.AXES]
    measures = {"influence": ("Influence", -1)}
    if "weight" in everything:
        measures["weight"] = ("Student-t weight", 1)
    for (key, (title, sign)), up in zip(
        measures.items(), rows([1] * len(measures), 0.1), strict=True
    ):
        top = np.argsort(sign * everything[key], kind="stable")[:INFLUENTIAL]
        objects = points.describe(points.subset(everything, top), *quantities)
        names = [
            escape(name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…")
            for name in objects["name"].tolist()
        ]
        places = np.arange(len(top))
        scale = axis(title, (0, 1.08 * objects[key].max()))
        panel = sheet.panel(scale, listing(names) | {"tickfont": {"size": 12}}, up=up)
        flagged = np.isin(objects["row"], result.loo_flagged)
        for chosen, name, colour, shape in (
            (~flagged, "", BLUE, "circle"),
            (flagged, "Pareto k &gt; 0.7: LOO is unreliable", VERMILION, "diamond"),
        ):
            if chosen.any():
                part, style = points.subset(objects, chosen), {"color": colour, "symbol": shape}
                dots = points.markers(panel, part, part[key], places[chosen], size=9, **style)
                stems = error_bars(part[key], 0 * part[key], tint(colour, 0.45), 2)
                panel.add(dots | {"error_x": stems, "name": name})
    sheet.notes.append("An object's influence is the posterior variance of its ln likelihood")
    return sheet.finish_fit([result], 40 + 400 * len(measures))
