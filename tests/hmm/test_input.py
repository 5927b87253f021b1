import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fhmm
from fhmm import Corpus, ForgetfulHMM, _archive
from fhmm._hmm.run import make_run
from fhmm._hmm.smoothing import summarise
from tests.hmm.oracles import random_model

TEXTS = [
    "The ships sailed from the harbour. Sailors loaded the ships.",
    "Bakers bake breads. The bakers sell breads.",
] * 5
GIVEN = {"emission": [[0.5, 0.5, 0], [0, 0.25, 0.75]], "entry_prob": [0.4, 0.6], "exit_prob": [0.1, 0.2]}


@pytest.fixture(scope="module")
def model():
    return ForgetfulHMM(2, init="random", background_weight=0.5).fit(Corpus.from_texts(TEXTS))


@pytest.mark.kernels
@pytest.mark.parametrize("texts", [[], [""], ["", "Ships.", "", "it is of the", "Zebras quibble", ""]])
def test_odd_documents_get_one_row_each(model, texts):
    corpus = Corpus.from_texts(texts, vocabulary=model.vocabulary_)
    for rows, count in ((model.predict_proba(corpus), corpus.n_tokens), (model.transform(corpus), len(texts))):
        assert rows.shape == (count, 2)
        assert_allclose(rows.sum(axis=1), 1, atol=1e-5)
    assert model.predict(corpus).shape == model.change_proba(corpus).shape == (corpus.n_tokens,)
    ship = model.emission_[:, model.vocabulary_.terms.index("ship")] @ model.entry_prob_
    assert model.score(corpus) == pytest.approx(np.log(ship) if len(texts) > 1 else 0, abs=1e-5)


def test_top_words_are_real_words(model):
    assert sorted(map(sorted, model.top_words(2)))[0] == ["bakers", "breads"]
    assert "ships" in [words[0] for words in model.top_words(1)]
    assert len(model.top_words(1000)[0]) == len(model.vocabulary_)


def test_an_outside_model_is_used_as_given():
    emission = np.array(GIVEN["emission"])
    model = ForgetfulHMM.from_parameters(**GIVEN | {"emission": emission}, vocabulary=["ships", "port", "bread"])
    emission[:] = 0
    assert_array_equal(model.emission_, GIVEN["emission"])
    assert_array_equal(model.gap_exit_prob_, [GIVEN["exit_prob"]] * 3)
    assert model.top_words(1) == [["ships"], ["bread"]]
    assert_array_equal(model.predict(Corpus.from_texts(["Ships. Bread"], vocabulary=model.vocabulary_)), [0, 1])
    with pytest.raises(ValueError, match="read-only"):
        model.exit_prob_[0] = 0.5


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"emission": [0.5, 0.5]}, "shape"),
        ({"emission": [[2, -1, 0], [0, 0, 1]]}, "emission must hold probabilities"),
        ({"emission": [[np.nan, 1, 0], [0, 0, 1]]}, "NaN"),
        ({"emission": [[0, 0, 0], [0, 0, 1]]}, "must sum to 1"),
        ({"entry_prob": [1, 1]}, "entry_prob must sum to 1"),
        ({"entry_prob": [1]}, "entry_prob must have shape"),
        ({"exit_prob": [0.1, 1.5]}, "exit_prob must hold probabilities"),
        ({"vocabulary": ["ships"]}, "vocabulary has 1 words"),
        ({"background": [1, 0]}, "background must have shape"),
        ({"gap_factors": "learned"}, "three numbers"),
    ],
)
def test_bad_parameters_are_named(change, cause):
    with pytest.raises(ValueError, match=cause):
        ForgetfulHMM.from_parameters(**GIVEN | change)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("n_components", 0),
        ("init", "lda"),
        ("max_iter", -1),
        ("tol", np.nan),
        ("passage_length", 0.5),
        ("gap_factors", (1, 2)),
        ("gap_factors", (1, -2, 4)),
        ("background_weight", 1),
        ("learn", "exit"),
        ("learn", ["background"]),
        ("random_state", "seed"),
        ("n_jobs", 0),
    ],
)
def test_bad_options_are_named(name, value):
    with pytest.raises(ValueError, match=name):
        ForgetfulHMM(2, init="random").set_params(**{name: value}).fit(Corpus.from_texts(TEXTS))


