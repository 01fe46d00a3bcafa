"""The rows that a request can use, and the reason for each one that it cannot."""

from dataclasses import dataclass

import numpy as np

from scalerel.catalogue import error_bars, filters
from scalerel.catalogue.caveats import caveats, object_names
from scalerel.catalogue.table import Catalogue
from scalerel.catalogue.units import Which, axis_factor, canonical
from scalerel.errors import InputError
from scalerel.request import Analysis, Axis, Cosmology
from scalerel.result import ExcludedRow

_MAX_REDSHIFT = 20
_SUMMARY_ROWS = ["total", "totals", "sum", "mean", "average", "median"]


@dataclass(frozen=True)
class Measured:
    """Values with their errors as offsets, each of shape (n,)."""

    value: np.ndarray
    minus: np.ndarray
    plus: np.ndarray
    log: bool

    def take(self, rows: np.ndarray) -> "Measured":
        return Measured(self.value[rows], self.minus[rows], self.plus[rows], self.log)

    def times(self, factor: np.ndarray) -> "Measured":
        if self.log:
            return Measured(self.value + np.log10(factor), self.minus, self.plus, True)
        return Measured(self.value * factor, self.minus * factor, self.plus * factor, False)


@dataclass(frozen=True)
class Measurements:
    """For L–T, x is in keV and y in erg/s. Otherwise they are the columns' own numbers."""

    row: np.ndarray
    """Counted from 1."""
    name: np.ndarray
    z: np.ndarray | None
    x: Measured
    y: Measured
    upper_limit: np.ndarray
    correlation: np.ndarray
    excluded: list[ExcludedRow]
    notes: list[str]


class _Ledger:
    """Holds the first reason for which each row is left out."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.kept = np.ones(catalogue.rows, dtype=bool)
        self.reasons = np.empty(catalogue.rows, dtype=object)

    def drop(self, rows: np.ndarray, reason: str, quoting: str | None = None) -> None:
        rows = np.flatnonzero(rows & self.kept)
        self.kept[rows] = False
        self.reasons[rows] = reason
        if quoting:
            cells = self.catalogue.column(quoting).written(rows).tolist()
            self.reasons[rows] = [f"{reason} ({cell})" if cell else reason for cell in cells]

    def require(self, name: str, where: np.ndarray | bool = True) -> np.ndarray:
        """A column's numbers. The rows that have none are left out."""
        numbers = self.catalogue.numbers(name)
        self.drop(self.catalogue.column(name).missing & where, f"{name} is missing", name)
        self.drop(np.isnan(numbers) & where, f"{name} is not a number", name)
        return numbers


def _zero_is_placeholder(value: np.ndarray) -> bool:
    """Whether 0 lies so far from a column's other logarithms that it must mean "unknown"."""
    others = value[np.isfinite(value) & (value != 0)]
    return others.size > 2 and np.abs(others).min() > max(3, 2 * np.ptp(others))


def _measure_axis(
    ledger: _Ledger, axis: Axis, which: Which, relation: str
) -> tuple[Measured, np.ndarray]:
    catalogue, name = ledger.catalogue, axis.value
    value = ledger.require(name)
    upper, lower = error_bars.limits(catalogue, axis)
    ledger.drop(lower, f"{name} is a lower limit")
    if which == "x":
        ledger.drop(upper, f"{name} is an upper limit, which only y may be")
    minus, plus = error_bars.offsets(catalogue, axis)
    if not axis.log:
        ledger.drop(value <= 0, f"{name} is not above zero", name)
    elif _zero_is_placeholder(value):
        ledger.drop((value == 0) & ~upper & ~(plus > 0), f"{name} is missing", name)

    unquoted = upper & ~((minus >= 0) & (plus >= 0))
    minus, plus = np.where(unquoted, 0, minus), np.where(unquoted, 0, plus)
    if sources := error_bars.error_columns(axis):
        for source in sources:
            ledger.require(source, ~upper)
        for source, offset, side in ((sources[0], minus, "above"), (sources[-1], plus, "below")):
            cause = f"is {side} {name}" if axis.lower else "is negative"
            ledger.drop(offset < 0, f"{source} {cause}", source)
    if not axis.log:
        ledger.drop((minus >= value) & ~upper, f"the lower bound of {name} is not above zero")

    factor = 1.0 if axis.log else axis_factor(axis, which, relation)
    measured = Measured(
        canonical(axis, which, relation, value), minus * factor, plus * factor, axis.log
    )
    # Beyond these, squares overflow or vanish in double precision.
    size = np.abs(measured.value) + measured.minus + measured.plus
    # A custom relation's logarithms are never raised to a power, and may be any linear quantity.
    largest = 300 if axis.log and relation == "L-T" else 1e150
    workable = (size < largest) & (axis.log | (measured.value > 1e-150))
    ledger.drop(~workable, f"{name} or its error is out of range", name)
    return measured, upper


