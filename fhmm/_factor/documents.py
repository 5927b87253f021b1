"""A matrix or a corpus, read as shards of counts."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Floats
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.shards import cut
from fhmm._factor.counts import Counts
from fhmm._factor.matrix import checked_matrix
from fhmm._kernels import tally

# Each shard fills a words x topics table of its own, which costs little only if the shard has many entries a word.
_ENTRIES_PER_WORD = 20
# A matrix is in memory however it is cut, so its shards grow up to this while there are enough of them.
_MATRIX_ENTRIES_PER_WORD, _ENOUGH_SHARDS = 80, 16
_LEAST_ENTRIES = 1 << 17
_MOST_ENTRIES = 1 << 23
# Usual for prose, with its stop words and repeats.
_TOKENS_PER_ENTRY = 3
_SAMPLE_SIZE = 400


class Documents(ABC):
    """Documents cut into runs, which depend on the data alone."""

    vocabulary: Vocabulary | None = None
    on_disk = False
    #: Of the results. The kernels work in float32 whatever it is.
    dtype: type[np.floating] = np.float32

    def __init__(self, offsets: NDArray[Any], n_words: int, units_per_entry: int, wanted_size: int = 0) -> None:
        self._offsets = offsets
        self.n_documents, self.n_words = len(offsets) - 1, n_words
        #: A corpus has fewer, if a document repeats a word.
        self.most_entries = int(offsets[-1])
        size = min(max(_ENTRIES_PER_WORD * n_words, _LEAST_ENTRIES, wanted_size), _MOST_ENTRIES)
        self.runs = [slice(*run) for run in cut(offsets, size * units_per_entry)]

    @abstractmethod
    def read(self, run: slice) -> Counts:
        """Return the counts of a run of documents."""

    @abstractmethod
    def arrays(self) -> list[NDArray[Any]]:
        """Return what a checkpoint identifies the data by."""

    @abstractmethod
    def require_evidence(self) -> None:
        """Raise a ValueError if there is nothing to fit on."""

    @abstractmethod
    def _sample(self, start: int, end: int, place: int) -> tuple[NDArray[Any], NDArray[Any]]: ...

    def sample(self, random: np.random.Generator, size: int) -> list[tuple[NDArray[Any], NDArray[Any]]]:
        """Return some words (with repeats) and their counts, from each of ``size`` documents drawn by length."""
        places = random.integers(self._offsets[-1], size=size).astype(self._offsets.dtype)
        after = self._offsets.searchsorted(places, side="right")
        return list(
            map(self._sample, self._offsets[after - 1].tolist(), self._offsets[after].tolist(), places.tolist())
        )

    @cached_property
    def shards(self) -> "Parts":
        return Parts(lambda place: self.read(self.runs[place]), len(self.runs), keep=not self.on_disk)


class Parts(Sequence[Counts]):
    """Shards that are built when first used, on whichever thread uses them, and then kept or not."""

    def __init__(self, build: Callable[[int], Counts], size: int, *, keep: bool) -> None:
        self._build = build
        self._keep = keep
        self._kept: list[Counts | None] = [None] * size

    def __len__(self) -> int:
        return len(self._kept)

    def __getitem__(self, place: Any) -> Any:
        counts = self._kept[place] or self._build(place)
        if self._keep:
            self._kept[place] = counts
        return counts

    def changed(self, change: Callable[[Counts], Counts]) -> "Parts":
        """Return these shards with ``change`` applied to each."""
        return Parts(lambda place: change(self[place]), len(self), keep=self._keep)


def documents_of(given: Any, largest: float) -> Documents:
    """Check a corpus, or a matrix whose values may be ``largest`` at most."""
    return _CorpusDocuments(given) if isinstance(given, Corpus) else _MatrixDocuments(checked_matrix(given, largest))


class _MatrixDocuments(Documents):
    def __init__(self, matrix: Any) -> None:
        wanted_size = min(_MATRIX_ENTRIES_PER_WORD * matrix.shape[1], -(-matrix.nnz // _ENOUGH_SHARDS))
        super().__init__(matrix.indptr, matrix.shape[1], 1, wanted_size)
        self._words, self._values = matrix.indices[: matrix.nnz], matrix.data[: matrix.nnz]
        self.dtype = np.float64 if matrix.dtype == np.float64 else np.float32

    def read(self, run: slice) -> Counts:
        offsets = self._offsets[run.start : run.stop + 1].astype(np.int64)
        entries = slice(offsets[0], offsets[-1])
        values: Floats = np.ascontiguousarray(self._values[entries], np.float32)
        return Counts(offsets - offsets[0], np.ascontiguousarray(self._words[entries], np.int32), values)

    def arrays(self) -> list[NDArray[Any]]:
        return [np.array(self.n_words), self._offsets, self._words, self._values]

    def require_evidence(self) -> None:
        if not any(counts.values.max(initial=0) >= np.finfo(np.float32).tiny for counts in self.shards):
            cause = "every count in X is zero" if self.n_documents else "X has no rows"
            raise ValueError(f"There is nothing to fit on: {cause}.")

    def _sample(self, start: int, end: int, place: int) -> tuple[NDArray[Any], NDArray[Any]]:
        step = -(-(end - start) // _SAMPLE_SIZE)
        entries = slice(start + place % step, end, step)
        return self._words[entries], self._values[entries]


class _CorpusDocuments(Documents):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__(corpus.offsets, len(corpus.vocabulary), _TOKENS_PER_ENTRY)
        self._corpus = corpus
        self.vocabulary = corpus.vocabulary
        self.on_disk = corpus._place is not None

    def read(self, run: slice) -> Counts:
        tokens = self._offsets[run.start : run.stop + 1]
        words, counts = (np.empty(tokens[-1] - tokens[0], np.int32) for _ in range(2))
        offsets, places = np.zeros(len(tokens), np.int64), np.full(self.n_words, -1, np.int64)
        n_entries = tally.count_rows(self._corpus.ids, tokens, places, offsets[1:], words, counts)
        for array in (words, counts):  # gives back the room that was not needed, without a copy
            array.resize(n_entries, refcheck=False)
        return Counts(offsets, words, counts.astype(np.float32))

    def arrays(self) -> list[NDArray[Any]]:
        return [np.array(self.n_words), self._offsets, self._corpus.ids]

    def require_evidence(self) -> None:
        self._corpus._require_evidence()

    def _sample(self, start: int, end: int, place: int) -> tuple[NDArray[Any], NDArray[Any]]:
        ids = self._corpus.ids[max(start, place - _SAMPLE_SIZE) : min(end, place + _SAMPLE_SIZE)]
        words = ids[ids >= 0]
        return words, np.ones(len(words))
