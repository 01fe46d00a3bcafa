"""/api/fits."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

import scalerel
from scalerel import exports
from scalerel.app.api.collections import add_editing, add_exporting, add_watching
from scalerel.app.api.dependencies import HEAVY, Id, Services
from scalerel.app.api.downloads import PlotlyJSON
from scalerel.app.services.forms import FigureOptions, FitForm
from scalerel.app.services.views import FitEntry, FitView
from scalerel.app.storage.listing import FitListing
from scalerel.prediction import Prediction
from scalerel.request import PredictionRequest

router = APIRouter(prefix="/fits", tags=["fits"])


@router.post("", status_code=202)
def submit(form: FitForm, services: Services) -> FitView:
    return services.fits.submit(form)


@router.get("")
def find(services: Services, listing: Annotated[FitListing, Query()]) -> list[FitEntry]:
    return services.fits.find(listing)


add_watching(router, "fits", FitView)
add_editing(router, "fits", FitView)
add_exporting(router, "fits")


@router.get("/{id}/figures/{name}", dependencies=HEAVY, response_class=PlotlyJSON)
def figure(
    id: Id, name: Id, services: Services, options: Annotated[FigureOptions, Query()]
) -> Response:
    return PlotlyJSON(services.fits.figure(id, name, options))


@router.get("/{id}/rows")
def parameter_rows(id: Id, services: Services) -> list[dict[str, Any]]:
    """The parameter table, rounded to the errors."""
    return exports.parameter_rows(services.fits.result(id))


@router.post("/{id}/predictions", dependencies=HEAVY)
def predict(id: Id, request: PredictionRequest, services: Services) -> Prediction:
    return scalerel.predict(services.fits.result(id), request)
