"""A request's row filters."""

import operator

import numpy as np

from scalerel.catalogue.table import Catalogue, Column
from scalerel.errors import InputError
from scalerel.request import Filter

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TRUTH = {"true": 1.0, "false": 0.0}


def _as_number(value: float | str) -> float:
    try:
        return float(value)
    except ValueError:
        return _TRUTH.get(str(value).lower(), np.nan)


def _equals_any(column: Column, wanted: list[float | str]) -> np.ndarray:
    # By the cells as written, so that "!= -99" does what it says.
    numbers = [_as_number(value) for value in wanted]
    matches = np.isin(column.values, numbers)
    words = [value.strip() for value in wanted if isinstance(value, str)]
    if "" in words:
        matches |= column.missing
    if column.cells is None:
        return matches
    words += [word for word, number in _TRUTH.items() if number in numbers]
    written = column.written()
    for word in words:
        exact = written == word
        matches |= exact if exact.any() else np.strings.lower(written) == word.lower()
    return matches


def passes(catalogue: Catalogue, rule: Filter) -> np.ndarray:
    """Which rows the filter keeps."""
    column = catalogue.column(rule.column)
    numbers = catalogue.numbers(rule.column)
    if isinstance(rule.value, list) or rule.op not in _ORDERINGS:
        matches = _equals_any(column, rule.value if isinstance(rule.value, list) else [rule.value])
        return matches if rule.op in ("==", "in") else ~matches
    bound = _as_number(rule.value)
    if np.isnan(bound) or not column.numeric:
        text = f'"{rule.value}" is not a number' if column.numeric else "that column holds text"
        raise InputError(
            f'The filter {describe(rule)} compares numbers, but {text}. For text use "==", "!=", '
            '"in" or "not in".',
            column=rule.column,
        )
    return _ORDERINGS[rule.op](numbers, bound)


def describe(rule: Filter) -> str:
    values = rule.value if isinstance(rule.value, list) else [rule.value]
    shown = [value if isinstance(value, str) else f"{value:.12g}" for value in values[:6]]
    return f"{rule.column} {rule.op} {', '.join(shown)}{', …' * (len(values) > 6)}"
