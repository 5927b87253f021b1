"""Headings, front matter and lead-ins may add cuts or move them up, but never hide them."""

import io
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pytest

import fhmm
from fhmm._decoding.forbidden_gaps import moved_up
from fhmm._text.layout import NO_LAYOUT, Layout
from fhmm._text.plain_headings import with_plain_headings
from tests.segmenter.stories import cuts_of

PARAGRAPHS = fhmm.read(Path(__file__).parents[1] / "inputs" / "front_matter.md").text.strip().split("\n\n")[2:]
# Bees, bicycles, mortgages, the night sky and soup.
STORIES = ["\n\n".join(PARAGRAPHS[first : first + 3]) for first in range(0, 15, 3)]
BARE = "\n\n".join(STORIES)


@pytest.fixture(scope="module")
def segmenter():
    return fhmm.load()


def markdown(text):
    return fhmm.read(io.BytesIO(text.encode()), format="markdown")


def openings(result):
    return [segment.text[:20] for segment in result][1:]


def probability_at(result, words):
    return result.gap_probabilities[result.gap_offsets.tolist().index(result.text.index(words))]


@pytest.mark.parametrize("read", [markdown, str])
def test_a_title_and_a_closing_heading_hide_no_cut(segmenter, read):
    bare = openings(segmenter.segment(BARE))
    found = openings(segmenter.segment(read(f"# Community hour\n\n{BARE}\n\n## Sources\n\nThe parish newsletter.")))
    assert len(bare) >= 3
    assert set(found) >= {*bare, "## Sources\n\nThe pari"}


def test_front_matter_and_a_title_change_no_probability(segmenter):
    front, title = "---\ntitle: Community hour\ntags: bees, soup\n---", "# Community hour"
    text = f"{front}\n\n{title}\n\n{BARE}"
    heading = (text.index(title), text.index(title) + len(title))
    layout = Layout(headings=(heading,), blocks=((0, len(front)),), hidden=((0, len(front)),))
    found, bare = segmenter.segment(fhmm.Document._with_layout(text, layout)), segmenter.segment(BARE)
    assert (found.gap_offsets - text.index(BARE)).tolist() == bare.gap_offsets.tolist()
    assert found.gap_probabilities == pytest.approx(bare.gap_probabilities, abs=0.02)
    assert openings(found) == openings(bare)


@pytest.mark.parametrize("line", ["Chapter {}\n\n", "CHAPTER {}.\r\n\r\n", "Chapter {}\n", "Chapter {}: Notes\n\n"])
def test_each_chapter_line_starts_a_segment(segmenter, line):
    chapters = [f"{line.format(number)}{story}\n\n" for number, story in enumerate(STORIES, 1)]
    assert cuts_of(segmenter.segment("".join(chapters))) == list(accumulate(map(len, chapters[:-1])))
    assert cuts_of(segmenter.stream(chapters)) == list(accumulate(map(len, chapters[:-1])))


@pytest.mark.parametrize("lead_in", ["Here is the next report:", "Dr. Wei writes as follows:", "Report 7"])
@pytest.mark.parametrize("method", ["maxent", "cohesion"])
def test_a_cut_after_a_lead_in_moves_up(segmenter, lead_in, method):
    found = segmenter.segment("\n\n".join(f"{lead_in}\n\n{story}" for story in STORIES), method=method)
    bare = segmenter.segment(BARE, method=method)
    assert len(bare) >= 3
    assert [part.text.replace(f"{lead_in}\n\n", "") for part in found] == [part.text for part in bare]
    assert not any(segment.text.rstrip().endswith(":") for segment in found)


@pytest.mark.parametrize(
    "line", ["**Chapter 7**", "Capítulo 7", "Story #7", "News item 7 of 9", "chapter 7", "--- Day Seven ---", "[7]"]
)
def test_a_numbered_label_in_any_wording_hides_no_cut(segmenter, line):
    found = segmenter.segment("\n\n".join(f"{line}\n\n{story}" for story in STORIES))
    assert [part.text.replace(f"{line}\n\n", "") for part in found] == [part.text for part in segmenter.segment(BARE)]


