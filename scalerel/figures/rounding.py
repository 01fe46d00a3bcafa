"""Numbers rounded to their errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from scalerel.figures.typeset import Text, minus, superscript, words
from scalerel.result import Derived, Estimate, Mode

ERROR_DIGITS = 2
EXACT_DIGITS = 4
MOST_DIGITS = 9


def _order(number: float, digits: int) -> int:
    """The power of ten of the first digit, once the number is rounded."""
    return int(f"{number:.{digits - 1}e}".partition("e")[2])


@dataclass(frozen=True)
class Rounding:
    """Numbers are divided by 10^exponent, and given to `decimals` places."""

    exponent: int
    decimals: int

    @classmethod
    def of(cls, value: float, *errors: float) -> Self:
        """Keep two digits of the smallest error."""
        errors = tuple(error for error in errors if error > 0)
        order = _order(max([abs(value), *errors]), EXACT_DIGITS)
        exponent = 0 if -4 < order < 5 else order
        last = order - EXACT_DIGITS + 1
        if errors:
            last = _order(min(errors), ERROR_DIGITS) - ERROR_DIGITS + 1
        return cls(exponent, exponent - max(last, order - MOST_DIGITS + 1))

    def __call__(self, number: float) -> str:
        scaled = round(number / 10.0**self.exponent, self.decimals)
        return minus(f"{scaled:z.{max(self.decimals, 0)}f}")

    def digits(self, number: float) -> Text:
        return _maths(self(number))

    def scaled(self, digits: Text, *, brackets: bool = True) -> Text:
        """`digits` with their power of ten, if they have one."""
        if not self.exponent:
            return digits
        digits = "(" + digits + ")" if brackets else digits
        return digits + " × 10" + superscript(minus(str(self.exponent)))


def _maths(plain: str) -> Text:
    return Text(plain, plain, "$" + plain.replace("−", "-").replace("±", r"\pm") + "$")


def number(value: float, decimals: int | None = None, *, digits: int = EXACT_DIGITS) -> Text:
    """A number without an error: to `decimals` places, or else to `digits` digits at most."""
    if decimals is not None:
        return Rounding(0, decimals).digits(value)
    value = float(f"{value:.{digits}g}")
    rounding = Rounding.of(value)
    text = rounding(value)
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return rounding.scaled(_maths(text), brackets=False)


def rounded(value: float, rounding: Rounding) -> Text:
    return rounding.scaled(rounding.digits(value), brackets=False)


def with_error(value: float, error: float, *, decimals: int | None = None) -> Text:
    rounding = Rounding.of(value, error) if decimals is None else Rounding(0, decimals)
    return rounding.scaled(_maths(f"{rounding(value)} ± {rounding(error)}"))


def each_mode(estimate: Derived) -> Sequence[Derived | Mode]:
    """Its two modes, or else itself."""
    return estimate.modes or (estimate,)


def offsets(median: float, interval: tuple[float, float]) -> tuple[float, float]:
    return median - interval[0], interval[1] - median


def with_intervals(estimate: Estimate | Mode, *, both: bool = False) -> Text:
    """The median with its offsets to the 68.3% interval, and with `both` to the 95.4% one too."""
    intervals = [estimate.interval68] + [estimate.interval95] * both
    steps = [offsets(estimate.median, interval) for interval in intervals]
    rounding = Rounding.of(estimate.median, *steps[0])
    median = rounding(estimate.median)
    below = [f"−{rounding(step[0])}" for step in steps]
    above = [f"+{rounding(step[1])}" for step in steps]
    pairs = [f"{up} {down}" for up, down in zip(above, below, strict=True)]
    thin = r"\,"
    digits = Text(
        f"{median} {pairs[0]}" + "".join(f" ({pair})" for pair in pairs[1:]),
        f'{median}<span class="offsets"><sup>{" ".join(above)}</sup>'
        f"<sub>{' '.join(below)}</sub></span>",
        f"${median}^{{{thin.join(above)}}}_{{{thin.join(below)}}}$".replace("−", "-"),
    )
    return rounding.scaled(digits)


def interval(estimate: Estimate | Mode) -> Text:
    """The 95.4% interval, rounded like the median."""
    rounding = Rounding.of(estimate.median, *offsets(estimate.median, estimate.interval68))
    low, high = map(rounding.digits, estimate.interval95)
    return rounding.scaled("[" + low + ", " + high + "]", brackets=False)


def percent(share: float) -> Text:
    """Never rounded to certainty."""
    if 0 < share < 0.01 or 0.99 < share < 1:
        return words("<1%" if share < 0.01 else ">99%")
    return words(f"{math.floor(100 * share + 0.5)}%")
