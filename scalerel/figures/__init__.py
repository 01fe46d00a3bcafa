"""Plotly figures for the dashboard, the report and notebooks. They read only what is stored."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

import plotly.graph_objects as go

from scalerel.comparison.records import Comparison
from scalerel.errors import InputError
from scalerel.figures import checks, comparison, corner, relation, sample
from scalerel.figures.campaign import campaign_figure
from scalerel.figures.preview import preview_figure
from scalerel.result import Result

__all__ = [
    "COMPARISON_FIGURES",
    "FIT_FIGURES",
    "campaign_figure",
    "comparison_figure",
    "comparison_figure_names",
    "figure",
    "preview_figure",
]

_Builders = dict[str, tuple[str, Callable[..., go.Figure]]]
_OF_A_FIT: _Builders = {
    "relation": ("The fitted relation", relation.relation),
    "corner": ("Posterior distributions", corner.corner),
    "sample": ("The sample", sample.sample),
    "inferred": ("Observed and inferred values", sample.inferred),
    "residuals": ("Residuals", checks.residuals),
    "predictive": ("Posterior predictive check", checks.predictive),
    "trace": ("Traces and ranks", checks.trace),
    "influence": ("Most influential objects", checks.influence),
}
_OF_A_COMPARISON: _Builders = {
    "differences": ("Differences between the models", comparison.differences),
    "subsamples": ("Sub-samples", comparison.subsamples),
}
FIT_FIGURES = {name: title for name, (title, _) in _OF_A_FIT.items()}
COMPARISON_FIGURES = {name: title for name, (title, _) in _OF_A_COMPARISON.items()}


def _build(builders: _Builders, name: str, subject: Any, options: dict[str, Any]) -> go.Figure:
    if name not in builders:
        raise InputError(f'There is no figure "{name}".', choices=list(builders))
    build = builders[name][1]
    _, *known = inspect.signature(build).parameters
    for option, value in options.items():
        if value and option not in known:
            raise InputError(f'The {name} figure has no option "{option}".', choices=known)
    return build(subject, **{option: value for option, value in options.items() if value})


def figure(
    name: str, result: Result, *, others: Sequence[Result] = (), **options: bool
) -> go.Figure:
    """One of `FIT_FIGURES`. docs/exports.md lists the options of each."""
    return _build(_OF_A_FIT, name, result, {"others": others, **options})


def comparison_figure(name: str, comparison: Comparison, **options: bool) -> go.Figure:
    """One of `COMPARISON_FIGURES`."""
    return _build(_OF_A_COMPARISON, name, comparison, options)


def comparison_figure_names(comparison: Comparison) -> list[str]:
    """Those that this comparison has something to show in."""
    content = {"differences": comparison.table, "subsamples": comparison.subsamples}
    return [name for name in COMPARISON_FIGURES if content[name]]
