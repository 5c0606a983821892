"""Intervals and tests over test items. An item's weight is its share in the mean."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtr

RESAMPLES = 1000
RESAMPLES_AT_ONCE = 100  # bounds memory on large test sets
SIGNIFICANCE_LEVEL = 0.05


def bootstrap_interval(values: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The 95% percentile interval of the mean. The same values always give the same interval."""
    generator = np.random.default_rng(0)
    weighted = values * weights
    means = []
    for _ in range(RESAMPLES // RESAMPLES_AT_ONCE):
        drawn = generator.integers(len(values), size=(RESAMPLES_AT_ONCE, len(values)))
        means.append(weighted[drawn].sum(axis=1) / weights[drawn].sum(axis=1))
    low, high = np.quantile(means, [SIGNIFICANCE_LEVEL / 2, 1 - SIGNIFICANCE_LEVEL / 2])
    return float(low), float(high)


def paired_test(differences: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """The mean difference, and its two-sided p-value by the paired t-test."""
    count = len(differences)
    shares = weights / weights.sum()
    mean = float(shares @ differences)
    if count < 2 or not differences.any():
        return mean, 1.0
    error = np.linalg.norm(shares * (differences - mean)) * np.sqrt(count / (count - 1))
    p_value = 2 * stdtr(count - 1, -abs(mean) / error) if error else 0.0
    # A few equal differences have no variance, but are no more telling than as many coin tosses.
    return mean, max(float(p_value), 0.5 ** (np.count_nonzero(differences) - 1))


def holm(p_values: Sequence[float], family_size: int) -> list[float]:
    """Correct for `family_size` comparisons, of which those not in `p_values` count as failed."""
    corrected = [1.0] * len(p_values)
    highest = 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, p_values[index] * (family_size - rank))
        corrected[index] = min(highest, 1.0)
    return corrected
