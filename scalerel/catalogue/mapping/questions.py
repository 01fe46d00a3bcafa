"""What is asked where a catalogue can be read in more than one way."""

from typing import Any

from scalerel.catalogue.units import Which
from scalerel.request import Axis, Columns
from scalerel.result import Record


class Choice(Record):
    label: str
    columns: Columns
    """The whole mapping, with this answer."""


class Question(Record):
    field: str
    """A dotted path in the mapping, such as "y" or "y.unit"."""
    message: str
    choices: list[Choice]
    """The likeliest first."""


def with_axis(columns: Columns, which: Which, axis: Axis | None = None, **changes: Any) -> Columns:
    """The mapping with another axis, or with changes to its own."""
    axis = (axis or getattr(columns, which)).model_copy(update=changes)
    return columns.model_copy(update={which: axis})


def confirmed(columns: Columns) -> Columns:
    return columns.model_copy(update={"confirmed": True})
