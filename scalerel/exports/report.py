"""One HTML file with the figures, the tables and the methods. It loads nothing from elsewhere."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from scalerel import figures
from scalerel.comparison.records import Comparison
from scalerel.exports import fit_tables, methods, summaries
from scalerel.exports import subject as about
from scalerel.exports.comparison_tables import comparison_tables, criteria_table
from scalerel.exports.scripts import request_fields
from scalerel.exports.subject import Subject
from scalerel.exports.tables import Table
from scalerel.figures.sheet import PLOTLY_CONFIG
from scalerel.figures.typeset import prose
from scalerel.result import Result

_CHECKS = ("residuals", "predictive", "influence", "trace")


class _Section(NamedTuple):
    heading: str
    figures: Sequence[tuple[str, str]]
    tables: Sequence[Table]


def _embedded(figure: go.Figure) -> str:
    # Inside a script element, only "<" can end the JSON early.
    return figure.to_json().replace("<", "\\u003c")


def _fit_sections(label: str, fit: Result, suffix: str) -> list[_Section]:
    def drawn(*names: str) -> list[tuple[str, str]]:
        return [(figures.FIT_FIGURES[name], _embedded(figures.figure(name, fit))) for name in names]

    objects = [fit_tables.object_table(label, fit)]
    objects += [fit_tables.excluded_table(fit)] if fit.excluded else []
    return [
        _Section(f"Result{suffix}", drawn("relation", "corner"), [fit_tables.parameter_table(fit)]),
        _Section(f"Objects{suffix}", drawn("sample", "inferred"), objects),
        _Section(f"Checks{suffix}", drawn(*_CHECKS), []),
    ]


def _comparison_section(comparison: Comparison) -> _Section:
    drawn = [
        (figures.COMPARISON_FIGURES[name], _embedded(figures.comparison_figure(name, comparison)))
        for name in figures.comparison_figure_names(comparison)
    ]
    if len(best := about.best_fits(comparison)) > 1:
        drawn += [
            (title, _embedded(figures.figure(name, best[0], others=best[1:])))
            for name, title in about.OVERLAID.items()
        ]
    return _Section("Comparison", drawn, comparison_tables(comparison))


def report(subject: Subject) -> str:
    fits, (label, leading) = about.named_fits(subject), about.leading_fit(subject)
    tables = [*fit_tables.posterior_tables(fits), *filter(None, [criteria_table(fits)])]
    if isinstance(subject, Result):
        sections = [*_fit_sections(label, leading, ""), _Section("Tables", [], tables)]
    else:
        tables.insert(0, fit_tables.model_table(fits))
        sections = [_comparison_section(subject), _Section("The models", [], tables)]
        sections += _fit_sections(label, leading, f" of model {label}")
    environment = Environment(loader=PackageLoader("scalerel.exports"), autoescape=True)
    environment.filters["prose"] = lambda sentence: Markup(prose(sentence).html)
    return environment.get_template("report.html").render(
        title=about.title(subject),
        warnings=about.warnings(subject),
        opening=summaries.opening(subject),
        verdict=getattr(subject, "verdict", ""),
        notes=about.notes(subject),
        sections=sections,
        methods=methods.paragraphs(subject),
        references=methods.references(subject),
        repeated=f"model {label}",
        request=json.dumps(request_fields(leading.request), indent=2, ensure_ascii=False),
        table_style=summaries.table_style(),
        config=PLOTLY_CONFIG,
        plotly=get_plotlyjs(),
    )
