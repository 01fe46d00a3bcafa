"""Curves to hold a fit against: other fits, the self-similar slope and published relations."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from scalerel.errors import InputError
from scalerel.figures import labels
from scalerel.figures.sheet import (
    DASHES,
    FIT_COLOURS,
    GREY,
    INK,
    PURPLE,
    Panel,
    band,
    line,
    tint,
)
from scalerel.figures.typeset import escape
from scalerel.result import Result

PAPER = "Ebrahimpour et al. 2018"
PAPER_H0 = 70.0
PAPER_PIVOT = 5.0
# Table 3 of arXiv:1805.03465, whose means the paper's own figures draw: α, β, T_break, β_break.
PUBLISHED = {
    "0u": (44.61, 3.00, None, None),
    "0": (44.61, 3.12, None, None),
    "1u": (44.56, 2.99, None, None),
    "1": (44.57, 3.11, None, None),
    "2": (44.61, 3.11, None, None),
    "3": (44.61, 3.27, 1.83, 1.10),
    "4": (44.57, 3.09, None, None),
    "5": (44.56, 3.27, 1.90, 1.19),
    "6": (44.61, 3.26, 1.81, 1.00),
    "7": (44.56, 3.26, 1.90, 1.20),
}


def distinct_names(results: Sequence[Result]) -> list[str]:
    """Legend entries that tell the fits apart."""
    names = [labels.fit_name(result) for result in results]
    if len({result.source.sha256 for result in results}) > 1:
        names = [f"{name}, {fit.source.name}" for name, fit in zip(names, results, strict=True)]
    return [
        escape(name)
        + (f" ({names[:index].count(name) + 1})" if name in names[:index] else "")
        + ("" if result.converged else " (not converged)")
        for index, (name, result) in enumerate(zip(names, results, strict=True))
    ]


def _frame(result: Result) -> tuple:
    return tuple((axis.unit, axis.log, axis.ez_power) for axis in (result.x, result.y))


def add_fits(panel: Panel, result: Result, others: Sequence[Result]) -> None:
    names = distinct_names([result, *others])[1:]
    styles = zip(cycle(FIT_COLOURS[1:]), cycle(DASHES))
    for other, name, (colour, dash) in zip(others, names, styles, strict=False):
        if _frame(other) != _frame(result):
            raise InputError(
                f"{labels.fit_name(other)} of {other.source.name} has other units or powers of "
                "E(z), so it cannot share these axes. Refit it with the same ones."
            )
        if other.request.reference_redshift != result.request.reference_redshift:
            name += f", at <i>z</i> = {other.request.reference_redshift:g}"
        curve = other.curve
        shade = band(curve["x"], curve["low68"], curve["high68"], name, tint(colour, 0.15))
        panel.add(shade | {"showlegend": False})
        panel.add(line(curve["x"], curve["median"], name, colour, dash, 2) | {"legendrank": 2})
    if others and any(labels.has_term(fit, "gamma") for fit in (result, *others)):
        panel.sheet.notes.append(f"The curves are at z = {result.request.reference_redshift:g}")


def add_self_similar(panel: Panel, result: Result) -> None:
    """Through the fitted curve at the sample's median temperature."""
    columns, curve = result.request.columns, result.curve
    if result.request.relation != "L-T" or columns is None:
        raise InputError("The self-similar slope is known for the L–T relation only.")
    in_band = columns.band is not None and not labels.is_bolometric(columns)
    slope, kind = (1.5, "3/2, in a band") if in_band else (2.0, "2, bolometric")
    anchor = np.median(result.objects["x"] * result.objects["x_scale"])
    height = 10 ** np.interp(np.log10(anchor), np.log10(curve["x"]), np.log10(curve["median"]))
    heights = height * (curve["x"] / anchor) ** slope
    panel.add(line(curve["x"], heights, f"Self-similar (slope {kind})", GREY, "longdash", 2))


def add_published(panel: Panel, result: Result) -> None:
    """The paper's simplest relation, and its version of this fit's model."""
    request = result.request
    if request.relation != "L-T" or not labels.is_bolometric(request.columns):
        raise InputError(
            "The published relations are bolometric. They can be drawn over an L–T fit whose "
            'mapping gives the band as "bolometric".'
        )
    if (result.x.ez_power, result.y.ez_power) != (0, -1):
        raise InputError("The published relations are of L / E(z) against T; this fit is not.")
    temperatures = result.curve["x"]
    styles = (INK, "solid"), (PURPLE, "dashdot")
    for model, (colour, dash) in zip(dict.fromkeys(("0", result.model)), styles, strict=False):
        alpha, beta, t_break, beta_break = PUBLISHED[model]
        logs = alpha + beta * np.log10(temperatures / PAPER_PIVOT)
        if t_break and beta_break:
            logs += (beta_break - beta) * np.minimum(np.log10(temperatures / t_break), 0)
        name = f"{PAPER}, model {model}" + ", at <i>z</i> = 0" * bool(request.reference_redshift)
        luminosities = 10**logs * (PAPER_H0 / request.cosmology.H0) ** 2
        panel.add(line(temperatures, luminosities, name, colour, dash))
