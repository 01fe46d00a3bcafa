"""The small tables that go with a request: completeness, band ratios and objects to predict."""

import re
from typing import Literal

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping import quantities, scales
from scalerel.catalogue.mapping.companions import error_readings, words
from scalerel.catalogue.reading import Source, read
from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import Which, canonical, canonical_factor
from scalerel.errors import InputError
from scalerel.request import Axis, BandTable, Completeness, NewObject, PredictionRequest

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


def _complete(table: Catalogue, column: Column) -> np.ndarray:
    numbers = table.numbers(column.name)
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


def _linear(axis: Axis, which: Which, numbers: np.ndarray) -> np.ndarray:
    converted = canonical(axis, which, "L-T" if axis.unit else "custom", numbers)
    with np.errstate(over="ignore"):
        return 10**converted if axis.log else converted


def _coordinate(table: Catalogue, which: Which) -> np.ndarray:
    what, name = ("temperatures", "T") if which == "x" else ("luminosities", "L")
    column = _only(table, _quantity(table, which), what, name)
    return _linear(_axis(table, column, which), which, _complete(table, column))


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
    # As written: 99 per cent is no stand-in for a missing value.
    table.numbers(column.name)
    shares = column.values / (100 if error_bars.is_percent(column) else 1)
    if np.isnan(shares).any():
        _complete(table, column)
    return Completeness.parse(_grid(coordinates, shares, "completeness"), values=values)


def read_band_table(source: Source) -> BandTable:
    """From rows of T, z and the ratio."""
    table = read(source)
    column = _only(table, _named(table, _RATIO), "the ratio", "ratio")
    coordinates = {"x": _coordinate(table, "x"), "z": _redshift(table)}
    return BandTable.parse(_grid(coordinates, _complete(table, column), "ratio"))


def read_new_objects(source: Source, given: Which) -> list[NewObject]:
    """From rows of the given quantity, with its errors and z if the table has them."""
    table = read(source)
    columns = table.sheet.columns
    redshifts = quantities.redshifts(columns)
    found = _named(table, "value") or _quantity(table, given)
    if not found:
        # Any other quantity, if it is the only one, unless it is the one to be predicted.
        taken = [*redshifts, *_quantity(table, "y" if given == "x" else "x")]
        rest = [c for c in columns if c.numeric and c not in taken]
        errors = {n for c in rest for n in error_bars.error_columns(error_readings(c, columns)[0])}
        found = [
            c for c in rest if c.name not in errors and c is not quantities.name_column(columns)
        ]
    column = _only(table, found, f"the values of {given}", "value")
    axis = _axis(table, column, given)
    value = _complete(table, column)
    for name in error_bars.error_columns(axis):
        _complete(table, table.column(name))
    is_limit = np.logical_or(*error_bars.limits(table, axis))
    if is_limit.any():
        row = int(is_limit.argmax()) + 1
        raise InputError(
            f'"{column.name}" is a limit in row {row}. A prediction needs a measured value.',
            column=column.name,
            row=row,
        )
    minus, plus = error_bars.offsets(table, axis)
    if axis.unit:
        low, value, high = (_linear(axis, given, v) for v in (value - minus, value, value + plus))
        minus, plus = value - low, high - value
    z = _redshift(table).tolist() if redshifts else [None] * table.rows
    rows = zip(value.tolist(), minus.tolist(), plus.tolist(), z, strict=True)
    objects = [dict(zip(("value", "minus", "plus", "z"), row, strict=True)) for row in rows]
    return PredictionRequest.parse(given=given, objects=objects).objects
