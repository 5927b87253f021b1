import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from tests.search.conftest import BREAD, SKY, index_of, named

WORDS = SKY + BREAD
texts = st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12), min_size=1, max_size=8)
queries = st.lists(st.sampled_from(WORDS), max_size=4)


def scores(index, words, **options):
    hits = index.search(" ".join(words), n_hits=100, **options)
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    return {hit.source: hit.score for hit in hits}


def log_likelihood(query, document, prior, smoothing):
    return sum(
        math.log((document.count(word) + smoothing * prior[word]) / (len(document) + smoothing)) for word in query
    )


def shares_of(documents):
    counts = Counter(word for document in documents for word in document)
    return {word: count / counts.total() for word, count in counts.items()}


@given(texts, queries, st.sampled_from([0.5, 300, 1e6]))
def test_dirichlet_scores_equal_the_formula(documents, query, smoothing):
    query, shares = [*query, documents[0][0]], shares_of(documents)
    known = [word for word in query if word in shares]
    expected = {
        f"#{number}": log_likelihood(known, document, shares, smoothing)
        for number, document in enumerate(documents, 1)
        if set(document) & set(query)
    }
    assert scores(index_of(map(" ".join, documents)), query, smoothing=smoothing) == pytest.approx(expected)


@given(texts, queries)
def test_bm25_scores_equal_the_formula(documents, query):
    query, k1, b = [*query, documents[0][0]], 3, 0.75
    mean_length = np.mean([len(document) for document in documents])

    def weight(word, document):
        having, count = sum(word in other for other in documents), document.count(word)
        rarity = math.log(1 + (len(documents) - having + 0.5) / (having + 0.5))
        return rarity * count * (k1 + 1) / (count + k1 * (1 - b + b * len(document) / mean_length))

    expected = {
        f"#{number}": sum(weight(word, document) for word in query)
        for number, document in enumerate(documents, 1)
        if set(document) & set(query)
    }
    assert scores(index_of(map(" ".join, documents)), query, ranking="bm25") == pytest.approx(expected)


@pytest.mark.parametrize(
    "model", [fhmm.GaP(2), fhmm.GaP(2, prior=False), fhmm.ForgetfulHMM(2, background_weight=0.3)], ids=repr
)
def test_topic_scores_equal_the_formula(model, two_subjects):
    # Not stemmed, unlike the index, and without the word "meteor".
    corpus = fhmm.Corpus.from_texts(two_subjects, stem=False)
    model.fit(corpus)
    documents = [*two_subjects, *named(mixed="meteor star flour star", strange="meteor")]
    mixtures = model.transform(fhmm.Corpus.from_texts(documents, vocabulary=corpus.vocabulary))
    mixtures[~mixtures.any(axis=1)] = 1
    emission = model.components_ if isinstance(model, fhmm.GaP) else model.emission_
    shares = shares_of(document.text.split() for document in documents)
    query, expected = ["telescope", "galaxy", "galaxy", "meteor"], {}
    for document, mixture in zip(documents, mixtures, strict=True):
        topical = dict(zip(corpus.vocabulary.terms, mixture / mixture.sum() @ emission, strict=True))
        prior = {word: 0.6 * share + 0.4 * topical.get(word, share) for word, share in shares.items()}
        if set(query) & set(document.text.split()) or math.prod(prior[word] / shares[word] for word in query) > 1:
            expected[document.source] = log_likelihood(query, document.text.split(), prior, 20)
    found = scores(index_of(documents).smooth(model), query, smoothing=20, topic_weight=0.4)
    assert found == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("kind", [fhmm.GaP, fhmm.ForgetfulHMM])
def test_topics_find_a_passage_on_the_subject_that_lacks_the_word(kind, two_subjects):
    index, model = index_of(two_subjects), kind(2)
    plain = index.search("comet")
    assert "no comet" not in [hit.source for hit in plain]
    smoothed = [hit.source for hit in index.smooth(model).search("comet")]
    assert smoothed[-1] == "no comet"
    assert set(smoothed) == {f"no {word}" for word in SKY}
    assert not hasattr(model, "n_iter_")
    assert index.search("comet", topic_weight=0) == plain == index.smooth(None).search("comet")


def test_a_long_query_scores_as_the_sum_of_its_words():
    words = [f"word{number}" for number in range(40)]
    index = index_of([" ".join(words + words[first : first + 9] * 3) for first in range(0, 40, 8)]).smooth(fhmm.GaP(3))
    total = Counter()
    for word in words:
        total.update(scores(index, [word]))
    assert scores(index, words) == pytest.approx(dict(total), rel=1e-5)


def test_an_outside_model_with_zeros_gives_finite_scores():
    model = fhmm.ForgetfulHMM.from_parameters([[1, 0], [0, 1]], [0.5, 0.5], [0.1, 0.1], ["star", "flour"])
    found = scores(index_of(["star star", "flour"]).smooth(model), ["star", "flour"], topic_weight=0.99)
    assert len(found) == 2
    assert all(map(math.isfinite, found.values()))


def test_fewer_hits_are_the_first_of_more_and_ties_go_to_the_earlier_passage():
    index = index_of(["star flour"] * 30 + ["star star"])
    everything = index.search("star", n_hits=99)
    assert [hit.source for hit in everything] == ["#31", *(f"#{number}" for number in range(1, 31))]
    assert index.search("star", n_hits=4) == everything[:4]


def test_several_fits_are_averaged(two_subjects):
    index = index_of(two_subjects).smooth(fhmm.ForgetfulHMM(4, init="random", max_iter=2), n_fits=3)
    singles = [scores(index_of(two_subjects).smooth(model), ["comet"]) for model in index._contents().topics.models]
    assert singles[0] != singles[1]
    expected = math.log(np.mean([math.exp(single["no star"]) for single in singles]))
    assert scores(index, ["comet"])["no star"] == pytest.approx(expected)
