"""A catalogue's rows as quoted, with all that the selection needs to know of them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from scalerel.catalogue import Catalogue, Measurements, canonical, parse_unit
from scalerel.errors import InputError
from scalerel.request import Analysis, BandColumn, Columns
from scalerel.result import AxisInfo
from scalerel.sample.axes import LN10, axis_info, axis_zero, convert, from_log, log_sphere, to_log


@dataclass(frozen=True)
class Quantity:
    """One axis. `value`, `minus` and `plus` are physical, as a result reports them."""

    info: AxisInfo
    value: np.ndarray
    minus: np.ndarray
    plus: np.ndarray
    log_value: np.ndarray
    zero: np.ndarray
    """The fitted coordinate minus the logarithm, for a true value."""
    shift: np.ndarray
    error: np.ndarray

    @property
    def measured_zero(self) -> np.ndarray:
        """As `zero`, for a measured value, which the conversion of its errors also moves."""
        return self.zero + self.shift

    @property
    def fitted(self) -> np.ndarray:
        return self.log_value + self.measured_zero

    @property
    def fractional_error(self) -> np.ndarray:
        return (self.minus + self.plus) / 2 * (LN10 if self.info.log else 1 / self.value)

    def take(self, rows: np.ndarray) -> Self:
        arrays = {name: value[rows] for name, value in vars(self).items() if name != "info"}
        return replace(self, **arrays)

    def log_bounds(self, low: float | None, high: float | None) -> tuple[float, float]:
        return (
            -np.inf if low is None else float(to_log(self.info, low)),
            np.inf if high is None else float(to_log(self.info, high)),
        )

    def describe_cut(self, low: float | None, high: float | None) -> list[str]:
        label, unit = self.info.label, "" if self.info.log else f" {self.info.unit}".rstrip()
        if low is not None and high is not None:
            return [f"{low:g} ≤ {label} < {high:g}{unit}"]
        if low is not None:
            return [f"{label} ≥ {low:g}{unit}"]
        return [] if high is None else [f"{label} < {high:g}{unit}"]


@dataclass(frozen=True)
class Quoted:
    catalogue: Catalogue
    request: Analysis
    columns: Columns
    row: np.ndarray
    name: np.ndarray
    z: np.ndarray
    """Zeros without redshifts."""
    x: Quantity
    y: Quantity
    upper_limit: np.ndarray
    correlation: np.ndarray

    @classmethod
    def of(
        cls, catalogue: Catalogue, request: Analysis, columns: Columns, measured: Measurements
    ) -> "Quoted":
        z = np.zeros(len(measured.row)) if measured.z is None else measured.z
        x, y = _quantity(measured, request, z, "x"), _quantity(measured, request, z, "y")
        # A limit is a bound, not a most probable value, so the conversion must not move it.
        y = replace(y, shift=np.where(measured.upper_limit, 0.0, y.shift))
        flags = measured.upper_limit, measured.correlation
        return cls(catalogue, request, columns, measured.row, measured.name, z, x, y, *flags)

    @property
    def n(self) -> int:
        return len(self.row)

    @property
    def has_z(self) -> bool:
        return self.columns.z is not None

    def take(self, rows: np.ndarray) -> Self:
        names = ("row", "name", "z", "upper_limit", "correlation")
        arrays = {name: getattr(self, name)[rows] for name in names}
        return replace(self, x=self.x.take(rows), y=self.y.take(rows), **arrays)

    def refuse(self, wrong: np.ndarray, where: str, cure: str, column: str | None = None) -> None:
        """Raise, naming the first rows, if any is `wrong`."""
        found = np.flatnonzero(wrong)
        if len(found):
            named = ", ".join(f"{self.name[i]} (row {self.row[i]})" for i in found[:3])
            more = f" and {len(found) - 3} more" if len(found) > 3 else ""
            verb = "lies" if len(found) == 1 else "lie"
            message = f"{named}{more} {verb} {where}. {cure}."
            raise InputError(message, column=column, row=int(self.row[found[0]]))

    def log_sphere(self) -> np.ndarray:
        self.refuse(self.z <= 0, "at z ≤ 0, where a flux is not defined", "Filter on z > 0")
        return log_sphere(self.z, self.request.cosmology)

    @cached_property
    def y_rescaling(self) -> np.ndarray:
        """What the change from the catalogue's cosmology to the fit's added to log y."""
        if self.columns.cosmology in (None, self.request.cosmology):
            return np.zeros(self.n)
        return self.y.log_value - self._log_like_y(self.columns.y.value)

    def log_thresholds(self) -> np.ndarray:
        assert self.request.selection.threshold is not None
        return self._log_like_y(self.request.selection.threshold.column) + self.y_rescaling

    def log_in_band(self, band: BandColumn) -> tuple[np.ndarray, bool]:
        """log 4π D_L² × the flux in a limit's band, and whether the column holds fluxes."""
        unit, numbers = parse_unit(band.unit), self.catalogue.numbers(band.column)[self.row - 1]
        logarithms = np.log10(np.where(numbers > 0, numbers, np.nan))
        if unit.is_equivalent("erg/s"):
            return logarithms + np.log10(unit.to("erg/s")) + self.y_rescaling, False
        if unit.is_equivalent("erg/(s cm2)"):
            return logarithms + np.log10(unit.to("erg/(s cm2)")) + self.log_sphere(), True
        raise InputError(
            f"The unit {band.unit!r} of column {band.column!r} is neither a flux nor a luminosity. "
            "Give one such as 'erg/s/cm2' or '1e44 erg/s'.",
            column=band.column,
        )

    def _log_like_y(self, column: str) -> np.ndarray:
        given = self.catalogue.numbers(column)[self.row - 1]
        numbers = canonical(self.columns.y, "y", self.request.relation, given)
        return numbers if self.columns.y.log else np.log10(np.where(numbers > 0, numbers, np.nan))


def _quantity(
    measured: Measurements, request: Analysis, z: np.ndarray, which: Literal["x", "y"]
) -> Quantity:
    given, info = getattr(measured, which), axis_info(request, which)
    value, minus, plus = given.value, given.minus, given.plus
    with np.errstate(invalid="ignore", divide="ignore"):
        shift, error = convert(value, minus, plus, log=given.log, conversion=request.conversion)
        if which == "y":
            plain = convert(value, minus, plus, log=given.log, conversion="symmetric").error
            error = np.where(measured.upper_limit, plain, error)
    log_value = value if given.log else np.log10(value)
    if given.log and not info.log:
        value, low, high = (from_log(info, log_value + offset) for offset in (0, -minus, plus))
        minus, plus = value - low, high - value
    zero = axis_zero(info, z, request.cosmology)
    return Quantity(info, value, minus, plus, log_value, zero, shift, error)
