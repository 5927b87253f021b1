import zlib
from itertools import combinations, pairwise

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import fhmm
from fhmm._chunking import fallback_cuts
from fhmm._segmenter import pipeline
from tests.output.helpers import reading_of

SENTENCE = "The quick brown fox jumps over a lazy old dog now. "
SENTENCE_SIZE = len(SENTENCE)


def n_tokens(text):
    """Like a tokenizer: two special tokens, long words in pieces, and a trailing space is a token by itself."""
    return 2 + len(regex.findall(r" ?\w{1,4}| ?[^\w\s]|\s+", text))


def n_bytes(text):
    return len(text.encode(errors="surrogatepass"))


def erratic(text):
    """A part can measure more than the whole."""
    return len(text) // 2 + zlib.crc32(text.encode(errors="surrogatepass")) % 5


def n_distinct(text):
    return len(set(text))


def squared(text):
    return len(text) ** 2 / 40


def spans_of(text, likely=(), *, noise=0.0, **options):
    document = fhmm.Document(text) if isinstance(text, str) else text
    reading = reading_of(document)
    probabilities = 0.001 + noise * np.random.default_rng(0).random(len(reading.gaps)) ** 4
    for gap, probability in dict(likely).items():
        probabilities[gap] = probability
    scored = pipeline.Scored(document, reading, reading.gaps, reading.offsets, probabilities)
    cuts, starts = pipeline.cut(scored, fhmm.Segmenter()._options(options))
    ends = np.append(cuts, len(document.text))[: len(document.text)]
    starts = np.append(0, cuts)[: len(ends)] if starts is None else starts
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def chunks_of(text, likely=(), **options):
    return [text[start:end] for start, end in spans_of(text, likely, **options)]


GRAPHEMES = [
    "\r\n",
    "e\u0301\u0323",
    "👩🏽‍🔬",
    "🇧🇷",
    "🇯🇵",
    "क्षि",
    "กำ",
    "\u1112\u1161\u11ab",
    "1\ufe0f\u20e3",
    " \u0301",
    "x",
    "茶",
]
texts = st.lists(
    st.text(st.characters(exclude_categories=()), max_size=30)
    | st.sampled_from([*GRAPHEMES, SENTENCE, "Yes. ", "\n\n", " " * 30, "a" * 70, "\ud800", "茶叶很好。"]),
    max_size=25,
).map("".join)


@settings(max_examples=200)
@given(
    texts,
    st.sampled_from([len, n_tokens, n_bytes, erratic, n_distinct, squared]),
    st.integers(4, 120),
    st.none() | st.integers(0, 130),
    st.sampled_from([0, 0, 0.2, 0.9]),
)
def test_chunks_fit_and_join_back_over_arbitrary_unicode(text, length, max_size, min_size, overlap_share):
    overlap = int(overlap_share * max_size)
    spans = spans_of(text, noise=0.9, max_size=max_size, min_size=min_size, overlap=overlap, length=length)
    cuts = [0, *(end for _, end in spans)]
    assert "".join(text[cut:end] for cut, end in pairwise(cuts)) == text
    assert [start for start, _ in spans] == sorted({start for start, _ in spans})
    for (start, end), cut in zip(spans, cuts, strict=False):
        assert start <= cut < end
        assert length(text[start:end]) <= max_size
        assert start == cut or (overlap and length(text[start:cut]) <= overlap)


@given(st.lists(st.sampled_from(GRAPHEMES), min_size=1, max_size=60).map("".join))
def test_seams_agree_with_unicode_graphemes(text):
    found = fallback_cuts.find_seams(reading_of(text), fhmm.Document(text)._layout)
    assert np.flatnonzero(found <= fallback_cuts.GRAPHEME).tolist() == [
        0,
        *(m.end() for m in regex.finditer(r"\X", text)),
    ]
    for chunk_start, _ in spans_of(text, max_size=5, overlap=2):
        assert found[chunk_start] <= fallback_cuts.GRAPHEME


def test_a_grapheme_is_split_only_when_it_cannot_fit():
    assert chunks_of("a\r\nb", max_size=1) == ["a", "\r", "\n", "b"]
    assert chunks_of("a\r\nb", max_size=2) == ["a", "\r\n", "b"]


