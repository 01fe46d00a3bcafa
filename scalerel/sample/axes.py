"""Between a quantity as users give it and the logarithmic coordinate that is fitted."""

from functools import cache
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from scalerel.request import Analysis, Cosmology
from scalerel.result import AxisInfo

if TYPE_CHECKING:
    from astropy.cosmology import FlatLambdaCDM

LN10 = float(np.log(10))
PAPER_PIVOT = 5.0


@cache
def _universe(cosmology: Cosmology) -> "FlatLambdaCDM":
    from astropy.cosmology import FlatLambdaCDM

    return FlatLambdaCDM(H0=cosmology.H0, Om0=cosmology.Om0, Tcmb0=0)


def log_ez(z: ArrayLike, cosmology: Cosmology) -> np.ndarray:
    return np.log10(_universe(cosmology).efunc(z))


def log_sphere(z: np.ndarray, cosmology: Cosmology) -> np.ndarray:
    """log 4π D_L², in cm²: what turns a log flux into a log luminosity."""
    distance = _universe(cosmology).luminosity_distance(z).to_value("cm")
    return np.log10(4 * np.pi * distance**2)


def log_time_factor(z: ArrayLike, request: Analysis) -> np.ndarray:
    """F, which is zero at the reference redshift."""
    reference = request.reference_redshift
    if request.time_factor == "1+z":
        return np.log10((1 + np.asarray(z)) / (1 + reference))
    return log_ez(z, request.cosmology) - log_ez(reference, request.cosmology)


def axis_info(request: Analysis, which: Literal["x", "y"]) -> AxisInfo:
    custom = request.relation == "custom"
    axis = getattr(request.columns, which, None)
    if which == "x":
        pivot = request.pivot or (1.0 if custom else PAPER_PIVOT)
        label, unit, power = "T", "keV", request.x_ez_power
    else:
        pivot, label, unit = request.y_pivot, "L", "erg/s"
        power = (0.0 if custom else -1.0) if request.y_ez_power is None else request.y_ez_power
    if custom and axis is not None:
        label, unit = axis.value, axis.unit or ""
    return AxisInfo(
        label=(axis and axis.label) or label,
        unit=unit,
        pivot=pivot,
        ez_power=power,
        log=bool(custom and axis and axis.log),
    )


def to_log(axis: AxisInfo, physical: ArrayLike) -> np.ndarray:
    """Logarithms of numbers on this axis; −∞ for a linear one at or below zero."""
    numbers = np.asarray(physical, dtype=float)
    with np.errstate(divide="ignore"):
        return numbers if axis.log else np.log10(np.maximum(numbers, 0))


def from_log(axis: AxisInfo, logarithms: np.ndarray) -> np.ndarray:
    return logarithms if axis.log else 10 ** np.clip(logarithms, -100, 100)


def axis_zero(axis: AxisInfo, z: np.ndarray, cosmology: Cosmology) -> np.ndarray:
    """The fitted coordinate minus the quantity's logarithm, at each redshift."""
    return axis.ez_power * log_ez(z, cosmology) - np.log10(axis.pivot)


class Converted(NamedTuple):
    shift: np.ndarray
    """What the conversion adds to the logarithm of the quoted value."""
    error: np.ndarray


def convert(
    value: np.ndarray, minus: np.ndarray, plus: np.ndarray, *, log: bool, conversion: str
) -> Converted:
    """A value with errors −minus, +plus as a Gaussian in its logarithm."""
    if conversion == "symmetric":
        error = (minus + plus) / 2
        return Converted(np.zeros_like(error), error if log else error / (value * LN10))
    # The split normal's moments, then their propagation to the logarithm.
    offset = np.sqrt(2 / np.pi) * (plus - minus)
    variance = (1 - 2 / np.pi) * (plus - minus) ** 2 + minus * plus
    if log:
        return Converted(offset, np.sqrt(variance))
    relative = np.sqrt(variance) / (value + offset)
    return Converted(np.log10(1 + offset / value) - relative**2 / (2 * LN10), relative / LN10)
