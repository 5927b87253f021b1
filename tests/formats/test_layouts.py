"""One talk, as each tool exports it, gives the same chapters."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import fhmm
from tests.formats.helpers import read
from tests.formats.writers import EXTRACTED, NAMES, STAMPED, highlighted, lines, speech

pytestmark = pytest.mark.filterwarnings("error")

CONTROL = fhmm.read(Path(__file__).parents[1] / "inputs" / "01_clean_control.txt")
SENTENCES = [" ".join(CONTROL.text[start:end].split()) for start, end in pairwise([*CONTROL.sentence_starts, None])]
SAID = speech(SENTENCES)
SECOND_TOPIC = next(line for line in SAID if line.text.startswith("A telescope gathers"))


@pytest.mark.parametrize("name", [*EXTRACTED, *STAMPED])
def test_the_second_chapter_starts_on_time(name):
    content = (EXTRACTED | STAMPED)[name](SAID)
    document = read(name, content)
    assert document._layout.extracted == (name in EXTRACTED)
    first, second = fhmm.segment(document, n_segments=2)
    assert (first.start_time, second.start_time) == (0, SECOND_TOPIC.start)
    assert second.end_time == pytest.approx(SAID[-1].end, abs=2)
    assert len(second.speakers) == (2 if "+" in name else 0)
    keywords = {word.lower() for keyword in first.keywords + second.keywords for word in keyword.split()}
    assert keywords <= {CONTROL.text[start:end].lower() for start, end in CONTROL.word_spans}
    if name in STAMPED:
        assert set(second.speakers) <= set(NAMES)
        assert first.text.rstrip().endswith(SAID[SAID.index(SECOND_TOPIC) - 1].text)


@pytest.mark.parametrize("name", ["times.txt", "brackets.txt", "whisper.txt"])
def test_stamps_are_no_evidence(name):
    results = [fhmm.segment(text) for text in (STAMPED[name](SAID), " ".join(SENTENCES))]
    np.testing.assert_allclose(*(result.gap_probabilities for result in results), atol=1e-6)


def test_unpunctuated_lines_are_timed_too():
    text = STAMPED["youtube.txt"](SAID).lower().replace(".", "").replace(",", "")
    assert fhmm.segment(text, n_segments=2)[1].start_time == pytest.approx(SECOND_TOPIC.start, abs=8)


@pytest.mark.parametrize("style", ["{text} [{hms}]\n", "{text} ({until})\r\n", "{name}: {text} #{until}-0#\n\n"])
def test_a_time_may_close_its_line(style):
    second = fhmm.segment(lines(style)(SAID), n_segments=2)[1]
    assert second.start_time == SECOND_TOPIC.start
    assert second.text.removeprefix(f"{SECOND_TOPIC.name}: ").startswith(SECOND_TOPIC.text)


@pytest.mark.parametrize("style", [str, str.upper, "**{}**".format, "<mark>{}</mark>".format])
def test_a_cue_for_each_word_is_read_once_however_it_is_highlighted(style):
    assert read("a.srt", highlighted(SAID, style)).text == " ".join(SENTENCES)


def test_a_heading_takes_the_time_below_it():
    content = STAMPED["bold-times.md"](SAID[:8]) + "## The night sky\n\n" + STAMPED["bold-times.md"](SAID[8:])
    result = fhmm.segment(read("a.md", content), n_segments=3)
    assert [part.start_time for part in result if part.text.startswith("## The night")] == [SAID[8].start]


@pytest.mark.parametrize("style", ["**{}:** {}\n\n", "**{}**: {}\n\n"])
def test_markdown_may_name_speakers_without_times(style):
    document = read("a.md", "# Talk\n\n" + "".join(style.format(line.name, line.text) for line in SAID))
    [segment] = fhmm.segment(document, n_segments=1)
    assert (segment.speakers, segment.start_time) == (NAMES, None)


def test_any_name_counts_where_meeting_software_sets_it_apart():
    names = ("ana's iphone", "Chen, Bo (he/him) | Acme")
    text = STAMPED["teams+.txt"](SAID)
    text = text.replace(NAMES[0], names[0]).replace(NAMES[1], names[1])
    assert fhmm.segment(text, n_segments=1)[0].speakers == names


@pytest.mark.parametrize("name", ["zoom+.txt", "starts.csv"])
def test_times_of_day_are_counted_from_the_first(name):
    content = (EXTRACTED | STAMPED)[name]([line._replace(start=line.start + 14 * 3600 + 151) for line in SAID])
    with pytest.warns(UserWarning, match="times of day"):
        result = fhmm.segment(read(name, content), n_segments=2)
    assert [part.start_time for part in result] == [0, SECOND_TOPIC.start]


def test_a_stray_time_costs_a_warning_that_names_its_line():
    with pytest.warns(UserWarning, match="line 7, has a time out of order"):
        result = fhmm.segment(STAMPED["times.txt"](SAID).replace("00:00:2", "01:00:2", 1), n_segments=2)
    assert result[1].start_time == SECOND_TOPIC.start


def test_a_text_of_names_alone_has_a_mixture_for_each_word():
    result = fhmm.segment("Ana:\nBo:\n" * 4)
    assert len(result.word_spans) == len(result.word_topics) == 8


def test_a_clock_that_restarts_runs_on():
    index = SAID.index(SECOND_TOPIC)
    text = "".join(STAMPED["times.txt"](speech(part)) for part in (SENTENCES[:index], SENTENCES[index:]))
    with pytest.warns(UserWarning, match=f"restarts, first at line {2 * index + 1}"):
        second = fhmm.segment(text, n_segments=2)[1]
    assert (second.start_time, second.end_time) == pytest.approx((SECOND_TOPIC.start, SAID[-1].end), abs=3)


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"3:{verse} {sentence}\n" for verse, sentence in enumerate(SENTENCES * 2, 10)).replace(
            ". ", ". Amen. "
        ),
        " ".join(f"{sentence} (4:{10 + 2 * n})" for n, sentence in enumerate(SENTENCES)),
        "9:00 Welcome\n9:30 Bees\n10:45 Coffee\n11:00 Stars\n12:30 Lunch\n",
        "00:00 Opening\n02:10 Bees\n07:45 Stars\n\n" + CONTROL.text,
        "We met at 9:30 and left at 10:15.\nThe train at 10:40 was late.\nWe were home by 12:05.\n",
        "".join(f"[{n}.0] {sentence}\n" for n, sentence in enumerate(SENTENCES, 1)),
        "".join(f"({1800 + 10 * n}s) {sentence}\n" for n, sentence in enumerate(SENTENCES)),
        "".join(f"{2 * n}.5-{2 * n + 2}.0 kg: {sentence}\n" for n, sentence in enumerate(SENTENCES)),
    ],
    ids=["verses", "citations", "agenda", "show notes", "prose", "sections", "decades", "weights"],
)
def test_other_times_are_not_stamps(text):
    assert fhmm.segment(text, n_segments=1)[0].start_time is None


def test_the_fields_of_a_header_are_no_speakers():
    header = "Classifier: Bread\n" * 4 + "Requires: flour\n" * 3 + "Classifier: Stars\nRequires: dark\n"
    assert fhmm.segment(header + CONTROL.text, n_segments=1)[0].speakers == ()
