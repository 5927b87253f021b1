"""Awkward files, from the file to the segments, with the bundled model. The expected results are model-labelled."""

import textwrap
import unicodedata

import numpy as np
import pytest

import fhmm

pytestmark = pytest.mark.filterwarnings("ignore:.*cp1252")

SECOND_TOPICS = {
    "01_clean_control.txt": 770,
    "02_no_paragraph_breaks.txt": 763,
    "04_crlf.txt": 776,
    "05_utf8_bom.txt": 770,
    "07_cp1252.txt": 777,
    "16_code_fence.md": 911,
    "17_cjk_no_spaces.txt": 225,
    "19_abbreviations.txt": 753,
}
OTHERS = [
    "08_one_sentence.txt",
    "09_empty.txt",
    "10_only_stop_words.txt",
    "11_all_unknown_words.txt",
    "12_unpunctuated_transcript.txt",
    "13_rolling.srt",
    "15_messy.srt",
    "21_single_topic.txt",
    "22_oversize_token.txt",
]


@pytest.fixture
def read(inputs):
    return lambda name: fhmm.read(inputs / name)


def cuts(result):
    return [segment.start for segment in result[1:]]


def is_cut_at(result, offset):
    [cut] = cuts(result)
    return not result.text[min(cut, offset) : max(cut, offset)].strip()


def words_before_cuts(result):
    return np.searchsorted(result.word_spans[:, 0], cuts(result)).tolist()


def assert_sound(result, text):
    assert all(segment.text and text[segment.start : segment.end] == segment.text for segment in result)
    assert [segment.start for segment in result] == [0, *(segment.end for segment in result)][: len(result)]
    assert "".join(segment.text for segment in result) == text
    assert len(result.word_topics) == len(result.word_spans)
    np.testing.assert_allclose(result.word_topics.sum(axis=1), 1, atol=1e-4)


@pytest.mark.parametrize("name", [*SECOND_TOPICS, *OTHERS])
def test_segments_cover_the_text_and_two_runs_agree(read, name):
    result, again = fhmm.segment(read(name)), fhmm.segment(read(name))
    assert_sound(result, read(name).text)
    assert result == again
    np.testing.assert_array_equal(result.word_topics, again.word_topics)


@pytest.mark.parametrize("name", SECOND_TOPICS)
def test_two_segments_meet_where_the_topic_changes(read, name):
    assert is_cut_at(fhmm.segment(read(name), n_segments=2), SECOND_TOPICS[name])


@pytest.mark.parametrize(
    ("name", "offset"), [*SECOND_TOPICS.items(), ("11_all_unknown_words.txt", 976), ("22_oversize_token.txt", 2268)]
)
def test_left_to_itself_one_cut_is_within_a_sentence_of_the_change(read, name, offset):
    document = read(name)
    found = np.searchsorted(document.sentence_starts, cuts(fhmm.segment(document)))
    assert (abs(found - np.searchsorted(document.sentence_starts, offset)) <= 1).any()


def test_keywords_name_the_topics(read):
    bread, stars = fhmm.segment(read("01_clean_control.txt"), n_segments=2)
    assert "dough" in bread.keywords[:5]
    assert "telescope" in stars.keywords[:5]


def test_a_byte_order_mark_changes_nothing(read):
    result = fhmm.segment(read("05_utf8_bom.txt"))
    assert result == fhmm.segment(read("01_clean_control.txt"))
    assert result.text[slice(*result.word_spans[0])] == "Good"


def test_one_sentence_is_one_segment(read):
    assert len(fhmm.segment(read("08_one_sentence.txt"))) == 1
    assert len(fhmm.segment(read("08_one_sentence.txt"), n_segments=3)) == 1


def test_an_empty_file_has_no_segments(read):
    result = fhmm.segment(read("09_empty.txt"))
    assert (len(result), result.word_topics.shape) == (0, (0, len(fhmm.load().top_words())))


def test_stop_words_alone_are_one_segment_and_nothing_to_learn_from(read):
    [segment] = fhmm.segment(read("10_only_stop_words.txt"))
    assert segment.keywords == ()
    with pytest.raises(ValueError, match=r"stop.word"):
        fhmm.Segmenter().fit([read("10_only_stop_words.txt")])


def test_unknown_words_are_reported_and_still_cut(read):
    document = read("11_all_unknown_words.txt")
    assert fhmm.segment(document).unknown_share == 1
    assert is_cut_at(fhmm.segment(document, method="cohesion", n_segments=2), 976)
    assert is_cut_at(fhmm.segment(document, n_segments=2), 976)


