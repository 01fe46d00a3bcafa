"""Every row is used, or left out with its reason."""

import numpy as np
import pytest
from astropy.cosmology import FlatLambdaCDM
from hypothesis import given
from hypothesis import strategies as st

from scalerel.catalogue import canonical, inspect, preview
from scalerel.errors import InputError
from scalerel.request import Axis, FitRequest
from tests.catalogue import samples
from tests.catalogue.samples import measured, read, reasons

COLUMNS = {
    "name": "name",
    "z": "z",
    "x": {"value": "T", "error": "dT", "unit": "keV"},
    "y": {"value": "L", "error": "dL", "unit": "1e44 erg/s"},
}
GOOD = """name,z,T,dT,L,dL,kind
A,0.1,3,0.2,1,0.1,spec
B,0.2,5,0,3,0.2,phot
C,0.3,7,0.5,8,0.4,
"""
LOGS = {
    "x": {"value": "a", "error": "da", "log": True},
    "y": {"value": "b", "error": "db", "log": True},
}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("D,0.1,,0.2,1,0.1,", "T is missing"),
        ("D,0.1,-99,-99,1,0.1,", "T is missing (-99)"),
        ("D,0.1,hot,0.2,1,0.1,", "T is not a number (hot)"),
        ("D,0.1,3,0.2,1,---,", "dL is missing (---)"),
        ("D,0.1,3,-0.2,1,0.1,", "dT is negative (-0.2)"),
        ("D,0.1,3,0.2,0,0.1,", "L is not above zero (0)"),
        ("D,0.1,3,3,1,0.1,", "the lower bound of T is not above zero"),
        ("D,-0.1,3,0.2,1,0.1,", "z is not between 0 and 20 (-0.1)"),
        ("D,0.1,<3,0.2,1,0.1,", "T is an upper limit, which only y may be"),
        ("D,0.1,3,0.2,>1,0.1,", "L is a lower limit"),
        ("D,0.1,3,0.2,1e300,0.1,", "L or its error is out of range (1e300)"),
        ("Mean,0.2,5,0.2,4,0.2,", "a summary of the other rows"),
    ],
)
def test_a_bad_row_is_left_out_with_its_reason(row, reason):
    found = measured(GOOD + row, columns=COLUMNS)
    assert found.row.tolist() == [1, 2, 3]
    assert reasons(found) == {4: reason}
    assert found.excluded[0].name == row.split(",")[0]


@given(
    st.lists(
        st.lists(st.sampled_from(["2", "0.1", "", "0", "-99", "<1", "x"]), min_size=5, max_size=5),
        max_size=3,
    )
)
def test_every_row_is_accounted_for(rows):
    text = GOOD + "".join(f"R{i},{','.join(row)},\n" for i, row in enumerate(rows))
    found = measured(text, columns=COLUMNS | {"confirmed": True})
    assert sorted([*found.row, *reasons(found)]) == list(range(1, len(rows) + 4))
    for axis in (found.x, found.y):
        assert np.all((axis.value > 0) & (axis.minus >= 0) & (axis.plus >= 0))


@pytest.mark.parametrize(
    ("column", "op", "value", "names"),
    [
        ("kind", "==", "spec", "A"),
        ("kind", "==", "SPEC", "A"),
        ("kind", "!=", "spec", "BC"),
        ("kind", "in", ["spec", ""], "AC"),
        ("T", ">=", 5, "BC"),
        ("T", "<", "5", "A"),
        ("z", "not in", [0.1, 0.3], "B"),
    ],
)
def test_filters(column, op, value, names):
    found = measured(GOOD, columns=COLUMNS, filters=[{"column": column, "op": op, "value": value}])
    assert "".join(found.name) == names
    assert all(f"filter {column} {op}" in row.reason for row in found.excluded)


def test_a_sentinel_passes_no_comparison():
    text = GOOD.replace("kind", "n").replace("spec", "-99").replace("phot", "12")
    for op, value in (("<", 20), ("not in", [-99, ""])):
        found = measured(text, columns=COLUMNS, filters=[{"column": "n", "op": op, "value": value}])
        assert found.name.tolist() == ["B"]


def test_text_cannot_be_ordered():
    with pytest.raises(InputError, match="holds text"):
        measured(GOOD, columns=COLUMNS, filters=[{"column": "kind", "op": ">", "value": 1}])


def test_rows_left_out_by_hand():
    assert reasons(measured(GOOD, columns=COLUMNS, exclude_rows=[2])) == {2: "left out by hand"}
    with pytest.raises(InputError, match="from 1 to 3"):
        measured(GOOD, columns=COLUMNS, exclude_rows=[0])


def test_repeated_names_are_pointed_out():
    text = GOOD.replace("C,", "A,")
    assert "Repeated names: A." in measured(text, columns=COLUMNS).notes[0]
    assert "Repeated names: A." in inspect(read(text)).problems[0]


