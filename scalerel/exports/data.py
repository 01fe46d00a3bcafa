"""A result's arrays as tables with units and descriptions."""

import json
from collections.abc import Callable, Sequence

import numpy as np

from scalerel.catalogue.units import find_unit
from scalerel.comparison.records import Comparison
from scalerel.exports import subject as about
from scalerel.exports.formats import Column, Data
from scalerel.exports.scripts import request_fields
from scalerel.exports.subject import Subject
from scalerel.figures import labels
from scalerel.figures.typeset import TERMS
from scalerel.result import AxisInfo, ExcludedRow, Result
from scalerel.vocabulary import CRITERION_NAMES

_OF_A_QUANTITY = {
    "": "{} as catalogued",
    "_minus": "lower error of {}",
    "_plus": "upper error of {}",
    "_mode": "most probable true {}",
    "_mean": "posterior mean of the true {}",
    "_sd": "posterior standard deviation of the true {}",
}
_OF_AN_OBJECT = {
    "upper_limit": ("", "whether y is an upper limit"),
    "x_scale": ("", "factor that brings x into the frame of the fitted curve"),
    "y_scale": ("", "factor that brings y into the frame of the fitted curve"),
    "residual": ("dex", "measured minus fitted log y"),
    "residual_sd": ("dex", "expected size of the residual"),
    "influence": ("", "posterior variance of the ln likelihood"),
    "weight": ("", "Student-t weight, near 0 for an outlier"),
    "pareto_k": ("", "Pareto k of the leave-one-out estimate"),
    **{name: ("", f"the object's part of {title}") for name, title in CRITERION_NAMES.items()},
}


def _standard(text: str) -> str:
    """In FITS's spelling, which astropy reads too. What is no unit stays as the user gave it."""
    unit = None if text == "dex" else find_unit(text)
    try:
        return text if unit is None else unit.to_string("fits")
    except ValueError:
        return str(unit)


def axis_unit(axis: AxisInfo) -> str:
    unit = _standard(axis.unit)
    return (f"dex({unit})" if unit else "dex") if axis.log else unit


def draws(result: Result) -> list[Column]:
    chain, draw = np.indices(next(iter(result.draws.values())).shape).reshape(2, -1)
    return [
        Column("chain", chain),
        Column("draw", draw),
        *(
            Column(name, result.draws[name].ravel(), _parameter_unit(result, name), term.meaning)
            for name, term in TERMS.items()
            if name in result.draws
        ),
    ]


def _parameter_unit(result: Result, name: str) -> str:
    if name == "x_break":
        return axis_unit(result.x)
    return _standard(labels.parameter_unit(result, name))


def covariance(result: Result) -> list[Column]:
    names = [name for name in TERMS if name in result.parameters]
    values = np.array([result.draws[name].ravel() for name in names])
    matrix = np.atleast_2d(np.cov(values))
    units = np.array([_parameter_unit(result, name) for name in names])
    description = "covariance with {}, in the product of the two units".format
    return [
        Column("parameter", np.array(names)),
        Column("unit", units, description="of the row's parameter"),
        Column("mean", values.mean(axis=1)),
        *(Column(n, row, description=description(n)) for n, row in zip(names, matrix, strict=True)),
    ]


def objects(result: Result) -> list[Column]:
    found = result.objects
    columns = [Column("row", found["row"], description="in the catalogue, counted from 1")]
    columns += [Column(name, found[name]) for name in ("name", "z") if name in found]
    for which in labels.AXES:
        axis, name = getattr(result, which), labels.quantity(result, which).name.plain
        for suffix, description in _OF_A_QUANTITY.items():
            is_error = axis.log and suffix in ("_minus", "_plus", "_sd")
            unit = "dex" if is_error else axis_unit(axis)
            columns.append(
                Column(which + suffix, found[which + suffix], unit, description.format(name))
            )
    rest = (
        Column(name, found[name], *about) for name, about in _OF_AN_OBJECT.items() if name in found
    )
    return [*columns, *rest]


def curve(result: Result) -> list[Column]:
    found, unit = result.curve, axis_unit(result.y)
    x_title, y_title = (labels.rescaled_title(result, which).plain for which in labels.AXES)
    columns = [Column("x", found["x"], axis_unit(result.x), x_title)]
    columns.append(
        Column("median", found["median"], unit, f"median of the draws' curves: {y_title}")
    )
    for level, share in (("68", "68.3%"), ("95", "95.4%")):
        for end in ("low", "high"):
            description = f"{end} end of the {share} credible interval"
            columns.append(Column(end + level, found[end + level], unit, description))
    for end, scatter, z in zip(("low", "high"), found["scatter"], found["z"], strict=True):
        columns.append(
            Column(f"scatter_{end}_z", scatter, "dex", f"intrinsic scatter at z = {z:.4g}")
        )
    if "limit" in found:
        places = ("low", "median", "high")
        for place, limit, z in zip(places, found["limit"], found["limit_z"], strict=True):
            description = f"where half of the objects are detected, at z = {z:.4g}"
            columns.append(Column(f"limit_{place}_z", limit, unit, description))
    return columns


def excluded(rows: Sequence[ExcludedRow]) -> list[Column]:
    kinds = {"row": int, "name": str, "reason": str}
    return [
        Column(name, np.array([getattr(row, name) for row in rows], dtype=kind))
        for name, kind in kinds.items()
    ]


def stack(comparison: Comparison, of_one: Callable[[Result], list[Column]]) -> list[Column]:
    """The fits' tables one below the other. A column that a fit lacks is missing in its rows."""
    fits = about.named_fits(comparison)
    tables = [{column.name: column for column in of_one(fit)} for _, fit in fits]
    sizes = [len(next(iter(table.values())).values) for table in tables]
    examples = {name: column for table in tables for name, column in table.items()}
    return [
        Column("model", np.repeat([label for label, _ in fits], sizes)),
        Column("converged", np.repeat([fit.converged for _, fit in fits], sizes)),
        *(
            Column(
                name,
                np.concatenate(
                    [
                        table[name].values if name in table else np.full(size, np.nan)
                        for table, size in zip(tables, sizes, strict=True)
                    ]
                ),
                example.unit,
                example.description,
            )
            for name, example in examples.items()
        ),
    ]


def ranking(comparison: Comparison) -> list[Column]:
    """The comparison's table, with one number a column."""
    records = [
        row.model_dump(include={"label", "description", "group", "converged", "rank"})
        | row.model_dump(include={"bayes_factor", "probability"})
        | {
            name if part == "value" else f"{name}_{part}": value
            for name in CRITERION_NAMES
            for part, value in getattr(row, name) or ()
        }
        for row in comparison.table
    ]
    names = dict.fromkeys(name for record in records for name in record)
    cells = {name: [record.get(name) for record in records] for name in names}
    return [
        Column(name.replace("label", "model"), np.array(values, float if None in values else None))
        for name, values in cells.items()
    ]


def metadata(subject: Subject) -> dict[str, str]:
    fit = about.leading_fit(subject)[1]
    fits = about.named_fits(subject)
    request = {"request": json.dumps(request_fields(fit.request))} if len(fits) == 1 else {}
    return {
        "model": ", ".join(label for label, _ in fits),
        "source": fit.source.name,
        "sha256": fit.source.sha256,
        "versions": ", ".join(f"{name} {version}" for name, version in fit.versions.items()),
        **request,
    }


def described(subject: Subject, columns: list[Column]) -> Data:
    return Data(columns, about.statement(subject), metadata(subject))
