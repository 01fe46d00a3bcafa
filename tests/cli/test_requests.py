"""From flags and specs to a request or a refusal. Nothing is fitted here."""

import json
from pathlib import Path

import pytest

import scalerel
from scalerel.app.cli.parser import build_parser
from scalerel.app.cli.spec import build_request
from scalerel.request import MODELS, FitRequest
from tests.exports.fitted import GILES, GILES_COLUMNS


@pytest.fixture
def request_of(shared):
    def build(name, *flags):
        options = build_parser().parse_args(["fit", str(shared / name), *map(str, flags)])
        return build_request(scalerel.read(options.file), options)

    return build


def write(name, text):
    Path(name).write_text(text)
    return name


def test_flags_override_the_spec(request_of, tmp_path):
    spec = {"model": "3", "seed": 1, "selection": {"x_min": 1, "x_max": 9}}
    spec |= {"columns": GILES_COLUMNS, "filters": [{"column": "z", "op": ">", "value": 0.1}]}
    path = write(tmp_path / "spec.json", json.dumps(spec))
    assert request_of(GILES, "--spec", path) == FitRequest.parse(spec)

    flags = ["--models", "1U", "--t-min", 2, "--filter", "z <= 0.3", "--seed", 0]
    flags += ["--flux-limit", 1e-14, "--flux-band", "same", "--set", "priors.gamma=0.5"]
    request = request_of(GILES, "--spec", path, *flags)
    assert (request.model, request.seed, request.priors) == ("1u", 0, {"gamma": 0.5})
    assert (request.selection.x_min, request.selection.x_max) == (2, 9)
    assert request.selection.flux_limit.value == 1e-14
    assert [(rule.op, rule.value) for rule in request.filters] == [(">", 0.1), ("<=", 0.3)]


def test_models_splits_and_the_papers_analysis(request_of):
    assert request_of(GILES, "--accept").model == "0"
    assert request_of(GILES, "--accept", "--models", "0,3,7").models == ["0", "3", "7"]
    assert request_of(GILES, "--accept", "--models", "all").models == list(MODELS)
    assert request_of(GILES, "--accept", "--paper").paper
    split = request_of(GILES, "--accept", "--split-by", "z", "--split-at", "0.2,0.3")
    assert (split.models, split.split.column, split.split.at) == (["0"], "z", [0.2, 0.3])


def test_an_ambiguous_file_is_answered_with_choices_and_a_spec_that_works(run, request_of, shared):
    message = run("fit", shared / GILES).refusal()
    assert "2. y: Lx52" in message
    spec = write("spec.json", message[message.index("{") :])
    assert request_of(GILES, "--spec", spec).columns == request_of(GILES, "--accept").columns


def test_every_choice_keeps_the_number_that_was_shown(run, request_of, shared):
    name = "data/rexcess-pratt2009.tex"
    lines = run("fit", shared / name).refusal().splitlines()
    flags = [
        f"--choose={line.partition('.')[0].strip()}"
        for line in lines
        if "x: col5" in line or "y: col6" in line
    ]
    columns = request_of(name, *flags).columns
    assert (columns.z, columns.x.value, columns.y.value) == ("col2", "col5", "col6")
    assert (columns.x.minus, columns.y.plus) == ("col5_minus", "col6_plus")
    assert columns.y.unit == "1e44 erg/s"


def test_a_wrong_unit_in_the_file_is_queried(run, request_of, shared):
    name = "data/migkas2020-vizier.tsv"
    assert "below known L–T relations" in run("fit", shared / name).refusal()
    assert request_of(name, "--accept").columns.y.unit == "1e44 erg/s"


def test_accept_does_not_overrule_a_unit_that_was_set(run, request_of, shared):
    columns = request_of(GILES, "--accept", "--set", "columns.band=bolometric").columns
    assert (columns.y.value, columns.band) == ("Lx", "bolometric")
    message = run("fit", shared / GILES, "--accept", "--set", "columns.y.unit=1e40 erg/s").refusal()
    assert "below known L–T relations" in message
    assert "--accept" not in message


def test_a_refusal_names_the_column_the_row_and_the_cure(run, shared):
    columns = GILES_COLUMNS | {"x": {"value": "XCS_NAME", "unit": "keV"}}
    spec = write("spec.json", json.dumps({"columns": columns}))
    message = run("fit", shared / GILES, "--spec", spec, "--json").refusal()
    for words in ('"XCS_NAME"', "row 1", "Pick another column", "Tx"):
        assert words in message


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--models", "9"], "'7'"),
        (["--set", "selecton.x_min=1"], "selecton: no such field"),
        (["--filter", "richnes>20"], "richness"),
        (["--filter", "z"], "is no rule"),
        (["--t-min", "3", "--t-max", "2"], "x_min must be below x_max"),
        (["--t-min", "50"], "rows"),
        (["--flux-limit", "1e-14"], "--flux-band same"),
        (["--completeness", "table.csv"], "--completeness-of"),
        (["--choose", "99"], "no choice 99"),
        (["--choose", "1", "--choose", "2"], "answer one question"),
        (["--spec", "absent.json"], "absent.json: No such file"),
        (["--spec", "broken.json"], "line 1 column"),
        (["--out", "broken.json/results"], "Cannot write in"),
        (["--images", "gif"], "pdf, svg and png"),
        (["--seed", "-1"], "whole number"),
    ],
)
def test_bad_input_exits_with_2_and_says_why(run, shared, flags, words):
    write("broken.json", "{model: 3}")
    assert words in run("fit", shared / GILES, "--accept", "--json", *flags).refusal()


@pytest.mark.parametrize("command", ["fit", "inspect", "compare"])
def test_a_missing_or_wrong_file_is_refused(run, command):
    assert "absent.csv" in run(command, "absent.csv").refusal()
    Path("empty.csv").touch()
    assert "empty" in run(command, "empty.csv").refusal()
