"""LaTeX tables: tabular, longtable, AASTeX's deluxetable, or bare rows."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import islice

from scalerel.catalogue.formats.grid import build_sheet
from scalerel.catalogue.formats.layout import Row
from scalerel.catalogue.limits import check_size
from scalerel.catalogue.markup import strip_latex
from scalerel.catalogue.table import Sheet, Sheets
from scalerel.errors import InputError

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\})*+\}"
_KINDS = r"(?:tabular[xy*]?|longtable\*?|(?:split)?deluxetable\*?|supertabular|planotable)"
_BEGIN = re.compile(
    rf"\\begin\{{(?P<kind>{_KINDS})\}}(?:\s*\[[^\]]*\]|\{{[\d.]*\\\w+\}})*\s*(?P<spec>{_GROUP})?"
)
_TABLEHEAD = re.compile(rf"\\tablehead\s*({_GROUP})")
_CAPTION = re.compile(rf"\\(?:table)?caption\*?\s*(?:\[[^\]]*\])?({_GROUP})")
_STACKED = re.compile(rf"\\(?:makecell|shortstack|substack|thead)(?:\[\w*\])?({_GROUP})")
_IDLE = re.compile(
    rf"\\(?:noalign|label|cline|cmidrule(?:\(\w*\))?|cutinhead|sidehead|rowcolor|vspace)\s*{_GROUP}"
    r"|\\(?:[hx]line|tableline|(?:top|mid|bottom)rule|end(?:first)?head|end(?:last)?foot|"
    r"(?:small|med|big)skip|addlinespace|centering|relax|tablebreak)\b(?:\[[^\]]*\])?"
    r"|\\multirow\{[^{}]*\}\{[^{}]*\}|\\rule(?:\[[^\]]*\])?\{[^{}]*\}\{[^{}]*\}"
)
_ROW_END = re.compile(r"\\\\\*?(?:\[[-\d. ]+[a-z]{2}\])?|\\(?:tabularnewline|cr|nl)\b")
_MULTICOLUMN = re.compile(rf"\s*(?:\\multicolumn\{{(\d{{1,3}})\}}{_GROUP}|\\twocolhead)(.*)", re.S)
_MACRO = re.compile(
    r"\\(?:(?:re|provide|)(?:new)?command\*?|def)\s*\{?\\(?P<name>[A-Za-z]+)\}?\s*"
    rf"(?:\[(?P<count>\d)\]|(?:#(?P<last>\d))*)\s*(?P<body>{_GROUP})"
)
_MOST_MACROS, _LONGEST_MACRO = 200, 200


def is_latex(text: str) -> bool:
    start = text[:200_000]
    bare_rows = re.search(r"(?m)^[^&\n#]*&[^\n]*\\\\(?: *(?:[%\[\\].*)?)$", start)
    return bool(_BEGIN.search(start) or "\\startdata" in start or bare_rows)


def _blanked(match: re.Match[str]) -> str:
    """Nothing but the line ends, so that messages give the right line."""
    return "\n" * match[0].count("\n")


def _with_macros_expanded(text: str) -> str:
    """The file's own commands, as for errors and units. Those within them are left as they are."""
    macros = {
        found["name"]: (int(found["count"] or found["last"] or 0), " ".join(found["body"].split()))
        for found in islice(_MACRO.finditer(text), _MOST_MACROS)
        if len(found["body"]) < _LONGEST_MACRO
    }
    if not macros:
        return text
    text, size = _MACRO.sub(_blanked, text), len(text)

    def expand(use: re.Match[str]) -> str:
        nonlocal size
        count, body = macros[use[1]]
        groups = re.findall(_GROUP, use[2])
        if len(groups) < count:
            return use[0]
        arguments = {f"#{n}": group for n, group in enumerate(groups[:count], 1)}
        size += len(body) + body.count("#") * len(use[2])
        check_size(size)
        body = re.sub(r"#\d", lambda place: arguments.get(place[0], ""), body[1:-1])
        return body + "{}" + "".join(groups[count:])

    return re.sub(rf"\\({'|'.join(macros)})(?![A-Za-z])((?:{_GROUP})*)", expand, text)


