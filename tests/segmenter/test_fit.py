from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm._segmenter import passages
from fhmm.evidence import Evidence
from tests.segmenter.stories import SUBJECTS, cuts_of, joined_stories, story

TEXT, BOUNDARIES = joined_stories(100)


class Marker(Evidence):
    """Learns the word that most often follows a boundary."""

    name, feature_names = "marker", ("opens",)

    def __init__(self, word=""):
        self.word = word

    def features(self, reading):
        return (np.array(reading.folded)[reading.forms[reading.gaps], None] == self.word).astype(np.float32)

    def fit(self, examples):
        words = [reading.folded[form] for reading, marks in examples for form in reading.forms[reading.gaps[marks]]]
        return Marker(max(words, key=words.count))

    def get_state(self):
        return {"word": self.word}

    @classmethod
    def from_state(cls, state):
        return cls(state["word"])


def marked(seed):
    """One subject throughout, so that nothing but the word "Item" tells where the segments start."""
    random = np.random.default_rng(seed)
    parts = ["Item " + story(random, 0, random.integers(3, 9)).removeprefix("The ") for _ in range(5)]
    return "".join(parts), np.cumsum(list(map(len, parts[:-1]))).tolist()


MARKED = list(zip(*map(marked, range(20)), strict=True))


@pytest.mark.parametrize("init", ["gap", "nmf"])
def test_topics_are_learned_without_labels(init):
    random = np.random.default_rng(0)
    texts = [story(random, index % 4) for index in range(40)]
    fits = [fhmm.Segmenter("topic", n_topics=4, init=init, random_state=seed).fit(iter(texts)) for seed in range(10)]
    recovered = [fit for fit in fits if sorted(map(sorted, fit.top_words())) == sorted(map(sorted, SUBJECTS))]
    assert len(recovered) >= 9  # about one start in thirty ends in a local optimum
    segmenter = recovered[0]
    result = segmenter.segment(TEXT)
    assert cuts_of(result) == BOUNDARIES
    assert all(segment.text.split()[1] in segmenter.top_words()[segment.topic] for segment in result)


def test_a_seed_gives_the_same_file_from_disk_and_for_any_number_of_threads(labelled, topical, tmp_path, monkeypatch):
    monkeypatch.setattr(passages, "_IN_MEMORY_CHARACTERS", 1000)
    fhmm.Segmenter("topic", n_topics=4, n_jobs=2).fit(iter(labelled[0]), labelled[1]).save(tmp_path / "two")
    topical.save(tmp_path / "one")
    assert (tmp_path / "one").read_bytes() == (tmp_path / "two").read_bytes()


def test_the_default_method_needs_no_labels(labelled):
    segmenter = fhmm.Segmenter(n_topics=4).fit(labelled[0])
    assert cuts_of(segmenter.segment(TEXT, n_segments=4)) == BOUNDARIES
    assert len(segmenter.top_words()) == segmenter.segment(TEXT).word_topics.shape[1] == 4


def test_labels_teach_what_the_bundled_model_does_not_know(tmp_path):
    text, boundaries = marked(100)
    assert cuts_of(fhmm.segment(text)) != boundaries
    segmenter = fhmm.Segmenter(n_topics=2).fit([*MARKED[0], TEXT], [*MARKED[1], None])
    assert cuts_of(segmenter.segment(text, n_segments=5)) == boundaries
    segmenter.save(tmp_path / "model")
    assert fhmm.load(tmp_path / "model").segment(text) == segmenter.segment(text)


def test_a_clue_of_the_users_own_is_fitted_saved_and_loaded(tmp_path):
    clue, (text, boundaries) = Marker(), marked(100)
    segmenter = fhmm.Segmenter(n_topics=2, features=[clue, "pronouns"]).fit(*MARKED)
    assert (cuts_of(segmenter.segment(text)), clue.word) == (boundaries, "")
    assert segmenter.weights()["marker: opens"] > 3
    segmenter.save(tmp_path / "model")
    assert fhmm.load(tmp_path / "model", evidence=[Marker]).segment(text) == segmenter.segment(text)
    with pytest.raises(fhmm.FormatError, match=r"clue 'marker'.*evidence="):
        fhmm.load(tmp_path / "model")


@pytest.mark.parametrize(("value", "message"), [(np.nan, "not finite"), ([0, 0], "of shape")])
def test_a_faulty_clue_is_named(value, message):
    class Faulty(Evidence):
        name, feature_names = "faulty", ("one",)

        def features(self, reading):
            return np.tile(value, (len(reading.gaps), 1))

    with pytest.raises(ValueError, match=f"'faulty'.*{message}"):
        fhmm.Segmenter(n_topics=2, features=[Faulty()]).fit(*MARKED)


