"""Turn batches of spellings into term ids, in memory that depends only on how many distinct words there are."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import real_number, whole_number
from fhmm._corpus.batches import Batch
from fhmm._corpus.vocabulary import STOP_ID, UNKNOWN_ID, Vocabulary
from fhmm._kernels import scanner, tally
from fhmm._progress import report
from fhmm._text.analyzer import Analyzer

# Numbers and codes never stop coming, so the table of spellings starts afresh at this size.
_MAX_SPELLINGS = 1_000_000
_BLOCK = 50_000


@dataclass(frozen=True)
class FrequencyLimits:
    """Which terms a vocabulary keeps."""

    min_count: int = 1
    min_documents: int = 1
    max_document_share: float = 1.0
    max_terms: int | None = None

    def __post_init__(self) -> None:
        whole_number("min_count", self.min_count)
        whole_number("min_documents", self.min_documents)
        real_number("max_document_share", self.max_document_share, minimum=0, maximum=1)
        if self.max_terms is not None:
            whole_number("max_terms", self.max_terms)

    def keep(self, counts: NDArray[np.int64], documents: NDArray[np.int64], n_documents: int) -> NDArray[np.intp]:
        """Return the terms within the limits, commonest first."""
        common_enough = (counts >= self.min_count) & (documents >= self.min_documents)
        kept = np.flatnonzero(common_enough & (documents / max(n_documents, 1) <= self.max_document_share))
        return kept[np.argsort(-counts[kept], kind="stable")][: self.max_terms]


def _with_room(array: NDArray[Any], length: int) -> NDArray[Any]:
    if length <= len(array):
        return array
    larger = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    larger[: len(array)] = array
    return larger


class TermCounter:
    """Numbers terms in order of first use, or by a given vocabulary, and counts them."""

    def __init__(self, analyzer: Analyzer, vocabulary: Vocabulary | None) -> None:
        self.analyzer, self.given = analyzer, vocabulary
        self.n_documents = 0
        self.term_ids: dict[str | None, int] = {None: STOP_ID}
        self.term_documents = np.zeros((len(vocabulary or ()) + 2, 2), np.int64)
        self.counts = np.zeros(0, np.int64)
        self.label_counts = np.zeros(0, np.int64)
        self.labels = np.zeros(0, object)
        self._start_lexicon()

    def _start_lexicon(self) -> None:
        self.numbered = scanner.Spellings()
        self.folded: list[str] = []
        self.form_terms = np.zeros(0, np.int32)
        self.form_counts = np.zeros(0, np.int64)

    def count(self, groups: Iterable[Any], read: Callable[[Any, Any, Analyzer], Batch]) -> Iterator[Batch]:
        """Yield each group of documents as term ids, which ``finish`` may then renumber."""
        for group in groups:
            batch = read(group, self.numbered, self.analyzer)
            spellings = self.numbered.chosen(np.arange(len(self.folded), len(self.numbered)))
            for start in range(0, len(spellings), _BLOCK):
                self._learn(spellings[start : start + _BLOCK])
            tally.count_terms(
                batch.ids, batch.offsets, self.n_documents, self.form_terms, self.form_counts, self.term_documents
            )
            self.n_documents += len(group)
            if len(self.numbered) > _MAX_SPELLINGS:
                self._settle_forms()
            report("Reading documents", self.n_documents)
            yield batch

    def _learn(self, spellings: list[str]) -> None:
        folded, terms = self.analyzer.analyse(spellings)
        first = len(self.folded)
        self.folded += folded
        self.form_terms = _with_room(self.form_terms, len(self.folded))
        self.form_counts = _with_room(self.form_counts, len(self.folded))
        if self.given is not None:
            self.form_terms[first : len(self.folded)] = self.given._ids(terms)
            return
        ids = self.term_ids
        self.form_terms[first : len(self.folded)] = [ids.setdefault(term, len(ids) - 1) for term in terms]
        self.term_documents = _with_room(self.term_documents, len(ids) + 1)

    def _settle_forms(self) -> None:
        """Add the spellings' counts to their terms', keep each term's commonest form, and forget the spellings."""
        if self.given is None:
            n_terms = len(self.term_ids) - 1
            self.counts, self.labels = _with_room(self.counts, n_terms), _with_room(self.labels, n_terms)
            self.label_counts = _with_room(self.label_counts, n_terms)
            forms = np.flatnonzero(self.form_terms[: len(self.folded)] >= 0)
            terms, counts = self.form_terms[forms], self.form_counts[forms]
            np.add.at(self.counts, terms, counts)
            np.maximum.at(self.label_counts, terms, counts)
            best = forms[counts == self.label_counts[terms]]
            first = np.full(n_terms, len(self.folded))
            np.minimum.at(first, self.form_terms[best], best)
            named = np.flatnonzero(first < len(self.folded))
            self.labels[named] = np.fromiter(map(self.folded.__getitem__, first[named].tolist()), object, len(named))
        self._start_lexicon()

    def finish(self, limits: FrequencyLimits) -> tuple[Vocabulary, NDArray[np.int32] | None]:
        """Return the vocabulary and, unless it was given, the table with which to ``tally.renumber`` the ids."""
        if self.given is not None:
            return self.given, None
        self._settle_forms()
        terms = np.fromiter(self.term_ids, object, len(self.term_ids))[1:]
        counts, documents = self.counts[: len(terms)], self.term_documents[2 : len(terms) + 2, 0]
        kept = limits.keep(counts, documents, self.n_documents)
        final_ids = np.full(len(terms) + 2, UNKNOWN_ID, np.int32)
        final_ids[kept + 2], final_ids[STOP_ID + 2] = np.arange(len(kept)), STOP_ID
        labels = [self.analyzer.bare(label) if "'" in label else label for label in self.labels[kept].tolist()]
        vocabulary = Vocabulary._counted(
            terms[kept].tolist(), labels, counts[kept], documents[kept], self.n_documents, self.analyzer
        )
        return vocabulary, final_ids
