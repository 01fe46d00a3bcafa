"""Files with several tables or a ReadMe, and files that are refused."""

import gzip
import hashlib
import io
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from astropy import units
from astropy.io import fits
from astropy.table import MaskedColumn, QTable, Table
from hypothesis import given, settings
from hypothesis import strategies as st

from scalerel import catalogue
from scalerel.errors import InputError, TooLargeError
from tests.catalogue import samples
from tests.catalogue.samples import measured, read

TABLE = samples.as_table(samples.draw())
RULE = "-" * 80
README = f"""File Summary:
{RULE}
table1.dat     27        3   Clusters
refs.dat        9        2   References
{RULE}

Byte-by-byte Description of file: refs.dat
{RULE}
   Bytes Format Units   Label     Explanations
{RULE}
   1-  2  I2    ---     Ref       Number
   4-  9  A6    ---     Aut       Author
{RULE}

Byte-by-byte Description of file: table1.dat
{RULE}
   Bytes Format Units   Label     Explanations
{RULE}
   1-  4  A4    ---     Name      Cluster name
   6-  9  F4.2  ---     z         Redshift
  11- 13  F3.1  keV     kT        ?=0 Temperature
  15- 17  F3.1  keV   e_kT        Error on kT
      18  A1    ---   l_LX        Limit flag on LX
  19- 23  F5.2  [10-7W] LX        Luminosity in the 0.1-2.4keV band,
                                   core-excised
  25- 28  F4.2  [10-7W] e_LX      ? Error on LX
{RULE}
(End)
"""
ROWS = "A 12 0.10 3.0 0.2 44.00 0.05\nA 13 0.20 0.0 0.0 44.50 0.05\nA 14 0.30 5.0 0.3<44.40\n"


def fits_file(*hdus):
    stream = io.BytesIO()
    fits.HDUList([fits.PrimaryHDU(), *hdus]).writeto(stream)
    return stream.getvalue()


def votable(table):
    return f'<?xml version="1.0"?><VOTABLE><RESOURCE>{table}</RESOURCE></VOTABLE>'


def zipped(name, blocks):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "")
        with archive.open(name, "w") as member:
            member.writelines(blocks)
    return stream.getvalue()


@pytest.mark.parametrize("name", ["table1.dat", "renamed.txt"])
def test_a_cds_table_with_its_readme(name):
    table = read(ROWS, name=name, readme=README.encode())
    found = measured(table)
    assert samples.reasons(found) == {2: "kT is missing"}
    assert (found.y.log, found.y.value.tolist()) == (True, [44.0, 44.4])
    assert found.upper_limit.tolist() == [False, True]
    columns = catalogue.inspect(table).columns
    assert (columns.band, columns.core_excised) == ("0.1-2.4 keV", True)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(ROWS[:58], "gives 3 rows"), (ROWS[:-3], "cut short"), (" " + ROWS, "Row 1 does not fit")],
)
def test_a_cds_table_that_is_not_as_described(rows, cause):
    with pytest.raises(InputError, match=cause):
        read(rows, name="table1.dat", readme=README.encode())


@pytest.mark.parametrize("kind", ["fits", "xlsx", "latex", "vizier"])
def test_the_table_of_clusters_is_picked_among_several(kind):
    log = Table({"obs": ["a", "b"], "exposure": [10.5, 20.5]})
    if kind == "fits":
        data = fits_file(fits.table_to_hdu(log), fits.BinTableHDU(TABLE, name="CLUSTERS"))
    elif kind == "xlsx":
        data = samples.workbook(
            **{n: [t.colnames, *t.iterrows()] for n, t in (("a", log), ("b", TABLE))}
        )
    else:
        data = samples.WRITERS[kind](log) + b"\n" + samples.WRITERS[kind](TABLE)
    table = read(data)
    assert (table.rows, table.table) == (12, table.tables[1])
    assert "2 tables" in catalogue.inspect(table).problems[0]
    assert read(data, table=1).rows == read(data, table=table.tables[0].lower()).rows == 2
    with pytest.raises(InputError, match="no table") as refusal:
        read(data, table=3)
    assert refusal.value.choices == table.tables