def _glue(spec: str) -> dict[int, str]:
    """By column, the "." or "±" that a specification such as r@{.}l prints before it."""
    spec = re.sub(r"\*\{(\d{1,3})\}(" + _GROUP + ")", lambda m: m[2][1:-1] * int(m[1]), spec[1:-1])
    glue, position = {}, 0
    for part in re.finditer(rf"[@!]({_GROUP})|[<>]{_GROUP}|[A-Za-z](?:{_GROUP}|\[[^\]]*\])*", spec):
        if part[0][0].isalpha():
            position += 1
        elif part[1] and (sign := strip_latex(f"${part[1]}$")) in (".", "±"):
            glue[position] = sign
    return glue


def _cells(row: str, glue: dict[int, str]) -> list[str]:
    cells = []
    for cell in re.split(r"(?<!\\)&", row):
        span = 1
        if spanning := _MULTICOLUMN.match(cell):
            span, cell = int(spanning[1] or 2), spanning[2]
        cells += [strip_latex(f"${' '.join(cell.split())}$"), *[""] * (span - 1)]
    for position in sorted(glue, reverse=True):
        if 0 < position < len(cells) and (tail := cells.pop(position)):
            cells[position - 1] += glue[position] + tail
    return cells


def _rows(body: str, line: int, glue: dict[int, str]) -> Iterator[Row]:
    body = _STACKED.sub(lambda stack: stack[1].replace("\\\\", " "), body)
    body = _IDLE.sub(_blanked, _CAPTION.sub(_blanked, body))
    for text in _ROW_END.split(body):
        cells = _cells(text, glue)
        is_heading = len(cells) > 1 and "&" not in text
        line_of_text = line + text[: len(text) - len(text.lstrip())].count("\n")
        yield Row(line_of_text, cells[:1] if is_heading else cells)
        line += text.count("\n")


def _sheet(text: str, start: int, end: int, spec: str, around: str) -> Sheet:
    body, glue = text[start:end], _glue(spec)
    line = text.count("\n", 0, start) + 1
    head: list[Row] = []
    if "\\startdata" in body:
        before, _, rest = body.partition("\\startdata")
        body, _, after = rest.partition("\\enddata")
        if headings := _TABLEHEAD.search(before):
            head = list(_rows(headings[1][1:-1], line, glue))
        line, around = line + before.count("\n"), f"{_TABLEHEAD.sub('', before)} {after}"
    elif not spec:
        # Among bare rows, a line without a cell is a title or a note.
        body = re.sub(r"(?m)^([^&\\\n$]+)$", r"\1\\\\", body)
    rows = (row for part in (head, _rows(body, line, glue)) for row in part)
    sheet = build_sheet(rows, cut_short=not spec and not text.rstrip(" ").endswith(("\n", "\\\\")))
    captions = [caption[1] for caption in _CAPTION.finditer(body[:20_000])]
    sheet.caption += "\n" + " ".join(" ".join([around, *captions]).split())
    return sheet


def sheets(text: str) -> Sheets:
    text = _with_macros_expanded(re.sub(r"(?<!\\)%.*", "", text))
    found: Sheets = []
    position = 0
    while begin := _BEGIN.search(text, position):
        end = text.find(f"\\end{{{begin['kind']}}}", begin.end())
        if end < 0:
            raise InputError(
                f"The LaTeX table has no \\end{{{begin['kind']}}}, so the file seems cut short. "
                "Copy the whole table."
            )
        opening = text.rfind("\\begin{table", position, begin.start())
        closing = text.find("\\end{table", end, end + 5000)
        around = text[opening : begin.start()] + text[end:closing] if opening >= 0 < closing else ""
        read = partial(_sheet, text, begin.end(), end, begin["spec"] or "{}", around)
        found.append((f"table {len(found) + 1}", read))
        position = end
    return found or [("table 1", partial(_sheet, text, 0, len(text), "", ""))]
