"""What holds for every method, on any text."""

import multiprocessing
import pickle
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import fhmm
from fhmm._reading import stretches
from fhmm._segmenter.model import METHODS
from tests.segmenter.stories import SUBJECTS, cuts_of, joined_stories

pytestmark = pytest.mark.kernels
SETTINGS = [*({"method": method} for method in METHODS), {"method": "topic", "rule": "paper"}]
every_setting = pytest.mark.parametrize("options", SETTINGS, ids=lambda options: "-".join(options.values()))
TEXT, BOUNDARIES = joined_stories(100)
fragments = st.sampled_from([". ", "\n\n", "\r\n", " ", "? The ", "(", "“", "天文学。", "\ud800", "\0", "e\u0301"])
words = st.sampled_from([f"{word} " for subject in SUBJECTS for word in subject[:3]] + ["so it is " * 20])
texts = st.lists(st.one_of(st.text(max_size=6), fragments, words), max_size=50).map("".join)


def check(result, text):
    assert "".join(segment.text for segment in result) == text
    assert all(segment.text == text[segment.start : segment.end] != "" for segment in result)
    assert all(0 <= segment.confidence <= 1 for segment in result)
    assert ((result.gap_probabilities >= 0) & (result.gap_probabilities <= 1)).all()
    assert set(cuts_of(result)) <= set(result.gap_offsets.tolist())
    assert 0 <= result.unknown_share <= 1
    mixtures = result.word_topics
    assert len(mixtures) == len(result.word_spans) == len(fhmm.Document(text).word_spans)
    assert (mixtures >= 0).all()
    assert_allclose(mixtures.sum(1), 1, atol=1e-4)


@every_setting
@given(text=texts)
def test_any_text(options, text):
    result = fhmm.segment(text, **options)
    check(result, text)
    again = fhmm.segment(text, **options)
    assert again == result
    assert again.gap_probabilities.tolist() == result.gap_probabilities.tolist()


@pytest.mark.parametrize("method", METHODS)
@given(text=texts, n_segments=st.integers(1, 6))
def test_a_given_count_is_met_where_there_are_gaps_enough(method, text, n_segments):
    result = fhmm.segment(text, method=method, n_segments=n_segments)
    assert len(result) == (min(n_segments, len(result.gap_offsets) + 1) if text else 0)


@every_setting
def test_a_segments_topic_is_the_main_one_of_its_words(options):
    result = fhmm.segment(TEXT, **options)
    assert len(result) > 1 or options["method"] == "word-frequency"
    for segment in result:
        first, end = result.word_spans[:, 0].searchsorted([segment.start, segment.end])
        assert result.word_topics[first:end].sum(0).argmax() == segment.topic


@pytest.mark.parametrize("method", METHODS)
def test_clear_boundaries_are_found(method):
    assert cuts_of(fhmm.Segmenter(method, window=60).segment(TEXT, n_segments=4)) == BOUNDARIES


@pytest.mark.parametrize("method", METHODS)
def test_stretches_of_a_long_text_keep_its_boundaries(method, monkeypatch):
    monkeypatch.setattr(stretches, "MAX_GAPS", 64)
    # Cohesion looks for words that a segment has to itself, so each repeat respells them.
    respelled = "".join(re.sub(r"\b(?!with)\w(?=\w{3})", letter, TEXT) for letter in "jqwxz")
    result = fhmm.Segmenter(method, window=60).segment(respelled if "cohesion" in method else TEXT * 5, n_segments=20)
    starts = [repeat * len(TEXT) + start for repeat in range(5) for start in [0, *BOUNDARIES]]
    assert len(result.gap_offsets) > 2 * 64
    assert cuts_of(result) == starts[1:]


