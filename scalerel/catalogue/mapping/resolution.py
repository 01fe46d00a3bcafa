"""The mapping that a request is fitted with, or the refusal that says what to send."""

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping.companions import error_readings
from scalerel.catalogue.mapping.proposal import propose
from scalerel.catalogue.mapping.quantities import redshifts
from scalerel.catalogue.mapping.queries import AXES, settle
from scalerel.catalogue.mapping.questions import Question, confirmed, with_axis
from scalerel.catalogue.table import Catalogue
from scalerel.catalogue.units import hubble_constant
from scalerel.errors import InputError
from scalerel.request import Analysis, Axis, Columns


def _check_numeric(catalogue: Catalogue, name: str) -> None:
    column = catalogue.column(name)
    if not (column.numeric or column.missing.all()):
        row = int((~column.missing & (column.values != column.values)).argmax())
        raise InputError(
            f'"{name}" holds text, not numbers: row {row + 1} is "{column.written()[row]}". '
            "Pick another column.",
            column=name,
            row=row + 1,
            choices=[other.name for other in catalogue.sheet.columns if other.numeric],
        )


def _with_cell_errors(catalogue: Catalogue, axis: Axis) -> Axis:
    """The errors and the limit sign in a cell such as "6.6 ± 0.2" belong to its value."""
    value = catalogue.column(axis.value)
    if value.errors and not error_bars.error_columns(axis):
        own = error_readings(value, catalogue.sheet.columns)[0]
        axis = axis.model_copy(update=own.model_dump(include={"minus", "plus", "lower", "upper"}))
    if value.limits and not axis.upper_limit:
        axis = axis.model_copy(update={"upper_limit": value.limits.name})
    return axis


def _complete_columns(
    catalogue: Catalogue, columns: Columns, request: Analysis
) -> tuple[Columns, list[Question]]:
    """A given mapping, checked and with what it leaves open filled in, and its questions."""
    for name in filter(None, (columns.name, columns.x.upper_limit, columns.y.upper_limit)):
        catalogue.column(name)
    for name in filter(None, (columns.z, columns.correlation)):
        _check_numeric(catalogue, name)
    for which in AXES:
        axis = _with_cell_errors(catalogue, getattr(columns, which))
        for name in (axis.value, *error_bars.error_columns(axis)):
            _check_numeric(catalogue, name)
        own_unit = catalogue.column(axis.value).unit if request.relation != "L-T" else None
        columns = with_axis(columns, which, axis, unit=axis.unit or own_unit or None)
    if catalogue.column(columns.x.value) is catalogue.column(columns.y.value):
        raise InputError(
            f'x and y are both "{columns.x.value}". Pick two columns.', column=columns.y.value
        )
    if request.relation != "L-T":
        return columns, []
    columns, questions = settle(catalogue, columns)
    if columns.cosmology is None and (hubble := hubble_constant(columns.y.unit or "")):
        own = request.cosmology.model_copy(update={"H0": hubble})
        columns = columns.model_copy(update={"cosmology": own})
    return columns, questions


def likeliest_columns(catalogue: Catalogue, request: Analysis) -> tuple[Columns, list[Question]]:
    """The request's own mapping or else the proposed one, and what is in question about it."""
    if request.columns:
        return _complete_columns(catalogue, request.columns, request)
    proposal = propose(catalogue, request.relation)
    if proposal.columns is None:
        raise InputError(" ".join(proposal.problems), choices=catalogue.names)
    return proposal.columns, proposal.questions


def _resend(request: Analysis, columns: Columns) -> dict:
    fields = request.model_dump(mode="json", exclude_defaults=True)
    return fields | {"columns": columns.model_dump(mode="json", exclude_defaults=True)}


def _refusal(
    catalogue: Catalogue, request: Analysis, columns: Columns, questions: list[Question]
) -> InputError:
    def accepted(mapping: Columns) -> Columns:
        # One answer is enough: what is still queried has just been put to the user.
        return confirmed(mapping) if settle(catalogue, mapping)[1] else mapping

    choices = [
        {
            "field": question.field,
            "label": choice.label,
            "columns": choice.columns.model_dump(mode="json", exclude_defaults=True),
        }
        for question in questions
        for choice in question.choices
    ]
    first = questions[0].field.partition(".")[0]
    return InputError(
        " ".join(question.message for question in questions)
        + " Confirm the likeliest reading, or choose another.",
        column=columns.z if first == "z" else getattr(columns, first).value,
        choices=choices,
        request=_resend(request, accepted(columns)),
    )


def resolve_columns(catalogue: Catalogue, request: Analysis) -> Columns:
    """The request's own columns, completed, or else the proposal if that is unambiguous."""
    columns, questions = likeliest_columns(catalogue, request)
    if request.relation == "L-T" and not columns.z:
        likely = [column.name for column in redshifts(catalogue.sheet.columns)]
        with_z = columns.model_copy(update={"z": likely[0]}) if likely else None
        raise InputError(
            'An L–T fit needs redshifts. Set columns.z, or set "relation" to "custom".',
            choices=likely or [c.name for c in catalogue.sheet.columns if c.numeric],
            request=_resend(request, with_z) if with_z else None,
        )
    if questions:
        raise _refusal(catalogue, request, columns, questions)
    return columns
