"""Many documents as flat arrays."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._archive import PathLike
from fhmm._corpus import storage
from fhmm._corpus.batches import Batch, joined, read_texts, read_tokens, text_groups, token_groups
from fhmm._corpus.counting import FrequencyLimits, TermCounter
from fhmm._corpus.matrix import count_matrix
from fhmm._corpus.token_ids import checked_ids
from fhmm._corpus.vocabulary import STOP_ID, Vocabulary
from fhmm._document import Document
from fhmm._kernels import tally
from fhmm._text.analyzer import Analyzer
from fhmm._text.tokens import Tokenizer

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Corpus:
    """Documents as one array of term ids, with every word in its place.

    Make one with :meth:`from_texts`, :meth:`from_tokens`, :meth:`from_token_ids` or :meth:`open`. Its length is the
    number of documents. The arrays are read-only.

    ``corpus[:1200]``, ``corpus[indices]`` and ``corpus[mask]`` are corpora of some of the documents, with the same
    vocabulary. A plain slice shares the arrays, on disk too; any other choice is copied into memory.

    Attributes
    ----------
    ids : ndarray of int32, shape (n_tokens,)
        Each word's term. A stop word is -1 and a word outside the vocabulary -2; neither carries evidence.
    offsets : ndarray of int64, shape (n_documents + 1,)
        Document ``d`` is ``ids[offsets[d]:offsets[d + 1]]``.
    gap_kinds : ndarray of uint8, shape (n_tokens,)
        What precedes each word: 0 a space, 1 the end of a sentence, 2 the start of a paragraph or document.
    vocabulary : Vocabulary
        What the ids stand for.
    """

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]
    gap_kinds: NDArray[np.uint8]
    vocabulary: Vocabulary
    _place: storage.Place | None

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("Make a corpus with Corpus.from_texts, from_tokens, from_token_ids or open.")

    @classmethod
    def _of(
        cls,
        ids: NDArray[np.int32],
        offsets: NDArray[np.int64],
        gap_kinds: NDArray[np.uint8],
        vocabulary: Vocabulary,
        place: storage.Place | None = None,
    ) -> "Corpus":
        """Wrap contiguous arrays that are known to be valid."""
        corpus = cls.__new__(cls)
        for name, array in (("ids", ids), ("offsets", offsets), ("gap_kinds", gap_kinds)):
            view = vars(corpus)[name] = array.view()
            view.flags.writeable = False
        vars(corpus).update(vocabulary=vocabulary, _place=place)
        return corpus

    @classmethod
    def from_texts(
        cls,
        texts: Iterable[str | Document],
        *,
        language: str | None = None,
        stem: bool | None = None,
        lemmas: bool | None = None,
        stop_words: Iterable[str] | None = None,
        extra_stop_words: Iterable[str] | None = None,
        tokenizer: Tokenizer | None = None,
        vocabulary: Vocabulary | None = None,
        min_count: int = 1,
        min_documents: int = 1,
        max_document_share: float = 1.0,
        max_terms: int | None = None,
        path: PathLike | None = None,
    ) -> "Corpus":
        """Find the words, sentences and paragraphs of texts, reading each text once.

        Parameters
        ----------
        texts : iterable of str or Document
            A list, or a generator of any length.
        language : str, default "en"
            A code such as ``"pt"`` or ``"pt-BR"``, or a name such as ``"Portuguese"``.
        stem : bool, default True
            Count the forms of a word as one term, where the language has a Snowball stemmer.
        lemmas : bool, default False
            Use dictionary forms in place of stems. Needs the ``lemmas`` extra.
        stop_words : iterable of str, optional
            The words that carry no evidence. By default, the language's function words, numbers and lone letters.
        extra_stop_words : iterable of str, optional
            Words to drop as well as those, each with its other forms: ``"share"`` drops "shares" too.
        tokenizer : callable, optional
            From a text to its tokens in order: pieces of the text, or ``(start, end)`` pairs.
        vocabulary : Vocabulary, optional
            Use these terms, and treat words as this vocabulary does, in place of building a new one.
        min_count, min_documents : int
            Keep only the terms that occur this often, and in this many documents.
        max_document_share : float
            Keep only the terms that occur in at most this share of the documents.
        max_terms : int, optional
            Keep only this many of the commonest terms.
        path : path, optional
            Write the corpus to this file and map it into memory, so that it may be larger than memory.
        """
        options = {"language": language, "stem": stem, "lemmas": lemmas, "stop_words": stop_words}
        options["extra_stop_words"] = extra_stop_words
        options = {name: value for name, value in options.items() if value is not None}
        limits = FrequencyLimits(min_count, min_documents, max_document_share, max_terms)
        analyzer = _analyzer(vocabulary, limits, options, Analyzer())
        if tokenizer is not None:
            analyzer = _changed(analyzer, {"tokenizer": tokenizer})
        return cls._build(text_groups(texts), read_texts, TermCounter(analyzer, vocabulary), limits, path)

    @classmethod
    def from_tokens(
        cls,
        documents: Iterable[Iterable[str]],
        *,
        stop_words: Iterable[str] | None = None,
        vocabulary: Vocabulary | None = None,
        min_count: int = 1,
        min_documents: int = 1,
        max_document_share: float = 1.0,
        max_terms: int | None = None,
        path: PathLike | None = None,
    ) -> "Corpus":
        """Count tokens of your own, with plain word gaps between them.

        Each token is a term exactly as given: nothing is folded or stemmed, and only ``stop_words`` are dropped.
        With a ``vocabulary``, tokens are treated as that vocabulary treats words. The other parameters are those of
        :meth:`from_texts`.

        Parameters
        ----------
        documents : iterable of iterables of str
            The tokens of each document.
        """
        options = {} if stop_words is None else {"stop_words": stop_words}
        limits = FrequencyLimits(min_count, min_documents, max_document_share, max_terms)
        analyzer = _analyzer(vocabulary, limits, options, Analyzer(stop_words=(), verbatim=True))
        return cls._build(token_groups(documents), read_tokens, TermCounter(analyzer, vocabulary), limits, path)

    @classmethod
    def from_token_ids(
        cls,
        ids: ArrayLike,
        *,
        lengths: ArrayLike | None = None,
        vocabulary_size: int | None = None,
        vocabulary: Vocabulary | None = None,
        gap_kinds: ArrayLike | None = None,
    ) -> "Corpus":
        """Copy words that are already numbered.

        Parameters
        ----------
        ids : array of int, shape (n_tokens,)
            The documents' ids, end to end: from 0 to ``vocabulary_size - 1``, or -1 or -2 for no evidence.
        lengths : array of int, shape (n_documents,), optional
            The number of tokens in each document. By default there is one document.
        vocabulary_size : int, optional
            The number of terms. By default, that of ``vocabulary``, or else one more than the largest id.
        vocabulary : Vocabulary, optional
            What the ids stand for.
        gap_kinds : array of int, shape (n_tokens,), optional
            0, 1 or 2 for the gap before each token. By default, plain word gaps.
        """
        _check_vocabulary(vocabulary)
        batch, vocabulary = checked_ids(ids, lengths, vocabulary_size, vocabulary, gap_kinds)
        return cls._of(*batch, vocabulary)

    @classmethod
    def open(cls, path: PathLike) -> "Corpus":
        """Map a corpus that was written with ``path=``, after checking all of it.

        Raises
        ------
        FormatError
            If the file is damaged, is of another kind, or was written by a newer fhmm.
        """
        batch, vocabulary, place = storage.read(path)
        return cls._of(*batch, vocabulary, place)

    @classmethod
    def _build(
        cls,
        groups: Iterator[Any],
        read: Callable[[Any, Any, Analyzer], Batch],
        counter: TermCounter,
        limits: FrequencyLimits,
        path: PathLike | None,
    ) -> "Corpus":
        if path is not None:
            batch, vocabulary, place = storage.write(path, counter.count(groups, read), lambda: counter.finish(limits))
            return cls._of(*batch, vocabulary, place)
        batches = list(counter.count(groups, read))
        vocabulary, final_ids = counter.finish(limits)
        if final_ids is not None:
            for batch in batches:
                tally.renumber(batch.ids, final_ids)
        return cls._of(*joined(batches), vocabulary)

    @property
    def n_tokens(self) -> int:
        """The number of words, stop words and unknown words included."""
        return len(self.ids)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of documents and of terms, as in :meth:`counts`."""
        return len(self), len(self.vocabulary)

    def counts(self) -> "csr_matrix":
        """Return how often each document has each term: a CSR matrix of shape ``(n_documents, n_terms)``."""
        return count_matrix(self.ids, self.offsets, len(self.vocabulary))

    def _slice(self, first_document: int, last_document: int) -> "Corpus":
        """Return the documents from the first up to, and not including, the last. No token is copied."""
        first, last, _ = slice(first_document, last_document).indices(len(self))
        offsets = self.offsets[first : max(first, last) + 1]
        tokens = slice(offsets[0], offsets[-1])
        place = self._place and self._place.narrowed(first, len(offsets) - 1)
        return self._of(self.ids[tokens], offsets - offsets[0], self.gap_kinds[tokens], self.vocabulary, place)

    def _require_evidence(self) -> None:
        """Raise a ValueError that names the cause, if there is nothing here to fit a model on."""
        blocks = [self.ids[start : start + (1 << 20)] for start in range(0, self.n_tokens, 1 << 20)]
        if any(block.max() >= 0 for block in blocks):
            return
        if not blocks:
            raise ValueError("There is nothing to fit on: the corpus has no words.")
        if all(block.min() == STOP_ID for block in blocks):
            raise ValueError(
                "There is nothing to fit on: no word is left after stop-word filtering. Give texts with content words."
            )
        if len(self.vocabulary):
            raise ValueError("There is nothing to fit on: none of the corpus's words is in its vocabulary.")
        raise ValueError(
            "There is nothing to fit on: no word is left after stop-word filtering and the frequency limits. "
            "Give more text, or loosen min_count, min_documents or max_document_share."
        )

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, documents: slice | ArrayLike) -> "Corpus":
        if isinstance(documents, tuple) and len(documents) == 2 and documents[1] is ...:  # scikit-learn's splitters
            documents = documents[0]
        if isinstance(documents, slice) and documents.step in (None, 1):
            return self._slice(documents.start, documents.stop)
        chosen = _document_numbers(documents, len(self))
        starts, lengths = self.offsets[chosen], self.offsets[chosen + 1] - self.offsets[chosen]
        offsets = np.concatenate([np.zeros(1, np.int64), lengths]).cumsum()
        tokens = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
        return self._of(self.ids[tokens], offsets, self.gap_kinds[tokens], self.vocabulary)

    # Python would otherwise iterate by asking for document 0, 1 and so on.
    __iter__ = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[np.object_]:
        """To NumPy a corpus is one object, not a sequence."""
        return np.fromiter([self], object).reshape(())

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} documents, {self.n_tokens:,} tokens and {len(self.vocabulary):,} terms>"

    def __reduce__(self) -> tuple[Callable[..., "Corpus"], tuple[Any, ...]]:
        if self._place is None:
            return Corpus._of, (self.ids, self.offsets, self.gap_kinds, self.vocabulary)
        return _reopened, (self._place,)


