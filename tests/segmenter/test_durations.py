"""Times given with sentences, a least duration, and chapter lists that YouTube accepts."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fhmm
from fhmm._cli.main import run
from tests.output.helpers import result_of
from tests.segmenter.stories import cuts_of, joined_stories

TEXT, BOUNDARIES = joined_stories(3)
SENTENCES = re.split(r"(?<=\.) ", TEXT.strip())


def talk(lengths=(4,), pause=1):
    lengths = np.resize(lengths, len(SENTENCES))
    ends = np.cumsum(lengths + pause)
    return fhmm.Document.from_sentences(SENTENCES, times=np.column_stack([ends - lengths, ends]))


def seconds(result):
    return [segment.end_time - segment.start_time for segment in result]


def chapter_starts(listing):
    return [60 * int(minutes) + int(second) for minutes, second in re.findall(r"(?m)^(\d\d):(\d\d) ", listing)]


def test_segments_take_the_times_of_their_sentences():
    document = fhmm.Document.from_sentences(["Bread rises.", "Stars shine."], times=[(0.5, 4.8), (6, 9)])
    found = fhmm.segment(document, n_segments=2)
    assert [(segment.start_time, segment.end_time) for segment in found] == [(0.5, 4.8), (6, 9)]


@pytest.mark.parametrize(
    ("times", "error", "message"),
    [
        ([0, 5], TypeError, "pairs"),
        ([(0, 1)], ValueError, "each of the 2 sentences"),
        ([(0, 1), (5, 3)], ValueError, "end time of sentence 1"),
        ([(0, 1), (float("nan"), 3)], ValueError, "start time of sentence 1"),
        ([("0:00", "0:01"), (2, 3)], ValueError, "start time of sentence 0"),
    ],
)
def test_wrong_times_are_named(times, error, message):
    with pytest.raises(error, match=message):
        fhmm.Document.from_sentences(["One.", "Two."], times=times)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 20), min_size=1), st.integers(-2, 3), st.integers(1, 200), st.sampled_from([None, 5000]))
def test_no_segment_is_shorter_than_asked(lengths, pause, least, max_size):
    document = talk([length + 2 for length in lengths], pause) if pause >= 0 else talk(lengths, 0)
    found = fhmm.segment(document, min_duration=least, granularity=5, max_size=max_size)
    assert "".join(segment.text for segment in found) == document.text
    assert len(found) == 1 or min(seconds(found)) >= least


def test_a_duration_that_every_topic_meets_changes_nothing():
    assert cuts_of(fhmm.segment(talk(), min_duration=20, n_segments=4)) == BOUNDARIES


def test_size_limits_keep_the_duration_where_they_can():
    found = fhmm.segment(talk(), min_duration=24, max_size=520, granularity=20)
    assert min(seconds(found)) >= 24
    assert max(len(segment.text) for segment in found) <= 520
    assert max(len(segment.text) for segment in fhmm.segment(talk(), min_duration=100, max_size=200)) <= 200


@pytest.mark.parametrize(
    ("document", "options", "message"),
    [
        (TEXT, {"min_duration": 10}, "min_duration needs times"),
        (talk(), {"min_duration": -1}, "min_duration must be"),
        (
            talk(),
            {"min_duration": 60, "n_segments": 9},
            "n_segments=9 cannot meet min_duration, which allows at most 2",
        ),
        (talk(), {"min_duration": 60, "method": "topic", "rule": "paper"}, "duration"),
    ],
    ids=range(4),
)
def test_a_duration_that_cannot_be_met_is_named(document, options, message):
    with pytest.raises(ValueError, match=message):
        fhmm.segment(document, **options)


@given(st.lists(st.tuples(st.floats(0, 25), st.booleans()), min_size=1, max_size=9))
def test_a_list_has_no_short_or_empty_chapter(parts):
    edges = np.cumsum([0, *(length for length, _ in parts)]).tolist()
    keywords = [("bread", "oven") if has_content else () for _, has_content in parts]
    listing = result_of(["Words. "] * len(parts), keywords=keywords, times=list(pairwise(edges))).render("chapters")
    starts = chapter_starts(listing)
    assert starts[0] == 0
    assert len(starts) == 1 or np.diff([*starts, round(edges[-1], 3)]).min() >= 10
    assert not any(keywords) or all(keywords[int(number)] for number in re.findall(r"Title (\d)", listing))
    assert listing.count("Title") == len(starts)


@pytest.mark.parametrize(("name", "end"), [("short_chapter.srt", None), ("thank_you.srt", 240)])
@pytest.mark.parametrize("options", [[], ["--granularity", "2"], ["--granularity", "50"], ["--min-duration", "10"]])
def test_a_short_opening_or_a_closing_thanks_is_no_chapter(inputs, capsys, name, end, options):
    assert run(["segment", str(inputs / name), "-f", "chapters", "-j", "1", *options]) == 0
    starts = chapter_starts(capsys.readouterr().out)
    assert len(starts) > 1
    assert np.diff(starts).min() >= 10
    assert end is None or starts[-1] < end


@pytest.mark.parametrize(("count", "is_noted"), [("2", True), ("3", False)])
def test_a_note_says_when_there_are_fewer_than_three_chapters(inputs, capsys, count, is_noted):
    assert run(["segment", str(inputs / "thank_you.srt"), "-f", "chapters", "-n", count, "--min-duration", "10"]) == 0
    assert ("has 2 chapters, and YouTube needs three" in capsys.readouterr().err) == is_noted
