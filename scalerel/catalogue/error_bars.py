"""An axis's errors and limit flags, however its columns give them."""

import re
from statistics import NormalDist

import numpy as np

from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import ratio
from scalerel.errors import InputError
from scalerel.request import Axis

_UPPER = ["<", "<=", "≤", "1", "true", "t", "yes", "y", "u", "ul", "upper", "upper limit", "limit"]
_LOWER = [">", ">=", "≥", "ll", "lower", "lower limit"]
_NEITHER = ["0", "false", "f", "no", "n", "=", "~", "≈", ":", "d", "det", "detected", "detection"]
# linmix calls its flag delta, and sets it to 1 for a detection.
_MARKS_DETECTIONS = re.compile(r"(?i)(?:is[ _]?)?(?:det|detected|detection)(?:[ _]?flag)?|delta")
_WIDE_INTERVAL = re.compile(
    r"(?i)(?<![\d.])(9[059](?:\.\d)?) ?(?:%|per ?cent)|\b([23])[ -]?\{?(?:sigma|σ)|err_?(9[05])\b"
)
_ONE_SIGMA = re.compile(r"(?i)\b68|\b(?:1|one)[ -]?\{?(?:sigma|σ)")
# "Error, or 3σ limit" is not about the errors.
_CONDITION = re.compile(r"(?i)\b(?:or|if|when|non-?detect\w*|except)\b")
_OF_ALL_ERRORS = re.compile(
    r"(?i)(?:\W|notes?|all|the|quoted|listed)*(?:errors|uncertainties) "
    r"(?:are|correspond|represent|quoted|given|at)\b(?!.*\b(?:for|on)\b)"
)


def error_columns(axis: Axis) -> list[str]:
    return [name for name in (axis.error, axis.minus, axis.plus, axis.lower, axis.upper) if name]


def is_percent(column: Column) -> bool:
    return bool(column.unit) and ratio(column.unit, "%") == 1 and not is_dex(column)


def is_fraction(column: Column) -> bool:
    """Whether its name says that it holds errors as fractions of their value."""
    name = column.stem.lower()
    is_relative = re.search(
        r"(?:rel|frac)[a-z]*[ _]?(?:err|unc)|(?:err|unc)[a-z]*[ _]?(?:rel|frac)", name
    )
    return bool(is_relative) and not re.search("percent|pct|%", name + column.unit)


def is_dex(column: Column) -> bool:
    is_named_so = re.search(r"(?i)(?<![a-z])dex$", column.stem)
    return bool(is_named_so) or column.unit.strip("[]() ").lower() == "dex"


def stated_width(text: str) -> float:
    """How many σ the errors span on either side, by a text such as "90% confidence"."""
    level = _WIDE_INTERVAL.search(text)
    if not level or _ONE_SIGMA.search(text) or _CONDITION.search(text):
        return 1.0
    return float(level[2] or NormalDist().inv_cdf(0.5 + float(level[1] or level[3]) / 200))


def width(catalogue: Catalogue, axis: Axis) -> float:
    """How many σ an axis's errors are: by their columns' headings, or else by the caption."""
    columns = map(catalogue.column, error_columns(axis))
    own = " ".join(f"{c.name} {c.description} {c.unit}" for c in columns)
    if not own or _WIDE_INTERVAL.search(own) or _ONE_SIGMA.search(own):
        return stated_width(own)
    remarks = remarks_on_errors(catalogue)
    is_general = len(set(remarks)) == 1 and _OF_ALL_ERRORS.match(remarks[0])
    return stated_width(remarks[0]) if is_general else 1.0


def remarks_on_errors(catalogue: Catalogue) -> list[str]:
    """The caption's sentences that give a confidence level."""
    sentences = re.split(r"[.;]\s|\n", catalogue.sheet.caption)
    return [
        sentence.strip(" .")[:200]
        for sentence in sentences
        if re.search(r"(?i)error|uncertaint", sentence)
        and (_WIDE_INTERVAL.search(sentence) or _ONE_SIGMA.search(sentence))
    ]


def _in_axis_unit(catalogue: Catalogue, axis: Axis, name: str) -> np.ndarray:
    """An error column may state another unit than its value's, such as eV beside keV."""
    own, value_unit = catalogue.column(name).unit, catalogue.column(axis.value).unit
    if axis.log or axis.percent or not value_unit or own in ("", value_unit):
        return catalogue.numbers(name)
    if ratio(own, value_unit) in (None, 1) or is_percent(catalogue.column(name)):
        return catalogue.numbers(name)
    return catalogue.numbers(name) * (ratio(own, axis.unit or value_unit) or 1)


def offsets(catalogue: Catalogue, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """1σ minus and plus errors in the value's unit. NaN is missing, and a negative one invalid."""
    minus, plus = _quoted_offsets(catalogue, axis)
    sigmas = width(catalogue, axis)
    return minus / sigmas, plus / sigmas


def _quoted_offsets(catalogue: Catalogue, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    value = catalogue.numbers(axis.value)
    names = error_columns(axis)
    if not names:
        return np.zeros_like(value), np.zeros_like(value)
    minus, plus = (_in_axis_unit(catalogue, axis, name) for name in (names[0], names[-1]))
    if axis.lower:
        return value - minus, plus - value
    if axis.minus and np.count_nonzero(minus < 0) > np.count_nonzero(minus > 0):
        minus = np.abs(minus)
    if axis.percent:
        return np.abs(value) * minus / 100, np.abs(value) * plus / 100
    if not axis.log and is_dex(catalogue.column(names[0])):
        return value * (1 - 10**-minus), value * (10**plus - 1)
    return minus, plus


def read_flags(column: Column) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Which rows a flag column marks as upper limits, as lower limits, and in an unknown way."""
    words = np.strings.lower(column.written())
    upper = np.isin(words, _UPPER) | (column.values == 1)
    lower = np.isin(words, _LOWER)
    neither = np.isin(words, _NEITHER) | (column.values == 0) | column.missing
    if _MARKS_DETECTIONS.fullmatch(column.stem):
        is_true = np.isin(words, ["true", "t", "yes", "y"]) | (column.values == 1)
        is_false = np.isin(words, ["false", "f", "no", "n"]) | (column.values == 0)
        upper, neither = (upper & ~is_true) | is_false, neither | is_true
    return upper, lower, ~(upper | lower | neither)


def limits(catalogue: Catalogue, axis: Axis) -> tuple[np.ndarray, np.ndarray]:
    """Which values are upper and lower limits, by the flag column and by their own cells."""
    upper, lower = np.zeros((2, catalogue.rows), dtype=bool)
    flagged = catalogue.column(axis.upper_limit) if axis.upper_limit else None
    for column in filter(None, (flagged, catalogue.column(axis.value).limits)):
        is_upper, is_lower, unknown = read_flags(column)
        if unknown.any():
            row = int(np.argmax(unknown))
            raise InputError(
                f'"{column.name}", row {row + 1}, holds "{column.written()[row]}", which is no '
                'flag. Mark upper limits with 1, true, yes or "<", and the others with 0 or blank.',
                column=column.name,
                row=row + 1,
            )
        upper, lower = upper | is_upper, lower | is_lower
    return upper, lower
