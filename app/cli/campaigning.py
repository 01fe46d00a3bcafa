"""The command that asks whether a result could be chance."""

from argparse import Namespace

import scalerel
from scalerel.app.cli import inputs, pool
from scalerel.app.cli.output import Progress, say, warnings_as_remarks
from scalerel.campaign.records import MockOutcome
from scalerel.catalogue import Catalogue
from scalerel.errors import InputError
from scalerel.exports.followups import campaign_json, campaign_summary, save_campaign
from scalerel.request import CampaignRequest
from scalerel.result import Result

MOCKS_WORTH_A_PROCESS = 8


def _run_mock(
    catalogue: Catalogue, result: Result, request: CampaignRequest, index: int
) -> MockOutcome | str:
    """The outcome, or why there is none: one odd mock must not end the campaign."""
    try:
        return scalerel.run_mock(catalogue, result, request, index)
    except (ArithmeticError, ValueError, RuntimeError) as error:
        if index == 0:
            raise
        return f"Mock {index} failed: {error}"


def chance(options: Namespace) -> None:
    result, catalogue = inputs.read_result(options.result), inputs.read_catalogue(options)
    if (catalogue.sha256, catalogue.rows) != (result.source.sha256, result.source.rows):
        raise InputError(
            f"{options.file} is not the table that was fitted, which is {result.source.name} with "
            f"{result.source.rows:,} rows and the SHA-256 {result.source.sha256}."
        )
    request = CampaignRequest.parse(mocks=options.mocks, against=options.against, seed=options.seed)
    scalerel.check_campaign(result, request)
    inputs.check_writable(options.out)

    tasks = [(result, request, index) for index in range(request.mocks + 1)]
    processes = pool.process_count(
        options.jobs, len(tasks), catalogue.rows, worth_a_process=MOCKS_WORTH_A_PROCESS
    )
    ends: list[MockOutcome | str] = []
    with Progress(options.quiet) as progress:
        progress(0, f"{request.mocks} mocks")
        for _, end in pool.share(_run_mock, catalogue, tasks, processes):
            ends.append(end)
            progress(len(ends) / len(tasks), f"{len(ends) - 1} of {request.mocks} mocks")
    outcomes = [end for end in ends if isinstance(end, MockOutcome)]
    failures = [end for end in ends if isinstance(end, str)]
    for failure in failures:
        say(failure)
    campaign = scalerel.summarise_campaign(result, request, outcomes, len(failures))
    print((campaign_json if options.json else campaign_summary)(result, campaign), flush=True)
    if options.out:
        with warnings_as_remarks():
            files = save_campaign(result, campaign, options.out, options.images)
        say(f"Wrote {len(files)} files in {options.out}")
