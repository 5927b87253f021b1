"""One labelled text in the many forms in which it might arrive."""

import re
from typing import NamedTuple

import numpy as np

from fhmm._document import Document
from fhmm._text.layout import Layout, Turn
from training.sources import Text

_PUNCTUATION = re.compile(r"[^\w\s'’]+")
_TRANSCRIBERS_MARKS = re.compile(r"\{\w+\} ?")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,?!]|'(?:s|m|re|ve|ll|d|t)\b)")
_FILLERS = re.compile(r"\b(?:uh|um|mm|hmm|mm-hmm)\b ?,? ?", re.IGNORECASE)


class Labelled(NamedTuple):
    document: Document
    boundaries: list[int]  # offsets


def disguise(text: Text, rng: np.random.Generator, *, plain: bool = False) -> Labelled:
    """Hide paragraph breaks, headings, speakers, case and punctuation at random; ``plain`` gives bare sentences."""
    is_speech = text[0].units[0].speaker is not None
    chance = (lambda _: False) if plain else (lambda probability: rng.random() < probability)
    unpunctuated, tidied = chance(0.2), chance(0.5)
    lower_case = chance(0.8 if unpunctuated else 0.07)
    one_run = unpunctuated and chance(0.35)
    sentences_given = not one_run and (unpunctuated or not chance(0.15 if is_speech else 0.5))
    paragraphs = not one_run and chance(0.1 if is_speech else 0.35)
    # Some writers, and most news, give nearly every sentence a paragraph.
    extra_breaks = rng.choice([0, 0, 0, 0, 0.3, 1]) if paragraphs and not is_speech else float(paragraphs)
    headings = paragraphs and not is_speech and bool(text[0].heading) and chance(0.3)
    headings_marked = headings and chance(0.5)
    speakers = is_speech and not one_run and not chance(0.35)

    pieces: list[str] = []
    starts, paragraph_starts, heading_spans, turns, boundaries = [], [], [], [], []
    length = 0

    def add(piece: str, opens_paragraph: bool) -> int:
        nonlocal length
        separator = "" if not pieces else "\n\n" if opens_paragraph else " "
        pieces.append(separator + piece)
        start = length + len(separator)
        length = start + len(piece)
        starts.append(start)
        if opens_paragraph:
            paragraph_starts.append(start)
        return start

    for section in text:
        first = len(starts)
        if headings and 0 < len(section.heading.strip()) < 80 and not chance(0.1):
            heading_spans.append((add(section.heading.strip(), True), length))
        for unit in section.units:
            words = unit.text
            if tidied:
                words = _SPACE_BEFORE_MARK.sub("", _FILLERS.sub("", _TRANSCRIBERS_MARKS.sub("", words)))
            if unpunctuated:
                words = _PUNCTUATION.sub(" ", words)
            if words := " ".join((words.lower() if lower_case else words).split()):
                start = add(words, paragraphs and (unit.opens_paragraph or rng.random() < extra_breaks))
                if speakers and unit.speaker is not None:
                    turns.append(Turn(start, unit.speaker))
        if first and len(starts) > first:
            boundaries.append(starts[first])
    layout = Layout(
        sentence_starts=tuple(starts) if sentences_given else None,
        paragraph_starts=tuple(paragraph_starts) if sentences_given else None,
        headings=tuple(heading_spans) if headings_marked else (),
        turns=tuple(turns),
    )
    return Labelled(Document._with_layout("".join(pieces), layout), boundaries)
