"""What both factor models promise."""

import pickle
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import fhmm
from fhmm._factor import counts as counts_module
from tests.factor.samples import corpus, counts, use_small_shards


@pytest.fixture(
    scope="module",
    params=[fhmm.GaP, partial(fhmm.GaP, prior=False), fhmm.NMF, partial(fhmm.NMF, weighting="tfidf-ncut")],
    ids=["gap", "kl", "nmf", "weighted"],
)
def make(request):
    return request.param


@pytest.mark.parametrize("model", [fhmm.GaP(), fhmm.NMF()], ids=repr)
def test_scikit_learns_checks_pass(model):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        results = check_estimator(model)
    assert sum(result["status"] == "passed" for result in results) > 30


def test_it_works_in_a_pipeline(make):
    texts = ["oil barrel crude price", "crude oil well", "wheat grain harvest", "grain corn wheat farm"] * 5
    pipeline = make_pipeline(CountVectorizer(), make(2), LogisticRegression()).fit(texts, [0, 0, 1, 1] * 5)
    assert pipeline.predict(["crude barrel", "corn harvest"]).tolist() == [0, 1]
    assert len(pipeline[:2].get_feature_names_out()) == 2


def test_a_fit_on_a_corpus_imports_nothing_heavy():
    script = """
import sys, fhmm
corpus = fhmm.Corpus.from_token_ids([0, 1, 2, 1], lengths=[2, 2])
fhmm.GaP(2).fit_transform(corpus), fhmm.NMF(2).fit_transform(corpus)
print(*sorted({"sklearn", "scipy", "distributed"} & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""


@pytest.mark.kernels
def test_a_row_depends_on_its_document_alone(make, monkeypatch):
    model = make(9, max_iter=5).fit(counts())
    whole = model.transform(counts())
    assert_array_equal(model.transform(counts()[::-7]), whole[::-7])
    use_small_shards(monkeypatch)
    monkeypatch.setattr(counts_module, "WORK_PER_CALL", 1000)
    assert_array_equal(model.set_params(n_jobs=3).transform(counts()), whole)


@pytest.mark.kernels
@pytest.mark.parametrize("smaller", ["shards", "calls"])
def test_cutting_the_work_changes_only_the_rounding(make, monkeypatch, smaller):
    whole = make(4, max_iter=3).fit(counts())
    use_small_shards(monkeypatch) if smaller == "shards" else monkeypatch.setattr(counts_module, "WORK_PER_CALL", 1000)
    pieces = make(4, max_iter=3).fit(counts())
    assert_allclose(pieces.components_, whole.components_, atol=1e-4)
    assert_allclose(pieces.objectives_, whole.objectives_, rtol=1e-4)


def test_a_corpus_stands_for_its_counts(make):
    data = corpus()
    model = make(4).fit(data)
    assert model.vocabulary_ == data.vocabulary
    assert_allclose(model.transform(data), model.transform(data.counts()), rtol=1e-2, atol=1e-2)
    with pytest.raises(ValueError, match="another vocabulary"):
        model.transform(corpus(seed=1))
    with pytest.raises(ValueError, match="stop-word"):
        make(2).fit(fhmm.Corpus.from_texts(["the of and"]))
    texts = ["", "the of", "zebra quagga", "w1"]
    rows = model.transform(fhmm.Corpus.from_texts(texts, vocabulary=data.vocabulary))
    assert rows.shape == (4, 4)
    assert_array_equal(rows[1:3], rows[[0, 0]])


def test_duplicate_and_unsorted_entries_are_summed_in_a_copy(make):
    values, words = np.array([200, 1, 200, 3], np.uint8), np.array([2, 0, 2, 1])
    matrix = sparse.csr_matrix((values, words, [0, 3, 4]), (2, 3))
    assert_array_equal(make(2).fit(matrix).components_, make(2).fit([[1, 0, 400], [0, 3, 0]]).components_)
    assert matrix.indices.tolist() == [2, 0, 2, 1]


@pytest.mark.kernels
@given(
    arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.sampled_from([0, 0, 1e-30, 1e-3, 1, 7, 1e10])),
    st.integers(1, 12),
)
def test_any_counts_give_a_valid_model(make, dense, n_topics):
    if dense.any():
        model = make(n_topics, max_iter=30, tol=0).fit(dense)
        emission, shares = model._topic_parameters()
        for array in model.components_, model.transform(dense), model.transform(dense[:, ::-1]), emission, shares:
            assert np.isfinite(array).all()
            assert array.min() >= 0
        assert_allclose([*emission.sum(axis=1), shares.sum()], 1, rtol=1e-5)
        assert np.isfinite(model.objectives_).all()


def broken(format, name, place, value):
    matrix = counts().asformat(format)
    getattr(matrix, name)[place] = value
    return matrix


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ([[1, -2]], "Negative"),
        ([[1, np.nan]], "NaN"),
        ([[1, np.inf]], "infinity"),
        ([[1, 1e300]], "past the limit"),
        ([[0, 0]], "every count in X is zero"),
        (np.zeros((0, 3)), "no rows"),
        ([1, 2], "documents x words"),
        (["some text"], "Corpus.from_texts"),
        (broken("csr", "indices", 3, 60), "60 is out of range"),
        (broken("csc", "indices", 3, -1), "-1 is out of range"),
        (broken("csr", "indptr", 3, 10**6), "indptr"),
        (sparse.csr_matrix((1, 10**9)), "limit"),
    ],
)
def test_bad_counts_are_named(make, bad, message):
    with pytest.raises(ValueError, match=message):
        make(2).fit(bad)


@pytest.mark.parametrize(
    ("model", "name"),
    [
        (fhmm.GaP(0), "n_components"),
        (fhmm.GaP(10**6), "topics"),
        (fhmm.GaP(prior="no"), "prior"),
        (fhmm.GaP(smoothing=-1), "smoothing"),
        (fhmm.GaP(tol=np.nan), "tol"),
        (fhmm.NMF(max_iter=0), "max_iter"),
        (fhmm.NMF(weighting="idf"), "weighting"),
        (fhmm.NMF(n_jobs=0), "n_jobs"),
        (fhmm.NMF(random_state="x"), "random_state"),
    ],
)
def test_bad_settings_are_named(model, name):
    with pytest.raises(ValueError, match=name):
        model.fit(counts())
    with pytest.raises(fhmm.NotFittedError):
        model.transform(counts())


def test_a_model_pickles_and_serves_many_threads(make):
    model = make(4).fit(counts())
    with ThreadPoolExecutor(4) as pool:
        for rows in pool.map(pickle.loads(pickle.dumps(model)).transform, [counts()] * 4):
            assert_array_equal(rows, model.transform(counts()))
    assert model.transform(counts()[:0]).shape == (0, 4)
