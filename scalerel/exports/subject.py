"""What is exported: one fit, or the fits of a comparison."""

from scalerel.comparison.records import Comparison
from scalerel.figures import labels
from scalerel.result import Result

Subject = Result | Comparison
MOST_OVERLAID = 3
OVERLAID = {"relation": "The best models' relations", "corner": "The best models' posteriors"}
"""The figures of a fit that a comparison has too, with its best models laid over each other."""


def named_fits(subject: Subject) -> list[tuple[str, Result]]:
    """The fits to the whole sample in the order requested, each with its name in tables."""
    if isinstance(subject, Result):
        return [(labels.fit_name(subject).removeprefix("Model "), subject)]
    rows = sorted(subject.table, key=lambda row: row.fit)
    whole = [(row.label, subject.fits[row.fit]) for row in rows]
    return whole or [named for fit in subject.fits for named in named_fits(fit)]


def leading_fit(subject: Subject) -> tuple[str, Result]:
    """The best of the first group, which is shown in most detail."""
    if isinstance(subject, Comparison) and subject.table:
        return subject.table[0].label, subject.fits[subject.table[0].fit]
    return named_fits(subject)[0]


def best_fits(comparison: Comparison) -> list[Result]:
    """The few that are laid over each other in figures, the leading fit first."""
    rows = [row for row in comparison.table if row.group == comparison.table[0].group]
    return [comparison.fits[row.fit] for row in rows[:MOST_OVERLAID]]


def warnings(subject: Subject) -> list[str]:
    return labels.warnings(*([subject] if isinstance(subject, Result) else subject.fits))


def selection(subject: Subject) -> str:
    return labels.selection_statement(*(fit for _, fit in named_fits(subject)))


def statement(subject: Subject) -> str:
    """What every export says about itself."""
    return " ".join([*(f"{warning}." for warning in warnings(subject)), selection(subject)])


def title(subject: Subject) -> str:
    fit = leading_fit(subject)[1]
    relation = f"{fit.y.label}–{fit.x.label} relation of {fit.source.name}"
    if isinstance(subject, Result):
        return f"The {relation}: {labels.fit_name(fit).replace('Model', 'model', 1)}"
    return f"The {relation}: {len(subject.fits)} fit{'s' * (len(subject.fits) > 1)} compared"


def notes(subject: Subject) -> list[str]:
    """Each note once, with the fits that it is about unless that is all of them."""
    fits = [subject] if isinstance(subject, Result) else subject.fits
    about: dict[str, list[str]] = {}
    for fit in fits:
        for note in fit.notes:
            part = fit.request.subsample
            about.setdefault(note, []).append(fit.model + (f" ({part.label})" if part else ""))
    return [
        note
        if len(names) == len(fits)
        else f"Model{'s' * (len(names) > 1)} {', '.join(names)}: {note}"
        for note, names in about.items()
    ]
