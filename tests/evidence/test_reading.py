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
from fhmm._reading.word_cache import WordCache
from fhmm._reading.word_table import fingerprints, folded_keys, stem_keys
from fhmm._text.analyzer import Analyzer
from fhmm._text.layout import Cue, Layout, Turn
from fhmm.evidence._structure import Structure
from tests.clues.readings import readings
from tests.evidence.helpers import ENGLISH, WORDS, reading_in


def span(text, part):
    return text.index(part), text.index(part) + len(part)


def openings(reading):
    return [reading.text[offset:].split()[0] for offset in reading.offsets]


def stems_of(reading):
    return [reading.stems[term] if term >= 0 else None for term in reading.terms]


def test_words_terms_and_gaps():
    vocabulary = fhmm.Vocabulary(["comet", "oven"], stem=True)
    reading = read(fhmm.Document('Ovens bake. "The oven is hot."'), WordCache(vocabulary._analyzer, vocabulary))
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
    assert set(np.diff(reading.edges[1:])) <= set(range(4, 13))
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


def check_analysis(text, cache):
    reading = read(fhmm.Document(text), cache)
    folded, terms = cache.analyzer.analyse(reading.spellings)
    assert reading.folded == folded
    assert stems_of(reading) == [terms[form] for form in reading.forms]
    assert reading.stems == list(dict.fromkeys(filter(None, terms)))
    assert reading.per_spelling(lengths).tolist() == list(map(len, reading.spellings))


def lengths(words):
    return np.array(list(map(len, words)), np.int32)


@given(st.text("abAs é’İ.", max_size=60))
def test_the_cache_gives_what_the_analyzer_does(text):
    check_analysis(text, ENGLISH)


def test_threads_share_a_cache_that_keeps_filling_up(monkeypatch):
    monkeypatch.setattr(word_cache, "CAPACITY", 64)
    cache, random = WordCache(Analyzer("en")), np.random.default_rng(0)
    texts = [" ".join(f"w{word}s" for word in random.integers(200, size=random.integers(90))) for _ in range(200)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda text: check_analysis(text, cache), texts))
    check_analysis("one more", cache)
    assert cache._table.capacity == 64


def test_a_function_of_spellings_is_asked_about_new_words_only_and_then_forgotten():
    cache, asked = WordCache(Analyzer()), []

    def counted(words):
        asked.append(words)
        return lengths(words)

    assert read(fhmm.Document("bread star"), cache).per_spelling(counted).tolist() == [5, 4]
    reading = read(fhmm.Document("star of bread"), cache)
    assert reading.per_spelling(counted).tolist() == [4, 2, 5]
    assert asked[-1] == ["of"]
    assert replace(reading, spellings=["a", "b", "c"]).per_spelling(counted).tolist() == [1, 1, 1]
    del counted
    assert not cache._table.columns


def test_each_model_has_its_own_cache_and_a_pickle_leaves_it_behind():
    first, second = (fhmm.Segmenter("topic", n_topics=2).fit([text] * 3) for text in ("Bread, star.", "Star, oven."))
    document = fhmm.Document(" ".join(f"word{number}" for number in range(5000)) + " bread")
    first.segment("Bread.")
    size = len(pickle.dumps(first))
    assert first._model.read(document).vocabulary_ids[-1] >= 0 > second._model.read(document).vocabulary_ids[-1]
    assert len(pickle.dumps(first)) == size


def test_a_copied_reading_gives_the_same_features():
    reading = reading_in("Anna bakes 12 loaves. Then Bo eats 3. It is late.")
    features = Structure().features(reading).tolist()
    for copied in replace(reading), pickle.loads(pickle.dumps(reading)):
        assert Structure().features(copied).tolist() == features


def test_a_readings_parts_keep_their_words_with_or_without_the_cache():
    reading = reading_in("Anna bakes loaves. The stars shine. Anna’s comet shines too.")
    for whole in reading, replace(reading):
        part = stretches.part(whole, 1, 3)
        assert part.folded[:4] == ["the", "stars", "shine", "anna's"]
        assert part.stems == ["star", "shine", "anna", "comet"]
        assert part.cached(folded_keys).tolist() == fingerprints(part.folded).tolist()
        assert part.cached(stem_keys).tolist() == fingerprints(part.stems).tolist()


def test_the_cache_gives_the_vocabularys_ids():
    vocabulary = fhmm.Vocabulary(["Comet", "star", "comet", "x" * 300, "x" * 301, "oven"])
    reading = read(fhmm.Document("Oven, comet, bread and star."), WordCache(vocabulary._analyzer, vocabulary))
    assert reading.vocabulary_ids.tolist() == vocabulary._ids(reading.stems).tolist() == [5, 0, -2, 1]
