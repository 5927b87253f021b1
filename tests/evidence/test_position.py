import numpy as np
from numpy.testing import assert_allclose

import fhmm
from fhmm._reading.prepare import read
from fhmm.evidence._position import Position
from tests.evidence.helpers import ENGLISH

SENTENCES = ["One two.", "Three four five.", "Six.", "Seven eight nine ten."]


def features(**layout):
    found = Position().features(read(fhmm.Document.from_sentences(SENTENCES, **layout), ENGLISH))
    return dict(zip(Position.feature_names, found.T, strict=True))


def test_a_gaps_place_is_counted_in_words():
    found = features()
    assert_allclose(found["share before"], [0.2, 0.5, 0.6])
    assert_allclose(np.expm1(found["words after"]), [8, 5, 4], rtol=1e-6)
    assert_allclose(np.exp(found["words a unit"]), 2.5, rtol=1e-6)
    assert not found["since a break"].any()


def test_paragraphs_and_turns_are_both_breaks():
    for layout in {"paragraph_starts": [2]}, {"speakers": list("AABB")}:
        found = features(**layout)
        assert_allclose(60 * np.exp(found["since a break"]), [2, 5, 1], rtol=1e-6)
        assert_allclose(60 * np.exp(found["until a break"]), [3, 5, 4], rtol=1e-6)
