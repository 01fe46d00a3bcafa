"""CDS and AAS machine-readable tables, which a byte-by-byte description lays out."""

import re
from fnmatch import fnmatch
from functools import partial
from typing import Any

import numpy as np

from scalerel.catalogue.cells import text_column
from scalerel.catalogue.limits import check_shape
from scalerel.catalogue.table import TEXT, Sheet, Sheets
from scalerel.errors import InputError

DESCRIPTION = re.compile(r"(?im)^Byte-by-byte Description(?: of file)?:? *(.*)$")
_RULE = re.compile(r"-{20,}\s*|={20,}\s*")


def _fields(lines: list[str]) -> list[Any]:
    from astropy.io.ascii import Cds

    reader = Cds()
    reader.header.get_cols(lines)
    return reader.header.cols


def _descriptions(lines: list[str]) -> dict[str, list[Any]]:
    """The fields of each table that the lines describe, by its file name or names."""
    starts = {i: match[1] for i, line in enumerate(lines) if (match := DESCRIPTION.match(line))}
    return {name.strip(): _fields(lines[i : i + 10_000]) for i, name in starts.items()}


def _misfit(fields: list[Any], rows: list[str]) -> int | None:
    """The first row, counted from 1, that writes between the fields or beyond them."""
    ends = [0, *(field.end for field in fields)]
    starts = [*(field.start for field in fields), None]
    gaps = [slice(end, start) for end, start in zip(ends, starts, strict=True) if end != start]
    step = max(1, len(rows) // 2000)
    for i in range(0, len(rows), step):
        # A gap may hold the colon of a coordinate, or a bar.
        if any(rows[i][gap].strip(" |:") for gap in gaps):
            return i + 1
    return None


def _sheet(fields: list[Any], rows: list[str], caption: str) -> Sheet:
    check_shape(len(rows), len(fields))
    numeric = [field for field in fields if not field.raw_type.upper().startswith("A")]
    end = len(rows[-1].rstrip())
    usual_end = min(len(row.rstrip()) for row in rows[:-1]) if len(rows) > 1 else 0
    if end < usual_end and any(field.start < end + 1 < field.end + 1 for field in numeric):
        raise InputError(
            "The table's last row stops within a number, so the file seems cut short. Download it "
            "again.",
            row=len(rows),
        )
    columns = []
    for field in fields:
        cells = np.array([row[field.start : field.end].strip() for row in rows], dtype=TEXT)
        column = text_column(field.name, cells, {"."}, str(field.unit or ""))
        # Compared as numbers, since "?=0" also means 0.000.
        if re.fullmatch(r"-?[\d.]*\d\.?", null := getattr(field, "null", "") or ""):
            is_null = column.values == float(null)
            column.values[is_null] = np.nan
            column.cells = np.where(is_null, "", cells)
        column.description = field.description
        columns.append(column)
    return Sheet(columns, caption)


def own_sheets(lines: list[str]) -> Sheets:
    """A table whose description stands above it."""
    start = max((i + 1 for i, line in enumerate(lines) if _RULE.fullmatch(line)), default=0)
    rows = [line for line in lines[start:] if line.strip()]
    if not start or not rows or rows[0].startswith("(End)"):
        raise InputError(
            "This is a ReadMe, which only describes tables. Give the table (such as table1.dat) "
            "as the file, with this as its ReadMe."
        )
    return described_sheets(rows, lines[:start], "")


def described_sheets(lines: list[str], readme: list[str], file_name: str) -> Sheets:
    """A table with its ReadMe. Its name picks the description, or else its shape does."""
    rows = [line for line in lines if line.strip()]
    described = _descriptions(readme)
    if not described:
        raise InputError('The ReadMe has no "Byte-by-byte Description". Give the one from CDS.')
    file_name = file_name.removesuffix(".gz")
    named = {
        names: fields
        for names, fields in described.items()
        if any(fnmatch(file_name, pattern) for pattern in re.split("[, ]+", names))
    }
    misfits = {names: _misfit(fields, rows) for names, fields in (named or described).items()}
    fitting = [names for names, row in misfits.items() if row is None]
    if not fitting:
        names, row = next(iter(misfits.items()))
        raise InputError(
            f"Row {row} does not fit the byte-by-byte description of {names}. Give the table as "
            "it was downloaded, with its own ReadMe.",
            row=row,
        )
    caption = "\n".join(readme)
    counts = dict(re.findall(r"(?m)^(\S+) +\d+ +(\d+) ", caption))
    sheets: Sheets = []
    for names in fitting:
        stated = int(counts.get(file_name if named else names, len(rows)))
        if len(rows) < stated and len(fitting) == 1:
            raise InputError(
                f"The ReadMe gives {stated:,} rows for {names}, but the file has {len(rows):,}, so "
                "it seems cut short. Download it again, or correct the ReadMe's count."
            )
        sheets.append((names, partial(_sheet, described[names], rows, caption)))
    return sheets
