import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scalerel.catalogue import parse_unit
from scalerel.errors import InputError
from tests.catalogue.samples import read

NAN = np.nan


def column(*cells):
    return read("id\tv\tw\n" + "".join(f"A{i}\t{cell}\t{i}\n" for i, cell in enumerate(cells)))


@pytest.mark.parametrize(
    ("cell", "value", "minus", "plus"),
    [
        ("6.63 ± 0.02", 6.63, 0.02, 0.02),
        ("6.63+/-0.02", 6.63, 0.02, 0.02),
        ("6.63 +or- 0.02", 6.63, 0.02, 0.02),
        ("6.63(12)", 6.63, 0.12, 0.12),
        (r"\num{6.63 +- 0.02}", 6.63, 0.02, 0.02),
        ("6,63 ± 0,02", 6.63, 0.02, 0.02),
        (r"$6.63 \pm 0.02$", 6.63, 0.02, 0.02),
        (r"6.63\,$\pm$\,0.02$^{a}$", 6.63, 0.02, 0.02),
        (r"$-$0.5$\pm$0.1", -0.5, 0.1, 0.1),
        (r"\phn6.63 (0.02)", 6.63, 0.02, 0.02),
        ("6.5 (6.1–7.0)", 6.5, 0.4, 0.5),
        ("6.5 [6.1, 7.0]", 6.5, 0.4, 0.5),
        ("200 ± 5%", 200, 10, 10),
        (r"$(3.1 \pm 0.2) \times 10^{44}$", 3.1e44, 2e43, 2e43),
        (r"$3.1^{+0.3}_{-0.2} \times 10^{44}$", 3.1e44, 2e43, 3e43),
        ("(3.1±0.2)E44", 3.1e44, 2e43, 2e43),
        ("3.1e44 ± 2e43", 3.1e44, 2e43, 2e43),
        ("0.5 ± 1e-3", 0.5, 1e-3, 1e-3),
        ("6.63⁺⁰·⁰³₋₀.₀₂", 6.63, 0.02, 0.03),
    ],
)
def test_a_cell_with_errors(cell, value, minus, plus):
    table = column(cell, cell)
    found = [table.numbers(name)[0] for name in ("v", "v_minus", "v_plus")]
    np.testing.assert_allclose(found, [value, minus, plus])


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1.5D+44", "3×10⁴⁴", "2 x 10^44", "+1E44"], [1.5e44, 3e44, 2e44, 1e44]),
        (["−0.5", "(0.3)", "0.2*", "~4", "5.", ".5"], [-0.5, 0.3, 0.2, 4, 5, 0.5]),
        (["1,234.5", "2,000", "3.5"], [1234.5, 2000, 3.5]),
        (["1.234,5", "2.000", "3,5"], [1234.5, 2000, 3.5]),
        (["1 234,5", "0,123", "1,234", "1,5E+44"], [1234.5, 0.123, 1.234, 1.5e44]),
        (["5.2 (3)", "6.1(a)", "2e44 erg / s"], [5.2, 6.1, 2e44]),
        (["5.2", "5,3"], [5.2, 5.3]),
        (["1.234", "12.345"], [1.234, 12.345]),
        (["1.5", "2", "3", "2020-01-02", "1_000", "3.1±0.2e44"], [1.5, 2, 3, NAN, NAN, NAN]),
        (["1", "", "NaN", "---", r"\nodata", "N/A", "#N/A", "—", "inf"], [1, *[NAN] * 8]),
    ],
)
def test_spellings_of_numbers(cells, numbers):
    np.testing.assert_array_equal(column(*cells).numbers("v"), numbers)


@given(st.lists(st.floats(1e-3, 1e50), min_size=2, max_size=5), st.sampled_from(".,"))
def test_numbers_come_back_exactly(numbers, mark):
    cells = [f"{number:.17e}".replace(".", mark) for number in numbers]
    assert column(*cells).column("v").values.tolist() == numbers


def test_a_comma_that_could_group_thousands_is_refused_with_its_row():
    with pytest.raises(InputError, match=r'"1,234".*thousands') as refusal:
        column("12", "1,234").numbers("v")
    assert (refusal.value.column, refusal.value.row) == ("v", 2)


def test_other_columns_settle_what_a_comma_means():
    assert read("z;T\n0,12;5,123\n0,3;4,567\n").numbers("T").tolist() == [5.123, 4.567]
    assert read("z;n\n0.12;5,123\n0.3;4,567\n").numbers("n").tolist() == [5123, 4567]


def test_cells_in_several_units_are_refused():
    assert column("5 keV", "6.5 keV").column("v").unit == "keV"
    with pytest.raises(InputError, match="different units"):
        column("5 keV", "900 eV").numbers("v")


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        ([3.1, -99, 5.2, -999.0, -9.99], [1, 3, 4]),
        ([3.1, 99.99, 5.2, 1e30], [1, 3]),
        ([-0.2, -99, -0.4], [1]),
        ([-1234, 2.1, -0.3], [0]),
        ([43.2, -1, 44.5], [1]),
        ([0.5, -1, -1, 7.2, -1], [1, 2, 4]),
        ([0.5, 7.2, -2.3, *[-1] * 12], list(range(3, 15))),
        ([3e44, 999, 5e43], [1]),
        ([-45.2, -9.99, 12.0, 9.99, -1], []),
        ([40, 99, 61.5], []),
        ([-1649, -142, -300], []),
        ([-0.3, -1.0, 0.4, 0.1], []),
        ([-0.1, -1, -1, -1, -0.3], []),
        ([1, -1, -1, -1, 0], []),
    ],
)
def test_sentinels_are_missing_only_where_they_stand_apart(cells, missing):
    assert np.flatnonzero(np.isnan(column(*cells).numbers("v"))).tolist() == missing


@pytest.mark.parametrize(
    "text",
    [
        *("1e44 erg/s", "10^44erg/s", "10+37W", "10**44 ergs/sec", "1E+44 ERG/S", "10⁴⁴ erg s⁻¹"),
        *(r"$10^{44}\,{\rm erg\,s^{-1}}$", "x 1e44 erg/s (bolometric), -1 sigma error"),
        *("1044 erg s−1", "[10^44 erg.s-1]", "dex(1e+37 W)", "10^44 h_70^-2 erg/s", "1e44*erg/s"),
        *(r"\SI{e44}{\erg\per\second}", r"$10^{44}$\,\ergs"),
    ],
)
def test_spellings_of_a_unit(text):
    assert parse_unit(text).to("erg/s") == pytest.approx(1e44)


def test_other_units():
    assert parse_unit("L☉").to("W") == pytest.approx(3.828e26)
    assert parse_unit("mW/m2").to(parse_unit("erg/s/cm2")) == pytest.approx(1)
    assert parse_unit("10-7W").to("erg/s") == pytest.approx(1)
    assert parse_unit("10^7 K").to("MK") == pytest.approx(10)


@pytest.mark.parametrize("text", ["", "bananas", "0.5-2 keV", "10^999 W", "0 keV", "-3 keV", "nan"])
def test_what_is_no_unit(text):
    with pytest.raises(InputError, match="not a unit"):
        parse_unit(text)
