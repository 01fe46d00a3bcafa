"""Which columns of a catalogue hold what, and which rows to keep."""

from typing import Literal, Self

from pydantic import Field, model_validator

from scalerel.request.base import Number, Strict, Text


class Cosmology(Strict):
    """Flat ΛCDM without radiation."""

    H0: float = Field(70.0, ge=10, le=200)
    Om0: float = Field(0.27, gt=0, le=1)


class Axis(Strict):
    """One quantity and its errors: `error`, `minus` and `plus`, or `lower` and `upper`."""

    value: Text
    error: Text | None = None
    minus: Text | None = None
    plus: Text | None = None
    lower: Text | None = None
    upper: Text | None = None
    unit: Text | None = None
    percent: bool = False
    """The errors are in per cent of the value."""
    log: bool = False
    """Values and errors are base-10 logarithms already."""
    upper_limit: Text | None = None
    """A column that flags the rows whose value is an upper limit."""
    label: Text | None = None
    """What figures and tables call the quantity."""

    @model_validator(mode="after")
    def _one_kind_of_error(self) -> Self:
        if (self.minus is None) != (self.plus is None):
            raise ValueError("give both minus and plus, or one column as error")
        if (self.lower is None) != (self.upper is None):
            raise ValueError("give both lower and upper")
        if sum(column is not None for column in (self.error, self.minus, self.lower)) > 1:
            raise ValueError("give only one of error, minus and plus, or lower and upper")
        if self.percent and (self.log or self.lower is not None):
            raise ValueError("percent goes only with offsets from a linear value")
        return self


class Columns(Strict):
    """The mapping from a catalogue's columns to the quantities that are fitted."""

    name: Text | None = None
    z: Text | None = None
    x: Axis
    y: Axis
    correlation: Text | None = None
    """A column with the correlation coefficient of each object's errors on x and y."""
    band: Text | None = None
    """The luminosity's band: "bolometric", or for example "0.5-2.0 keV"."""
    aperture: Text | None = None
    core_excised: bool | None = None
    cosmology: Cosmology | None = None
    """The catalogue's own. A fit in another one rescales L by D_L²."""
    confirmed: bool = False
    """Accept what would be queried: a unit far from known relations, or errors that are zero."""


class Filter(Strict):
    """Keep the rows where `column op value` holds. Numbers are in the column's own unit."""

    column: Text
    op: Literal["==", "!=", "<", "<=", ">", ">=", "in", "not in"]
    value: Number | Text | list[Number | Text]

    @model_validator(mode="after")
    def _value_suits_operator(self) -> Self:
        if isinstance(self.value, list) != (self.op in ("in", "not in")):
            raise ValueError('"in" and "not in" take a list, the other operators one value')
        return self
