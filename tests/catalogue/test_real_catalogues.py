import json

import numpy as np
import pytest

from scalerel.catalogue import inspect, preview, read, resolve_columns
from scalerel.errors import InputError
from scalerel.request import FitRequest
from tests.catalogue.samples import measured

ROWS = {
    "accept.csv": 241,
    "btfr-lelli2019.dat": 153,
    "efeds-liu2022.csv": 542,
    "migkas2020-vizier.tsv": 313,
    "msigma-vandenbosch2016.fits": 294,
    "rexcess-pratt2009.tex": 31,
    "xcs-dr1.fits": 503,
    "xcs-sdss-giles2022.csv": 150,
    "formats/dust_ext_detail.tbl": 25,
    "formats/kang2010.xml": 50,
    "formats/tev-000106-sed.ecsv": 28,
}


def offsets(name, minus, plus):
    return {"value": name, "minus": name + minus, "plus": name + plus}


def bounds(name):
    return {"value": name, "lower": f"{name}_L", "upper": f"{name}_U"}


# The axes, the unit of y, and what is asked.
PROPOSALS = {
    "accept.csv": (
        {"value": "Tx", "error": "Tx_err"},
        {"value": "Lbol", "error": "Lbol_err"},
        "1e44 erg/s",
        ["x.error", "y.error"],
    ),
    "efeds-liu2022.csv": (bounds("T_500kpc"), bounds("Lbol_500kpc"), "erg/s", ["x", "y"]),
    "migkas2020-vizier.tsv": (
        {"value": "T", "minus": "e_T", "plus": "E_T"},
        {"value": "LX", "error": "e_LX", "percent": True},
        "1e44 erg/s",
        ["y.unit"],
    ),
    "rexcess-pratt2009.tex": (
        offsets("col3", "_minus", "_plus"),
        offsets("col4", "_minus", "_plus"),
        "1e44 erg/s",
        ["z", "x", "y", "y.unit"],
    ),
    "xcs-dr1.fits": (
        offsets("temp", "_min", "_max"),
        offsets("L500", "_min", "_max"),
        "1e44 erg/s",
        ["y"],
    ),
    "xcs-sdss-giles2022.csv": (
        offsets("Tx", "-", "+"),
        offsets("Lx", "-", "+"),
        "1e44 erg/s",
        ["y", "y.unit"],
    ),
}


@pytest.mark.parametrize("name", ROWS)
def test_rows(shared, name):
    assert inspect(read(shared / "data" / name)).rows == ROWS[name]


def test_a_cds_table(shared):
    folder = shared / "data/formats/cds"
    table = read(folder / "table1.dat", readme=folder / "ReadMe")
    assert (table.rows, len(table.names)) == (15, 18)
    np.testing.assert_array_equal(table.numbers("Rmag")[:2], [np.nan, 12.94])


@pytest.mark.parametrize("name", PROPOSALS)
def test_one_confirmation_is_enough(shared, name):
    x, y, unit, asked = PROPOSALS[name]
    table = read(shared / "data" / name)
    assert [question.field for question in inspect(table).questions] == asked
    with pytest.raises(InputError) as refusal:
        resolve_columns(table, FitRequest())
    columns = resolve_columns(table, FitRequest.parse(refusal.value.request))
    assert columns.x.model_dump(exclude_defaults=True) == x | {"unit": "keV"}
    assert columns.y.model_dump(exclude_defaults=True) == y | {"unit": unit}


@pytest.mark.parametrize("name", ["xcs-dr1", "xcs-sdss-giles2022"])
def test_the_reference_requests(shared, name):
    reference = json.loads((shared / "reference" / f"{name}.json").read_text())
    table, request = (
        read(shared / "data" / reference["file"]),
        FitRequest.parse(reference["request"]),
    )
    assert resolve_columns(table, request) == request.columns
    assert preview(table, request).used == reference["n"]


def test_black_holes_with_their_limits(shared):
    found = measured(
        shared / "data/msigma-vandenbosch2016.fits",
        relation="custom",
        columns={
            "x": {"value": "SIG", "error": "DSIG", "log": True},
            "y": {"value": "MBH", "error": "DMBH", "log": True, "upper_limit": "UPPERLIMIT"},
        },
        filters=[{"column": "SELECTED", "op": "==", "value": 1}],
    )
    assert (len(found.row), found.upper_limit.sum(), np.sum(found.y.value == 0)) == (230, 49, 5)


def test_zero_velocities_are_left_out(shared):
    path = shared / "data/btfr-lelli2019.dat"
    columns = {
        "x": {"value": "col6", "error": "col7"},
        "y": {"value": "col2", "error": "col3", "log": True},
    }
    velocity = np.loadtxt(path, usecols=5)
    found = measured(path, relation="custom", columns=columns)
    assert found.x.value.tolist() == velocity[velocity > 0].tolist()


def test_the_papers_table_as_pasted(shared):
    lines = (shared / "paper.txt").read_text().splitlines()
    start = next(i for i, line in enumerate(lines) if line.startswith("Table 1:"))
    found = measured("\n".join(lines[start : start + 13]))
    first = lines[start + 3].split("\t")
    assert len(found.row) == 10
    assert found.name[0].split()[-1] in first[0]
    assert f"{found.x.value[0]}\\,_{{-{found.x.minus[0]}}}^{{+{found.x.plus[0]}}}" in first[2]
    assert f"${found.y.value[0] / 1e44:.2f}\\," in first[3]
