import numpy as np
import pytest
from scipy import stats

import fhmm
from fhmm.metrics._catch_all import catch_all_scores


def test_the_score_is_what_a_topic_fails_to_tell_about_the_document():
    words = np.random.default_rng(0).gamma(0.3, 20, (40, 6))
    divergences = [stats.entropy(column, words.sum(axis=1)) for column in words.T]
    expected = 1 - divergences / -np.log(words.sum(axis=0) / words.sum())
    assert catch_all_scores(words) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ([[900, 0, 0], [0, 5, 0], [0, 0, 0]], [0, 0, 0]),
        ([[9, 1], [90, 10]], [1, 1]),
        ([[3], [4]], [1]),
        (np.zeros((0, 2)), [0, 0]),
    ],
)
def test_the_ends_of_the_scale(words, expected):
    assert catch_all_scores(words) == pytest.approx(expected)


def test_a_planted_catch_all_topic_scores_highest_though_another_is_larger():
    random = np.random.default_rng(0)
    subjects = np.eye(4)[random.choice(3, 200, p=[0.6, 0.3, 0.1])] * 80
    subjects[:, 3] = random.gamma(1, 20, 200)
    counts = random.poisson(subjects.repeat(10, axis=1) / 10)
    model = fhmm.NMF(4, init="custom").fit(counts, H=np.eye(4).repeat(10, axis=1) + 0.1)
    *others, planted = catch_all_scores(model.transform(counts))
    assert planted > 0.75 > 0.5 > max(others)