def _reopened(place: storage.Place) -> Corpus:
    batch, vocabulary = storage.read_part(place)
    return Corpus._of(*batch, vocabulary, place)


def _document_numbers(chosen: Any, n_documents: int) -> NDArray[np.intp]:
    """Return the documents that a slice, a list of numbers or a mask stands for, as NumPy would."""
    if not isinstance(chosen, slice):
        key = np.asarray(None if isinstance(chosen, tuple) else chosen)
        if key.ndim != 1 or (key.size and key.dtype.kind not in "biu"):
            raise TypeError(
                f"Choose documents by a slice, a list of numbers or a mask, not {chosen!r:.80}. "
                "One document is corpus[[number]]."
            )
        chosen = key if key.size else key.astype(np.intp)
    return np.arange(n_documents)[chosen]


def _check_vocabulary(vocabulary: object) -> None:
    if vocabulary is not None and not isinstance(vocabulary, Vocabulary):
        raise TypeError(
            f"vocabulary must be a Vocabulary, not a {type(vocabulary).__name__}. "
            "Pass another corpus's .vocabulary, or fhmm.Vocabulary(words)."
        )


def _changed(analyzer: Analyzer, options: dict[str, Any]) -> Analyzer:
    names = ("language", "stem", "lemmas", "stop_words", "tokenizer", "verbatim", "extra_stop_words")
    return Analyzer(**{name: getattr(analyzer, name) for name in names} | options)


def _analyzer(
    vocabulary: Vocabulary | None, limits: FrequencyLimits, options: dict[str, Any], default: Analyzer
) -> Analyzer:
    """Return the analyzer that the options ask for, which must be the vocabulary's if there is one."""
    _check_vocabulary(vocabulary)
    if vocabulary is None:
        return _changed(default, options)
    if limits != FrequencyLimits():
        raise ValueError("Frequency limits shape a new vocabulary; leave them out when you pass vocabulary=.")
    for name, value in options.items():
        if _changed(vocabulary._analyzer, {name: value}) != vocabulary._analyzer:
            raise ValueError(f"{name} differs from what the vocabulary was made with; leave it out.")
    return vocabulary._analyzer
