"""A table of data as ECSV, FITS and CSV, and draws as ArviZ's netCDF."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from scalerel.figures.typeset import one_line
from scalerel.result import Arrays

_FORMULA_SIGNS = ("=", "+", "-", "@")
_SIGNS = str.maketrans({"≤": "<=", "≥": ">=", "−": "-", "–": "-", "²": "2"})


@dataclass(frozen=True)
class Column:
    name: str
    values: np.ndarray
    """NaN is a missing number."""
    unit: str = ""
    description: str = ""


@dataclass(frozen=True)
class Data:
    columns: Sequence[Column]
    statement: str = ""
    """The selection, and any warning."""
    meta: dict[str, str] = field(default_factory=dict)


def _cells(values: np.ndarray) -> list:
    if values.dtype.kind == "f":
        return np.where(np.isnan(values), None, values).tolist()  # type: ignore[call-overload]
    return list(map(one_line, values.tolist())) if _is_text(values) else values.tolist()


def _is_text(values: np.ndarray) -> bool:
    return values.dtype.kind in "UTO"


def _delimited(rows: Iterable[Sequence]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return "'" + text if text.lstrip().startswith(_FORMULA_SIGNS) else text


def _spelt(text: str) -> str:
    """With the library's own signs in ASCII."""
    return one_line(text).translate(_SIGNS)


def as_csv(data: Data) -> bytes:
    """Units are in the header. The statement is in a last column: CSV has no comments."""
    header = [f"{c.name} [{c.unit}]" if c.unit else c.name for c in data.columns]
    columns = [
        list(map(_inert, _cells(column.values)))
        if _is_text(column.values)
        else _cells(column.values)
        for column in data.columns
    ]
    if data.statement:
        header.append("note")
        columns.append([_spelt(data.statement) * (row == 0) for row in range(len(columns[0]))])
    text = _delimited([list(map(one_line, header)), *zip(*columns, strict=True)])
    # Excel reads UTF-8 only after a byte-order mark, which many programs trip over.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def as_ecsv(data: Data) -> bytes:
    from astropy import table, units

    empty = table.Table(meta={"statement": data.statement, **data.meta})
    for column in data.columns:
        empty[column.name] = table.Column(
            dtype=str if _is_text(column.values) else column.values.dtype,
            unit=units.Unit(column.unit, parse_strict="silent") if column.unit else None,
            description=column.description or None,
        )
    # astropy writes the header. Its writer would take seconds over the rows of a large table.
    header = io.StringIO()
    empty.write(header, format="ascii.ecsv", delimiter=",")
    rows = zip(*(_cells(column.values) for column in data.columns), strict=True)
    return (header.getvalue().replace("\r\n", "\n") + _delimited(rows)).encode()


def _ascii(text: str) -> str:
    """FITS holds only ASCII. Other characters are written as Python's escapes."""
    return _spelt(text).encode("ascii", "backslashreplace").decode()


def as_fits(data: Data) -> bytes:
    from astropy.io import fits

    arrays = [
        np.array([_ascii(text) for text in column.values.tolist()], dtype="S")
        if _is_text(column.values)
        else column.values
        for column in data.columns
    ]
    names = [column.name for column in data.columns]
    table = fits.BinTableHDU(np.rec.fromarrays(arrays, names=names))  # type: ignore[call-overload]
    for number, column in enumerate(data.columns, 1):
        if column.unit:
            table.columns[column.name].unit = _ascii(column.unit)[:68]
        table.header[f"TCOMM{number}"] = _ascii(column.description)
    table.header["LONGSTRN"] = "OGIP 1.0"
    for key, value in {"statement": data.statement, **data.meta}.items():
        table.header[key[:8]] = _ascii(value)
    file = io.BytesIO()
    table.writeto(file)
    return file.getvalue()


def as_netcdf(draws: Arrays, attributes: dict[str, str]) -> bytes:
    """What `arviz.from_netcdf` opens, with the draws as its `posterior` group."""
    import h5netcdf

    file = io.BytesIO()
    with h5netcdf.File(file, "w") as root:
        posterior = root.create_group("posterior")
        shape = next(iter(draws.values())).shape
        posterior.dimensions = dict(zip(("chain", "draw"), shape, strict=True))
        for name, size in zip(("chain", "draw"), shape, strict=True):
            posterior.create_variable(name, (name,), data=np.arange(size))
        for name, values in draws.items():
            posterior.create_variable(name, ("chain", "draw"), data=values)
        for name, text in attributes.items():
            posterior.attrs[name] = one_line(text)
    return file.getvalue()
