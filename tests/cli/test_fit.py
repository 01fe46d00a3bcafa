"""`scalerel fit`: what it prints, what it writes and how it exits."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from astropy.table import Table

from scalerel.figures import FIT_FIGURES
from tests.browser.driving import find_chromium
from tests.exports.fitted import GILES, GILES_COLUMNS

SUMMARIES = {"median", "interval68", "interval95", "mean", "sd", "skewness"}
DIAGNOSTICS = {"r_hat", "ess_bulk", "ess_tail"}


@pytest.fixture
def giles(shared, tmp_path):
    """The arguments for the real catalogue above 1 keV."""
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"columns": GILES_COLUMNS, "selection": {"x_min": 1.0}}))
    return shared / GILES, "--spec", spec


def test_json_is_the_librarys_result_and_out_has_every_export(run, giles, straight):
    if not find_chromium():
        pytest.skip("Chromium is not installed")
    done = run("fit", *giles, "--json", "--out", "out")
    (fit,), (row,) = done.json()["fits"], done.json()["table"]
    assert (fit["model"], fit["n"], fit["converged"]) == ("0", 149, True)
    assert len(fit["excluded"]) == 1
    assert set(fit["parameters"]) == {"alpha", "beta", "sigma", "mu", "sigma_mu", "gamma_mu"}
    assert set(fit["parameters"]["beta"]) >= SUMMARIES | DIAGNOSTICS
    assert fit == straight.model_dump(mode="json")
    assert (row["model"], row["group"], row["rank"]) == ("0", "joint", 1)
    assert "% sampling" in done.err
    assert "Left out, 1 of 150 rows" in done.err

    written = {path.relative_to("out").as_posix() for path in Path("out").rglob("*.*")}
    tables = ("draws", "covariance", "objects", "curve")
    assert written == {
        *(f"{name}.{kind}" for name in tables for kind in ("ecsv", "fits", "csv")),
        *(f"figures/{name}.pdf" for name in FIT_FIGURES),
        *("report.html", "tables.tex", "posterior.nc", "excluded.csv", "result.json", "result.npz"),
    }
    assert len(Table.read("out/objects.ecsv")) == 149


def test_processes_give_the_same_comparison_and_print_only_json(giles, comparison):
    spec = json.loads(giles[2].read_text()) | {"criteria": ["waic"]}
    arguments = ["fit", giles[0], "--spec", "-", "--models", "0,7", "--jobs", "2", "--json"]
    command = [Path(sys.executable).with_name("scalerel"), *arguments]
    done = subprocess.run(command, input=json.dumps(spec), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
    printed = json.loads(done.stdout)
    for fit, expected in zip(printed["fits"], comparison.fits[:2], strict=True):
        assert fit["parameters"] == expected.model_dump(mode="json")["parameters"]
    assert [row["waic"] for row in printed["table"]] == [
        row.waic.model_dump() for row in comparison.table
    ]


def test_an_unconverged_fit_is_delivered_unranked_and_exits_with_3(run, giles):
    too_short = "--set", 'sampling={"draws": 400, "budget": 1}', "--set", 'criteria=["waic"]'
    done = run("fit", *giles, *too_short, "--json", "--quiet", "--out", "out", "--images", "none")
    printed = done.json(status=3)
    assert printed["fits"][0]["converged"] is False
    assert printed["table"][0]["rank"] is None
    assert "did not converge" in done.err
    assert "% sampling" not in done.err
    assert "NOT CONVERGED" in Path("out/tables.tex").read_text()


def test_a_simulated_catalogue_is_fitted_without_a_spec_and_labelled(run):
    assert run("simulate", "mock.csv", "--n", 149, "--seed", 3).status == 0
    done = run("fit", "mock.csv", "--t-min", 1, "--set", "criteria=[]")
    assert done.status == 0, done.err
    assert "SIMULATED DATA" in done.out
    assert "149 objects" in done.out


def test_chance_counts_its_mocks_and_checks_the_catalogue(run, shared, saved, straight):
    flags = "--against", "7", "--mocks", 2, "--jobs", 1, "--out", "out", "--images", "none"
    done = run("chance", saved(straight), shared / GILES, *flags)
    assert done.status == 0, done.err
    campaign = json.loads(Path("out/campaign.json").read_text())
    assert campaign["converged"] + campaign["unconverged"] == 2
    assert set(campaign["parameters"]) == set(straight.parameters)
    assert f"{campaign['chance']['waic']['as_strong']} of {campaign['converged']}" in done.out
    assert campaign["verdict"] in " ".join(done.out.split())

    other = shared / "data/efeds-liu2022.csv"
    assert "not the table that was fitted" in run("chance", saved(straight), other).refusal()
