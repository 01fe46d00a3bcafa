"""Tables whose cells are separated by blanks, which names and headings may hold too."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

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
_MAY_JOIN = re.compile(r"[±/\\×x<>≤≥]")
_NUMBER = re.compile(r"\s-?\d+\.\d+\s")
_ERRORS_APART = re.compile(
    r"(?<=\d) *(?:[_^]?\+[\d.]+ *[/_]?[-−][\d.]+|[-−][\d.]+ *[/^]?\+[\d.]+|\([-+−\d./, ]+\))(?!\S)"
)
_ANGLE = re.compile(r"(?<!\S)([-−+]?[0-8]?\d) ([0-5]\d) ([0-5]\d(?:\.\d*)?)(?!\S| \d\d\.\d* [-−+])")
_SCALED_UNIT = re.compile(r"(?:(?:10\^|1e)\S+ )?ergs?(?:/s| s\^?-1)\S*|\S+")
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
    if _MAY_JOIN.search(line):
        line = _JOINING.sub(lambda sign: sign[sign.lastindex or 0], line)
    return _tokens(line)


def _asymmetric(line: str) -> list[str]:
    """The same, and "6.6 +0.3 -0.2" and "6.6 (0.2)" each as one."""
    return _measurements(_ERRORS_APART.sub(lambda errors: errors[0].replace(" ", ""), line))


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
    return spans if all(_is_one_cell(c) for line in sample for c in _sliced(spans, line)) else []


def _is_one_cell(text: str) -> bool:
    """Columns that only line up by chance hold a bare sign, or several numbers."""
    parts = _measurements(text)
    if len(parts) < 2:
        return text not in ("±", "+/-", "<", ">")
    is_note = is_word(parts[0]) and is_word(parts[-1])
    return is_note or _is_name(parts) or is_measurement(text)


def _joining_names(spans: Spans, width: int, sample: list[str]) -> Spans:
    """`width` spans, where the first ones are the aligned words of names such as "RXC J0003"."""
    surplus = len(spans) - width
    if surplus <= 0:
        return spans
    joined = [(spans[0][0], spans[surplus][1]), *spans[surplus + 1 :]]
    names = (_sliced(joined, line)[0].split() for line in sample)
    return joined if all(_is_name(parts) for parts in names if parts) else spans


def _is_name(parts: list[str]) -> bool:
    """As "Abell 1689" is, and "A1689 0.183" is not."""
    return is_word(parts[0]) and not any(_DECIMAL.fullmatch(part) for part in parts)


def _with_spaced_text(width: int, line: str, split: Splitter = _measurements) -> list[str]:
    """Tokens, with any surplus given to a name at the start or to a note at the end."""
    cells = split(line)
    surplus = len(cells) - width
    if surplus <= 0:
        return cells
    is_note = is_word(cells[width - 1]) and re.search(r"[^\W\d]", cells[width - 1])
    if is_note and not any(map(is_measurement, cells[width:])):
        if _DECIMAL.fullmatch(cells[1]) or not is_word(cells[width - 2]):
            return [*cells[: width - 1], " ".join(cells[width - 1 :])]
    elif _is_name(cells[: surplus + 1]):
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
    # A header may have a separator that the rows lack.
    listed = [name.strip() for name in re.split(r"[,;|](?![^(\[]*[)\]])", line) if name.strip()]
    return [*[listed] * (len(listed) > 2), joined, _tokens(line), _wide_gaps(line)]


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
    if is_units := are_units(_tokens(line)):
        splits = [_tokens(line), _wide_gaps(line), _SCALED_UNIT.findall(line)]
    if fitting := [cells for cells in splits if len(cells) == width]:
        return fitting[0]
    if len(spans) == width and (all(placed := _by_position(line, spans)) or is_units):
        return placed
    # Only a header with no name above the row numbers is worth passing on in pieces.
    tokens = _tokens(line)
    is_short = len(tokens) == width - 1 and (line.lstrip().startswith('"') or _is_header(line))
    return tokens if is_short else [line.strip()]


def _is_header(line: str) -> bool:
    tokens = _tokens(line[:3000])
    return familiarity(tokens) > 1 and not any(map(is_measurement, tokens))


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


def _with_whole_angles(body: dict[int, str], header: str) -> dict[int, str]:
    """With "12 30 45.1" as "12:30:45.1", if one heading stands over the three numbers."""
    has_position = re.search(r"(?i)(?<![a-z])(?:r\.?a|dec?l?|alpha|α)(?:j2000)?\b", header)
    if not has_position or not all(map(_ANGLE.search, body.values())):
        return body
    return {number: _ANGLE.sub(r"\1:\2:\3", line) for number, line in body.items()}


def _choose_splitter(body: dict[int, str], header: str) -> tuple[Splitter, int, Spans]:
    """The first way to split that gives every row as many cells as the header has names."""
    lines = list(body.values())
    sample = lines[:: max(1, len(lines) // _SAMPLE_LINES)]
    usual = Counter(len(_measurements(line)) for line in sample).most_common(1)[0][0]
    check_shape(columns=usual)
    named = [len(cells) for cells in _heading_splits(header)] if header else []
    spans = _aligned_spans(lines, sample)
    splitters: list[Splitter] = [_measurements, _tokens, _asymmetric, _wide_gaps]

    def even_width(splitter: Splitter) -> int:
        width = len(splitter(lines[0]))
        is_even = all(len(splitter(line)) == width for part in (sample, lines) for line in part)
        return width if is_even and (width > 1 or usual == 1) else 0

    is_headed = familiarity(_tokens(header)) > 1
    for width in dict.fromkeys(count for count in named if count > 1):
        spaced = [partial(_with_spaced_text, width, split=s) for s in (_measurements, _asymmetric)]
        joined = _joining_names(spans, width, sample)
        tried: list[Splitter] = [partial(_sliced, joined), *splitters, *spaced]
        for splitter in tried:
            if len(splitter(lines[0])) == width and even_width(splitter):
                return splitter, width, joined
    fewest = min(len(_measurements(line)) for line in sample)
    unheaded: list[Splitter] = [] if is_headed else [partial(_with_spaced_text, max(fewest, 2))]
    tried = [partial(_sliced, spans), *splitters, *unheaded]
    for splitter in tried:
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
    # A title may have as many numbers as a row, but it stands above the header.
    header = next((n for n in islice(content, 30) if _is_header(content[n])), 0)
    starts = (n for after in (header, 0) for n in content if n > after and is_data(content[n]))
    if (first := next(starts, None)) is None:
        return
    last = next(n for n in reversed(content) if is_data(content[n]))
    above = {n: line for n, line in sorted((comments | content).items()) if n < first}
    headings = [line for line in list(above.values())[-8:] if not _RULE.fullmatch(line)]

    def is_row(number: int, line: str) -> bool:
        if number > last:
            # What follows the last whole row is a note, unless it starts as a row does.
            tokens = _measurements(line)
            return len(tokens) > 1 and sum(map(is_word, tokens)) < 2 and is_measurement(tokens[-1])
        has_number = _NUMBER.search(line) or any(map(is_measurement, _tokens(line)))
        return bool(has_number) and line not in headings

    body = {n: line for n, line in content.items() if n >= first and is_row(n, line)} or {
        first: content[first]
    }
    names = max(reversed(headings), key=lambda line: familiarity(_tokens(line)), default="")
    body = _with_whole_angles(body, names)
    splitter, width, spans = _choose_splitter(body, names)
    for number, line in sorted((comments | content).items()):
        if number in body:
            yield Row(number, splitter(body[number]))
        elif line in headings:
            yield Row(number, _heading(line, width, spans), number in comments, line)
        else:
            is_second_header = (
                first < number < last and _is_header(line) and len(_tokens(line)) == width
            )
            cells = _tokens(line) if number in comments or is_second_header else [line]
            yield Row(number, cells, number in comments, line)
