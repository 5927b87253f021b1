"""Topic models in files of their own."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fhmm
from tests.workflow.subjects import KINDS, corpus, fitted, texts

HERE = Path(__file__).parent


@pytest.fixture
def reloaded(tmp_path):
    def through_a_file(model):
        model.save(tmp_path / "model")
        return getattr(type(model), "load", fhmm.load)(tmp_path / "model")

    return through_a_file


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_model_is_the_saved_one(kind, reloaded):
    model = fitted(kind).name_topics({1: "Zweites Thema ☂"})
    loaded = reloaded(model)
    assert loaded.get_params() == model.get_params()
    for name in (name for name in dir(model) if name.endswith("_") and not name.startswith("_")):
        assert_array_equal(getattr(loaded, name), getattr(model, name), strict=True)
    again = fhmm.Corpus.from_texts(texts(), vocabulary=loaded.vocabulary_)
    assert_array_equal(loaded.transform(again), model.transform(corpus()))
    assert loaded.top_words(4, relevance=0.5) == model.top_words(4, relevance=0.5)


@pytest.mark.parametrize("kind", [fhmm.GaP, fhmm.ForgetfulHMM])
def test_online_training_goes_on_where_it_was_saved(kind, reloaded):
    model = fitted(kind).name_topics(["a", "b", "c"]).partial_fit(corpus()[:9])
    loaded = reloaded(model).partial_fit(corpus()[9:])
    assert_array_equal(loaded.transform(corpus()), model.partial_fit(corpus()[9:]).transform(corpus()))
    assert loaded.topic_names_ == ("a", "b", "c")


@pytest.mark.parametrize("model", [fhmm.GaP(2, prior=False), fhmm.NMF(2, random_state=np.random.default_rng(0))])
def test_a_model_of_a_matrix_keeps_its_precision(model, reloaded):
    matrix = corpus().counts().astype(float)
    loaded = reloaded(model.fit(matrix))
    assert loaded.vocabulary_ is None
    assert_array_equal(loaded.components_, model.components_, strict=True)
    assert_array_equal(loaded.transform(matrix), model.transform(matrix), strict=True)


def test_hmms_from_another_model_or_from_parameters_are_saved(reloaded):
    started = fhmm.ForgetfulHMM(init=fitted(fhmm.NMF), gap_factors="learned", max_iter=1).fit(corpus())
    assert reloaded(started).get_params() == started.get_params() | {"init": "nmf", "n_components": 3}
    given = fhmm.ForgetfulHMM.from_parameters(np.eye(2), [0.5, 0.5], [0.1, 0.2], gap_factors=np.array([1, 2, 3]))
    assert_array_equal(reloaded(given).gap_exit_prob_, given.gap_exit_prob_)


def test_the_wrong_file_and_the_unfitted_model_are_named(tmp_path):
    fitted(fhmm.NMF).save(tmp_path / "model")
    with pytest.raises(fhmm.FormatError, match=r"is an fhmm NMF file, not a GaP file\. In Python, fhmm\.NMF\.load "):
        fhmm.GaP.load(tmp_path / "model")
    for kind in KINDS:
        with pytest.raises(fhmm.NotFittedError):
            kind().save(tmp_path / "model")
    assert fhmm.NMF.load(tmp_path / "model").n_components == 3


def test_the_kind_of_output_is_saved(reloaded):
    loaded = reloaded(fitted(fhmm.GaP).name_topics(["a", "b", "c"]).set_output(transform="pandas"))
    assert loaded.transform(corpus()).columns.tolist() == ["a", "b", "c"]


def test_settings_are_saved_from_any_collection(reloaded):
    model = fitted(fhmm.ForgetfulHMM).set_params(gap_factors=range(1, 4), learn={"exit": True}.keys())
    assert reloaded(model).get_params() == model.get_params() | {"gap_factors": (1, 2, 3), "learn": ("exit",)}


@pytest.mark.parametrize(
    ("kind", "name", "value", "message"),
    [
        (fhmm.ForgetfulHMM, "background_weight", 5, "background_weight must be"),
        (fhmm.NMF, "vocabulary_", fhmm.Vocabulary(["oil", "wheat"]), "has 2 words, but the model 25"),
        (fhmm.GaP, "vocabulary_", ["oil", "wheat"], r"Use fhmm\.Vocabulary"),
        (fhmm.GaP, "components_", np.ones((3, 25)), "components"),
    ],
)
def test_a_model_that_could_not_be_loaded_replaces_no_file(kind, name, value, message, tmp_path):
    model = fitted(kind)
    model.save(tmp_path / "model")
    setattr(model, name, value)
    with pytest.raises((TypeError, ValueError), match=message):
        model.save(tmp_path / "model")
    assert kind.load(tmp_path / "model").top_words() == fitted(kind).top_words()


@pytest.mark.parametrize("kind", KINDS)
def test_files_of_format_1_still_open(kind):
    expected = json.loads((HERE / "version-1.json").read_text())[kind.__name__]
    model = kind.load(HERE / f"version-1-{kind.__name__.lower()}.fhmm")
    text = fhmm.Corpus.from_texts(["The oil reports said: crude oil, and a wheat loan."], vocabulary=model.vocabulary_)
    assert text.ids[2] == -1  # an extra stop word
    assert (model.topic_names_, model.top_words(3)) == (("", "Second", ""), expected["top_words"])
    assert_allclose(model.transform(text)[0], expected["weights"], rtol=1e-3, atol=1e-5)


def test_a_loaded_segmenter_gives_its_hmm_and_keeps_names_and_stop_words(reloaded):
    segmenter = fhmm.Segmenter("topic", n_topics=3, extra_stop_words=iter(["Reports"])).fit(texts())
    loaded = reloaded(segmenter.name_topics(["a", "b", "c"]))
    assert_array_equal(loaded.hmm.emission_, segmenter.hmm.emission_)
    assert "report" not in loaded.hmm.vocabulary_
    assert loaded.extra_stop_words == ["reports"]
    loaded.hmm.name_topics({0: "changed"})
    (segment,) = loaded.segment(texts()[0], n_segments=1)
    assert segment.topic_name == "abc"[segment.topic]
    assert "report" not in segment.keywords
    assert reloaded(loaded.hmm).topic_names_ == loaded.topic_names_ == ("a", "b", "c")


def test_naming_the_bundled_topics_changes_one_segmenter():
    named = pickle.loads(pickle.dumps(fhmm.load().name_topics({0: "First"})))
    assert (named.topic_names_[0], fhmm.load().topic_names_[0]) == ("First", "")
    assert_array_equal(named.segment(texts()[0]).gap_probabilities, fhmm.segment(texts()[0]).gap_probabilities)
