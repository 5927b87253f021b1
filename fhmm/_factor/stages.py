"""GaP on a large corpus, with most of its iterations spent on samples.

Topics take a hundred iterations to settle however much text there is, and a sample shows where they are heading as well
as the whole does. So they are found on a small sample, and refined on a larger one and then on every document.
"""

import math
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from fhmm._archive import PathLike
from fhmm._corpus.corpus import Corpus
from fhmm._engine.checkpoint import stored_settings
from fhmm._engine.seeds import generator
from fhmm._factor.gap import GaP
from fhmm._factor.gap_steps import Parameters, Passes

# On the first sample, on the second, and on the whole corpus. A checkpoint resumes only under the same last number.
ITERATIONS = (60, 30, 10)
# From each stage's number of documents to the next's, at least.
GROWTH = 4
# Counted words in the first sample, for each topic. Under the least, an ordinary fit segments a little better.
LEAST_WORDS, MOST_WORDS = 4_000, 10_000
# A sample that is large enough for a few topics would be too small for the vocabulary.
_LEAST_TOPICS = 50
# Documents that are new to the fit must settle at once. Loads that are still spread over all topics would undo the
# small shapes that the earlier stages took most of their iterations to reach.
_SETTLING = Passes(most=30, tol=0.01)


def suits(corpus: Corpus, n_topics: int, checkpoint: PathLike | None) -> bool:
    """Return whether a corpus of passages is large enough for stages, and has no ordinary fit under way."""
    if _n_words(corpus) < GROWTH**2 * LEAST_WORDS * max(n_topics, _LEAST_TOPICS):
        return False
    return not _exists(checkpoint) or stored_settings(checkpoint).get("tol") == 0


def fit_in_stages(
    corpus: Corpus, n_topics: int, *, random_state: Any, n_jobs: int | None, checkpoint: PathLike | None, client: Any
) -> GaP:
    """The samples have a bounded size, so only the last stage uses the checkpoint and the cluster."""
    model = partial(GaP, n_topics, tol=0, random_state=random_state, n_jobs=n_jobs)
    share = min(1 / GROWTH**2, MOST_WORDS * max(n_topics, _LEAST_TOPICS) / _n_words(corpus))
    order, size = generator(random_state).permutation(len(corpus)), math.ceil(share * len(corpus))

    def from_small_sample() -> Parameters:
        sample = corpus[np.sort(order[:size])]
        return model(max_iter=ITERATIONS[0])._fit(sample, stage="GaP on a small sample")._parameters()

    def from_larger_sample() -> Parameters:
        sample, stage = corpus[np.sort(order[: GROWTH * size])], "GaP on a larger sample"
        return model(max_iter=ITERATIONS[1])._fit(sample, from_small_sample, _SETTLING, stage=stage)._parameters()

    # A checkpoint replaces whatever the start is.
    start = None if _exists(checkpoint) else from_larger_sample
    return model(max_iter=ITERATIONS[2])._fit(corpus, start, _SETTLING, checkpoint=checkpoint, client=client)


def _n_words(corpus: Corpus) -> int:
    """The vocabulary must be the corpus's own."""
    return int(corpus.vocabulary.counts.sum())


def _exists(checkpoint: PathLike | None) -> TypeGuard[PathLike]:
    return checkpoint is not None and Path(checkpoint).exists()
