"""What is known of the spellings met so far, so that a word is stemmed and classified once, not in every text.

Threads share a cache without a lock. A spelling's row never changes, a value is written before it is marked as known,
and two threads that work out the same value write the same.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from fhmm._corpus.vocabulary import UNKNOWN_ID, Vocabulary
from fhmm._kernels import scanner, units
from fhmm._reading.reading import PerSpelling
from fhmm._reading.word_table import fingerprints
from fhmm._text.analyzer import Analyzer

if TYPE_CHECKING:
    from fhmm._kernels.scanner import Spellings

# A table that is full is replaced by an empty one, which bounds the memory of a long-lived process.
CAPACITY, _MAX_CHARACTERS = 1 << 18, 1 << 22
_NOT_YET = -2


class _Table:
    """A row for each spelling, and one for each stem."""

    def __init__(self, capacity: int, analyzer: Analyzer, vocabulary: Vocabulary | None) -> None:
        self.capacity, self.n_characters, self.analyzer = capacity, 0, analyzer
        self.spellings, self.stems = scanner.Spellings(), scanner.Spellings()
        self.stem_row, self.folded_keys = np.full(capacity, _NOT_YET, np.int32), np.empty(capacity, np.uint64)
        # The vocabulary's terms have rows from the start, so any stem that comes later is unknown.
        terms = [] if vocabulary is None else list(vocabulary.terms)
        self.vocabulary_ids = np.full(len(terms) + capacity, -1 if vocabulary is None else UNKNOWN_ID, np.int32)
        self.vocabulary_ids[_added(self.stems, terms)[::-1]] = np.arange(len(terms))[::-1]
        self.stem_keys = np.empty(len(terms) + capacity + 1, np.uint64)
        # For each function of spellings: the rows that it has answered for, and its answers.
        self.columns: WeakKeyDictionary[PerSpelling, tuple[NDArray[np.bool_], NDArray[Any]]] = WeakKeyDictionary()


class CachedWords(NamedTuple):
    """The rows of a text's distinct spellings, and of its distinct stems."""

    table: _Table
    rows: NDArray[np.intp]
    stem_rows: NDArray[np.intp]
    spelling: Callable[[int], str]  # by its place in ``rows``

    def values(self, function: PerSpelling) -> NDArray[Any]:
        """Return ``function(spellings)``, calling it only on those that it has not met."""
        table, rows = self.table, self.rows
        if (column := table.columns.get(function)) is None:
            dtype = function(table.spellings.chosen(rows[:1])).dtype
            column = table.columns[function] = np.zeros(table.capacity, bool), np.empty(table.capacity, dtype)
        known, values = column
        if len(new := rows[~known.take(rows)]):
            values[new], known[new] = function(table.spellings.chosen(new)), True
        return values.take(rows)

    def only(self, forms: NDArray[np.int32], terms: NDArray[np.int32]) -> "CachedWords":
        """Keep these of the spellings and of the stems."""
        return CachedWords(self.table, self.rows[forms], self.stem_rows[terms], lambda n: self.spelling(forms[n]))


class WordCache:
    """An analyzer and a vocabulary, with a memory. A pickled copy starts empty."""

    def __init__(self, analyzer: Analyzer, vocabulary: Vocabulary | None = None) -> None:
        self.analyzer, self.vocabulary, self._table = analyzer, vocabulary, _Table(CAPACITY, analyzer, vocabulary)

    def __reduce__(self) -> tuple[type, tuple[Analyzer, Vocabulary | None]]:
        return WordCache, (self.analyzer, self.vocabulary)

    def look_up(self, spellings: "Spellings") -> tuple[CachedWords, NDArray[np.int32]]:
        """Give a text's distinct spellings and stems their rows. Return each spelling's term too, or -1."""
        table = self._table
        rows = _merged(table.spellings, spellings)
        if len(table.spellings) > table.capacity:
            table = _Table(max(CAPACITY, len(spellings)), self.analyzer, self.vocabulary)
            rows, self._table = _merged(table.spellings, spellings), table
        if len(new := rows[table.stem_row.take(rows) == _NOT_YET]):
            _analyse(table, new)
        if table.capacity > CAPACITY or table.n_characters > _MAX_CHARACTERS:
            self._table = _Table(CAPACITY, self.analyzer, self.vocabulary)
        stem_rows, terms = renumbered(table.stem_row.take(rows))
        return CachedWords(table, rows, stem_rows.astype(np.intp), spellings.spelling), terms


def _analyse(table: _Table, rows: NDArray[np.intp]) -> None:
    spellings = table.spellings.chosen(rows)
    folded, terms = table.analyzer.analyse(spellings)
    stem_rows = _added(table.stems, terms)
    table.n_characters += len("".join(spellings))
    table.folded_keys[rows] = fingerprints(folded)
    table.stem_keys[stem_rows] = fingerprints(terms)  # stop words go to a spare last row
    table.stem_row[rows] = stem_rows


def _added(known: "Spellings", words: list[str] | list[str | None]) -> NDArray[np.intp]:
    rows = np.empty(len(words), np.int32)
    known.add(words, rows)
    return rows.astype(np.intp)


def _merged(known: "Spellings", spellings: "Spellings") -> NDArray[np.intp]:
    rows = np.empty(len(spellings), np.int32)
    known.merge(spellings, rows)
    return rows.astype(np.intp)


def renumbered(ids: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return the ids in order of first use, and the same sequence numbered by them. A negative id becomes -1."""
    used, numbers = np.empty(len(ids), np.int32), np.empty(len(ids), np.int32)
    return used[: units.renumber(ids, np.zeros(2 << len(ids).bit_length(), np.int32), used, numbers)], numbers
