"""The mapping that a catalogue's names, units and values suggest."""

import re
from dataclasses import dataclass, field

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping import quantities, scales
from scalerel.catalogue.mapping.companions import error_readings, error_roles, limit_flag, words
from scalerel.catalogue.mapping.headerless import guess_by_values
from scalerel.catalogue.mapping.provenance import aperture, provenance
from scalerel.catalogue.mapping.queries import AXES, settle
from scalerel.catalogue.mapping.questions import Choice, Question, with_axis
from scalerel.catalogue.table import Catalogue, Column
from scalerel.catalogue.units import QUANTITY, Which, hubble_constant
from scalerel.request import Axis, Columns, Cosmology

_MOST_CHOICES = 12


@dataclass
class Proposal:
    columns: Columns | None
    questions: list[Question] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def axis_readings(catalogue: Catalogue, value: Column, which: Which, log: bool) -> list[Axis]:
    """Each way to read a column with its errors and limits, the likeliest first."""
    columns = catalogue.sheet.columns
    shared = {"log": log, "upper_limit": limit_flag(value, columns, general=which == "y")}
    readings = error_readings(value, columns)
    return [axis.model_copy(update=shared) for axis in readings if not (log and axis.percent)] or [
        Axis(value=value.name).model_copy(update=shared)
    ]


def _ranked(catalogue: Catalogue, which: Which) -> list[Column]:
    columns = catalogue.sheet.columns
    found = quantities.candidates(columns, which)[:200]
    roles = {column: error_roles(column, columns) for column in found}
    errors = {error for companions in roles.values() for error in companions}

    def rank(column: Column) -> tuple[bool, ...]:
        described = provenance(catalogue, column)
        return (
            not roles[column],
            which == "y" and described["band"] != "bolometric",
            described["aperture"] not in (None, "R500", "500 kpc"),
            # "Lx52" beside "Lx" is the special one.
            any(other.stem != column.stem and other.stem in column.stem for other in found),
        )

    return sorted((column for column in found if column not in errors), key=rank)[:_MOST_CHOICES]


def _describe_errors(axis: Axis) -> str:
    names = " and ".join(error_bars.error_columns(axis))
    if not names:
        return "No errors: the values are exact"
    return f"{names} as {'bounds' if axis.lower else 'per cent' if axis.percent else 'offsets'}"


def _grow_with_value(logarithms: np.ndarray, errors: np.ndarray) -> bool:
    """Errors in dex shrink or stay as objects get brighter."""
    log_errors = np.log10(errors)
    if len(errors) < 8 or not (np.ptp(logarithms) > 0 and np.ptp(log_errors) > 0.7):
        return False
    return bool(np.corrcoef(logarithms, log_errors)[0, 1] > 0.8)


def _doubt_errors(catalogue: Catalogue, readings: list[Axis]) -> tuple[str, list[Axis]] | None:
    """Why the errors found for a value need a look, and the readings to offer."""
    axis = readings[0]
    if len(readings) > 1:
        return f'The errors of "{axis.value}" can be read in several ways.', readings
    if not error_bars.error_columns(axis):
        return f'No errors were found for "{axis.value}". Pick their columns, if it has any.', [
            axis
        ]
    if axis.percent or axis.lower or catalogue.column(axis.value).ambiguity:
        return None
    if any(catalogue.column(name).ambiguity for name in error_bars.error_columns(axis)):
        return None
    _, plus = error_bars.offsets(catalogue, axis)
    value = np.abs(catalogue.numbers(axis.value))
    known = (plus > 0) & (value > 0)
    if not known.any():
        return None
    with np.errstate(over="ignore"):
        size = np.median(plus[known] if axis.log else plus[known] / value[known])
    if axis.log and _grow_with_value(catalogue.numbers(axis.value)[known], plus[known]):
        message = (
            f'"{axis.value}" holds logarithms, but its errors grow with it as linear ones do. '
            "They must be in dex."
        )
        return message, [axis]
    if 1e-6 < size < 1:
        return None
    message = (
        f'The errors of "{axis.value}" are too {"large" if size >= 1 else "small"} for its unit.'
    )
    could_be_percent = not axis.log and 0.5 < np.median(plus[known]) < 100
    return message, [axis.model_copy(update={"percent": True})] * bool(could_be_percent) + [axis]


def _with_hubble_constant(columns: Columns) -> Columns:
    if columns.cosmology is None and (hubble := hubble_constant(columns.y.unit or "")):
        return columns.model_copy(update={"cosmology": Cosmology(H0=hubble)})
    return columns


