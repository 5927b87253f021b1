import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fhmm import Corpus
from fhmm._hmm import counting
from fhmm._kernels import baum_welch as kernel

pytestmark = pytest.mark.kernels


@given(st.lists(st.integers(-2, 11)))
def test_the_words_that_occur_get_rows_in_rising_order(tokens):
    ids, log_scales = np.array(tokens, np.int32), -np.arange(13.0)
    rows, words = np.full((2, 13), 99, np.int32)
    counts = np.ones((13, 8), np.float32)
    n_words, log_scale = kernel.assign_rows(ids, log_scales, rows, words, counts)
    present = np.unique(ids[ids >= 0])
    expected = np.zeros(13, int)
    expected[1 + present] = 1 + np.arange(len(present))
    assert_array_equal(words[:n_words], present)
    assert_array_equal(rows, expected)
    assert_array_equal(counts.any(axis=1), np.arange(13) > len(present))
    assert log_scale == log_scales[1 + ids[ids >= 0]].sum()


@given(st.sets(st.integers(0, 29)), st.sampled_from([8, 56, 200]))
def test_a_parts_counts_are_added_to_its_words_rows(present, width):
    random, words = np.random.default_rng(0), np.array(sorted(present), np.int32)
    counts, total = random.random((1 + len(words), width), np.float32), random.random((31, width), np.float32)
    expected = total.copy()
    expected[1 + words] += counts[1:]
    kernel.add_counts(counts, words, total)
    assert_array_equal(total, expected)


@given(st.lists(st.integers(0, 60), min_size=1, max_size=40))
def test_the_parts_cover_the_documents(lengths):
    corpus = Corpus.from_token_ids(np.zeros(sum(lengths), int), lengths=lengths, vocabulary_size=1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_TOKENS_PER_SHARD", 200)
        patch.setattr(counting, "_TOKENS_PER_PART", 30)
        shards = counting.training_shards(corpus)
    found = [np.diff(shard.corpus.offsets)[first:last] for shard in shards for first, last in shard.parts]
    assert np.concatenate(found).tolist() == lengths


@pytest.mark.parametrize(
    ("n_tokens", "n_parts"), [(50_000, [1]), (150_000, [2]), (1_500_000, [16]), (2_600_000, [16, 16])]
)
def test_a_larger_corpus_has_more_parts(n_tokens, n_parts):
    corpus = Corpus.from_token_ids(np.zeros(n_tokens, np.int32), lengths=[100] * (n_tokens // 100))
    assert [len(shard.parts) for shard in counting.training_shards(corpus)] == n_parts
