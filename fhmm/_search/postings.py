"""The inverted index: for each term, the passages that have it and how often."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._corpus.corpus import Corpus
from fhmm._search.passages import running_total, stored_edges
from fhmm._text.analyzer import Analyzer

#: Passages, and their scores.
Scored = tuple[NDArray[np.intp], NDArray[np.float64]]


class Occurrences(NamedTuple):
    """Where one term occurs. No passage is named twice."""

    passages: NDArray[np.int32]
    counts: NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Postings:
    """Terms are in sorted order and all occur, so equal passages give equal arrays however they were added."""

    terms: list[str]
    term_edges: NDArray[np.int64]  # (n_terms + 1,) into the next two
    passages: NDArray[np.int32]  # ascending within each term
    counts: NDArray[np.int32]
    lengths: NDArray[np.int32]  # (n_passages,) in counted words

    @classmethod
    def of(cls, texts: Iterable[str], analyzer: Analyzer) -> "Postings":
        corpus = Corpus.from_texts(texts, language=analyzer.language, stop_words=analyzer.stop_words)
        terms = sorted(corpus.vocabulary.terms)
        places = np.argsort(corpus.vocabulary._ids(terms))
        counted = corpus.ids >= 0
        owners = np.arange(len(corpus), dtype=np.int32).repeat(np.diff(corpus.offsets))[counted]
        keys, counts = np.unique(_keys(places[corpus.ids[counted]], owners), return_counts=True)
        return cls._from_keys(terms, keys, counts, np.bincount(owners, minlength=len(corpus)))

    def updated(self, kept: NDArray[np.bool_], new: "Postings") -> "Postings":
        """Return the postings of the kept passages, followed by the new ones."""
        if not kept.any():
            return new
        terms = list(dict.fromkeys(sorted(self.terms + new.terms)))
        places = {term: place for place, term in enumerate(terms)}
        stays = kept[self.passages]
        old_keys = _keys(self._term_column(places)[stays], (kept.cumsum() - 1)[self.passages[stays]])
        keys = np.concatenate([old_keys, _keys(new._term_column(places), new.passages + kept.sum())])
        order = keys.argsort(kind="stable")  # of two sorted runs, so in linear time
        counts = np.concatenate([self.counts[stays], new.counts])[order]
        return self._from_keys(terms, keys[order], counts, np.concatenate([self.lengths[kept], new.lengths]))

    @cached_property
    def n_words(self) -> int:
        return int(self.lengths.sum(dtype=np.int64))

    def find(self, term: str) -> Occurrences:
        """Return where a term occurs, which may be nowhere."""
        if len(term) == 1 and is_ideograph(term):
            return self._find_character(term)
        place = bisect_left(self.terms, term)
        found = place < len(self.terms) and self.terms[place] == term
        run = slice(self.term_edges[place], self.term_edges[place + found])
        return Occurrences(self.passages[run], self.counts[run])

    def _find_character(self, character: str) -> Occurrences:
        """Chinese and Japanese are counted in pairs of characters, but one character can be a word."""
        starting, ending = np.zeros((2, len(self.lengths)), np.int32)
        for place in [place for place, term in enumerate(self.terms) if character in term]:
            run = slice(self.term_edges[place], self.term_edges[place + 1])
            (starting if self.terms[place][0] == character else ending)[self.passages[run]] += self.counts[run]
        counts = np.maximum(starting, ending)
        return Occurrences(np.flatnonzero(counts).astype(np.int32), counts[counts > 0])

    def _term_column(self, places: dict[str, int]) -> NDArray[np.int64]:
        return np.array([places[term] for term in self.terms], np.int64).repeat(np.diff(self.term_edges))

    @classmethod
    def _from_keys(
        cls, terms: list[str], keys: NDArray[np.int64], counts: NDArray[np.integer], lengths: NDArray[np.integer]
    ) -> "Postings":
        sizes = np.diff(keys.searchsorted(np.arange(len(terms) + 1, dtype=np.int64) << 32))
        columns = (column.astype(np.int32) for column in (keys & 0xFFFFFFFF, counts, lengths))
        return cls(list(compress(terms, sizes)), running_total(sizes[sizes > 0]), *columns)

    def _state(self) -> State:
        return {name: getattr(self, name) for name in ("terms", "term_edges", "passages", "counts")}

    @classmethod
    def _from_state(cls, state: State, n_passages: int) -> "Postings":
        terms, passages = stored_strings(state, "terms"), stored_array(state, "passages", np.int32, (None,))
        counts = stored_array(state, "counts", np.int32, (len(passages),))
        term_edges = stored_edges(state, "term_edges", len(terms), len(passages))
        if not all(map(str.__lt__, terms, terms[1:])):
            raise ValueError("the terms are not in order")
        if len(passages) and not (passages.min() >= 0 and passages.max() < n_passages and counts.min() > 0):
            raise ValueError("the counts of the words are impossible")
        if not np.isin(np.flatnonzero(passages[1:] <= passages[:-1]) + 1, term_edges).all():
            raise ValueError("a term's passages are not in order")
        lengths = np.bincount(passages, counts, n_passages)
        if lengths.max(initial=0) >= 2**31:
            raise ValueError("a passage is impossibly long")
        return cls(terms, term_edges, passages, counts, lengths.astype(np.int32))


def is_ideograph(character: str) -> bool:
    return unicodedata.name(character, "").startswith("CJK")


def _keys(terms: NDArray[np.integer], passages: NDArray[np.integer]) -> NDArray[np.int64]:
    """Return numbers that sort by term and then by passage."""
    return terms.astype(np.int64) << 32 | passages
