"""Tables of what starts from a finished fit: predictions and mock campaigns."""

from scalerel.campaign.records import Campaign
from scalerel.exports.tables import Table
from scalerel.figures.rounding import number, with_error
from scalerel.figures.typeset import Text, symbol
from scalerel.vocabulary import CRITERION_NAMES


def campaign_tables(campaign: Campaign) -> list[Table]:
    calibration = [
        [
            symbol(name),
            with_error(found.bias, found.bias_se),
            number(float(f"{found.typical_sd:.2g}")),
            f"{found.coverage68:.0%}",
            f"{found.coverage95:.0%}",
        ]
        for name, found in campaign.parameters.items()
    ]
    header = ["Parameter", "Bias", "Typical sd", "In the 68.3% interval", "In the 95.4% interval"]
    tables = [Table("calibration", "Bias and coverage", Text(), header, calibration)]
    chance = [
        [
            CRITERION_NAMES[name],
            number(found.observed, 2),
            f"{found.as_strong} of {len(found.mocks)}",
            number(float(f"{found.p_value:.2g}")),
        ]
        for name, found in campaign.chance.items()
    ]
    header = ["Criterion", "Preference [nats]", "Mocks that reach it", "p"]
    tables.append(Table("chance", f"Model {campaign.against} by chance", Text(), header, chance))
    return [table for table in tables if table.rows]
