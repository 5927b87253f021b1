"""The times of a transcript's lines, made sound: in seconds, complete and in order."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from fhmm._formats.input_file import InputFile
from fhmm._text.clock import FASTEST_SPEECH, SLOWEST_SPEECH, WORDS_PER_SECOND, count_words, speech_rate

_LONG_SILENCE = 10


class Line(NamedTuple):
    """Some words and when they were spoken. A time that the file does not give is NaN."""

    start_time: float
    end_time: float
    text: str
    speaker: str | None = None
    #: Where it is in the file, for messages.
    place: str = ""


def in_seconds(lines: list[Line], file: InputFile) -> list[Line]:
    """Take bare numbers for seconds or for milliseconds, whichever gives a human rate of speech."""
    rate = speech_rate((line.text, line.end_time - line.start_time) for line in lines)
    if math.isnan(rate):
        rate = speech_rate((line.text, after.start_time - line.start_time) for line, after in pairwise(lines))
    unit, per_second = ("milliseconds", 1000) if 1000 * rate <= FASTEST_SPEECH else ("seconds", 1)
    if rate * per_second < SLOWEST_SPEECH or rate * per_second > FASTEST_SPEECH:
        file.warn(
            f"has times whose unit is unclear. They were read as {unit}, which makes {60 * rate * per_second:.3g} "
            "words a minute. To settle it, call the start start_ms or start_seconds, or write times like 00:01:02.5."
        )
    return scaled(lines, per_second)


def scaled(lines: list[Line], per_second: int) -> list[Line]:
    """Divide every time."""
    return [Line(start / per_second, end / per_second, *rest) for start, end, *rest in lines]  # type: ignore[arg-type]


def on_one_clock(lines: Sequence[Line], file: InputFile) -> list[Line]:
    """Return the lines in the file's order, each with both times, which run on where the clock restarts."""
    lines = list(lines)
    for index, (line, after) in enumerate(pairwise([*lines, *lines[-1:]])):
        if line.end_time < line.start_time:
            file.warn("ends before it starts. Its time was estimated.", line.place)
            is_late = line.start_time > after.start_time >= line.end_time
            lines[index] = line._replace(start_time=math.nan) if is_late else line._replace(end_time=math.nan)
    return _completed(_run_on(lines, file))


def _run_on(lines: list[Line], file: InputFile) -> list[Line]:
    timed = [line for line in lines if not math.isnan(line.start_time)]
    # Where each line is a whole window of a recogniser, no start is earlier than the last.
    is_stuck = len(timed) > 2 and all(line.start_time == 0 and line.end_time > _LONG_SILENCE for line in timed)
    edges = [n for n in range(1, len(timed)) if is_stuck or timed[n].start_time < timed[n - 1].start_time]
    runs = [timed[first:end] for first, end in pairwise([0, *edges, len(timed)])]
    restarts = {
        id(run[0]): math.ceil(_end(before[-1])) for before, run in pairwise(runs) if is_stuck or _restarts(before, run)
    }
    if not restarts:
        return lines
    moved, offset = [], 0
    for line in lines:
        if id(line) in restarts and not offset:
            file.warn(f"has a clock that restarts, first at {line.place}. The order was kept, and the times run on.")
        offset += restarts.get(id(line), 0)
        moved.append(line._replace(start_time=line.start_time + offset, end_time=line.end_time + offset))
    return moved


def _restarts(before: list[Line], run: list[Line]) -> bool:
    """Whether a run of rising times goes over the time of the run before it again, and is not just out of place."""
    if len(before) < 2 or 2 * run[0].start_time > before[-1].start_time + before[0].start_time:
        return False
    speakers = {line.speaker for line in before}, {line.speaker for line in run}
    if all(len(names) == 1 for names in speakers) and speakers[0] != speakers[1]:  # one track after another
        return False
    again = [line for line in run if line.start_time < _end(before[-1])]
    if len(again) == 1 < len(run) and run[1].start_time - _end(run[0]) > _LONG_SILENCE:  # one stray line
        return False
    starts = [line.start_time for line in before]
    middles = [(line.start_time + _end(line)) / 2 for line in again]
    n_collisions = sum(
        middle >= starts[0] and not middle > before[bisect_right(starts, middle) - 1].end_time for middle in middles
    )
    return 2 * n_collisions > len(again)


def _completed(lines: list[Line]) -> list[Line]:
    """Spread lines without a start over the time between their neighbours. One without an end lasts until the next."""
    done: list[Line] = []
    for is_untimed, group in groupby(lines, key=lambda line: math.isnan(line.start_time)):
        run = list(group)
        if is_untimed:
            start, after = _end(done[-1]) if done else 0.0, len(done) + len(run)
            end = lines[after].start_time if after < len(lines) else start + sum(map(_duration, run))
            start = min(start, max(end, done[-1].start_time)) if done else start
            step = max(end - start, 0) / len(run)
            run = [line._replace(start_time=start + n * step) for n, line in enumerate(run)]
        done += run
    for index, (line, following) in enumerate(pairwise([*done, *done[-1:]])):
        if math.isnan(line.end_time):
            end = following.start_time if following.start_time > line.start_time else _end(line)
            done[index] = line._replace(end_time=end)
    return done


def _end(line: Line) -> float:
    return line.start_time + _duration(line) if math.isnan(line.end_time) else line.end_time


def _duration(line: Line) -> float:
    return count_words(line.text) / WORDS_PER_SECOND
