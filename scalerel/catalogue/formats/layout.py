"""Finds the header, the units and the first row of data among a table's first lines."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from scalerel.catalogue.cells import is_measurement, is_word
from scalerel.catalogue.markup import plain
from scalerel.catalogue.units import find_unit
from scalerel.errors import InputError

_FAMILIAR = re.compile(
    r"(?:[ed]_?|log_?(?:10)?[ (_]?)?(?:z|k?tx?|lx?|lbol|ra|dec|id|x|y)(?![a-z])"
    r"|.*(?:name|cluster|redshift|temp|lum|err)",
    re.I,
)
_NAME_HEADING = re.compile(r"(?i).*(?:name|cluster|object|group|galaxy|source|target|id\b)")
_TYPES = re.compile(r"(?i)(?:float|int|str(?:ing)?|char|double|real|long|bool|[afei](?=\d))[\d.]*")


class Row(NamedTuple):
    line: int
    cells: list[str]
    commented: bool = False
    text: str = ""
    """The line itself, where its cells may be no more than the words of a comment."""


@dataclass
class Layout:
    start: int
    """The index of the first row of data."""
    numeric: list[bool]
    """By column, judged by the first rows."""
    names: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    header: list[str] | None = None
    """As written, since a long table may repeat it."""


def filled(cells: list[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def familiarity(cells: list[str]) -> int:
    """How many cells read like the headings of a cluster catalogue."""
    return sum(bool(_FAMILIAR.match(plain(cell[:100]).strip())) for cell in cells)


def heads_names(heading: str) -> bool:
    return bool(_NAME_HEADING.match(heading))


def _is_value(cell: str) -> bool:
    """A number, but not a bare scale such as 1e44."""
    return is_measurement(cell.strip()) and not re.fullmatch(r"(?i)\s*10?(?:e[+-]?\d+)?\s*", cell)


def are_units(cells: list[str]) -> bool:
    words = [plain(cell).strip() for cell in cells if is_word(cell)]
    bare = [word for word in words if not re.fullmatch(r"\(.*\)|\[.*\]", word)]
    # To astropy, the headings T and L are the tesla and the litre.
    is_rdb_types = all(re.fullmatch(r"\d*[SN]", word) for word in words)
    if is_rdb_types or familiarity(bare) > 1 or any(map(_is_value, cells)):
        return False
    return 2 * sum(word not in bare or find_unit(word) is not None for word in words) >= len(words)


def _numbers_the_columns(cells: list[str]) -> bool:
    """Whether a row is "(1) (2) (3)", or pandas's "0,1,2,3"."""
    marks = [plain(cell).strip("()[] ") for cell in cells if cell.strip()]
    sequences = ([str(n + first) for n in range(len(marks))] for first in (0, 1))
    return len(marks) > (2 if "(" in "".join(cells) else 3) and marks in sequences


def _numeric_columns(rows: list[Row], width: int) -> list[bool]:
    # The rows without any number are headings, which would outvote a short table.
    votes = [0] * width
    for row in rows:
        numbers = [is_measurement(cell.strip()) for cell in row.cells[:width]]
        if any(numbers):
            for i, is_number in enumerate(numbers):
                votes[i] += 2 if is_number else -is_word(row.cells[i])
    return [vote > 0 for vote in votes]


def _counts(row: Row, numeric: list[bool]) -> tuple[int, int]:
    """How many numbers and how many words a row has in the numeric columns."""
    cells = [cell.strip() for cell, wanted in zip(row.cells, numeric, strict=False) if wanted]
    return sum(map(is_measurement, cells)), sum(map(is_word, cells))


