"""Reading, naming and comparing fitted models."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import fhmm
from tests.workflow.subjects import KINDS, WORDS, corpus, fitted, texts


def test_relevance_ranks_as_sievert_and_shirley_define_it():
    emission = np.random.default_rng(0).dirichlet(np.ones(30), 4)
    entry, exits = np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.4, 0.1, 0.2, 0.3])
    hmm = fhmm.ForgetfulHMM.from_parameters(emission, entry, exits)
    overall = np.average(emission, axis=0, weights=entry / exits)
    for weight in (0, 0.6, 1):
        scores = weight * np.log(emission) + (1 - weight) * np.log(emission / overall)
        assert hmm.top_words(30, relevance=weight) == np.argsort(-scores).astype(str).tolist()


@pytest.mark.parametrize("kind", KINDS)
def test_low_relevance_drops_the_word_that_all_topics_share(kind):
    assert all("report" in words for words in fitted(kind).top_words(4))
    assert sorted(map(sorted, fitted(kind).top_words(8, relevance=0))) == sorted(map(sorted, WORDS.values()))


def test_names_are_checked_inherited_and_cleared_by_a_new_fit():
    model = fitted(fhmm.GaP).name_topics({0: " Oil "}).name_topics(pd.Series({2: "Banks"}))
    assert model.get_feature_names_out().tolist() == ["Oil", "gap1", "Banks"]
    for names, message in [({3: "x"}, "no topic 3"), (["a"], "1 names for 3"), ({1: "Oil"}, "both named 'Oil'")]:
        with pytest.raises(ValueError, match=message):
            model.name_topics(names)
    assert fhmm.ForgetfulHMM(init=model, max_iter=1).fit(corpus()).topic_names_ == ("Oil", "", "Banks")
    assert model.fit(corpus()).topic_names_ == ("", "", "")


def test_the_hmms_perplexity_counts_only_known_words():
    hmm = fhmm.ForgetfulHMM.from_parameters([[0.5, 0.125, 0.375]], [1], [0.1])
    assert hmm.perplexity(fhmm.Corpus.from_token_ids([0, -1, 1, -2], vocabulary_size=3)) == pytest.approx(4)
    with pytest.raises(ValueError, match="no word that the model knows"):
        hmm.perplexity(fhmm.Corpus.from_token_ids([-1], vocabulary_size=3))


@pytest.mark.parametrize("kind", [fhmm.GaP, fhmm.NMF])
def test_set_output_works_in_a_pipeline(kind):
    counts = pd.DataFrame(corpus().counts().toarray(), index=[f"text {number}" for number in range(24)])
    pipeline = make_pipeline(kind(3), Normalizer("l1"))
    plain = pipeline.fit_transform(counts)
    table = clone(pipeline.set_output(transform="pandas")).fit_transform(counts)
    assert table.columns.tolist() == [f"{kind.__name__.lower()}{topic}" for topic in range(3)]
    assert table.index.equals(counts.index)
    assert_allclose(table, plain)


def test_a_model_after_a_vectorizer_gives_tables_and_words():
    pipeline = make_pipeline(
        CountVectorizer(stop_words=["the", "of", "and"]), fhmm.NMF(3).set_output(transform="pandas")
    )
    assert pipeline.fit_transform(texts()).columns.tolist() == ["nmf0", "nmf1", "nmf2"]
    vectorizer, model = pipeline
    model.vocabulary_ = fhmm.Vocabulary(vectorizer.get_feature_names_out())
    assert sorted(map(sorted, model.top_words(8, relevance=0))) == sorted(map(sorted, WORDS.values()))
    model.vocabulary_ = fhmm.Vocabulary(["oil"])
    with pytest.raises(ValueError, match="has 1 words"):
        model.top_words()


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_the_hmm_gives_tables_too(library):
    hmm = clone(fitted(fhmm.ForgetfulHMM).set_output(transform=library)).fit(corpus()).name_topics(["a", "b", "c"])
    table = hmm.transform(corpus())
    assert (type(table).__module__.split(".")[0], list(table.columns)) == (library, ["a", "b", "c"])
    assert_array_equal(table.to_numpy(), hmm.set_output(transform="default").transform(corpus()))


def documents(texts):
    return list(map(fhmm.Document, texts))


def token_lists(texts):
    return [text.split()[:length] for length, text in enumerate(texts, 1)]


@pytest.mark.parametrize("wrap", [list, set, iter, np.array, pd.Series, pd.DataFrame, documents, token_lists])
def test_raw_text_gets_one_line_of_advice(wrap):
    with pytest.raises(ValueError, match=r"^[^\n]{0,80}Corpus\.from_texts[^\n]{0,80}$"):
        fhmm.GaP(2).fit(wrap(texts()))


@pytest.mark.parametrize(
    "key", [slice(5), slice(-4, None), slice(9, 3), slice(None, None, -5), [7, -1, 7], [], np.arange(24) % 3 == 0]
)
@pytest.mark.parametrize("on_disk", [False, True])
def test_a_choice_of_documents_equals_a_corpus_of_those_texts(key, on_disk, tmp_path):
    given = np.array(["", *texts()[1:]])
    whole = fhmm.Corpus.from_texts(given, path=tmp_path / "corpus" if on_disk else None)
    part, expected = whole[key], fhmm.Corpus.from_texts(given[key], vocabulary=whole.vocabulary)
    assert part.vocabulary is whole.vocabulary
    for name in ("ids", "offsets", "gap_kinds"):
        assert_array_equal(getattr(part, name), getattr(expected, name), strict=True)


def test_other_keys_are_refused():
    for key, error in [
        (0, TypeError),
        ((0, 1), TypeError),
        ([0.5], TypeError),
        ([24], IndexError),
        ([True], IndexError),
    ]:
        with pytest.raises(error):
            corpus()[key]


def test_a_corpus_is_not_taken_for_texts():
    with pytest.raises(TypeError, match="not one Corpus"):
        fhmm.segment_many(corpus())


def test_numpy_and_pandas_hold_a_corpus_as_one_object():
    parts = [corpus()[:3], corpus()[3:6]]
    assert np.asarray(corpus()).item() is corpus()
    assert np.array(parts).tolist() == np.array(parts, dtype=object).tolist() == pd.Series(parts).tolist() == parts
    assert pd.DataFrame({"corpus": corpus(), "k": [2, 3]})["corpus"].tolist() == [corpus()] * 2


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
@pytest.mark.parametrize("read", [fhmm.Corpus.from_texts, fhmm.segment_many])
def test_a_missing_text_is_called_so(read, missing):
    with pytest.raises(TypeError, match=r"Text 0 .* Leave out the missing values"):
        list(read([missing]))


def test_scikit_learn_can_split_a_corpus():
    hmm = fhmm.ForgetfulHMM(3, max_iter=0)
    assert cross_val_score(hmm, corpus(), cv=2)[0] == hmm.fit(corpus()[12:]).score(corpus()[:12])


def test_extra_stop_words_join_the_built_in_ones_with_all_their_forms():
    text = "The Shares of 3 firms in New York, and a share of one firm's oil"
    made = fhmm.Corpus.from_texts([text], extra_stop_words=["SHARE", "New York"])
    assert set(made.vocabulary) == set(fhmm.Corpus.from_texts([text]).vocabulary) - {"share", "new", "york"}
    assert fhmm.Corpus.from_texts(["shared sharks"], vocabulary=made.vocabulary).ids.tolist() == [-1, -2]
    with pytest.raises(TypeError, match="list of words"):
        fhmm.Corpus.from_texts([text], extra_stop_words="share")
