"""The tables as a LaTeX document. Each can be pasted into a paper, and needs no package."""

from dataclasses import replace

from scalerel.exports import subject as about
from scalerel.exports.comparison_tables import comparison_tables, criteria_table
from scalerel.exports.fit_tables import object_table, posterior_tables
from scalerel.exports.subject import Subject
from scalerel.exports.tables import Table
from scalerel.figures.typeset import prose, words
from scalerel.result import Result

ROWS_ON_A_PAGE = 36
_PREAMBLE = r"""\documentclass[a4paper,10pt]{article}
\usepackage[margin=14mm,bottom=22mm]{geometry}
\begin{document}"""


def _floats(table: Table, statement: str) -> list[str]:
    """One float, or as many as the table needs to fit on pages."""
    pieces = [
        replace(part, rows=part.rows[start : start + ROWS_ON_A_PAGE])
        for part in table.parts()
        for start in range(0, len(part.rows), ROWS_ON_A_PAGE)
    ]
    floats: list[list[Table]] = []
    for piece in pieces:
        if (
            not floats
            or sum(len(p.rows) + 2 for p in floats[-1]) + len(piece.rows) > ROWS_ON_A_PAGE
        ):
            floats.append([])
        floats[-1].append(piece)
    lines = []
    for index, group in enumerate(floats):
        caption = words(f"{table.title}, continued.") if index else table.caption
        lines += ["", r"\begin{table*}[!htp]", r"\centering\footnotesize"]
        lines.append(rf"\caption{{{(caption + ' ' + prose(statement)).latex}}}")
        lines += [rf"\label{{tab:{table.name}}}"] * (index == 0)
        lines.append(r"\renewcommand{\arraystretch}{1.45}")
        for piece in group:
            lines += [r"\medskip", *piece.tabular(), ""]
        lines.append(r"\end{table*}")
        # LaTeX holds only so many floats at a time.
        lines += [r"\clearpage"] * (index % 8 == 7)
    return lines


def document(subject: Subject) -> str:
    fits = about.named_fits(subject)
    tables = [
        *posterior_tables(fits),
        criteria_table(fits),
        object_table(*about.leading_fit(subject)),
    ]
    lines = [_PREAMBLE, rf"\section*{{{words(about.title(subject)).latex}}}"]
    if not isinstance(subject, Result):
        tables += comparison_tables(subject)
        lines.append(prose(subject.verdict).latex)
    for table in filter(None, tables):
        lines += _floats(table, about.statement(subject))
    return "\n".join([*lines, "", r"\end{document}", ""])
