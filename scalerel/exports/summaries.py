"""Short summaries, for a terminal and for a notebook."""

import textwrap
from importlib import resources

from scalerel.exports import subject as about
from scalerel.exports.comparison_tables import comparison_tables, criteria_table
from scalerel.exports.fit_tables import excluded_summary, parameter_table, short_table
from scalerel.exports.subject import Subject
from scalerel.exports.tables import Table
from scalerel.figures.typeset import escape, one_line, prose
from scalerel.result import Result

TERMINAL_WIDTH = 100


def table_style() -> str:
    return (resources.files("scalerel.exports") / "templates" / "tables.css").read_text("utf-8")


def opening(subject: Subject) -> list[str]:
    """The sentences above the tables."""
    fit = about.leading_fit(subject)[1]
    model = [f"{fit.description}: {fit.equation}"] * isinstance(subject, Result)
    left_out = [excluded_summary(fit)] if fit.excluded else []
    return [*model, f"{fit.n:,} objects. {about.selection(subject)}", *left_out]


def _content(subject: Subject) -> tuple[list[Table], list[str]]:
    """The tables, and the sentences below them."""
    if isinstance(subject, Result):
        tables = [parameter_table(subject), criteria_table(about.named_fits(subject))]
        return list(filter(None, tables)), about.notes(subject)
    tables = [short_table(about.named_fits(subject)), *comparison_tables(subject)]
    return list(filter(None, tables)), [subject.verdict, *about.notes(subject)]


def text_blocks(above: list[str], tables: list[Table], below: list[str]) -> str:
    def wrapped(sentences: list[str]) -> str:
        fill = textwrap.TextWrapper(TERMINAL_WIDTH, subsequent_indent="  ").fill
        return "\n".join(fill(one_line(sentence)) for sentence in sentences)

    middle = [f"{one_line(table.title)}\n{table.text()}" for table in tables]
    return "\n\n".join(filter(None, [wrapped(above), *middle, wrapped(below)]))


def text_summary(subject: Subject) -> str:
    above = [about.title(subject), *about.warnings(subject), *opening(subject)]
    return text_blocks(above, *_content(subject))


def html_summary(subject: Subject) -> str:
    tables, closing = _content(subject)
    parts = [f"<h4>{escape(about.title(subject))}</h4>"]
    parts += [f'<p class="warning">{escape(text)}</p>' for text in about.warnings(subject)]
    parts += [f"<p>{prose(sentence).html}</p>" for sentence in opening(subject)]
    parts += [f"<p><b>{escape(table.title)}</b></p>{table.html()}" for table in tables]
    parts += [f"<p>{prose(sentence).html}</p>" for sentence in closing]
    # The two classes keep a notebook's MathJax away from dollar signs in users' text.
    classes = "scalerel tex2jax_ignore mathjax_ignore"
    return f'<style>{table_style()}</style><div class="{classes}">{"".join(parts)}</div>'
