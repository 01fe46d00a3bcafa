"""Excel workbooks."""

import io
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from scalerel.catalogue.formats.grid import build_sheet
from scalerel.catalogue.formats.layout import Row, filled
from scalerel.catalogue.formats.text import read_lines
from scalerel.catalogue.limits import MAX_LINES, check_shape, check_size
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError


def _check_archive(archive: zipfile.ZipFile) -> None:
    if "xl/workbook.xml" not in archive.namelist():
        raise InputError(
            "This is a zip archive or an office file other than .xlsx. Unpack it, or save the "
            "table as .xlsx or CSV."
        )
    # zipfile reads no more of a member than the size that it declares.
    check_size(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as member:
                rows = 0
                while block := member.read(2**20):
                    rows += sum(b"</v>" in r or b"</is>" in r for r in block.split(b"</row>")[:-1])
                    if rows > MAX_LINES:
                        check_shape(rows)


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    # A cell that shows 5% holds 0.05.
    if isinstance(value, int | float) and re.search(r'0 ?%(?!")', cell.number_format or ""):
        return f"{100 * value:.15g}%"
    return str(value)


def _rows(worksheet: Any) -> Iterator[Row]:
    """As wide as the widest of the first rows, since a row in the file stops at its last cell."""
    worksheet.reset_dimensions()
    texts = ((n, [_text(cell) for cell in row]) for n, row in enumerate(worksheet.iter_rows(), 1))
    rows = (Row(number, cells) for number, cells in texts if any(cells))
    lead = list(islice(rows, 200))
    width = max((max(i for i, c in enumerate(row.cells, 1) if c) for row in lead), default=0)
    check_shape(columns=width)
    for row in chain(lead, rows):
        yield Row(row.line, (row.cells + [""] * (width - len(row.cells)))[:width])


def _sheet(worksheet: Any) -> Sheet:
    rows = _rows(worksheet)
    lead = list(islice(rows, 200))
    if lead and all(filled(row.cells) == 1 for row in lead):
        # Excel puts a CSV file with another separator than its own into one column.
        return read_lines(["".join(row.cells) for row in chain(lead, rows)])[1]
    return build_sheet(chain(lead, rows))


def sheets(data: bytes) -> Sheets:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        _check_archive(archive)
    from openpyxl import load_workbook

    workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    visible_first = sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
    return [(worksheet.title, partial(_sheet, worksheet)) for worksheet in visible_first]