def _distance_ratio(z: np.ndarray, fitted: Cosmology, own: Cosmology) -> np.ndarray:
    """D_L in the fit's cosmology over D_L in the catalogue's."""
    from astropy.cosmology import FlatLambdaCDM

    # The ratio has a limit at z = 0, where both distances vanish.
    z = np.maximum(z, 1e-6)
    new, old = (FlatLambdaCDM(c.H0, c.Om0).luminosity_distance(z).value for c in (fitted, own))
    return new / old


def _drop_unwanted(ledger: _Ledger, request: Analysis, names: np.ndarray) -> None:
    catalogue = ledger.catalogue
    rows = np.arange(1, catalogue.rows + 1)
    if outside := [row for row in request.exclude_rows if not 1 <= row <= catalogue.rows]:
        raise InputError(
            f"exclude_rows names row {outside[0]}, but the rows run from 1 to {catalogue.rows}."
        )
    ledger.drop(np.isin(rows, request.exclude_rows), "left out by hand")
    for index, reason in catalogue.sheet.damaged.items():
        ledger.kept[index], ledger.reasons[index] = False, reason
    last = rows > catalogue.rows - 3
    last[last] = np.isin(np.strings.lower(np.strings.rstrip(names[last], ":")), _SUMMARY_ROWS)
    ledger.drop(last, "a summary of the other rows")
    for rule in request.filters:
        ledger.drop(~filters.passes(catalogue, rule), f"fails the filter {filters.describe(rule)}")


def measure(catalogue: Catalogue, request: Analysis) -> Measurements:
    """Apply a request's resolved columns, its filters and its excluded rows, but no selection."""
    columns = request.columns
    if columns is None:
        raise InputError("The request does not say which columns to fit. Set its columns.")
    ledger = _Ledger(catalogue)
    names = object_names(catalogue, columns)
    _drop_unwanted(ledger, request, names)

    z = ledger.require(columns.z) if columns.z else None
    if z is not None:
        outside = (z < 0) | (z > _MAX_REDSHIFT)
        ledger.drop(outside, f"{columns.z} is not between 0 and {_MAX_REDSHIFT}", columns.z)
    with np.errstate(over="ignore", invalid="ignore"):
        x, _ = _measure_axis(ledger, columns.x, "x", request.relation)
        y, upper_limit = _measure_axis(ledger, columns.y, "y", request.relation)
    correlation = np.zeros(catalogue.rows)
    if columns.correlation:
        correlation = np.nan_to_num(ledger.require(columns.correlation, ~upper_limit))
        reason = f"{columns.correlation} is not strictly between −1 and 1"
        ledger.drop(np.abs(correlation) >= 1, reason, columns.correlation)

    kept, left_out = np.flatnonzero(ledger.kept), np.flatnonzero(~ledger.kept)
    notes = [*catalogue.sheet.remarks, *caveats(catalogue, columns, kept)]
    y, own = y.take(kept), columns.cosmology
    if own and own != request.cosmology:
        if request.relation != "L-T" or z is None:
            notes.append("The catalogue's cosmology is not the fit's, and nothing was rescaled.")
        elif kept.size:
            y = y.times(_distance_ratio(z[kept], request.cosmology, own) ** 2)
            notes.append(
                f"Luminosities were rescaled by D_L² from the catalogue's cosmology (H0 {own.H0:g}"
                f", Ωm {own.Om0:g}) to the fit's."
            )
    if (names == "").any():
        numbered = np.strings.add("row ", np.arange(1, catalogue.rows + 1).astype("U6"))
        names = np.where(names == "", numbered, names)
    excluded = zip(left_out.tolist(), names[left_out].tolist(), strict=True)
    return Measurements(
        row=kept + 1,
        name=names[kept],
        z=None if z is None else z[kept],
        x=x.take(kept),
        y=y,
        upper_limit=upper_limit[kept],
        correlation=correlation[kept],
        excluded=[ExcludedRow(row=i + 1, name=n, reason=ledger.reasons[i]) for i, n in excluded],
        notes=notes,
    )
