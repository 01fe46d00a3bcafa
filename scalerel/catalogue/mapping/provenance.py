"""What a file says of its luminosities: band, aperture, core excision and cosmology."""

import re
from typing import Any

from scalerel.catalogue.mapping.companions import words
from scalerel.catalogue.markup import plain
from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import BAND
from scalerel.request import Cosmology

_H0 = re.compile(r"\bH_?[0o]\s*[=:]\s*(\d+(?:\.\d+)?)", re.I)
_MATTER = re.compile(r"(?:\bOmega|Ω|\bO)_?(?:m|matter)(?:[_,]?0)?\s*[=:]\s*(0?\.\d+)", re.I)
_EXCISED = re.compile(
    r"\b(?:lx?)?(?:b|bol)?(?:cex?|nc|exc)\b|excis|core crop|\bno ?core|\b0 15 1 (?:0 )?r"
)
_INCLUDED = re.compile(r"\b(?:l[xb]?)?cin\b|core includ|(?:not|non) (?:core )?excis")


def _band(text: str) -> str | None:
    if re.search(r"(?i)bol(?:o|ometric|cex?|cin)?(?![a-z])|\bLbc(?:in|ex)", text):
        return "bolometric"
    band = BAND.search(re.sub(r"(?<=\d)_(?=\d)", "-", text).replace("_", " "))
    # In a name, as in "Lx500_0.5-2.0", the keV goes without saying.
    band = band or re.search(r"^\S*?(?<![\d.])(0\.\d+)[-_]([1-9]\d*\.\d)", text)
    if band and float(band[1]) <= 0.1 and float(band[2]) >= 50:
        return "bolometric"
    return f"{band[1]}-{band[2]} keV" if band else None


def aperture(text: str) -> str | None:
    if size := re.search(r"(?i)(\d+(?:\.\d+)?)[ _]?(kpc|mpc)", text):
        return f"{size[1]} {'kpc' if size[2].lower() == 'kpc' else 'Mpc'}"
    overdensity = re.search(r"(?<![\d.])(2500|500|200)(?![\d.])", text)
    return f"R{overdensity[1]}" if overdensity else None


def _cosmology(caption: str) -> Cosmology | None:
    hubble, matter = ({float(v) for v in pattern.findall(caption)} for pattern in (_H0, _MATTER))
    if len(hubble) == len(matter) == 1 and 10 <= max(hubble) <= 200 and max(matter) > 0:
        return Cosmology(H0=max(hubble), Om0=max(matter))
    return None


def provenance(catalogue: Catalogue, luminosity: Column) -> dict[str, Any]:
    """The fields of a mapping that describe its luminosity. What is not stated is None."""
    text = plain(f"{luminosity.name} {luminosity.description} {luminosity.unit}")
    caption = catalogue.sheet.caption
    # As in "bolometric luminosity within R500, L_X".
    phrase = re.search(rf"[^,.;\n]*luminosity[^,.;\n]*,? {re.escape(luminosity.stem)}\b", caption)
    text += f" {phrase[0]}" if phrase else ""
    excised = None
    if _INCLUDED.search(words(text)):
        excised = False
    elif _EXCISED.search(words(text)):
        excised = True
    return {
        "band": _band(text) or ("bolometric" if catalogue.simulated else None),
        "aperture": aperture(text),
        "core_excised": excised,
        "cosmology": _cosmology(caption),
    }
