import gc
import weakref
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.entity_scores import score_tags
from fhmm._reading.word_table import WordTable, fingerprints, spellings_of
from fhmm._word_models.tagger import CAPITALISED, CAPITALS, CASELESS, INITIAL, LOWER, NUMBER, TAGS, Tagger
from fhmm.evidence import Cues
from fhmm.evidence._entities import Entities
from tests.clues.readings import places, reading_of, readings, words_of
from tests.clues.taggers import listed_tagger
from training.entities import fit_tagger
from training.entity_data import held_out_passages, label, training_passages
from training.entity_lexicon import DESIGNATOR, HONORIFIC


def random_tagger():
    random = np.random.default_rng(0)
    weights = [random.integers(-50, 50, shape, np.int8) for shape in [(3, 6, 4), (4, 7, 6, 4), (4096, 4)]]
    for table in weights:
        table[..., 0] += 10
    return Tagger(["aa", "bb", "cc", "dd"], np.uint8([2, 0, 3, 2]), *weights)


def plain_tags(tagger, reading):
    entries = places([word.removesuffix("'s") for word in words_of(reading)], tagger.words)
    shapes, *affixes = spellings_of(reading).traits[:, reading.forms]
    votes = tagger.word_weights[np.where((entries < 0) | (entries > 2), 2, entries)].astype(int)
    votes += tagger.class_weights[np.where(entries < 0, 0, tagger.word_classes[entries]), shapes]
    sentences = (reading.gap_kinds > 0).cumsum()
    scores = tagger.affix_weights[affixes].sum(axis=0) + votes[:, 5] * (reading.gap_kinds > 0)[:, None]
    for voter, word in zip(*np.nonzero(sentences[:, None] == sentences), strict=True):
        if abs(word - voter) <= 2:
            scores[word] += votes[voter, 2 + word - voter]
    tags = []
    for (is_name, _), run in groupby(range(len(scores)), lambda word: (scores[word].argmax() > 0, sentences[word])):
        words = list(run)
        tags += [1 + scores[words, 1:].sum(axis=0).argmax() if is_name else 0] * len(words)
    return tags


@given(readings(["aa", "Aa", "bb", "BB", "cc", "dd's", "Other", "x", "7", "é"], 40).filter(lambda r: len(r.forms)))
def test_kernel_equals_the_plain_sum_of_votes(reading):
    tagger = random_tagger()
    assert tagger.tag(reading).tolist() == plain_tags(tagger, reading)


@given(st.lists(st.text(max_size=3), unique=True), st.lists(st.text(max_size=2)), st.sampled_from([0, 0, 0, 1400]))
def test_a_word_table_acts_as_a_dict(words, others, n_more):
    words += [f"word {number} \ud800" for number in range(n_more)]
    assert WordTable(words).look_up(fingerprints(words + others)).tolist() == places(words + others, words).tolist()


def test_words_are_described_by_shape_and_ends():
    keys, bare_keys, (shape, prefix, suffix, _) = spellings_of(
        reading_of("walking Talking Walker's NATO U.S J 1987 Élan é")
    )
    assert [keys[2], bare_keys[2]] == list(fingerprints(["walker's", "walker"]))
    assert shape.tolist() == [LOWER, CAPITALISED, CAPITALISED, CAPITALS, CAPITALS, INITIAL, NUMBER, CAPITALISED, LOWER]
    assert prefix[0] == prefix[2] != prefix[1]
    assert suffix[0] == suffix[1] != suffix[2]


def test_the_hashes_that_stored_taggers_depend_on():
    def bucket(piece, state):
        for byte in piece:
            state = (state ^ byte) * 16777619 % 2**32
        return (state ^ state >> 15) % 4096

    expected = [bucket(b"caf", 1), bucket("fé".encode(), 2), bucket("é".encode(), 3)]
    assert spellings_of(reading_of("café")).traits[1:, 0].tolist() == expected


@pytest.mark.parametrize("text", ["i saw ada", "I saw ada", "I SAW ADA"])
def test_a_text_in_one_case_has_no_shapes(text):
    assert set(spellings_of(reading_of(text)).traits[0]) == {CASELESS}


def test_stations_are_networks_and_call_signs_that_are_not_words():
    tags = listed_tagger().tag(reading_of("on cnn and KQED not Kqed or WAIT or NATO"))
    assert np.flatnonzero(tags == TAGS.index("station")).tolist() == [1, 3]


def test_two_clues_share_one_tagging_and_do_not_keep_the_text(monkeypatch):
    calls, tag, tagger = [], Tagger._tag, listed_tagger()
    monkeypatch.setattr(Tagger, "_tag", lambda *arguments: calls.append(1) or tag(*arguments))
    reading = reading_of("this is ada | ada left")
    assert Entities(tagger).features(reading).any()
    assert Cues()._with_tagger(tagger).features(reading).any()
    assert len(calls) == 1
    assert random_tagger().tag(reading).tolist() == plain_tags(random_tagger(), reading)
    alive = weakref.ref(reading)
    del reading
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("cased", [True, False])
def test_training_learns_unseen_names_from_honorifics_designators_and_context(cased):
    def passage(names):
        first, second, third, plain = names
        tokens = f"we met Mr {first} at {second} Corp and flew to {third} with some {plain.lower()} today".split()
        marks = {3: "B-PER", 5: "B-ORG", 6: "I-ORG", 10: "B-LOC"}
        return [[(token, marks.get(place, "O")) for place, token in enumerate(tokens)]]

    names = [
        ["".join(word).title() for word in row] for row in np.random.default_rng(0).choice([*"abdeklo"], (31, 4, 6))
    ]
    examples = [label(passage(row), cased=case) for row in names[1:] for case in (True, False)]
    tagger = fit_tagger(examples, [5.0] * len(examples), {"mr": HONORIFIC, "corp": DESIGNATOR})
    unseen = label(passage(names[0]), cased=cased)
    assert tagger.tag(unseen.reading).tolist() == unseen.tags.tolist() == [0, 0, 0, 1, 0, 3, 3, 0, 0, 0, 2, 0, 0, 0, 0]


def test_held_out_passages_are_not_trained_on(data):
    held_out = held_out_passages(data)
    assert len(held_out["WikiGold, last fifth"]) == 29
    trained = {str(passage) for passages in training_passages(data) for passage in passages}
    assert not any(str(passage) in trained for passages in held_out.values() for passage in passages)


def test_a_name_is_right_only_with_its_extent_and_class():
    tokens = "Ada Byron left Lima , Peru for CNN and Acme".split()  # noqa: SIM905
    marks = ["B-PER", "I-PER", "O", "B-LOC", "O", "I-LOC", "O", "B-ORG", "O", "B-PER"]
    scores = score_tags([label([list(zip(tokens, marks, strict=True))], cased=True)], listed_tagger().tag)
    assert scores == pytest.approx((7 / 9, 3 / 4, 3 / 5, 2 / 3))