def _first_solid_row(rows: list[Row], numeric: list[bool]) -> int:
    """The first row that can only be data. A title may hold a number or two."""
    counts = {i: _counts(row, numeric) for i, row in enumerate(rows) if not row.commented}
    sizes = sorted(numbers for numbers, _ in counts.values() if numbers)
    for i, (numbers, words) in counts.items():
        is_solid = numbers > words and numbers >= sizes[len(sizes) // 2]
        if is_solid and not _numbers_the_columns(rows[i].cells):
            return i
    raise InputError(
        "No rows of numbers were found in the file. It should hold a table with one object a row "
        "and one quantity a column."
    )


def _names(header: Row, data: list[Row], width: int) -> list[str] | None:
    """A row's cells as the names of `width` columns, if they are that many."""
    cells = header.cells
    used = max(len(trimmed(row.cells)) for row in data)
    if len(trimmed(cells)) <= width and len(cells) >= min(used, width):
        return (cells + [""] * width)[:width]
    if len(cells) == width - 1 and (heads_names(cells[0]) or not header.commented):
        # R and pandas write no heading above their row names, which are either numbers or the
        # only names. Others head the numbers with "#".
        first = [row.cells[0].strip() for row in data]
        is_counted = first in ([str(n + start) for n in range(len(first))] for start in (0, 1))
        is_shifted = all(is_word(row.cells[1]) for row in data if len(row.cells) > 1)
        if is_shifted if heads_names(cells[0]) else all(map(is_word, first)):
            return ["", *cells] if is_counted or not heads_names(cells[0]) else None
    return None


def _pick_header(rows: list[Row], numeric: list[bool], data: list[Row]) -> tuple[int, list[str]]:
    """The index of the header among the rows above the data, or −1, and the names."""
    width = len(numeric)
    used = sum(any(row.cells[i : i + 1] > [""] for row in data) for i in range(width))
    fitting, misfits = {}, []
    for i, row in enumerate(rows):
        if (
            len(row.cells) == 1
            and len(typed := row.cells[0].split()) == width
            and familiarity(typed) > 1
        ):
            # A header typed with blanks above rows that have a separator.
            row = row._replace(cells=typed)
        numbers, words = _counts(row, numeric)
        if words > numbers and 2 * filled(row.cells) > used:
            if names := _names(row, data, width):
                fitting[i] = names
            elif not row.commented and familiarity(row.cells) > 1:
                misfits.append(row)
    if misfits and not any(familiarity(names) > 1 for names in fitting.values()):
        raise InputError(
            f"The header on line {misfits[-1].line} has {len(trimmed(misfits[-1].cells))} names, "
            f"but the rows have {width} cells. Look for a missing name, or for a separator inside "
            "a name or a number: with decimal commas, separate the columns by semicolons."
        )

    def merit(i: int) -> tuple[int, ...]:
        names, known = fitting[i], familiarity(fitting[i])
        is_units = len(fitting) > 1 and are_units(names)
        is_types = all(_TYPES.fullmatch(name.strip()) for name in names)
        is_names = not (is_units or is_types)
        return (
            is_names,
            known > 0,
            not rows[i].commented,
            known,
            filled(names),
            -len("".join(names)),
        )

    best = max(fitting, key=merit, default=-1)
    return best, fitting.get(best, [])


def _under_groups(names: list[str], above: list[str]) -> list[str]:
    """Headings such as "value" and "error" take the name that spans them."""
    joined, group = [], ""
    for name, top in zip(names, above + [""] * len(names), strict=False):
        group = top.strip() or (group if name.strip() else "")
        joined.append(f"{group} {name}".strip())
    return joined


def _with_second_row(names: list[str], above: list[Row], below: list[Row]) -> list[str]:
    """The names in a header of two rows, of which either may have been taken for the header."""
    given = [name.strip() for name in names if name.strip()]
    if len(set(given)) < len(given):
        for row in above[-1:]:
            if not row.commented and familiarity(row.cells) > 1:
                return _under_groups(names, row.cells)
    for row in below[:1]:
        is_spanned = any(
            cell.strip() and not name.strip()
            for name, cell in zip(names[1:], row.cells[1:], strict=False)
        )
        is_headings = len(row.cells) == len(names) and not any(map(_is_value, row.cells))
        if is_spanned and is_headings and not are_units(row.cells):
            return _under_groups(row.cells, names)
    return names


def _without_numbers(names: list[str]) -> list[str]:
    """Without the "1:" or "(1)" that numbers every heading."""
    bare = [
        re.sub(rf"^(?:\({n}\)|\[{n}\]|{n}[:.)_]) ?| ?(?:\({n}\)|\[{n}\])$", "", name.strip())
        for n, name in enumerate(names, 1)
    ]
    is_numbered = all(
        short and short != name.strip() for short, name in zip(bare, names, strict=True)
    )
    return bare if is_numbered else names


def find_layout(rows: list[Row]) -> Layout:
    """`rows` are the first of a table, none of them empty, with the comments among them."""
    plain_rows = [row for row in rows if not row.commented]
    with_numbers = [row for row in plain_rows if any(is_measurement(c.strip()) for c in row.cells)]
    lengths = Counter(len(row.cells) for row in reversed(with_numbers))
    width = lengths.most_common(1)[0][0] if lengths else 0
    solid = _first_solid_row(rows, _numeric_columns(with_numbers, width))
    data = [row for row in rows[solid:] if not row.commented]
    # Rows may leave out their last cells, if a header and at least one row have them all.
    headed = {len(trimmed(row.cells)) for row in rows[:solid] if familiarity(row.cells) > 1}
    width = max({width} | (headed & set(lengths)))
    numeric = _numeric_columns(data, width)
    regular = [row for row in data if len(row.cells) <= width] or data
    at, names = _pick_header(rows[:solid], numeric, regular)
    if at < 0:
        while solid and not rows[solid - 1].commented and _is_sparse_data(rows[solid - 1], numeric):
            solid -= 1
        return Layout(solid, numeric)

    names = _without_numbers(_with_second_row(names, rows[:at], rows[at + 1 : solid]))
    layout = Layout(solid, numeric, names, header=rows[at].cells)
    for i in range(at + 1, solid):
        row = rows[i]
        numbers, words = _counts(row, numeric)
        fits = len(trimmed(row.cells)) <= width
        if fits and not layout.units and words and are_units(row.cells):
            layout.units = (row.cells + [""] * width)[:width] if len(row.cells) > 1 else []
        elif not (row.commented or _numbers_the_columns(row.cells) or (words > 1 and not numbers)):
            layout.start = i
            break
    return layout


def _is_sparse_data(row: Row, numeric: list[bool]) -> bool:
    is_whole = len(row.cells) == len(numeric) and filled(row.cells) > 1
    numbers, words = _counts(row, numeric)
    return is_whole and numbers >= words and not _numbers_the_columns(row.cells)
