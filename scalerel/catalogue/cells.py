"""Numbers from text cells: decimal commas, exponents, and cells that hold errors or a limit."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from scalerel.catalogue.markup import plain, strip_latex
from scalerel.catalogue.placeholders import MISSING_WORDS
from scalerel.catalogue.table import TEXT, Column
from scalerel.errors import InputError

Mark = Literal[".", ","]

_DIGITS = r"(?:\d{1,3}(?:[ '’.,]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,]\d*)?|[.,]\d+)"
_UNSIGNED = rf"{_DIGITS}(?:[eEdD][+-]?\d{{1,3}})?"
_MEASUREMENT = re.compile(
    rf"""'?(?P<limit>[<>])?[=≈~]?\ ?(?P<open>\()?\ ?
    (?P<value>(?:[+-]\ ?)?{_UNSIGNED})(?:\ ?×(?P<own_power>[+-]?\d{{1,3}}))?\ ?
    (?:
        \(?±\ ?(?P<error>{_UNSIGNED})\ ?(?P<percent>%)?\)?
      | \(?[_^]?\ ?(?P<first_sign>[+-])\ ?(?P<first>{_UNSIGNED})[\ ,/]*
           [_^]?\ ?(?P<second_sign>[+-])\ ?(?P<second>{_UNSIGNED})\)?
      | (?P<first_script>[_^])(?P<first_bare>[+-]?{_UNSIGNED})\ ?
        (?!(?P=first_script))[_^](?P<second_bare>[+-]?{_UNSIGNED})
      | [(\[](?P<lower>-?{_UNSIGNED})\ ?(?:-{{1,2}}|,\ |;|to)\ ?(?P<upper>-?{_UNSIGNED})[)\]]
      | \((?P<bracketed>\d*[.,]\d+)\)
      | (?<=\d)\((?P<last_digits>\d{{1,3}})\)
    )?
    (?(open)\ ?\)?)\ ?(?:[×eE](?P<power>[+-]?\d{{1,3}}))?
    (?:\ ?(?:\^\(?[a-z*†‡,]{{1,5}}\)?|[*†‡:]+|(?<=\ )\(\d\d?\)|\([a-z]\)))?
    (?:\ ?(?P<unit>%|keV|eV|K|W|ergs?(?:\ ?/\ ?s|\ s\^?-1)))?""",
    re.VERBOSE,
)
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_POWER = re.compile(r" ?[×x*·] ?10(?:\^|\*\*|(?=[+-]))\(?([+-]?\d+)\)?")
_GROUPED = {
    mark: re.compile(rf"(?<![\d.,])[1-9]\d{{0,2}}(?:\{mark}\d{{3}})+(?![\deEdD])") for mark in ".,"
}
_SAMPLE = 200


class _Reading(NamedTuple):
    value: float
    minus: float
    plus: float
    limit: str
    unit: str


def _normalise(text: str) -> str:
    text = re.sub(r"\+ ?(?:/|or) ?-|\+-", "±", plain(text))
    return _POWER.sub(r"×\1", re.sub(r"  +", " ", text))


def is_measurement(cell: str) -> bool:
    """Whether a cell holds a number, perhaps with its errors."""
    if _PLAIN.fullmatch(cell):
        return True
    match = len(cell) < 200 and _MEASUREMENT.fullmatch(_normalise(cell).strip())
    # "(3)" numbers a column or cites a note, and "1e44 erg/s" is a unit.
    return bool(match) and not re.fullmatch(r"\(\d+\)|\(?1(?:\.0)?[eE]\+?\d+ ?[eWK].*", cell)


def is_word(cell: str) -> bool:
    """Whether a cell holds something that is neither a number nor a sign that one is missing."""
    return not (is_measurement(cell := cell.strip()) or plain(cell) in MISSING_WORDS)


def has_errors(cell: str) -> bool:
    """Whether a cell holds a number with errors on either side of it."""
    text = _normalise(cell).strip()
    reading = _read_cell(text, "." if "." in text else ",")
    return reading is not None and reading.minus >= 0 and reading.plus >= 0


def spread(cells: np.ndarray) -> list[str]:
    """A few hundred cells from all over a column."""
    return cells[:: max(1, len(cells) // _SAMPLE)].tolist()


def _evident_marks(cells: Sequence[str]) -> set[Mark]:
    """The decimal marks that the cells prove. 1,234 proves none, and 0,234 or 1,23 a comma."""
    text = re.sub(r", ", " ", "\n".join(cells))
    marks: set[Mark] = set()
    if re.search(r"\.\d", _GROUPED["."].sub("0", text)):
        marks.add(".")
    if re.search(r",\d", _GROUPED[","].sub("0", text)):
        marks.add(",")
    return marks


def file_marks(columns: Sequence[np.ndarray]) -> set[Mark]:
    """The decimal marks that a table's columns of numbers prove."""
    marks: set[Mark] = set()
    for cells in columns:
        sample = spread(cells)
        if not (found := _evident_marks(sample)) <= marks:
            numbers = [cell for cell in sample if is_measurement(cell)]
            if 2 * len(numbers) > sum(any(map(str.isdigit, cell)) for cell in sample):
                marks |= found & _evident_marks(numbers)
    return marks


