"""Each clue's kernels against the definition of its features, gap by gap."""

import pickle
from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.special import expit

import fhmm
from fhmm._corpus.vocabulary import UNKNOWN_ID
from fhmm._hmm.smoothing import summarise
from fhmm._maxent.context import ContextNetwork
from fhmm._word_models import text_topics
from fhmm.evidence import Cues
from fhmm.evidence._cohesion import Cohesion
from fhmm.evidence._compiled import WINDOW_SIZES, gather
from fhmm.evidence._position import Position
from fhmm.evidence._similarity import Similarity
from fhmm.evidence._structure import Structure, _shapes
from fhmm.evidence._style import Style
from fhmm.evidence._topics import Topics
from fhmm.evidence._wording import Wording
from tests.clues.readings import reading_of, readings
from tests.evidence.helpers import NOUNS, WORDS, lexicon, reading_in, units_of

pytestmark = pytest.mark.kernels
texts = readings(WORDS, max_words=120, vocabulary=NOUNS[:6])
RANDOM = np.random.default_rng(0)
HMM = fhmm.ForgetfulHMM.from_parameters(RANDOM.dirichlet(np.ones(6), 3), [0.5, 0.3, 0.2], [0.1, 0.05, 0.2])
WORDING = Wording(
    ["the", "of", "bread", "star"],
    RANDOM.integers(-127, 128, (4, 3), dtype=np.int8),
    RANDOM.integers(-127, 128, (4, 2, 3), dtype=np.int8),
    0.01,
    RANDOM.normal(size=(5, 3)).astype(np.float32),
    np.array([[1, 0], [0, 2], [0, 0]], np.int16),
    RANDOM.integers(-127, 128, (3, 3), dtype=np.int8),
)


def sides(reading, gap, sizes):
    """Return the units of the windows before and after a gap."""
    content = [(unit >= 0).sum() for unit in units_of(reading, reading.terms)]
    first, end = gap, gap + 2
    while first > 0 and sum(content[first : gap + 1]) < sizes[0]:
        first -= 1
    while end < len(content) and sum(content[gap + 1 : end]) < sizes[1]:
        end += 1
    return slice(first, gap + 1), slice(gap + 1, end)


