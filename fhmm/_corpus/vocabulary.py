"""The terms that a model knows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._text.analyzer import Analyzer, fold
from fhmm._text.stop_words import stop_words_of
from fhmm._text.tokens import Tokenizer

# The ids of words that carry no evidence.
STOP_ID, UNKNOWN_ID = -1, -2


class Vocabulary:
    """Numbered terms, and the way from a text's words to them.

    A corpus makes its own. Build one yourself to use a topic model that was trained elsewhere. Two vocabularies are
    equal if they have the same terms in the same order and treat words alike.

    Parameters
    ----------
    terms : iterable of str
        The outside model's words, in the order of its columns. Case is ignored in matching them; of two that differ
        only in case, the first is used.
    language : str
        The language of the texts to come.
    stem, lemmas : bool
        Whether the terms are Snowball stems, or lemmas. By default they are whole words.
    tokenizer : callable, optional
        From a text to its tokens, in place of the built-in scanner.

    Attributes
    ----------
    terms : tuple of str
        The stems, lemmas or words; a term's id is its index.
    labels : tuple of str
        A real word for each term: its commonest form in the texts.
    counts, document_counts : ndarray of shape (n_terms,)
        How often each term was seen, and in how many documents. Zero for an outside model's terms.
    n_documents : int
        How many documents were counted.
    """

    terms: tuple[str, ...]
    labels: tuple[str, ...]
    counts: NDArray[np.int64]
    document_counts: NDArray[np.int64]
    n_documents: int
    _analyzer: Analyzer

    def __init__(
        self,
        terms: Iterable[str],
        *,
        language: str = "en",
        stem: bool = False,
        lemmas: bool = False,
        tokenizer: Tokenizer | None = None,
    ) -> None:
        if isinstance(terms, str | Mapping | Set) or not isinstance(terms, Iterable):
            raise TypeError(
                f"terms must be a list of words in the order of their ids, not a {type(terms).__name__}. "
                "For a mapping from words to ids, pass sorted(mapping, key=mapping.get)."
            )
        words = list(terms)
        if not all(isinstance(word, str) for word in words):
            raise TypeError("Every term must be a str.")
        words = list(map(str, words))
        if len(set(words)) < len(words):
            raise ValueError("terms must not hold the same word twice.")
        analyzer = Analyzer(language, stem, lemmas, None, tokenizer)
        folded = [fold(word, analyzer.language) for word in words]
        if None in analyzer.analyse(folded)[1]:  # what the outside model counts is no stop word
            analyzer = Analyzer(language, stem, lemmas, stop_words_of(analyzer.language) - set(folded), tokenizer)
        unseen = np.zeros(len(words), np.int64)
        vars(self).update(vars(self._counted(folded, words, unseen, unseen, 0, analyzer)))

    @classmethod
    def _counted(
        cls,
        terms: Iterable[str],
        labels: Iterable[str],
        counts: NDArray[np.int64],
        document_counts: NDArray[np.int64],
        n_documents: int,
        analyzer: Analyzer,
    ) -> "Vocabulary":
        vocabulary = cls.__new__(cls)
        vocabulary.terms, vocabulary.labels, vocabulary._analyzer = tuple(terms), tuple(labels), analyzer
        vocabulary.counts, vocabulary.document_counts, vocabulary.n_documents = counts, document_counts, n_documents
        counts.flags.writeable = document_counts.flags.writeable = False
        return vocabulary

    @classmethod
    def _numbered(cls, size: int) -> "Vocabulary":
        """Return the vocabulary of ids that stand for no known words: "0", "1" and so on."""
        terms, unseen = tuple(map(str, range(size))), np.zeros(size, np.int64)
        return cls._counted(terms, terms, unseen, unseen, 0, Analyzer(stop_words=(), verbatim=True))

    @cached_property
    def _index(self) -> dict[str | None, int]:
        index: dict[str | None, int] = dict(zip(self.terms[::-1], range(len(self) - 1, -1, -1), strict=True))
        index[None] = STOP_ID
        return index

    def _ids(self, terms: Sequence[str | None]) -> NDArray[np.int32]:
        """Return each term's id: ``UNKNOWN_ID`` if it has none, and ``STOP_ID`` for ``None``."""
        return np.fromiter(map(self._index.get, terms, repeat(UNKNOWN_ID)), np.int32, len(terms))

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __contains__(self, term: object) -> bool:
        return isinstance(term, str) and term in self._index

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vocabulary):
            return NotImplemented
        return self is other or (self._analyzer == other._analyzer and self.terms == other.terms)

    def __hash__(self) -> int:
        return hash((len(self), self.terms[:16]))

    def __repr__(self) -> str:
        return f"<Vocabulary of {len(self):,} terms>"

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_index"}

    def _state(self) -> State:
        return {
            "terms": list(self.terms),
            "labels": list(self.labels),
            "counts": self.counts,
            "document_counts": self.document_counts,
            "n_documents": self.n_documents,
            "analyzer": self._analyzer._state(),
        }

    @classmethod
    def _from_state(cls, state: State) -> "Vocabulary":
        terms, labels = stored_strings(state, "terms"), stored_strings(state, "labels")
        counts = stored_array(state, "counts", np.int64, (len(terms),))
        document_counts = stored_array(state, "document_counts", np.int64, (len(terms),))
        n_documents = state["n_documents"]
        if len(labels) != len(terms):
            raise ValueError("the vocabulary does not have one label for each term")
        if type(n_documents) is not int or not document_counts.max(initial=0) <= n_documents < 2**63:
            raise ValueError("the vocabulary's number of documents is impossible")
        if (document_counts < 0).any() or (counts < document_counts).any():
            raise ValueError("the vocabulary's counts are impossible")
        return cls._counted(
            terms, labels, counts, document_counts, n_documents, Analyzer._from_state(state["analyzer"])
        )
