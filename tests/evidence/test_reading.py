import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm._reading import stretches, word_cache
from fhmm._reading.prepare import cut_offsets, read
from fhmm._reading.word_table import WordTable
from fhmm._text.analyzer import Analyzer
from fhmm._text.layout import Cue, Layout, Turn
from fhmm.evidence._structure import Structure
from tests.clues.readings import readings
from tests.evidence.helpers import ENGLISH, WORDS, lexicon, reading_in


def span(text, part):
    return text.index(part), text.index(part) + len(part)


def openings(reading):
    return [reading.text[offset:].split()[0] for offset in reading.offsets]


def stems_of(reading):
    return [reading.stems[term] if term >= 0 else None for term in reading.terms]


def test_words_terms_and_gaps():
    vocabulary = fhmm.Vocabulary(["comet", "oven"], stem=True)
    reading = read(fhmm.Document('Ovens bake. "The oven is hot."'), vocabulary._analyzer, vocabulary)
    assert stems_of(reading) == ["oven", "bake", None, "oven", None, "hot"]
    assert reading.vocabulary_ids.clip(-1).tolist() == [1, -1, -1]
    assert (reading.gaps.tolist(), openings(reading)) == ([2], ['"The'])


def test_a_cut_may_fall_before_a_heading_but_not_inside_or_after_it():
    text = "Bread rises.\n\nStars. And comets\n\nStars shine. Comets fly."
    reading = reading_in(text, Layout(headings=(span(text, "Stars. And comets"),)))
    assert (openings(reading), reading.headings.tolist()) == (["Stars.", "Comets"], [True, False])


def test_no_cut_falls_inside_a_block():
    text = "Run this.\n\nFirst line.\n\nSecond line.\n\nThen stop."
    assert openings(reading_in(text, Layout(blocks=(span(text, "First line.\n\nSecond line."),)))) == ["First", "Then"]


def test_speakers_are_numbered_for_each_unit():
    document = fhmm.Document.from_sentences(["Hi.", "Well.", "Yes.", "No."], speakers=["Ann", "Ann", "Bo", "Ann"])
    assert read(document, ENGLISH).speakers.tolist() == [0, 0, 1, 0]
    assert reading_in("Music plays. Hello there.", Layout(turns=(Turn(13, "Ann"),))).speakers.tolist() == [-1, 0]


def test_a_pause_counts_where_a_cue_starts_at_the_gap():
    text = "One here. Two here. Three and more. Four here."
    cues = Cue(0, 0, 1), Cue(10, 3.5, 4), Cue(text.index("and"), 9, 10), Cue(text.index("Four"), 9.5, 12)
    assert reading_in(text, Layout(cues=cues)).pauses.tolist() == [2.5, 0, 0]


def test_an_unpunctuated_run_gets_gaps_a_few_words_apart():
    reading = reading_in("A short one. So " + "the dough rises slowly " * 30)
    assert reading.gaps[0] == 3
    assert set(np.diff(reading._edges[1:])) <= set(range(4, 13))
    assert reading.offsets.tolist() == reading.spans[reading.gaps, 0].tolist()


def test_gaps_in_a_run_go_where_a_sentence_could_open():
    document = fhmm.Document("the dough rises slowly in there so " * 20)
    reading = read(document, ENGLISH, openings=lambda found: (found.forms == 6).astype(np.float32))
    assert set(openings(reading)) == {"so"}


@pytest.mark.parametrize(
    "document",
    [fhmm.Document("the dough rises slowly, " * 30), fhmm.Document.from_sentences(["the dough rises " * 200])],
)
def test_a_long_sentence_with_commas_or_a_given_one_stays_whole(document):
    assert len(read(document, ENGLISH).gaps) == 0


def test_an_opening_bracket_goes_with_its_word():
    reading = reading_in("one (two) three--four")
    assert cut_offsets(reading, np.array([1, 2, 3])).tolist() == [4, 10, 17]


@given(readings(WORDS, max_words=200).filter(lambda reading: len(reading.gaps)))
def test_stretches_answer_for_each_gap_once_and_keep_the_words(reading):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(stretches, "MAX_GAPS", 16)
        patch.setattr(stretches, "MAX_WORDS", 40)
        parts = list(stretches.stretches(reading))
    assert np.concatenate([part.offsets[own] for part, own in parts]).tolist() == reading.offsets.tolist()
    for part, own in parts:
        first = reading.spans[:, 0].searchsorted(part.spans[0, 0])
        assert len(part.gaps[own]) <= 16
        assert [part.spellings[form] for form in part.forms] == [part.text[start:end] for start, end in part.spans]
        assert stems_of(part) == stems_of(reading)[first : first + len(part.forms)]
        assert part.spans[part.gaps, 0].tolist() == part.offsets.tolist()


def check_analysis(text, analyzer):
    reading = read(fhmm.Document(text), analyzer)
    folded, terms = analyzer.analyse_once(reading.spellings)
    assert reading.folded == folded
    assert stems_of(reading) == [terms[form] for form in reading.forms]
    assert reading.stems == list(dict.fromkeys(filter(None, terms)))
    assert reading._by_stem(check_analysis, lengths).tolist() == list(map(len, reading.stems))
    assert reading._by_spelling(check_analysis, lengths).tolist() == list(map(len, reading.spellings))


def lengths(words):
    return np.array(list(map(len, words)), np.int32)


@given(st.text("abAs é’İ.", max_size=60))
def test_the_glossary_gives_what_the_analyzer_does(text):
    check_analysis(text, ENGLISH)


def test_threads_share_a_glossary_that_keeps_filling_up(monkeypatch):
    monkeypatch.setattr(word_cache, "CAPACITY", 64)
    analyzer, random = Analyzer("en", stop_words=["full"]), np.random.default_rng(0)
    texts = [" ".join(f"w{word}s" for word in random.integers(200, size=random.integers(50))) for _ in range(200)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda text: check_analysis(text, analyzer), texts))
    assert word_cache._holder(analyzer)[0].spellings.capacity == 64


def test_facts_belong_to_their_owner_even_when_it_takes_a_dead_ones_place():
    reading = reading_in("bread star")
    for order in (1, -1) * 3:
        known = lexicon()
        known._rows = WordTable(["bread", "star"][::order])
        assert reading._by_stem(known, known.rows).tolist() == [0, 1][::order]
        del known


def test_a_copied_reading_gives_the_same_features():
    reading = reading_in("Anna bakes 12 loaves. Then Bo eats 3. It is late.")
    features = Structure().features(reading).tolist()
    for copied in replace(reading), pickle.loads(pickle.dumps(reading)):
        assert Structure().features(copied).tolist() == features