def _number(text: str, mark: Mark, power: str | None = None) -> float:
    other = "," if mark == "." else "."
    if other in text:
        text = _GROUPED[other].sub(lambda digits: digits[0].replace(other, ""), text)
    text = re.sub(r"[ '’]", "", text).replace(",", ".").lower().replace("d", "e")
    if power:
        digits, _, exponent = text.partition("e")
        text = f"{digits}e{int(exponent or 0) + int(power)}"
    return float(text)


def _errors(cell: re.Match[str], value: float, mark: Mark) -> tuple[float, float]:
    def number(group: str) -> float:
        return _number(cell[group], mark, cell["power"])

    if cell["percent"]:
        return (abs(value) * _number(cell["error"], mark) / 100,) * 2
    if cell["error"] or cell["bracketed"]:
        return (number("error" if cell["error"] else "bracketed"),) * 2
    if cell["last_digits"]:
        # 6.63(2) is 6.63 ± 0.02.
        if not (decimals := re.fullmatch(r"[+-]?\d*[.,](\d+)", cell["value"])):
            return np.nan, np.nan
        return (number("last_digits") / 10 ** len(decimals[1]),) * 2
    if cell["first"]:
        if cell["first_sign"] == cell["second_sign"]:
            raise ValueError("a date or a name, such as 2020-01-02")
        pair = number("first"), number("second")
        return pair if cell["first_sign"] == "-" else pair[::-1]
    if cell["first_bare"]:
        pair = abs(number("first_bare")), abs(number("second_bare"))
        return pair if cell["first_script"] == "_" else pair[::-1]
    if cell["lower"]:
        return value - number("lower"), number("upper") - value
    return np.nan, np.nan


def _read_cell(text: str, mark: Mark) -> _Reading | None:
    cell = _MEASUREMENT.fullmatch(text) if len(text) < 200 else None
    if cell is None:
        return None
    try:
        value = _number(cell["value"], mark, cell["own_power"] or cell["power"])
        minus, plus = _errors(cell, value, mark)
    except ValueError:
        return None
    if plus > 1e6 * abs(value) > 0:
        # In "6.6 ± 0.2e44" the exponent may be meant for both numbers.
        return None
    return _Reading(value, minus, plus, cell["limit"] or "", cell["unit"] or "")


def _holds(cells: np.ndarray, sign: str) -> bool:
    return bool(np.any(np.strings.find(cells, sign) >= 0))


