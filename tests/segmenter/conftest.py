import pytest

import fhmm
from tests.segmenter.stories import joined_stories


@pytest.fixture(scope="session")
def labelled():
    """Texts, and their boundaries."""
    return tuple(zip(*(joined_stories(seed) for seed in range(12)), strict=True))


@pytest.fixture(scope="session")
def topical(labelled):
    return fhmm.Segmenter("topic", n_topics=4).fit(labelled[0], labelled[1])
