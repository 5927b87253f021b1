from collections import Counter, defaultdict
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhmm._labelling.keyword_classes import CLASS_WEIGHTS
from fhmm._labelling.keywords import keywords, rank
from tests.output.helpers import reading_of
from tests.titles.plain import keyword_class


def keywords_of(*parts, language="en"):
    reading = reading_of("".join(parts), language)
    starts = reading.spans[:, 0].searchsorted(np.cumsum([0, *map(len, parts[:-1])]))
    return keywords(reading, starts, np.ones(len(reading.stems), np.float32))


def plain_scores(reading, first, end, rarity):
    """The kernel's scores for one segment, term by term."""
    classes = np.array([keyword_class(spelling, "en") for spelling in reading.spellings])[reading.forms]
    weights = CLASS_WEIGHTS[classes, 0] * np.where(reading.gap_kinds, 1, np.roll(CLASS_WEIGHTS[classes, 1], 1))
    found = defaultdict(list)
    for term, weight in zip(reading.terms[first:end], weights[first:end], strict=True):
        if term >= 0 and weight:
            found[term].append(weight)
    totals, outside = Counter(reading.terms), len(reading.terms) - (end - first)
    return {
        term: log(1 + sum(uses) ** 2 / (len(uses) + 1))
        * (log(1 + len(uses) / (end - first) * outside / (totals[term] - len(uses) + 1)) if outside else 1)
        * rarity[term] ** 0.5
        for term, uses in found.items()
    }


WORDS = ["the", "to", "said", "Oven", "oven", "ovens.", "flour", "slowly", "yeast", "star", "Mars.", "lens", "42"]


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=60), st.data())
def test_kernel_ranks_as_the_plain_formula_does(words, data):
    reading = reading_of(" ".join(words))
    n_words = len(reading.terms)
    starts = np.array(sorted([0, *data.draw(st.lists(st.integers(0, n_words), max_size=4))]))
    rarity = np.linspace(1, 9, len(reading.stems), dtype=np.float32)
    best, _ = rank(reading, reading.terms, starts, rarity, 3)
    for first, end, row in zip(starts, [*starts[1:], n_words], best, strict=True):
        scores = plain_scores(reading, first, end, rarity)
        chosen = row[row >= 0]
        assert all(first <= word < end for word in chosen)
        assert [scores[term] for term in reading.terms[chosen]] == pytest.approx(sorted(scores.values())[::-1][:3])


def test_each_subject_of_the_control_file_is_named(inputs):
    text = (inputs / "01_clean_control.txt").read_text(encoding="utf-8")
    bread, stars = keywords_of(text[:770], text[770:])
    assert "dough" in bread
    assert "telescope" in stars


def test_a_word_of_every_segment_ranks_below_one_of_this_segment():
    found = keywords_of("Report on bees, report on bees. ", "Report on rails, report on rails. ")
    assert found == [("bees", "report"), ("rails", "report")]


def test_words_that_make_no_title_are_left_out():
    noise = f"um, uh, he said it's really going 1984 3.5 21st {{vocalsound}} [upbeat music] {'z' * 40} don't. "
    assert keywords_of(noise * 3 + "The kettle.") == [("kettle",)]
    assert keywords_of("it is of the and") == [()]
    assert keywords_of("") == [()]


def test_music_is_a_keyword_where_it_is_no_mark():
    assert keywords_of("See the [music](page).")[0][0] == "music"


@pytest.mark.parametrize(
    ("text", "keyword"),
    [
        ("Bees sting. Bees hum.", "bees"),
        ("Paris is old. We love Paris.", "Paris"),
        ("NASA flew. NASA landed.", "NASA"),
        ("THE OIL IS HERE AND THE OIL IS THERE.", "oil"),
        ("It is Jupiter's, all Jupiter's.", "Jupiter"),
        ("The Engine and the engine, the engines and the engine.", "engine"),
    ],
)
def test_a_keyword_has_its_usual_spelling_and_comes_once(text, keyword):
    (found,) = keywords_of(text)
    assert found[0] == keyword
    assert not [other for other in found[1:] if other.lower().startswith(keyword.lower())]


def test_character_pairs_become_words(inputs):
    text = (inputs / "17_cjk_no_spaces.txt").read_text(encoding="utf-8")
    tea, football = keywords_of(text[:225], text[225:], language="zh")
    assert "茶叶" in tea
    assert "球队" in football
    (japanese,) = keywords_of("サッカーは楽しい。サッカーを見た。金閣寺でサッカーの話。金閣寺は古い。", language="ja")
    assert japanese[:2] == ("サッカー", "金閣寺")


def test_a_chinese_function_word_is_a_keyword_only_where_english_quotes_it():
    english, chinese = keywords_of("It is the word 可以, and so it is 可以. ", "可以。可以。茶叶。茶叶。")
    assert "可以" in english
    assert chinese == ("茶叶",)


@pytest.mark.parametrize(("starts", "n_weights"), [([0, 9], 2), ([1, 0], 2), ([-1], 2), ([0], 1)])
def test_bad_arguments_never_reach_the_kernel(starts, n_weights):
    with pytest.raises(ValueError, match=r"starts|rarity"):
        keywords(reading_of("flour yeast"), np.array(starts), np.ones(n_weights, np.float32))


@pytest.mark.parametrize(
    "markup",
    [
        "https://img.shields.io/shields/badge.svg",
        "[![Shields](docs/shields.svg)](docs/shields.md)",
        '<img src="shields.png" alt="shields">',
        "v1.4.2",
        "```shields\n```",
    ],
)
def test_addresses_and_markup_give_no_keywords(markup):
    assert keywords_of(f"The oven {markup} {markup}.") == [("oven",)]


@pytest.mark.parametrize(
    "heading", ["## Daily Bread", "2. Daily bread.", "CHAPTER II.\n\nDaily bread", "Daily bread\n-----"]
)
def test_the_words_of_a_heading_come_first(heading):
    [found] = keywords_of(f"{heading}\n\nThe oven heats the flour. The oven dries the flour.")
    assert found[:4] == ("daily", "bread", "oven", "flour")


def test_a_short_sentence_is_no_heading():
    [found] = keywords_of("Buy bread.\n\nThe oven heats the flour. The oven dries the flour.")
    assert found[:2] == ("oven", "flour")


def test_a_heading_that_recurs_leads_only_once():
    found = keywords_of("Release notes\n\nThe oven, the oven.\n\n", "Release notes\n\nThe lens, the lens.")
    assert [words[0] for words in found] == ["release", "lens"]