def test_the_wrong_data_is_refused(model):
    corpus, other = Corpus.from_texts(TEXTS), Corpus.from_texts(["Other words entirely"])
    for call, error, cause in [
        (lambda: model.predict(other), ValueError, "another vocabulary"),
        (lambda: model.partial_fit(other), ValueError, "another vocabulary"),
        (lambda: model.transform(corpus.counts()), TypeError, "needs a Corpus"),
        (lambda: model.score(corpus, exit_prob=[0.1]), ValueError, "exit_prob must have shape"),
        (lambda: model.score(corpus, exit_prob=np.full(corpus.n_tokens, np.nan)), ValueError, "NaN"),
        (lambda: model.sample(-1), ValueError, "lengths"),
        (lambda: random_model(2, 5).score(Corpus.from_token_ids([7])), ValueError, "vocabulary_size=5"),
        (lambda: ForgetfulHMM().predict(corpus), fhmm.NotFittedError, "not fitted"),
        (lambda: ForgetfulHMM(init=fhmm.GaP()).fit(corpus), fhmm.NotFittedError, "GaP"),
        (lambda: ForgetfulHMM(init=fhmm.NMF(2).fit(corpus)).fit(other), ValueError, "another vocabulary"),
        (lambda: ForgetfulHMM(init=fhmm.NMF(2).fit(corpus.counts())).fit(other), ValueError, "init was fitted on"),
        (lambda: ForgetfulHMM().fit(Corpus.from_texts(["it is of the"])), ValueError, "stop-word"),
        (lambda: ForgetfulHMM(10**7).fit(corpus), fhmm.LimitError, "limit"),
        (lambda: make_run(model._chain, [1000]), ValueError, "outside the model's vocabulary"),
        (lambda: make_run(model._chain, [0, 0], [0, 3]), ValueError, "kind"),
        (lambda: summarise(model._chain, make_run(model._chain, [0]), np.array([0, 2])), ValueError, "edges"),
    ]:
        with pytest.raises(error, match=cause):
            call()


@pytest.mark.parametrize("init", ["random", "gap", "nmf"])
@pytest.mark.parametrize("texts", [["Ships"], TEXTS[:2]])
def test_more_topics_than_the_text_supports_give_a_valid_model(init, texts):
    corpus = Corpus.from_texts(texts)
    model = ForgetfulHMM(30, init=init, max_iter=20, tol=0).fit(corpus)
    for rows in (model.emission_, model.entry_prob_, model.predict_proba(corpus)):
        assert_allclose(rows.sum(axis=-1), 1, atol=1e-4)
    assert np.isfinite(model.score(corpus))


def test_words_unseen_in_training_have_a_likelihood():
    model = ForgetfulHMM(2, init="random").fit(Corpus.from_token_ids([0, 1] * 50, vocabulary_size=3))
    assert np.isfinite(model.score(Corpus.from_token_ids([2, 0])))


def test_a_stored_model_gives_the_same_bits(model, tmp_path):
    _archive.save(tmp_path / "model", "model", 1, model._state())
    with _archive.opened(tmp_path / "model", "model", 1) as state:
        loaded = ForgetfulHMM._from_state(state)
    corpus = Corpus.from_texts(TEXTS)
    assert_array_equal(loaded.predict_proba(corpus), model.predict_proba(corpus))


@pytest.mark.parametrize("name", ["topics", "background", "entry_prob", "exit_prob", "gap_exit_prob"])
@pytest.mark.parametrize("damage", [lambda array: array[:-1], np.negative, lambda array: array * np.nan])
def test_a_damaged_state_is_refused(model, name, damage):
    state = model._state()
    state["parameters"][name] = damage(state["parameters"][name])
    with pytest.raises(ValueError, match=r"topics|background|prob"):
        ForgetfulHMM._from_state(state)


@pytest.mark.parametrize("n_topics", [1, 3, 8, 50])
def test_out_is_filled_and_nothing_beside_it(n_topics):
    model = random_model(n_topics, 20)
    corpus, _ = model.sample([40, 0, 3, 700])
    batch = np.full((corpus.n_tokens + 20, n_topics), np.nan, np.float32)
    out = batch[10:-10]
    assert model.predict_proba(corpus, out=out) is out
    assert np.array_equal(out, model.predict_proba(corpus))
    assert np.isnan(batch[:10]).all()
    assert np.isnan(batch[-10:]).all()


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ([[0.0] * 3] * 5, "NumPy array"),
        (np.zeros((5, 3)), "float32"),
        (np.zeros((4, 3), np.float32), r"shape \(5, 3\)"),
        (np.zeros((3, 5), np.float32).T, "C-contiguous"),
        (np.frombuffer(bytes(60), np.float32).reshape(5, 3), "writeable"),
    ],
)
def test_an_unfit_out_is_refused(out, message):
    model = random_model(3, 20)
    with pytest.raises((TypeError, ValueError), match=message):
        model.predict_proba(model.sample(5)[0], out=out)
