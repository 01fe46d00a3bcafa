"""Refusals that come of what is stored, not of the request's own content."""

from typing import Self

from scalerel.errors import InputError


class NotFoundError(InputError):
    @classmethod
    def of(cls, kind: str, identifier: str) -> Self:
        return cls(f"There is no {kind} {identifier!r}. It may have been deleted.")


class ConflictError(InputError):
    """The item is not in a state that allows this."""


class QueueFullError(InputError):
    """Too many jobs are waiting."""
