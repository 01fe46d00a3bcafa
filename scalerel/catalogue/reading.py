"""Reads a catalogue, telling its format by its content and never by its name."""

import gzip
import hashlib
import io
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from scalerel.catalogue.formats import spreadsheet, text, votable
from scalerel.catalogue.formats.arrays import from_astropy, from_pandas
from scalerel.catalogue.headings import name_columns
from scalerel.catalogue.limits import MAX_BYTES, check_size
from scalerel.catalogue.mapping.quantities import candidates
from scalerel.catalogue.table import Catalogue, Sheet, Sheets
from scalerel.errors import InputError, TooLargeError

if TYPE_CHECKING:
    from astropy.table import Table
    from pandas import DataFrame

File: TypeAlias = str | os.PathLike[str] | bytes
Source: TypeAlias = "File | Table | DataFrame"

_OTHER_FILES = (
    (rb"%PDF", "a PDF. Copy its table into a text file"),
    (rb"\xd0\xcf\x11\xe0", "an old or encrypted Office file. Save the table as .xlsx or CSV"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture. Give the table itself"),
    (rb"\x89HDF|PAR1|\x93NUMPY|SQLite format", "a format that is not read. Save it as FITS or CSV"),
    (rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x1f[\x8b\x9d]|.{257}ustar", "an archive. Unpack it"),
)
_MOST_TABLES_TRIED = 20


def _load(file: File) -> bytes:
    if isinstance(file, bytes):
        check_size(len(file))
        return file
    try:
        path = Path(file).expanduser()
        check_size(path.stat().st_size)
        with path.open("rb") as stream:
            # A pipe has no size to ask for.
            data = stream.read() if path.is_file() else stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot open {str(file)[:200]}: {error.strerror}.") from None
    check_size(len(data))
    return data


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    """The parsers meet a damaged file with errors of every type, and a sound one with warnings."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"The {kind} file is damaged or cut short ({cause}). Download or save it again."
        ) from error


def _unpacked(data: bytes) -> bytes:
    if not data.startswith(b"\x1f\x8b"):
        return data
    with _parsing("gzip"), gzip.open(io.BytesIO(data)) as stream:
        # Measured first and in small pieces, so that a refusal costs no memory.
        while stream.read(2**20):
            check_size(stream.tell())
        return gzip.decompress(data)


def _tables(data: bytes, file_name: str, readme: File | None) -> tuple[str, Sheets]:
    if not data:
        raise InputError("The file is empty.")
    for signature, what in _OTHER_FILES:
        if re.match(signature, data[:300], re.S):
            raise InputError(f"This is {what}.")
    if data.startswith(b"SIMPLE  ="):
        from scalerel.catalogue.formats import fits

        with _parsing("FITS"):
            return "FITS", fits.sheets(data)
    if data.startswith(b"PK\x03\x04"):
        with _parsing("xlsx"):
            return "xlsx", spreadsheet.sheets(data)
    if re.search(rb"<(?:\w+:)?VOTABLE", data[:20_000].replace(b"\0", b"")):
        with _parsing("VOTable"):
            return "VOTable", votable.sheets(data.lstrip())
    text.check_extent(data)
    description = None if readme is None else text.decode(_unpacked(_load(readme)))
    with _parsing("text"):
        return text.sheets(text.decode(data), file_name, description)


def _finished(sheet: Sheet) -> Sheet:
    if not sheet.columns or not len(sheet.columns[0].values):
        raise InputError("The table has no rows.")
    name_columns(sheet)
    return sheet


def _requested(tables: Sheets, table: int | str) -> Sheets:
    names = [name for name, _ in tables]
    for matches in (
        lambda name, _: name == table,
        lambda name, _: name.lower() == str(table).lower(),
        lambda _, number: str(number) == str(table),
    ):
        if found := [entry for n, entry in enumerate(tables, 1) if matches(entry[0], n)]:
            return found[:1]
    listed = ", ".join(f"{number} ({name or 'unnamed'})" for number, name in enumerate(names, 1))
    raise InputError(f'The file has no table "{table}". It has {listed}.', choices=names)


def _likeliest(kind: str, tables: Sheets) -> tuple[str, Sheet]:
    """The first table with temperatures and luminosities, or else the first that can be read."""
    fallback, refusal = None, InputError(f"The {kind} file holds no table.")
    for position, (name, load) in enumerate(tables[:_MOST_TABLES_TRIED]):
        try:
            with _parsing(kind):
                sheet = _finished(load())
        except TooLargeError:
            raise
        except InputError as error:
            refusal = refusal if position else error
            continue
        if len(tables) == 1 or (candidates(sheet.columns, "x") and candidates(sheet.columns, "y")):
            return name, sheet
        fallback = fallback or (name, sheet)
    if fallback is None:
        raise refusal
    return fallback


def _read_in_memory(source: object, name: str | None) -> Catalogue:
    if hasattr(source, "colnames"):
        kind, sheet = "astropy Table", from_astropy(source)
    elif hasattr(source, "iloc") and hasattr(source, "columns"):
        kind, sheet = "DataFrame", from_pandas(source)
    else:
        raise InputError(
            f"A {type(source).__name__} is no catalogue. Give a path, a file's bytes, an astropy "
            "Table or a DataFrame."
        )
    digest = hashlib.sha256()
    for column in _finished(sheet).columns:
        content = column.values if column.cells is None else column.written()
        digest.update(f"{column.name}\0{column.unit}\0".encode() + content.tobytes())
    return Catalogue(name or kind, digest.hexdigest(), kind, sheet)


def read(
    source: Source,
    *,
    name: str | None = None,
    table: int | str | None = None,
    readme: File | None = None,
) -> Catalogue:
    """Read a catalogue from a path, a file's bytes, an astropy Table or a DataFrame.

    `table` picks one of a file's tables, by its name or its number from 1. `readme` describes a
    CDS table. Nothing is opened but what is given here.
    """
    if isinstance(source, Catalogue):
        return source
    if not isinstance(source, str | os.PathLike | bytes):
        return _read_in_memory(source, name)
    file_name = (name or "catalogue") if isinstance(source, bytes) else Path(source).name
    data = _load(source)
    kind, tables = _tables(_unpacked(data), file_name, readme)
    names = [title for title, _ in tables]
    tables = [
        (f"{title} #{number}" if names.count(title) > 1 else title, load)
        for number, (title, load) in enumerate(tables, 1)
    ]
    is_open = table in (None, "")
    chosen, sheet = _likeliest(kind, tables if is_open else _requested(tables, table or 0))
    catalogue = Catalogue(name or file_name, hashlib.sha256(data).hexdigest(), kind, sheet)
    if len(tables) > 1:
        catalogue.tables, catalogue.table = [title for title, _ in tables], chosen
        if is_open:
            sheet.remarks.append(f'Of the file\'s {len(tables)} tables, "{chosen}" was read.')
    return catalogue
