"""The error that a user can cure."""

import re
from typing import Any

from pydantic import ValidationError

_NOT_A_FIELD = re.compile(r"body|constrained-\w+|[\w-]+\[.*|BandColumn|BandTable")


class InputError(ValueError):
    """Bad input. The message names the cause and the cure.

    `row` counts data rows from 1. `choices` are the possible readings of an ambiguous input,
    likeliest first, and `request` is what to send to accept the first of them.
    """

    def __init__(
        self,
        message: str,
        *,
        column: str | None = None,
        row: int | None = None,
        choices: list[Any] | None = None,
        request: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.column = column
        self.row = row
        self.choices = choices
        self.request = request

    def details(self) -> dict[str, Any]:
        """The message, with whichever of the other fields apply."""
        return {name: value for name, value in vars(self).items() if value is not None}


class TooLargeError(InputError):
    """Input past a stated limit."""


def describe_invalid(problems: ValidationError | list[Any]) -> InputError:
    """One readable refusal for all that Pydantic found wrong with a request."""
    found = []
    for problem in problems.errors() if isinstance(problems, ValidationError) else problems:
        parts = (str(part) for part in problem["loc"])
        place = ".".join(part for part in parts if not _NOT_A_FIELD.fullmatch(part))
        cause = problem["msg"].removeprefix("Value error, ")
        cause = re.sub(r"-?\d{16,}|0\.0{15,}\d+", lambda digits: f"{float(digits[0]):g}", cause)
        if problem["type"] == "extra_forbidden":
            cause = "no such field; check its spelling or remove it"
        # Where a field takes several kinds of value, each of the others complains of the kind.
        of_kind = problem["type"].endswith("_type")
        found.append((of_kind, place, cause))
    specific = [place for of_kind, place, _ in found if not of_kind]
    sentences = dict.fromkeys(
        f"{place}: {cause}" if place else cause
        for of_kind, place, cause in found
        if not (of_kind and any(other.startswith(place) for other in specific))
    )
    return InputError("; ".join(list(sentences)[:6]))
