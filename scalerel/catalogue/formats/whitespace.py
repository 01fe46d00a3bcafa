"""Tables whose cells are separated by blanks, which names and headings may hold too."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from scalerel.catalogue.cells import is_measurement, is_word
from scalerel.catalogue.formats.grid import COMMENT
from scalerel.catalogue.formats.layout import Row, are_units, familiarity
from scalerel.catalogue.limits import check_shape
from scalerel.errors import InputError

Splitter = Callable[[str], list[str]]
Spans = list[tuple[int, int]]

_TOKEN = re.compile(r""""[^"]*"(?!\S)|(?:\$[^$]*\$|\{[^{}]*\}|\([^()]*\)|\[[^\[\]]*\]|\S)+""")
_GROUPING = re.compile(r"""["$({\[]""")
_JOINING = re.compile(r" *(±|\+/-|\\pm|\$\\pm\$|×) *| +(x) +(?=10)|(?<!\S)([<>≤≥]) +")
_SIGNED_PAIR = re.compile(r"(?<=\d) +([_^]?\+[\d.]+) *([/_]?[-−][\d.]+)(?!\S)")
_TRAILING_COMMENT = re.compile(r"\s#\s.*")
_RULE = re.compile(r"[\s\-=+_|─]*")
_DECIMAL = re.compile(r"[+-]?\d*[.,]\d+(?:[eE][+-]?\d+)?")
_SAMPLE_LINES = 60


def _tokens(line: str) -> list[str]:
    if not _GROUPING.search(line):
        return line.split()
    return [
        token[1:-1] if token[0] == token[-1] == '"' else token for token in _TOKEN.findall(line)
    ]


def _measurements(line: str) -> list[str]:
    """Tokens, with "6.6 ± 0.2" and "< 0.5" each kept as one."""
    return _tokens(_JOINING.sub(lambda sign: sign[sign.lastindex or 0], line))


def _asymmetric(line: str) -> list[str]:
    """The same, and "6.6 +0.3 -0.2" as one."""
    return _measurements(_SIGNED_PAIR.sub(r"\1\2", line))


def _wide_gaps(line: str) -> list[str]:
    return re.split(r"\s{2,}|\t", line.strip())


def _sliced(spans: Spans, line: str) -> list[str]:
    return [line[start:end].strip() for start, end in spans]


