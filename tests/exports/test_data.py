"""Data files, read back with the programs that astronomers use."""

import csv
import io
import json

import numpy as np
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import Table
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from scalerel.exports import comparison_exports, excluded_csv, fit_exports
from scalerel.figures.typeset import one_line
from scalerel.request import FitRequest
from scalerel.result import ExcludedRow, Result
from tests.exports.fitted import ODD_FILE, ODD_NAMES

KINDS = ("ecsv", "fits", "csv")


def csv_rows(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def read(exports, name, kind="ecsv"):
    content = exports[name if kind == "ecsv" else f"{name}_{kind}"].build()
    if kind == "fits":
        with fits.open(io.BytesIO(content)) as file:
            file.verify("exception")
        return Table.read(io.BytesIO(content), format="fits", unit_parse_strict="silent")
    table = Table.read(content.decode("utf-8-sig").splitlines(), format=f"ascii.{kind}")
    for heading in table.colnames if kind == "csv" else ():
        column, _, unit = heading.removesuffix("]").partition(" [")
        table.rename_column(heading, column)
        table[column].unit = unit or None
    return table


@pytest.mark.parametrize("kind", KINDS)
def test_tables_keep_every_digit_and_their_units(broken, kind):
    draws, covariance, objects, curve = (
        read(fit_exports(broken), name, kind)
        for name in ("draws", "covariance", "objects", "curve")
    )
    for name, values in broken.draws.items():
        assert_array_equal(draws[name], values[draws["chain"], draws["draw"]])
    assert len(draws) == broken.sampler.draws
    assert draws["T_break"].unit == objects["x_mode"].unit == curve["x"].unit == units.keV
    for column in (draws["normalisation"], objects["y_sd"], curve["low95"]):
        assert column.unit == units.erg / units.s
    assert str(draws["sigma"].unit) == "dex"

    names = list(covariance["parameter"])
    assert set(names) == set(broken.parameters)
    assert_allclose([covariance[name] for name in names], np.cov([draws[name] for name in names]))
    assert list(objects["name"]) == broken.objects["name"].tolist()
    for name in ("row", "z", "x", "y", "x_mode", "x_mean", "x_sd", "y_mode", "y_mean", "y_sd"):
        assert_array_equal(objects[name], broken.objects[name])
    for name in ("x", "median", "low68", "high95"):
        assert_array_equal(curve[name], broken.curve[name])
    assert_array_equal([curve["scatter_low_z"], curve["scatter_high_z"]], broken.curve["scatter"])


def test_logarithms_have_logarithmic_units(censored):
    objects = read(fit_exports(censored), "objects")
    assert objects["y"].unit == units.dex(units.solMass)
    assert objects["x"].unit == units.dex(units.km / units.s)
    assert objects["y_sd"].unit == units.dex
    assert objects["upper_limit"].sum() == 49


def test_ecsv_holds_the_request_that_repeats_the_fit(odd):
    table = read(fit_exports(odd), "objects")
    assert FitRequest.parse(json.loads(table.meta["request"])) == odd.request
    assert (table.meta["source"], table.meta["sha256"]) == (ODD_FILE, odd.source.sha256)
    assert list(table["name"]) == odd.objects["name"].tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_a_comparison_stacks_its_models(comparison, straight, broken, kind):
    exports = comparison_exports(comparison)
    draws = read(exports, "draws", kind)
    is_broken = np.array(draws["model"]).astype(str) == "7"
    assert_array_equal(draws["beta"][~is_broken], straight.draws["beta"].ravel())
    assert_array_equal(draws["T_break"][is_broken], broken.draws["T_break"].ravel())
    assert_array_equal(draws["T_break"].mask, ~is_broken)
    table = read(exports, "table", kind)
    assert list(table["rank"]) == [1, 2]
    assert list(table["waic_difference_se"]) == [row.waic.difference_se for row in comparison.table]


def test_arviz_opens_the_draws(broken, tmp_path):
    import arviz

    (tmp_path / "posterior.nc").write_bytes(fit_exports(broken)["arviz"].build())
    opened = arviz.from_netcdf(tmp_path / "posterior.nc")
    assert opened.posterior["beta"].dims == ("chain", "draw")
    assert_array_equal(opened.posterior["T_break"], broken.draws["T_break"])
    r_hat = float(arviz.rhat(opened, var_names=["beta"])["beta"])
    assert r_hat == pytest.approx(broken.parameters["beta"].r_hat, abs=1e-3)


def test_every_file_says_that_data_are_simulated_and_how_they_were_selected(odd):
    for name, export in fit_exports(odd).items():
        assert export.filename.replace(".", "").isalpha()
        if name in ("summary", "result"):
            load = Result.unpack if name == "result" else Result.model_validate_json
            result = load(export.build())
            assert result.source.simulated
            assert result.selection == odd.selection
        elif not name.endswith("_pdf"):
            content = export.build()
            assert b"SIMULATED DATA" in content, name
            assert b"Selection: " in content, name


def test_names_are_no_formulas_in_a_spreadsheet(odd):
    for export in ("objects_csv", "excluded"):
        header, *rows = csv_rows(fit_exports(odd)[export].build())
        names = {row[header.index("name")] for row in rows}
        assert names == {"'" * (name[0] in "=@") + name for name in ODD_NAMES}


@given(st.lists(st.sampled_from(list('=+-@\t\r\n ,"')) | st.text(), max_size=6).map("".join))
def test_any_text_is_one_inert_cell(text):
    _, (row, name, reason) = csv_rows(excluded_csv([ExcludedRow(row=3, name=text, reason="why")]))
    assert (row, reason) == ("3", "why")
    assert name in (one_line(text), "'" + one_line(text))
    assert not name.lstrip().startswith(("=", "+", "-", "@"))
