"""The sample as it will be fitted, for a plot beside the mapping form."""

import numpy as np

from scalerel.catalogue.mapping.proposal import propose
from scalerel.catalogue.mapping.questions import Question
from scalerel.catalogue.mapping.resolution import complete_columns
from scalerel.catalogue.measurements import Measured, measure
from scalerel.catalogue.table import Catalogue
from scalerel.errors import InputError
from scalerel.request import Analysis, Axis, Columns
from scalerel.result import ExcludedRow, Record

MAX_POINTS = 2000


class PreviewAxis(Record):
    label: str
    unit: str
    log: bool
    """The points' values and errors on this axis are logarithms."""


class Point(Record):
    row: int
    name: str
    z: float | None
    x: float
    x_minus: float
    x_plus: float
    y: float
    y_minus: float
    y_plus: float
    upper_limit: bool


class Preview(Record):
    rows: int
    """How many were read."""
    used: int
    excluded: list[ExcludedRow]
    points: list[Point]
    """At most 2,000, spread evenly over the rows used. For L–T, in keV and erg/s."""
    x: PreviewAxis
    y: PreviewAxis
    columns: Columns
    questions: list[Question]
    """What a fit with these columns would ask first."""
    notes: list[str]
    simulated: bool


def _describe(axis: Axis, usual: tuple[str, str] | None) -> PreviewAxis:
    label, unit = usual or (axis.value, axis.unit or "")
    return PreviewAxis(label=axis.label or label, unit=unit, log=axis.log)


def _at(measured: Measured, index: int, axis: str) -> dict[str, float]:
    return {
        axis: measured.value[index],
        f"{axis}_minus": measured.minus[index],
        f"{axis}_plus": measured.plus[index],
    }


def preview(catalogue: Catalogue, request: Analysis) -> Preview:
    """Unlike a fit, this goes ahead with the likeliest reading of whatever is in question."""
    if request.columns:
        columns, questions = complete_columns(catalogue, request.columns, request)
    else:
        proposal = propose(catalogue, request.relation)
        if proposal.columns is None:
            raise InputError(" ".join(proposal.problems), choices=catalogue.names)
        columns, questions = proposal.columns, proposal.questions
    sample = measure(catalogue, request.model_copy(update={"columns": columns}))

    kept = np.ones(len(sample.row), dtype=bool)
    excluded = list(sample.excluded)
    cuts = request.selection
    for measured, axis, low, high in (
        (sample.x, columns.x, cuts.x_min, cuts.x_max),
        (sample.y, columns.y, cuts.y_min, cuts.y_max),
    ):
        # For L–T the cuts are in keV and erg/s even where the column holds logarithms.
        value = 10**measured.value if axis.log and request.relation == "L-T" else measured.value
        for cut, fails, side in ((low, np.less, "below"), (high, np.greater_equal, "at or above")):
            if cut is not None:
                reason = f"{axis.value} is {side} the cut at {cut:g}"
                rows = np.flatnonzero(kept & fails(value, cut))
                kept[rows] = False
                excluded += [
                    ExcludedRow(row=sample.row[i], name=sample.name[i], reason=reason) for i in rows
                ]

    used = np.flatnonzero(kept)
    shown = used[np.linspace(0, len(used) - 1, min(len(used), MAX_POINTS)).round().astype(int)]
    is_lt = request.relation == "L-T"
    return Preview(
        rows=catalogue.rows,
        used=len(used),
        excluded=sorted(excluded, key=lambda row: row.row),
        points=[
            Point(
                row=sample.row[i],
                name=sample.name[i],
                z=None if sample.z is None else sample.z[i],
                upper_limit=bool(sample.upper_limit[i]),
                **_at(sample.x, i, "x"),
                **_at(sample.y, i, "y"),
            )
            for i in shown
        ],
        x=_describe(columns.x, ("T", "keV") if is_lt else None),
        y=_describe(columns.y, ("L", "erg/s") if is_lt else None),
        columns=columns,
        questions=questions,
        notes=sample.notes,
        simulated=catalogue.simulated,
    )
