"""The look that all figures share: colours, axes, panels and the caption above them."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from scalerel.figures import labels
from scalerel.figures.typeset import Text, escape, prose
from scalerel.result import Result

Spec = dict[str, Any]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
VERMILION, BLUE, GREEN, ORANGE, PURPLE, SKY = (
    "#d55e00",
    "#0072b2",
    "#009e73",
    "#e69f00",
    "#cc79a7",
    "#56b4e9",
)
INK, GREY, PALE = "#222a33", "#66707a", "#c9ced4"
SERIES = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
FIT_COLOURS = (VERMILION, BLUE, GREEN, PURPLE, ORANGE, SKY, INK)
"""Of fits that are laid over each other, in every figure."""
DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
FONT = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
PLOTLY_CONFIG = {"displaylogo": False, "showSendToCloud": False, "responsive": True}

# Plotly's legends and margins have fixed sizes in pixels, so a figure for print is laid out
# large and scaled down. Its 15 px text then has 7 pt.
COLUMN_PIXELS = 510
PRINT_SCALE = 84 / 25.4 * 96 / COLUMN_PIXELS
PAGE_PIXELS = round(COLUMN_PIXELS * 174 / 84)
CAPTION_SIZE = 11
LONGEST_IN_COLUMN = 25


def tint(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def padded(values: np.ndarray, share: float = 0.05) -> tuple[float, float]:
    """A range a little wider than the finite values."""
    finite = values[np.isfinite(values)]
    low, high = float(finite.min()), float(finite.max())
    margin = share * (high - low) if high > low else 0.1
    return low - margin, high + margin


def axis(title: Text | str = "", span: Sequence[float] | None = None, **more: Any) -> Spec:
    text = title.html if isinstance(title, Text) else escape(title)
    return {
        "title": {"text": text, "standoff": 8},
        "showline": True,
        "linecolor": GREY,
        "tickcolor": GREY,
        "mirror": "ticks",
        "ticks": "inside",
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
        "exponentformat": "power",
        **({} if span is None else {"range": [float(end) for end in span]}),
        **more,
    }


def listing(names: Sequence[str]) -> Spec:
    """An axis with a name at each of 0, 1, 2…, from the top down."""
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(names), "ticklabelstandoff": 4}
    return axis("", (len(names) - 0.5, -0.5), ticks="", mirror=True, fixedrange=True, **ticks)


def physical_axis(what: labels.Quantity, title: Text | str, logs: Sequence[float]) -> Spec:
    """A logarithmic axis between two logarithms, or a linear one for values that are such."""
    if what.log:
        return axis(title, logs)
    decades = logs[1] - logs[0]
    ordinary = logs[0] > -3 and logs[1] < 4
    spec = axis(title, logs, type="log", minorloglabels="complete")
    if ordinary:
        spec["tickformat"] = "~g"
    if decades > 0.6:
        spec["dtick"] = "D2" if decades < (2.4 if ordinary else 1.3) else 1 + int(decades / 7)
        if ordinary and decades < 1:
            spec["dtick"] = "D1"
        spec["minor"] = {"ticks": "inside", "ticklen": 3, "tickcolor": GREY}
        spec["minor"]["dtick"] = "D1" if decades < 7 else 1
    return spec


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", width: float = 1.5) -> Spec:
    style = {"color": colour, "dash": dash, "width": width}
    spec = {"x": x, "y": y, "mode": "lines", "line": style, "hoverinfo": "skip"}
    return spec | {"name": name, "legendgroup": name}


def band(x: np.ndarray, low: np.ndarray, high: np.ndarray, name: str, fill: str) -> Spec:
    outline = line(np.r_[x, x[::-1]], np.r_[low, high[::-1]], name, fill, width=0)
    return outline | {"fill": "toself", "fillcolor": fill}


def steps(edges: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The outline of a histogram, from zero to zero. Unlike bars, it suits a log axis."""
    return np.repeat(edges, 2), np.r_[0.0, np.repeat(counts, 2), 0.0]


def error_bars(minus: Any, plus: Any, colour: str, thickness: float = 1.0) -> Spec:
    sizes = {"symmetric": False, "arrayminus": minus, "array": plus}
    return {"type": "data", **sizes, "color": colour, "thickness": thickness, "width": 0}


