"""From a request's selection to the function S of one sample."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit

from scalerel.errors import InputError
from scalerel.request import BandColumn, BandTable, Completeness, ErrorCut, FluxLimit, Sigmoid
from scalerel.sample.axes import to_log
from scalerel.sample.quoted import Quoted
from scalerel.selection.function import Selector, Step, Surface
from scalerel.selection.learning import fit_band_conversion, fit_error_scaling


@dataclass
class Built:
    selector: Selector
    words: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def band_log_ratio(quoted: Quoted, band: BandTable) -> Callable[..., np.ndarray]:
    grid = (to_log(quoted.x.info, band.x), np.array(band.z))
    return _interpolator(grid, np.log10(band.ratio))


def build_selector(quoted: Quoted) -> Built:
    """`quoted` holds the rows that passed the sharp parts of the selection."""
    wanted, x, y = quoted.request.selection, quoted.x, quoted.y
    x_low, x_high = x.log_bounds(wanted.x_min, wanted.x_max)
    y_low, y_high = y.log_bounds(wanted.y_min, wanted.y_max)
    built = Built(Selector(x_low + x.measured_zero, x_high + x.measured_zero))
    built.words += x.describe_cut(wanted.x_min, wanted.x_max)
    built.words += y.describe_cut(wanted.y_min, wanted.y_max)
    steps = built.selector.steps
    for bound, upper in ((y_low, False), (y_high, True)):
        if np.isfinite(bound):
            steps.append(_level(quoted, bound + quoted.y_rescaling, upper=upper))
    if wanted.threshold:
        steps.append(_level(quoted, quoted.log_thresholds(), width=wanted.threshold.width))
        built.words.append(
            f"thresholds in column {wanted.threshold.column} ({_edge(wanted.threshold.width)})"
        )
    if wanted.flux_limit:
        _add_flux_limit(built, quoted, wanted.flux_limit)
    if wanted.error_cut:
        _add_error_cut(built, quoted, wanted.error_cut)
    if wanted.sigmoid:
        _add_sigmoid(built, quoted, wanted.sigmoid)
    if wanted.table:
        _add_table(built, quoted, wanted.table)
    _refuse_impossible_rows(quoted, built.selector)
    return built


def _edge(width: float) -> str:
    return f"width {width:.3g} dex" if width else "sharp"


def _level(quoted: Quoted, log_y: np.ndarray, *, width: float = 0.0, upper: bool = False) -> Step:
    levels = log_y + quoted.y.measured_zero
    return Step(lambda x, rows: levels[rows], width, upper)


def _sloped(
    quoted: Quoted,
    log_y: np.ndarray,
    change: Callable[[np.ndarray, np.ndarray], np.ndarray],
    width: float,
    upper: bool = False,
) -> Step:
    """A threshold at log_y + change(log x, z)."""
    levels, x_zero, z = log_y + quoted.y.measured_zero, quoted.x.measured_zero, quoted.z
    return Step(lambda x, rows: levels[rows] + change(x - x_zero[rows], z[rows]), width, upper)


def _add_flux_limit(built: Built, quoted: Quoted, limit: FluxLimit) -> None:
    level = np.log10(limit.value) + quoted.log_sphere()
    band, width = limit.band, limit.width
    if isinstance(band, BandColumn):
        in_band, is_flux = quoted.log_in_band(band)
        ratio = np.where(quoted.upper_limit, np.nan, in_band - quoted.y.log_value)
        log_ratio, scatter = fit_band_conversion(ratio, quoted.x.log_value, quoted.z, band.column)
        width = float(np.hypot(width, scatter))
        how = f"converted through column {band.column}, with a scatter of {scatter:.2g} dex"
        if not is_flux:
            built.notes.append(
                f"Column {band.column} is a luminosity, so the flux limit has no K-correction. "
                "A column of observed fluxes, or a conversion table, would include it."
            )
    elif isinstance(band, BandTable):
        _refuse_off_grid(quoted, "band conversion table", x=band.x, z=band.z)
        log_ratio, how = band_log_ratio(quoted, band), "converted by a table"
    else:
        how = "in the fitted band"
    step = (
        _level(quoted, level, width=width)
        if band == "same"
        else _sloped(quoted, level, lambda log_x, z: -log_ratio(log_x, z), width)
    )
    built.selector.steps.append(step)
    built.words.append(f"flux above {limit.value:.3g} erg/s/cm² ({_edge(limit.width)}, {how})")


def _add_error_cut(built: Built, quoted: Quoted, cut: ErrorCut) -> None:
    axis = quoted.x if cut.axis == "x" else quoted.y
    sphere = quoted.log_sphere() if quoted.has_z else np.zeros(quoted.n)
    log_flux = np.where(quoted.upper_limit, np.nan, quoted.y.log_value - sphere)
    law = fit_error_scaling(axis.fractional_error, log_flux, quoted.x.log_value, cut.fraction)
    # Errors that ignore the flux make the step infinitely wide; keep it finite.
    slope = float(np.copysign(max(abs(law.flux_slope), 1e-3), law.flux_slope))
    intercept = law.intercept + (law.flux_slope - slope) * np.nanmean(log_flux)
    level = sphere + (np.log10(cut.fraction) - intercept) / slope
    width = law.scatter / abs(slope)
    built.selector.steps.append(
        _sloped(quoted, level, lambda log_x, z: -law.x_slope / slope * log_x, width, slope > 0)
    )
    built.words.append(f"error on {axis.info.label} at most {100 * cut.fraction:.3g}%")
    built.notes.append(
        f"The cut on error size acts as a flux threshold {width:.2g} dex wide, since errors in "
        f"this catalogue scale as flux^{law.flux_slope:.2f} {quoted.x.info.label}^"
        f"{law.x_slope:.2f}. The uncertainty of that scaling is not in the intervals."
    )


def _add_surface(built: Built, quoted: Quoted, values: str, of_logs: Surface) -> None:
    """`of_logs` takes log x, log y and z."""
    measured, z = values == "measured", quoted.z
    x_zero, y_zero = (
        axis.measured_zero if measured else axis.zero for axis in (quoted.x, quoted.y)
    )
    surfaces = built.selector.measured if measured else built.selector.true
    surfaces.append(lambda x, y, rows: of_logs(x - x_zero[rows], y - y_zero[rows], z[rows]))


def _add_sigmoid(built: Built, quoted: Quoted, sigmoid: Sigmoid) -> None:
    def chance(log_x: np.ndarray, log_y: np.ndarray, z: np.ndarray) -> np.ndarray:
        odds = sigmoid.intercept + sigmoid.log_y * (log_y - np.log10(sigmoid.y_pivot))
        if sigmoid.log_x:
            odds = odds + sigmoid.log_x * (log_x - np.log10(sigmoid.x_pivot))
        return expit(odds + sigmoid.z * z)

    _add_surface(built, quoted, sigmoid.values, chance)
    x, y = quoted.x.info.label, quoted.y.info.label
    built.words.append(
        f"a sigmoid in {sigmoid.values} values, with log odds {sigmoid.intercept:g} "
        f"{sigmoid.log_y:+g} log({y}/{sigmoid.y_pivot:g}) "
        f"{sigmoid.log_x:+g} log({x}/{sigmoid.x_pivot:g}) {sigmoid.z:+g} z"
    )


def _add_table(built: Built, quoted: Quoted, table: Completeness) -> None:
    _refuse_off_grid(quoted, "completeness table", y=table.y, x=table.x, z=table.z)
    y_nodes, z_nodes = to_log(quoted.y.info, table.y), np.array(table.z)
    x_nodes = None if table.x is None else to_log(quoted.x.info, table.x)
    grid = (y_nodes, z_nodes) if x_nodes is None else (y_nodes, x_nodes, z_nodes)
    share = _interpolator(grid, np.array(table.completeness))

    def chance(log_x: np.ndarray, log_y: np.ndarray, z: np.ndarray) -> np.ndarray:
        return share(log_y, z) if x_nodes is None else share(log_y, log_x, z)

    _add_surface(built, quoted, table.values, chance)
    # Nothing is known of S beyond the grid. Every row lies on it, so its edges serve as cuts.
    selector, margin = built.selector, 1e-9
    selector.steps.append(_level(quoted, y_nodes[0] - margin))
    selector.steps.append(_level(quoted, y_nodes[-1] + margin, upper=True))
    if x_nodes is not None:
        zero = quoted.x.measured_zero
        np.maximum(selector.x_low, x_nodes[0] - margin + zero, out=selector.x_low)
        np.minimum(selector.x_high, x_nodes[-1] + margin + zero, out=selector.x_high)
    built.words.append(f"a completeness table in {table.values} values")


def _interpolator(grid: tuple[np.ndarray, ...], values: np.ndarray) -> Callable[..., np.ndarray]:
    """Linear between the nodes, and constant beyond them."""
    from scipy.ndimage import map_coordinates

    if not all(np.isfinite(nodes).all() for nodes in grid):
        raise InputError("A selection table's x and y values must be above zero, not logarithms.")

    def interpolate(*point: np.ndarray) -> np.ndarray:
        pairs = zip(point, grid, strict=True)
        index = [np.interp(value, nodes, np.arange(len(nodes))) for value, nodes in pairs]
        return map_coordinates(values, np.broadcast_arrays(*index), order=1, mode="nearest")

    return interpolate


def _refuse_off_grid(quoted: Quoted, table: str, **grid: list[float] | None) -> None:
    for name, nodes in grid.items():
        if nodes is not None:
            values = quoted.z if name == "z" else getattr(quoted, name).value
            label = "z" if name == "z" else getattr(quoted, name).info.label
            quoted.refuse(
                (values < nodes[0]) | (values > nodes[-1]),
                f"outside the {table}, whose {label} runs from {nodes[0]:g} to {nodes[-1]:g}",
                "Extend the table, check its units, or leave such rows out with a cut",
            )


def _refuse_impossible_rows(quoted: Quoted, selector: Selector) -> None:
    if not selector.only_cuts:
        x, y, rows = quoted.x, quoted.y, np.arange(quoted.n)
        at_quoted = (x.log_value + x.zero, y.log_value + y.zero)
        unbounded = Selector.none(quoted.n)
        smooth = [step for step in selector.steps if step.width]
        soft = Selector(unbounded.x_low, unbounded.x_high, smooth, selector.measured, selector.true)
        quoted.refuse(
            soft.chance(x.fitted, y.fitted, *at_quoted, rows) < 1e-12,
            "where the selection gives no chance of detection",
            "Check the selection's units and band, or leave such rows out",
        )
