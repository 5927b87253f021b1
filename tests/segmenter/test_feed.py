from itertools import cycle, islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fhmm
from fhmm._segmenter import feed
from tests.segmenter.stories import SUBJECTS, cuts_of, joined_stories

TEXT, BOUNDARIES = joined_stories(100)
pieces = st.sampled_from(
    ["Bread and flour. ", "A comet. ", "\r\n", "\n\n", " " * 70, "x" * 90, "天文学。", "so on " * 9]
)


@pytest.mark.filterwarnings("ignore:delay=")
@settings(max_examples=15)
@given(st.lists(pieces, max_size=20), st.integers(100, 400), st.integers(1, 500), st.integers(1, 300))
def test_segments_join_back_on_time_and_within_the_size_however_the_text_is_split(parts, delay, max_size, size):
    text, n_read = "".join(parts), 0

    def by_character():
        nonlocal n_read
        for character in text:
            n_read += 1
            yield character

    found = []
    for segment in fhmm.load().stream(by_character(), delay=delay, max_size=max_size):
        assert n_read <= segment.end + delay
        assert 0 < len(segment.text) <= max_size
        assert segment.text == text[segment.start : segment.end]
        found.append(segment)
    assert "".join(segment.text for segment in found) == text
    blocks = [text[start : start + size] for start in range(0, len(text), size)]
    assert list(fhmm.load().stream(["", *blocks, ""], delay=delay, max_size=max_size)) == found


def test_each_boundary_of_a_long_feed_is_found_once_and_labelled(topical):
    found = list(topical.stream([TEXT] * 8, delay=1200))
    starts = [repeat * len(TEXT) + start for repeat in range(8) for start in [0, *BOUNDARIES]]
    assert [segment.start for segment in found] == starts
    for segment in found:
        (subject,) = (words for words in SUBJECTS if segment.text.split()[1] in words)
        assert {*segment.keywords, topical.top_words()[segment.topic][0]} <= set(subject)
        assert len(segment.keywords) == 5
        assert segment.confidence > 0.5


@pytest.mark.parametrize("method", ["maxent", "topic", "word-frequency", "cohesion"])
def test_a_feed_shorter_than_half_the_delay_is_cut_as_offline(method):
    live = fhmm.load().stream(TEXT, delay=3 * len(TEXT), method=method, granularity=2)
    assert cuts_of(live) == cuts_of(fhmm.segment(TEXT, method=method, granularity=2))


def test_a_delay_too_short_to_be_useful_is_warned_of():
    with pytest.warns(UserWarning, match="delay=100 .* many cuts will be missed"):
        fhmm.load().stream(TEXT, delay=100)


def everywhere(text, **options):
    """Return the cuts of a feed that is cut wherever it may be."""
    return cuts_of(fhmm.load().stream(text, granularity=1000, **options))


@pytest.mark.parametrize(
    "lead_in", ["You will need these:\n\n", "## Stars\n\n", "Chapter 2\n\n", "https://a.org/" + "acme/tidy/main/" * 30]
)
def test_a_feed_is_not_cut_where_a_text_would_not_be(lead_in):
    before, after = TEXT[: BOUNDARIES[0]] + "\n\n", TEXT[BOUNDARIES[0] : BOUNDARIES[1]]
    cuts = everywhere(before + lead_in + after, delay=800)
    assert len(cuts) > 10
    assert not [cut for cut in cuts if len(before) < cut <= len(before + lead_in)]


@pytest.mark.parametrize(("fence", "line_end"), [("```", "\n"), ("~~~", "\r\n"), ("````", "\r")])
def test_no_cut_falls_in_a_code_fence_even_one_longer_than_the_window(fence, line_end, monkeypatch):
    monkeypatch.setattr(feed, "CONTEXT", 300)
    before, inner = TEXT[: BOUNDARIES[0]] + line_end, "```" if fence != "```" else "``` is no end"
    block = line_end.join([f"{fence}text", TEXT, inner, "", TEXT, fence])
    cuts = everywhere(before + block + line_end + TEXT[: BOUNDARIES[0]], delay=600)
    assert not [cut for cut in cuts if len(before) < cut < len(before + block)]
    assert {len(before), len(before + block + line_end)} < set(cuts)
    assert max(cuts) > len(before + block + line_end)


def test_a_fence_in_a_file_is_kept_whole(inputs):
    text = fhmm.read(inputs / "feed_fence.md").text
    assert all(segment.text.count("```") != 1 for segment in fhmm.load().stream(text))


def test_a_feed_of_stamped_lines_has_no_times_and_no_warning():
    lines = [f"14:{line // 12:02}:{line % 12 * 5:02} {words}.\n" for line, words in enumerate(TEXT.split(". ")[:-1])]
    assert {segment.start_time for segment in fhmm.load().stream(lines, delay=1000)} == {None}


def test_a_feed_names_its_speakers_as_a_text_does():
    text = "".join(f"{('Ana', 'Ben')[turn % 2]}: {line}.\n" for turn, line in enumerate(TEXT.split(". ")[:-1]))
    live = list(fhmm.load().stream(text, delay=3 * len(text)))
    assert live == list(fhmm.segment(text))
    assert live[0].speakers == ("Ana", "Ben")


@pytest.mark.parametrize("piece", ["The market is open. ", "market ", " ", "x"])
def test_what_is_held_stays_bounded_when_no_boundary_comes(piece, monkeypatch):
    monkeypatch.setattr(feed, "CONTEXT", 500)
    segmenter = fhmm.Segmenter("cohesion")
    live = feed.Feed(segmenter._current(), segmenter._options({}), delay=2000, max_size=3000)
    found = []
    for segment in islice(live.segments(cycle([piece])), 8):
        assert len(live.text) <= 2000 + 3000
        assert len(live.cuts) <= 3
        found.append(segment.text)
    assert all(1500 <= len(text) <= 3000 and text.startswith(piece) for text in found)


@pytest.mark.parametrize(
    ("given", "options", "error", "message"),
    [
        (b"bytes", {}, TypeError, "iterable of str"),
        ([b"bytes"], {}, TypeError, "must be a str"),
        ([], {"delay": 5}, ValueError, "delay"),
        ([], {"max_size": 0}, ValueError, "max_size"),
        ([], {"delay": 10**9}, fhmm.LimitError, "limited to"),
    ],
)
def test_mistakes_are_named(given, options, error, message):
    with pytest.raises(error, match=message):
        list(fhmm.load().stream(given, **options))


def test_news_is_cut_about_as_well_as_offline(data):
    from evaluation import sets, stream

    golds = sets.read_with_paragraphs("reuters-stream.train")[:12]
    joined, segmenter = stream.as_one_feed(golds), fhmm.load()
    offline = stream.summarise(golds, stream.method_cuts(segmenter, golds))
    lines = (joined.document.text[start:end] for start, end in pairwise([*joined.unit_starts, None]))
    assert stream.score(joined, segmenter.stream(lines)).pk.value <= offline.pk.value + stream.MOST_LOSS
