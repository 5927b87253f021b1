"""Captions that show the same words in several cues, collapsed to what was said."""

from collections import Counter
from itertools import groupby, pairwise
from typing import NamedTuple

from fhmm._formats.speech.timing import Line

_TOUCHING_SECONDS = 0.25
_FLASH_SECONDS = 0.05
_MOST_CARRIED_LINES = 4
_LONGEST_WORD_SECONDS = 1


class Caption(NamedTuple):
    """One cue, as it is shown."""

    start: float
    end: float
    lines: list[Line]
    #: Grows as styling moves along the same words; 0 without styling.
    highlight: int = 0


def said_once(captions: list[Caption]) -> list[Line]:
    """Return the lines of cues that are in order of time, without the words that are only shown again."""
    # Captions saved from a stream repeat the cue at each join.
    captions = [now for before, now in pairwise([None, *captions]) if now and now != before]
    captions = _without_copies_for_words(_without_highlighting(captions))
    if _is_rolling(captions):
        return _unrolled(captions)
    return [line for caption in captions for line in caption.lines]


def _without_highlighting(captions: list[Caption]) -> list[Caption]:
    """Merge the cues that highlight one word after another. Where the highlight goes back, the line was said again."""
    merged, n_moves = captions[:1], 0
    for now in captions[1:]:
        before = merged[-1]
        if _words(now.lines) == _words(before.lines) and not 0 < now.highlight <= before.highlight:
            n_moves += 0 < before.highlight < now.highlight
            merged[-1] = before._replace(end=now.end, highlight=now.highlight or before.highlight)
        else:
            merged.append(now)
    if not n_moves or 2 * sum(cue.highlight > 0 for cue in merged) < len(merged):
        return captions
    return [cue._replace(lines=[line._replace(end_time=cue.end) for line in cue.lines]) for cue in merged]


def _without_copies_for_words(captions: list[Caption]) -> list[Caption]:
    """Merge the same where the highlight is in capitals or asterisks, or a converter took it out."""
    runs = [list(run) for _, run in groupby(captions, lambda cue: [w.strip("*_").lower() for w in _words(cue.lines)])]
    n_copies = sum(map(len, filter(_has_cue_for_each_word, runs)))
    return list(map(_as_one, runs)) if 2 * n_copies > len(captions) else captions


def _has_cue_for_each_word(run: list[Caption]) -> bool:
    n_words = len(_words(run[0].lines))  # a speaker's name may be one of them
    are_brief = run[-1].end - run[0].start < len(run) * _LONGEST_WORD_SECONDS
    return are_brief and n_words > 2 and len(run) >= max(3, n_words - 1)


def _as_one(copies: list[Caption]) -> Caption:
    """Spell each word as most of the copies do."""
    first, end = copies[0], copies[-1].end
    spellings = (
        Counter(word).most_common(1)[0][0] for word in zip(*(_words(cue.lines) for cue in copies), strict=True)
    )
    lines = [
        line._replace(text=" ".join(next(spellings) for _ in line.text.split()), end_time=end) for line in first.lines
    ]
    return first._replace(end=end, lines=lines)


def _is_rolling(captions: list[Caption]) -> bool:
    """Whether cues keep showing earlier words. Whole cues said twice are no sign of it: people do repeat themselves."""
    n_rolled = 0
    for before, now in pairwise(captions):
        carried = _carried_words(before, now)
        n_rolled += carried > 0 and (carried < len(_words(now.lines)) or _is_flash(now))
    return n_rolled > 0 and n_rolled * 3 >= len(captions)


def _unrolled(captions: list[Caption]) -> list[Line]:
    lines = list(captions[0].lines)
    for before, now in pairwise(captions):
        carried = _carried_words(before, now)
        for line in now.lines:
            words = line.text.split()
            if carried < len(words):
                lines.append(line._replace(text=" ".join(words[carried:])))
            carried = max(0, carried - len(words))
    return lines


def _carried_words(before: Caption, now: Caption) -> int:
    """Count the words at the start of a cue that only show the last lines of the cue before again."""
    words = _words(now.lines)
    touching = now.start - before.end <= _TOUCHING_SECONDS
    counts = [
        len(tail)
        for n_lines in range(_MOST_CARRIED_LINES, 0, -1)
        if (tail := _words(before.lines[-n_lines:])) == words[: len(tail)]
        # After a silence, only whole lines above a new one are carried.
        and (touching or (n_lines < len(now.lines) and tail == _words(now.lines[:n_lines])))
    ]
    if not counts or _is_flash(now):
        return max(counts, default=0)
    # Where the same line was said again, the reading that leaves something new is the right one.
    return next((count for count in counts if count < len(words)), counts[0])


def _is_flash(caption: Caption) -> bool:
    return caption.end - caption.start <= _FLASH_SECONDS


def _words(lines: list[Line]) -> list[str]:
    return [word for line in lines for word in line.text.split()]
