"""Phrases and identifiers: their exact matches come first."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.search.conftest import index_of, named

FILLER = " The settings file is missing from the folder, so a fallback closure supplies it."


@pytest.mark.parametrize("ranking", ["likelihood", "bm25"])
@pytest.mark.parametrize(
    ("query", "exact", "decoy"),
    [
        ("unwrap_or_else", "Call x.unwrap_or_else(f).", "Unwrap the parcel, and unwrap each cup."),
        ("how does unwrap_or work?", "Call UNWRAP_OR.", "unwrap_or_else, try_unwrap_or: unwrap works."),
        ("unwrap_or_else", r"Call unwrap\_or\_else.", "Unwrap or else unwrap."),
        ("use std::vec", "std::vec::Vec", "Use a vec of std, a vec."),
        ("see os.path", "Call os.path.join.", "The path of an os, a path."),
        ("readFile", "Call readFile.", "readFiles readFiles"),
        ("set --max-size", "Give --max-size 3.", "Set the max size, the max-size."),
        ("max-size", "Give --max-size 3.", "The max size, the max size."),
        ("C++ classes", "It is C++.", "C classes, C classes."),
        ("about CVE-2021-44228", "See CVE-2021-44228.", "44228 CVE 2021 44228"),
        ('"late fee"', "A **late**\n> _fee_ is due.", "Late fees: the fee is late, late."),
        ("“rock and roll” history", "Rock and roll.", "History: roll a rock, rock or roll."),
        ('"don\'t panic"', "Don’t panic!", "Panic, panic, don't."),
        ("「农民采摘」", "茶园农民采摘茶叶", "采摘农民，民采，采摘农民"),
    ],
)
def test_an_exact_match_comes_before_a_passage_with_more_of_the_words(query, exact, decoy, ranking):
    hits = index_of(named(decoy=decoy, exact=exact + FILLER)).search(query, ranking=ranking)
    assert [hit.source for hit in hits] == ["exact", "decoy"]
    assert hits[0].score > hits[1].score


@pytest.mark.parametrize("query", ["low-speed flow", "speed and/or flow, e.g. low", '"low flow"' + FILLER * 4])
def test_ordinary_punctuation_asks_for_no_exact_match(query):
    index = index_of(named(plain="Low speed flow, low speed flow.", marked=query + FILLER))
    assert index._look_up(query).phrases == []


@pytest.mark.parametrize("query", ['"to be or not to be"', "`not to`"])
def test_a_phrase_of_stop_words_is_found(query):
    index = index_of(named(decoy="Not so: to be a bee.", exact="To be, or not to be: that is the question."))
    assert [hit.source for hit in index.search(query)] == ["exact"]


words = st.lists(st.sampled_from(["star", "oven", "loaf", "the"]), min_size=1, max_size=6).map(" ".join)


@given(st.lists(words, min_size=1, max_size=12), st.integers(1, 5))
def test_reading_only_the_best_passages_gives_the_order_of_reading_all(texts, n_hits):
    index, phrases = index_of([*texts, "star oven loaf"]), ["star oven", "the loaf"]
    expected = sorted(
        index.search("star oven loaf", n_hits=99), key=lambda hit: -sum(phrase in hit.text for phrase in phrases)
    )
    found = index.search('"star oven" "the loaf"', n_hits=n_hits)
    assert [hit.source for hit in found] == [hit.source for hit in expected[:n_hits]]