def spans(weights: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """Divide 0 to 1 into parts of these relative sizes, with `gap` between them."""
    sizes = np.array(weights) / sum(weights) * (1 - gap * (len(weights) - 1))
    ends = np.cumsum(sizes + gap) - gap
    return [
        (abs(round(float(end - size), 9)), round(float(end), 9))
        for size, end in zip(sizes, ends, strict=True)
    ]


def rows(weights: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """Like `spans`, from the top down."""
    return spans(weights[::-1], gap)[::-1]


@dataclass(frozen=True)
class Panel:
    sheet: "Sheet"
    x: str
    y: str

    def add(self, trace: Spec) -> None:
        """The first trace of each name goes in the legend."""
        listed = self.sheet.listed
        name = trace.get("name", "")
        legend = bool(name) and name not in listed and trace.get("showlegend", True)
        if legend:
            listed.add(name)
        placed = {"xaxis": self.x, "yaxis": self.y, "showlegend": legend}
        self.sheet.traces.append({"type": "scatter"} | trace | placed)

    def rule(self, *, x: float | None = None, y: float | None = None) -> None:
        """A thin line across the panel, as at zero."""
        across = {"xref": f"{self.x} domain", "x0": 0, "x1": 1, "yref": self.y, "y0": y, "y1": y}
        upright = {"xref": self.x, "x0": x, "x1": x, "yref": f"{self.y} domain", "y0": 0, "y1": 1}
        style = {"type": "line", "layer": "below", "line": {"color": PALE, "width": 1}}
        self.sheet.layout["shapes"].append(style | (across if x is None else upright))

    def label(self, text: str) -> None:
        """A heading above the panel's left corner."""
        place = {"xref": f"{self.x} domain", "yref": f"{self.y} domain", "x": 0, "y": 1}
        anchors = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        self.sheet.layout["annotations"].append({"text": text} | place | anchors)


class Sheet:
    """One figure in the making, as plain dictionaries: Plotly's own classes are slow to fill."""

    def __init__(self, journal: bool) -> None:
        self.journal = journal
        self.font_size = 15 if journal else 13
        self.traces: list[Spec] = []
        self.layout: Spec = {"shapes": [], "annotations": []}
        self.listed: set[str] = set()
        self.notes: list[str] = []
        self._counts = {"x": 0, "y": 0}

    def new_axis(self, letter: str, spec: Spec, domain: Sequence[float], anchor: str) -> str:
        self._counts[letter] += 1
        suffix = str(self._counts[letter]) if self._counts[letter] > 1 else ""
        title = spec["title"] | {"font": {"size": self.font_size + 1}}
        placed = {"title": title, "domain": list(domain), "anchor": anchor}
        if spec.get("type") == "log" and "tickformat" not in spec:
            # Plotly enlarges powers of ten by a quarter.
            placed["tickfont"] = {"size": round(self.font_size / 1.2)}
        self.layout[f"{letter}axis{suffix}"] = spec | placed
        return letter + suffix

    def panel(
        self, x: Spec, y: Spec, across: Sequence[float] = (0, 1), up: Sequence[float] = (0, 1)
    ) -> Panel:
        suffix = str(self._counts["y"] + 1) if self._counts["y"] else ""
        x_name = self.new_axis("x", x, across, f"y{suffix}")
        return Panel(self, x_name, self.new_axis("y", y, up, x_name))

    def legend_height(self, usual: int) -> int:
        """In print its entries stand in two columns, or in one if any is long."""
        if not self.journal:
            return usual
        longest = max((len(re.sub("<.*?>", "", name)) for name in self.listed), default=0)
        return 21 * math.ceil(len(self.listed) / (2 if longest <= LONGEST_IN_COLUMN else 1))

    def _lift_over_webgl(self) -> None:
        """WebGL is painted over all SVG, so what must show over its points has to be WebGL too."""
        clouds = [trace for trace in self.traces if trace["type"] == "scattergl"]
        if not clouds:
            return
        rest = [trace for trace in self.traces if trace["type"] != "scattergl"]
        for cloud in clouds:
            cloud["error_x"] = cloud["error_y"] = {"visible": False}
        for trace in rest:
            trace["type"] = "scattergl"
            # WebGL knows only the named patterns.
            if "px" in (dash := trace.get("line", {}).get("dash", "")):
                dots = float(dash.partition("px")[0]) < 3
                trace["line"]["dash"] = (
                    "dashdot" if dash.count(",") > 1 else "dot" if dots else "dash"
                )
        self.traces = clouds + rest
        self.notes.append("With this many objects, their error bars are left out")

    def finish(
        self,
        caption: Sequence[str],
        warnings: Sequence[str],
        height: int,
        *,
        full_page: bool = False,
    ) -> go.Figure:
        """`height` is that of the panels, their titles and the legend, in pixels."""
        self._lift_over_webgl()
        width = PAGE_PIXELS if full_page else COLUMN_PIXELS
        letters = int((width if self.journal else 600) / (0.56 * CAPTION_SIZE))
        lines = [
            f'<span style="color:{VERMILION}"><b>{escape(part)}</b></span>'
            for part in textwrap.wrap(" · ".join(warnings), int(0.8 * letters))
        ]
        sentences = " ".join(text.rstrip(".") + "." for text in [*caption, *self.notes])
        # No line breaks around a sign.
        sentences = re.sub(r" ([=≥≤<>]) ", "\N{NBSP}\\1\N{NBSP}", sentences)
        lines += [prose(part).html for part in textwrap.wrap(sentences, letters)]
        top = round(1.3 * CAPTION_SIZE * len(lines)) + 16 + 20 * bool(self.layout["annotations"])
        layout = {
            # An empty template, or Plotly would send its default one with every figure.
            "template": {},
            "font": {"family": FONT, "size": self.font_size, "color": INK},
            "paper_bgcolor": "white",
            "plot_bgcolor": "white",
            "height": height + top,
            "margin": {"l": 16, "r": 16, "t": top, "b": 16},
            "title": {
                "text": "<br>".join(lines),
                "font": {"size": CAPTION_SIZE, "color": GREY},
                "x": 0,
                "y": 1,
                "yanchor": "top",
                "pad": {"l": 8, "t": 4 + CAPTION_SIZE * (len(lines) > 1)},
            },
            "showlegend": bool(self.listed),
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 0,
                "yref": "container",
                "yanchor": "bottom",
                "traceorder": "normal",
                "font": {"size": self.font_size - 2},
            },
            "hovermode": "closest",
            "hoverlabel": {"bgcolor": "white", "bordercolor": PALE, "font": {"color": INK}},
        }
        if self.journal:
            layout |= {"width": width, "meta": {"print_scale": PRINT_SCALE}}
        return go.Figure({"data": self.traces, "layout": layout | self.layout}, _validate=False)

    def finish_fit(self, results: Sequence[Result], height: int, **more: bool) -> go.Figure:
        """For a figure of one fit, perhaps with others laid over it."""
        caption = [labels.headline(results[0]), labels.selection_statement(*results)]
        return self.finish(caption, labels.warnings(*results), height, **more)