def _mapping(
    catalogue: Catalogue, z: Column | None, x: Column, y: Column
) -> tuple[Columns, list[Question]]:
    """The likeliest mapping of these columns, and the questions about its errors and units."""
    readings, doubts = {}, {}
    for which, value in zip(AXES, (x, y), strict=True):
        found = axis_readings(catalogue, value, which, scales.seems_logarithmic(value, which))
        if doubt := _doubt_errors(catalogue, found):
            doubts[which], found = doubt
        readings[which] = found
    name = quantities.name_column(catalogue.sheet.columns)
    columns, questions = settle(
        catalogue,
        Columns(
            name=name.name if name else None,
            z=z.name if z else None,
            x=readings["x"][0],
            y=readings["y"][0],
            correlation=quantities.correlation(catalogue.sheet.columns, "lt"),
            **provenance(catalogue, y),
        ),
    )
    for which, message in doubts.items():
        settled: Axis = getattr(columns, which)
        choices = [
            Choice(
                label=_describe_errors(axis),
                columns=with_axis(columns, which, axis, unit=settled.unit, log=settled.log),
            )
            for axis in readings[which]
            if not (settled.log and axis.percent)
        ]
        questions.append(Question(field=f"{which}.error", message=message, choices=choices))
    columns = _with_hubble_constant(columns)
    if re.search(r"(?i)(?<![a-z])E_?\(?z\b", f"{y.name} {y.description}"):
        message = (
            f'"{y.name}" seems to be scaled by E(z) already. If it is L/E(z), set y_ez_power to 0, '
            "or it is divided twice."
        )
        choice = Choice(label=f"Use {y.name}", columns=columns)
        questions.append(Question(field="y.value", message=message, choices=[choice]))
    return columns, questions


def _label(column: Column, axis: Axis | None) -> str:
    unit = (
        f" ({scales.Scale(axis.unit, axis.log)})"
        if axis and axis.unit and column.name == column.stem
        else ""
    )
    return f"{column.name}{unit}{': ' * bool(column.description)}{column.description[:80]}"


def _propose_custom(catalogue: Catalogue) -> Proposal:
    """Only columns called x and y say which quantities are meant."""
    columns = catalogue.sheet.columns
    axes = {}
    for which in AXES:
        named = [c for c in columns if words(c.stem).replace(" ", "") in (which, f"log{which}")]
        if len(named) != 1 or not named[0].numeric:
            return Proposal(None, problems=["A custom relation needs its x and y columns picked."])
        readings = axis_readings(catalogue, named[0], which, quantities.is_logarithmic(named[0]))
        if len(readings) > 1 or not error_bars.error_columns(readings[0]):
            return Proposal(None, problems=[f"The errors of {which} need their columns picked."])
        axes[which] = readings[0].model_copy(update={"unit": named[0].unit or None})
    name = quantities.name_column(columns)
    correlation = quantities.correlation(columns, "xy")
    return Proposal(
        Columns(name=name.name if name else None, x=axes["x"], y=axes["y"], correlation=correlation)
    )


def propose(catalogue: Catalogue, relation: str = "L-T") -> Proposal:
    if relation != "L-T":
        return _propose_custom(catalogue)
    is_headed = any(column.named and not column.description for column in catalogue.sheet.columns)
    options: dict[str, list[Column]] = {
        "z": quantities.redshifts(catalogue.sheet.columns)[:_MOST_CHOICES],
        **{which: _ranked(catalogue, which) for which in AXES},
    }
    is_guess = not is_headed and not (options["x"] and options["y"])
    if is_guess:
        options = guess_by_values(catalogue)
    nouns = {"z": "redshift", **QUANTITY}
    absent = [noun for key, noun in nouns.items() if not options[key]]
    problems = []
    if absent:
        problems.append(
            f"No {' or '.join(absent)} column was recognised. Pick the columns, or for other "
            'quantities set "relation" to "custom".'
        )
    problems += [
        f'"{column.name}" holds cells such as "{column.written(~column.missing)[0]}", which are '
        "not read as numbers."
        for which in AXES
        for column in catalogue.sheet.columns
        if not options[which]
        and quantities.named_like(column.stem, which)
        and not (column.numeric or column.missing.all())
    ][:2]
    if not (options["x"] and options["y"]):
        return Proposal(None, problems=problems)

    # Prefer the temperature that was measured where the luminosity was.
    region = aperture(options["y"][0].name)
    options["x"].sort(key=lambda column: aperture(column.name) not in (None, region))
    best = {key: found[0] if found else None for key, found in options.items()}

    def mapping(**picked: Column) -> tuple[Columns, list[Question]]:
        return _mapping(catalogue, **(best | picked))  # type: ignore[arg-type]

    columns, questions = mapping()
    which_column = []
    for key, found in options.items():
        if len(found) > 1 or (is_guess and found):
            choices = []
            for column in found:
                other, _ = mapping(**{key: column})
                axis = None if key == "z" else getattr(other, key)
                choices.append(Choice(label=_label(column, axis), columns=other))
            names = ", ".join(f'"{column.name}"' for column in found)
            cause = "The file has no header. By its values, the" if is_guess else "The"
            message = f"{cause} {nouns[key]} could be {'any of ' * (len(found) > 1)}{names}."
            which_column.append(Question(field=key, message=message, choices=choices))
    return Proposal(columns, which_column + questions, problems)
