"""/api/comparisons and /api/campaigns."""

from typing import Annotated

from fastapi import APIRouter, Body, Query, Response

from scalerel.app.api.collections import add_editing, add_exporting, add_watching
from scalerel.app.api.dependencies import HEAVY, Id, Journal, Services
from scalerel.app.api.downloads import PlotlyJSON
from scalerel.app.services.forms import CampaignForm, ComparisonForm
from scalerel.app.services.views import BatchEntry, CampaignEntry, CampaignView, ComparisonView
from scalerel.app.storage.listing import CampaignListing, JobListing

comparisons = APIRouter(prefix="/comparisons", tags=["comparisons"])
campaigns = APIRouter(prefix="/campaigns", tags=["campaigns"])


@comparisons.post("", status_code=202)
def submit_comparison(
    form: Annotated[ComparisonForm, Body()], services: Services
) -> ComparisonView:
    """Fit several models or sub-samples, or compare the finished fits in `fit_ids`."""
    return services.comparisons.submit(form)


@comparisons.get("")
def find_comparisons(
    services: Services, listing: Annotated[JobListing, Query()]
) -> list[BatchEntry]:
    return services.comparisons.find(listing)


add_watching(comparisons, "comparisons", ComparisonView)
add_editing(comparisons, "comparisons", ComparisonView)
add_exporting(comparisons, "comparisons")


@comparisons.get("/{id}/figures/{name}", dependencies=HEAVY, response_class=PlotlyJSON)
def comparison_figure(id: Id, name: Id, services: Services, journal: Journal = False) -> Response:
    return PlotlyJSON(services.comparisons.figure(id, name, journal=journal))


@campaigns.post("", status_code=202)
def submit_campaign(form: CampaignForm, services: Services) -> CampaignView:
    """Simulate catalogues from a finished fit, and fit each of them."""
    return services.campaigns.submit(form)


@campaigns.get("")
def find_campaigns(
    services: Services, listing: Annotated[CampaignListing, Query()]
) -> list[CampaignEntry]:
    return services.campaigns.find(listing)


add_watching(campaigns, "campaigns", CampaignView)
add_editing(campaigns, "campaigns", CampaignView)


@campaigns.get("/{id}/figure", dependencies=HEAVY, response_class=PlotlyJSON)
def campaign_figure(id: Id, services: Services, journal: Journal = False) -> Response:
    return PlotlyJSON(services.campaigns.figure(id, journal=journal))
