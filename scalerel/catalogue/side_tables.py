"""The small tables that go with a request: completeness, band ratios and objects to predict."""

import re
from typing import Literal

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping import quantities, scales
from scalerel.catalogue.mapping.companions import error_readings, error_roles, limit_flag, words
from scalerel.catalogue.reading import Source, read
from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import CANONICAL, Which, canonical_factor, find_unit, ratio
from scalerel.errors import InputError
from scalerel.request import Analysis, Axis, BandTable, Completeness, NewObject, PredictionRequest

_SHARE = r".*complete.*|selection.*|s|p|c|p ?det\w*|prob.*|frac.*|share|detect.*|efficiency"
_RATIO = r".*ratio.*|.*factor.*|k ?corr\w*|conversion|k"


def _named(table: Catalogue, pattern: str) -> list[Column]:
    return [c for c in table.sheet.columns if c.numeric and re.fullmatch(pattern, words(c.stem))]


def _only(table: Catalogue, found: list[Column], what: str, name: str) -> Column:
    if len(found) != 1:
        count = "several columns that could hold" if found else "no column with"
        raise InputError(
            f'The table has {count} {what}. It needs one, called for example "{name}".',
            choices=[column.name for column in found] or table.names,
        )
    return found[0]


def _quantity(table: Catalogue, which: Which) -> list[Column]:
    columns = table.sheet.columns
    found = _named(table, rf"(?:log ?(?:10 )?)?{which}") or quantities.candidates(columns, which)
    errors = [error_bars.error_columns(error_readings(column, columns)[0]) for column in found]
    return [column for column in found if not any(column.name in names for names in errors)]


def _complete(table: Catalogue, column: Column, as_written: bool = False) -> np.ndarray:
    """A grid is read `as_written`: there, 99 per cent or 1e38 erg/s is no stand-in for a gap."""
    numbers = table.numbers(column.name)
    if as_written:
        numbers = np.where(np.isinf(column.values), np.nan, column.values)
    if np.isnan(numbers).any():
        row = int(np.isnan(numbers).argmax()) + 1
        raise InputError(
            f'"{column.name}" has no number in row {row}. Fill it in or remove the row.',
            column=column.name,
            row=row,
        )
    return numbers


def _axis(table: Catalogue, column: Column, which: Which) -> Axis:
    """How a column is read. A column of T or L is converted to keV or erg/s; any other is not."""
    axis = error_readings(column, table.sheet.columns)[0]
    if not quantities.candidates([column], which):
        return axis.model_copy(update={"log": quantities.is_logarithmic(column)})
    log = scales.seems_logarithmic(column, which)
    unit = scales.stated_unit(column, which)
    typical = quantities.median(column)
    if unit is None and which == "x":
        unit, log = scales.temperature_scales(column, log)[0]
    elif unit is None and typical > (39 if log else 1e39):
        unit = "erg/s"
    if canonical_factor(unit or "", which) is None:
        raise InputError(
            f'The table does not give the unit of "{column.name}". Put it in the header, as in '
            f'"{column.name} [1e44 erg/s]", or give the values in erg/s.',
            column=column.name,
        )
    return axis.model_copy(update={"unit": unit, "log": log})


def _coordinate(table: Catalogue, which: Which) -> np.ndarray:
    what, name = ("temperatures", "T") if which == "x" else ("luminosities", "L")
    column = _only(table, _quantity(table, which), what, name)
    numbers = _complete(table, column, as_written=True)
    return _converted(numbers, _axis(table, column, which), CANONICAL[which], log=False)


def _redshift(table: Catalogue) -> np.ndarray:
    found = quantities.redshifts(table.sheet.columns)
    return _complete(table, _only(table, found, "redshifts", "z"))


def _grid(coordinates: dict[str, np.ndarray], values: np.ndarray, name: str) -> dict[str, list]:
    """Rows of (coordinates, value) as each axis's nodes and an array under `name`."""
    nodes, indices = zip(
        *(np.unique(axis, return_inverse=True) for axis in coordinates.values()), strict=True
    )
    shape = tuple(len(axis) for axis in nodes)
    distinct = len(np.unique(np.stack(indices), axis=1).T)
    if not len(values) == distinct == np.prod(shape, dtype=float):
        sizes = " × ".join(f"{n} of {axis}" for axis, n in zip(coordinates, shape, strict=True))
        raise InputError(
            f"The table needs one row for each point of a grid. Its values ({sizes}) make "
            f"{np.prod(shape, dtype=float):,.0f} points, and its {len(values):,} rows give "
            f"{distinct:,} of them."
        )
    grid = np.empty(shape)
    grid[indices] = values
    axes = {axis: points.tolist() for axis, points in zip(coordinates, nodes, strict=True)}
    return axes | {name: grid.tolist()}


