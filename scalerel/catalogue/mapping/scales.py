"""Which units put a sample where clusters are known to lie."""

import re
from typing import NamedTuple

import numpy as np

from scalerel.catalogue.mapping.quantities import is_logarithmic, median
from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import (
    Which,
    canonical,
    canonical_factor,
    find_unit,
    power_of_ten,
    ratio,
    tidy,
)
from scalerel.request import Columns

# Published relations, soft-band to bolometric, pass within about 0.5 dex of this line.
_LOG_L_AT_5_KEV, _SLOPE = 44.45, 2.7
TOLERANCE = 1.05
"""In dex: how far from that line a sample may lie before its unit is queried."""
_CLUSTER_KEV = (0.1, 30.0)
_UNSCALED = {"x": ["keV", "K", "eV", "MK"], "y": ["erg/s", "W", "Lsun"]}


class Scale(NamedTuple):
    unit: str
    log: bool

    def __str__(self) -> str:
        return f"log₁₀ of {self.unit}" if self.log else self.unit


def stated_unit(column: Column, which: Which) -> str | None:
    """The unit that the file gives for T or L, if it is one."""
    if canonical_factor(column.unit, which) is not None:
        return tidy(column.unit, which)
    if which == "x":
        return None
    # A bare "10^44", or a name such as "L44", can only mean erg/s.
    unit = find_unit(column.unit)
    if unit is not None and not unit.bases and 1e39 < unit.scale < 1e47:
        return power_of_ten(round(np.log10(unit.scale)))
    if exponent := re.search(r"(?<![\d.])(4[0-6])$", column.stem):
        return power_of_ten(int(exponent[1]))
    return None


def seems_logarithmic(column: Column, which: Which) -> bool:
    """By what the file says, or by values that nothing else explains."""
    if is_logarithmic(column):
        return True
    if column.missing.all():
        return False
    unit = stated_unit(column, which)
    low, high = np.nanpercentile(np.where(column.numbers == 0, np.nan, column.numbers), [10, 90])
    # CDS marks a logarithm with brackets, which other files put around any unit.
    bracketed = column.unit.startswith("[")
    if which == "x":
        return (unit == "K" and 5 < low <= high < 9) or (
            bracketed and unit == "keV" and high < 1.15
        )
    if unit in (None, "erg/s", "W"):
        return bool(33 < low <= high < 48 and high - low < 6)
    return bool((unit == "Lsun" and 6 < low <= high < 14) or low < 0 < high < 3)


def _logarithms(catalogue: Catalogue, columns: Columns, which: Which) -> np.ndarray:
    axis = getattr(columns, which)
    values = canonical(axis, which, "L-T", catalogue.column(axis.value).numbers)
    return values if axis.log else np.log10(np.where(values > 0, values, np.nan))


def _middle(values: np.ndarray) -> float:
    finite = values[np.isfinite(values)]
    return float(np.median(finite)) if finite.size else np.nan


def typical_temperature(catalogue: Catalogue, columns: Columns) -> float:
    """The median in keV."""
    return 10 ** float(np.clip(_middle(_logarithms(catalogue, columns, "x")), -300, 300))


def is_cluster_temperature(kev: float) -> bool:
    return not (kev < _CLUSTER_KEV[0] or kev > _CLUSTER_KEV[1])


def luminosity_offset(catalogue: Catalogue, columns: Columns) -> float:
    """By how many dex the sample lies above known L–T relations; NaN if no row tells."""
    log_t, log_l = (_logarithms(catalogue, columns, which) for which in ("x", "y"))
    return _middle(log_l - _LOG_L_AT_5_KEV - _SLOPE * (log_t - np.log10(5)))


def temperature_scales(column: Column, log: bool) -> list[Scale]:
    """The units in which the column holds cluster temperatures, the likeliest first."""
    typical = median(column)
    for as_log in dict.fromkeys((log, False, True)):
        value = 10 ** min(typical, 300) if as_log else typical
        for unit in _UNSCALED["x"]:
            if is_cluster_temperature(value * (ratio(unit, "keV") or 1)):
                return [Scale(unit, as_log)]
    return [Scale("keV", log)]


def luminosity_scales(catalogue: Catalogue, columns: Columns) -> list[Scale]:
    """The units that put the sample near known relations, the likeliest first.

    One alone means that there is no doubt. Values in erg/s, W or L☉ show it by their size, but
    10⁴³ and 10⁴⁴ erg/s differ by little more than bands and apertures do.
    """
    log = columns.y.log or seems_logarithmic(catalogue.column(columns.y.value), "y")
    bare = columns.model_copy(
        update={"y": columns.y.model_copy(update={"unit": "erg/s", "log": log})}
    )
    exponent = -luminosity_offset(catalogue, bare)
    if not abs(exponent) < 90:
        return [Scale(power_of_ten(usual), log) for usual in (44, 0)]
    for unit in _UNSCALED["y"]:
        if abs(np.log10(ratio(unit, "erg/s") or 1) - exponent) < TOLERANCE:
            return [Scale(unit, log)]
    # Most catalogues use 10⁴⁴ erg/s, so it wins a near tie.
    nearest = sorted(
        range(round(exponent) - 1, round(exponent) + 2),
        key=lambda power: abs(power - exponent) - 0.3 * (power == 44),
    )
    return [Scale(power_of_ten(power), log) for power in nearest]
