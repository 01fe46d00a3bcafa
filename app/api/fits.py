"""/api/fits."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field

import scalerel
from scalerel import exports
from scalerel.app.api.collections import add_editing, add_exporting, add_watching
from scalerel.app.api.dependencies import HEAVY, FigureOptions, Id, Services
from scalerel.app.api.downloads import PlotlyJSON
from scalerel.app.services.forms import FitForm
from scalerel.app.services.views import FitEntry, FitView
from scalerel.app.storage.listing import FitListing
from scalerel.request import PredictionRequest
from scalerel.request.base import Text

router = APIRouter(prefix="/fits", tags=["fits"])


class FitFigureOptions(FigureOptions):
    others: Text = Field("", description="Fits to overlay: their ids, with commas between.")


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
    id: Id, name: Id, services: Services, options: Annotated[FitFigureOptions, Query()]
) -> Response:
    """Plotly JSON. Any further parameter, true or false, is an option of the figure."""
    others = options.others.replace(",", " ").split()
    return PlotlyJSON(services.fits.figure(id, name, others, options.chosen()))


@router.get("/{id}/rows")
def parameter_rows(id: Id, services: Services) -> list[Any]:
    """The parameter table, rounded to the errors."""
    return exports.parameter_rows(services.fits.result(id))


@router.post("/{id}/predictions", dependencies=HEAVY)
def predict(id: Id, request: PredictionRequest, services: Services) -> Any:
    return scalerel.predict(services.fits.result(id), request)
