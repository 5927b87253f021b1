"""A segmenter's topics on a large corpus, here made small by lowering the limits."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fhmm
from fhmm import _progress
from fhmm._factor import stages
from fhmm._segmenter.passages import corpus_of
from fhmm._text.analyzer import Analyzer
from tests.engine.test_checkpoint import interrupt
from tests.factor.samples import gamma_poisson
from tests.factor.test_gap import matched

LAST = list(range(1, stages.ITERATIONS[-1] + 1))


@pytest.fixture(scope="module")
def texts():
    """Sorted by subject, so that the first of them would be a poor sample."""
    matrix = gamma_poisson([0.2, 0.3, 0.3, 0.2], [40, 30, 30, 40], 1600, 100)[0].toarray()
    words = np.array([f"word{number}" for number in range(100)])
    return [" ".join(np.repeat(words, row)) for row in matrix[np.argsort(matrix.argmax(axis=1))]]


@pytest.fixture
def staged(monkeypatch):
    monkeypatch.setattr(stages, "LEAST_WORDS", 10)


def train(texts, checkpoint=None, **options):
    """Return the topics, and the iterations that each stage ran."""
    done = {}
    with _progress.listening(lambda stage, step, _: done.setdefault(stage, []).append(step)):
        hmm = fhmm.Segmenter(method="topic", n_topics=4, **options).fit(texts, checkpoint=checkpoint).hmm
    assert hmm.init == "gap"
    del done["Reading documents"]
    return hmm.emission_, done


def test_only_a_large_corpus_is_fitted_in_stages_and_they_find_the_same_topics(texts, monkeypatch):
    ordinary, done = train(texts)
    assert list(done) == ["GaP"]
    monkeypatch.setattr(stages, "LEAST_WORDS", 10)
    topics, done = train(texts)
    assert tuple(map(len, done.values())) == stages.ITERATIONS
    assert matched(topics, ordinary)[1] < 0.02


@pytest.mark.parametrize(("most_words", "sizes"), [(10**6, [1600, 400, 100]), (10, [1600, 64, 16])])
def test_the_samples_grow_with_the_corpus_up_to_a_limit(monkeypatch, most_words, sizes):
    monkeypatch.setattr(stages, "MOST_WORDS", most_words)
    corpus, seen = fhmm.Corpus.from_tokens([list("ab" * 16)] * 1600), []
    check = fhmm.GaP._training_documents
    monkeypatch.setattr(fhmm.GaP, "_training_documents", lambda self, X: seen.append(len(X)) or check(self, X))
    stages.fit_in_stages(corpus, 2, random_state=0, n_jobs=1, checkpoint=None, client=None)
    assert seen == sizes


def test_the_topics_depend_on_the_seed_and_not_on_the_threads(texts, staged):
    topics = train(texts)[0]
    assert_array_equal(train(texts, n_jobs=3)[0], topics)
    assert (train(texts, random_state=1)[0] != topics).any()


def test_the_last_stage_resumes_to_the_same_bits(texts, staged, tmp_path):
    def stop(stage, done, total):
        if stage == "GaP":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), _progress.listening(stop):
        fhmm.Segmenter(method="topic", n_topics=4).fit(texts, checkpoint=tmp_path / "fit")
    topics, done = train(texts, tmp_path / "fit")
    assert done == {"GaP": LAST[1:]}
    assert_array_equal(topics, train(texts)[0])
    with pytest.raises(fhmm.FormatError, match="random_state=0, not 1"):
        train(texts, tmp_path / "fit", random_state=1)


def test_an_ordinary_fit_that_is_under_way_goes_on_as_it_began(texts, monkeypatch, tmp_path):
    """The first release had no stages, so this is what its checkpoints hold."""
    ordinary, whole = train(texts)
    with corpus_of(iter(texts), Analyzer()) as corpus:
        interrupt(lambda: fhmm.GaP(4).fit(corpus, checkpoint=tmp_path / "fit.gap"), after=1)
    monkeypatch.setattr(stages, "LEAST_WORDS", 10)
    topics, done = train(texts, tmp_path / "fit")
    assert done == {"GaP": whole["GaP"][1:]}
    assert_array_equal(topics, ordinary)