@given(texts, st.integers(1, 60), st.sampled_from(["maxent", "cohesion"]))
def test_the_segmenter_keeps_the_limit_and_every_character(text, max_size, method):
    chunks = [chunk.text for chunk in fhmm.segment(text, max_size=max_size, method=method)]
    assert "".join(chunks) == text
    assert all(0 < len(chunk) <= max_size for chunk in chunks)


@pytest.mark.parametrize(("name", "max_size"), [("17_cjk_no_spaces.txt", 100), ("22_oversize_token.txt", 400)])
def test_awkward_files_meet_their_limits(inputs, name, max_size):
    result = fhmm.segment(fhmm.read(inputs / name), max_size=max_size)
    assert "".join(chunk.text for chunk in result) == result.text
    assert all(max_size / 4 <= len(chunk.text) <= max_size for chunk in result)
    assert all(len(word) <= 30 for chunk in result for word in chunk.keywords)


def test_limits_that_the_topics_already_meet_change_nothing():
    text = SENTENCE * 12
    assert spans_of(text, {0: 0.99, 6: 0.99}, max_size=10_000) == list(
        pairwise(np.array([0, 1, 7, 12]) * SENTENCE_SIZE)
    )


@pytest.mark.parametrize("length", [len, n_tokens])
def test_a_forced_cut_falls_at_the_likeliest_gap_that_fits(length):
    chunks = chunks_of(SENTENCE * 10, {3: 0.02, 5: 0.1, 8: 0.12}, max_size=length(SENTENCE * 7), length=length)
    assert chunks == [SENTENCE * 6, SENTENCE * 4]


