"""An axis's errors and limit flags, however its columns give them."""

import re

import numpy as np

from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import ratio
from scalerel.errors import InputError
from scalerel.request import Axis

_UPPER = ["<", "<=", "≤", "1", "true", "t", "yes", "y", "u", "ul", "upper", "upper limit", "limit"]
_LOWER = [">", ">=", "≥", "ll", "lower", "lower limit"]
_NEITHER = ["0", "false", "f", "no", "n", "=", "~", "≈", ":", "d", "det", "detected", "detection"]


def error_columns(axis: Axis) -> list[str]:
    return [name for name in (axis.error, axis.minus, axis.plus, axis.lower, axis.upper) if name]


def is_percent(column: Column) -> bool:
    return bool(column.unit) and ratio(column.unit, "%") == 1 and not is_dex(column)


def is_fraction(column: Column) -> bool:
    """Whether its name says that it holds errors as fractions of their value."""
    name = column.stem.lower()
    is_relative = re.search(
        r"(?:rel|frac)[a-z]*[ _]?(?:err|unc)|(?:err|unc)[a-z]*[ _]?(?:rel|frac)", name
    )
    return bool(is_relative) and not re.search("percent|pct|%", name + column.unit)


def is_dex(column: Column) -> bool:
    return column.unit.strip("[]() ").lower() == "dex"


def _in_axis_unit(catalogue: Catalogue, axis: Axis, name: str) -> np.ndarray:
    """An error column may state another unit than its value's, such as eV beside keV."""
    own, value_unit = catalogue.column(name).unit, catalogue.column(axis.value).unit
    if axis.log or axis.percent or not value_unit or own in ("", value_unit):
        return catalogue.numbers(name)
    if ratio(own, value_unit) in (None, 1) or is_percent(catalogue.column(name)):
        return catalogue.numbers(name)
    return catalogue.numbers(name) * (ratio(own, axis.unit or value_unit) or 1)


def offsets(catalogue: Catalogue, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """Minus and plus errors in the value's unit. NaN is missing, and a negative one is invalid."""
    value = catalogue.numbers(axis.value)
    names = error_columns(axis)
    if not names:
        return np.zeros_like(value), np.zeros_like(value)
    minus, plus = (_in_axis_unit(catalogue, axis, name) for name in (names[0], names[-1]))
    if axis.lower:
        return value - minus, plus - value
    if axis.minus and np.count_nonzero(minus < 0) > np.count_nonzero(minus > 0):
        minus = np.abs(minus)
    if axis.percent:
        return np.abs(value) * minus / 100, np.abs(value) * plus / 100
    if not axis.log and is_dex(catalogue.column(names[0])):
        return value * (1 - 10**-minus), value * (10**plus - 1)
    return minus, plus


def read_flags(column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which rows a flag column marks as upper limits, as lower limits, and in an unknown way."""
    words = np.strings.lower(column.written())
    upper = np.isin(words, _UPPER) | (column.values == 1)
    lower = np.isin(words, _LOWER)
    neither = np.isin(words, _NEITHER) | (column.values == 0) | column.missing
    return upper, lower, ~(upper | lower | neither)


def limits(catalogue: Catalogue, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """Which values are upper and lower limits, by the flag column and by their own cells."""
    upper, lower = np.zeros((2, catalogue.rows), dtype=bool)
    flagged = catalogue.column(axis.upper_limit) if axis.upper_limit else None
    for column in filter(None, (flagged, catalogue.column(axis.value).limits)):
        is_upper, is_lower, unknown = read_flags(column)
        if unknown.any():
            row = int(np.argmax(unknown))
            raise InputError(
                f'"{column.name}", row {row + 1}, holds "{column.written()[row]}", which is no '
                'flag. Mark upper limits with 1, true, yes or "<", and the others with 0 or blank.',
                column=column.name,
                row=row + 1,
            )
        upper, lower = upper | is_upper, lower | is_lower
    return upper, lower
