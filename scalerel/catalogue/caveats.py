"""What a reader of the fit should know about the mapped columns."""

from collections import Counter

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping.companions import limit_flag
from scalerel.catalogue.table import Catalogue
from scalerel.request import Columns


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
    notes = [
        f'The errors of "{axis.value}" are given at {width:.3g}σ, and were converted to 1σ.'
        for axis in (columns.x, columns.y)
        if (width := error_bars.width(catalogue, axis)) != 1
    ]
    for sentence in [] if notes else error_bars.remarks_on_errors(catalogue):
        if error_bars.stated_width(sentence) != 1:
            return [
                f'The file says "{sentence}", which may be of other columns, so the errors are '
                'taken as 1σ. To convert a column, put its level in its heading: "T_err (90%)".'
            ]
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
