"""The number of segments that the network aims for."""

import numpy as np
import pytest

from fhmm._maxent.context import Outputs
from fhmm._maxent.counting import N_TOTALS, Counter, summary


def n_cuts(outputs, n_words, n_gaps=999):
    """Ask a counter whose outputs are fixed about a text in which every gap has a probability of 0.01."""
    counter = Counter(np.zeros((2 + N_TOTALS + 1, 1)), np.array([[0] * 4, outputs]), np.array([[8, 0.5], [18, 0.2]]))
    read = Outputs(np.ones((n_gaps, 2)), np.full(n_gaps, np.log(1 / 99)), np.ones(2), n_gaps / 100, n_gaps / 100**2)
    return counter.n_cuts(summary(read, n_words))


@pytest.mark.parametrize(
    ("outputs", "n_words", "expected"),
    [
        ([50, 0, 0, 0], 10_000, 9.99),  # not speech: the probabilities add up
        ([50, 0, 0, np.log(2)], 10_000, 2 * 10.99 - 1),
        ([0, 50, 0, 3], 40_000, 8 * 2 - 1),  # speech: its kind and length decide
        ([0, 50, 50, 0], 10_000, (8 * 18) ** 0.5 - 1),
        ([0, 0, 50, 0], 700, 2),  # a short clip
        ([50, 0, 0, 1000], 10_000, 999),  # never more than the gaps
        ([50, 0, 0, -1000], 10_000, 0.01),
    ],
)
def test_the_count_follows_the_kind_of_text(outputs, n_words, expected):
    assert n_cuts(outputs, n_words) == pytest.approx(expected)