def _decimal_mark(column: Column, cells: np.ndarray, in_file: set[Mark]) -> Mark:
    """The column's decimal mark. Where 1,234 could be read two ways, the column says so."""
    if "," not in in_file and not _holds(cells, ","):
        return "."
    if in_file == {","} and not _holds(cells, "."):
        return ","
    texts = cells.tolist()
    own = _evident_marks(texts)
    marks = own or in_file
    mark: Mark = "," if marks == {","} else "."
    other = "," if mark == "." else "."
    if len(own) != 1 and (len(marks) != 1 or mark == ","):
        for row, text in enumerate(texts, 1):
            for sign in ".," if len(own) == 2 else other:
                found = _GROUPED[sign].search(text)
                if found and (sign == "," or not own) and is_measurement(text):
                    column.ambiguity = InputError(
                        f'In "{column.name}", row {row}, "{found[0]}" could have a decimal mark or '
                        "a thousands separator. Save the file with one kind of decimal mark and "
                        "no thousands separators.",
                        column=column.name,
                        row=row,
                    )
                    return mark
    return mark


def _read_plain(cells: np.ndarray, values: np.ndarray, mark: Mark) -> None:
    """Fill in the cells that are bare numbers, all at once."""
    # Python would also take 1_000 for a number.
    if mark == "." and not _holds(cells, "_"):
        with suppress(ValueError):
            values[:] = cells.astype(float)
            return
    bare = (np.strings.strip(cells, "0123456789+-eE" + mark) == "") & (
        np.strings.strip(cells, "+-eE" + mark) != ""
    )
    numbers = cells if bare.all() else cells[bare]
    # With something like 2020-01-02 among them, each cell is left to be read by itself.
    with suppress(ValueError):
        pointed = np.strings.replace(numbers, ",", ".") if mark == "," else numbers
        values[bare] = pointed.astype(float)


def _read_rest(column: Column, cells: np.ndarray, rows: np.ndarray, mark: Mark) -> None:
    """Fill in the cells that hold more than a bare number."""
    texts = _normalise("\n".join(np.strings.replace(cells[rows], "\n", " ").tolist())).split("\n")
    readings = {
        row: reading
        for row, text in zip(rows.tolist(), texts, strict=True)
        if (reading := _read_cell(text.strip(), mark))
    }
    if not readings:
        return
    at = np.array(list(readings))
    value, minus, plus, limit, unit = zip(*readings.values(), strict=True)
    units = set(unit) - {""}
    if len(units) > 1:
        column.ambiguity = InputError(
            f'The cells of "{column.name}" are in different units ({", ".join(sorted(units))}). '
            "Convert them to one.",
            column=column.name,
        )
    column.unit = column.unit or "".join(units)
    column.values[at] = value

    def part(suffix: str, numbers: Sequence[float] | float) -> Column:
        values = np.full(len(cells), np.nan)
        values[at] = numbers
        return Column(suffix, values)

    if not np.isnan(plus).all():
        column.errors = part("minus", minus), part("plus", plus)
    if any(limit):
        column.limits = part("limit", np.nan)
        column.limits.cells = np.full(len(cells), "", dtype=TEXT)
        column.limits.cells[at] = limit


def _as_printed(text: str) -> str:
    """One spelling for texts that look alike, so that filters and names match."""
    return unicodedata.normalize("NFC", strip_latex(text)).replace("\u00a0", " ")


def text_column(name: str, cells: np.ndarray, in_file: set[Mark], unit: str = "") -> Column:
    """A column from its cells. `in_file` are the decimal marks that its table proves."""
    cells = np.strings.strip(cells)
    column = Column(name, np.full(len(cells), np.nan), cells, unit)
    mark = _decimal_mark(column, cells, in_file)
    _read_plain(cells, column.values, mark)
    rest = np.flatnonzero(np.isnan(column.values) & (cells != ""))
    if not rest.size:
        return column
    words = cells[rest].tolist()
    if _as_printed(joined := "\0".join(words)) != joined:
        cells[rest] = [_as_printed(word) for word in words]
    # A long column of names is not worth a look at every cell.
    if len(rest) < len(cells) or any(map(is_measurement, spread(cells))):
        _read_rest(column, cells, rest, mark)
    if not column.numeric:
        column.errors = column.limits = None
    return column
