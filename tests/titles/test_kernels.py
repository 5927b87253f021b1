"""The title kernels against plain versions of themselves."""

import re
from collections import Counter
from itertools import pairwise, product
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhmm._labelling import candidates, title_model
from fhmm._labelling import word_classes as column
from fhmm._labelling.word_classes import Joint, WordClass
from tests.output.helpers import reading_of

WORDS = "the of a oven ovens Paris looks bakes hot slowly flour rise we 42 baker's well-fed oven, flour. rise?".split()  # noqa: SIM905


def texts(words=WORDS, most=60):
    return st.lists(st.sampled_from(words), min_size=1, max_size=most).map(" ".join)


def tagged(text):
    reading = reading_of(text)
    return reading, candidates.tag(reading, reading.terms, title_model.bundled().lexicon, "en")


@pytest.mark.parametrize(
    ("spelling", "is_name", "may_be_name"),
    [
        ("oven", False, False),
        ("Oven", False, True),
        ("OVEN", False, False),  # shouted
        ("OvEn", True, False),
        ("CAT", True, False),
        ("Zqxwik", True, True),
        ("Żqxwik", True, True),
        ("French", False, False),
        ("The", False, False),
    ],
)
def test_what_capitals_say_of_a_spelling(spelling, is_name, may_be_name):
    (facts,) = tagged(spelling)[1].facts
    assert (facts[column.CLASSES] == WordClass.NAME).all() == is_name
    assert facts[column.MAY_BE_NAME] == may_be_name


def some_edges(data, n_words):
    return np.array(sorted([0, *data.draw(st.lists(st.integers(0, n_words), max_size=3)), n_words]))


@given(st.lists(st.sampled_from([" ", "\n", "-", "- ", " - ", ", ", "? ", ". ", "/", " (", "—", '." ']), max_size=8))
def test_joints_follow_the_marks_between_words(marks):
    reading = reading_of("".join(f"word{place}x{mark}" for place, mark in enumerate(marks)) + "end")
    rules = {
        r".*\?.*": "QUESTION",
        r"[-/]": "HYPHEN",
        r".*\..*": "STOP",
        "- ": "BROKEN_OFF",
        r"\s": "SPACE",
        ".*": "PAUSE",
    }
    expected = [next(name for rule, name in rules.items() if re.fullmatch(rule, mark)) for mark in marks]
    assert [Joint(joint).name for joint in candidates.joints_of(reading)] == ["STOP", *expected, "STOP"]


@given(texts(most=5))
def test_no_path_is_cheaper_than_the_taggers(text):
    _, (_, forms, facts, joints, classes) = tagged(text)
    steps = title_model.bundled().lexicon.step_costs.astype(int)
    choices = [
        [(WordClass.NAME, 0)]
        if facts[form, column.MAY_BE_NAME] and joint < Joint.STOP
        else list(zip(facts[form, column.CLASSES].tolist(), facts[form, column.COSTS].tolist(), strict=True))
        for form, joint in zip(forms, joints, strict=False)
    ]
    costs = {}
    for path in product(*choices):
        names = tuple(name for name, _ in path)
        cost = sum(cost for _, cost in path) + steps[joints[:-1], [WordClass.NAME, *names[:-1]], names].sum()
        costs[names] = min(cost, costs.get(names, cost))
    assert costs[tuple(classes.tolist())] == min(costs.values())


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The equation looks simple", "THE NOUN VERB_S ADJECTIVE"),
        ("We plan a new plan", "WE VERB DETERMINER ADJECTIVE NOUN"),
        ("They visited Bath", "WE VERB_ED NAME"),
        ("The baker's glorps rose", "THE POSSESSIVE PLURAL VERB_ED"),
    ],
)
def test_words_get_their_class_from_their_context(sentence, expected):
    assert [WordClass(name).name for name in tagged(sentence)[1].classes] == expected.split()


@given(texts(), st.data())
def test_words_are_described_by_their_counts_and_places(text, data):
    reading, words = tagged(text)
    terms, edges = words.terms.tolist(), some_edges(data, len(words.terms))
    found = candidates.describe_words(words, edges, len(reading.stems))
    is_hyphenated = words.joints == Joint.HYPHEN
    is_nominal = (words.classes <= WordClass.POSSESSIVE) | is_hyphenated[:-1] | is_hyphenated[1:]
    for start, end in pairwise(edges.tolist()):
        for term in set(terms[start:end]):
            places = np.flatnonzero(words.terms[start:end] == term)
            (row,) = set(found.rows[start + places].tolist())
            assert (row >= 0) == (term >= 0 and is_nominal[start + places].any())
            if row >= 0:
                expected = {
                    0: log(len(places)),
                    2: log(end - start),
                    3: log(1 + places[0]),
                    6: places[-1] / (end - start),
                    7: log(sum(30 / (30 + places))),
                    11: log(1 + terms[:start].count(term)),
                    12: log(1 + terms[end:].count(term)),
                    14: is_nominal[start + places].mean(),
                    28: np.mean([term in terms[first:last] for first, last in pairwise(edges)]),
                }
                assert found.features[row, list(expected)] == pytest.approx(list(expected.values()), abs=1e-5)
    assert np.isfinite(found.features).all()


LETTERS = {"sour": "A", "oven": "N", "flour": "N", "bakery": "N", "of": "o", "the": "t", "we": "-"}


@given(texts(list(LETTERS), most=14))
def test_phrases_are_what_a_regular_expression_finds(text):
    reading, words = tagged(text)
    names = {"A": "ADJECTIVE", "N": "NOUN", "o": "OF", "t": "THE", "-": "WE"}
    tokens, edges = text.split(), np.array([0, len(words.terms)])
    letters = "".join(map(LETTERS.get, tokens))
    words.classes[:] = [WordClass[names[letter]] for letter in letters]
    counts, whole = Counter(), set()
    for start, end in product(range(len(tokens)), range(len(tokens) + 1)):
        content = [token for token in tokens[start:end] if LETTERS[token].isupper()]
        is_phrase = re.fullmatch("A*N+(?:ot?A*N+)?", letters[start:end]) and letters[end : end + 1] != "N"
        if is_phrase and len(set(content)) == len(content):
            key = tuple(token for token in tokens[start:end] if token != "the")
            counts[key] += 1
            if not letters[:start][-1:].isupper():
                whole.add(key)
    described = candidates.describe_words(words, edges, len(reading.stems))
    chances = np.full(len(described.features), 0.5, np.float32)
    phrases = candidates.describe_phrases(words, edges, described, chances, is_tagged=True)
    found = {
        tuple(token for token in tokens[first:end] if token != "the"): count
        for (_, first, end, *_), count in zip(phrases.found, phrases.counts, strict=True)
    }
    assert found == {key: counts[key] for key in whole}


@given(texts(), st.data())
def test_phrases_stay_in_their_segments(text, data):
    reading, words = tagged(text)
    edges = some_edges(data, len(words.terms))
    described = candidates.describe_words(words, edges, len(reading.stems))
    chances = title_model.bundled().words(described.features).ravel()
    found, features = candidates.describe_phrases(words, edges, described, chances, is_tagged=data.draw(st.booleans()))
    assert all(edges[segment] <= first < end <= edges[segment + 1] for segment, first, end, *_ in found)
    assert np.isfinite(features).all()
