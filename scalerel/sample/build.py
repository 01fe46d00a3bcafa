"""The sample of one request: its rows, their converted values and their selection."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from scalerel.catalogue import Catalogue, canonical, measure, resolve_columns
from scalerel.errors import InputError
from scalerel.request import BandColumn, BandTable, Columns, FitRequest
from scalerel.result import ExcludedRow
from scalerel.sample.axes import log_time_factor
from scalerel.sample.objects import SMALLEST_ERROR, Objects
from scalerel.sample.quoted import Quoted
from scalerel.selection.build import band_log_ratio, build_selector
from scalerel.selection.function import Selector

FEWEST_OBJECTS = 5
# Unit conversions round, and a value that is on a cut must stay on it.
_ROUNDING = 1e-12
# The stand-ins for an exact value and for no cut must lie far from any real number.
_NARROWEST = 1e-4


@dataclass(frozen=True)
class Sample:
    request: FitRequest
    quoted: Quoted
    objects: Objects
    selector: Selector
    selection: str
    excluded: list[ExcludedRow]
    row_notes: list[str]
    selection_notes: list[str]

    def hash(self) -> str:
        digest = hashlib.sha256(self.request.selection.model_dump_json().encode())
        # The time factor belongs to the model, not to the data.
        for values in self.objects._replace(F=self.quoted.z):
            digest.update(np.round(values.astype(float), 9).tobytes())
        return digest.hexdigest()


def build_sample(catalogue: Catalogue, request: FitRequest) -> Sample:
    columns = resolve_columns(catalogue, request)
    request = request.model_copy(update={"columns": columns})
    _require_redshifts(request, columns)
    measured = measure(catalogue, request)
    request = _with_filters_as_cuts(request, columns)
    quoted = Quoted.of(catalogue, request, columns, measured)
    keep, excluded = apply_sharp_cuts(quoted, measured.excluded)
    quoted = quoted.take(keep)
    _refuse_degenerate(quoted, excluded)
    built = build_selector(quoted)
    objects = Objects(
        x=quoted.x.fitted,
        y=quoted.y.fitted,
        x_error=np.maximum(quoted.x.error, SMALLEST_ERROR),
        y_error=np.maximum(quoted.y.error, SMALLEST_ERROR),
        correlation=np.where((quoted.x.error > 0) & (quoted.y.error > 0), quoted.correlation, 0.0),
        F=log_time_factor(quoted.z, request) if quoted.has_z else np.zeros(quoted.n),
        upper_limit=quoted.upper_limit,
    )
    words = "; ".join(built.words) or "none modelled"
    notes = list(measured.notes), built.notes
    return Sample(request, quoted, objects, built.selector, words, excluded, *notes)


def _require_redshifts(request: FitRequest, columns: Columns) -> None:
    selection = request.selection
    needs = {
        "a flux limit": selection.flux_limit,
        "a completeness table": selection.table,
        "a sigmoid in z": selection.sigmoid and selection.sigmoid.z,
        "a power of E(z)": request.x_ez_power or request.y_ez_power,
    }
    for feature, used in needs.items():
        if used and columns.z is None:
            raise InputError(f"The request has {feature}, which needs redshifts. Set columns.z.")
    if selection.flux_limit and request.relation == "custom":
        raise InputError(
            "A flux limit needs y to be a luminosity, as in an L–T fit. For a custom relation, "
            "give each object's limit on y in a column, as selection.threshold."
        )


def _with_filters_as_cuts(request: FitRequest, columns: Columns) -> FitRequest:
    """A filter on x or y selects on what is modelled, so the likelihood must know of it."""
    cuts = {}
    for which in ("x", "y"):
        axis = getattr(columns, which)
        lows, highs = ([getattr(request.selection, f"{which}_{end}")] for end in ("min", "max"))
        for rule in request.filters:
            if rule.column == axis.value and rule.op in ("<", "<=", ">", ">="):
                given = np.array([float(str(rule.value))])
                bound = float(canonical(axis, which, request.relation, given)[0])
                if axis.log and request.relation == "L-T":
                    bound = 10 ** min(bound, 100)
                if rule.op == "<=":
                    bound += 100 * _ROUNDING * (abs(bound) or 1)
                (lows if ">" in rule.op else highs).append(bound)
        linear = not (axis.log and request.relation == "custom")
        lows = [low for low in lows if low is not None and (low > 0 or not linear)]
        cuts[f"{which}_min"] = max(lows, default=None)
        cuts[f"{which}_max"] = min((high for high in highs if high is not None), default=None)
    return request.model_copy(update={"selection": request.selection.model_copy(update=cuts)})


def apply_sharp_cuts(
    quoted: Quoted, unread: list[ExcludedRow]
) -> tuple[np.ndarray, list[ExcludedRow]]:
    """Which objects pass, and every row that is left out, `unread` among them, in order."""
    keep, excluded = np.ones(quoted.n, dtype=bool), list(unread)
    for dropped, reason in _sharply_excluded(quoted):
        for i in np.flatnonzero(dropped & keep):
            excluded.append(ExcludedRow(row=quoted.row[i], name=quoted.name[i], reason=reason))
        keep &= ~dropped
    return keep, sorted(excluded, key=lambda entry: entry.row)


def _sharply_excluded(quoted: Quoted) -> Iterator[tuple[np.ndarray, str]]:
    """The rows that each sharp part of the selection leaves out, with the reason."""
    selection, x, y = quoted.request.selection, quoted.x, quoted.y
    for axis, own, low, high in (
        (x, x.log_value, selection.x_min, selection.x_max),
        (y, y.log_value - quoted.y_rescaling, selection.y_min, selection.y_max),
    ):
        bottom, top = axis.log_bounds(low, high)
        outside = (own < bottom - _ROUNDING) | (own >= top - _ROUNDING)
        yield outside, f"outside the cut {' '.join(axis.describe_cut(low, high))}"
    if threshold := selection.threshold:
        levels = quoted.log_thresholds()
        yield ~np.isfinite(levels), f"no valid threshold in column {threshold.column}"
        if not threshold.width:
            yield y.log_value < levels - _ROUNDING, f"below its threshold in {threshold.column}"
    if (limit := selection.flux_limit) and not limit.width:
        in_band = y.log_value
        if isinstance(limit.band, BandColumn):
            in_band = quoted.log_in_band(limit.band)[0]
        elif isinstance(limit.band, BandTable):
            in_band = in_band + band_log_ratio(quoted, limit.band)(x.log_value, quoted.z)
        level = np.log10(limit.value) + quoted.log_sphere()
        yield in_band < level - _ROUNDING, f"below the flux limit of {limit.value:g} erg/s/cm²"
    if cut := selection.error_cut:
        axis = x if cut.axis == "x" else y
        too_large = axis.fractional_error > cut.fraction + _ROUNDING
        yield too_large, f"error on {axis.info.label} above {100 * cut.fraction:g}%"


def _refuse_degenerate(quoted: Quoted, excluded: list[ExcludedRow]) -> None:
    detected = ~quoted.upper_limit
    if detected.sum() < FEWEST_OBJECTS:
        first = (
            f" The first left out is row {excluded[0].row}: {excluded[0].reason}."
            if excluded
            else ""
        )
        raise InputError(
            f"A fit needs at least {FEWEST_OBJECTS} detected objects, and {detected.sum()} of the "
            f"{quoted.catalogue.rows} rows remain.{first} Check the columns, units, filters "
            "and cuts."
        )
    for axis, mapping in ((quoted.x, quoted.columns.x), (quoted.y, quoted.columns.y)):
        if np.ptp(axis.log_value[detected]) < 1e-9:
            raise InputError(
                f"Column {mapping.value!r} has the same value in every fitted row, so no relation "
                "can be measured. Choose another column.",
                column=mapping.value,
            )
        if np.ptp(axis.log_value) < _NARROWEST or np.abs(axis.log_value).max() > 1 / _NARROWEST:
            raise InputError(
                f"Column {mapping.value!r} runs from {axis.value.min():.6g} to "
                f"{axis.value.max():.6g}, which is too narrow or too large a range to fit as "
                "logarithms. Check whether it holds logarithms, or rescale it.",
                column=mapping.value,
            )
