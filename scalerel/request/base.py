"""What every part of a request shares."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scalerel.errors import describe_invalid

Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
Number = Annotated[float, Field(ge=-1e100, le=1e100)]
Positive = Annotated[float, Field(ge=1e-100, le=1e100)]
Seed = Annotated[int, Field(ge=0, le=2**32 - 1)]


class Strict(BaseModel):
    """Unknown fields are refused, so that a misspelt option is never ignored."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, frozen=True, use_attribute_docstrings=True
    )

    @classmethod
    def parse(cls, given: BaseModel | dict[str, Any] | None = None, /, **changes: Any) -> Self:
        """Validate `given` with `changes` on top, raising `InputError`."""
        fields = given.model_dump(exclude_defaults=True) if isinstance(given, BaseModel) else given
        try:
            return cls.model_validate({**(fields or {}), **changes})
        except ValidationError as invalid:
            raise describe_invalid(invalid) from None
