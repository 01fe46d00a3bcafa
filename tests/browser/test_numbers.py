"""How the pages read and print numbers, run in the browser."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.browser.driving import new_page

SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")


@pytest.fixture(scope="module")
def call(browser, server):
    page = new_page(browser, server)
    page.goto("/static/login.html")
    script = "async ([name, given]) => (await import('/static/ui/numbers.js'))[name](...given)"
    return lambda name, *given: page.evaluate(script, [name, given])


def read(text):
    return float(text.translate(SUPERSCRIPTS).replace(" × 10", "e"))


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_typed_number_is_read_exactly(call, number):
    # A whole number comes back as an int of JavaScript's shortest digits.
    assert float(call("parseNumber", f" {number!r} ".replace("-", "−"))) == number


@pytest.mark.parametrize("text", ["1,5", "1,500", "0x10", "1e999", "3 keV", "1.2.3", "", "1 2"])
def test_what_is_not_plainly_a_number_is_refused(call, text):
    assert math.isnan(call("parseNumber", text))


@given(st.floats(-50, 50), st.floats(0.001, 3), st.floats(0.001, 3), st.integers(-20, 46))
def test_rounding_moves_no_number_by_more_than_a_twentieth_of_its_error(call, v, a, b, exponent):
    value, minus, plus = (number * 10.0**exponent for number in (v, a, b))
    parts = call("rounded", value, [value - minus, value + plus])
    for name, exact in (("value", value), ("minus", minus), ("plus", plus)):
        assert abs(read(parts[name] + parts["factor"]) - exact) <= 0.0501 * min(minus, plus)
