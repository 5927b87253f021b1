"""Timed lines of speech, from any format, to one text with its times and speakers."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from fhmm._text.layout import Cue, Layout, Turn

# "Ana Lima: ", "[SPEAKER_01]: " or "Speaker 2: ". Whether it is a name depends on the whole file.
_LABEL = re.compile(r"\[?([^\s:：\[\]][^:：\[\]]{0,79})\]?(?::(?: |$)|：)")
# Meeting software also shows whatever people typed, such as "Lima, Ana (she/her) | Acme", or a telephone number.
_PLAIN_NAME = re.compile(r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’()/-]{1,30}){0,3}")
# Broadcast captions mark a new speaker with chevrons, subtitles with a dash.
_CHANGE = re.compile(r">>+ ?|[-–—](?: |(?=[^\W\d]))")
_UNSPACED = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


class Line(NamedTuple):
    """Words with single spaces between them, and when they were shown, in seconds."""

    start_time: float
    end_time: float
    text: str
    speaker: str | None = None


def assemble(lines: Sequence[Line]) -> tuple[str, Layout]:
    """Join lines with spaces, and turns with line ends. Speakers' names move from the text to the layout."""
    names = _names(lines)
    pieces: list[str] = []
    cues: list[Cue] = []
    turns: list[Turn] = []
    size = 0
    speaker: str | None = None
    new_turn = False
    for start_time, end_time, text, named in lines:
        if change := _CHANGE.match(text):
            text = text[change.end() :]
        if (label := _LABEL.match(text)) and label[1] in names:
            text, named = text[label.end() :], named or label[1]
        if (named and named != speaker) or (change and not named):
            speaker, new_turn = named or "", True
        if not text:
            continue
        if pieces:
            unspaced = _UNSPACED.match(pieces[-1][-1]) and _UNSPACED.match(text)
            pieces.append("\n" if new_turn else "" if unspaced else " ")
            size += len(pieces[-1])
        if new_turn:
            turns.append(Turn(size, speaker or ""))
        times = float(start_time), float(max(start_time, end_time))
        if not cues or cues[-1][1:] != times:
            cues.append(Cue(size, *times))
        pieces.append(text)
        size += len(text)
        new_turn = False
    return "".join(pieces), Layout(paragraph_starts=(), turns=tuple(turns), cues=tuple(cues))


def _names(lines: Sequence[Line]) -> set[str]:
    """Return the labels that name speakers, so that a lone "Remember: " stays in the text."""
    labels = Counter(
        label[1]
        for line in lines
        if line.speaker is None and (label := _LABEL.match(line.text.lstrip(">-–— ")))
    )  # fmt: skip
    n_cues = len({line.start_time for line in lines})
    capitalised = {label for label in labels if not any(word.isalpha() and word.islower() for word in label.split())}
    plain = set(filter(_PLAIN_NAME.fullmatch, labels))
    possible = {label for label in labels if label in plain or label in capitalised or labels[label] > 1}
    if sum(labels[label] for label in possible) >= max(2, 0.8 * n_cues):  # meeting software labels every cue
        return possible
    names = {label for label in capitalised & plain if label.isupper() or labels[label] > 1}
    return names if len(names) > 1 else set()
