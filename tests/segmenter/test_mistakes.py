"""Near misses in using a Segmenter: each works, or is named before any training."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import fhmm
from tests.segmenter.stories import joined_stories

TEXT, BOUNDARIES = joined_stories(100)


@pytest.fixture
def no_training(monkeypatch):
    monkeypatch.setattr(fhmm.ForgetfulHMM, "fit", lambda *_, **__: pytest.fail("training began"))


@pytest.mark.usefixtures("no_training")
@pytest.mark.parametrize(
    ("settings", "arguments", "error", "message"),
    [
        ({}, {"texts": [TEXT, float("nan")]}, TypeError, "Text 1 .* missing values"),
        ({}, {"texts": [TEXT, None], "boundaries": [None, None]}, TypeError, "Text 1 .* missing values"),
        ({}, {"texts": [Path("a.txt")]}, TypeError, "Text 0 .*read_corpus"),
        ({}, {"texts": Path("articles")}, TypeError, "read_corpus"),
        ({}, {"texts": fhmm.Corpus.from_texts([TEXT])}, TypeError, "from_hmm"),
        ({}, {"texts": [f"x{a}{b}x" for a in "bcdfghjklmnpqrt" for b in "bcdfghjklmnpqrt"]}, ValueError, "in two of"),
        ({}, {"boundaries": 5}, TypeError, "one entry for each text"),
        ({}, {"boundaries": [[False, True]]}, ValueError, "character offsets"),
        ({"features": ["cues"]}, {"boundaries": [None]}, ValueError, "needs true boundaries"),
        ({"wordnet": "nowhere"}, {}, FileNotFoundError, "WordNet"),
        ({}, {"checkpoint": "nowhere/progress"}, FileNotFoundError, "folder does not exist"),
        ({}, {"checkpoint": "."}, IsADirectoryError, "checkpoint must name the file"),
        ({}, {"checkpoint": True}, TypeError, "checkpoint must be the name of a file"),
    ],
)
def test_a_mistake_is_named_before_the_topics_are_trained(settings, arguments, error, message):
    with pytest.raises(error, match=message):
        fhmm.Segmenter(**settings).fit(**{"texts": [TEXT]} | arguments)


def test_segment_many_names_the_text_that_is_missing(topical):
    with pytest.raises(TypeError, match="Text 2 "):
        list(topical.segment_many(["One.", "Two.", None]))


@pytest.mark.parametrize("wrong", [[2, 4, 6], [0, 0, 1, 0, 1]])
def test_sentence_numbers_and_marks_in_place_of_offsets_give_a_warning(wrong):
    with pytest.warns(UserWarning, match="fall inside a word") as caught:
        fhmm.Segmenter("topic", n_topics=2).fit(["Volcanoes erupt. " * 8], [wrong])
    assert caught[0].filename == __file__


@pytest.mark.parametrize(("text", "offsets"), [(TEXT, BOUNDARIES), ("火山喷发熔岩银行提高利率", [6])], ids=["en", "zh"])
def test_true_offsets_give_no_warning(text, offsets):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        fhmm.Segmenter("topic", n_topics=2).fit([text], [offsets])
    assert not caught


def test_a_loaded_segmenter_refits_to_the_same_model(labelled, tmp_path):
    names = (name for name in ["first-uses", "topics"])
    first = fhmm.Segmenter(n_topics=3, features=names, random_state=np.int64(7)).fit(*labelled)
    first.save(tmp_path / "first.fhmm")
    again = fhmm.load(tmp_path / "first.fhmm").fit(*labelled)
    assert (again.features, again.random_state) == (["first-uses", "topics"], 7)
    assert again.weights() == first.weights()


@pytest.mark.parametrize("settings", [{"window": -1}, {"n_topics": "many"}])
def test_wrong_settings_are_not_saved(settings, tmp_path):
    with pytest.raises(ValueError, match="must be a whole number"):
        fhmm.Segmenter(**settings).save(tmp_path / "model.fhmm")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("evidence", [fhmm.evidence.Cues, ["cues"]])
def test_load_says_what_evidence_should_be(evidence):
    with pytest.raises(TypeError, match="list of subclasses"):
        fhmm.load("unread.fhmm", evidence=evidence)


def test_an_hmm_of_bare_ids_is_no_segmenter():
    hmm = fhmm.ForgetfulHMM(2, init="random").fit(fhmm.Corpus.from_token_ids([0, 1, 2, 3]))
    with pytest.raises(ValueError, match="only by number"):
        fhmm.Segmenter.from_hmm(hmm)


def test_scikit_learn_can_tell_whether_a_segmenter_is_ready(topical):
    validation = pytest.importorskip("sklearn.utils.validation")
    validation.check_is_fitted(topical)
    with pytest.raises(validation.NotFittedError):
        validation.check_is_fitted(fhmm.Segmenter(features=["cues"]))


class Every(fhmm.evidence.Evidence):
    name, feature_names = "every", ("place",)

    def __init__(self, step=2):
        self.step = step

    def features(self, reading):
        return np.arange(len(reading.gaps))[:, None] % self.step


def test_a_clue_that_would_lose_its_arguments_is_not_saved(tmp_path):
    segmenter = fhmm.Segmenter(n_topics=2, features=[Every(5)]).fit([TEXT], [BOUNDARIES])
    with pytest.raises(TypeError, match=r"Every .* get_state and from_state"):
        segmenter.save(tmp_path / "model.fhmm")
    assert not list(tmp_path.iterdir())


def test_a_clue_whose_fit_returns_nothing_is_named(monkeypatch):
    monkeypatch.setattr(Every, "fit", lambda *_: None)
    with pytest.raises(TypeError, match="must return the clue"):
        fhmm.Segmenter(n_topics=2, features=[Every()]).fit([TEXT], [BOUNDARIES])