def test_fits_nulls_single_precision_and_vectors():
    columns = [
        fits.Column("n", "J", null=7, array=[7, 3]),
        fits.Column("T", "E", array=[1.1, np.nan]),
        fits.Column("err", "2D", array=[[0.1, 0.2], [0.3, 0.4]]),
        fits.Column("spectrum", "50D", array=np.ones((2, 50))),
        fits.Column("ul", "L", array=[True, False]),
    ]
    table = read(fits_file(fits.BinTableHDU.from_columns(columns)))
    assert table.names == ["n", "T", "err_1", "err_2", "ul"]
    found = [table.numbers(name) for name in table.names]
    np.testing.assert_array_equal(
        found, [[np.nan, 3], [1.1, np.nan], [0.1, 0.3], [0.2, 0.4], [1, 0]]
    )


def test_a_blank_in_an_ascii_fits_table_is_missing():
    data = fits_file(fits.TableHDU.from_columns([fits.Column("n", "I4", array=[1234, 5678])]))
    np.testing.assert_array_equal(read(data.replace(b"5678", b"    ")).numbers("n"), [1234, np.nan])


def test_per_cent_as_a_cell_format():
    book = openpyxl.Workbook()
    for row in (["z", "T", "dT", "L", "dL"], [0.1, 3, 0.2, 1e44, 0.05], [0.2, 5, 0.3, 3e44, 0.1]):
        book.active.append(row)
        book.active.cell(book.active.max_row, 5).number_format = "0.0%"
    book.save(stream := io.BytesIO())
    np.testing.assert_allclose(measured(stream.getvalue()).y.plus, [5e42, 3e43])


def test_a_csv_file_in_one_column_of_a_workbook():
    data = samples.workbook(a=[["z,T"], ["0.1,3"], ["0.2,4"]])
    assert read(data).numbers("T").tolist() == [3, 4]


def test_tables_in_memory():
    masked = MaskedColumn([1.5, 2.5], mask=[False, True], unit="keV")
    table = read(QTable({"T": masked, "L": [44.0, 45.0] * units.dex("erg/s")}))
    np.testing.assert_array_equal(table.numbers("T"), [1.5, np.nan])
    assert catalogue.inspect(table).columns.y.log
    frame = pd.DataFrame({"n": pd.array([1, None]), "T": ["5 ± 1", None]}, index=["A", "B"])
    table = read(frame)
    assert (table.texts("index").tolist(), table.texts("n").tolist()) == (["A", "B"], ["1", ""])
    np.testing.assert_array_equal(table.numbers("T_plus"), [1, np.nan])
    assert table.sha256 == read(frame.copy()).sha256 != read(frame[::-1]).sha256


def test_a_path_gives_its_name_and_the_hash_of_its_own_bytes(tmp_path):
    data = samples.WRITERS["fits.gz"](TABLE)
    (path := tmp_path / "really-fits.csv").write_bytes(data)
    table = catalogue.read(str(path))
    assert (table.name, table.format) == ("really-fits.csv", "FITS")
    assert table.sha256 == hashlib.sha256(data).hexdigest()
    with pytest.raises(InputError, match="Cannot open"):
        catalogue.read(tmp_path / "absent.csv")


