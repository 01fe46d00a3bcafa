"""Tables whose cells are separated by a sign."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from scalerel.catalogue.cells import is_measurement
from scalerel.catalogue.formats.grid import COMMENT
from scalerel.catalogue.formats.layout import Row, familiarity, filled
from scalerel.errors import InputError

SEPARATORS = ("\t", ";", "|", "&", ",")
_SAMPLE_LINES = 40


def _split(line: str, separator: str) -> list[str]:
    if separator == " ":
        return line.split()
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _merit(sample: list[str], separator: str) -> float:
    """How much of the text becomes numbers, and how evenly, when it is split this way."""
    rows = [_split(line, separator) for line in sample]
    numbers = [
        sum(len(cell.strip()) for cell in cells if is_measurement(cell.strip())) for cells in rows
    ]
    widths = Counter(len(cells) for cells, n in zip(rows, numbers, strict=True) if n)
    if not widths:
        return 0.0
    evenness = widths.most_common(1)[0][1] / widths.total()
    # Blanks also split names and coordinates into numbers, so they must win clearly.
    weight = 0.4 if separator == " " else 1.0
    return weight * sum(numbers) * (1 + evenness)


def find_separator(lines: list[str]) -> str:
    """One of SEPARATORS, or " " for runs of blanks."""
    content = [line for line in lines if line.strip() and not COMMENT.match(line)]
    sample = [line[:3000] for line in content[:: max(1, len(content) // _SAMPLE_LINES)]]
    # Under a lone heading, "5,5" is one number.
    has_lone_heading = sample and re.fullmatch(r"[^\W\d][^\t;|&, ]*", sample[0].strip())
    if has_lone_heading and all(is_measurement(line.strip()) for line in sample[1:]):
        return ";"
    present = [sign for sign in SEPARATORS if any(sign in line for line in sample)]
    best = max([*present, " "], key=lambda separator: _merit(sample, separator))
    if best == " ":
        # A sign that the header and every row hold equally often is the separator all the same.
        for sign in present:
            counts = {len(_split(line, sign)) for line in sample}
            if len(counts) == 1 and counts != {1} and _merit(sample, sign):
                return sign
    return best


def _comment(line: str, separator: str) -> list[str]:
    """A commented header need not use the separator of the rows."""
    return _split(line[:100_000], separator if separator in line else " ")


def without_aligning_tabs(lines: list[str]) -> list[str]:
    """Single tabs, if rows differ in their tabs but not in how many cells they fill."""
    rows = [line for line in lines if "\t" in line.strip() and not COMMENT.match(line)]
    if len({row.count("\t") for row in rows}) < 2:
        return lines
    if len({filled(row.split("\t")) for row in rows if re.search(r"\d", row)}) > 1:
        return lines
    single = [re.sub(r"\t\s*", "\t", line.strip()) for line in lines]
    header = next(row for row in rows if familiarity(row.split("\t")) > 1 or row is rows[-1])
    return single if filled(header.split("\t")) == filled(rows[-1].split("\t")) else lines


def split_rows(lines: list[str], separator: str, first_line: int = 1) -> Iterator[Row]:
    comments: list[Row] = []

    def uncommented() -> Iterator[str]:
        for number, line in enumerate(lines, first_line):
            if mark := COMMENT.match(line):
                text = line[mark.end() :]
                comments.append(Row(number, _comment(text, separator), True, text))
                yield "\n"
            else:
                yield line + "\n"

    reader = csv.reader(uncommented(), delimiter=separator, skipinitialspace=True)
    number = first_line
    try:
        for cells in reader:
            yield from comments
            comments.clear()
            end = first_line + reader.line_num
            # A quoted cell may hold a line break, but not whole rows.
            if end > number + 1 and any("\n" in c and c.count(separator) > 2 for c in cells):
                raise csv.Error
            yield Row(number, cells)
            number = end
    except csv.Error:
        raise InputError(
            f'A quote (") opens on line {number} and does not close there. Close or remove it.'
        ) from None
