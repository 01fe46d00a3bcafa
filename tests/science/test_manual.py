"""The manual's examples work as they stand."""

import json
import re
from pathlib import Path

import pytest

import scalerel

DOCS = Path(__file__).parents[2] / "docs"


def first_block(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text(), re.S)[1]


@pytest.mark.parametrize(("page", "slope"), [("python.md", "3.1"), ("peers.md", "2")])
def test_python_example(page, slope, capsys):
    exec(first_block(page, "python"), {})
    printed = re.search(r"^β +([\d.]+)", capsys.readouterr().out, re.M)[1]
    assert float(printed) == pytest.approx(float(slope), abs=0.3)


def test_example_request():
    request = json.loads(first_block("requests.md", "json"))
    catalogue = scalerel.read(scalerel.simulate())
    assert scalerel.check(catalogue, request).priors["gamma_sigma"] == 0
    planned = scalerel.plan(catalogue, request | {"models": ["0", "3"]})
    assert [(fit.model, fit.options.break_scatter) for fit in planned] == [
        ("0", False),
        ("3", True),
    ]
