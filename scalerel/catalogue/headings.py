"""Gives every column a name of its own, and the unit that its heading or the caption states."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from scalerel.catalogue.error_bars import is_fraction
from scalerel.catalogue.markup import plain, strip_latex
from scalerel.catalogue.table import Column, Sheet
from scalerel.catalogue.units import find_unit

_LONGEST_NAME = 150
_UNIT_IN_HEADING = [
    re.compile(pattern, re.I)
    for pattern in (
        r"(?P<stem>(?:log|lg|ln)\w* ?)[(\[](?P<inner>[^/]+)/(?P<unit>.+)[)\]](?P<rest>.*)",
        r"(?P<stem>.+?) ?\[(?P<unit>[^\[\]]+)\](?P<rest>[^\[\]]*)",
        r"(?P<stem>.+?) ?\((?P<unit>(?:[^()]|\([^()]*\))+)\)(?P<rest>[^()]*)",
        r"(?P<stem>.+?)(?: in | ?/ ?|, )(?P<unit>(?:[\d(]|kev|erg|[KW]$|L_?sun).*)",
        r"(?P<stem>.+?)[ _](?P<unit>(?:1?e[+]?[34]\d|10\^\d+)?[ _]?"
        r"(?:(?<!\d)kev|ergs?(?:[_ /]|_per_)s(?:\^?-1)?|lsun)"
        r"|1?e[+]?[34]\d|10\^\d+|(?-i:(?:M?K|W)$))"
        r"(?P<rest>[ _+-].*|)",
    )
]
_CONFIDENCE = re.compile(r" ?[(\[](?:(?:68|9\d)[\d.]* ?%|[123][ -]?(?:sigma|σ))[^()\[\]]*[)\]]")
_NATURAL_LOG = re.compile(r"(?<![A-Za-z]{2})ln(?=[ _(A-Z]|kT)")
_ENDS_IN_ENERGY = re.compile(r"\d[-_ ]+\d[\d.p]*[ _]?$")


def _split_unit(heading: str) -> tuple[str, str]:
    text = plain(heading)
    for pattern in _UNIT_IN_HEADING:
        if not (match := pattern.fullmatch(text)):
            continue
        parts = match.groupdict("")
        unit = parts["unit"].strip()
        # Neither the band in "L_0.5_2_keV", nor a note mark such as "(a)", nor K-band light.
        is_band = unit.lower() == "kev" and _ENDS_IN_ENERGY.search(parts["stem"])
        is_light = unit == "K" and "t" not in text.lower()
        if not (is_band or is_light or re.fullmatch("[a-z]", unit)) and find_unit(unit) is not None:
            return (parts["stem"] + parts.get("inner", "") + parts.get("rest", "")).strip(), unit
    return heading, ""


def _unit_in_caption(stem: str, caption: str) -> str:
    """From "T (in units of keV)", "T in keV" or "T: temperature [keV]"."""
    start = rf"(?<![\w/^-]){re.escape(stem)}"
    for pattern in (
        r",? ?[(\[](?:in )?(?:units of )?([^()\[\]\n]+)[)\]]",
        r" (?:is |are )?(?:given )?in (?:units of )?(.+?)(?:[,;)]|\.?$|\. | and )",
        r" ?[:=] [^\n,;(\[]*[(\[]([^()\[\]\n]+)[)\]]",
        r" ?[:=] (?:[^\n,;]* in )?(?:units of )?(.+?)(?:[,;]|\.?$)",
    ):
        for match in re.finditer(start + pattern, caption, re.M):
            if re.search(r"(?i)ev|erg|sun|☉|\b[KW]\b|%", match[1]) and find_unit(match[1]):
                return match[1].strip()
    return ""


def _in_base_10(column: Column) -> Column:
    """A mapping has no natural logarithms."""
    name, about = _NATURAL_LOG.sub("log", column.stem), f"{column.name} / ln 10"
    converted = Column(name, column.numbers / np.log(10), None, column.unit, about, stem=name)
    converted.ambiguity = column.ambiguity
    if column.errors:
        minus, plus = (error.numbers / np.log(10) for error in column.errors)
        converted.errors = Column("minus", minus), Column("plus", plus)
    if column.limits:
        converted.limits = replace(column.limits, name="limit")
    return converted


def _with_parts(column: Column) -> list[Column]:
    """The column, and those that its cells' errors and limit signs make."""
    parts = [*(column.errors or ()), *([column.limits] if column.limits else [])]
    for part in parts:
        part.description = f"{part.name.capitalize()}, from the cells of {column.name}"
        part.unit = "" if part is column.limits else column.unit
        part.name = part.stem = f"{column.stem}_{part.name}"
        part.ambiguity = column.ambiguity
    if is_fraction(column) and np.mean(np.abs(column.numbers) >= 1) < 0.5:
        # A mapping has no fractions, only per cent.
        name, about = f"{column.stem}_percent", f"100 × {column.name}"
        parts.append(Column(name, 100 * column.numbers, unit="%", description=about, stem=name))
    if _NATURAL_LOG.search(column.stem) and column.numeric:
        parts += _with_parts(_in_base_10(column))
    return [column, *parts]


def name_columns(sheet: Sheet) -> None:
    sheet.caption = "\n".join(plain(line) for line in sheet.caption[:50_000].splitlines())
    for position, column in enumerate(sheet.columns, 1):
        heading = " ".join(strip_latex(column.name).replace("\0", "").split())[:_LONGEST_NAME]
        column.named = bool(heading)
        column.name = heading or f"col{position}"
        column.stem, unit = _split_unit(_CONFIDENCE.sub("", column.name) or column.name)
        stated = column.unit.strip() if column.unit.strip(" -[]") else ""
        column.unit = plain(stated or unit)[:_LONGEST_NAME]
        if not column.unit and column.stem in sheet.caption:
            column.unit = _unit_in_caption(column.stem, sheet.caption)
    sheet.columns = [part for column in sheet.columns for part in _with_parts(column)]
    while repeated := {n for n, k in Counter(c.name for c in sheet.columns).items() if k > 1}:
        for position, column in enumerate(sheet.columns, 1):
            if column.name in repeated:
                column.name = f"{column.name} #{position}"
