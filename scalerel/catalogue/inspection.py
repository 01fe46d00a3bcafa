"""What a catalogue holds, and how it would be read."""

import numpy as np

from scalerel.catalogue.caveats import caveats
from scalerel.catalogue.mapping.proposal import axis_readings, propose
from scalerel.catalogue.mapping.quantities import is_logarithmic
from scalerel.catalogue.mapping.questions import Question
from scalerel.catalogue.table import Catalogue, Column
from scalerel.request import Axis, Columns
from scalerel.result import Record

_HEAD_ROWS = 10
_MOST_COLUMNS_PAIRED = 300


class Field(Record):
    name: str
    unit: str
    description: str
    numeric: bool
    missing: int
    """How many rows have no value."""
    reading: Axis | None
    """The column as a value, with its likeliest errors. None for text, and in very wide tables."""


class Inspection(Record):
    name: str
    rows: int
    simulated: bool
    format: str
    tables: list[str]
    """Empty unless the file has several."""
    table: str | None
    """Which of them was read."""
    fields: list[Field]
    head: list[list[str]]
    columns: Columns | None
    """The likeliest mapping for an L–T fit."""
    questions: list[Question]
    """Empty if that mapping is unambiguous."""
    problems: list[str]


def _reading(catalogue: Catalogue, column: Column) -> Axis | None:
    if not column.numeric or len(catalogue.sheet.columns) > _MOST_COLUMNS_PAIRED:
        return None
    axis = axis_readings(catalogue, column, "x", is_logarithmic(column))[0]
    return axis.model_copy(update={"unit": column.unit or None})


def inspect(catalogue: Catalogue) -> Inspection:
    sheet = catalogue.sheet
    proposal = propose(catalogue)
    problems = [*proposal.problems, *sheet.remarks]
    problems += [column.ambiguity.message for column in sheet.columns if column.ambiguity][:3]
    problems += [f"Row {i + 1} is left out: {why}." for i, why in list(sheet.damaged.items())[:3]]
    if proposal.columns:
        problems += caveats(catalogue, proposal.columns, np.arange(catalogue.rows))
    head = [column.written(slice(_HEAD_ROWS)).tolist() for column in sheet.columns]
    return Inspection(
        name=catalogue.name,
        rows=catalogue.rows,
        simulated=catalogue.simulated,
        format=catalogue.format,
        tables=catalogue.tables,
        table=catalogue.table,
        fields=[
            Field(
                name=column.name,
                unit=column.unit,
                description=column.description,
                numeric=column.numeric,
                missing=int(column.missing.sum()),
                reading=_reading(catalogue, column),
            )
            for column in sheet.columns
        ],
        head=[list(row) for row in zip(*head, strict=True)],
        columns=proposal.columns,
        questions=proposal.questions,
        problems=list(dict.fromkeys(problems)),
    )
