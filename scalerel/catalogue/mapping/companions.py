"""The columns that go with a value: its errors, and the flag that marks limits."""

import re
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from scalerel.catalogue.error_bars import is_fraction, is_percent, read_flags
from scalerel.catalogue.markup import plain
from scalerel.catalogue.table import Column
from scalerel.catalogue.units import find_unit, ratio
from scalerel.request import Axis

Role = Literal["error", "low", "high"]

_PLAINLY_ERROR = r"err(?:or)?s?|unc(?:ert(?:aint(?:y|ies))?)?|stdd?(?:ev|err)?|±"
_ERROR = (
    rf"(?:(?:{_PLAINLY_ERROR})(?:[12]|9[05])?|stat|syst?|1?sig(?:ma)?|delta|sd|se|pm|er|e|d|s|σ|δ)"
)
_LOW = r"minus|neg(?:ative)?|lower|low|lo|min|down|dn|dw|inf|left|lb|ll|[pq]?16|[-mlnd]"
_HIGH = r"plus|pos(?:itive)?|upper|upp?|high|hi|max|sup|right|ub|ul|[pq]?84|[+puh]"
_FILLER = r"(?:bound|limit|lim|ci|68|stat|syst?|tot|on|of|in|dex|rel(?:ative)?|frac(?:tional)?)*"
_PERCENT = r"percent(?:age)?|perc|pct|%"
_AFFIX = re.compile(
    rf"{_FILLER}(?:{_PERCENT})?{_ERROR}??(?:(?P<low>{_LOW})|(?P<high>{_HIGH}))?{_ERROR}?"
    rf"{_FILLER}(?:{_PERCENT})?"
)
_LIMIT_AFFIX = re.compile(
    r"(?:is|flag)?(?:l|ul|uplim|upp(?:er)?lim(?:it)?|upper|lim(?:it)?|cens(?:ored)?)(?:flag)?"
)
_BEST_VALUE = re.compile(
    r"^(?:log(?:10)?|lg)|(?:value|val|best|median|med|mean|mode|[pq]50|4[0-6])$"
)


@lru_cache(maxsize=8192)
def words(name: str) -> str:
    """A name as lower-case words and numbers: "l 500 err +" for "L500_err+"."""
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", plain(name))
    text = text.lower().replace("+/-", "±").replace("+-", "±")
    return " ".join(re.findall(r"[^\W\d_]+|\d+|[+±%]|(?<![^\W_])-|-(?![^\W_])", text))


def _key(column: Column) -> str:
    return words(column.stem).replace(" ", "")


def is_error_column(column: Column) -> bool:
    """Whether it plainly holds errors, whichever value they belong to."""
    return bool(
        re.search(rf"(?:{_PLAINLY_ERROR}|\bminus|\bplus)\b|\berr|[+±-]$", words(column.stem))
        or re.match(r"[eE]_", column.stem)
        or column.ucd.lower().startswith("stat.error")
    )


def _affixes(key: str, base: str) -> list[str]:
    """What is left of a name without its value's name, be it added around or inside that."""
    if len(key) <= len(base) or not base:
        return []
    found = [key[:i] + key[i + len(base) :] for i in range(len(key)) if key.startswith(base, i)]
    for cut in range(1, len(base) if key[0] == base[0] else 0):
        if key.startswith(base[:cut]) and key.endswith(base[cut:]):
            found.append(key[cut : cut + len(key) - len(base)])
    return found


def _role(affixes: list[str]) -> Role | None:
    for affix in affixes:
        if re.fullmatch(_ERROR, affix):
            return "error"
        if match := _AFFIX.fullmatch(affix):
            if match["low"] or match["high"]:
                return "low" if match["low"] else "high"
            if re.search(rf"{_ERROR}|{_PERCENT}", re.sub(_FILLER, "", affix)):
                return "error"
    return None


def _could_be_errors(column: Column, value: Column) -> bool:
    if not column.numeric or column.missing.all() or is_fraction(column):
        return False
    # "dL [Mpc]" is a distance.
    unit = find_unit(column.unit)
    if unit is not None and unit.physical_type in ("length", "speed"):
        return ratio(column.unit, value.unit) is not None or is_error_column(column)
    # "L_ul" may be an upper bound or a flag.
    return (
        is_error_column(column)
        or not np.isin(column.numbers[~column.missing], (0, 1)).all()
        or not re.search("lim|ul", _key(column))
    )


def _by_name(value: Column, columns: list[Column], base: str) -> dict[Column, Role]:
    stems = {column.stem for column in columns}
    # The CDS convention, in which case alone tells the two sides apart.
    sides: dict[str, Role] = {f"b_{value.stem}": "low", f"B_{value.stem}": "high"}
    if f"e_{value.stem}" in stems:
        sides[f"E_{value.stem}"] = "high"
    twins = {stem for stem in stems if stem != value.stem and stem.lower() == value.stem.lower()}
    return {
        column: role
        for column in columns
        if column is not value
        and not any(twin in column.stem and value.stem not in column.stem for twin in twins)
        and (role := sides.get(column.stem) or _role(_affixes(_key(column), base)))
        and _could_be_errors(column, value)
    }


