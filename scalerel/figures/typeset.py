"""Text that is written once and shown as plain text, in HTML or Plotly, and in LaTeX."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from scalerel.vocabulary import DERIVED, PARAMETERS

TERMS = PARAMETERS | DERIVED

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\ensuremath{<}",
    ">": r"\ensuremath{>}",
    "|": r"\ensuremath{|}",
    '"': "''",
    "`": "{}`",
    # After a table's \\ these would be read as its arguments.
    "[": "{[}",
    "*": "{*}",
    "–": "--",
    "—": "---",
    "‘": "{}`",
    "’": "'",
    "“": "{}``",
    "”": "''",
    "…": r"\ldots{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "ł": r"\l{}",
}
_MATHS = (
    {"−": "-", "±": r"\pm", "×": r"\times", "·": r"\cdot", "≤": r"\leq", "≥": r"\geq"}
    | {"≠": r"\neq", "≈": r"\approx", "∝": r"\propto", "∼": r"\sim", "→": r"\rightarrow"}
    | {"☉": r"_\odot", "⊙": r"_\odot", "°": r"^\circ", "′": "'", "″": "''", "∞": r"\infty"}
    | {"λ": r"\lambda", "Λ": r"\Lambda", "µ": r"\mu"}
    | {
        letter: "\\" + unicodedata.name(letter).split()[-1].lower()
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    }
    | {letter: "\\" + unicodedata.name(letter).split()[-1].title() for letter in "ΓΔΘΞΠΣΦΨΩ"}
    | {glyph: f"^{{{sign}}}" for glyph, sign in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+", strict=True)}
    | {glyph: f"_{digit}" for digit, glyph in enumerate("₀₁₂₃₄₅₆₇₈₉")}
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_SCRIPTS = re.compile(
    r"(?:(?<=[α-ω])|(?<=\b[TxXrwdqD]))_(?P<below>break|[α-ω]+|ln|[x23L])\b"
    r"|\^(?P<above>[α-ω](?:_[α-ω])?|-?\d+(?:\.\d+)?)"
)


def _latex_character(character: str) -> str:
    if character in _LATEX:
        return _LATEX[character]
    if character in _MATHS:
        return rf"\ensuremath{{{{{_MATHS[character]}}}}}"
    if character.isascii():
        return character
    letter, *marks = list(unicodedata.normalize("NFKD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdflatex stops at a character that its fonts lack.
    return " " if character.isspace() else f"{{[U+{ord(character):04X}]}}"


def one_line(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def escape(text: str) -> str:
    """For HTML and for Plotly, which would also read $…$ as maths and %{…} as a template."""
    return html.escape(one_line(text), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


@dataclass(frozen=True)
class Text:
    """Adding a `str` to a Text escapes it."""

    plain: str = ""
    html: str = ""
    latex: str = ""

    def __add__(self, other: "Text | str") -> "Text":
        other = words(other)
        return Text(self.plain + other.plain, self.html + other.html, self.latex + other.latex)

    def __radd__(self, other: str) -> "Text":
        return words(other) + self


def words(text: Text | str) -> Text:
    """`text` exactly as it stands, whatever it holds."""
    if isinstance(text, Text):
        return text
    text = one_line(text)
    return Text(text, escape(text), "".join(map(_latex_character, text)))


def join(separator: str, parts: Iterable[Text | str]) -> Text:
    joined = Text()
    for index, part in enumerate(parts):
        joined += words(separator * bool(index)) + part
    return joined


def variable(letter: str) -> Text:
    return Text(letter, f"<i>{letter}</i>", f"${letter}$")


def subscript(text: Text | str) -> Text:
    text = words(text)
    return Text(f"_{text.plain}", f"<sub>{text.html}</sub>", rf"\textsubscript{{{text.latex}}}")


def superscript(text: Text | str) -> Text:
    text = words(text)
    return Text(f"^{text.plain}", f"<sup>{text.html}</sup>", rf"\textsuperscript{{{text.latex}}}")


def prose(sentence: str) -> Text:
    """One of the library's sentences, with its subscripts and exponents set as such."""
    typeset, start = Text(), 0
    for match in _SCRIPTS.finditer(sentence):
        below, above = match.group("below", "above")
        typeset += sentence[start : match.start()]
        typeset += subscript(below) if below else superscript(prose(minus(above)))
        start = match.end()
    return typeset + sentence[start:]


def symbol(name: str) -> Text:
    """Of a parameter or a derived quantity."""
    term = TERMS[name]
    return Text(term.symbol, prose(term.symbol).html, f"${term.latex}$")


def unit(text: str) -> Text:
    """A unit, with "1e44" and "10^44" set as powers of ten and "/s" as a power too."""
    typeset = Text()
    if scale := re.match(r"(?:1e|10\^|10\*\*)\+?(-?\d+)\s*", text):
        typeset, text = "10" + superscript(minus(scale[1])) + " ", text[scale.end() :]
    if solar := re.fullmatch(r"([LMR])_?(?:sun|sol|☉)", text):
        return typeset + Text(text, f"{solar[1]}<sub>☉</sub>", rf"{solar[1]}$_\odot$")
    if not re.fullmatch(r"[A-Za-z]+( ?/ ?[A-Za-z]+\d?)+", text):
        return typeset + text
    first, *divisors = text.replace(" ", "").split("/")
    powers = Text() + first
    for divisor in divisors:
        name = divisor.rstrip("0123456789")
        powers += f" {name}" + superscript("−" + (divisor[len(name) :] or "1"))
    return typeset + Text(text, powers.html, powers.latex)


def minus(number: str) -> str:
    return number.replace("-", "−")
