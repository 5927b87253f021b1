"""What is known of the spellings met so far, so that a word is stemmed and classified once, not in every text.

Threads share a cache without a lock. A spelling's row never changes, a value is written before it is marked as known,
and two threads that work out the same value write the same.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fhmm._corpus.vocabulary import Vocabulary
from fhmm._kernels import scanner, units
from fhmm._text.analyzer import Analyzer

if TYPE_CHECKING:
    from fhmm._kernels.scanner import Spellings

# A table that is full is replaced by an empty one, which bounds the memory of a long-lived process.
CAPACITY, _MAX_CHARACTERS = 1 << 18, 1 << 22
_NOT_YET = -2

PerSpelling = Callable[[list[str]], NDArray[Any]]


class _Table:
    """A row for each spelling, and one for each stem."""

    def __init__(self, capacity: int) -> None:
        self.capacity, self.n_characters = capacity, 0
        self.spelling_rows, self.stem_rows = scanner.Spellings(), scanner.Spellings()
        self.folded, self.stem_row = np.empty(capacity, object), np.full(capacity, _NOT_YET, np.int32)
        self.stems, self.vocabulary_ids = np.empty(capacity, object), np.full(capacity, -1, np.int32)
        # For each function of spellings: the rows that it has answered for, and its answers.
        self.columns: WeakKeyDictionary[PerSpelling, tuple[NDArray[np.bool_], NDArray[Any]]] = WeakKeyDictionary()


class CachedSpellings(NamedTuple):
    """Some spellings, and their rows in a cache."""

    spellings: list[str]
    table: _Table
    rows: NDArray[np.intp]

    def values(self, function: PerSpelling) -> NDArray[Any]:
        """Return ``function(spellings)``, calling it only on those that it has not met."""
        spellings, table, rows = self
        if function not in table.columns:
            dtype = function(spellings[:1]).dtype
            table.columns[function] = np.zeros(table.capacity, bool), np.empty(table.capacity, dtype)
        known, values = table.columns[function]
        if len(new := (~known.take(rows)).nonzero()[0]):
            values[rows[new]], known[rows[new]] = function(chosen(spellings, new)), True
        return values.take(rows)


class WordCache:
    """An analyzer and a vocabulary, with a memory. A pickled copy starts empty."""

    def __init__(self, analyzer: Analyzer, vocabulary: Vocabulary | None = None) -> None:
        self.analyzer, self.vocabulary, self._table = analyzer, vocabulary, _Table(CAPACITY)

    def __reduce__(self) -> tuple[type, tuple[Analyzer, Vocabulary | None]]:
        return WordCache, (self.analyzer, self.vocabulary)

    def look_up(self, spellings: list[str]) -> CachedSpellings:
        """Give each of a text's distinct spellings a row, with its folded form and its stem."""
        table = self._table
        rows = _rows(table.spelling_rows, spellings)
        if len(table.spelling_rows) > table.capacity:
            table = _Table(max(CAPACITY, len(spellings)))
            rows, self._table = _rows(table.spelling_rows, spellings), table
        if len(new := (table.stem_row.take(rows) == _NOT_YET).nonzero()[0]):
            self._analyse(chosen(spellings, new), table, rows[new])
        if table.capacity > CAPACITY or table.n_characters > _MAX_CHARACTERS:
            self._table = _Table(CAPACITY)
        return CachedSpellings(spellings, table, rows)

    def _analyse(self, spellings: list[str], table: _Table, rows: NDArray[np.intp]) -> None:
        folded, terms = self.analyzer.analyse(spellings)
        stems = [term for term in terms if term is not None]
        stem_rows = _rows(table.stem_rows, stems)
        table.n_characters += sum(map(len, spellings))
        table.folded[rows], table.stems[stem_rows] = np.fromiter(folded, object), np.fromiter(stems, object)
        if self.vocabulary is not None:
            table.vocabulary_ids[stem_rows] = self.vocabulary._ids(stems)
        stem_row = np.full(len(spellings), -1, np.int32)
        stem_row[[term is not None for term in terms]] = stem_rows
        table.stem_row[rows] = stem_row


def _rows(numbered: "Spellings", words: list[str]) -> NDArray[np.intp]:
    rows = np.empty(len(words), np.int32)
    numbered.add(words, rows)
    return rows.astype(np.intp)


def chosen(words: list[str], places: NDArray[np.integer]) -> list[str]:
    """Return the words at these places."""
    return [words[place] for place in places.tolist()]


def renumbered(ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the ids in order of first use, and the same sequence numbered by them. A negative id becomes -1."""
    used, numbers = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    return used[: units.renumber(ids, np.zeros(2 << len(ids).bit_length(), np.int32), used, numbers)], numbers
