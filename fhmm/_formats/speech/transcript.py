"""Timed lines of speech, from any format, to one text with its times and speakers."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from fhmm._document import Document
from fhmm._formats.input_file import InputFile
from fhmm._formats.speech.timing import Line
from fhmm._patterns import lazy
from fhmm._text.layout import Cue, Layout, Turn

# "Ana Lima: ", "[SPEAKER_01]: " or "Speaker 2: ". Whether it is a name depends on the whole file.
_LABEL = lazy(r"\[?([^\s:：\[\]][^:：\[\]]{0,79})\]?(?::(?: |$)|：)")
# Meeting software also shows whatever people typed, such as "Lima, Ana (she/her) | Acme", or a telephone number.
_PLAIN_NAME = lazy(r"[^\W\d_][\w.'’-]{0,30}(?: [\w.'’()/-]{1,30}){0,3}")
_NUMBERED_SPEAKER = lazy(r"[(\[](speaker[ _]?(?:\d{1,3}|\?))[)\]]:? ?", re.IGNORECASE)
# Broadcast captions mark a new speaker with chevrons, subtitles with a dash.
_CHANGE = lazy(r">>+ ?|[-–—](?: |(?=[^\W\d]))")
_NO_PAUSE_SECONDS = 0.05
_UNSPACED = lazy(r"[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


def transcript(lines: Sequence[Line], file: InputFile) -> Document:
    """Return the document that lines in order of time make."""
    text, layout = _assemble(list(_by_speaker(_whole_words(lines))))
    if not text:
        file.warn("holds no speech.")
    return file.document(text, layout)


def _whole_words(lines: Sequence[Line]) -> Sequence[Line]:
    """Join pieces of words. Whisper starts each word with a space, so a line without one goes on with the last."""
    texts = [line.text for line in lines if line.text.strip()]
    are_tokens = all(len(text.split()) == 1 for text in texts)
    if sum(text[0] == " " for text in texts) <= len(texts) * (0.2 if are_tokens else 0.5):
        return lines
    words: list[list[Line]] = []
    for line in filter(lambda line: line.text, lines):
        if words and _touch(before := words[-1][-1], line) and (are_tokens or _may_split_a_word(before, line)):
            words[-1].append(line)
        else:
            words.append([line])
    return [
        pieces[0]._replace(text="".join(piece.text for piece in pieces), end_time=pieces[-1].end_time)
        for pieces in words
    ]


def _touch(before: Line, line: Line) -> bool:
    return before.speaker == line.speaker and not before.text[-1].isspace() and not line.text[0].isspace()


def _may_split_a_word(before: Line, line: Line) -> bool:
    """A longer line may also have lost its space when someone edited it."""
    starts_word = line.text[0].isupper() or (before.text[-1] in ".!?," and line.text[0].isalpha())
    return not starts_word and abs(line.start_time - before.end_time) < _NO_PAUSE_SECONDS


def _by_speaker(lines: Sequence[Line]) -> Iterator[Line]:
    """Leave single spaces between words, and act on whisper.cpp's marks for speakers."""
    for line in lines:
        for number, part in enumerate(line.text.split("[SPEAKER_TURN]")):
            text, speaker = " ".join(part.split()), line.speaker
            if numbered := _NUMBERED_SPEAKER.match(text):
                text, speaker = text[numbered.end() :], speaker or numbered[1]
            yield Line(line.start_time, line.end_time, f">> {text}" if number else text, speaker)


def _assemble(lines: Sequence[Line]) -> tuple[str, Layout]:
    """Join lines with spaces, and turns with line ends. Speakers' names move from the text to the layout."""
    names = _names(lines)
    pieces: list[str] = []
    cues: list[Cue] = []
    turns: list[Turn] = []
    size = 0
    speaker: str | None = None
    new_turn = False
    for start_time, end_time, text, named, _ in lines:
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
        if not math.isnan(start_time) and (not cues or cues[-1][1:] != times):
            cues.append(Cue(size, *times))
        pieces.append(text)
        size += len(text)
        new_turn = False
    return "".join(pieces), Layout(paragraph_starts=(), turns=tuple(turns), cues=tuple(cues), extracted=True)


def _names(lines: Sequence[Line]) -> set[str]:
    """Return the labels that name speakers, so that a lone "Remember: " stays in the text."""
    labels = Counter(
        label[1]
        for line in lines
        if line.speaker is None and (label := _LABEL.match(line.text.lstrip(">-–— ")))
    )  # fmt: skip
    n_cues = len({line.start_time for line in lines if line.text})
    capitalised = {label for label in labels if not any(word.isalpha() and word.islower() for word in label.split())}
    plain = set(filter(_PLAIN_NAME.fullmatch, labels))
    possible = {label for label in labels if label in plain or label in capitalised or labels[label] > 1}
    if sum(labels[label] for label in possible) >= max(2, 0.8 * n_cues):  # meeting software labels every cue
        return possible
    names = {label for label in capitalised & plain if label.isupper() or labels[label] > 1}
    return names if len(names) > 1 else set()
