"""What all seven clues promise."""

import ast
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from fhmm import _archive, evidence
from fhmm._word_models.katz import fit_katz
from fhmm.evidence import Cues
from fhmm.evidence._bigrams import Bigrams
from fhmm.evidence._entities import Entities
from fhmm.evidence._first_uses import FirstUses
from fhmm.evidence._pronouns import Pronouns
from fhmm.evidence._synonyms import Synonyms
from fhmm.evidence._word_frequency import WordFrequency
from tests.clues.readings import reading_of
from tests.clues.taggers import listed_tagger

TEXT = "this is ada | he sold the red car | good evening ada | a red car | an auto"
CLUES = {
    clue.name: clue
    for clue in [
        WordFrequency(fit_katz([sparse.csr_array([[3, 0], [1, 1]])]), window=9),
        Cues(["red car"])._with_tagger(listed_tagger()),
        Bigrams(),
        Entities(listed_tagger()),
        Synonyms(["auto", "car"], np.int32([0, 1, 2]), np.int32([0, 0])),
        FirstUses(),
        Pronouns(),
    ]
}


@pytest.mark.parametrize("name", CLUES)
@pytest.mark.parametrize("every_word", [False, True])
@pytest.mark.parametrize("text", ["", "word", "the | of", "same " * 500, TEXT], ids=range(5))
def test_features_are_finite_and_named(name, text, every_word):
    # The vocabulary is longer than the one that the word-frequency clue was fitted on.
    reading = reading_of(text, vocabulary=["red", "car", "ada", "auto", "same"], every_word=every_word)
    features = CLUES[name].features(reading)
    assert features.shape == (len(reading.gaps), len(set(CLUES[name].feature_names)))
    assert features.dtype == np.float32
    assert (np.abs(features) < 10).all()


@pytest.mark.parametrize("name", CLUES)
def test_a_saved_or_pickled_clue_gives_the_same_features(name, tmp_path):
    clue, reading = CLUES[name], reading_of(TEXT, vocabulary=["red", "car"])
    _archive.save(tmp_path / "clue", "clue", 1, clue.get_state())
    with _archive.opened(tmp_path / "clue", "clue", 1) as state:
        loaded = type(clue).from_state(state)
    assert clue.features(reading).any()
    for twin in (loaded, pickle.loads(pickle.dumps(clue))):
        assert twin.feature_names == clue.feature_names
        assert_array_equal(twin.features(reading), clue.features(reading))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("word-frequency", {"triples": np.zeros((0, 3), np.float32)}),
        ("word-frequency", {"triples": np.float32([[0.1, 0.1, 2.0]])}),
        ("word-frequency", {"window": -1}),
        ("synonyms", {"starts": np.int32([0, 5, 2])}),
        ("synonyms", {"starts": np.int32([0, 2])}),
        ("synonyms", {"senses": np.int32([0, -1])}),
        ("synonyms", {"senses": np.int32([0, 2**31 - 1])}),
        ("cues", {"given": [{"place": "after", "words": [], "language": ""}]}),
        ("cues", {"induced": [{"place": "above", "words": ["x"], "language": ""}]}),
        ("entities", {"tagger": listed_tagger()._state() | {"word_classes": np.full(6, 3, np.uint8)}}),
        ("entities", {"tagger": listed_tagger()._state() | {"word_weights": np.zeros((0, 6, 4), np.int8)}}),
        ("entities", {"tagger": listed_tagger()._state() | {"affix_weights": np.zeros((9, 4), np.int8)}}),
    ],
)
def test_an_unsound_state_is_refused(name, change):
    with pytest.raises(ValueError, match=r"\w+"):
        type(CLUES[name]).from_state(CLUES[name].get_state() | change)


@pytest.mark.parametrize("path", sorted(Path(evidence.__file__).parent.glob("_[a-z]*.py")), ids=lambda path: path.stem)
def test_a_built_in_clue_uses_only_the_public_reading(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "reading"}
    assert not {name for name in used if name.startswith("_")}
