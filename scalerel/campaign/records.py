"""What a campaign of mock catalogues reports."""

from scalerel.result import Record


class Recovery(Record):
    truth: float
    median: float
    sd: float
    rank: float
    """The share of the draws below the truth."""


class MockOutcome(Record):
    index: int
    """Counted from 1; 0 is the real catalogue, fitted with both models."""
    converged: bool
    parameters: dict[str, Recovery]
    preference: dict[str, float]
    """By criterion, the nats by which the richer model is preferred."""


class Calibration(Record):
    bias: float
    """The mean of median minus truth."""
    bias_se: float
    typical_sd: float
    coverage68: float
    coverage95: float


class Chance(Record):
    observed: float
    as_strong: int
    """Mocks in which the richer, false model was preferred at least as strongly."""
    p_value: float
    mocks: list[float]


class Campaign(Record):
    model: str
    against: str | None
    mocks: int
    converged: int
    unconverged: int
    failed: int
    parameters: dict[str, Calibration]
    chance: dict[str, Chance]
    """By criterion."""
    verdict: str
