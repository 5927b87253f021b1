"""The times in a plain transcript, with the speakers' names beside them, as meeting and podcast tools set them out."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from fhmm._text.clock import CLOCK, FASTEST_SPEECH, SLOWEST_SPEECH, seconds, speech_rate
from fhmm._text.speakers import is_plain_name

_SECONDS = r"(?:\d\d?h)?(?:\d{1,3}m)?\d{1,6}+(?:\.\d{1,6}+)?s\b|\d{1,6}+\.\d{1,6}+"
_TIME = rf"(?:{CLOCK}|{_SECONDS})"
# Copied from YouTube or Teams, a time comes with its wording for screen readers, often with no space between.
_WORDING = r"(?:\d{1,2} (?:hour|minute|second)s?,? ?){1,3}"
_BRACKETS = r"\[({#<【"
_STAMP = re.compile(
    rf"(?<![\w:.,/])(?:{_WORDING})?(?P<open>[{_BRACKETS}]{{0,2}})"
    rf"(?:(?P<worded>\d{{1,2}}(?::\d\d){{1,2}})\s{{0,2}}{_WORDING}"
    rf"|(?P<start>{_TIME})(?: ?(?P<noon>[AaPp])\.?[Mm]\b\.?)?"
    rf"(?:(?P<to> ?(?:-{{1,2}}>|[-–—]) ?|,|(?<=\.\d{{6}})\t)(?P<end>{_TIME}))?(?:-\d#)?)"
    r"(?P<close>(?:\]\([^\s()]{1,300}\))?[\])}>】]{0,2})"
)
_OPENING = re.compile(rf"[\d{_BRACKETS}](?:(?<=\d)\d*)?")
_MARKUP = " \t*_`@>#•·|–—-"
_LIST_NUMBER = re.compile(r"^ *\d+[.)] ")
_BRACKETED_NAME = re.compile(r"\[([^\[\]]+)\]?")
_NAME_AFTER = re.compile(
    r"[\s*_:|•·–—-]{0,12}+(?:(?P<colon>[^\s:：][^:：\n]{0,59}+)(?::[*_]{0,2}(?=\s)|：)|(?P<bare>[^\n]{1,60}+)(?=\n))"
)
_AFTER_STAMP = re.compile(r"[*_`]{0,2}(?: ?[:|–—-][*_]{0,2}(?=\s))?")
_ENDS_LABEL = re.compile(r"[*_]{0,2}(?::|[ \t]{0,40}(?:\n|\Z)|  |\t| [|–—-] )")
_NAME_IN_CELL = re.compile(r"[ \t|]{0,9}+(?P<colon>[^\n\t|\]]{1,60}+)[\t|\]]")
_CHAT = re.compile(r"From +(.+?)(?: +[Tt]o +.+)?")
_LONGEST_NAME = 80
_FEWEST_STAMPS = 3
_MOST_DISORDER = 0.2
_LEAST_SHARE = 0.3


class Stamp(NamedTuple):
    """The span of a time and any name beside it. The end time is NaN unless it is written too."""

    start: int
    end: int
    start_time: float
    end_time: float
    speaker: str | None
    opens_line: bool
    #: Written with hours, a fraction or an end, as the times of an agenda and the numbers of verses are not.
    is_exact: bool


def find_stamps(text: str) -> list[Stamp]:
    """Return the stamps of a text whose lines end in LF, or none unless they time its speech."""
    stamps = list(_candidates(text))
    for find_name in (_name_after, _name_above):
        named = [find_name(text, stamp) if stamp.opens_line else stamp for stamp in stamps]
        stamps = _believed(stamps, named)
    # A list of chapters, above or below the transcript, has few words for its times.
    edges = [n for n in range(1, len(stamps)) if 2 * stamps[n].start_time < stamps[n - 1].start_time]
    runs = [stamps[first:end] for first, end in pairwise([0, *edges, len(stamps)])]
    rates = [rate_of(text, run) for run in runs]
    if any(rate >= SLOWEST_SPEECH for rate in rates):
        stamps = [stamp for run, rate in zip(runs, rates, strict=True) if not rate < SLOWEST_SPEECH for stamp in run]
    if len(stamps) < (2 if all(stamp.speaker for stamp in stamps) else _FEWEST_STAMPS):
        return []
    if stamps[-1].start - stamps[0].start < _LEAST_SHARE * len(text):
        return []
    rate, first = rate_of(text, stamps), stamps[0]
    is_sure = first.is_exact or first.speaker or first.start_time < 60
    n_backward = sum(after.start_time < now.start_time for now, after in pairwise(stamps))
    if n_backward > _MOST_DISORDER * len(stamps) or not (is_sure or first.opens_line):
        return []
    return stamps if (0 if is_sure else 2 * SLOWEST_SPEECH) < rate <= FASTEST_SPEECH * (4 if is_sure else 1) else []


def rate_of(text: str, stamps: list[Stamp]) -> float:
    """Return the words a second between stamps."""
    return speech_rate(
        (text[now.end : after.start], after.start_time - now.start_time) for now, after in pairwise(stamps)
    )


def _times(text: str) -> Iterator[re.Match[str]]:
    """Do as ``_STAMP.finditer``, but try only where a stamp could open, which is far quicker in prose."""
    at = 0
    while opening := _OPENING.search(text, at):
        if found := _STAMP.match(text, opening.start()):
            yield found
        at = (found or opening).end()


def _candidates(text: str) -> Iterator[Stamp]:
    for found in _times(text):
        clock = found["worded"] or found["start"]
        is_bracketed = bool(found["open"] and (found["close"] or found[0].endswith("#")))
        is_clock = ":" in clock or ";" in clock
        if not is_clock and not _are_seconds(found, is_bracketed):
            continue
        if is_clock and not (is_bracketed or found["end"] or re.match(r"\d+[:;][0-5]\d", clock)):
            continue
        start_time = _time_of_day(clock, found["noon"]) if found["noon"] and is_clock else seconds(clock)
        end_time = seconds(found["end"]) if found["end"] else math.nan
        is_exact = bool(found["end"] or found["worded"]) or not re.fullmatch(r"\d+:\d+", clock)
        if (before := _label_before(text, found, is_exact)) is not None:
            end = (_AFTER_STAMP.match(text, found.end()) or found).end()
            yield Stamp(found.start() - len(before), end, start_time, end_time, _bare(before) or None, True, is_exact)
        elif is_bracketed and (is_clock or (found["end"] or "").endswith("s")):
            yield Stamp(*found.span(), start_time, end_time, None, False, is_exact)


def _are_seconds(time: re.Match[str], is_bracketed: bool) -> bool:
    """Whether a number is a time, and not a section such as [1.2], a quantity such as 1.5-2.0, or the 1960s."""
    if not time["start"].endswith("s"):
        return bool(time["end"]) and (is_bracketed or time["to"].strip(" ") in ("->", "-->", "\t"))
    return bool(re.search("[.hm]", time["start"])) or (
        is_bracketed and not re.fullmatch(r"(1\d|20)\d0s", time["start"])
    )


def _label_before(text: str, time: re.Match[str], is_exact: bool) -> str | None:
    """Return what is on the line before a time, if that is only markup or a name."""
    _, newline, before = text[max(time.start() - _LONGEST_NAME, 0) : time.start()].rpartition("\n")
    if not newline and time.start() > _LONGEST_NAME:
        return None
    if not (name := _bare(before)):
        return before
    ends_label = _ENDS_LABEL.match(text, time.end())
    # Meeting software shows whatever name was typed, but sets it well apart from the time.
    if ends_label and before.endswith(("  ", "\t", "] ")) and name[-1] not in ".?!":
        return before
    return before if is_plain_name(name) and (ends_label or is_exact or time["close"] or ":" in before) else None


def _time_of_day(clock: str, noon: str) -> float:
    time = seconds(clock if clock.count(":") > 1 else f"{clock}:00")
    return time % (12 * 3600) + (12 * 3600 if noon in "Pp" else 0)


def _name_after(text: str, stamp: Stamp) -> Stamp:
    found = _NAME_IN_CELL.match(text, stamp.end)
    if not (found and is_plain_name(_bare(found["colon"]))):
        found = _NAME_AFTER.match(text, stamp.end)
    if found is None or stamp.speaker:
        return stamp
    name = _bare(re.sub(_WORDING, "", found["colon"] or found["bare"]))
    if chat := _CHAT.fullmatch(name):
        name = chat[1]
    return stamp._replace(end=found.end(), speaker=name) if found["colon"] or _is_bare_name(name) else stamp


def _name_above(text: str, stamp: Stamp) -> Stamp:
    above = text[max(stamp.start - _LONGEST_NAME, 0) : stamp.start]
    rest, newline, line = above.rstrip().rpartition("\n")
    if not (newline or stamp.start <= _LONGEST_NAME) or not _is_bare_name(name := _bare(line)) or line.startswith("#"):
        return stamp
    if stamp.speaker not in (None, name):
        return stamp
    # Teams shows a speaker's initials in place of a picture.
    kept = (rest + newline).removesuffix(f"{name[0]}{name.split()[-1][0]}\n")
    return stamp._replace(start=stamp.start - len(above) + len(kept), speaker=name)


def _believed(stamps: list[Stamp], named: list[Stamp]) -> list[Stamp]:
    """Keep the new names if enough stamps have one that recurs: "Okay" is also a short line with a capital."""
    known = {stamp.speaker for stamp in stamps}
    counts = Counter(new.speaker for old, new in zip(stamps, named, strict=True) if new.speaker != old.speaker)
    recurring = sum(count for count in counts.values() if count > 1)
    are_names = recurring >= _LEAST_SHARE * sum(stamp.opens_line for stamp in stamps)
    kept: list[Stamp] = []
    for old, new in zip(stamps, named, strict=True):
        is_name = new.speaker in known or (are_names and (counts[new.speaker] > 1 or is_plain_name(new.speaker or "")))
        kept.append(new if is_name and not (kept and new.start < kept[-1].end) else old)
    return kept


def _is_bare_name(name: str) -> bool:
    return is_plain_name(name) and name[-1] not in ".,"


def _bare(label: str) -> str:
    """Return a name without the markup, brackets and colon around it."""
    name = _LIST_NUMBER.sub("", label).strip(_MARKUP + ":：")
    return bracketed[1].strip() if (bracketed := _BRACKETED_NAME.fullmatch(name)) else name
