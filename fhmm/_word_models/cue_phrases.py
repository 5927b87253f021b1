"""Cue phrases, and finding them beside gaps."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import phrases
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, folded_keys
from fhmm._text.analyzer import fold
from fhmm._text.scan import scan
from fhmm._word_models.tagger import NETWORKS, TAGS

# In the kernel's order. "opens" and "closes" touch the gap. "after" and "before" reach as far as the next gap, but
# at least NEAR words and at most FAR.
PLACES = ("opens", "after", "closes", "before")
NEAR, FAR = 5, 20
CLASSES = tuple(f"<{tag}>" for tag in TAGS)


class Cue(NamedTuple):
    """One feature: a phrase in a place."""

    place: str
    words: tuple[str, ...]  # folded words and class names
    language: str  # the only one where it counts, or "" for all


def parse_phrase(phrase: str) -> tuple[str, ...]:
    """Split a phrase into class names, and words as a text's would be found and folded."""
    if not isinstance(phrase, str):
        raise TypeError(f"A cue phrase must be a string, not {phrase!r}.")
    elements: list[str] = []
    for number, piece in enumerate(re.split(r"(<[^<>]*>)", phrase)):
        if number % 2 == 0:
            words = scan(piece)
            elements += [fold(words.spellings[form], "en") for form in words.forms]
        elif piece.lower() in CLASSES[1:]:
            elements.append(piece.lower())
        else:
            raise ValueError(f"The cue phrase {phrase!r} names {piece!r}; the classes are {', '.join(CLASSES[1:])}.")
    if not elements:
        raise ValueError(f"The cue phrase {phrase!r} has no words.")
    return tuple(elements)


class Matcher:
    """A list of cues, as the tables that the kernel reads."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        symbols = {name: tag for tag, name in enumerate(CLASSES)}
        rules = sorted(
            ([symbols.setdefault(word, len(symbols)) for word in words], PLACES.index(cue.place), column)
            for column, cue in enumerate(cues)
            for words in _as_transcribed(cue.words)
        )
        edges = np.cumsum([0, *(len(elements) for elements, _, _ in rules)])
        table = [(edges[row], edges[row + 1], place, column) for row, (_, place, column) in enumerate(rules)]
        openings = [elements[0] for elements, _, _ in rules]
        self._first_rule = np.searchsorted(openings, np.arange(len(symbols) + 1)).astype(np.int32)
        self._rules = np.array(table, dtype=np.int32).reshape(-1, 4)
        self._elements = np.array([element for elements, _, _ in rules for element in elements], dtype=np.int32)
        self._symbols = WordTable(list(symbols)[len(CLASSES) :], range(len(CLASSES), len(symbols)))
        self._languages = np.array([cue.language for cue in cues], dtype=str)
        self._named_languages = {cue.language for cue in cues} - {""}

    def mark(self, reading: Reading, tags: NDArray[np.uint8]) -> NDArray[np.float32]:
        """Return ``(n_gaps, n_cues)``: 1 where the cue is present."""
        out = np.zeros((len(reading.gaps), len(self._languages)), np.float32)
        symbols = self._symbols.look_up(reading.cached(folded_keys))
        phrases.mark_phrases(
            reading.forms,
            symbols,
            tags,
            reading.gap_kinds,
            reading.gaps,
            self._first_rule,
            self._rules,
            self._elements,
            len(CLASSES),
            out,
        )
        if self._named_languages - {reading.language}:
            out[:, (self._languages != "") & (self._languages != reading.language)] = 0
        return out


def _as_transcribed(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Add the ways to say the phrase with a station spelled out, as in "c. n. n."."""
    if "<station>" not in words:
        return [words]
    at = words.index("<station>")
    return [words, *((*words[:at], *network, *words[at + 1 :]) for network in NETWORKS)]
