"""What mock catalogues say about a fit: bias, coverage, and how often chance does as well."""

import numpy as np
import plotly.graph_objects as go

from scalerel.campaign.records import Campaign, Chance
from scalerel.figures import labels
from scalerel.figures.sample import count_axis, histogram, histogram_edges
from scalerel.figures.sheet import (
    BLUE,
    VERMILION,
    Sheet,
    axis,
    error_bars,
    line,
    listing,
    padded,
    rows,
    spans,
)
from scalerel.figures.typeset import symbol
from scalerel.result import Result
from scalerel.vocabulary import CRITERION_NAMES

_COVERAGE = {"coverage68": (68.3, BLUE, "circle"), "coverage95": (95.4, VERMILION, "square")}
_CHANCE_PIXELS = 190


def _add_chance(
    sheet: Sheet, campaign: Campaign, criterion: str, chance: Chance, up: tuple[float, float]
) -> None:
    mocks = np.array(chance.mocks)
    counts, edges = np.histogram(mocks, histogram_edges(mocks))
    top = 1.15 * max(counts.max(), 1)
    scale = axis(
        f"Preference for model {campaign.against} [nats]", padded(np.r_[edges, chance.observed])
    )
    panel = sheet.panel(scale, count_axis("Mocks") | {"range": [0, top]}, up=up)
    panel.label(
        f"{CRITERION_NAMES[criterion]}: {chance.as_strong} of {len(mocks)} mocks reach the real one"
    )
    panel.add(histogram(edges, counts, f"Mocks of model {campaign.model}", BLUE))
    panel.add(line([chance.observed] * 2, [0, top], "Real catalogue", VERMILION, width=2.5))


def _add_calibration(sheet: Sheet, campaign: Campaign, up: tuple[float, float]) -> None:
    names = listing([symbol(name).html for name in campaign.parameters])
    found, places = list(campaign.parameters.values()), np.arange(len(campaign.parameters))
    left, right = spans([1, 1], 0.04)
    bias, errors = np.array([[p.bias / p.typical_sd, p.bias_se / p.typical_sd] for p in found]).T
    reach = max(1.0, 1.1 * float(np.max(np.abs(bias) + errors)))
    panel = sheet.panel(axis("Bias / posterior sd", (-reach, reach)), names, left, up)
    panel.rule(x=0)
    dots = {"y": places, "mode": "markers", "hoverinfo": "x"}
    bars = error_bars(errors, errors, BLUE, 1.5)
    panel.add(dots | {"x": bias, "marker": {"color": BLUE, "size": 8}, "error_x": bars})

    panel = sheet.panel(axis("Coverage [%]"), names | {"showticklabels": False}, right, up)
    for field, (level, colour, shape) in _COVERAGE.items():
        panel.rule(x=level)
        # What the count would scatter by if the intervals were right.
        error = [float(np.sqrt(level * (100 - level) / campaign.converged))] * len(found)
        marker = {"color": colour, "symbol": shape, "size": 8}
        shares = {"x": [100 * getattr(parameter, field) for parameter in found], "marker": marker}
        bars = error_bars(error, np.minimum(error, 100 - np.array(shares["x"])), colour, 1.5)
        panel.add(dots | shares | {"error_x": bars, "name": f"{level}% interval"})


def campaign_figure(
    campaign: Campaign, result: Result | None = None, *, journal: bool = False
) -> go.Figure:
    """`result` is the fit that the mocks were drawn from, whose selection the caption states."""
    sheet = Sheet(journal)
    chances = {name: chance for name, chance in campaign.chance.items() if chance.mocks}
    heights = [_CHANCE_PIXELS - 80] * len(chances) + [28 * len(campaign.parameters) or 100]
    total = sum(heights) + 80 * len(chances)
    *upper, lowest = rows(heights, 80 / total)
    for (criterion, chance), up in zip(chances.items(), upper, strict=True):
        _add_chance(sheet, campaign, criterion, chance, up)
    if campaign.parameters:
        _add_calibration(sheet, campaign, lowest)
    else:
        sheet.panel(
            axis("No mock has converged yet", showticklabels=False), listing([""]), up=lowest
        )
    caption = [
        f"Mock catalogues simulated from model {campaign.model}: {campaign.converged} converged, "
        f"{campaign.unconverged} did not, {campaign.failed} failed",
        *([labels.selection_statement(result)] if result else []),
    ]
    warnings = labels.warnings(result) if result else []
    return sheet.finish(caption, warnings, total + 110 + 20 * journal)
