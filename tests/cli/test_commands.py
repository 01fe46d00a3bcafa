"""The commands that fit nothing."""

import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM

import scalerel
from scalerel import exports
from tests.exports.fitted import changed

_HELP = """
import sys

before = set(sys.modules)
from scalerel.app.cli import main

try:
    main(["--help"])
finally:
    loaded = {name.partition(".")[0] for name in set(sys.modules) - before}
    print(sorted(loaded - sys.stdlib_module_names), file=sys.stderr)
"""


def test_help_loads_only_the_standard_library():
    done = subprocess.run([sys.executable, "-c", _HELP], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "['scalerel']\n")
    for command in ("serve", "worker", "inspect", "fit", "simulate"):
        assert command in done.stdout


def test_the_manual_names_every_command_and_flag(run):
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text("utf-8")
    commands = re.findall(r"^    (\w+) ", run("--help").out, re.M)
    assert len(commands) > 5
    flags = {flag for c in commands for flag in re.findall(r"--[a-z-]+", run(c, "--help").out)}
    assert all(f"scalerel {command}" in manual for command in commands)
    assert flags == set(re.findall(r"--[a-z][a-z-]*", manual))


def test_inspect_shows_columns_mapping_and_questions(run, shared):
    path = shared / "data/migkas2020-vizier.tsv"
    found = run("inspect", path, "--json").json()
    assert found["rows"] == 313
    assert (found["columns"]["x"]["minus"], found["columns"]["y"]["percent"]) == ("e_T", True)
    text = run("inspect", path).out
    assert "313 rows" in text
    assert found["questions"][0]["message"] in text


def test_a_files_text_does_not_steer_the_terminal(run):
    Path("names.csv").write_text("name,z\n" + "A\x1b[2J,0.1\n" * 300)
    done = run("inspect", "names.csv")
    assert "\x1b" not in done.out + done.err


@pytest.mark.parametrize("suffix", ["csv", "tsv", "ecsv", "fits", "vot"])
def test_simulate_writes_a_labelled_catalogue_that_needs_no_spec(run, suffix):
    assert run("simulate", f"mock.{suffix}", "--n", 40, "--seed", 2).status == 0
    catalogue = scalerel.read(f"mock.{suffix}")
    assert catalogue.simulated
    assert np.array_equal(catalogue.numbers("T"), scalerel.simulate(40, seed=2)["T"])
    assert scalerel.check(catalogue, {}).columns.y.value == "L"
    assert "SIMULATED DATA" in run("inspect", f"mock.{suffix}").out


def test_simulate_replaces_only_its_own_files(run):
    Path("mine.csv").write_text("a,b\n1,2\n")
    assert "--force" in run("simulate", "mine.csv").refusal()
    assert Path("mine.csv").read_text() == "a,b\n1,2\n"
    assert run("simulate", "mine.csv", "--force").status == 0
    assert scalerel.read("mine.csv").rows == 353
    assert "beta = 2.5" in run("simulate", "mine.csv", "--set", "beta=2.5").err
    assert "no parameter 'slope'" in run("simulate", "mine.csv", "--set", "slope=2").refusal()


def test_a_saved_comparison_is_found_again(run, comparison):
    exports.save(comparison, "all", [])
    assert run("compare", "all", "--json").json() == comparison.model_dump(mode="json")
    assert Path("all/fits/01-model-7/report.html").exists()
    assert "all/fits/01-model-7" in run("predict", "all", "--x", 3).refusal()


def test_compare_refuses_different_samples_and_marks_unconverged_fits(run, saved, comparison):
    straight, broken, cool, _ = comparison.fits
    whole = changed(cool, request=cool.request.model_copy(update={"subsample": None}))
    assert "cannot be compared" in run("compare", saved(straight), saved(whole)).refusal()
    done = run("compare", saved(straight), saved(changed(broken, converged=False)))
    assert done.status == 3
    assert "7 (not converged)" in done.out


def test_export_draws_the_overlays_asked_for(run, saved, straight, monkeypatch):
    def as_json(jobs):
        return [figure.to_json().encode() for figure, _ in jobs]

    monkeypatch.setattr(exports.images, "render", as_json)
    done = run("export", saved(straight), "--out", "out", "--images", "svg", "--published")
    assert done.status == 0, done.err
    relation = Path("out/figures/relation.svg").read_text("utf-8")
    assert "Ebrahimpour" in relation
    assert "Self-similar" not in relation


def test_predict_one_value_or_a_table(run, saved, straight):
    path, parameters = saved(straight), straight.parameters
    (one,) = run("predict", path, "--x", 5, "--z", 0.2, "--json").json()["objects"]
    expected = parameters["alpha"].median + np.log10(FlatLambdaCDM(70, 0.27).efunc(0.2))
    assert np.log10(one["median"]) == pytest.approx(expected, abs=0.01)
    width = np.log10(one["interval68"][1] / one["median"])
    assert width == pytest.approx(parameters["sigma"].median, abs=0.02)

    Path("new.csv").write_text("name,T [keV],z\nA,2,0.1\nB,5,0.2\n")
    assert run("predict", path, "--x-table", "new.csv", "--json").json()["objects"][1] == one
    text = run("predict", path, "--y", "4e44", "--error", "3e43,5e43", "--z", 0.2).out
    assert re.search(r"1 +0\.2 +4 × 10\^44 +4\.\d+ \+", text)
    assert "redshift" in run("predict", path, "--x", 5).refusal()
