"""The error that a user can cure."""

from typing import Any

from pydantic import ValidationError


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
    sentences = []
    for problem in problems.errors() if isinstance(problems, ValidationError) else problems:
        place = ".".join(str(part) for part in problem["loc"] if part != "body")
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            cause = "no such field; check its spelling or remove it"
        sentences.append(f"{place}: {cause}" if place else cause)
    return InputError("; ".join(sentences[:6]))
