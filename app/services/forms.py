"""What clients send: the library's requests, with what only the service needs."""

from typing import Annotated, Any

from pydantic import Discriminator, Field, StringConstraints, Tag

from scalerel.catalogue.limits import MAX_ROWS
from scalerel.request import CampaignRequest, ComparisonRequest, FitRequest
from scalerel.request.base import Number, Seed, Strict, Text
from scalerel.request.fit import ModelName

Name = Annotated[Text, StringConstraints(strip_whitespace=True, min_length=1)]


class Naming(Strict):
    name: Name


class ExampleForm(Strict):
    n: int = Field(353, ge=10, le=MAX_ROWS)
    seed: Seed = 0
    model: ModelName = "0"
    parameters: dict[Text, Number] | None = Field(None, max_length=30)
    """The true values, where they are not to be the paper's."""


class TableChoice(Strict):
    table: int | Text


class FitForm(FitRequest):
    catalogue_id: Text
    name: Name | None = None


class NewComparisonForm(ComparisonRequest):
    catalogue_id: Text
    name: Name | None = None


class FinishedFitsForm(Strict):
    fit_ids: list[Text] = Field(min_length=1, max_length=200)
    name: Name | None = None


COMPARISON_KINDS = _NEW, _FINISHED = "of new fits", "of finished fits"


def _kind_of_comparison(body: Any) -> str:
    return _FINISHED if isinstance(body, dict) and "fit_ids" in body else _NEW


ComparisonForm = Annotated[
    Annotated[NewComparisonForm, Tag(_NEW)] | Annotated[FinishedFitsForm, Tag(_FINISHED)],
    Discriminator(_kind_of_comparison),
]


class CampaignForm(CampaignRequest):
    fit_id: Text
    name: Name | None = None


class FigureOptions(Strict):
    """A figure refuses the options that do not apply to it."""

    others: Text = ""
    """Fits to overlay: their ids, with commas between."""
    self_similar: bool = False
    """Overlay the self-similar slope."""
    published: bool = False
    """Overlay published relations."""
    population: bool = False
    """Show the population's parameters too."""
    all_points: bool = False
    """Draw every object of a large sample."""
    journal: bool = False
    """Lay the figure out for a journal's column."""


def request_fields(form: Strict) -> dict[str, Any]:
    """The part of a form that is the library's request."""
    return {name: value for name, value in form if name not in ("catalogue_id", "fit_id", "name")}