def test_a_forced_cut_leaves_no_crumb_but_a_short_topic_stays():
    chunks = chunks_of(SENTENCE * 22, {0: 0.99, 1: 0.1, 20: 0.1, 9: 0.05}, max_size=20 * SENTENCE_SIZE)
    assert [len(chunk) // SENTENCE_SIZE for chunk in chunks] == [1, 9, 12]


def test_only_the_sentence_that_is_too_long_is_cut_and_at_a_clause():
    long = "When the rain had stopped at last, the children ran out to play in the wet garden. "
    assert chunks_of(SENTENCE + long + SENTENCE, max_size=60) == [SENTENCE, long[:35], long[35:], SENTENCE]


def test_a_blob_is_cut_into_as_few_chunks_as_can_hold_it():
    assert [len(chunk) for chunk in chunks_of("x" * 1000, max_size=100)] == [100] * 10
    sizes = [len(chunk) for chunk in chunks_of("x" * 300_000, max_size=1000)]
    assert max(sizes) <= 1000
    assert len(sizes) <= 310


def test_a_code_fence_is_cut_only_when_it_cannot_fit_and_then_at_lines(inputs):
    document = fhmm.read(inputs / "16_code_fence.md")
    ((first, last),) = document._layout.blocks
    for max_size in range(last - first, 300, 7):
        assert not [end for _, end in spans_of(document, max_size=max_size, min_size=max_size) if first < end < last]
    longest_line = max(map(len, document.text[first:last].splitlines(keepends=True)))
    inside = [end for _, end in spans_of(document, max_size=longest_line + 5) if first < end < last]
    assert inside
    assert all(document.text[cut - 1] == "\n" for cut in inside)


@pytest.mark.parametrize("length", [len, n_tokens])
def test_min_size_outweighs_topics(length):
    chunks = chunks_of(SENTENCE * 12, {0: 0.99, 5: 0.99, 10: 0.99}, min_size=length(SENTENCE * 2), length=length)
    assert chunks == [SENTENCE * 6] * 2


def test_min_size_joins_whole_topics():
    chunks = chunks_of(SENTENCE * 60, dict.fromkeys(range(5, 59, 6), 0.99), min_size=10 * SENTENCE_SIZE)
    assert chunks == [SENTENCE * 12] * 5


def test_min_size_is_met_between_words_if_sentences_cannot():
    assert all(70 <= len(chunk) <= 90 for chunk in chunks_of(SENTENCE * 3, min_size=70, max_size=90))


def test_min_size_gives_way_only_where_it_must():
    document = fhmm.Document.from_sentences(["a" * 94, "b" * 9, "c" * 94, *["d" * 19] * 12])
    sizes = [end - start for start, end in spans_of(document, {3: 0.99}, min_size=50, max_size=100)]
    assert sizes[:3] == [95, 10, 95]
    assert min(sizes[3:]) >= 50
    assert chunks_of("Too short.", min_size=50, max_size=20) == ["Too short."]


@given(st.lists(st.integers(2, 12), min_size=2, max_size=8), st.integers(13, 40), st.integers(0, 12), st.data())
def test_a_count_is_met_exactly_when_some_cutting_meets_it(sizes, max_size, min_size, data):
    document = fhmm.Document.from_sentences(["x" * size for size in sizes])
    count = data.draw(st.integers(1, len(sizes)))
    gaps = np.cumsum(np.add(sizes, 1))[:-1]
    cuttings = [np.diff([0, *cuts, len(document.text)]) for cuts in combinations(gaps, count - 1)]
    options = {"n_segments": count, "max_size": max_size, "min_size": min_size}
    if any(min_size <= cutting.min() and cutting.max() <= max_size for cutting in cuttings):
        found = [end - start for start, end in spans_of(document, **options)]
        assert len(found) == count
        assert min_size <= min(found) <= max(found) <= max_size
    elif all(cutting.max() > max_size for cutting in cuttings):
        with pytest.raises(ValueError, match="n_segments"):
            spans_of(document, **options)


@pytest.mark.parametrize("length", [len, n_tokens])
def test_a_count_falls_back_to_words_before_it_fails(length):
    text = SENTENCE * 3
    max_size = int(length(text) * 0.6)
    chunks = chunks_of(text, n_segments=2, max_size=max_size, length=length)
    assert [length(chunk) <= max_size for chunk in chunks] == [True, True]
    with pytest.raises(ValueError, match="at least 3"):
        chunks_of(text, n_segments=2, max_size=int(length(text) * 0.45), length=length)


def test_overlap_starts_at_a_sentence_or_else_at_a_word():
    text = SENTENCE * 8
    assert chunks_of(text, {3: 0.99}, overlap=70) == [SENTENCE * 4, SENTENCE * 5]
    assert chunks_of(text, {3: 0.99}, overlap=15)[1] == "old dog now. " + SENTENCE * 4


@pytest.mark.parametrize("max_size", [30, 300, 3000])
@pytest.mark.parametrize("length", [n_tokens, lambda text: len(text) // 100])
def test_length_reads_the_text_only_a_few_times_over(length, max_size):
    text = "".join(f"Sentence {number} is {'very ' * (number % 11)}plain. " for number in range(1500))
    calls = []
    spans_of(text, max_size=max_size, overlap=5, length=lambda part: calls.append(len(part)) or length(part))
    assert sum(calls) <= 15 * len(text)


@pytest.mark.parametrize("length", [n_tokens, n_bytes, lambda text: len(text.split())])
def test_a_length_that_adds_up_reads_each_sentence_and_each_chunk_about_once(length):
    text = "".join(f"Sentence {number} is {'very ' * (number % 11)}plain. " for number in range(600))
    calls = []
    spans = spans_of(text, noise=0.3, max_size=200, length=lambda part: calls.append(len(part)) or length(part))
    assert max(length(text[start:end]) for start, end in spans) <= 200
    assert sum(calls) <= 2.2 * len(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_size": 0}, "max_size"),
        ({"max_size": 10.5}, "max_size"),
        ({"min_size": -1}, "min_size"),
        ({"overlap": -1}, "overlap"),
        ({"max_size": 10, "overlap": 10}, "less than max_size"),
        ({"max_size": 10, "length": str.split}, "length must return"),
        ({"max_size": 10, "length": lambda text: float("nan")}, "length must return"),
        ({"max_size": 2, "length": n_tokens}, "single character 'T' at offset 0"),
    ],
)
def test_impossible_limits_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        spans_of(SENTENCE, **options)


def test_a_zero_width_space_marks_where_thai_may_be_cut(inputs):
    document = fhmm.read(inputs / "reported" / "thai_cut.txt")
    assert {document.text[chunk.start - 1] for chunk in fhmm.segment(document, max_size=30)[1:]} == {"\u200b"}
