import pickle
from dataclasses import FrozenInstanceError

import pytest

from fhmm import Document
from fhmm._text.layout import Turn


def test_given_sentences_are_the_only_ones():
    sentences = ["One. Two\n\nthree", "", "...", '"four"', "five"]
    document = Document.from_sentences(iter(sentences), paragraph_starts=[4], speakers=list("aabba"))
    assert document.text == " ".join(sentences)
    assert document.sentence_starts.tolist() == [0, 21, 28]
    assert document.paragraph_starts.tolist() == [0, 28]
    assert document._layout.turns == (Turn(0, "a"), Turn(17, "b"), Turn(28, "a"))


@pytest.mark.parametrize("document", [Document(""), Document(" ?! "), Document.from_sentences([])])
def test_no_words(document):
    assert document.word_spans.shape == (0, 2)
    assert document.sentence_starts.shape == document.paragraph_starts.shape == (0,)


def test_documents_are_frozen_values():
    document = Document.from_sentences(["a b", "c"])
    assert not document.word_spans.flags.writeable
    assert pickle.loads(pickle.dumps(document)) == document != Document("a b c")
    with pytest.raises(FrozenInstanceError):
        document.text = "other"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Document(b"bytes"), "Decode it"),
        (lambda: Document(None), "not NoneType"),
        (lambda: Document.from_sentences("one string"), "list of strings"),
        (lambda: Document.from_sentences(["a", None]), "must be a str"),
        (lambda: Document.from_sentences(["a"], paragraph_starts=[1]), "indexes of the 1 sentences"),
        (lambda: Document.from_sentences(["a"], paragraph_starts=[-1]), "indexes of the 1 sentences"),
        (lambda: Document.from_sentences(["a", "b"], speakers=["x"]), "one name for each"),
    ],
)
def test_errors(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
