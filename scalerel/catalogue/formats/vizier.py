"""VizieR's tab-, semicolon- and bar-separated exports, which may hold several tables."""

import re
from functools import partial

from scalerel.catalogue.formats import delimited
from scalerel.catalogue.formats.grid import build_sheet
from scalerel.catalogue.table import Sheet, Sheets

_COLUMN = re.compile(
    r"#Column[\t;|,](?P<name>[^\t;|,]+)[\t;|,]\([^)]*\)[\t;|,](?P<description>.*?)"
    r"(?:[\t;|,]\[ucd=(?P<ucd>[^\]]*)\].*)?"
)
_NULL = re.compile(r"(?:[\[\]][^\[\]]*[\[\]])?(?:\?(?:=\S+)?)? *")
TRUNCATED = (
    "The archive cut this result off at its row limit, so the file is not the whole catalogue. "
    "Download it again with no limit."
)


def is_vizier(lines: list[str]) -> bool:
    return any(_COLUMN.fullmatch(line) for line in lines[:500] if line.startswith("#Column"))


def _sheet(lines: list[str], first_line: int) -> Sheet:
    rows = delimited.split_rows(lines, delimited.find_separator(lines), first_line)
    sheet = build_sheet(row for row in rows if not row.commented)
    comments = [line for line in lines if line.startswith("#")]
    about = {match["name"]: match for line in comments if (match := _COLUMN.fullmatch(line))}
    for column in sheet.columns:
        if match := about.get(column.name):
            column.description = _NULL.sub("", match["description"], count=1).strip()
            column.ucd = match["ucd"] or ""
        # Brackets are how CDS writes a logarithm.
        column.unit = re.sub(r"^\[(.+)\]$", r"dex(\1)", column.unit)
    if any("truncated result" in line for line in comments):
        sheet.remarks.append(TRUNCATED)
    return sheet


def sheets(lines: list[str]) -> Sheets:
    starts = [i for i, line in enumerate(lines) if line.startswith("#Table")] or [0]
    found: Sheets = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        block = lines[start:end]
        names = (line[6:].strip() for line in block if line.startswith("#Name:"))
        found.append((next(names, f"table {len(found) + 1}"), partial(_sheet, block, start + 1)))
    return found
