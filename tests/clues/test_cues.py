import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import chi2_contingency

from fhmm._word_models.cue_induction import _Stream, chi_squared
from fhmm._word_models.cue_phrases import PLACES, Cue, Matcher
from fhmm.evidence import Cues
from tests.clues.readings import reading_of, readings, words_of
from tests.clues.taggers import listed_tagger


def present(clue, text, **options):
    features = clue.features(reading_of(text, **options))
    return [{clue.feature_names[column] for column in np.flatnonzero(row)} for row in features]


def plain_marks(cue, reading):
    words, edges, length = words_of(reading), [0, *reading.gaps, len(reading.forms)], len(cue.words)
    starts = np.array([word for word in range(len(words)) if tuple(words[word : word + length]) == cue.words])
    marks = []
    for previous, gap, following in zip(edges, edges[1:], edges[2:], strict=False):
        distances = starts - gap if cue.place in ("opens", "after") else gap - starts - length
        reach = {"after": np.clip(following - gap, 5, 20), "before": np.clip(gap - previous, 5, 20)}.get(cue.place, 1)
        marks.append(((distances >= 0) & (distances < reach)).any())
    return marks


@given(readings(["x", "y", "z", "z", "z", "z"], 120))
def test_kernel_equals_a_plain_search(reading):
    cues = [Cue(place, tuple(words), "") for place in PLACES for words in ("x", "xy", "zzy")]
    found = Matcher(cues).mark(reading, np.zeros(len(reading.forms), np.uint8))
    assert_array_equal(found.T, [plain_marks(cue, reading) for cue in cues])


@given(readings(["x", "y", "z", "z"], 200).filter(lambda reading: len(reading.gaps)))
def test_induction_counts_the_gaps_that_matching_marks(reading):
    labels = np.array(plain_marks(Cue("opens", ("x",), ""), reading))
    stream = _Stream([(reading, labels)] * 6)
    for place in PLACES:
        for _, words, gaps in stream.best_phrases(place, 2, 3):
            assert_array_equal(gaps, np.flatnonzero(plain_marks(Cue(place, words, ""), reading) * 6))


def test_broadcast_phrases_and_patterns_with_classes():
    clue = Cues()._with_tagger(listed_tagger())
    text = "This is Ada Byron CNN | Good evening one two three | this is not a person | ada byron c n n | bye"
    assert present(clue, text) == [
        {"before: this is <person>", "before: <person> <station>", "after: good evening"},
        set(),
        set(),
        {"before: <person> <station>"},
    ]
    assert present(clue, text, language="de") == [set()] * 4
    assert present(Cues(), text)[0] == {"after: good evening"}


def test_own_phrases_ignore_case_and_punctuation_and_serve_any_language():
    clue = Cues(["Próximo, PONTO!", "próximo ponto", "live from <Place>"], broadcast=False)._with_tagger(
        listed_tagger()
    )
    assert len(clue.feature_names) == 4
    assert present(clue, "sim | Próximo ponto | fim", language="pt") == [
        {"after: próximo ponto"},
        {"before: próximo ponto"},
    ]
    assert present(clue, "yes | live from Lima") == [{"after: live from <place>"}]
    assert present(clue, "yes | live from Acme") == [set()]


@pytest.mark.parametrize(
    ("phrases", "error", "message"),
    [
        ("next item", TypeError, "['next item']"),
        ([3], TypeError, "must be a string"),
        (["..."], ValueError, "no words"),
        (["over to <reporter>"], ValueError, "<person>, <place>, <company>, <station>"),
    ],
)
def test_bad_phrases_are_named(phrases, error, message):
    with pytest.raises(error, match=re.escape(message)):
        Cues(phrases)


def test_chi_squared_equals_scipy():
    found = chi_squared(np.array([9, 0, 3]), np.array([12, 80, 30]), 20, 200)
    tables = [[[9, 3], [11, 177]], [[0, 80], [20, 100]], [[3, 27], [17, 153]]]
    assert_allclose(found, [chi2_contingency(table).statistic for table in tables])


def meeting(seed, language="en"):
    random = np.random.default_rng(seed)
    labels = np.arange(1, 30) % 5 == 0
    units = [" ".join(f"w{number}" for number in random.integers(400, size=9)) for _ in range(30)]
    for gap in np.flatnonzero(labels):
        units[gap] += " agreed"
        units[gap + 1] = "moving on " + units[gap + 1]
    return reading_of(" | ".join(units), language=language), labels


def test_fit_induces_each_planted_phrase_once_for_its_language():
    clue = Cues(broadcast=False, n_induced=2)
    fitted = clue.fit([meeting(seed) for seed in range(4)])
    assert clue.feature_names == ()
    assert set(fitted.feature_names) == {"opens: moving", "closes: agreed"}
    reading, labels = meeting(9)
    assert_array_equal(fitted.features(reading).T, [labels, labels])
    assert not fitted.features(meeting(9, "nl")[0]).any()


def test_fit_finds_nothing_without_contrast():
    reading, labels = meeting(0)
    empty = [(reading_of(text), np.zeros(0, bool)) for text in ("", "word")]
    for examples in ([], empty, [(reading, labels & False)], [(reading, labels | True)]):
        assert Cues(broadcast=False).fit(examples).feature_names == ()


@pytest.mark.parametrize(
    "change",
    [{"gaps": np.array([9])}, {"gaps": np.array([2, 1])}, {"forms": np.int32([0, -1, 1])}, {"folded": ["one"]}],
)
def test_an_unsound_reading_is_refused(change):
    with pytest.raises(ValueError, match="must index"):
        Cues().features(replace(reading_of("one | two three"), **change))
