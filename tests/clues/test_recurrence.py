import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

from fhmm._errors import FormatError
from fhmm._text.analyzer import Analyzer
from fhmm.evidence._bigrams import Bigrams
from fhmm.evidence._entities import Entities
from fhmm.evidence._first_uses import FirstUses
from fhmm.evidence._pronouns import Pronouns
from fhmm.evidence._synonyms import Synonyms
from tests.clues.readings import reading_of, readings, words_of
from tests.clues.taggers import NAMES, listed_tagger

pytestmark = pytest.mark.kernels
WORDS = ["the", "of", *(f"w{number}" for number in range(12))]


def expected_crossings(reading, count):
    """``count(left, right)`` is given the word numbers of the two windows."""
    n_words = len(reading.terms)
    out = np.zeros((len(reading.gaps), 2))
    for row, gap in enumerate(reading.gaps):
        for column, window in enumerate([60, 230]):
            left, right = range(max(gap - window, 0), gap), range(gap, min(gap + window, n_words))
            out[row, column] = np.log1p(count(left, right) * window / np.sqrt(len(left) * len(right)))
    return out


def n_common(items):
    return lambda left, right: len({items[word] for word in left} & {items[word] for word in right} - {None})


@given(readings(WORDS))
def test_bigrams_count_the_pairs_in_both_windows(reading):
    terms = reading.terms.tolist()
    pairs = [
        (first, second) if min(first, second) >= 0 and not kind else None
        for first, second, kind in zip(terms, terms[1:], reading.gap_kinds[1:], strict=False)
    ]
    assert_allclose(Bigrams().features(reading), expected_crossings(reading, n_common([*pairs, None])), rtol=1e-5)


@given(readings([*WORDS, *NAMES]))
def test_entities_count_the_names_in_both_windows(reading):
    names = [word if word in NAMES else None for word in words_of(reading)]
    assert_allclose(
        Entities(listed_tagger()).features(reading), expected_crossings(reading, n_common(names)), rtol=1e-5
    )


@given(readings(WORDS, 150))
def test_synonyms_count_the_words_whose_last_synonym_is_across_the_gap(reading):
    senses = {"w0": [0], "w1": [0, 1], "w2": [0], "w3": [1, 2], "w4": [2], "absent": [2]}
    clue = Synonyms(
        list(senses), np.int32([0, 1, 3, 4, 6, 7, 8]), np.concatenate(list(senses.values()), dtype=np.int32)
    )
    words = words_of(reading)

    def are_synonyms(word, other):
        return word != other and set(senses.get(word, ())) & set(senses.get(other, ()))

    last = [max((i for i in range(j) if are_synonyms(words[i], word)), default=-1) for j, word in enumerate(words)]
    expected = expected_crossings(reading, lambda left, right: sum(last[word] in left for word in right))
    assert_allclose(clue.features(reading), expected, rtol=1e-5)


@given(readings([*WORDS, *(f"v{number}" for number in range(60))]))
def test_first_uses_are_shares_of_the_content_words(reading):
    terms = reading.terms
    first = np.array([term >= 0 and term not in terms[:word] for word, term in enumerate(terms)])

    def share(start, stop):
        return first[max(start, 0) : stop].sum() / max((terms[max(start, 0) : stop] >= 0).sum(), 1)

    for gap, found in zip(reading.gaps, FirstUses().features(reading), strict=True):
        after, before = np.array([[share(gap, gap + window), share(gap - window, gap)] for window in (25, 230)]).T
        assert_allclose(found, np.column_stack([after, after - before]).ravel(), atol=1e-6)


def test_pronouns_count_in_the_first_five_words_of_english():
    text = "start | He ran far away today | one two three four they're | one two three four five it | I see"
    assert Pronouns().features(reading_of(text)).tolist() == [[1, 1], [1, 0], [0, 0], [0, 0]]
    assert not Pronouns().features(reading_of(text, language="es")).any()


@pytest.fixture
def wordnet(tmp_path):
    entries = {
        "noun": [
            "automobile n 1 1 @ 1 1 00000010",
            "car n 2 2 @ ~ 2 1 00000010 00000020",
            "gondola n 1 0 1 1 00000020",
        ],
        "verb": ["buy v 1 0 1 1 00000010", "purchase v 1 0 1 0 00000010"],
        "adj": [],
        "adv": [],
    }
    for part, lines in entries.items():
        (tmp_path / f"index.{part}").write_text("  1 A licence is indented.\n" + "".join(f"{x}  \n" for x in lines))
    return tmp_path


@pytest.mark.parametrize(
    ("text", "language", "linked"),
    [
        ("car | automobil", "en", True),
        ("purchas | buy", "en", True),
        ("car | car", "en", False),
        ("car | buy", "en", False),  # the same offset in another part of speech
        ("car | gondola", "en", False),  # a rare sense
        ("car | automobil", "fr", False),
    ],
)
def test_wordnet_is_read_under_the_analyzers_terms(wordnet, text, language, linked):
    clue = Synonyms.from_wordnet(wordnet, Analyzer())
    assert_array_equal(clue.features(reading_of(text, language=language)) > 0, [[linked, linked]])


def test_a_wrong_wordnet_folder_is_named(wordnet):
    with pytest.raises(FileNotFoundError, match="wordnet-base"):
        Synonyms.from_wordnet(wordnet / "nowhere", Analyzer())
    (wordnet / "index.adj").write_text("not an index at all\n")
    with pytest.raises(FormatError, match=r"index\.adj, line 1"):
        Synonyms.from_wordnet(wordnet, Analyzer())
