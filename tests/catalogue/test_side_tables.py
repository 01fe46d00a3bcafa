import itertools

import numpy as np
import pytest

from scalerel.catalogue import read_band_table, read_completeness, read_new_objects
from scalerel.errors import InputError
from scalerel.request import FitRequest


def test_completeness_in_any_order_and_unit():
    text = b"z;L [1e44 erg/s];completeness (%)\n0,5;1;9\n0,1;1;10\n0,1;10;99\n0,5;10;15\n"
    table = read_completeness(text, "true")
    assert table.y == pytest.approx([1e44, 1e45])
    assert (table.z, table.x, table.values) == ([0.1, 0.5], None, "true")
    assert table.completeness == [[0.1, 0.09], [0.99, 0.15]]


def test_completeness_with_temperature():
    points = itertools.product([0.1, 0.5], [1, 2, 4], [43, 44])
    rows = "".join(f"{z},{t},{lum},{(lum - 43) / 2 + t / 10 + z / 100}\n" for z, t, lum in points)
    table = read_completeness(f"z,kT,logL,S\n{rows}".encode(), "measured")
    assert (table.y, table.x) == (pytest.approx([1e43, 1e44]), [1, 2, 4])
    assert table.completeness[1][2][0] == pytest.approx(0.901)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("L,z,S\n1e43,0.1,1\n1e44,0.1,1\n1e43,0.2,1\n", "4 points, and its 3 rows"),
        ("L,z,S\n1e43,0.1,1\n1e44,0.1,1\n1e43,0.2,1\n1e43,0.2,0\n", "give 3 of them"),
        ("L,z,S\n1e43,0.1,1\n1e44,0.1,\n1e43,0.2,1\n1e44,0.2,1\n", "no number in row 2"),
        ("L,z,S\n1e43,0.1,50\n1e44,0.1,90\n1e43,0.2,10\n1e44,0.2,80\n", "between 0 and 1"),
        ("L,z,S\n1,0.1,1\n10,0.1,1\n1,0.2,1\n10,0.2,1\n", "does not give the unit"),
        ("L,z\n1e43,0.1\n", "no column with the completeness"),
    ],
)
def test_a_faulty_completeness_table(text, cause):
    with pytest.raises(InputError, match=cause):
        read_completeness(text.encode(), "true")


def test_a_grid_may_reach_to_any_round_number():
    text = b"L [erg/s],z,S\n1e38,0,0\n1e44,0,1\n1e38,1,0\n1e44,1,1\n"
    assert read_completeness(text, "true").y == [1e38, 1e44]


def test_a_band_table():
    table = read_band_table(b"T z ratio\n1 0 0.5\n8 0 0.2\n1 1 0.4\n8 1 0.3\n")
    assert (table.x, table.z, table.ratio) == ([1, 8], [0, 1], [[0.5, 0.4], [0.2, 0.3]])


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("name,z,T,T_lo,T_hi\nA,0.2,5,4.5,6\n", "x", [5, 0.5, 1, 0.2]),
        ("z,T,L [1e44 erg/s]\n0.2,5,3 ± 0.5\n", "y", [3e44, 5e43, 5e43, 0.2]),
        ("z,logL,e_logL\n0.2,44,1\n", "y", [1e44, 9e43, 9e44, 0.2]),
        ("value,minus,plus\n-0.5,0.1,0.2\n", "x", [-0.5, 0.1, 0.2, np.nan]),
        ("richness,richness_err\n40,4\n", "x", [40, 4, 4, np.nan]),
        ("T\n5\n", "x", [5, 0, 0, np.nan]),
    ],
)
def test_new_objects(text, given, expected):
    (new,) = read_new_objects(text.encode(), given)
    np.testing.assert_allclose(np.array([new.value, new.minus, new.plus, new.z], float), expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("z,T\n0.1,5\n0.2,\n", "row 2"),
        ("z,T\n0.1,<5\n", "limit"),
        ("z,L,dL\n0.1,1e44,1e43\n", "no column"),
    ],
)
def test_new_objects_must_all_be_measured(text, cause):
    with pytest.raises(InputError, match=cause):
        read_new_objects(text.encode(), "x")


def fitted(x, relation="custom"):
    return FitRequest.parse(relation=relation, columns={"z": "z", "x": x, "y": {"value": "M"}})


@pytest.mark.parametrize(
    ("text", "fit", "expected"),
    [
        ("L,dL\n3,1\n", fitted({"value": "L", "unit": "1e44 erg/s"}), [3, 1, 1]),
        ("L [erg/s],dL\n3e44,1e44\n", fitted({"value": "Lx", "unit": "1e44 erg/s"}), [3, 1, 1]),
        ("logL,e_logL\n44,0.1\n", fitted({"value": "logL", "log": True}), [44, 0.1, 0.1]),
        ("value,error\n44,0.1\n", fitted({"value": "logL", "log": True}), [44, 0.1, 0.1]),
        ("L,L_lo,L_hi\n100,10,1000\n", fitted({"value": "logL", "log": True}), [2, 1, 1]),
        ("logN,e_logN\n2,1\n", fitted({"value": "N"}), [100, 90, 900]),
        (
            "SIG,a,M\n2.3,0.1,8\n",
            fitted({"value": "SIG", "error": "a", "log": True}),
            [2.3, 0.1, 0.1],
        ),
        ("T,T2\n5000,1\n", fitted({"value": "T", "unit": "eV"}, "L-T"), [5, 0, 0]),
    ],
)
def test_new_objects_come_in_the_unit_and_scale_of_the_fit(text, fit, expected):
    (new,) = read_new_objects(text.encode(), "x", fit)
    np.testing.assert_allclose([new.value, new.minus, new.plus], expected)


def test_new_objects_in_a_unit_of_another_quantity():
    with pytest.raises(InputError, match="does not convert"):
        read_new_objects(b"value [kpc]\n3\n", "x", fitted({"value": "M", "unit": "Msun"}))
