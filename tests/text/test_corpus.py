import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhmm import Corpus, Document, LimitError, Vocabulary
from fhmm._corpus import batches, counting, matrix

TEXTS = ["The bakers bake. A baker's loaves!\n\nBakers rest", "", "Stars and bakers", "Stars shine on 3 stars"]


def same(one, other):
    arrays = ("ids", "offsets", "gap_kinds")
    equal = all(np.array_equal(getattr(one, name), getattr(other, name)) for name in arrays)
    return equal and one.vocabulary == other.vocabulary


def test_a_small_corpus_in_full():
    corpus = Corpus.from_texts(iter(TEXTS))
    vocabulary = corpus.vocabulary
    assert vocabulary.terms == ("baker", "star", "bake", "loav", "rest", "shine")
    assert vocabulary.labels[1:] == ("stars", "bake", "loaves", "rest", "shine")
    assert (vocabulary.counts.tolist(), vocabulary.document_counts.tolist()) == ([4, 3, 1, 1, 1, 1], [2, 2, 1, 1, 1, 1])
    assert corpus.ids.tolist() == [-1, 0, 2, -1, 0, 3, 0, 4, 1, -1, 0, 1, 5, -1, -1, 1]
    assert corpus.gap_kinds.tolist() == [2, 0, 0, 1, 0, 0, 2, 0, 2, 0, 0, 2, 0, 0, 0, 0]
    assert corpus.offsets.tolist() == [0, 8, 8, 11, 16]
    assert (len(corpus), corpus.n_tokens, vocabulary.n_documents, vocabulary.labels[0]) == (4, 16, 4, "bakers")


@given(st.lists(st.lists(st.sampled_from(["a", "A", "the", "b c", "é", "\ud800", "4"]), max_size=9), max_size=7))
def test_counts_equal_a_counter(documents):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matrix, "_BLOCK", 5)
        corpus = Corpus.from_tokens(documents)
        counts, terms = corpus.counts(), corpus.vocabulary.terms
    expected = np.array([[Counter(tokens)[term] for term in terms] for tokens in documents])
    expected = expected.reshape(len(documents), len(terms))
    assert [terms[term] for term in corpus.ids] == [token for tokens in documents for token in tokens]
    assert counts.format == "csr"
    assert counts.has_canonical_format
    assert np.array_equal(counts.toarray(), expected)
    assert np.array_equal(corpus.vocabulary.counts, expected.sum(axis=0))
    assert np.array_equal(corpus.vocabulary.document_counts, (expected > 0).sum(axis=0))


def test_batches_and_fresh_lexicons_change_nothing(inputs, monkeypatch):
    texts = [path.read_text(encoding="utf-8") for path in sorted(inputs.glob("[12]*.txt"))]
    expected = Corpus.from_texts(texts)
    monkeypatch.setattr(batches, "_BATCH_CHARACTERS", 100)
    monkeypatch.setattr(counting, "_MAX_SPELLINGS", 150)
    corpus = Corpus.from_texts(texts)
    assert same(corpus, expected)
    assert np.array_equal(corpus.vocabulary.counts, expected.vocabulary.counts)
    assert same(Corpus.from_texts(texts, vocabulary=expected.vocabulary), expected)


def test_documents_keep_their_layout_among_strings():
    corpus = Corpus.from_texts(["Tea. Cups", Document.from_sentences(["tea. Cups", "pots"]), Document("Pots")])
    assert (corpus.ids.tolist(), corpus.gap_kinds.tolist()) == ([0, 1, 0, 1, 2, 2], [2, 1, 2, 0, 1, 2])


@pytest.mark.parametrize(
    ("limit", "terms"),
    [
        ({"min_count": 4}, ("baker",)),
        ({"min_documents": 2}, ("baker", "star")),
        ({"max_terms": 3}, ("baker", "star", "bake")),
        ({"max_document_share": 0.25}, ("bake", "loav", "rest", "shine")),
    ],
)
def test_frequency_limits(limit, terms):
    corpus = Corpus.from_texts(TEXTS, **limit)
    assert corpus.vocabulary.terms == terms
    assert same(corpus, Corpus.from_texts(TEXTS, vocabulary=corpus.vocabulary))
    assert (corpus.ids == -1).sum() == 5


def test_the_blob_is_a_word_but_no_term(inputs):
    corpus = Corpus.from_texts([(inputs / "22_oversize_token.txt").read_text(encoding="utf-8")])
    assert max(map(len, corpus.vocabulary.labels)) < 20
    assert Corpus.from_tokens([["x" * 255, "x" * 256, "x" * 300, ""]]).ids.tolist() == [0, -1, -1, -1]


def test_an_outside_vocabulary():
    vocabulary = Vocabulary(np.array(["Stars", "the", "1984", "stars"]))
    assert Corpus.from_texts(["The stars of 1984 star"], vocabulary=vocabulary).ids.tolist() == [1, 0, -1, 2, -2]
    assert vocabulary.labels == ("Stars", "the", "1984", "stars")
    stems = Vocabulary(["shine", "star"], stem=True)
    assert Corpus.from_tokens([["Stars", "shining"]], vocabulary=stems).ids.tolist() == [1, 0]


