"""The words' products, document by document and word by word."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import fhmm
from fhmm._engine.shards import LocalShards
from fhmm._engine.tables import padded
from fhmm._engine.threads import Threads
from fhmm._factor import counts as counts_module
from fhmm._factor import documents, nmf_steps, two_way
from fhmm._factor.counts import Cost, call_edges
from tests.factor.samples import counts

pytestmark = pytest.mark.kernels


def with_gaps(n_documents, n_words, density):
    """Return counts with empty documents at both ends and inside, a full one, and words that never occur."""
    random = np.random.default_rng(0)
    dense = random.integers(1, 9, (n_documents, n_words)) * (random.random((n_documents, n_words)) < density)
    dense[5] = 2
    dense[[0, 7, 8, -1]] = dense[:, [0, 9, -1]] = 0
    return sparse.csr_matrix(dense)


@pytest.mark.parametrize("n_topics", [1, 9, 24, 32, 40, 48, 50, 64, 72, 140])
@pytest.mark.parametrize("word_by_word", [False, True])
def test_the_table_equals_its_numpy_twin(monkeypatch, n_topics, word_by_word):
    monkeypatch.setattr(documents, "_MOST_ENTRIES", 2000)
    monkeypatch.setattr(counts_module, "ENTRIES_PER_CALL", 700)
    matrix, random = with_gaps(400, 300, 0.05), np.random.default_rng(1)
    data, loads = documents.documents_of(matrix, np.inf), padded(random.random((400, n_topics)))
    start = nmf_steps.parameters_of(padded(random.random((300, n_topics)) ** 20), n_topics)
    with Threads(2) as threads:
        if word_by_word:
            shards = two_way.TwoWayShards(data.shards, data.runs, loads, threads)
        else:
            shards = LocalShards(data.shards, [loads[run] for run in data.runs], threads)
        for _ in range(2):
            found = shards.update(nmf_steps.LoadUpdate(start.topics, nmf_steps.couplings_of(start.gram)))
            assert loads.any()
            assert_allclose(found.table, matrix.T @ loads.astype(float), rtol=1e-5)
            assert_allclose(found.sums[-1], loads.sum(axis=0, dtype=float), rtol=1e-5)


@pytest.mark.parametrize("model", [fhmm.GaP, fhmm.NMF])
@pytest.mark.parametrize("shard_size", [10**6, 2000, 1000, 400, 30])
@pytest.mark.parametrize("n_topics", [3, 75])
def test_both_ways_give_the_same_bits(monkeypatch, model, shard_size, n_topics):
    monkeypatch.setattr(documents, "_MOST_ENTRIES", shard_size)
    monkeypatch.setattr(counts_module, "ENTRIES_PER_CALL", 300)
    matrix = with_gaps(260, 300, 0.05)
    by_word = model(n_topics, max_iter=3, tol=0, n_jobs=3).fit(matrix)
    monkeypatch.setattr(two_way, "_MOST_ENTRIES", 0)
    monkeypatch.delattr(two_way, "TwoWayShards")
    by_document = model(n_topics, max_iter=3, tol=0).fit(matrix)
    assert_array_equal(by_word.components_, by_document.components_)
    assert_array_equal(by_word.objectives_, by_document.objectives_)


@pytest.mark.parametrize("model", [fhmm.GaP, fhmm.NMF])
def test_a_fit_leaves_the_matrix_as_it_was(model):
    matrix = counts().astype(np.float32)
    before = matrix.copy()
    model(4, max_iter=2).fit(matrix)
    assert_array_equal(matrix.data, before.data)
    assert_array_equal(matrix.indices, before.indices)


@given(st.lists(st.integers(0, 10**5), max_size=300), st.integers(1, 10**4), st.sampled_from([1, 64]))
def test_calls_cover_the_rows_and_stay_short(lengths, width, step):
    offsets, cost = np.cumsum([0, *lengths]), Cost(width, width * width // 2, step)
    edges = np.array(call_edges(offsets, cost))
    assert [row for call in pairwise(edges) for row in range(*call)] == list(range(len(lengths)))
    assert not (edges[:-1] % step).any()
    work = np.diff(offsets[edges] * cost.entry + edges * cost.row)
    assert work.max() <= 2 * counts_module.WORK_PER_CALL + step * (max(lengths, default=0) * cost.entry + cost.row)
