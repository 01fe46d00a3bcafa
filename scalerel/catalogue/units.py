"""Units as catalogues spell them."""

import re
import warnings
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from scalerel.catalogue.markup import plain
from scalerel.errors import InputError
from scalerel.request import Axis

if TYPE_CHECKING:
    from astropy.units import UnitBase

Which = Literal["x", "y"]
QUANTITY = {"x": "temperature", "y": "luminosity"}
CANONICAL = {"x": "keV", "y": "erg/s"}
EXAMPLES = {"x": ["keV", "K", "eV"], "y": ["1e44 erg/s", "erg/s", "W", "Lsun"]}
BAND = re.compile(r"(\d+(?:\.\d+)?) ?(?:keV)? ?(?:-+|to) ?(\d+(?:\.\d+)?)\]? ?keV", re.I)

_LOGARITHM = re.compile(r"^(?:dex|log_?(?:10)?|lg)(?![a-z])\s*", re.I)
_HUBBLE = re.compile(r"(?<![A-Za-z])h_?(\d{2,3})?\s*(?:\^|\*\*)?\(?-[12]\)?(?![\d.])")
_SCALE = re.compile(
    r"(?:1(?:\.0*)?\s*[x×*]\s*)?10\s*(?:(?:\^|\*\*)\s*\(?([+-]?\d+)\)?|([+-]\d+)"
    # Text copied from a PDF loses the raised exponent: "1044 erg s-1".
    r"|([34]\d)(?=\s*(?:erg|W|$)))|(?<![\w.])1?(?:(?<=1)\.0*)?e([+-]?\d+)",
    re.I,
)
_SPELLINGS = [
    (re.compile(pattern, re.I), replacement)
    for pattern, replacement in (
        (r"[,;].*|\((?:bol|soft|rest|core)[^)]*\)", ""),
        (r"^(?:in\s+)?(?:units\s+of\s+)?[x×*]?\s*(?=[\d(])|^in\s+", ""),
        (
            r"(?<![a-z])([lm])[_ ]?(?:☉|sun|solar|sol|o?dot)(?![a-z])",
            lambda m: m[1].upper() + "sun",
        ),
        (r"(?<![a-z])ergs?[_ ]?(?:per[_ ]|/ ?|_)s(?:ec)?(?![a-z^-])", "erg/s"),
        (r"(?<![a-z])ergs?[_ .]?s(?:ec)?\^?\(?-1\)?", "erg/s"),
        (r"(?<![a-z])ergs?(?![a-z])", "erg"),
        (r"(?<![a-z])kev(?![a-z])", "keV"),
        (r"(?<![a-z])ev(?![a-z])", "eV"),
        (r"(?<![a-z])(?:kelvin|k)(?![a-z])", "K"),
        (r"(?<![a-z])(?:watts?|w)(?![a-z])", "W"),
        (r"(?<![a-z])cm(?![a-z])", "cm"),
        (r"(?<![a-z])degrees?(?: J2000)?", "deg"),
        (r"per ?cent|pct", "%"),
    )
]


def _unwrap(text: str) -> str:
    while re.fullmatch(r"\[[^\[\]]*\]|\((?:[^()]|\([^()]*\))*\)", text := text.strip()):
        text = text[1:-1]
    return text


def says_logarithm(text: str) -> bool:
    """Whether a unit is written as dex(…) or log(…)."""
    return bool(_LOGARITHM.match(_unwrap(plain(text))))


def hubble_constant(text: str) -> float | None:
    """The H0 that a factor such as h⁻² or h₇₀⁻² in a unit stands for."""
    factor = _HUBBLE.search(plain(text))
    return float(factor[1] or 100) if factor and 10 <= int(factor[1] or 100) <= 200 else None


@lru_cache(maxsize=4096)
def find_unit(text: str) -> "UnitBase | None":
    """The unit of the linear quantity, or None if the text is no unit."""
    if not text.strip() or len(text) > 200:
        return None
    from astropy import units

    text = _HUBBLE.sub(" ", _unwrap(_LOGARITHM.sub("", _unwrap(plain(text)))))
    for pattern, replacement in _SPELLINGS:
        text = pattern.sub(replacement, text)
    exponent = 0
    if scale := _SCALE.match(text := text.strip()):
        exponent = int(scale[scale.lastindex or 0])
        text = _unwrap(text[scale.end() :].lstrip(" .*×x_"))
    if abs(exponent) > 99 or BAND.search(text) or re.fullmatch(r"[\d\s.+-]+", text):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            unit = units.Unit(float(f"1e{exponent}") * units.Unit(text))
    except (ValueError, TypeError, ArithmeticError):
        return None
    is_ordinary = isinstance(unit, units.UnitBase) and 1e-200 < unit.scale < 1e200
    return unit if is_ordinary else None


def parse_unit(text: str) -> "UnitBase":
    """An astropy unit from text such as "1e44 erg/s", "10+35W", "erg/s/cm2" or "L☉"."""
    unit = find_unit(text)
    if unit is None:
        raise InputError(
            f'"{text}" is not a unit that is understood. Write it as in "keV", "1e44 erg/s" or '
            '"erg/s/cm2".'
        )
    return unit


def ratio(text: str, target: str) -> float | None:
    """How many of `target` make one of `text`, or None if they do not convert."""
    unit, other = find_unit(text), find_unit(target)
    if unit is None or other is None:
        return None
    from astropy import units

    try:
        factor = unit.to(other, equivalencies=units.temperature_energy())
    except units.UnitsError:
        return None
    # Rounded, so that 1e37 W is exactly 1e44 erg/s.
    return float(f"{factor:.14g}")


def canonical_factor(text: str, which: Which) -> float | None:
    """keV in a unit of temperature, or erg/s in one of luminosity; None for any other unit."""
    if which == "x" and "erg" in text.lower():
        return None
    return ratio(text, CANONICAL[which])


def axis_factor(axis: Axis, which: Which, relation: str) -> float:
    if relation != "L-T":
        return 1.0
    factor = canonical_factor(axis.unit or "", which)
    if factor is None:
        cause = f'"{axis.unit}" is not a unit of' if axis.unit else "No unit is given for the"
        raise InputError(
            f"{cause} {QUANTITY[which]}. Set columns.{which}.unit, for example to "
            f'"{EXAMPLES[which][0]}". For other quantities, set "relation" to "custom".',
            column=axis.value,
            choices=EXAMPLES[which],
        )
    return factor


def canonical(axis: Axis, which: Which, relation: str, numbers: Any) -> np.ndarray:
    """Numbers in a column's unit, as keV or erg/s for L–T. Logarithms stay logarithms."""
    factor = axis_factor(axis, which, relation)
    values = np.asarray(numbers, dtype=float)
    with np.errstate(over="ignore"):
        return values + np.log10(factor) if axis.log else values * factor


def power_of_ten(exponent: int) -> str:
    """The usual spelling of a luminosity's unit."""
    return f"1e{exponent} erg/s" if exponent else "erg/s"


def tidy(text: str, which: Which) -> str:
    """The usual spelling of a file's unit of temperature or luminosity."""
    factor = canonical_factor(text, which)
    if factor is None or hubble_constant(text):
        return text
    for usual in EXAMPLES[which]:
        if factor == canonical_factor(usual, which):
            return usual
    exponent = round(np.log10(factor))
    return power_of_ten(exponent) if which == "y" and factor == float(f"1e{exponent}") else text
