"""Independence Metropolis over proposals that were all evaluated beforehand."""

import numpy as np


def metropolis(log_weights: np.ndarray, rng: np.random.Generator, first: int = 0) -> np.ndarray:
    """The index of the chain's state after each proposal, starting from proposal `first`."""
    thresholds = (log_weights + rng.standard_exponential(len(log_weights))).tolist()
    weights, state, states = log_weights.tolist(), first, []
    for proposal, threshold in enumerate(thresholds):
        if threshold > weights[state]:
            state = proposal
        states.append(state)
    return np.array(states)