def _aligned_spans(body: list[str], sample: list[str]) -> Spans:
    """The columns of a fixed-width table: runs of positions that some row writes in."""
    if any("\t" in line or '"' in line for line in sample):
        return []
    width = max(map(len, body))
    written = np.zeros(width, dtype=bool)
    step = max(1, 1_000_000 // width)
    for start in range(0, len(body), step):
        codes = np.array(body[start : start + step], dtype=f"U{width}").view(np.uint32)
        written |= (codes.reshape(-1, width) > ord(" ")).any(axis=0)
    edges = np.flatnonzero(np.diff(written, prepend=False, append=False)).tolist()
    spans = list(zip(edges[::2], edges[1::2], strict=True))
    for line in sample:
        for cell in _sliced(spans, line):
            parts = _measurements(cell)
            is_sign = cell in ("±", "+/-", "<", ">")
            if is_sign or (len(parts) > 1 and not is_word(parts[-1]) and not _is_name(parts)):
                return []
    return spans


def _is_name(parts: list[str]) -> bool:
    """As "Abell 1689" is, and "A1689 0.183" is not."""
    return is_word(parts[0]) and not any(_DECIMAL.fullmatch(part) for part in parts)


def _with_spaced_text(width: int, line: str) -> list[str]:
    """Tokens, with any surplus given to a name at the start or to a note at the end."""
    cells = _measurements(line)
    surplus = len(cells) - width
    if surplus > 0 and is_word(cells[width - 1]) and not any(map(is_measurement, cells[width:])):
        if _DECIMAL.fullmatch(cells[1]) or not is_word(cells[width - 2]):
            return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    elif surplus > 0 and _is_name(cells[: surplus + 1]):
        return [" ".join(cells[: surplus + 1]), *cells[surplus + 1 :]]
    return cells


def _heading_splits(line: str) -> list[list[str]]:
    """The ways to split a line of headings, whose units and names may hold blanks."""
    joined: list[str] = []
    for token in _tokens(line):
        is_unit = token[:1] in "([" and joined and joined[-1][-1:] not in ")]"
        if is_unit or (len(joined) == 1 and token.lower() in ("name", "id")):
            joined[-1] += f" {token}"
        else:
            joined.append(token)
    return [joined, _tokens(line), _wide_gaps(line)]


def _by_position(line: str, spans: Spans) -> list[str]:
    """Each group of words goes to the column that it stands over."""
    cells = [""] * len(spans)
    for token in _TOKEN.finditer(line):
        overlaps = [min(end, token.end()) - max(start, token.start()) for start, end in spans]
        at = overlaps.index(max(overlaps))
        cells[at] = f"{cells[at]} {token[0]}".strip()
    return cells


def _heading(line: str, width: int, spans: Spans) -> list[str]:
    splits = _heading_splits(line)
    if is_units := are_units(splits[1]):
        del splits[0]
    if fitting := [cells for cells in splits if len(cells) == width]:
        return fitting[0]
    if len(spans) == width and (all(placed := _by_position(line, spans)) or is_units):
        return placed
    # Only R's header, one name short, is worth passing on in pieces.
    is_rs = line.lstrip().startswith('"') and len(_tokens(line)) == width - 1
    return _tokens(line) if is_rs else [line.strip()]


def _data_test(content: list[str]) -> Callable[[str], bool]:
    """Tells rows from titles and notes, which have fewer numbers and more words."""

    def counts(line: str) -> tuple[int, int]:
        tokens = _measurements(line[:3000])
        words = sum(map(is_word, tokens))
        return len(tokens) - words, words

    sample = [counts(line) for line in content[:: max(1, len(content) // _SAMPLE_LINES)]]
    numbers, words = np.median([pair for pair in sample if pair[0]] or [(1, 0)], axis=0)

    def is_data(line: str) -> bool:
        own_numbers, own_words = counts(line)
        return 2 * own_numbers > numbers and own_words <= words + max(2, own_numbers // 2)

    return is_data


def _choose_splitter(body: dict[int, str], headings: list[str]) -> tuple[Splitter, int, Spans]:
    """The first way to split that gives every row as many cells as the header has names."""
    lines = list(body.values())
    sample = lines[:: max(1, len(lines) // _SAMPLE_LINES)]
    usual = Counter(len(_measurements(line)) for line in sample).most_common(1)[0][0]
    check_shape(columns=usual)
    header = max(reversed(headings), key=lambda line: familiarity(_tokens(line)), default="")
    named = [len(cells) for cells in _heading_splits(header)] if header else []
    spans = _aligned_spans(lines, sample)
    splitters: list[Splitter] = [partial(_sliced, spans)] if spans else []
    splitters += [_measurements, _tokens, _asymmetric, _wide_gaps]

    def even_width(splitter: Splitter) -> int:
        width = len(splitter(lines[0]))
        is_even = all(len(splitter(line)) == width for part in (sample, lines) for line in part)
        return width if is_even and (width > 1 or usual == 1) else 0

    is_headed = familiarity(_tokens(header)) > 1
    spaced: list[Splitter] = [partial(_with_spaced_text, n) for n in named[:2] if n > 1]
    for splitter in splitters + spaced:
        if len(splitter(lines[0])) in named and (width := even_width(splitter)):
            return splitter, width, spans
    fewest = min(len(_measurements(line)) for line in sample)
    unheaded: list[Splitter] = [] if is_headed else [partial(_with_spaced_text, max(fewest, 2))]
    for splitter in splitters + unheaded:
        if width := even_width(splitter):
            return splitter, width, spans
    expected = named[0] if is_headed else usual
    number, count = next(
        (number, count)
        for number, line in body.items()
        if (count := len(_with_spaced_text(max(expected, 2), line))) != expected
    )
    raise InputError(
        f"Line {number} has {count} cells, but the table has {expected} columns. Between blanks, "
        'an empty cell needs a sign such as "nan", and text with blanks needs quotes. If it is the '
        "last line, the file may be cut short."
    )


def split_rows(lines: list[str], first_line: int = 1) -> Iterator[Row]:
    comments, content = {}, {}
    for number, line in enumerate(lines, first_line):
        if mark := COMMENT.match(line):
            comments[number] = " " * mark.end() + line[mark.end() :]
        elif not _RULE.fullmatch(line):
            content[number] = _TRAILING_COMMENT.sub("", line) if "#" in line else line
    is_data = _data_test(list(content.values()))
    first = next((n for n in content if is_data(content[n])), None)
    if first is None:
        return
    last = next(n for n in reversed(content) if is_data(content[n]))
    above = {n: line for n, line in sorted((comments | content).items()) if n < first}
    headings = [line for line in list(above.values())[-8:] if not _RULE.fullmatch(line)]

    def is_row(number: int, line: str) -> bool:
        if number > last:
            # What follows the last whole row is a note, unless it starts as a row does.
            tokens = _measurements(line)
            return len(tokens) > 1 and sum(map(is_word, tokens)) < 2 and is_measurement(tokens[-1])
        return line not in headings and any(map(is_measurement, _tokens(line)))

    body = {n: line for n, line in content.items() if n >= first and is_row(n, line)} or {
        first: content[first]
    }
    splitter, width, spans = _choose_splitter(body, headings)
    for number, line in sorted((comments | content).items()):
        if number in body:
            yield Row(number, splitter(line))
        elif line in headings:
            yield Row(number, _heading(line, width, spans), number in comments)
        else:
            yield Row(number, _tokens(line) if number in comments else [line], number in comments)