@pytest.mark.parametrize("n_segments", [2, None])
def test_speech_without_punctuation_is_cut_between_words(read, n_segments):
    result = fhmm.segment(read("12_unpunctuated_transcript.txt"), n_segments=n_segments)
    assert all(" " in result.text[cut - 1 : cut + 1] for cut in cuts(result))
    assert any(len(result.text[min(cut, 858) : max(cut, 858)].split()) <= 10 for cut in cuts(result))
    assert not {"um", "uh"} & {word for segment in result for word in segment.keywords}


def test_chapters_start_when_their_words_are_spoken(read):
    assert fhmm.segment(read("13_rolling.srt"), n_segments=2)[1].start_time == pytest.approx(63, abs=3)
    bees = fhmm.segment(read("15_messy.srt"), n_segments=2)[1]
    assert (bees.text.split()[:3], bees.start_time) == (["Every", "hive", "holds"], 3630)


@pytest.mark.parametrize("options", [{}, {"n_segments": 2}, {"n_segments": 12}, {"granularity": 50}, {"max_size": 200}])
def test_no_cut_falls_inside_a_fence_or_just_after_a_heading(read, options):
    result = fhmm.segment(read("16_code_fence.md"), **options)
    assert not [cut for cut in cuts(result) if 312 < cut < 435]
    assert not [segment for segment in result if segment.text.rstrip().endswith(" notes")]


def test_a_smaller_limit_cuts_the_fence(read):
    assert max(len(segment.text) for segment in fhmm.segment(read("16_code_fence.md"), max_size=80)) <= 80


def test_chinese_has_sentences_and_keeps_to_a_limit(read):
    document = read("17_cjk_no_spaces.txt")
    assert len(document.sentence_starts) == 20
    result = fhmm.segment(document, max_size=100)
    assert_sound(result, document.text)
    assert max(len(segment.text) for segment in result) <= 100


def test_abbreviations_end_no_sentence(read):
    starts = [0, 91, 202, 280, 366, 444, 519, 595, 678, 753, 831, 915, 991, 1082, 1155, 1226, 1302, 1373]
    assert read("19_abbreviations.txt").sentence_starts.tolist() == starts


def test_one_topic_is_one_segment(read):
    assert len(fhmm.segment(read("21_single_topic.txt"))) == 1


def test_an_oversize_token_is_split_and_is_no_keyword(read):
    document = read("22_oversize_token.txt")
    result = fhmm.segment(document, max_size=400)
    assert_sound(result, document.text)
    assert max(len(segment.text) for segment in result) <= 400
    blob = max(document.text.split(), key=len).lower()
    assert not [word for segment in result for word in segment.keywords if len(word) > 8 and word.lower() in blob]


def test_every_row_of_a_table_gets_a_mixture(inputs):
    corpus = fhmm.Corpus.from_texts(fhmm.read_corpus(inputs / "23_corpus_blank_rows.csv"))
    mixtures = fhmm.ForgetfulHMM(n_components=3, max_iter=2, random_state=0).fit(corpus).transform(corpus)
    np.testing.assert_allclose(mixtures.sum(axis=1), np.ones(8), atol=1e-5)


def wrapped(text):
    return "\n\n".join(textwrap.fill(paragraph, 50, break_on_hyphens=False) for paragraph in text.split("\n\n"))


REWRITES = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "hard wrapping": wrapped,
    "hard wrapping and CRLF": lambda text: wrapped(text).replace("\n", "\r\n"),
    "combining accents": lambda text: unicodedata.normalize("NFD", text),
    "emoji": lambda text: text.replace(" dough", " 🍞 dough").replace(" telescope", " 👩🏽‍🔬 telescope"),
}


@pytest.mark.parametrize("n_segments", [None, 2, 4])
@pytest.mark.parametrize("rewrite", REWRITES)
def test_rewriting_moves_no_cut_and_breaks_no_offset(read, rewrite, n_segments):
    text = read("07_cp1252.txt").text.replace("\r\n", "\n") + "\n" + read("02_no_paragraph_breaks.txt").text
    changed = REWRITES[rewrite](text)
    assert changed != text
    result = fhmm.segment(changed, n_segments=n_segments)
    assert_sound(result, changed)
    assert words_before_cuts(result) == words_before_cuts(fhmm.segment(text, n_segments=n_segments))
    assert not [cut for cut in cuts(result) if changed[cut - 1 : cut + 1] == "\r\n"]


def test_repeated_passages_are_cut_alike_each_at_its_own_offset(read):
    once = read("01_clean_control.txt").text + "\n"
    result = fhmm.segment(once * 3, n_segments=6)
    assert_sound(result, once * 3)
    assert cuts(result) == [copy * len(once) + offset for copy in range(3) for offset in (0, 770)][1:]
