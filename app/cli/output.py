"""What goes to standard error: progress, remarks and refusals."""

import json
import shutil
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scalerel.errors import InputError

MOST_CHOICES = 40


def printable(text: str) -> str:
    """A file's own text must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def say(text: str) -> None:
    print(printable(text), file=sys.stderr)


def refuse(refusal: InputError) -> None:
    say(f"scalerel: {refusal.message}")
    places = {"Column": refusal.column, "Row": refusal.row}
    for kind, place in places.items():
        if place is not None and str(place) not in refusal.message:
            say(f"{kind}: {place}")
    choices: list[Any] = refusal.choices or []
    if is_mapping_question(refusal):
        say("\nChoices:")
        for number, choice in enumerate(choices, 1):
            say(f"  {number}. {choice['field']}: {choice['label']}")
        say("\nAdd --accept for the first choice of each, or --choose N once for each other one.")
    elif choices:
        more = [f"and {len(choices) - MOST_CHOICES} more"] * (len(choices) > MOST_CHOICES)
        say("Choices: " + ", ".join([*map(str, choices[:MOST_CHOICES]), *more]))
    if refusal.request:
        say("This request gives the likeliest reading. Edit it if need be, and pass it as --spec:")
        say(json.dumps(refusal.request, indent=2))


def is_mapping_question(refusal: InputError) -> bool:
    return bool(refusal.choices) and all(isinstance(c, dict) for c in refusal.choices or ())


@contextmanager
def warnings_as_remarks() -> Iterator[None]:
    with warnings.catch_warnings(record=True) as caught:
        yield
    for warning in caught:
        say(f"scalerel: {warning.message}")


class Progress:
    """One line that is rewritten on a terminal. In a log, a line for each tenth of the way."""

    def __init__(self, quiet: bool) -> None:
        self._quiet, self._live, self._tenth = quiet, sys.stderr.isatty(), -1

    def __call__(self, fraction: float, stage: str) -> None:
        if self._quiet:
            return
        line = printable(f"{fraction:4.0%} {stage}")
        if self._live:
            self._rewrite(line)
        elif int(10 * fraction) > self._tenth:
            self._tenth = int(10 * fraction)
            say(line)

    def _rewrite(self, line: str) -> None:
        width = shutil.get_terminal_size().columns - 1
        print(f"\r{line[:width]:{width}}\r", end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_exception: object) -> None:
        if self._live and not self._quiet:
            self._rewrite("")
