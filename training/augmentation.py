"""One labelled text in the many forms in which it might arrive."""

import re
from typing import NamedTuple

import numpy as np

from fhmm._document import Document
from fhmm._text.layout import Layout, Turn
from training.sources import Text

_PUNCTUATION = re.compile(r"[^\w\s'’]+")
_TRANSCRIBERS_MARKS = re.compile(r"\{\w+\} ?|~~|\[\d[\d:.]+\] ?")
_SPACE_BEFORE_MARK = re.compile(r" (?=[.,?!]|'(?:s|m|re|ve|ll|d|t)\b)")
_FILLERS = re.compile(r"\b(?:[Uu][hm]|[Mm]m-hmm|[Mm]m|[Hh]mm)\b ?,? ?")


class Form(NamedTuple):
    """What a text keeps. The defaults give bare sentences."""

    sentences_given: bool = True
    paragraphs: bool = False
    extra_breaks: float = 0  # the share of the other sentences that also open a paragraph
    headings: bool = False  # as plain lines, with no mark
    speakers: bool = False
    punctuation: bool = True
    case: bool = True
    fillers: bool = True


class Labelled(NamedTuple):
    document: Document
    levels: dict[int, int]  # of each boundary, by its offset
    breaks: list[int]  # the offsets of the paragraphs and turns, whether or not the document shows them


def random_form(is_speech: bool, rng: np.random.Generator) -> Form:
    """Hide paragraph breaks, headings, speakers, case and punctuation at random."""

    def chance(probability: float) -> bool:
        return rng.random() < probability

    punctuation = not chance(0.14)
    one_run = not punctuation and chance(0.45)
    paragraphs = not one_run and chance(0.12 if is_speech else 0.55)
    return Form(
        sentences_given=not one_run and not (punctuation and chance(0.15 if is_speech else 0.35)),
        paragraphs=paragraphs,
        # Some writers, and most news, give nearly every sentence a paragraph.
        extra_breaks=rng.choice([0] * 10 + [0.3, 1]) if paragraphs else 0,
        headings=paragraphs and not is_speech and chance(0.08),
        speakers=is_speech and not one_run and chance(0.8 if paragraphs else 0.3),
        punctuation=punctuation,
        case=not chance(0.04 if punctuation else 0.8),
        fillers=not is_speech or chance(0.5),
    )


def written_as(text: Text, form: Form, rng: np.random.Generator) -> Labelled:
    """Return the text as one document in this form."""
    pieces: list[str] = []
    starts, paragraph_starts, turns, breaks, levels = [], [], [], [], {}
    length, speaker = 0, None

    def add(piece: str, opens_paragraph: bool) -> int:
        nonlocal length
        separator = "" if not pieces else "\n\n" if opens_paragraph else " "
        pieces.append(separator + piece)
        starts.append(length + len(separator))
        length = starts[-1] + len(piece)
        if opens_paragraph:
            paragraph_starts.append(starts[-1])
        return starts[-1]

    for section in text:
        first = len(starts)
        if form.headings and 0 < len(section.heading.strip()) < 80 and rng.random() < 0.9:
            add(section.heading.strip(), True)
        for index, unit in enumerate(section.units):
            if words := _reworded(unit.text, form):
                opens_paragraph = unit.opens_paragraph if index else section.opens_paragraph
                is_break = opens_paragraph or unit.speaker != speaker
                start = add(words, form.paragraphs and (is_break or rng.random() < form.extra_breaks))
                if is_break:
                    breaks.append(start)
                if form.speakers and unit.speaker is not None and (unit.speaker != speaker or not turns):
                    turns.append(Turn(start, unit.speaker))
                speaker = unit.speaker
        if first and len(starts) > first:
            levels[starts[first]] = section.level
    layout = Layout(
        sentence_starts=tuple(starts) if form.sentences_given else None,
        paragraph_starts=tuple(paragraph_starts) if form.sentences_given else None,
        turns=tuple(turns),
    )
    return Labelled(Document._with_layout("".join(pieces), layout), levels, breaks)


def _reworded(words: str, form: Form) -> str:
    if not form.fillers:
        words = _SPACE_BEFORE_MARK.sub("", _FILLERS.sub("", _TRANSCRIBERS_MARKS.sub("", words)))
    if not form.punctuation:
        words = " ".join(_PUNCTUATION.sub(" ", words).split())
    return (words if form.case else words.lower()).strip()
