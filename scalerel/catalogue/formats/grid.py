"""A sheet from rows of text cells, with every line accounted for."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from scalerel.catalogue.cells import file_marks, is_measurement, is_word, text_column
from scalerel.catalogue.formats.detached import attach_errors
from scalerel.catalogue.formats.layout import Layout, Row, familiarity, filled, find_layout, trimmed
from scalerel.catalogue.limits import check_shape
from scalerel.catalogue.table import TEXT, Column, Sheet
from scalerel.errors import InputError

COMMENT = re.compile(r"\s*(?:#+(?!N/A|NV\b|[A-Z/0]+!)|%+|//+|!+)")
_RULE_OR_BLANK = " \t\u00a0-=+:_|─━"
_LEAD_ROWS, _LEAD_CELLS = 150, 30_000
_BLOCK_CELLS = 200_000
_NUMBERED_COLUMN = re.compile(r"(?i)\W*(?:col(?:umn)?\.? ?)?\(?(\d+)[ :.)=-]+([^\s:]+):?(.*)")


def _meaningful(rows: Iterable[Row]) -> Iterator[Row]:
    """Without empty rows and rules, and with comments that a spreadsheet has quoted marked."""
    for row in rows:
        first = row.cells[0] if row.cells else ""
        if first[:1] == "#" and not row.commented and (mark := COMMENT.match(first)):
            yield Row(row.line, [first[mark.end() :], *row.cells[1:]], True)
        elif first.strip(_RULE_OR_BLANK) or "".join(row.cells).strip(_RULE_OR_BLANK):
            yield row


def _lead(rows: Iterator[Row]) -> list[Row]:
    lead, count, cells = [], 0, 0
    for row in rows:
        lead.append(row)
        if not row.commented:
            check_shape(columns=len(trimmed(row.cells)))
            count, cells = count + 1, cells + len(row.cells)
            if count > _LEAD_ROWS or cells > _LEAD_CELLS:
                break
    return lead


class _Body:
    """Gathers the rows of data in blocks, which are far smaller than lists of strings."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.width = len(layout.numeric)
        self.blocks: list[np.ndarray] = []
        self.pending: list[list[str]] = []
        self.count = 0
        self.short: dict[int, Row] = {}
        self.skipped: list[Row] = []

    def add(self, row: Row) -> None:
        cells = row.cells
        if cells in (self.layout.header, self.layout.units):
            return
        if row.commented or (len(cells) != self.width and self._is_prose(cells)):
            self.skipped.append(row)
            return
        if len(cells) > self.width:
            if len(trimmed(cells)) > self.width and not COMMENT.match(cells[self.width]):
                raise InputError(
                    f"Line {row.line} has {len(trimmed(cells))} cells, but the table has "
                    f"{self.width} columns. Put quotes around any cell that holds the separator; "
                    "with decimal commas, separate the columns by semicolons.",
                    row=self.count + 1,
                )
            cells = cells[: self.width]
        elif len(cells) < self.width:
            self.short[self.count] = row
            cells = cells + [""] * (self.width - len(cells))
        self.pending.append(cells)
        self.count += 1
        if len(self.pending) * self.width >= _BLOCK_CELLS:
            self.flush()

    def _is_prose(self, cells: list[str]) -> bool:
        return len(cells) == 1 or not any(is_measurement(cell.strip()) for cell in cells)

    def flush(self) -> None:
        check_shape(self.count, self.width)
        self.blocks.append(np.array(self.pending, dtype=TEXT).reshape(-1, self.width))
        self.pending = []

    def drop_footnotes(self) -> None:
        """A spreadsheet pads the notes under a table, so that they look like rows."""
        while self.pending and self.count > 1 and self.width > 2:
            cells = self.pending[-1]
            if filled(cells) > 1 or not re.search(r"\S+ \S+ \S+ |: ", "".join(cells)):
                return
            self.skipped.append(Row(0, self.pending.pop()))
            self.count -= 1

    def damaged(self, last_cells: np.ndarray) -> dict[int, str]:
        """The short rows, unless it is plain that only their last cells were left out."""
        numeric = self.layout.numeric
        ends_blank = np.count_nonzero(last_cells == "") > len(self.short)
        is_habit = len(self.short) > 2 and not ends_blank
        return {
            index: f"line {row.line} has only {len(row.cells)} of {self.width} cells"
            for index, row in self.short.items()
            if (any(numeric[len(row.cells) :]) and not is_habit)
            or (numeric[len(row.cells) - 1] and is_word(row.cells[-1]))
        }