@pytest.mark.parametrize(
    ("settings", "arguments", "error", "message"),
    [
        ({}, ([],), ValueError, "no texts"),
        ({}, (TEXT,), TypeError, r"try \[text\]"),
        ({}, (["", "Of the."],), ValueError, "stop.word"),
        ({}, ([TEXT], []), ValueError, "one entry for each text"),
        ({}, ([TEXT], [[10**6]]), ValueError, "character offsets"),
        ({}, ([TEXT], [[]]), ValueError, "0 boundaries"),
        ({"features": ["cues"]}, ([TEXT],), ValueError, "needs true boundaries"),
        ({"features": ["hunch"]}, ([TEXT],), ValueError, "each feature must be one of"),
        ({"n_topics": 0}, ([TEXT],), ValueError, "n_topics"),
        ({"n_topics": 10**6}, ([TEXT],), fhmm.LimitError, "topics"),
    ],
)
def test_mistakes_are_named(settings, arguments, error, message):
    with pytest.raises(error, match=message):
        fhmm.Segmenter(**{"n_topics": 2} | settings).fit(*arguments)


def test_too_many_topics_are_refused_before_any_text_is_read():
    texts = iter([TEXT])
    with pytest.raises(fhmm.LimitError):
        fhmm.Segmenter(n_topics=10**6).fit(texts)
    assert list(texts) == [TEXT]


@pytest.mark.parametrize("init", ["gap", "nmf", "random"])
def test_more_topics_than_the_data_supports_still_give_a_valid_model(init):
    result = fhmm.Segmenter("topic", n_topics=20, init=init).fit(["Bread and flour."]).segment(TEXT)
    assert np.allclose(result.word_topics.sum(1), 1)


def test_a_model_says_what_it_was_not_trained_for(topical):
    with pytest.raises(ValueError, match="not trained for method='maxent'"):
        topical.segment(TEXT, method="maxent")
    with pytest.raises(fhmm.NotFittedError):
        fhmm.Segmenter(features=["cues"]).segment(TEXT)


def outside_model(exit_prob=(0.1, 0.1), **settings):
    emission = [[0.5, 0.5, 0, 0], [0, 0, 0.5, 0.5]]
    vocabulary = fhmm.Vocabulary(["Bread", "ovens", "star", "comet"])
    return fhmm.ForgetfulHMM.from_parameters(emission, [0.5, 0.5], exit_prob, vocabulary, **settings)


def test_the_papers_rule_cuts_between_any_two_words_where_the_likeliest_topic_changes(tmp_path):
    fhmm.Segmenter.from_hmm(outside_model(), rule="paper").save(tmp_path / "model")
    result = fhmm.load(tmp_path / "model").segment("Bread ovens (star comet) bread")
    assert [(part.text, part.topic) for part in result] == [("Bread ovens ", 0), ("(star comet) ", 1), ("bread", 0)]
    assert result.word_topics.argmax(1).tolist() == [0, 0, 1, 1, 0]


@pytest.mark.parametrize("settings", [{}, {"background_weight": 0.9}, {"exit_prob": (0, 0)}, {"exit_prob": (1, 1)}])
def test_an_outside_model_segments_even_a_sentence_that_no_one_topic_could_say(settings):
    segmenter = fhmm.Segmenter.from_hmm(outside_model(**settings))
    result = segmenter.segment("Bread in ovens. " * 9 + "A star and a comet. " * 9 + "Star bread comet.", n_segments=2)
    assert [(segment.start, segment.topic) for segment in result] == [(0, 0), (144, 1)]
    assert np.allclose(result.word_topics.sum(1), 1)


def test_an_hmm_needs_a_vocabulary_to_read_text():
    with pytest.raises(ValueError, match="needs a vocabulary"):
        fhmm.Segmenter.from_hmm(fhmm.ForgetfulHMM.from_parameters([[1.0]], [1.0], [0.5]))
    with pytest.raises(fhmm.NotFittedError):
        fhmm.Segmenter.from_hmm(fhmm.ForgetfulHMM())


@given(st.text("ab .\n", max_size=9), st.integers(0, 3000), st.sets(st.integers(0, 100), max_size=3))
def test_passages_are_short_keep_the_boundaries_and_join_back(phrase, repeats, boundaries):
    text = phrase * repeats
    boundaries = sorted(offset for offset in boundaries if offset < len(text))
    found = list(passages.passages(text, boundaries))
    assert "".join(found) == text
    assert max(map(len, found)) <= 2 * passages.PASSAGE_CHARACTERS
    assert [text[start:end] for start, end in pairwise([0, *boundaries])] == found[: len(boundaries)]


def test_a_few_labelled_texts_do_not_spoil_the_bundled_model(inputs):
    cuts = {"01_clean_control.txt": 770, "02_no_paragraph_breaks.txt": 763, "19_abbreviations.txt": 753}
    texts = [fhmm.read(inputs / name).text for name in cuts]
    segmenter = fhmm.Segmenter(n_topics=6).fit(texts, [[cut] for cut in cuts.values()])
    longer = segmenter.segment(f"{texts[1]} {texts[2]}")
    assert [segment.start for segment in longer] == [0, 763, len(texts[1]) + 1, len(texts[1]) + 1 + 753]