@every_setting
@pytest.mark.parametrize("text", ["", " \n", "?!", "One sentence.", "It is. Of the. And so.", "Zxq vvk. Qqz wwj."])
def test_a_text_with_no_evidence_is_not_cut(topical, options, text):
    for segmenter in fhmm.load(), *([] if options["method"] == "maxent" else [topical]):
        result = segmenter.segment(text, **options)
        check(result, text)
        assert len(result) == bool(text)


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        (b"bytes", {}, TypeError, "fhmm.read"),
        (["One.", "Two."], {}, TypeError, "from_sentences"),
        ("", {"method": "best"}, ValueError, "method must be one of"),
        ("", {"n_segments": 0}, ValueError, "n_segments"),
        ("", {"granularity": float("nan")}, ValueError, "granularity"),
        ("", {"n_segments": 2, "granularity": 2}, ValueError, "not both"),
        ("", {"rule": "paper"}, ValueError, "method='topic'"),
        ("", {"rule": "paper", "method": "topic", "max_size": 9}, ValueError, "takes no count"),
        ("", {"threshold": 1}, ValueError, "word-frequency"),
        ("a" * 1_000_001, {}, fhmm.LimitError, "word of 1,000,001 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_mistakes_are_named(text, options, error, message):
    with pytest.raises(error, match=message):
        fhmm.segment(text, **options)


@pytest.mark.parametrize("n_jobs", [None, 3])
def test_many_texts_come_back_in_order_and_are_read_lazily(n_jobs):
    numbers = count()
    endless = (TEXT[: 2000 // (1 + number % 5)] for number in numbers)
    results = list(islice(fhmm.segment_many(endless, n_jobs=n_jobs, n_segments=2), 7))
    assert results == [fhmm.segment(TEXT[: 2000 // (1 + number % 5)], n_segments=2) for number in range(7)]
    assert next(numbers) <= 7 + (n_jobs or 0)


def test_many_texts_are_checked_before_the_first_is_read():
    with pytest.raises(TypeError, match=r"try \[text\]"):
        fhmm.segment_many(TEXT)
    with pytest.raises(TypeError, match="its keys"):
        fhmm.segment_many({"name": TEXT})
    with pytest.raises(TypeError, match="no option 'segments'"):
        fhmm.segment_many([TEXT], segments=2)


def test_one_model_serves_many_threads():
    segmenter, fresh = fhmm.load(), [f"{joined_stories(seed)[0]} Unseen{seed} word{seed}." for seed in range(8)]
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(segmenter.segment, fresh * 3))
    for result, text in zip(results, fresh * 3, strict=True):
        assert result.gap_probabilities.tolist() == segmenter.segment(text).gap_probabilities.tolist()


def test_segmenters_and_results_pickle(topical):
    for segmenter in topical, fhmm.load():
        result = segmenter.segment(TEXT)
        assert pickle.loads(pickle.dumps(segmenter)).segment(TEXT) == result
        assert np.array_equal(pickle.loads(pickle.dumps(result)).word_topics, result.word_topics)
    assert len(pickle.dumps(fhmm.segment(TEXT))) < 10 * len(TEXT)


def fit_and_cut(texts):
    segmenter = fhmm.Segmenter("topic", n_topics=4, n_jobs=2).fit(texts)
    return [cuts_of(result) for result in segmenter.segment_many(texts[:3])]


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_process_can_fork_after_a_fit(labelled):
    expected = fit_and_cut(labelled[0])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_and_cut, [labelled[0]]).get(60) == expected


def test_short_texts_do_not_wait_behind_a_long_one():
    short_ones_done, seen = threading.Event(), []

    def titler(segments):
        if segments[-1].end > len(TEXT):
            assert short_ones_done.wait(20)
        seen.append(segments[-1].end)
        if len(seen) == 5:
            short_ones_done.set()
        return [segment.title for segment in segments]

    texts = [TEXT * (50_000 // len(TEXT)), *["A short text."] * 5]
    assert [result.text for result in fhmm.segment_many(texts, n_jobs=2, titler=titler)] == texts
