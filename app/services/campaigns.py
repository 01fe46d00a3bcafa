"""Campaigns of mock catalogues, one job a mock."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

import scalerel
from scalerel import figures
from scalerel.app.problems import ConflictError, NotFoundError
from scalerel.app.services.forms import CampaignForm, request_fields
from scalerel.app.services.views import CampaignEntry, CampaignView
from scalerel.app.services.work import Work, batch_state
from scalerel.app.storage.jobs import NewJob
from scalerel.app.storage.listing import CampaignListing
from scalerel.campaign.records import MockOutcome
from scalerel.request import CampaignRequest


def _entry(batch: Row, tallies: Sequence[Row], sources: Sequence[Row]) -> dict[str, Any]:
    state = batch_state(tallies, failures_count=True)
    return batch._asdict() | state | {"fit_id": sources[0].id}


class Campaigns(Work):
    def submit(self, form: CampaignForm) -> CampaignView:
        request = CampaignRequest(**request_fields(form))
        result = self._backend.result(form.fit_id)
        scalerel.check_campaign(result, request)
        against = f" against model {request.against}" if request.against else ""
        name = form.name or f"{request.mocks} mocks of model {result.model}{against}"
        mocks = [NewJob("mock", f"Mock {index}", result.model) for index in range(form.mocks + 1)]
        catalogue_id = self._jobs.fit(form.fit_id).catalogue_id
        stored = request.model_dump(mode="json")
        identifier = self._backend.enqueue(
            len(mocks),
            lambda: self._jobs.add_batch(
                "campaign", name, catalogue_id, stored, members=mocks, sources=[form.fit_id]
            ),
        )
        return self.get(identifier)

    def stored(self, identifier: str) -> Row:
        return self._jobs.batch("campaign", identifier)

    def get(self, identifier: str) -> CampaignView:
        batch = self.stored(identifier)
        request = CampaignRequest.parse(batch.request)
        tallies = self._jobs.tallies([identifier])[identifier]
        sources = self._jobs.sources([identifier])[identifier]
        if not sources:
            raise NotFoundError.of("campaign", identifier)
        outcomes = [MockOutcome.model_validate_json(o) for o in self._jobs.outputs(identifier)]
        campaign = None
        if outcomes:
            failed = self._jobs.failed_mocks(identifier)
            fit = self._backend.loader.result(sources[0].id)
            campaign = scalerel.summarise_campaign(fit, request, outcomes, failed)
        return CampaignView(**_entry(batch, tallies, sources), result=campaign)

    def find(self, listing: CampaignListing) -> list[CampaignEntry]:
        rows = self._jobs.find_batches("campaign", listing, listing.fit_id)
        identifiers = [row.id for row in rows]
        tallies, sources = self._jobs.tallies(identifiers), self._jobs.sources(identifiers)
        # One that was deleted between these queries has no source.
        kept = [row for row in rows if sources[row.id]]
        return [CampaignEntry(**_entry(row, tallies[row.id], sources[row.id])) for row in kept]

    def figure(self, identifier: str, *, journal: bool) -> str:
        campaign = self.get(identifier)
        if campaign.result is None:
            raise ConflictError("None of this campaign's mocks has finished.")
        fit = self._backend.loader.result(campaign.fit_id)
        return figures.campaign_figure(campaign.result, fit, journal=journal).to_json()