def test_vocabulary_states():
    vocabulary = Corpus.from_texts(TEXTS, tokenizer=str.split).vocabulary
    loaded = Vocabulary._from_state(vocabulary._state())
    assert loaded == vocabulary != Corpus.from_texts(TEXTS, stem=False).vocabulary
    with pytest.raises(ValueError, match="tokenizer of your own"):
        Corpus.from_texts(TEXTS, vocabulary=loaded)
    assert Corpus.from_texts(TEXTS, vocabulary=loaded, tokenizer=str.split).ids.min() == -1
    for name, wrong in [("labels", []), ("counts", -vocabulary.counts), ("n_documents", 0), ("terms", [1])]:
        with pytest.raises(ValueError, match=r"vocabulary|terms"):
            Vocabulary._from_state(vocabulary._state() | {name: wrong})


def test_token_ids_are_copied():
    ids = np.array([0, 2, -1, 2], np.int32)
    corpus = Corpus.from_token_ids(ids, lengths=[1, 0, 3], vocabulary_size=4)
    ids[0] = 99
    assert corpus.counts().toarray().tolist() == [[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 2, 0]]
    assert corpus.gap_kinds.tolist() == [2, 2, 0, 0]
    assert corpus.vocabulary == Corpus.from_token_ids([3]).vocabulary
    assert Corpus.from_token_ids([0, 0, 0], gap_kinds=[0, 1, 0]).gap_kinds.tolist() == [2, 1, 0]
    assert Corpus.from_token_ids(np.array([], np.uint8), lengths=[]).n_tokens == 0


def test_slices_and_pickles():
    corpus = Corpus.from_texts(TEXTS)
    part = corpus._slice(1, 3)
    assert np.shares_memory(part.ids, corpus.ids)
    assert same(pickle.loads(pickle.dumps(part)), Corpus.from_texts(TEXTS[1:3], vocabulary=corpus.vocabulary))
    assert (len(corpus._slice(2, 2)), len(corpus._slice(3, 99))) == (0, 1)


def test_the_cause_of_an_empty_corpus_is_named(inputs):
    Corpus.from_texts(TEXTS)._require_evidence()
    for corpus, cause in [
        (Corpus.from_texts([(inputs / "10_only_stop_words.txt").read_text()]), r"after stop-word filtering\."),
        (Corpus.from_texts(TEXTS, min_count=9), "frequency limits"),
        (Corpus.from_texts(["moons"], vocabulary=Vocabulary(["sun"])), "in its vocabulary"),
        (Corpus.from_texts([]), "no words"),
    ]:
        with pytest.raises(ValueError, match=cause):
            corpus._require_evidence()


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: Corpus(TEXTS), TypeError, "from_texts"),
        (lambda: Corpus.from_texts("one text"), TypeError, "not one str"),
        (lambda: Corpus.from_texts({"id": "text"}), TypeError, "its keys"),
        (lambda: Corpus.from_texts(["text", float("nan")]), TypeError, "Text 1 is a float"),
        (lambda: Corpus.from_texts([["a", "b"]]), TypeError, "from_tokens"),
        (lambda: Corpus.from_texts(TEXTS, min_count=0), ValueError, "min_count"),
        (lambda: Corpus.from_texts(TEXTS, max_document_share=2), ValueError, "max_document_share"),
        (lambda: Corpus.from_texts(TEXTS, vocabulary=["a"]), TypeError, "must be a Vocabulary"),
        (lambda: Corpus.from_texts(TEXTS, vocabulary=Vocabulary(["a"]), language="de"), ValueError, "language differs"),
        (lambda: Corpus.from_texts(TEXTS, vocabulary=Vocabulary(["a"]), max_terms=1), ValueError, "limits"),
        (lambda: Corpus.from_tokens(["one text"]), TypeError, "from_texts"),
        (lambda: Corpus.from_tokens([[1]]), TypeError, "from_token_ids"),
        (lambda: Corpus.from_token_ids([0, 3], vocabulary_size=3), ValueError, "holds 3, which is out of range"),
        (lambda: Corpus.from_token_ids([-3]), ValueError, "out of range"),
        (lambda: Corpus.from_token_ids([2**32]), LimitError, "limit"),
        (lambda: Corpus.from_token_ids([0.5]), ValueError, "integers"),
        (lambda: Corpus.from_token_ids([[0], [1, 2]]), ValueError, "flat"),
        (lambda: Corpus.from_token_ids([0, 1], lengths=[1]), ValueError, "add up to 1"),
        (lambda: Corpus.from_token_ids([0, 1], lengths=[3, -1]), ValueError, "lengths holds -1"),
        (lambda: Corpus.from_token_ids([0, 1], gap_kinds=[0, 3]), ValueError, "gap_kinds"),
        (lambda: Vocabulary(["a", "a"]), ValueError, "twice"),
        (lambda: Vocabulary({"a": 0}), TypeError, "order"),
    ],
)
def test_errors(make, error, message):
    with pytest.raises(error, match=message):
        make()
