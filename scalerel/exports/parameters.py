"""A fit's parameters, rounded to their errors, as rows for a page."""

from typing import Any

from scalerel.figures import labels
from scalerel.figures.rounding import Rounding, each_mode, number, offsets, rounded, with_intervals
from scalerel.figures.typeset import TERMS
from scalerel.result import Derived, Mode, Parameter, Result


def _value(estimate: Derived | Mode) -> dict[str, Any]:
    below, above = offsets(estimate.median, estimate.interval68)
    rounding = Rounding.of(estimate.median, below, above)
    return {
        "share": estimate.share if isinstance(estimate, Mode) else None,
        "median": rounding(estimate.median),
        "minus": rounding(below),
        "plus": rounding(above),
        "interval95": "[{}, {}]".format(*map(rounding, estimate.interval95)),
        "exponent": rounding.exponent,
        "text": with_intervals(estimate).plain,
    }


def _summaries(estimate: Derived) -> dict[str, Any]:
    rounding = Rounding.of(estimate.mean, estimate.sd)
    sampled = isinstance(estimate, Parameter)
    return {
        "kind": "parameter" if sampled else "derived",
        "values": [_value(part) for part in each_mode(estimate)],
        "mean": rounded(estimate.mean, rounding).plain,
        "sd": rounded(estimate.sd, rounding).plain,
        "skewness": number(estimate.skewness, 2).plain,
        "r_hat": getattr(estimate, "r_hat", None),
        "ess_bulk": getattr(estimate, "ess_bulk", None),
    }


def _fixed(value: float) -> dict[str, Any]:
    text = number(value).plain
    exact = dict.fromkeys(("share", "minus", "plus", "interval95"))
    blank = dict.fromkeys(("mean", "sd", "skewness", "r_hat", "ess_bulk"))
    return {
        "kind": "fixed",
        "values": [exact | {"median": text, "exponent": 0, "text": text}],
    } | blank


def parameter_rows(result: Result) -> list[dict[str, Any]]:
    """Numbers are strings. A parameter with two modes has two entries in `values`."""
    estimates = result.parameters | result.derived
    return [
        {
            "name": name,
            "symbol": term.symbol,
            "meaning": term.meaning,
            "unit": labels.parameter_unit(result, name),
            "prior": str(result.priors[name]) if name in result.priors else None,
            **(_summaries(estimates[name]) if name in estimates else _fixed(result.fixed[name])),
        }
        for name, term in TERMS.items()
        if name in estimates or name in result.fixed
    ]
