"""Properties of rounding and escaping."""

import html
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scalerel.figures.rounding import number, percent, with_error, with_intervals
from scalerel.figures.typeset import escape, one_line, prose, unit, words
from scalerel.result import Mode

mantissas = st.floats(1, 9.999)
markup = st.lists(st.sampled_from([*"<>&$%{}\\_^#~\n ", "β_break", "^2", "é", "星"]) | st.text())


def read_back(text):
    """The numbers that a typeset value stands for, with its power of ten applied."""
    digits, _, power = text.plain.replace("−", "-").partition(" × 10^")
    return [Decimal(found).scaleb(int(power or 0)) for found in re.findall(r"[-+]?[\d.]+", digits)]


@given(mantissas, mantissas, st.integers(-30, 50), st.integers(-6, 2), st.sampled_from([-1, 1]))
def test_a_value_and_its_error_keep_two_digits_of_the_error(value, error, order, relative, sign):
    value, error = sign * value * 10.0**order, error * 10.0 ** (order + relative)
    shown_value, shown_error = read_back(with_error(value, error))
    assert abs(float(shown_value) - value) <= 0.0503 * error
    assert abs(float(shown_error) - error) <= 0.0503 * error
    assert len(shown_error.normalize().as_tuple().digits) <= 2
    assert shown_value.as_tuple().exponent == shown_error.as_tuple().exponent


@given(st.floats(-100, 100), st.floats(1e-3, 10), st.floats(1e-3, 10), st.integers(-20, 45))
def test_offsets_lead_back_to_the_interval_in_every_form(median, below, above, order):
    median, below, above = (part * 10.0**order for part in (median, below, above))
    ends = median - below, median + above
    text = with_intervals(Mode(share=1, median=median, interval68=ends, interval95=ends))
    for shown, true in zip(read_back(text), (median, above, -below), strict=True):
        assert abs(float(shown) - true) <= 0.0503 * min(below, above)
    digits = [re.findall(r"[\d.]+", form) for form in (text.plain, text.html, text.latex)]
    assert digits[0] == digits[1] == digits[2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (with_error(3.14159, 0.1234), "3.14 ± 0.12"),
        (with_error(3.14159, 0.0996), "3.14 ± 0.10"),
        (with_error(-0.001, 0.5), "0.00 ± 0.50"),
        (with_error(12345, 678), "12340 ± 680"),
        (with_error(4.77e44, 3.3e43), "(4.77 ± 0.33) × 10^44"),
        (number(100), "100"),
        (number(-0.25), "−0.25"),
        (number(0), "0"),
        (number(3e-14), "3 × 10^−14"),
        (percent(0.999), ">99%"),
        (percent(0.001), "<1%"),
    ],
)
def test_examples(text, expected):
    assert text.plain == expected


def test_units_are_typeset():
    assert unit("1e44 erg/s").html == "10<sup>44</sup> erg s<sup>−1</sup>"
    assert unit("Msun").latex == r"M$_\odot$"


@given(markup.map("".join))
def test_escaped_text_reads_the_same_and_holds_no_markup(text):
    assert html.unescape(escape(text)) == one_line(text)
    assert not re.search(r"[<>$\n]|%\{", escape(text))
    assert not re.search("[<>]", re.sub("</?su[bp]>", "", prose(text).html))


@given(markup.map("".join))
def test_latex_of_any_text_is_ascii_with_no_live_special_character(text):
    latex = words(text).latex
    assert latex.isascii()
    bare = re.sub(r"\\[&%$#_{}^~]|\\ensuremath\{\{[_^]", lambda m: "{{" * (len(m[0]) > 2), latex)
    assert not re.search(r"[&%$#_^~\n]", bare)
    assert bare.count("{") == bare.count("}")
