"""VizieR's separated and aligned text exports, which may hold several tables."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from scalerel.catalogue.formats import delimited
from scalerel.catalogue.formats.grid import build_sheet
from scalerel.catalogue.formats.layout import Row
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError

_COLUMN = re.compile(
    r"#Column[\t;|,](?P<name>[^\t;|,]+)[\t;|,]\([^)]*\)[\t;|,](?P<description>.*?)"
    r"(?:[\t;|,]\[ucd=(?P<ucd>[^\]]*)\].*)?"
)
_DETAILS = "#---Details of Columns:"
_DETAIL = re.compile(
    r"#? +(?P<name>\S+) +(?:\((?P<unit>\S+)\) +)?\((?:[A-Za-z]\d[^)]*|\"[^)]*)\) *"
    r"(?P<description>.*?)(?: *\[ucd=(?P<ucd>[^\]]*)\].*)?"
)
_RULE = re.compile(r"[#-]-*(?: -+)+ *")
_NULL = re.compile(r"(?:[\[\]][^\[\]]*[\[\]])?(?:\?(?:=\S+)?)? *")
TRUNCATED = (
    "The archive cut this result off at its row limit, so the file is not the whole catalogue. "
    "Download it again with no limit."
)


def is_vizier(lines: list[str]) -> bool:
    return any(line.startswith(_DETAILS) or _COLUMN.fullmatch(line) for line in lines[:500])


def _aligned_rows(lines: list[str], first_line: int, about: list[re.Match[str]]) -> Iterator[Row]:
    """Rules of dashes mark the columns. The headings between them are broken over lines."""
    rules = [i for i, line in enumerate(lines) if _RULE.fullmatch(line)]
    spans = [run.span() for run in re.finditer(r"\S+", lines[rules[0]])] if rules else []
    if len(rules) < 2 or len(spans) != len(about):
        raise InputError(
            "The table does not have the columns that are listed above it. Download it from VizieR "
            "again, best as tab-separated values."
        )
    yield Row(first_line + rules[0], [column["name"] for column in about])
    for number, line in enumerate(lines[rules[1] + 1 :], first_line + rules[1] + 1):
        if not line.startswith("#"):
            yield Row(number, [line[start:end] for start, end in spans])


def _sheet(lines: list[str], first_line: int) -> Sheet:
    comments = [line for line in lines if line.startswith("#")]
    if any(line.startswith(_DETAILS) for line in comments):
        head = takewhile(lambda line: not _RULE.fullmatch(line), lines)
        listed = list(filter(None, map(_DETAIL.fullmatch, head)))
        rows = _aligned_rows(lines, first_line, listed)
    else:
        listed = list(filter(None, map(_COLUMN.fullmatch, comments)))
        rows = delimited.split_rows(lines, delimited.find_separator(lines), first_line)
    sheet = build_sheet(row for row in rows if not row.commented)
    about = {match["name"]: match for match in listed}
    for column in sheet.columns:
        if match := about.get(column.name):
            column.description = _NULL.sub("", match["description"], count=1).strip()
            column.ucd = match["ucd"] or ""
            column.unit = column.unit or match.groupdict().get("unit") or ""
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
