"""VOTables."""

import io
import math
import re
from functools import partial
from typing import Any
from xml.parsers import expat

from scalerel.catalogue.formats.arrays import array_columns
from scalerel.catalogue.formats.vizier import TRUNCATED
from scalerel.catalogue.limits import check_shape, check_size
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError

_BYTES_OF_VARIABLE_CELL = 256
_BYTES = {"double": 8, "long": 8, "float": 4, "int": 4, "short": 2, "unicodeChar": 2}


class _Survey:
    """Refuses, before astropy acts on it, what would be fetched or would not fit in memory."""

    def __init__(self) -> None:
        self.in_stream = self.overflowed = False
        self.stated_rows = 0
        self.rows = self.fields = self.elements = self.row_bytes = self.stream = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "TD":
            return
        tag = tag.rpartition(":")[2]
        self.in_stream = tag == "STREAM"
        if self.in_stream and any(name.endswith("href") for name in attributes):
            raise InputError(
                "The VOTable only points to its data, which are elsewhere, and such links are "
                "never followed. Save it with the data inside."
            )
        if tag == "TABLE":
            self.rows = self.fields = self.elements = self.row_bytes = self.stream = 0
            self.stated_rows = int(attributes.get("nrows") or 0)
        elif tag in ("FIELD", "PARAM"):
            self._add_field(tag, attributes)
        elif tag == "TR":
            self.rows += 1
        elif tag == "INFO" and re.search("OVERFLOW|truncated", attributes.get("value", "")):
            self.overflowed = True
        self._check(self.rows)

    def _add_field(self, tag: str, attributes: dict[str, str]) -> None:
        shape = attributes.get("arraysize", "")
        elements = math.prod(int(size) for size in re.findall(r"\d+", shape))
        check_size(8 * elements)
        if tag == "FIELD":
            self.fields += 1
            self.elements += 1 if "*" in shape else elements
            fixed = elements * _BYTES.get(attributes.get("datatype", ""), 1)
            self.row_bytes += _BYTES_OF_VARIABLE_CELL if "*" in shape else fixed + 1

    def text(self, text: str) -> None:
        if self.in_stream:
            self.stream += len(text) - text.count(" ") - text.count("\n")
            self._check(self.stream * 3 // 4 // max(self.row_bytes, 1))

    def _check(self, rows: int) -> None:
        rows = max(rows, self.stated_rows)
        check_shape(rows, self.fields)
        check_size(rows * self.elements)


def _refuse_entity(*_: object) -> None:
    raise InputError("The XML file defines entities, which no VOTable needs. Save it without them.")


def _sheet(table: Any, overflowed: bool) -> Sheet:
    check_shape(len(table.array), len(table.fields))
    columns = []
    for field, key in zip(table.fields, table.array.dtype.names, strict=True):
        data = table.array[key]
        if data.dtype.kind != "O" or field.datatype in ("char", "unicodeChar"):
            columns += array_columns(
                field.name or key,
                data.data,
                data.mask,
                unit=str(field.unit or ""),
                description=field.description or "",
                ucd=field.ucd or "",
            )
    return Sheet(columns, table.description or "", remarks=[TRUNCATED] * overflowed)


def sheets(data: bytes) -> Sheets:
    survey = _Survey()
    parser = expat.ParserCreate()
    parser.StartElementHandler = survey.start
    parser.EntityDeclHandler = _refuse_entity
    if b"STREAM" in data:
        parser.CharacterDataHandler = survey.text
    parser.ParseFile(io.BytesIO(data))

    from astropy.io.votable import parse

    tables = [t for t in parse(io.BytesIO(data), verify="ignore").iter_tables() if t.fields]
    return [
        (table.name or f"table {number}", partial(_sheet, table, survey.overflowed))
        for number, table in enumerate(tables, 1)
    ]