def read_completeness(source: Source, values: Literal["true", "measured"]) -> Completeness:
    """From rows of L, z, optionally T, and the completeness."""
    table = read(source)
    column = _only(table, _named(table, _SHARE), "the completeness", "completeness")
    coordinates = {"y": _coordinate(table, "y")}
    if _quantity(table, "x"):
        coordinates["x"] = _coordinate(table, "x")
    coordinates["z"] = _redshift(table)
    shares = _complete(table, column, as_written=True) / (
        100 if error_bars.is_percent(column) else 1
    )
    return Completeness.parse(_grid(coordinates, shares, "completeness"), values=values)


def read_band_table(source: Source) -> BandTable:
    """From rows of T, z and the ratio."""
    table = read(source)
    column = _only(table, _named(table, _RATIO), "the ratio", "ratio")
    coordinates = {"x": _coordinate(table, "x"), "z": _redshift(table)}
    return BandTable.parse(_grid(coordinates, _complete(table, column, as_written=True), "ratio"))


def _given_column(table: Catalogue, given: Which, fit: Analysis | None) -> Column:
    columns = table.sheet.columns
    other: Which = "y" if given == "x" else "x"

    def holding(which: Which) -> list[Column]:
        fitted = getattr(fit.columns, which).value if fit and fit.columns else None
        if same := [column for column in columns if column.name == fitted]:
            return same
        # In a custom relation, L may as well be x.
        return _named(table, which) if fit and fit.relation != "L-T" else _quantity(table, which)

    if not (found := _named(table, "value") or holding(given)):
        # Any other quantity, if it is the only one, unless it is the one to be predicted.
        numeric = [column for column in columns if column.numeric]
        taken = [*quantities.redshifts(columns), *holding(other), quantities.name_column(columns)]
        errors = {error for column in numeric for error in error_roles(column, columns)}
        found = [column for column in numeric if column not in taken and column not in errors]
    return _only(table, found, f"the values of {given}", "value")


def _as_fitted(table: Catalogue, column: Column, fitted: Axis) -> Axis:
    """A column read as the fit read its own, but for what its heading says otherwise."""
    axis = error_readings(column, table.sheet.columns)[0]
    if column.name == fitted.value and (names := error_bars.error_columns(fitted)):
        axis = fitted if set(names) <= set(table.names) else axis
    # Beside a fitted "logM", a plain "M" is no logarithm.
    is_linear = re.fullmatch(rf"log ?(?:10 )?{re.escape(words(column.stem))}", words(fitted.value))
    log = quantities.is_logarithmic(column) or (fitted.log and not is_linear)
    unit = column.unit if find_unit(column.unit) else fitted.unit
    flag = limit_flag(column, table.sheet.columns, general=False)
    return axis.model_copy(update={"log": log, "unit": unit, "upper_limit": flag})


def _converted(numbers: np.ndarray, axis: Axis, unit: str | None, log: bool) -> np.ndarray:
    """From the axis's unit and scale to the given ones."""
    factor = ratio(axis.unit, unit) if axis.unit and unit and axis.unit != unit else 1.0
    if factor is None:
        raise InputError(
            f'"{axis.value}" is in {axis.unit}, which does not convert to the fit\'s {unit}.',
            column=axis.value,
        )
    if axis.log and log:
        return numbers + np.log10(factor)
    with np.errstate(all="ignore"):
        linear = factor * (10**numbers if axis.log else numbers)
        return np.log10(linear) if log else linear


def _refuse_limits(table: Catalogue, axis: Axis) -> None:
    is_limit = np.logical_or(*error_bars.limits(table, axis))
    if is_limit.any():
        row = int(is_limit.argmax()) + 1
        raise InputError(
            f'"{axis.value}" is a limit in row {row}. A prediction needs a measured value.',
            column=axis.value,
            row=row,
        )


def read_new_objects(source: Source, given: Which, fit: Analysis | None = None) -> list[NewObject]:
    """From rows of the given quantity, with its errors and z if the table has them.

    `fit` is the request of the fit that will predict. Without it, that is taken to be L–T.
    """
    table = read(source)
    fitted: Axis | None = getattr(fit.columns, given) if fit and fit.columns else None
    column = _given_column(table, given, fit)
    if fit and fitted and fit.relation != "L-T":
        axis, unit, log = _as_fitted(table, column, fitted), fitted.unit, fitted.log
    else:
        if fitted and column.name == fitted.value and not column.unit:
            axis = _as_fitted(table, column, fitted)
        else:
            axis = _axis(table, column, given)
        unit, log = CANONICAL[given], False
    value = _complete(table, column)
    for name in error_bars.error_columns(axis):
        _complete(table, table.column(name))
    _refuse_limits(table, axis)
    minus, plus = error_bars.offsets(table, axis)
    low, value, high = (
        _converted(v, axis, unit, log) for v in (value - minus, value, value + plus)
    )
    z = _redshift(table) if quantities.redshifts(table.sheet.columns) else np.full(table.rows, None)
    rows = zip(*(v.tolist() for v in (value, value - low, high - value, z)), strict=True)
    objects = [dict(zip(("value", "minus", "plus", "z"), row, strict=True)) for row in rows]
    return PredictionRequest.parse(given=given, objects=objects).objects
