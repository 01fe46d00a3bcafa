"""LaTeX and typographic signs, reduced to plain text."""

import re
import unicodedata

_SYMBOLS = {
    "pm": "±",
    "times": "×",
    "cdot": "×",
    "odot": "☉",
    "sun": "☉",
    "dag": "†",
    "dagger": "†",
    "ddagger": "‡",
    "ast": "*",
    "star": "*",
    "checkmark": "✓",
    **{"kilo": " k", "electronvolt": "eV", "erg": " erg", "per": "/", "second": "s", "watt": " W"},
    **dict.fromkeys(("ergs", "ergps", "ergsec"), " erg/s"),
    "textminus": "-",
    "textendash": "-",
    "textemdash": "-",
    **dict.fromkeys(("lt", "le", "leq", "la", "lesssim", "leqslant", "textless"), "<"),
    **dict.fromkeys(("gt", "ge", "geq", "ga", "gtrsim", "geqslant", "textgreater"), ">"),
    **dict.fromkeys(("sim", "approx", "simeq"), "≈"),
    **dict.fromkeys(("nodata", "ldots", "dots", "cdots"), "..."),
    **dict.fromkeys(("quad", "qquad", "enspace", "thinspace"), " "),
}
_WITH_IDLE_ARGUMENT = re.compile(
    r"\\(?:tablenotemark|tablefootmark|footnote|tnote|[hv]?phantom|[hv]space\*?|label|"
    r"(?:text|cell|row)?color)\{[^{}\n]*\}|\\footnotemark(?:\[\w*\])?"
)
_STYLE = re.compile(
    r"(?:math|text)\w*|rm|bf|it|sc|tt|sf|em|emph|[mh]box|colhead|dcolhead|ensuremath|boldmath|"
    r"object(?:name)?|ph[nsd]|left|right|tiny|small|\w+size|\w+style|substack|num|si|SI|qty|unit"
)
_COMMAND = re.compile(r"\\([A-Za-z]+)")
_MARKED_UP = re.compile(r"\\[A-Za-z,;!_&%# ]|\$.*\$|[_^]\{")
_SUPERSCRIPTS, _SUBSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋"
_SCRIPT = re.compile(f"[{_SUPERSCRIPTS}][{_SUPERSCRIPTS}.·]*|[{_SUBSCRIPTS}][{_SUBSCRIPTS}.]*")
_UNSCRIPT = str.maketrans(_SUPERSCRIPTS + _SUBSCRIPTS + "·", "0123456789+-" * 2 + ".")
_SIGNS = {
    **dict.fromkeys("−–—‐‑‒", "-"),
    **dict.fromkeys("\u00a0\u2009\u202f\u2007", " "),
    **dict.fromkeys("\u200b\ufeff", ""),
    **dict.fromkeys("≤≲⩽", "<"),
    **dict.fromkeys("≥≳⩾", ">"),
    "⊙": "☉",
    "…": "...",
}


def _expand(command: re.Match[str]) -> str:
    word = command[1]
    return _SYMBOLS.get(word, "" if _STYLE.fullmatch(word) else word)


def strip_latex(text: str) -> str:
    """What the text would print as, with `^` and `_` left in. Other text comes back unchanged."""
    if not _MARKED_UP.search(text):
        return text
    text = _WITH_IDLE_ARGUMENT.sub("", text)
    text = re.sub(r"\\[,;:! ]|~", " ", text)
    text = _COMMAND.sub(_expand, text.replace("\\textsuperscript", "^"))
    text = re.sub(r"[{}$\\]", "", text)
    return re.sub(r"(?<=[_^ ]) +", "", text).strip(" ")


def plain(text: str) -> str:
    """`strip_latex`, with one spelling of each sign and of raised and lowered digits."""
    text = strip_latex(text)
    if text.isascii():
        return text
    for sign, replacement in _SIGNS.items():
        text = text.replace(sign, replacement)
    text = _SCRIPT.sub(
        lambda run: ("^" if run[0][0] in _SUPERSCRIPTS else "_") + run[0].translate(_UNSCRIPT), text
    )
    return unicodedata.normalize("NFKC", text)
