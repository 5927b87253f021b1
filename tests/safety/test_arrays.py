"""Arrays of odd shapes, dtypes and strides: the same result as a plain array, or a refusal."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fhmm

from .odd import FLOATS, INTEGERS, arrays, laid_out
from .sound import check, check_distributions, refusal_allowed

pytestmark = pytest.mark.kernels

KINDS = st.sampled_from([fhmm.GaP, fhmm.NMF])
TOPICS = st.sampled_from([1, 2, 7, 8, 9, 17, 65])
SPARSE = (sparse.csr_array, sparse.csc_matrix, sparse.coo_matrix, sparse.lil_array, sparse.bsr_matrix)
SHAPES = numpy_strategies.array_shapes(min_dims=2, max_dims=2, max_side=10)
COUNTS = numpy_strategies.arrays(int, SHAPES, elements=st.integers(0, 100)).filter(np.any)
# Exact in every float type.
EMISSION, ENTRY, EXIT = [[0.5, 0.5, 0], [0.125, 0.125, 0.75]], [0.25, 0.75], [0.125, 1]
INFERENCE = ("predict_proba", "predict", "transform", "score", "forgetting_proba", "change_proba")


@given(KINDS, TOPICS, COUNTS, st.data())
def test_factor_models_ignore_how_counts_are_stored(kind, n_topics, counts, data):
    odd = data.draw(laid_out(counts, INTEGERS + FLOATS))
    if data.draw(st.booleans()):
        odd = data.draw(st.sampled_from(SPARSE))(counts)
        if odd.format in ("csr", "csc"):
            odd.data = data.draw(laid_out(odd.data, ["u1", "i8", "f4", "f8"]))
            odd.indices = data.draw(laid_out(odd.indices, ["i4", "i8"]))
    plain, model = kind(n_topics, max_iter=2).fit(counts), kind(n_topics, max_iter=2).fit(odd)
    check([model, model.transform(odd)])
    assert_allclose(model.components_, plain.components_, atol=1e-5)
    assert_array_equal(plain.transform(odd).astype("f4"), plain.transform(counts).astype("f4"))


@given(KINDS, TOPICS, arrays() | arrays((3, 4)) | numpy_strategies.arrays(float, SHAPES, elements=st.floats(0, 1e10)))
def test_factor_models_take_any_array(kind, n_topics, array):
    with refusal_allowed():
        model = kind(n_topics, max_iter=3).fit(array)
        check([model, model.transform(array)])
        if kind is fhmm.GaP:
            check([model.partial_fit(array), model.perplexity(array)])


@given(arrays((3, 2)) | laid_out(np.ones((3, 2)), FLOATS), arrays((2, 4)) | laid_out(np.eye(2, 4), FLOATS))
def test_nmf_takes_any_start(loads, topics):
    with refusal_allowed():
        check(fhmm.NMF(2, init="custom", max_iter=2).fit(np.arange(12).reshape(3, 4), W=loads, H=topics))


@given(st.lists(st.lists(st.integers(0, 2), max_size=9), min_size=1, max_size=4), st.data())
def test_hmm_ignores_how_arrays_are_stored(documents, data):
    ids = [word for document in documents for word in document]
    given = {"ids": ids, "lengths": list(map(len, documents)), "gap_kinds": ids[::-1]}
    odd = {name: data.draw(laid_out(values, INTEGERS)) for name, values in given.items()}
    exits = np.array(ids) / 2

    def results(parameters, arguments, exit_prob):
        model = fhmm.ForgetfulHMM.from_parameters(*parameters, gap_factors=(1, 2, 4))
        corpus = fhmm.Corpus.from_token_ids(**arguments, vocabulary_size=3)
        sampled = model.sample(arguments["lengths"], gap_kinds=arguments["gap_kinds"])[1]
        return [sampled, *(getattr(model, name)(corpus, exit_prob=exit_prob) for name in INFERENCE)]

    parameters = [data.draw(laid_out(values, FLOATS)) for values in (EMISSION, ENTRY, EXIT)]
    found = results(parameters, odd, data.draw(laid_out(exits, FLOATS)))
    for result, plain in zip(found, results((EMISSION, ENTRY, EXIT), given, exits), strict=True):
        assert_allclose(result, plain, atol=1e-5)


@given(TOPICS, st.lists(st.integers(-2, 3), max_size=40), st.data())
def test_hmm_takes_extreme_probabilities(n_topics, ids, data):
    def chances(*shape):
        return data.draw(numpy_strategies.arrays(float, shape, elements=st.sampled_from([0, 1e-300, 1e-40, 1e-9, 1])))

    def distributions(*shape):
        rows = chances(*shape)
        rows[rows.sum(axis=1) == 0, 0] = 1
        return rows / rows.sum(axis=1, keepdims=True)

    parameters = distributions(n_topics, 4), distributions(1, n_topics)[0], chances(n_topics)
    model = fhmm.ForgetfulHMM.from_parameters(*parameters)
    corpus = fhmm.Corpus.from_token_ids(ids, lengths=[0, len(ids), 0], vocabulary_size=4)
    for name in INFERENCE:
        with refusal_allowed():
            check(getattr(model, name)(corpus))
    with refusal_allowed():
        check_distributions(model.predict_proba(corpus))
        check(model.partial_fit(corpus))


@given(arrays((2, 3)) | st.just(EMISSION), arrays((2,)) | st.just(ENTRY), arrays((2,)) | st.just(EXIT))
def test_hmm_takes_any_parameters(emission, entry_prob, exit_prob):
    with refusal_allowed():
        check(fhmm.ForgetfulHMM.from_parameters(emission, entry_prob, exit_prob))


@given(arrays((4,)), st.none() | arrays((2,)), st.none() | arrays((4,)))
def test_corpus_takes_any_arrays(ids, lengths, gap_kinds):
    with refusal_allowed():
        check(fhmm.Corpus.from_token_ids(ids, lengths=lengths, gap_kinds=gap_kinds, vocabulary_size=200))


@pytest.mark.parametrize("name", ["pk", "window_diff", "boundary_similarity", "precision_recall_f1"])
@given(reference=laid_out([100, 90, 110], INTEGERS), hypothesis=laid_out([101, 99, 100], INTEGERS), odd=arrays())
def test_metrics_take_any_array(name, reference, hypothesis, odd):
    measure = getattr(fhmm.metrics, name)
    assert measure(reference, hypothesis) == measure([100, 90, 110], [101, 99, 100])
    with refusal_allowed():
        check(measure(odd, odd))