def _skipped_remarks(skipped: list[Row], width: int) -> list[str]:
    """Notes and headings are dropped unsaid, but not what may have been an object."""
    lost = [
        row
        for row in skipped
        if (not row.commented and row.line)
        or (len(row.cells) == width < 2 * sum(is_measurement(cell.strip()) for cell in row.cells))
    ]
    if not lost:
        return []
    lines = ", ".join(str(row.line) for row in lost[:8]) + ", …" * (len(lost) > 8)
    return [f"Not read as rows, being comments or text: line{'s' * (len(lost) > 1)} {lines}."]


def _names_in_comments(comments: list[str], width: int) -> list[tuple[str, str]]:
    """From lines such as "# 3 T Temperature [keV]", if there is one for each column."""
    listed = [match for line in comments if (match := _NUMBERED_COLUMN.fullmatch(line.strip()))]
    if [int(match[1]) for match in listed] != list(range(1, width + 1)):
        return [("", "")] * width
    return [(match[2], match[3].strip()) for match in listed]


def _refuse_second_header(columns: list[Column]) -> None:
    """Under another header, the columns may come in another order."""
    numeric = [column for column in columns if column.numeric]
    if len(numeric) < 2:
        return
    wordy = np.logical_and.reduce([np.isnan(c.values) & ~c.missing for c in numeric])
    for index in np.flatnonzero(wordy)[:50].tolist():
        cells = [str(column.written(slice(index, index + 1))[0]) for column in numeric]
        is_repeat = [cell.lower() for cell in cells] == [column.name.lower() for column in numeric]
        if not is_repeat and 2 * familiarity(list(set(cells))) > len(cells):
            raise InputError(
                f"Row {index + 1} is a second header ({', '.join(cells[:6])}), unlike the first. "
                "Give each table as a file of its own, or give them the same columns.",
                row=index + 1,
            )


def build_sheet(rows: Iterable[Row], joiner: str = " ", cut_short: bool = False) -> Sheet:
    """`joiner` turns cells back into a line. `cut_short` says that the last line has no end."""
    remaining = _meaningful(rows)
    lead = _lead(remaining)
    layout = find_layout(lead)
    body = _Body(layout)
    for row in chain(lead[layout.start :], remaining):
        body.add(row)
    body.drop_footnotes()
    body.flush()

    cells = [np.concatenate([block[:, i] for block in body.blocks]) for i in range(body.width)]
    body.blocks.clear()
    damaged = body.damaged(cells[-1])
    if cut_short and body.count - 1 in damaged:
        raise InputError(
            f"The file seems cut short: {damaged[body.count - 1]}, and it ends there. Download or "
            "copy it again, or remove that line.",
            row=body.count,
        )
    around = [*lead[: layout.start], *body.skipped[:200]]
    lines = [row.text or joiner.join(trimmed(row.cells)) for row in around]
    listed = _names_in_comments(lines, body.width)
    caption = [line for line, row in zip(lines, around, strict=True) if row.cells != layout.header]
    attached = attach_errors(cells)
    marks = file_marks(cells)
    columns = []
    for i in sorted(set(range(body.width)) - attached):
        name, description = listed[i] if listed[i][0] or not layout.names else (layout.names[i], "")
        unit = layout.units[i].strip() if layout.units else ""
        if stated := re.search(r"\[([^\[\]]+)\]$|\(([^()]+)\)$", description):
            unit = unit or stated[1] or stated[2]
        column = text_column(name.strip(), cells[i], marks, unit)
        cells[i] = cells[i][:0]
        column.description = description
        if column.name or not column.missing.all():
            columns.append(column)
    _refuse_second_header(columns)
    passed_over = [row for row in lead[: layout.start] if row.commented] + body.skipped
    return Sheet(columns, "\n".join(caption), damaged, _skipped_remarks(passed_over, body.width))
