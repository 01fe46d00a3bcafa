"""A catalogue in memory, whatever its format was."""

import difflib
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from scalerel.catalogue.markup import plain
from scalerel.catalogue.placeholders import MISSING_WORDS, find_sentinels
from scalerel.errors import InputError

TEXT = np.dtypes.StringDType()
LONGEST_TEXT = 200


@dataclass(eq=False)
class Column:
    name: str
    values: np.ndarray
    """As written, sentinels included; NaN where a cell holds no number."""
    cells: np.ndarray | None = None
    """The text, if the file held text."""
    unit: str = ""
    description: str = ""
    ucd: str = ""
    stem: str = ""
    """The name without its unit: "T" for "T [keV]"."""
    named: bool = True
    """False where the file has no header."""
    errors: "tuple[Column, Column] | None" = None
    """The minus and plus errors, where the cells themselves hold them."""
    limits: "Column | None" = None
    """The < and > signs of the cells."""
    ambiguity: InputError | None = None
    """Why the numbers cannot be trusted. It matters only if the column is used."""

    @cached_property
    def numbers(self) -> np.ndarray:
        """NaN where missing."""
        unusable = find_sentinels(self.values) | np.isinf(self.values)
        numbers = np.where(unusable, np.nan, self.values) if unusable.any() else self.values
        numbers.flags.writeable = False
        return numbers

    @cached_property
    def missing(self) -> np.ndarray:
        missing = np.isnan(self.numbers)
        if self.cells is not None:
            words = np.isnan(self.values)
            missing[words] = [cell in MISSING_WORDS for cell in self.cells[words].tolist()]
        return missing

    @cached_property
    def numeric(self) -> bool:
        """Whether most of the cells that hold anything hold a number."""
        if self.cells is None:
            return True
        numbers = np.count_nonzero(~np.isnan(self.values))
        return bool(numbers and numbers >= np.count_nonzero(np.isnan(self.values) & ~self.missing))

    def written(self, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """The cells as text, with sentinels and words for "missing" left in."""
        if self.cells is None:
            values = self.values[rows].tolist()
            words = ["" if v != v else repr(v).removesuffix(".0") for v in values]
            return np.array(words, dtype=str)
        cells = self.cells[rows]
        return cells.astype(f"U{min(np.strings.str_len(cells).max(initial=1), LONGEST_TEXT)}")


@dataclass(eq=False)
class Sheet:
    """One table of a file."""

    columns: list[Column]
    caption: str = ""
    """Titles and comments, which may state units and a cosmology."""
    damaged: dict[int, str] = field(default_factory=dict)
    """By index, the rows whose cells cannot be matched to the columns, and why."""
    remarks: list[str] = field(default_factory=list)


Sheets = list[tuple[str, Callable[[], Sheet]]]
"""A file's tables by name, each read only when it is wanted."""


def _loosely(name: str) -> str:
    return re.sub(r"[\s_]+", "_", plain(name).strip()).casefold()


@dataclass(eq=False, repr=False)
class Catalogue:
    name: str
    sha256: str
    """Of the original bytes."""
    format: str
    sheet: Sheet
    tables: list[str] = field(default_factory=list)
    """The tables' names, where the file has several."""
    table: str | None = None
    """Which of them this is."""

    @property
    def rows(self) -> int:
        return len(self.sheet.columns[0].values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.sheet.columns]

    @cached_property
    def simulated(self) -> bool:
        return any(
            np.any(np.strings.lower(column.written()) == "yes")
            for column in self.sheet.columns
            if column.name.lower() == "simulated"
        )

    def column(self, name: str) -> Column:
        """By its name or, where that leaves no doubt, in another case or without its unit."""
        columns = self.sheet.columns
        if exact := next((column for column in columns if column.name == name), None):
            return exact
        alike = [c for c in columns if name == c.stem] or [
            c for c in columns if _loosely(name) in (_loosely(c.name), _loosely(c.stem))
        ]
        if len(alike) == 1:
            return alike[0]
        close = [c.name for c in alike] or difflib.get_close_matches(name, self.names)
        cause = "could be several columns" if alike else "is not a column of the catalogue"
        quoted = [f'"{other}"' for other in close or self.names[:20]]
        cure = f"Did you mean {' or '.join(quoted)}?" if close else f"It has {', '.join(quoted)}."
        choices = close + [other for other in self.names if other not in close]
        raise InputError(f'"{name}" {cause}. {cure}', column=name, choices=choices)

    def numbers(self, column: str) -> np.ndarray:
        """NaN where missing."""
        found = self.column(column)
        if found.ambiguity:
            raise InputError(**found.ambiguity.details())
        return found.numbers.copy()

    def texts(self, column: str) -> np.ndarray:
        """Empty where missing."""
        found = self.column(column)
        return np.where(found.missing, "", found.written())

    def __len__(self) -> int:
        return self.rows

    def __repr__(self) -> str:
        label = "Simulated catalogue" if self.simulated else "Catalogue"
        return f"<{label} {self.name}: {self.rows} rows of {', '.join(self.names)}>"
