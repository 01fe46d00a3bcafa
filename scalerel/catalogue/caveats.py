"""What a file says of the mapped columns that a fit cannot take into account."""

import re
from collections import Counter

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping.companions import limit_flag
from scalerel.catalogue.table import Catalogue
from scalerel.request import Columns

_WIDE_INTERVAL = re.compile(
    r"(?i)\b(9[059](?:\.\d)? ?(?:%|per ?cent)|[23][ -]?\{?(?:sigma|σ))|err_?(9[05])\b"
)


def object_names(catalogue: Catalogue, columns: Columns) -> np.ndarray:
    """Empty where the catalogue has none."""
    if not columns.name:
        return np.full(catalogue.rows, "")
    column = catalogue.column(columns.name)
    # An identifier such as 999 is a name, however it stands out.
    return np.where(column.missing & ~(column.values > 0), "", column.written())


def _repeated_names(names: np.ndarray) -> list[str]:
    repeated = [name for name, count in Counter(names.tolist()).items() if name and count > 1]
    if not repeated:
        return []
    more = f" and {len(repeated) - 5} more" if len(repeated) > 5 else ""
    return [
        f"Repeated names: {', '.join(repeated[:5])}{more}. Each row counts as an object of its "
        "own, so leave out any duplicates."
    ]


def _wide_intervals(catalogue: Catalogue, columns: Columns) -> list[str]:
    notes = []
    for axis in (columns.x, columns.y):
        for column in map(catalogue.column, error_bars.error_columns(axis)[:1]):
            if level := _WIDE_INTERVAL.search(f"{column.name} {column.description} {column.unit}"):
                notes.append(
                    f'The file gives the errors of "{axis.value}" at {level[1] or level[2] + "%"}, '
                    "but they are taken as 1σ (68%)."
                )
    return notes


def _unused_limits(catalogue: Catalogue, columns: Columns, rows: np.ndarray) -> list[str]:
    if columns.y.upper_limit:
        return []
    flag = limit_flag(catalogue.column(columns.y.value), catalogue.sheet.columns, general=True)
    count = error_bars.read_flags(catalogue.column(flag))[0][rows].sum() if flag else 0
    if not count:
        return []
    return [
        f'"{flag}" marks {count} of the rows as upper limits, but they are taken as measurements. '
        "To fit them as limits, set columns.y.upper_limit."
    ]


def caveats(catalogue: Catalogue, columns: Columns, rows: np.ndarray) -> list[str]:
    """`rows` are the indices of those that are used."""
    return [
        *_repeated_names(object_names(catalogue, columns)[rows]),
        *_wide_intervals(catalogue, columns),
        *_unused_limits(catalogue, columns, rows),
    ]
