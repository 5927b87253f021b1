"""Times as transcripts write them, and how fast people speak."""

import math
import re
from collections.abc import Iterable

from fhmm._patterns import lazy

#: 1:05, 01:02:03.500 or 0:0:3.4, or a timecode whose last part counts frames.
CLOCK = r"\d{1,6}+(?:[:;]\d\d?+){1,2}+(?:[.,]\d{1,9}+|[:;]\d{2,3}+)?+"
WORDS_PER_SECOND = 2.5
#: Outside these rates, times are in another unit or are not those of speech.
SLOWEST_SPEECH, FASTEST_SPEECH = 0.25, 12.0
#: No recording's first time is this late.
EARLIEST_TIME_OF_DAY = 5 * 3600

_FRAMES_PER_SECOND = 30
_UNITS = {"h": 3600, "m": 60, "s": 1}
_UNSPACED = lazy(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]{2}")


def seconds(clock: str) -> float:
    """Return the seconds in a `CLOCK`, in a plain number, or in a time such as 1m05s."""
    if clock.endswith("s"):
        return sum(float(number) * _UNITS[unit] for number, unit in re.findall(r"([\d.]+)([hms])", clock))
    parts = clock.replace(",", ".").replace(";", ":").split(":")
    total = 0.0
    for part in parts[:3]:
        total = 60 * total + float(part)
    if len(parts) > 3:
        total += int(parts[3]) / (1000 if len(parts[3]) == 3 else _FRAMES_PER_SECOND)
    return round(total, 6)


def count_words(text: str) -> int:
    """Count words roughly. In a script without spaces, two characters make one."""
    return len(text.split()) + (0 if text.isascii() else len(_UNSPACED.findall(text)))


def speech_rate(stretches: Iterable[tuple[str, float]]) -> float:
    """Return the median words a second of (text, duration) pairs, or NaN if none has both."""
    rates = sorted(
        n_words / duration for text, duration in stretches if duration > 0 and (n_words := count_words(text))
    )
    return rates[len(rates) // 2] if rates else math.nan
