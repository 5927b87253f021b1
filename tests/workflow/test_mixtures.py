"""Segments' mixtures, sources and topic names, and their exports."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import fhmm
from fhmm._render.formats import render
from tests.workflow.subjects import fitted, texts

NAMES = ["=Oil", "<b>Wheat", "Banks, etc."]


@pytest.fixture(scope="module")
def segmenter():
    return fhmm.Segmenter.from_hmm(fitted(fhmm.ForgetfulHMM).name_topics(NAMES))


@pytest.mark.parametrize("options", [{"n_segments": 2}, {"rule": "paper"}, {"max_size": 900, "overlap": 200}])
def test_runs_of_words_hold_every_words_mixture(segmenter, options):
    turns = (f"{name}: {text[:400]}.\n" for name, text in zip(["Ana Lima", "Bo Chen"] * 4, texts(), strict=False))
    for document in ("".join(texts()[:3]), "".join(turns)):
        result = segmenter.segment(document, **options)
        firsts, mixtures = result._detail.topic_runs(result.word_spans[:, 0])
        lengths = np.diff(firsts, append=len(result.word_spans))
        assert_allclose(mixtures.repeat(lengths, axis=0), result.word_topics, atol=1e-4)


@pytest.mark.parametrize("options", [{"n_segments": 2}, {"rule": "paper"}, {"max_size": 900, "overlap": 200}])
def test_a_segments_mixture_is_that_of_its_own_words(segmenter, options):
    result = segmenter.segment("".join(texts()[:3]), **options)
    owners = np.searchsorted([segment.end for segment in result], result.word_spans[:, 0], side="right")
    means = [result.word_topics[owners == number].mean(axis=0) for number in range(len(result))]
    assert_allclose(result.segment_topics, means, atol=0.02)
    assert result.segment_topics.argmax(axis=1).tolist() == [segment.topic for segment in result]


@pytest.mark.parametrize("rule", ["decoder", "paper"])
def test_texts_without_evidence_have_mixtures(segmenter, rule):
    assert segmenter.segment("", rule=rule).segment_topics.shape == (0, 3)
    for text in ("...", "It is."):
        assert_allclose(segmenter.segment(text, rule=rule).segment_topics, [segmenter.hmm.entry_prob_], atol=0.1)


def test_a_series_index_reaches_the_export(segmenter):
    series = pd.Series([texts()[0] + texts()[1], "", fhmm.Document(texts()[2], source="own")], index=[1987, "b", "c"])
    results = list(segmenter.segment_many(series))
    assert [result.source for result in results] == ["1987", "b", "own"]
    table = pd.read_csv(io.StringIO("".join(render(results, "mixtures"))))
    assert table.columns.tolist() == ["source", "segment", "start", "end", "'=Oil", *NAMES[1:]]
    assert table.source.tolist() == ["1987", "1987", "own"]
    assert_allclose(table.iloc[:, 4:], np.vstack([result.segment_topics for result in results]), atol=1e-6)


@pytest.mark.parametrize(
    ("format", "shown"),
    [("text", "<b>Wheat"), ("json", '"topic_name": "<b>Wheat"'), ("csv", "'=Oil"), ("html", "&lt;b&gt;Wheat")],
)
def test_names_are_shown_as_text(segmenter, format, shown):
    assert shown in segmenter.segment("".join(texts()[:3])).render(format)


def test_no_two_columns_of_the_mixtures_have_one_name():
    segmenter = fhmm.Segmenter.from_hmm(fitted(fhmm.ForgetfulHMM)).name_topics(["end", "topic 2", ""])
    header = next(csv.reader(segmenter.segment("Oil and wheat.").render("mixtures").splitlines()))
    assert header == ["source", "segment", "start", "end", "end (0)", "topic 2", "topic 2 (2)"]
