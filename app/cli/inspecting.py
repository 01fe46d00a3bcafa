"""The command that shows how a catalogue would be read."""

import json
from argparse import Namespace

from scalerel import catalogue
from scalerel.app.cli.inputs import read_catalogue
from scalerel.app.cli.output import printable
from scalerel.exports.tables import Table
from scalerel.figures.labels import SIMULATED
from scalerel.figures.typeset import Text

LONGEST_CELL = 48


def _columns(found: catalogue.Inspection) -> Table:
    first = found.head[0] if found.head else [""] * len(found.fields)
    rows = [
        [
            field.name,
            "number" if field.numeric else "text",
            field.unit,
            value[:LONGEST_CELL],
            f"{field.missing:,}",
            field.description[:LONGEST_CELL],
        ]
        for field, value in zip(found.fields, first, strict=True)
    ]
    header = ["Column", "Kind", "Unit", "First row", "Missing", "Description"]
    return Table("columns", "Columns", Text(), header, rows, keys=4, words=(5,))


def inspect(options: Namespace) -> None:
    found = catalogue.inspect(read_catalogue(options))
    if options.json:
        print(found.model_dump_json(ensure_ascii=True))
        return
    lines = [f"{found.name}: {found.format}, {found.rows:,} rows, {len(found.fields):,} columns"]
    lines += [SIMULATED] * found.simulated
    if found.tables:
        lines.append(f"Table {found.table}, of {', '.join(found.tables)}. --table picks another.")
    lines += ["", _columns(found).text()]
    if found.columns:
        mapping = {"columns": found.columns.model_dump(exclude_defaults=True)}
        lines += ["", "Proposed mapping, as a spec:", json.dumps(mapping, indent=2)]
    for question in found.questions:
        lines += ["", f"Question: {question.message}"]
        lines += [f"  - {choice.label}" for choice in question.choices]
    if found.questions:
        lines += ["", "`scalerel fit FILE --accept` takes the first answer to each question."]
    if found.problems:
        lines += ["", "Problems:", *(f"  - {problem}" for problem in found.problems)]
    print(printable("\n".join(lines)))
