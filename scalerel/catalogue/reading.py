"""Reads a catalogue, telling its format by its content."""

import csv
import hashlib
import io
import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from scalerel.catalogue.cells import text_column
from scalerel.catalogue.formats.arrays import from_astropy, from_pandas
from scalerel.catalogue.headings import name_columns
from scalerel.catalogue.table import TEXT, Catalogue, Sheet

Source = Any


def read(
    source: Source, *, name: str | None = None, table: Any = None, readme: Any = None
) -> Catalogue:
    if isinstance(source, Catalogue):
        return source
    if isinstance(source, str | os.PathLike):
        name, source = name or Path(source).name, Path(source).read_bytes()
    if not isinstance(source, bytes):
        kind, sheet = (
            "table",
            (from_astropy if hasattr(source, "colnames") else from_pandas)(source),
        )
        source = b"".join(column.values.tobytes() for column in sheet.columns)
    elif source.startswith(b"SIMPLE"):
        from scalerel.catalogue.formats import fits

        with warnings.catch_warnings(action="ignore"):
            kind, sheet = "FITS", fits.sheets(source)[0][1]()
    else:
        header, *rows = (
            r for r in csv.reader(io.StringIO(source.decode())) if r and r[0][:1] != "#"
        )
        cells = np.array(rows, dtype=TEXT).T
        kind, sheet = (
            "CSV",
            Sheet([text_column(n, c, {"."}) for n, c in zip(header, cells, strict=True)]),
        )
    name_columns(sheet)
    return Catalogue(name or "catalogue", hashlib.sha256(source).hexdigest(), kind, sheet)