def check_cosines(found, reading, by_unit):
    for gap in range(0, len(reading.gaps), 1 + len(reading.gaps) // 4):
        for window, sizes in enumerate(WINDOW_SIZES):
            before, after = (by_unit[side].sum(0) for side in sides(reading, gap, sizes))
            lengths = np.linalg.norm(before), np.linalg.norm(after)
            if min(lengths) > 1e-2:
                assert found[gap, window] == pytest.approx(before @ after / np.prod(lengths), abs=2e-3)
            else:
                assert abs(found[gap, window]) <= 1.001


def summed(reading, by_word):
    return np.array([unit.sum(0) for unit in units_of(reading, by_word)], float)


def centred(vectors, weights):
    return vectors - np.outer(weights / max(weights.sum(), 1e-9), vectors.sum(0))


@given(texts.filter(lambda reading: reading.stems), st.sampled_from([1, 5, 70]))
def test_similarity(reading, n_dimensions):
    known = lexicon(n_dimensions)
    found, (rows, _, rarity, _) = Similarity(known).features(reading), known.entries(reading)
    counts = summed(reading, reading.terms[:, None] == np.arange(len(reading.stems)))
    weights = counts * rarity * (rows >= 0)
    meaning = weights @ known.vectors[rows] / 127
    check_cosines(found[:, :8], reading, counts * np.sqrt(np.floor(4 * rarity**2)))
    check_cosines(found[:, 8:16], reading, meaning)
    check_cosines(found[:, 16:24], reading, centred(meaning, weights.sum(1)))
    assert_allclose(found[:, 24], counts[:, rows >= 0].sum() / counts.sum(), atol=1e-6)


@given(texts.filter(lambda reading: len(reading.gaps)))
def test_style(reading):
    check_style(reading)


def test_style_counts_only_the_commonest_stop_words():
    numbers = np.random.default_rng(0).integers(70, size=(12, 30))
    check_style(reading_in("\n\n".join(" ".join(map(str, row)) + " bread." for row in numbers)))


def check_style(reading):
    found, lengths = Style().features(reading), summed(reading, np.ones(len(reading.forms)))
    uses = Counter(reading.forms[reading.terms < 0].tolist()).most_common(48)
    forms, totals = np.array([use for use in uses if use[1] > 1]).reshape(-1, 2).T
    check_cosines(
        found, reading, centred(summed(reading, reading.forms[:, None] == forms) / (totals + 2) ** 0.5, lengths)
    )
    before, after = sides(reading, 0, (30, 30))
    assert_allclose(found[0, [16, 19]], np.log([lengths[before].mean(), lengths[after].mean()]), atol=1e-5)


@given(texts)
def test_wording(reading):
    vectors = []
    for unit in units_of(reading, WORDING.rows(reading)[reading.forms]):
        vector = WORDING.anywhere[unit[unit >= 0]].sum(0) / max(len(unit), 1) ** 0.5
        for place, row in [*enumerate(unit[:3]), *((3, row) for row in unit[-1:])]:
            vector = vector + (WORDING.placed[place, row] if 0 <= row < 2 else 0)
        for place in range(1, len(unit)):
            is_pair = (WORDING.pairs == unit[place - 1 : place + 1]).all(1)
            vector = vector + WORDING.paired[is_pair].sum(0) * (2 / (place + 3)) ** 0.5
        vectors.append(vector * WORDING.step)
    assert_allclose(WORDING.features(reading), np.hstack([np.array(vectors)[:-1], np.array(vectors)[1:]]), atol=1e-4)


@given(texts.filter(lambda reading: reading.stems))
def test_a_stems_rarity(reading):
    known, counts = lexicon(), reading.content.counts
    probabilities = np.array(
        [dict(zip(known.stems, known.probabilities, strict=True)).get(stem, 1e-6) for stem in reading.stems]
    )
    found = known.entries(reading)
    assert_allclose(found.probabilities, probabilities, rtol=1e-6)
    common = probabilities + 0.1 * (counts - 1) / (counts.sum() + 500)
    assert_allclose(found.rarity, np.maximum(-4 - np.log(common), 1), rtol=1e-5)
    assert found.unknown_share == counts[~np.isin(reading.stems, known.stems)].sum() / counts.sum()


@given(texts.filter(lambda reading: len(reading.gaps)), st.data())
def test_position(reading, data):
    gaps, n_words = reading.gaps, len(reading.forms)
    speakers = data.draw(st.lists(st.sampled_from([0, 0, 0, 1]), min_size=len(gaps) + 1, max_size=len(gaps) + 1))
    reading, share = replace(reading, speakers=np.array(speakers, np.int32)), gaps / n_words
    found = Position().features(reading).T
    assert_allclose(found[:4], [share, 4 * share * (1 - share), share**0.5, (1 - share) ** 0.5], atol=1e-6)
    assert_allclose(found[4:6], np.log1p([gaps, n_words - gaps]), atol=1e-6)
    assert_allclose(found[6:8], np.log([[n_words], [n_words / (len(gaps) + 1)]]) + 0 * gaps, atol=1e-6)
    breaks = np.array([0, *gaps[(reading.gap_kinds[gaps] == 2) | (np.diff(speakers) != 0)], n_words])
    distances = gaps - breaks[breaks.searchsorted(gaps) - 1], breaks[breaks.searchsorted(gaps, "right")] - gaps
    assert_allclose(found[8:], np.log(np.minimum(distances, 500) / 60) * (len(breaks) > 2), atol=1e-6)


@given(texts.filter(lambda reading: len(reading.gaps)))
def test_topics(reading):
    topics, (changes, sums) = Topics(HMM), Topics(HMM).at_gaps(reading)
    found, ids = topics.features(reading), reading.vocabulary_ids[reading.content.terms]
    if (ids < 0).all():
        assert not found.any()
    else:
        expected = changes, np.log((changes + 1e-4) / (1.001 - changes)) / 4, 0 * changes + (ids >= 0).mean()
        assert_allclose(found[:, :3].T, expected, atol=1e-5)
        check_cosines(found[:, 3:], reading, np.sqrt(sums))


@given(texts)
def test_clues_in_one_call_give_what_each_gives_alone(reading):
    clues = [Cohesion(lexicon()), Style(), Cues(), Topics(HMM), Similarity(lexicon()), Position(), WORDING]
    assert gather(clues, reading).tolist() == np.hstack([clue.features(reading) for clue in clues]).tolist()


def test_structure():
    reading = reading_in("Is the oven hot? “Ask Anna in 1984,” he said (twice).\n\nThe comet is 7")
    found = [dict(zip(Structure.feature_names, row, strict=True)) for row in Structure().features(reading)]
    logs = ("length before", "length after", "content before", "from start", "to end", "text length")
    assert_allclose(np.expm1([[gap[name] for name in logs] for gap in found])[0], [4, 7, 2, 4, 11, 15], rtol=1e-5)
    expected = {
        "paragraph": [0, 1],
        "paragraph share": [0.5**0.5] * 2,
        "capitals after": [1 / 7, 0],
        "numbers after": [1 / 7, 1 / 4],
        "question": [1, 0],
        "full stop": [1, 1],
        "bracket": [0, 1],
    }
    for name in Structure.feature_names[7:]:
        assert_allclose([gap[name] for gap in found], expected.get(name, [0, 0]), rtol=1e-6, err_msg=name)


@given(texts.filter(lambda reading: len(reading.gaps)))
def test_skipping_words_without_evidence_changes_no_posterior(reading):
    topics, chances = Topics(HMM), np.linspace(0.01, 0.9, len(reading.gaps))
    exits = reading.gaps, chances
    every_word = topics.word_mixtures(reading, exits)
    sums = topics._span_sums(reading, exits, reading.edges[:-1])
    assert_allclose(sums / sums.sum(1, keepdims=True), every_word[reading.edges[:-1]], atol=1e-4)


@given(texts, st.data())
def test_a_step_for_each_sentence_equals_a_step_for_each_word(reading, data):
    chances = data.draw(st.lists(st.floats(0, 1), min_size=len(reading.gaps), max_size=len(reading.gaps)))
    first_words = np.sort([0, *data.draw(st.lists(st.integers(0, len(reading.forms)), max_size=4))])
    topics, exits = Topics(HMM), (reading.gaps, np.array(chances))
    reading = replace(reading, vocabulary_ids=np.where(reading.vocabulary_ids < 0, UNKNOWN_ID, reading.vocabulary_ids))
    expected = summarise(HMM._chain, *topics._evidence(reading, exits, first_words)).sums
    assert_allclose(topics._span_sums(reading, exits, first_words), expected, rtol=1e-4, atol=1e-4)
    if len(reading.gaps):
        assert reading.cached(topics._likelihoods) is not None
        with patch.object(text_topics, "_MOST_WEIGHTS", 0):
            by_word = topics.at_gaps(replace(reading))
        for found, expected in zip(topics.at_gaps(reading), by_word, strict=True):
            assert_allclose(found, expected, rtol=1e-4, atol=1e-5)


def test_a_topic_that_falls_far_behind_in_one_sentence_can_still_win_it():
    hmm = fhmm.ForgetfulHMM.from_parameters([[0.9, 0.1], [0.1, 0.9]], [0.5, 0.5], [0.1, 0.1])
    reading = reading_of(" ".join([NOUNS[0]] * 2000 + [NOUNS[1]] * 2100), vocabulary=NOUNS[:2])
    no_exits = np.empty(0, np.int64), np.empty(0)
    assert_allclose(Topics(hmm).span_mixtures(reading, no_exits, np.array([0])), [[0, 1]], atol=1e-6)


def test_the_papers_rule_in_blocks_agrees_with_the_whole(monkeypatch):
    reading = reading_of(" ".join(np.random.default_rng(1).choice(WORDS, 900)), vocabulary=NOUNS[:6], every_word=True)
    whole = Topics(HMM).likeliest(reading, reading.gaps)
    monkeypatch.setattr(text_topics, "_MOST_SUMS", 1)
    monkeypatch.setattr(text_topics, "_MARGIN", 200)
    likeliest, changes = Topics(HMM).likeliest(reading, reading.gaps)
    assert likeliest.tolist() == whole[0].tolist() == Topics(HMM).word_mixtures(reading, None).argmax(1).tolist()
    assert_allclose(changes, whole[1], atol=1e-5)


@pytest.mark.parametrize("text", ["", "the", "the | of | is", "bread", "bread | bread", "unknown | words"])
def test_every_clue_answers_for_texts_with_nothing_in_them(text):
    reading = reading_of(text, vocabulary=NOUNS[:6])
    for clue in Cohesion(lexicon()), Similarity(lexicon()), Structure(), Style(), Position(), Topics(HMM), WORDING:
        features = clue.features(reading)
        assert features.shape == (len(reading.gaps), len(clue.feature_names))
        assert np.isfinite(features).all()


@given(st.integers(1, 20), st.sampled_from([1, 16, 37]), st.integers(0, 5), st.integers(0, 3))
def test_the_network_equals_its_layers_in_numpy(n_gaps, width, n_layers, n_relative):
    random = np.random.default_rng(n_gaps)
    shapes = (4 + n_relative, width), width, (n_layers, width, 3 * width), (width, n_layers * width), n_layers * width
    weights = (random.normal(0, 0.3, shape).astype(np.float32) for shape in (*shapes, width, 1))
    network = ContextNetwork._from_state(ContextNetwork(random.permutation(4)[:n_relative], *weights)._state())
    wider = random.normal(size=(n_gaps, 6)).astype(np.float32)[:, :5]
    features = np.column_stack([wider[:, [4, 1, 0]], np.full(n_gaps, 0.5)])

    relative = features[:, network.relative].astype(float)
    relative = (relative - relative.mean(0)) / np.sqrt(relative.var(0) + 1e-3)
    hidden = np.maximum(np.hstack([features, relative]) @ network.entry + network.entry_bias, 0)
    contexts = (hidden.mean(0) @ network.pooled + network.biases).reshape(-1, width)
    for depth, layer in enumerate(network.layers):
        here, earlier, later = np.split(hidden @ layer, 3, axis=1)
        shift = np.eye(n_gaps, k=2**depth)
        hidden = hidden + np.maximum(here + shift.T @ earlier + shift @ later + contexts[depth], 0)
    found = pickle.loads(pickle.dumps(network)).run(wider, np.array([4, 1, 0]), (0.5,))
    log_odds = hidden @ network.output + network.output_bias
    chances = expit(log_odds)
    for part, expected in zip(found, (hidden, log_odds, hidden.mean(0), chances.sum(), chances @ chances), strict=True):
        assert_allclose(part, expected, atol=2e-3, rtol=1e-3)


@given(st.lists(st.text("aZ09.'É²ǅ", max_size=4)))
def test_shapes_are_those_that_python_gives(spellings):
    assert _shapes(spellings).tolist() == [word.istitle() + 2 * word.isdigit() for word in spellings]
