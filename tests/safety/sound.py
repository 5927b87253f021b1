"""What a sound result looks like, whatever the input was."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import singledispatch

import numpy as np
from scipy import sparse

import fhmm


@contextmanager
def refusal_allowed(*others):
    """Let a ValueError, a TypeError or one of ``others`` pass, if it says something."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            yield
    except (ValueError, TypeError, *others) as error:
        assert len(str(error).split()) >= 3, repr(error)


@singledispatch
def check(result):
    """Assert that a result holds no NaN, and no offset or id that points outside what it describes."""


@check.register
def _(result: float):
    assert not math.isnan(result)


@check.register
def _(result: np.ndarray):
    assert result.dtype.kind != "f" or np.isfinite(result).all()


@check.register(list)
@check.register(tuple)
@check.register(Iterator)
def _(result):
    for item in result:
        check(item)


@check.register
def _(result: dict):
    check(list(result.values()))


@check.register
def _(result: sparse.csr_matrix):
    result.check_format(full_check=True)


@check.register
def _(document: fhmm.Document):
    edges = document.word_spans.ravel()
    assert (np.diff(edges, prepend=0, append=len(document.text)) >= 0).all()
    assert set(document.paragraph_starts) <= set(document.sentence_starts) <= set(range(len(document.text)))


@check.register
def _(segment: fhmm.Segment):
    assert len(segment.text) == segment.end - segment.start > 0
    assert 0 <= segment.confidence <= 1
    assert segment.start_time is None or 0 <= segment.start_time <= segment.end_time < math.inf


@check.register
def _(result: fhmm.Segmentation):
    covered = 0
    for segment in result:
        check(segment)
        assert 0 <= segment.start <= covered < segment.end
        assert segment.text == result.text[segment.start : segment.end]
        assert 0 <= segment.topic < result.word_topics.shape[1]
        covered = segment.end
    assert covered == len(result.text) or not result.text.strip()
    assert ((result.gap_probabilities >= 0) & (result.gap_probabilities <= 1)).all()
    assert 0 <= result.unknown_share <= 1
    assert len(result.word_topics) == len(result.word_spans)
    check_distributions(result.word_topics)


@check.register
def _(segmenter: fhmm.Segmenter):
    check(segmenter.segment("Bread rises in the oven. Stars shine at night. Planets circle stars."))


@check.register
def _(corpus: fhmm.Corpus):
    assert corpus.ids.min(initial=0) >= -2
    assert corpus.ids.max(initial=-1) < len(corpus.vocabulary)
    assert len(corpus.gap_kinds) == corpus.n_tokens == corpus.offsets[-1]
    assert corpus.counts().sum() == (corpus.ids >= 0).sum()


@check.register(fhmm.GaP)
@check.register(fhmm.NMF)
def _(model):
    check(model.components_)
    assert (model.components_ >= 0).all()


@check.register
def _(model: fhmm.ForgetfulHMM):
    check_distributions(model.emission_)
    check_distributions(model.entry_prob_[None])
    assert ((model.gap_exit_prob_ >= 0) & (model.gap_exit_prob_ <= 1)).all()


def check_distributions(rows):
    assert (rows >= 0).all()
    np.testing.assert_allclose(rows.sum(axis=1, dtype=float), 1, atol=2e-2)
