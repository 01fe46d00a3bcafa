"""The requests that the library, the command line, REST and storage all share."""

from scalerel.request.columns import Axis, Columns, Cosmology, Filter
from scalerel.request.fit import (
    CRITERIA,
    MODELS,
    Analysis,
    ComparisonRequest,
    FitRequest,
    Options,
    Sampling,
    Split,
    Subsample,
)
from scalerel.request.followup import CampaignRequest, NewObject, PredictionRequest
from scalerel.request.priors import Prior
from scalerel.request.selection import (
    BandColumn,
    BandTable,
    Completeness,
    ErrorCut,
    FluxLimit,
    Selection,
    Sigmoid,
    Threshold,
)

__all__ = [
    "CRITERIA",
    "MODELS",
    "Analysis",
    "Axis",
    "BandColumn",
    "BandTable",
    "CampaignRequest",
    "Columns",
    "ComparisonRequest",
    "Completeness",
    "Cosmology",
    "ErrorCut",
    "Filter",
    "FitRequest",
    "FluxLimit",
    "NewObject",
    "Options",
    "PredictionRequest",
    "Prior",
    "Sampling",
    "Selection",
    "Sigmoid",
    "Split",
    "Subsample",
    "Threshold",
]