@pytest.mark.parametrize(
    "kind", ["fits", "fits.gz", "votable", "xlsx", "ecsv", "ipac", "latex", "mrt"]
)
def test_a_truncated_file_is_refused(kind):
    data = samples.WRITERS[kind](TABLE)
    with pytest.raises(InputError, match="cut short"):
        read(data[: 2 * 2880 + 500] if kind == "fits" else data[:-60])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7\n1 2 3", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Office"),
        (b"<!DOCTYPE html><html>404</html>", "web page"),
        (b'[{"z": 0.1, "T": 3}]', "JSON"),
        (bytes(range(256)), "binary"),
        (b"", "empty"),
        (fits_file(fits.ImageHDU(np.ones((3, 3)))), "no table"),
        (README.encode(), "This is a ReadMe"),
        ([1, 2], "A list is no catalogue"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_wrong_kind_of_file(data, cause):
    with pytest.raises(InputError, match=cause):
        read(data)


@settings(max_examples=150)
@given(
    st.sampled_from(list(samples.WRITERS)[:-2]),
    st.floats(0, 1),
    st.binary(max_size=4),
    st.integers(0, 30),
)
def test_damage_is_read_or_refused_but_never_crashes(kind, where, inserted, removed):
    data = samples.WRITERS[kind](TABLE[:4])
    at = int(where * len(data))
    try:
        report = catalogue.inspect(read(data[:at] + inserted + data[at + removed :]))
    except InputError as refusal:
        assert refusal.message
    else:
        assert report.rows and report.model_dump_json()


FIELD = '<FIELD name="a" datatype="double"/>'
TOO_LARGE = {
    "gzip": lambda: gzip.compress(bytes(2**20)) * 2000,
    "xlsx": lambda: zipped("xl/sharedStrings.xml", [bytes(2**20)] * 101),
    "xlsx rows": lambda: zipped("xl/worksheets/a.xml", [b"<row><c><v>1</v></c></row>" * 300_000]),
    "rows": lambda: b"a,b\n" + b"1,2\n" * 3_000_000,
    "columns": lambda: b"1," * 3_000_000,
    "empty rows": lambda: b"a,b\n1,2" + b"\n" * 4_000_000,
    "2001 columns": lambda: (b"1.5," * 2000 + b"1.5\n") * 1500,
    "fits rows": lambda: fits_file(fits.BinTableHDU(Table({"a": np.zeros(200_001, "u1")}))),
    "stated rows": lambda: votable(f'<TABLE nrows="2000000000">{FIELD}</TABLE>').encode(),
    "stated cells": lambda: votable(
        '<TABLE><FIELD name="a" datatype="double" arraysize="99999x99999"/></TABLE>'
    ).encode(),
}


@pytest.mark.parametrize("kind", TOO_LARGE)
def test_too_large_is_refused_in_little_memory(kind):
    data = TOO_LARGE[kind]()
    read("z,T\n0.1,3\n")
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match="limit"):
            read(data)
        assert tracemalloc.get_traced_memory()[1] < 12 * 2**20
    finally:
        tracemalloc.stop()


def test_a_large_file_is_refused_unread(tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as stream:
        stream.truncate(100 * 2**20 + 1)
    with pytest.raises(TooLargeError, match="100 MB"):
        catalogue.read(path)


def test_the_limits_themselves_are_read():
    data = b"z,T\n" + b"0.1,3\n" * 200_000
    assert read(data).rows == 200_000
    with pytest.raises(TooLargeError, match="200,000 rows"):
        read(data + b"0.1,3\n")
    assert len(read((b"1.5," * 1999 + b"1.5\n") * 3).names) == 2000


def test_a_file_that_a_file_names_is_not_opened(tmp_path):
    (other := tmp_path / "other.fits").write_bytes(samples.WRITERS["fits"](TABLE))
    link = f'<TABLE>{FIELD}<DATA><FITS><STREAM href="{other.as_uri()}"/></FITS></DATA></TABLE>'
    entity = f'<!DOCTYPE VOTABLE [<!ENTITY e SYSTEM "{other.as_uri()}">]><VOTABLE>&e;</VOTABLE>'
    for text, cause in (
        (votable(link), "never followed"),
        (entity, "entities"),
        (str(other), "No rows"),
    ):
        with pytest.raises(InputError, match=cause):
            read(text)


def test_a_result_cut_off_by_the_archive_is_pointed_out():
    data = samples.WRITERS["vizier"](TABLE) + b"\n#INFO\tWarning=truncated result (maxtup=12)\n"
    assert "row limit" in measured(data).notes[0]


def test_a_csv_file_loads_no_heavy_library():
    script = (
        "import sys; from scalerel.catalogue import inspect, read;"
        "inspect(read(b'z,T,dT,L,dL\\n0.1,3,0.1,1e44,1e43\\n'));"
        "print(*{'pandas', 'scipy', 'jax', 'astropy.table', 'openpyxl'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
