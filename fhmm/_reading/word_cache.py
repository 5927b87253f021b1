"""What has been worked out about the words met so far, so that a word costs one look-up however many clues ask.

Threads share a glossary without a lock. A word's row never changes, a fact is written before it is marked as known,
and two threads that work out the same fact write the same value.
"""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import scanner, units
from fhmm._text.analyzer import Analyzer

# A glossary that is full is replaced by an empty one, which bounds the memory of a long-lived process.
CAPACITY, _MAX_CHARACTERS = 1 << 18, 1 << 22

Facts = NDArray[Any]


class _Column(NamedTuple):
    owner: "weakref.ref[Any]"
    known: NDArray[np.bool_]
    values: Facts


class _Table:
    """Numbered words, with a column of facts for each owner that has asked."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.words = capacity, scanner.Lexicon()
        self.columns: dict[int, _Column] = {}

    def rows(self, words: list[str]) -> NDArray[np.intp]:
        rows = np.empty(len(words), np.int32)
        self.words.add(words, rows)
        return rows.astype(np.intp)


class Listed(NamedTuple):
    """Where some words are in a glossary."""

    table: _Table
    rows: NDArray[np.intp]

    def facts(self, owner: object, work_out: Callable[[list[int]], Facts]) -> Facts:
        """Return a value for each word. ``work_out`` gets the places of those that ``owner`` has not met."""
        table, rows = self
        column = table.columns.get(id(owner))
        if column is None or column.owner() is not owner:
            values = work_out(list(range(len(rows))))
            column = _Column(weakref.ref(owner), np.zeros(table.capacity, bool), np.empty(table.capacity, values.dtype))
            column.values[rows], column.known[rows] = values, True
            living = {key: other for key, other in table.columns.items() if other.owner() is not None}
            table.columns = living | {id(owner): column}
            return values
        known = column.known.take(rows)
        if np.count_nonzero(known) < len(rows):
            places = (~known).nonzero()[0]
            new = rows[places]
            column.values[new], column.known[new] = work_out(places.tolist()), True
        return column.values.take(rows)

    def only(self, places: NDArray[np.int32]) -> "Listed":
        return Listed(self.table, self.rows.take(places))


class Analysis(NamedTuple):
    """A text's distinct spellings, analysed."""

    folded: list[str]
    terms: NDArray[np.int32]  # for each spelling, its index in stems, or -1
    stems: list[str]
    listed_spellings: Listed
    listed_stems: Listed


class _Glossary:
    def __init__(self, capacity: int) -> None:
        self.spellings, self.stems, self.n_characters = _Table(capacity), _Table(capacity), 0
        self.folded, self.stem_words = np.empty(capacity, object), np.empty(capacity, object)

    def analyse(self, analyzer: Analyzer, spellings: list[str]) -> Analysis | None:
        """Return ``None`` if there is no room for the spellings."""
        listed = Listed(self.spellings, self.spellings.rows(spellings))
        if len(self.spellings.words) > self.spellings.capacity:
            return None

        def stem_rows(places: list[int]) -> NDArray[np.int32]:
            new = [spellings[place] for place in places]
            folded, terms = analyzer.analyse_once(new)
            self.n_characters += sum(map(len, new))
            self.folded[listed.rows[places]] = _objects(folded)
            stems = [term for term in terms if term is not None]
            rows = self.stems.rows(stems)
            self.stem_words[rows] = _objects(stems)
            result = np.full(len(new), -1, np.int32)
            result[[term is not None for term in terms]] = rows
            return result

        used, terms = renumbered(listed.facts(_Glossary, stem_rows))
        stems = Listed(self.stems, used.astype(np.intp))
        folded = self.folded.take(listed.rows).tolist()
        return Analysis(folded, terms, self.stem_words.take(stems.rows).tolist(), listed, stems)


@lru_cache(maxsize=8)
def _holder(analyzer: Analyzer) -> list[_Glossary]:
    return [_Glossary(CAPACITY)]


def analyse(analyzer: Analyzer, spellings: list[str]) -> Analysis:
    """Fold and stem a text's distinct spellings. Stems are numbered in order of first use."""
    holder = _holder(analyzer)
    is_shared = 2 * len(spellings) <= CAPACITY
    while True:
        glossary = holder[0] if is_shared else _Glossary(len(spellings))
        analysis = glossary.analyse(analyzer, spellings)
        if is_shared and (analysis is None or glossary.n_characters > _MAX_CHARACTERS):
            holder[0] = _Glossary(CAPACITY)
        if analysis is not None:
            return analysis


def renumbered(ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the ids in order of first use, and the same sequence numbered by them. A negative id becomes -1."""
    used, numbers = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    return used[: units.renumber(ids, np.zeros(2 << len(ids).bit_length(), np.int32), used, numbers)], numbers


def _objects(words: list[str]) -> Facts:
    return np.fromiter(words, object, len(words))
