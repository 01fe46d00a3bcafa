"""What clients get back. An entry is the light form in a list, and a view the whole item."""

from datetime import datetime
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from scalerel.app.storage.tables import Status
from scalerel.campaign.records import Campaign
from scalerel.catalogue import Inspection, Preview
from scalerel.comparison.records import ComparisonSummary
from scalerel.request import CampaignRequest, ComparisonRequest, FitRequest
from scalerel.result import Result

Relation = Literal["L-T", "custom"]


class Answer(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Refusal(Answer):
    message: str
    """The cause and the cure."""
    column: str | None = None
    row: int | None = None
    choices: list[Any] | None = None
    """The possible readings of an ambiguous input, likeliest first."""
    request: dict[str, Any] | None = None
    """What to send to accept the first choice."""


class Health(Answer):
    status: Literal["ok", "degraded", "down"]
    database: bool
    broker: bool
    workers: int
    """Those with a recent heartbeat."""
    queued: int
    running: int
    message: str | None
    """What is wrong, and what to do about it."""


class Entry(Answer):
    id: str
    name: str
    created: datetime
    simulated: bool


class CatalogueEntry(Entry):
    filename: str
    rows: int


class CatalogueView(CatalogueEntry, Inspection):
    remembered: bool
    """Whether `columns` has been confirmed, or is a proposal."""
    relation: Relation
    """The relation that `columns` is for."""


class PreviewView(Preview):
    figure: dict[str, Any]
    """Plotly JSON."""


class WorkEntry(Entry):
    catalogue_id: str
    catalogue_name: str
    status: Status
    progress: float
    """From 0 to 1."""
    error: str | None


class FitEntry(WorkEntry):
    comparison_id: str | None
    model: str
    subsample: str | None
    stage: str | None
    attempts: int
    n: int | None
    converged: bool | None


class FitView(FitEntry):
    request: FitRequest
    result: Result | None
    links: dict[str, str]
    """Download paths, once there is a result."""


class BatchEntry(WorkEntry):
    total: int
    """How many jobs it has."""
    finished: int
    """How many of them have a result."""
    unconverged: int


class ComparisonView(BatchEntry, ComparisonSummary):
    """The summary covers the fits finished so far, and its `fit` numbers index `fits`."""

    request: ComparisonRequest | None
    """None for a comparison of fits that had finished already."""
    fits: list[FitView]
    links: dict[str, str]


class CampaignEntry(BatchEntry):
    fit_id: str


class CampaignView(CampaignEntry):
    request: CampaignRequest
    result: Campaign | None
    """Of the mocks finished so far."""


class ExportEntry(Answer):
    name: str
    title: str
    filename: str
    path: str


class Recipes(Answer):
    curl: str
    command: str
    python: str
