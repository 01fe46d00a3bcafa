"""What the service says of itself."""

from typing import Any

from fastapi import APIRouter, Response

from scalerel import figures, vocabulary
from scalerel.app.api.dependencies import Services
from scalerel.app.services.views import Health
from scalerel.request import ComparisonRequest

router = APIRouter(tags=["service"])


@router.get("/health", responses={503: {"model": Health}}, openapi_extra={"security": [{}]})
def health(services: Services, response: Response) -> Health:
    """Needs no token. 503 while the database or the broker is down."""
    found = services.health()
    if found.status == "down":
        response.status_code = 503
    return found


@router.get("/vocabulary")
def names() -> dict[str, Any]:
    """The models, parameters, criteria and figures by name, and a request's defaults."""
    return {
        "models": [
            preset._asdict() | {"name": name, "description": preset.description}
            for name, preset in vocabulary.PRESETS.items()
        ],
        "parameters": {name: term._asdict() for name, term in vocabulary.PARAMETERS.items()},
        "derived": {name: term._asdict() for name, term in vocabulary.DERIVED.items()},
        "criteria": vocabulary.CRITERION_NAMES,
        "figures": figures.FIT_FIGURES,
        "comparison_figures": figures.COMPARISON_FIGURES,
        "defaults": ComparisonRequest.parse().model_dump(mode="json"),
    }