def test_a_lead_in_at_the_end_of_a_paragraph_takes_the_cut_too(segmenter):
    found = segmenter.segment(" Here is the next report:\n\n".join(STORIES))
    assert len(found) >= 0.85 * len(segmenter.segment(BARE))
    assert any(segment.text.startswith("Here is") for segment in found)


def test_a_heading_under_a_lead_in_keeps_its_cut(segmenter):
    assert "## Bicycles\n\nThe nex" in openings(
        segmenter.segment(f"{STORIES[0]}\n\nTo come:\n\n## Bicycles\n\n{STORIES[1]}")
    )


def test_a_forbidden_gap_gives_its_probability_to_the_allowed_one_before_it():
    probabilities = np.array([0.5, 0.1, 0.2, 0.3, 0.05, 0.7, 0.6])
    allowed = np.array([False, True, False, False, True, True, False])
    assert moved_up(probabilities, allowed) == pytest.approx([0.6, 0.05, 1])


def test_a_minor_heading_is_weaker_evidence_than_a_major_one(segmenter):
    def probability(level, others):
        levels = [*others[:2], level, *others[2:]]
        parts = [STORIES[0], PARAGRAPHS[3], PARAGRAPHS[4], *STORIES[2:]]
        headed = [
            f"{'#' * level} Item {number}\n\n{part}"
            for number, (level, part) in enumerate(zip(levels, parts, strict=True))
        ]
        return probability_at(segmenter.segment("\n\n".join(headed)), headed[2])

    others = [2, 2, 3, 3, 2]
    assert probability(2, others) > 0.9 > probability(3, others) > probability(4, others)
    # Only the order of the levels counts, and a title outranks nothing.
    assert probability(3, [1, 3, 4, 4, 3]) == pytest.approx(probability(2, others))


@pytest.mark.parametrize(
    "text", ["# Title\n\n", "# One\n\n## Two\n\n", "Bread.\n\n# End\n\n", "# A\n\nBread.\n\n# B\n\n# C\n\nStars."]
)
def test_headings_with_little_or_nothing_between_them(segmenter, text):
    found = segmenter.segment(text, n_segments=9)
    assert [segment.text for segment in found] == [text[a:b] for a, b in pairwise([0, *cuts_of(found), len(text)])]
    assert len(found) == 1 + ("Stars" in text)


@pytest.mark.parametrize(
    ("lines", "levels"),
    [
        ("Part One\n\nChapter Twenty-two\n\n2.1 Method", [1, 2, 3]),
        ("## Method", [2]),
        ("1. Fees\n\n1.1 Late fees\n\n2. Secrets", [2, 3, 2]),
        ("1.1 Late fees\n\n1. Pay\n\n2. Wait", [3]),
        ("1. Pay\n\n2. Wait", []),
        ("CHAPTER XII. The Storm", [2]),
        ("Chapter 3 explains the rest.", []),
        ("Part of it was lost", []),
        ("2.5 Litres of water are enough.", []),
        ("# a comment\nprint(1)", []),
        ("```\n\n# a comment\n\n```", []),
        ("\n\n".join(f"Chapter {number}" for number in range(1, 6)), []),
    ],
)
def test_which_plain_lines_are_headings(lines, levels):
    text = f"Before.\n\n{lines}\n\nAfter."
    layout = with_plain_headings(text, NO_LAYOUT)
    assert list(layout.heading_levels) == levels
    assert [text[start:end] for start, end in layout.headings] == lines.split("\n\n")[: len(levels)]


def test_a_model_file_remembers_whether_it_weighs_headings(segmenter, tmp_path):
    released = fhmm.load(Path(__file__).with_name("version-1.fhmm"))
    assert released._model.maxent.weighs_headings
    for flag in (True, False):
        released._model = replace(released._model, maxent=replace(released._model.maxent, weighs_headings=flag))
        released.save(tmp_path / "again.fhmm")
        assert fhmm.load(tmp_path / "again.fhmm")._model.maxent.weighs_headings is flag
