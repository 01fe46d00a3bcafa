"""Hierarchical Bayesian fits of galaxy-cluster scaling relations.

Names load on first use, so that importing the package costs nothing and JAX loads only to fit.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scalerel.campaign.mocks import run_campaign as run_campaign
    from scalerel.campaign.mocks import run_mock as run_mock
    from scalerel.campaign.summary import check_campaign as check_campaign
    from scalerel.campaign.summary import summarise_campaign as summarise_campaign
    from scalerel.catalogue import inspect as inspect
    from scalerel.catalogue import read as read
    from scalerel.comparison.planning import check as check
    from scalerel.comparison.planning import plan as plan
    from scalerel.comparison.records import Comparison as Comparison
    from scalerel.comparison.running import compare as compare
    from scalerel.errors import InputError as InputError
    from scalerel.fitting import fit as fit
    from scalerel.prediction import predict as predict
    from scalerel.result import Result as Result
    from scalerel.simulation.example import simulate as simulate

_HOMES = {
    "Comparison": "comparison.records",
    "InputError": "errors",
    "Result": "result",
    "check": "comparison.planning",
    "check_campaign": "campaign.summary",
    "compare": "comparison.running",
    "fit": "fitting",
    "inspect": "catalogue",
    "plan": "comparison.planning",
    "predict": "prediction",
    "read": "catalogue",
    "run_campaign": "campaign.mocks",
    "run_mock": "campaign.mocks",
    "simulate": "simulation.example",
    "summarise_campaign": "campaign.summary",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'scalerel' has no attribute {name!r}")
    return getattr(import_module(f"scalerel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
