"""How the sample was selected."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from scalerel.request.base import Number, Positive, Strict, Text

Nodes = Annotated[list[Number], Field(min_length=2, max_length=200)]
Width = Annotated[float, Field(ge=0, le=2)]
Values = Literal["true", "measured"]


def _check_grid(name: str, values: list, axes: dict[str, list[float] | None]) -> np.ndarray:
    given = {axis: nodes for axis, nodes in axes.items() if nodes is not None}
    for axis, nodes in given.items():
        if np.any(np.diff(nodes) <= 0):
            raise ValueError(f"the table's {axis} values must increase")
    shape = tuple(len(nodes) for nodes in given.values())
    if np.array(values, dtype=object).shape != shape:
        raise ValueError(f"{name} must have the shape {shape}, indexed as {list(given)}")
    return np.array(values, dtype=float)


class BandColumn(Strict):
    """The catalogue's own column in the limit's band, to which the conversion is fitted."""

    column: Text
    unit: Text
    """Of a flux (erg/s/cm2), which brings the K-correction with it, or of a luminosity."""


class BandTable(Strict):
    """4π D_L² × the flux in the limit's band, over the fitted luminosity, by T (keV) and z."""

    x: Nodes
    z: Nodes
    ratio: list[list[Positive]]
    """Indexed as [x][z]."""

    @model_validator(mode="after")
    def _is_grid(self) -> Self:
        _check_grid("ratio", self.ratio, {"x": self.x, "z": self.z})
        return self


class FluxLimit(Strict):
    value: Positive
    """In erg/s/cm²."""
    width: Width = 0.0
    """In dex; 0 is a sharp limit."""
    band: Literal["same"] | BandColumn | BandTable
    """How the limit's band relates to y's. "same" is y's own, with no K-correction."""


class Threshold(Strict):
    """A column with the lowest measured y at which each object would be in the sample.

    It is in the unit of y's column, and a logarithm if that is.
    """

    column: Text
    width: Width = 0.0


class ErrorCut(Strict):
    """Only objects with (minus + plus) / (2 value) up to `fraction` are in the sample."""

    fraction: float = Field(gt=0, le=10)
    axis: Literal["x", "y"] = "x"


class Sigmoid(Strict):
    """S = 1 / (1 + exp(−(intercept + log_y log(y / y_pivot) + log_x log(x / x_pivot) + z z))).

    For L–T, y is L in erg/s and x is T in keV.
    """

    intercept: Number
    log_y: Number = 0.0
    log_x: Number = 0.0
    z: Number = 0.0
    y_pivot: Positive = 1e44
    x_pivot: Positive = 5.0
    values: Values
    """Whether S takes an object's true or its measured values."""


class Completeness(Strict):
    """The share of objects detected, on a grid of y (erg/s), z and optionally x (keV)."""

    y: Nodes
    z: Nodes
    x: Nodes | None = None
    completeness: list[list[Number]] | list[list[list[Number]]]
    """Indexed as [y][z], or as [y][x][z]."""
    values: Values

    @model_validator(mode="after")
    def _is_grid_of_shares(self) -> Self:
        axes = {"y": self.y, "x": self.x, "z": self.z}
        shares = _check_grid("completeness", self.completeness, axes)
        if shares.min() < 0 or shares.max() > 1:
            raise ValueError("completeness must lie between 0 and 1; divide per cent by 100")
        return self


class Selection(Strict):
    """Every part that is given applies. Cuts keep min ≤ value < max, in keV and erg/s for L–T."""

    x_min: Number | None = None
    x_max: Number | None = None
    y_min: Number | None = None
    y_max: Number | None = None
    flux_limit: FluxLimit | None = None
    threshold: Threshold | None = None
    error_cut: ErrorCut | None = None
    sigmoid: Sigmoid | None = None
    table: Completeness | None = None

    @model_validator(mode="after")
    def _cuts_leave_room(self) -> Self:
        for axis, low, high in (("x", self.x_min, self.x_max), ("y", self.y_min, self.y_max)):
            if low is not None and high is not None and low >= high:
                raise ValueError(f"{axis}_min must be below {axis}_max")
        return self
