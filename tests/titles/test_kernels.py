"""The title kernels against plain versions of themselves."""

import re
from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fhmm._kernels import title_ranker
from fhmm._labelling import candidates, speakers, title_model, word_facts
from fhmm._labelling import word_classes as column
from fhmm._labelling.word_classes import Joint, WordClass
from fhmm._text.layout import NO_LAYOUT
from tests.output.helpers import reading_of
from tests.titles import plain

WORDS = "the of a oven ovens Paris looks bakes hot slowly flour rise we 42 baker's well-fed oven, flour. rise?".split()  # noqa: SIM905


def texts(words=WORDS, most=60):
    return st.lists(st.sampled_from(words), min_size=1, max_size=most).map(" ".join)


def tagged(text, language="en"):
    reading = reading_of(text)
    return reading, candidates.tag(reading, reading.terms, title_model.bundled().lexicon, language)


SPELLINGS = """the The to said oven Oven OVEN OvEn CAT French Paris Priya's Priya’s glorp's glorps's Glorping zorply 42
    3.5 21st v1.4.2 ²x x ox öl don't l'eau speed baked red fly slowly rápidamente useless um Umm UM www thanks appelle
    it’s we'll o'neil's ab_1 Öl HmM you de del Της şi İzmir ΟΔΟΣ 茶叶 的茶 三十 ㄱㄴ ภา _a_ \ud83d""".split()  # noqa: SIM905


@pytest.mark.parametrize("language", ["en", "de", "es", "el", "ro", "und"])
def test_spellings_are_described_as_the_plain_rules_do(language, inputs):
    spellings = [*SPELLINGS, "z" * 30, "z" * 31, *reading_of((inputs / "01_clean_control.txt").read_text()).spellings]
    lexicon = title_model.bundled().lexicon
    for spelling, facts in zip(spellings, word_facts.describe(spellings, lexicon, language), strict=True):
        assert facts.tolist() == plain.facts(spelling, lexicon, language), spelling


@pytest.mark.parametrize("n_words", [1, 2, 300])
def test_every_word_of_a_lexicon_is_found(n_words):
    words = sorted((f"word{number}" for number in range(n_words)), key=lambda word: title_model.word_keys([word])[0])
    facts = np.zeros((n_words, column.MAY_BE_NAME), np.uint8)
    facts[:, column.RARITY], facts[:, column.CUE] = np.divmod(np.arange(n_words), 256)
    lexicon = title_model.TitleLexicon(title_model.word_keys(words), facts, None)
    assert (word_facts.describe(words, lexicon, "en")[:, : column.MAY_BE_NAME] == facts).all()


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
    _, (_, forms, facts, joints, classes, _) = tagged(text)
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


@pytest.mark.parametrize(("text", "kept"), [("The way to www", []), ("The Milky Way question", [1, 2, 3])])
def test_words_that_are_unfit_in_their_class_lose_their_term(text, kept):
    assert np.flatnonzero(tagged(text)[1].terms >= 0).tolist() == kept


def described(reading, text, edges):
    return candidates.describe_words(text, edges, reading.content)


def assert_words_are_described_plainly(reading, text, edges):
    found, expected = described(reading, text, edges), plain.word_features(text, edges)
    assert {word for word, row in enumerate(found.rows) if row >= 0} == expected.keys()
    for word, features in expected.items():
        np.testing.assert_allclose(found.features[found.rows[word]], features, rtol=1e-4, atol=1e-5)


@given(texts(), st.data())
def test_words_are_described_by_their_counts_and_places(text, data):
    reading, text = tagged(text)
    assert_words_are_described_plainly(reading, text, some_edges(data, len(text.terms)))


def test_words_that_are_late_or_far_apart_are_described_too():
    reading, text = tagged("The oven. " + "So it is. " * 1010 + "Yeast, flour and flour. The oven.")
    assert_words_are_described_plainly(reading, text, np.array([0, len(text.terms) - 2, len(text.terms)]))


LETTERS = {"sour": "A", "oven": "N", "flour": "N", "bakery": "N", "of": "o", "the": "t", "we": "-"}


