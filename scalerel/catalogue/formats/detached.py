"""Errors that a table prints in a cell of their own, such as "± 0.2", beside their value."""

import re

import numpy as np

from scalerel.catalogue.cells import has_errors, is_measurement, is_word, spread
from scalerel.catalogue.markup import plain
from scalerel.catalogue.placeholders import MISSING_WORDS

_SIGNS = ["±", "+/-", "+-"]
_INTERVAL = re.compile(r"[\d.]+ ?(?:-+|to) ?[\d.]+")


def _attached(value: str, errors: str) -> str:
    errors = plain(errors).strip()
    if errors in MISSING_WORDS or not is_measurement(value.strip()):
        return value
    return f"{value} ({errors})" if _INTERVAL.fullmatch(errors) else f"{value} {errors}"


def _are_errors(values: np.ndarray, cells: np.ndarray) -> bool:
    pairs = list(zip(spread(values), spread(cells), strict=True))
    # Most columns are told at a glance, by a number.
    if any(is_measurement(cell.strip()) for _, cell in pairs):
        return False
    given = [pair for pair in pairs if is_measurement(pair[0].strip()) and is_word(pair[1])]
    # An interval that recurs, such as 0.5-10 beside temperatures, is a band.
    intervals = [cell for _, cell in given if not re.search("[±+]", plain(cell))]
    if 2 * len(set(intervals)) <= len(intervals) > 0:
        return False
    return 5 * sum(has_errors(_attached(*pair)) for pair in given) > 4 * len(given)


def _are_signs(cells: np.ndarray) -> bool:
    given = (plain(cell).strip() for cell in spread(cells) if cell.strip())
    return next(given, "") in _SIGNS and all(sign in _SIGNS for sign in given)


def attach_errors(cells: list[np.ndarray]) -> set[int]:
    """Copy such errors into their values' cells, and give the columns that held them.

    `cells` has an array for each column.
    """
    attached: set[int] = set()
    for i in range(1, len(cells)):
        sources, errors = {i}, cells[i]
        if i + 1 < len(cells) and _are_signs(errors):
            sources = {i, i + 1}
            errors = np.where(np.strings.strip(cells[i + 1]) == "", "", "±" + cells[i + 1])
        if i - 1 not in attached and _are_errors(cells[i - 1], errors):
            pairs = zip(cells[i - 1].tolist(), errors.tolist(), strict=True)
            cells[i - 1][:] = [_attached(*pair) for pair in pairs]
            attached |= sources
    return attached