def test_logarithms_may_be_zero_or_negative():
    text = "a,da,b,db\n0,0.1,-1,0.1\n-0.5,0,-2.5,0.2\n0.7,0.1,0,0\n"
    found = measured(text, relation="custom", columns=LOGS)
    assert (found.x.value.tolist(), found.y.value.tolist()) == ([0, -0.5, 0.7], [-1, -2.5, 0])
    assert found.name.tolist() == ["row 1", "row 2", "row 3"]


def test_a_zero_far_from_all_other_logarithms_is_missing():
    text = "a,da,b,db\n1,0.1,44,0.1\n2,0.1,0,0\n3,0.1,45,0.1\n4,0.1,43,0.1\n"
    assert reasons(measured(text, relation="custom", columns=LOGS)) == {2: "b is missing (0)"}


def test_a_limit_in_a_cell_needs_no_flag_and_no_error():
    found = measured(GOOD + "D,0.1,3,0.2,< 0.5,,\nE,0.1,3,0.2,$<0.4$,0.1,\n", columns=COLUMNS)
    assert found.upper_limit.tolist() == [False, False, False, True, True]
    np.testing.assert_allclose(samples.triple(found.y).T[3:], [[5e43, 0, 0], [4e43, 1e43, 1e43]])


@pytest.mark.parametrize("flags", [("1", "0"), ("True", "False"), ("<", ""), ("yes", "no")])
@pytest.mark.parametrize("heading", ["l_L", "upper_limit", "L_uplim"])
def test_a_flag_column_is_proposed(flags, heading):
    text = "name,z,T,dT,L44,dL,{}\nA,0.1,3,0.2,1,,{}\nB,0.2,5,0.3,3,0.2,{}\n"
    text = text.format(heading, *flags).replace("L44", "L [1e44 erg/s]")
    assert measured(text).upper_limit.tolist() == [True, False]


def test_an_unknown_flag_is_refused():
    with pytest.raises(InputError, match='row 1, holds "spec"'):
        measured(GOOD, columns=COLUMNS | {"y": COLUMNS["y"] | {"upper_limit": "kind"}})


def test_correlations():
    text = GOOD.replace("kind", "rho").replace("spec", "-0.4").replace("phot", "1.2")
    found = measured(text, columns=COLUMNS | {"correlation": "rho"})
    assert found.correlation.tolist() == [-0.4]
    assert reasons(found) == {2: "rho is not strictly between −1 and 1 (1.2)", 3: "rho is missing"}


def test_errors_in_another_unit_than_their_value():
    text = "z,T [keV],dT [eV],L [erg/s],dL [dex]\n0.1,3,200,1e44,0.1\n0.2,5,300,3e44,0.1\n"
    found = measured(text)
    np.testing.assert_allclose(found.x.plus, [0.2, 0.3])
    np.testing.assert_allclose(np.log10(1 + found.y.plus / found.y.value), 0.1)


def test_another_cosmology_rescales_luminosities():
    plain = measured(GOOD, columns=COLUMNS)
    found = measured(GOOD, columns=COLUMNS | {"cosmology": {"H0": 50, "Om0": 1}})
    fitted, own = (FlatLambdaCDM(*c).luminosity_distance(plain.z) for c in ((70, 0.27), (50, 1)))
    expected = samples.triple(plain.y) * (fitted / own).value ** 2
    np.testing.assert_allclose(samples.triple(found.y), expected)
    assert "rescaled" in found.notes[0]


def test_canonical():
    watts = Axis(value="L", unit="W")
    assert canonical(watts, "y", "L-T", [1e37]) == pytest.approx([1e44])
    assert canonical(watts.model_copy(update={"log": True}), "y", "L-T", 37) == pytest.approx(44)
    assert canonical(watts, "y", "custom", 3) == 3


def test_the_preview_applies_the_cuts_and_asks_without_refusing():
    request = FitRequest.parse(selection={"x_min": 5, "x_max": 7})
    shown = preview(read(GOOD), request)
    assert (shown.rows, shown.used, [point.y for point in shown.points]) == (
        3,
        1,
        [pytest.approx(3e44)],
    )
    assert reasons(shown) == dict.fromkeys((1, 3), "outside the cut 5 ≤ T < 7 keV")
    assert [question.field for question in shown.questions] == ["y.unit"]


def test_the_preview_applies_every_sharp_part_of_the_selection():
    # The fluxes are 3.8, 2.5 and 2.7 × 1e-12 erg/s/cm², and the errors on L 10%, 7% and 5%.
    selection = {
        "flux_limit": {"value": 2.6e-12, "band": "same"},
        "error_cut": {"fraction": 0.08, "axis": "y"},
    }
    shown = preview(read(GOOD), FitRequest.parse(columns=COLUMNS, selection=selection))
    assert [point.name for point in shown.points] == ["C"]
    assert "8%" in reasons(shown)[1] and "flux limit" in reasons(shown)[2]


def test_the_preview_thins_a_large_sample():
    shown = preview(read(samples.as_table(samples.draw(n=5000))), FitRequest())
    assert (shown.used, len(shown.points), shown.points[-1].row) == (5000, 2000, 5000)
