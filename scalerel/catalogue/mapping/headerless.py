"""A guess at the columns of a table that has no header, which is always put as a question."""

import numpy as np

from scalerel.catalogue.mapping.quantities import median
from scalerel.catalogue.table import Catalogue, Column

_MOST = 6


def _rise_together(x: Column, y: Column) -> bool:
    """Whether y rises with x, and over a wider range, as L does with T."""
    both = (x.numbers > 0) & (y.numbers > 0)
    if both.sum() < 3:
        return False
    log_x, log_y = np.log10(x.numbers[both]), np.log10(y.numbers[both])
    if not 0 < 1.5 * log_x.std() < log_y.std():
        return False
    return bool(np.corrcoef(log_x, log_y)[0, 1] > 0.4)


def guess_by_values(catalogue: Catalogue) -> dict[str, list[Column]]:
    """The columns that could be z, x and y, in the file's order.

    Only cells that hold their own errors are tried as T and L: among bare numbers, a value cannot
    be told from another's error.
    """
    columns = [column for column in catalogue.sheet.columns if column.numeric and not column.named]
    measured = [column for column in columns if column.errors][:50]
    pairs = [
        (x, y) for x in measured if 0.3 < median(x) < 15 for y in measured if _rise_together(x, y)
    ]
    return {
        "z": [c for c in columns if not c.errors and 0 < median(c) < 1.5][:_MOST],
        "x": list(dict.fromkeys(x for x, _ in pairs))[:_MOST],
        "y": [y for x, y in pairs if x is pairs[0][0]][:_MOST],
    }