def _by_position(value: Column, columns: list[Column]) -> dict[Column, Role]:
    """Errors that follow their value under a name such as "err", or under its initial."""
    found: dict[Column, Role] = {}
    start = columns.index(value) + 1
    base = re.sub("^kb?(?=t)", "", _BEST_VALUE.sub("", _key(value)))
    for column in columns[start : start + 2]:
        key = re.sub(r"\.\d$", "", column.stem)
        key = words(key).replace(" ", "")
        affixes = [affix for n in range(1, len(base) + 1) for affix in _affixes(key, base[:n])]
        role = _role(affixes + [key] * (len(key) > 1 or not key.isalpha()))
        if column.ucd.lower().startswith("stat.error"):
            role = role or ("high" if "stat.max" in column.ucd else "error")
        if not (role and _could_be_errors(column, value)):
            break
        found[column] = role
    return found


def error_roles(value: Column, columns: list[Column]) -> dict[Column, Role]:
    """The columns that could be a value's errors, and which side each gives."""
    if value.errors:
        return {value.errors[0]: "low", value.errors[1]: "high"}
    namesakes = [i for i, column in enumerate(columns) if column.stem == value.stem]
    if len(namesakes) > 1:
        # Each of several columns of one name has the errors that follow it.
        start = columns.index(value)
        columns = columns[start : next((i for i in namesakes if i > start), None)]
    base = _BEST_VALUE.sub("", _key(value))
    # Beside both "logL" and "L", "L_err" belongs to the second.
    if base != _key(value) and (owners := [c for c in columns if _key(c) == base]):
        taken = _by_name(owners[0], columns, base)
        named = _by_name(value, columns, _key(value))
        return named or {c: r for c, r in _by_position(value, columns).items() if c not in taken}
    return (
        _by_name(value, columns, _key(value))
        or _by_name(value, columns, base)
        or _by_position(value, columns)
    )


def share_bracketed(value: Column, low: Column, high: Column) -> float:
    """The share of rows in which the two columns lie on either side of the value."""
    middle, below, above = value.numbers, low.numbers, high.numbers
    known = ~np.isnan(middle + below + above) & ((below != 0) | (above != 0))
    return float(np.mean(((below <= middle) & (middle <= above))[known])) if known.any() else 0.0


def _in_percent(column: Column) -> bool:
    return is_percent(column) or bool(
        re.search(r"(?:percent|perc|pct|%)", words(column.stem))
        or re.search(r"(?i)per ?cent(?!ile)|\bin %|\(%\)", column.description)
    )


def _pair_readings(value: Column, low: Column, high: Column) -> list[dict[str, Any]]:
    as_offsets = {"minus": low.name, "plus": high.name, "percent": _in_percent(low)}
    as_bounds = {"lower": low.name, "upper": high.name}
    share = 0.0 if _in_percent(low) else share_bracketed(value, low, high)
    if share >= 0.9:
        return [as_bounds]
    return [as_offsets, as_bounds] if share > 0.5 else [as_offsets]


def _readings(value: Column, roles: dict[Column, Role]) -> list[dict[str, Any]]:
    plain_, lows, highs = (
        sorted((c for c in roles if roles[c] == role), key=lambda c: not is_error_column(c))
        for role in ("error", "low", "high")
    )
    if highs and not lows and len(plain_) == 1:
        plain_, lows = [], plain_
    readings = [
        reading
        for low, high in zip(lows, highs, strict=False)
        for reading in _pair_readings(value, low, high)
    ]
    if not readings:
        # "DL" beside "L_err" is a distance.
        plain_ = [column for column in plain_ if is_error_column(column)] or plain_
        readings = [{"error": column.name, "percent": _in_percent(column)} for column in plain_]
        if len(plain_) == 2 and len({re.sub(r"\d+$", "", _key(c)) for c in plain_}) == 1:
            # "err1" and "err2" do not say which side is which.
            low, high = sorted(plain_, key=lambda column: not np.any(column.numbers < 0))
            readings = _pair_readings(value, low, high) + _pair_readings(value, high, low)
    return readings


def error_readings(value: Column, columns: list[Column]) -> list[Axis]:
    """Each way in which the value's errors can be read, the likeliest first; at least one."""
    readings = _readings(value, error_roles(value, columns))
    if value.errors:
        # What a cell adds to its number may be a reference, as in "5.2(3)".
        others = [column for column in columns if column not in value.errors]
        readings += _readings(value, _by_name(value, others, _key(value)))
    return [Axis(value=value.name, **reading) for reading in readings or [{}]]


def limit_flag(value: Column, columns: list[Column], *, general: bool) -> str | None:
    """The column that marks a value's limits. With `general`, also one that names no value."""
    if value.limits:
        return value.limits.name
    for column in columns:
        affixes = _affixes(_key(column), _key(value))
        is_general = general and len(_key(column)) > 1 and _LIMIT_AFFIX.fullmatch(_key(column))
        by_name = is_general or any(_LIMIT_AFFIX.fullmatch(affix) for affix in affixes)
        by_sign = any(affix in ("f", "n", "flag") for affix in affixes)
        if column is not value and (by_name or by_sign):
            upper, lower, unknown = read_flags(column)
            is_meant = by_name or np.isin(column.written(), ["<", ">"]).any()
            if is_meant and (upper | lower).any() and not unknown.any():
                return column.name
    return None
