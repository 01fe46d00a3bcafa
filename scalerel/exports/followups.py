"""What starts from a finished fit, as text and files: predictions and mock campaigns."""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from scalerel.campaign.records import Campaign
from scalerel.exports import subject as about
from scalerel.exports.folders import write_files
from scalerel.exports.summaries import text_blocks
from scalerel.exports.tables import BLANK, Cells, Table
from scalerel.figures import campaign_figure, labels
from scalerel.figures.rounding import interval, number, with_error, with_intervals
from scalerel.figures.typeset import Text, symbol
from scalerel.request import PredictionRequest
from scalerel.result import Result
from scalerel.vocabulary import CRITERION_NAMES

if TYPE_CHECKING:
    from scalerel.prediction import Prediction


def prediction_summary(result: Result, request: PredictionRequest, prediction: "Prediction") -> str:
    known, wanted = (labels.quantity(result, which) for which in labels.AXES)
    if request.given == "y":
        known, wanted = wanted, known
    rows: list[Cells] = [
        [
            str(row),
            BLANK if new.z is None else number(new.z),
            number(new.value),
            with_intervals(found),
            interval(found),
        ]
        for row, (new, found) in enumerate(zip(request.objects, prediction.objects, strict=True), 1)
    ]
    titles = known.title(brief=True), wanted.title(brief=True)
    header: Cells = ["Object", "z", *titles, "95.4% interval"]
    table = Table("prediction", "Predicted true values, with 68.3% intervals", Text(), header, rows)
    below = "The intervals include the intrinsic scatter and the fit's uncertainty."
    return text_blocks([about.title(result), about.statement(result)], [table], [below])


def _campaign_tables(campaign: Campaign) -> list[Table]:
    calibration: list[Cells] = [
        [
            symbol(name),
            with_error(found.bias, found.bias_se),
            number(found.typical_sd, digits=2),
            f"{found.coverage68:.0%}",
            f"{found.coverage95:.0%}",
        ]
        for name, found in campaign.parameters.items()
    ]
    header = ["Parameter", "Bias", "Typical sd", "In the 68.3% interval", "In the 95.4% interval"]
    tables = [Table("calibration", "Bias and coverage", Text(), header, calibration)]
    chance: list[Cells] = [
        [
            CRITERION_NAMES[name],
            number(found.observed, 2),
            f"{found.as_strong} of {len(found.mocks)}",
            number(found.p_value, digits=2),
        ]
        for name, found in campaign.chance.items()
    ]
    header = ["Criterion", "Preference [nats]", "Mocks that reach it", "p"]
    tables.append(Table("chance", f"Model {campaign.against} by chance", Text(), header, chance))
    return [table for table in tables if table.rows]


def campaign_summary(result: Result, campaign: Campaign) -> str:
    counts = (
        f"{campaign.mocks} mock catalogues: {campaign.converged} converged, "
        f"{campaign.unconverged} did not, {campaign.failed} failed."
    )
    above = [about.title(result), about.statement(result), counts]
    return text_blocks(above, _campaign_tables(campaign), [campaign.verdict])


def campaign_json(result: Result, campaign: Campaign) -> str:
    return json.dumps(campaign.model_dump(mode="json") | {"statement": about.statement(result)})


def save_campaign(
    result: Result, campaign: Campaign, folder: Path, image_formats: Sequence[str]
) -> list[Path]:
    draw = partial(campaign_figure, campaign, result, journal=True)
    files = {folder / "campaign.json": lambda: campaign_json(result, campaign).encode()}
    return write_files(files, {folder / "figures" / "campaign": draw}, image_formats)
