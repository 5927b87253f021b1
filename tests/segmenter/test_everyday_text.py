"""Text as people have it: with speakers' labels, plain headings, colons and addresses."""

import io
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

import fhmm

CONTROL = fhmm.read(Path(__file__).parents[1] / "inputs" / "01_clean_control.txt")
SENTENCES = [CONTROL.text[start:end].strip() for start, end in pairwise([*CONTROL.sentence_starts, None])]
NAMES = ("Priya Raman", "Dr. Wei", "SPEAKER_01")


def dialogue(style):
    return "".join(
        style.format(name=NAMES[turn % 3], time=f"{turn:02}:30") + sentence for turn, sentence in enumerate(SENTENCES)
    ).lstrip()


@pytest.mark.parametrize(
    "style",
    ["\n{name}: ", "\r\n\r\n{name}:\r\n", "\n[00:{time}] {name}: ", "\r{name} ({time}): ", "\n\n{name}  {time}\n"],
)
@pytest.mark.parametrize("method", ["maxent", "topic", "word-frequency", "cohesion"])
def test_labels_name_speakers_and_are_no_topic(style, method):
    text = dialogue(style)
    result = fhmm.segment(text, n_segments=2, method=method)
    assert "".join(segment.text for segment in result) == text
    assert len(result.gap_offsets) == len(SENTENCES) - 1
    assert np.isfinite(result.gap_probabilities).all()
    assert len(result.word_topics) == len(fhmm.Document(text).word_spans)
    assert result[0].speakers == NAMES
    assert not {"priya", "raman", "wei", "speaker"} & {word.lower() for part in result for word in part.keywords}
    if method == "maxent":
        assert 0 < result[1].text.index("A telescope gathers") < 30


@pytest.mark.parametrize(
    "labels", [("Note", "Warning"), ("Ana",), ("You will need", "Do as follows"), [f"Item {n}" for n in range(40)]]
)
def test_other_labels_are_no_speakers(labels):
    text = "\n".join(f"{labels[line % len(labels)]}: {sentence}" for line, sentence in enumerate(SENTENCES))
    assert fhmm.segment(text, n_segments=1)[0].speakers == ()


def test_no_cut_follows_a_title_or_a_colon():
    text = "Bread\n\nFlour is cheap. You will need these:\n\nSalt and yeast are enough. Bake it."
    assert [part.text[:5] for part in fhmm.segment(text, n_segments=9)] == ["Bread", "You w", "Bake "]


@pytest.mark.parametrize(
    "heading", ["Looking at the stars", "2. The night sky", "2.1. Stars", "CHAPTER II.", "The night sky\n============="]
)
def test_a_plain_heading_stays_with_its_text(heading):
    text = CONTROL.text.replace("A telescope gathers", f"{heading}\n\nA telescope gathers")
    starts = [segment.start for segment in fhmm.segment(text, n_segments=99)]
    assert text.index(heading) in starts
    assert text.index("A telescope gathers") not in starts


def test_given_sentences_are_all_places_to_cut():
    document = fhmm.Document.from_sentences(["Bread", "You need:", "Salt."], paragraph_starts=[0, 1, 2])
    assert len(fhmm.segment(document, n_segments=3)) == 3


def test_no_cut_falls_inside_an_address():
    text = " ".join(["https://example.org/acme/tidy/actions/workflow/status/main/badge"] * 12)
    assert all(segment.text.startswith("https") for segment in fhmm.segment(text, n_segments=99))


def test_a_title_stays_with_the_first_heading():
    document = fhmm.read(io.BytesIO(b"MY NOTES\n\nBread\n-----\n\nBake it.\n\nStars\n-----\n\nWatch them."))
    assert [part.text[:5] for part in fhmm.segment(document, n_segments=9)] == ["MY NO", "Stars"]


def test_unpunctuated_text_offers_a_cut_in_every_long_stretch(inputs):
    text = " ".join(re.findall(r"\w+", fhmm.read(inputs / "01_clean_control.txt").text.lower() * 3))
    edges = [0, *fhmm.segment(text).gap_offsets, len(text)]
    assert max(len(text[start:end].split()) for start, end in pairwise(edges)) <= 15
