"""What a fit's quantities are called, and what must be said wherever it is shown."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from scalerel.figures.rounding import number
from scalerel.figures.typeset import (
    Text,
    subscript,
    superscript,
    symbol,
    unit,
    variable,
    words,
)
from scalerel.request import Analysis, Columns
from scalerel.result import Result

Which = Literal["x", "y"]
AXES: tuple[Which, ...] = ("x", "y")
SIMULATED = "SIMULATED DATA"
UNCONVERGED = "NOT CONVERGED"
REDSHIFT = "Redshift " + variable("z")
_EZ = variable("E") + "(" + variable("z") + ")"


@dataclass(frozen=True)
class Quantity:
    symbol: Text
    unit: str = ""
    log: bool = False
    """Its values are base-10 logarithms."""
    detail: str = ""
    """The aperture, and whether the core is excised."""

    @property
    def name(self) -> Text:
        if self.log and not self.symbol.plain.lower().startswith(("log", "lg")):
            return "log " + self.symbol
        return self.symbol

    def title(self, suffix: Text | str = "", *, prefix: str = "", brief: bool = False) -> Text:
        title = prefix + self.name + suffix
        if self.detail and not brief:
            title += f" ({self.detail})"
        return title + " [" + unit(self.unit) + "]" if self.unit else title

    def to_log(self, values: np.ndarray) -> np.ndarray:
        return values if self.log else np.log10(values)

    def from_log(self, logs: np.ndarray) -> np.ndarray:
        return logs if self.log else 10.0**logs

    def shifted(self, values: np.ndarray, dex: np.ndarray | float) -> np.ndarray:
        return values + dex if self.log else values * 10.0**dex


def is_bolometric(columns: Columns | None) -> bool:
    return columns is not None and (columns.band or "").lower().startswith("bol")


def requested_quantity(request: Analysis, which: Which) -> Quantity:
    """The quantity as the request's mapping describes it."""
    columns = request.columns
    assert columns is not None
    axis = getattr(columns, which)
    if request.relation == "custom":
        return Quantity(words(axis.label or axis.value), axis.unit or "", axis.log)
    if which == "x":
        return Quantity(words(axis.label) if axis.label else variable("T"), "keV")
    band = "bol" if is_bolometric(columns) else (columns.band or "X").replace("-", "–")
    name = words(axis.label) if axis.label else variable("L") + subscript(band)
    detail = [columns.aperture, "core-excised" if columns.core_excised else None]
    return Quantity(name, "erg/s", detail=", ".join(part for part in detail if part))


def quantity(result: Result, which: Which) -> Quantity:
    return requested_quantity(result.request, which)


def has_term(result: Result, name: str) -> bool:
    return name in result.parameters or bool(result.fixed.get(name))


def rescaled_title(result: Result, which: Which) -> Text:
    """The title of an axis on which objects are brought into the frame of the fitted curve."""
    request, power, what = result.request, getattr(result, which).ez_power, quantity(result, which)
    others = which == "y" and (has_term(result, "gamma_beta") or has_term(result, "gamma_break"))
    gamma = which == "y" and has_term(result, "gamma")
    usual = request.time_factor == "E(z)" and not request.reference_redshift
    exponent = number(power) if power else Text()
    moved = Text()
    if gamma and usual and not others:
        exponent += "−γ"
    elif gamma or others:
        moved = " at " + variable("z") + f" = {request.reference_redshift:g}"
    if not exponent.plain:
        return what.title(moved)
    if what.log:
        return what.title(" + (" + exponent + ") log " + _EZ + moved)
    return what.title(" " + _EZ + superscript(exponent) + moved)


def parameter_unit(result: Result, name: str) -> str:
    if name == "normalisation":
        return result.y.unit
    if name in ("T_break", "x_break"):
        return "" if result.x.log else result.x.unit
    return "dex" if name in ("sigma", "sigma_break", "sigma_mu", "sigma_x", "break_width") else ""


def parameter_title(result: Result, name: str) -> Text:
    text = parameter_unit(result, name)
    return symbol(name) + " [" + unit(text) + "]" if text else symbol(name)


def fit_name(result: Result) -> str:
    part = result.request.subsample
    return f"Model {result.model}" + (f", {part.label}" if part else "")


def warnings(*results: Result) -> list[str]:
    """What no view of these fits may leave out."""
    found = [SIMULATED] * any(result.source.simulated for result in results)
    unconverged = [fit_name(result) for result in results if not result.converged]
    if len(results) > 1 and unconverged:
        named = "; ".join(unconverged) if len(unconverged) < 5 else f"{len(unconverged)} fits"
        return [*found, f"{UNCONVERGED}: {named}"]
    return found + [UNCONVERGED] * len(unconverged)


def headline(result: Result) -> str:
    left_out = f" ({len(result.excluded):,} left out)" if result.excluded else ""
    return f"{fit_name(result)} · {result.n:,} objects{left_out}"


def selection_statement(*results: Result) -> str:
    """The selection in words, and by model where it differs among the fits."""
    models: dict[str, dict[str, None]] = {}
    for result in results:
        models.setdefault(result.selection.rstrip("."), {})[result.model] = None
    usual, *others = sorted(models, key=lambda text: -len(models[text]))
    exceptions = (f" For model {' and '.join(sorted(models[text]))}: {text}." for text in others)
    return f"Selection: {usual}." + "".join(exceptions)


def whole_sample(results: list[Result]) -> list[Result]:
    """The fits that are no part of a split, or all if there is none."""
    return [result for result in results if result.request.subsample is None] or results