@given(texts(list(LETTERS), most=14))
def test_phrases_are_what_a_regular_expression_finds(text):
    tokens, (reading, text) = text.split(), tagged(text)
    names = {"A": "ADJECTIVE", "N": "NOUN", "o": "OF", "t": "THE", "-": "WE"}
    letters, edges = "".join(map(LETTERS.get, tokens)), np.array([0, len(tokens)])
    text.classes[:] = [WordClass[names[letter]] for letter in letters]

    def key(start, end):
        return tuple(token for token in tokens[start:end] if token != "the")

    mentions = defaultdict(list)
    for start, end in product(range(len(tokens)), range(len(tokens) + 1)):
        content = [token for token in tokens[start:end] if LETTERS[token].isupper()]
        is_phrase = re.fullmatch("A*N+(?:ot?A*N+)?", letters[start:end]) and letters[end : end + 1] != "N"
        if is_phrase and len(set(content)) == len(content):
            mentions[key(start, end)].append((start, end))
    words = described(reading, text, edges)
    chances = np.linspace(0.3, 0.6, len(words.features), dtype=np.float32)
    found, features = candidates.describe_phrases(text, edges, words, chances)
    whole = {name for name, spans in mentions.items() if any(not letters[:start][-1:].isupper() for start, _ in spans)}
    assert sorted(key(first, end) for first, end, *_ in found) == sorted(whole)
    shown = [(first, end, mentions[key(first, end)]) for first, end, *_ in found.tolist()]
    expected_found, expected_features = plain.phrase_rows(text, chances, words.rows, shown)
    assert found.tolist() == expected_found
    np.testing.assert_allclose(features, np.reshape(expected_features, features.shape), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We like the baker's oven.", {"baker's oven", "oven"}),
        ("We saw a well-fed starter.", {"well-fed starter"}),
        ("We tried GPT-4 and Apollo 11.", {"GPT-4", "Apollo"}),
        ("We saw Apollo 11. " * 5, {"Apollo", "Apollo 11"}),
        ("We love New York bagels.", {"New York", "New York bagels"}),
        ("We saw the telesc- the telescope.", {"telescope"}),
        ("We met Daniel.", set()),
        ("We have a question.", set()),
    ],
)
def test_phrases_with_names_compounds_and_doubts(text, expected):
    reading, words = tagged(text)
    edges = np.array([0, len(words.terms)])
    rows = described(reading, words, edges)
    found, _ = candidates.describe_phrases(words, edges, rows, np.full(len(rows.features), 0.5, np.float32))
    assert {text[reading.spans[first, 0] : reading.spans[end - 1, 1]] for first, end, *_ in found} == expected


@pytest.mark.kernels
@pytest.mark.parametrize("name", ["words", "phrases"])
def test_the_networks_compute_what_numpy_does(name):
    network = getattr(title_model.bundled(), name)
    features = np.random.default_rng(0).normal(size=(50, len(network.hidden_weights))).astype(np.float32)
    features[0] *= 1e4
    hidden = np.maximum(features.astype(float) @ network.hidden_weights + network.hidden_biases, 0)
    log_odds = (hidden @ network.output_weights + network.output_biases).clip(-20, 20)
    np.testing.assert_allclose(network(features), 1 / (1 + np.exp(-log_odds)), rtol=1e-4)


@pytest.mark.kernels
@given(texts([*WORDS, "of oven", "bakery,", "bakerys,"], most=120), st.sampled_from(["en", "fr"]), st.data())
def test_phrases_stay_in_their_segments_and_are_ranked_plainly(text, language, data):
    (reading, text), model = tagged(text + " oven, flour, bakery" * 3, language), title_model.bundled()
    edges = some_edges(data, len(text.terms))
    words = described(reading, text, edges)
    found, features = candidates.describe_phrases(text, edges, words, model.words(words.features).ravel())
    assert all(edges[segment] <= first < end <= edges[segment + 1] for first, end, _, segment, *_ in found)
    assert np.isfinite(features).all()
    scores, ranked = np.random.default_rng(0).random((len(found), 2), np.float32), np.empty((len(found), 3), np.int64)
    title_ranker.rank(text, reading.folded, found, scores, ranked)
    assert ranked.tolist() == plain.ranked(text, reading.folded, found, scores)


TALK = "Thanks thanks, Hi I'm our co-host is with Priya Priya. Daniel Daniel, Daniel? you Irish. Zorp. and so, oven"


@given(texts(TALK.split(), most=12))
def test_speakers_are_those_that_a_search_of_every_word_finds(text):
    (reading, words), lexicon = tagged(text), title_model.bundled().lexicon
    names = " ".join(speakers._introduced(text, reading.spans[1:, 0].tolist(), len(text), lexicon)).lower().split()
    for form, (start, end) in zip(reading.forms, reading.spans.tolist(), strict=True):
        if words.facts[form, column.GIVEN_NAME] and speakers._is_addressed(text, start, end):
            names.append(reading.folded[form])
    found = {reading.spellings[form] for form in speakers.speakers_spellings(reading, words, NO_LAYOUT, lexicon)}
    assert found == {spelling for spelling in reading.spellings if spelling.lower() in names and spelling[0].isupper()}
