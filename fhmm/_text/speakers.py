"""Speakers in a plain transcript, whose turns start like "Ana Lima: " or with a line like "Ana Lima  12:40"."""

import re
from collections import Counter
from itertools import pairwise

from fhmm._patterns import lazy
from fhmm._text.layout import with_line_feeds

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?[\])]?"
_NAME = r"[^\W\d_a-z][\w.'’-]{0,30}+(?:,? (?!\d+:\d)[\w.'’()/|-]{1,30}+){0,4}?"
_LABEL = lazy(
    rf"\n[ \t]{{0,8}}(?P<label>(?:{_TIME}[ \t]{{1,8}})?(?:\*\*|\[)?(?P<name>{_NAME})(?:\*\*|\])?"
    rf"(?:(?: {_TIME})?(?::(?:\*\*)?(?=\s)|：)|[ \t]{{1,8}}{_TIME}(?=[ \t]*[\r\n])"
    r"|(?:(?<=Speaker \w)|(?<=Speaker \w[\]*])|(?<=Speaker \w\*\*))(?=[ \t]*[\r\n])))"
)
# These label the parts of a manual, a letter or a record.
_FIELDS = frozenset(
    """args author caution cc chapter date day default description error example examples fig figure from hint id
    important input name note notes output parameters part raises re returns section see source status step subject
    summary table tip title to todo type usage version warning""".split()  # noqa: SIM905
)
_OPENING = 4000  # characters in which two turns must start, so that other texts are passed over at once
_FEWEST_TURNS = 6
_LEAST_SHARE, _LEAST_CHANGES = 0.4, 0.1
_LONGEST_MEAN_TURN = 1500


def find_speakers(text: str) -> list[tuple[int, int, str]]:
    """Return each label's start, end and name, or none unless two or more speakers take turns throughout the text."""
    opening = with_line_feeds(text[:_OPENING])
    if "\n" not in opening or not any(sign in opening for sign in (":", "：", "Speaker")) or len(_labels(opening)) < 2:
        return []
    text = with_line_feeds(text)
    labels = _labels(text)
    counts = Counter(name for _, _, name in labels)
    recurring = [count for count in counts.values() if count > 1]
    if len(recurring) < 2 or sum(recurring) < max(_FEWEST_TURNS, 0.8 * len(labels), len(text) / _LONGEST_MEAN_TURN):
        return []
    # The fields of a header or a glossary recur too, but they stand together and do not take turns.
    n_changes = sum(now[2] != after[2] and counts[after[2]] > 1 for now, after in pairwise(labels))
    spreads = labels[-1][0] - labels[0][0] >= _LEAST_SHARE * len(text)
    return labels if spreads and n_changes >= max(_FEWEST_TURNS // 2, _LEAST_CHANGES * len(labels)) else []


def is_plain_name(label: str) -> bool:
    """Whether this is a few words with capitals, as a name is."""
    return bool(re.fullmatch(_NAME, label)) and _is_name(label)


def _labels(text: str) -> list[tuple[int, int, str]]:
    return [
        (found.start("label") - 1, found.end() - 1, found["name"])
        for found in _LABEL.finditer("\n" + text)
        if _is_name(found["name"])
    ]


def _is_name(label: str) -> bool:
    words = label.split()
    return words[0].lower() not in _FIELDS and not (words[-1].isalpha() and words[-1].islower())
