"""Which columns could be the name, redshift, temperature and luminosity."""

import re

import numpy as np

from scalerel.catalogue.mapping.companions import is_error_column, words
from scalerel.catalogue.table import Column
from scalerel.catalogue.units import Which, canonical_factor, find_unit, says_logarithm

_LOG = r"(?:log ?(?:10)?|lg) ?"
_NAMES = {
    "x": re.compile(
        rf"(?:{_LOG})?(?:k ?b? ?)?t"
        r"(?:x|gas|icm|spec|sl|mw|ew|cex?|cin|cx|exc?|inc?|nc|tot|vir|cl|xmm|obs|kev|mean|ap|r)*\b.*"
        r"|.*\b(?:k ?t|tx|temp|temperat\w+)\b.*"
    ),
    "y": re.compile(
        rf"(?:{_LOG})?l"
        r"(?:x|b(?=c)|bolo?|soft|hard|cex?|cin|exc?|inc|nc|tot|obs|xxl|ap|r(?= \d))*\b.*"
        rf"|.*\b(?:{_LOG})?(?:lx|lbol|lum|lumin?|luminos\w+)\b.*"
    ),
}
_DESCRIPTIONS = {"x": "temperature", "y": "luminosity"}
_INITIALS = {"x": "T", "y": "L"}
_UCDS = {"x": "phys.temperature", "y": "phys.luminosity"}
_NOT_A_VALUE = r"flag|type|ref|src|source|qual\w*|method|note|ratio|snr|sn|n|f|q|\w*lim(?:it)?|ul"
_OTHER_THINGS = {
    "x": re.compile(rf"\b(?:{_NOT_A_VALUE}|ln|exp\w*|cool|time|eff|start|stop|dyn|age)\b"),
    "y": re.compile(
        rf"\b(?:{_NOT_A_VALUE}|ln|dist\w*|opt\w*|l?(?:rad|radio|ir|uv|k|ha|halpha)|bcg|agn|gal|ii|star\w*)\b"
    ),
}
_REDSHIFT = re.compile(
    r"(?:\w+ )?z(?:spec|sp|phot|ph|best|cl|clus\w*|lambda|cmb|hel\w*|obs|x|s|p|bcg|opt)?\b.*"
    r"|.*redshift.*|(?:spec|photo?|clu)z(?:spec)?"
)
_MAIN_REDSHIFTS = ["redshift", "z", "best z", "z best", "zbest"]
_NAME_WORDS = ["name", "cluster", "object", "designation", "target", "group", "source", "id"]


def is_logarithmic(column: Column) -> bool:
    """Whether its name, unit or description says so."""
    return bool(
        re.match(rf"{_LOG}|.* (?:log|log 10|dex)$", words(column.stem))
        or says_logarithm(column.unit)
        or re.match(r"(?i)\W*(?:decimal |base.10 )?log(?:10|arithm)?\b", column.description)
    )


def median(column: Column) -> float:
    present = column.numbers[~np.isnan(column.numbers)]
    nonzero = present[present != 0]
    return float(np.median(nonzero)) if nonzero.size else np.nan


def _has_foreign_unit(column: Column, which: Which) -> bool:
    unit = find_unit(column.unit)
    is_dimensional = unit is not None and bool(unit.bases)
    return is_dimensional and canonical_factor(column.unit, which) is None


def _is_measured(column: Column) -> bool:
    return column.numeric and not column.missing.all() and not is_error_column(column)


def named_like(name: str, which: Which) -> bool:
    return bool(_NAMES[which].fullmatch(words(name)))


def candidates(columns: list[Column], which: Which) -> list[Column]:
    """The columns that could hold T or L: by name or UCD, or else by description or unit."""
    has_latitude = any(column.stem == "b" for column in columns)
    usable = [
        column
        for column in columns
        if column.named
        and not _OTHER_THINGS[which].search(words(column.stem))
        and not (has_latitude and column.stem == "l")
    ]
    for resembles in (
        lambda c: (
            named_like(c.stem, which)
            or c.ucd.lower().startswith(_UCDS[which])
            or (c.stem[0] == _INITIALS[which] and canonical_factor(c.unit, which) is not None)
        ),
        lambda c: _DESCRIPTIONS[which] in c.description.lower(),
        lambda c: canonical_factor(c.unit, which) is not None,
    ):
        found = [
            c
            for c in usable
            if resembles(c) and _is_measured(c) and not _has_foreign_unit(c, which)
        ]
        if found:
            return found
    return []


def redshifts(columns: list[Column]) -> list[Column]:
    """The possible redshift columns; only one if it is plainly the main one."""
    found = [
        column
        for column in columns
        if (
            _REDSHIFT.fullmatch(words(column.stem))
            or column.ucd.lower().startswith("src.redshift")
            or column.description.lower().endswith("redshift")
        )
        and not re.search(rf"\b(?:{_NOT_A_VALUE}|min|max|mag)\b", words(column.stem))
        and not re.search(r"(?i)metal|abund|sol|sun|☉|mag", column.description + column.unit)
        and _is_measured(column)
        and not median(column) > 10
    ]
    # Beside any other redshift, a capital Z is the metallicity.
    found = [column for column in found if column.stem != "Z"] or found
    for name in _MAIN_REDSHIFTS:
        if len(main := [column for column in found if words(column.stem) == name]) == 1:
            return main
    return sorted(found, key=lambda column: column.missing.sum())


def correlation(columns: list[Column], axes: str) -> str | None:
    """The column whose name says that it correlates the errors of two axes, such as "xy"."""
    pair, word = f"(?:{axes}|{axes[::-1]})", "(?:rho|corr(?:elation)?)"
    found = [
        column.name
        for column in columns
        if re.fullmatch(f"{word}{pair}|{pair}{word}", words(column.stem).replace(" ", ""))
        and _is_measured(column)
        and not np.any(np.abs(column.numbers) > 1)
    ]
    return found[0] if len(found) == 1 else None


def name_column(columns: list[Column]) -> Column | None:
    def rank(column: Column) -> tuple[bool, bool, int, bool]:
        name = words(column.stem)
        hits = [i for i, word in enumerate(_NAME_WORDS) if re.search(rf"{word}\b", name)]
        is_sparse = column.missing.mean() > 0.5
        is_main = "meta.id;meta.main" in column.ucd.lower()
        first_word = min(hits, default=len(_NAME_WORDS)) if column is not columns[0] else 0
        return is_sparse or column.numeric, not is_main, first_word, name not in _NAME_WORDS

    def could_name(column: Column) -> bool:
        if column.numeric:
            return bool(re.search(r"\b(?:id|name|cluster|xlssc|seq)\b", words(column.stem)))
        first = column.written(slice(100)).tolist()
        return 2 * len(set(first)) > len(first)

    return min(filter(could_name, columns), key=rank, default=None)
