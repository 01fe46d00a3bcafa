"""Text files: decodes one and hands it to the reader of its format."""

import re
from functools import partial
from itertools import islice

from scalerel.catalogue.formats import cds, delimited, latex, vizier, whitespace
from scalerel.catalogue.formats.arrays import from_astropy
from scalerel.catalogue.formats.grid import build_sheet
from scalerel.catalogue.limits import MAX_LINES, check_shape
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError

_LINE_WITH_CONTENT = re.compile(rb"[^\r\n\0 ,;\t][^\r\n]*")
_LONGEST_LINE = 400_000
_LONG_LINE = re.compile(rb"(?:\A|[\r\n])[^\r\n]{%d}" % _LONGEST_LINE)
# A spreadsheet may write all of its million rows, though most are empty.
_MOST_EMPTY_LINES = 3_000_000
_NOT_TABLES = (
    (r"\s*<(?:!doctype html|html|\?xml)", "a web page or an XML file other than a VOTable"),
    (r'\s*(?:\[\s*[\[{]|\{\s*")', "JSON"),
    (r"\{\\rtf", "rich text"),
    (r"version https://git-lfs", "a Git LFS pointer, not the file that it stands for"),
    (r"(?:[^\x00-\x08\x0e-\x19]*+[\x00-\x08\x0e-\x19]){20}", "a binary file"),
)
FORMATS = "CSV, TSV, plain text, LaTeX, FITS, VOTable, ECSV, IPAC, CDS or .xlsx"


def check_extent(data: bytes) -> None:
    """Refuse too many rows or columns before the text is decoded, which would copy it."""
    filled = sum(1 for _ in islice(_LINE_WITH_CONTENT.finditer(data), MAX_LINES + 1))
    if filled > MAX_LINES or max(map(data.count, b"\r\n")) > _MOST_EMPTY_LINES:
        check_shape(rows=MAX_LINES)
    last_line = re.split(rb"[\r\n]", data[-_LONGEST_LINE:].rstrip())[-1]
    separator = next((s for s in b"\t;|&," if s in last_line), ord(" "))
    check_shape(
        columns=sum(bool(re.search(rb"\d", c)) for c in last_line.split(bytes([separator])))
    )
    if _LONG_LINE.search(data):
        raise InputError(f"The file has a line too long for a table's. Give one of: {FORMATS}.")


def decode(data: bytes) -> str:
    from bs4.dammit import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def _tidied(text: str) -> str:
    """With "\\n" for every kind of line end, and without signs that print as nothing."""
    text = text.replace("\0", "").replace("\ufeff", "").rstrip("\x1a")
    for line_end in ("\r\r\n", "\r\n", "\r", "\f", "\u2028"):
        text = text.replace(line_end, "\n")
    return text


def read_lines(lines: list[str], cut_short: bool = False) -> tuple[str, Sheet]:
    """A table with any separator, and the name of its format."""
    separator = delimited.find_separator(lines)
    if separator == " ":
        return "text", build_sheet(whitespace.split_rows(lines))
    if separator == "\t":
        lines = delimited.without_aligning_tabs(lines)
    rows = delimited.split_rows(lines, separator)
    return "TSV" if separator == "\t" else "CSV", build_sheet(rows, separator, cut_short)


def _read_with_astropy(lines: list[str], kind: str) -> Sheet:
    from astropy.io import ascii

    # Given as lines, the text is never taken for a path or a URL.
    return from_astropy(ascii.read(lines, format=kind, guess=False))


def _is_ipac(lines: list[str]) -> bool:
    content = [line for line in lines[:2000] if line.strip() and not line.startswith("\\")]
    return bool(content) and content[0].startswith("|") and "|" not in content[-1]


def sheets(text: str, file_name: str, readme: str | None) -> tuple[str, Sheets]:
    """The name of the text's format, and its tables."""
    text = _tidied(text)
    for pattern, what in _NOT_TABLES:
        if re.match(pattern, text[:5000], re.I):
            raise InputError(f"This is {what}. Give a table in one of these formats: {FORMATS}.")
    if not text.strip():
        raise InputError("The file is empty.")
    lines = text.split("\n")
    if cds.DESCRIPTION.search(text[:200_000]):
        return "CDS", cds.own_sheets(lines)
    if text.lstrip().startswith("# %ECSV"):
        return "ECSV", [("", partial(_read_with_astropy, text.strip().split("\n"), "ecsv"))]
    if vizier.is_vizier(lines):
        return "VizieR", vizier.sheets(lines)
    if readme is not None:
        return "CDS", cds.described_sheets(lines, _tidied(readme).split("\n"), file_name)
    if latex.is_latex(text):
        return "LaTeX", latex.sheets(text)
    if _is_ipac(lines):
        if lines[-1].strip() and len(lines[-1]) < len(lines[-2].rstrip()) - 1:
            raise InputError("The last row is incomplete, so the file seems cut short.")
        return "IPAC", [("", partial(_read_with_astropy, lines, "ipac"))]
    if "|$" in text and "$|" in text:
        # Oxford's journals put bars around each formula in their web pages.
        lines = [
            re.sub(r"\|(\$[^$|]*\$)\|(?=\s|$)", r"\1", line) if "\t" in line else line
            for line in lines
        ]
    if all(re.fullmatch(r'"(?:[^"]|"")*"|', line) for line in lines[:50]):
        # Excel quotes the whole lines of a file that it opened into one column.
        lines = [line[1:-1].replace('""', '"') for line in lines]
    kind, sheet = read_lines(lines, cut_short=bool(lines[-1].strip()))
    return kind, [("", lambda: sheet)]
