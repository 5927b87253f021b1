"""A text as every clue sees it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import units

Result = TypeVar("Result")
PerSpelling = Callable[[list[str]], NDArray[Any]]


class Content(NamedTuple):
    """A reading's content words, with the stop words left out."""

    terms: NDArray[np.int32]  # (n_tokens,) index in stems
    starts: NDArray[np.int64]  # (n_gaps + 2,) the first token of each unit, then n_tokens
    counts: NDArray[np.int64]  # (len(stems),)


@dataclass(frozen=True, eq=False)
class Reading:
    """The words of a text, or of one stretch of a long text, and the gaps where it could be cut.

    Words are numbered from 0. Gap ``g`` lies just before word ``gaps[g]``.
    """

    #: The language's two-letter code.
    language: str
    #: The whole text, which ``spans`` index.
    text: str
    #: ``(n_words, 2)``: where each word starts and ends.
    spans: NDArray[np.int64]
    #: ``(n_words,)``: each word's index in ``spellings`` and ``folded``.
    forms: NDArray[np.int32]
    #: The distinct words, as written.
    spellings: list[str]
    #: The same words in lower case and normalised; two spellings may fold alike.
    folded: list[str]
    #: ``(n_words,)``: each word's index in ``stems``, or -1 for a stop word.
    terms: NDArray[np.int32]
    #: The distinct stems (or lemmas) of the content words.
    stems: list[str]
    #: ``(len(stems),)``: each stem's id in the model's vocabulary, or a negative number if it has none.
    vocabulary_ids: NDArray[np.int32]
    #: ``(n_words,)``: what precedes each word: 0 a space, 1 a sentence end, 2 a paragraph break.
    gap_kinds: NDArray[np.uint8]
    #: ``(n_gaps,)``: the word after each gap that could be a boundary, ascending, from 1 to ``n_words - 1``.
    gaps: NDArray[np.int64]
    #: ``(n_gaps,)``: the offset in ``text`` at which each gap would be cut.
    offsets: NDArray[np.int64]
    #: ``(n_gaps,)``: whether a heading follows the gap.
    headings: NDArray[np.bool_]
    #: ``(n_gaps + 1,)``: a number for whoever speaks from each gap to the next, or -1.
    speakers: NDArray[np.int32]
    #: ``(n_gaps,)``: seconds of silence at the gap; 0 for a text without times.
    pauses: NDArray[np.float32]

    @cached_property
    def edges(self) -> NDArray[np.int64]:
        """``(n_gaps + 2,)``: the first word of each *unit*, the words between two gaps; then ``n_words``."""
        edges = np.empty(len(self.gaps) + 2, np.int64)
        edges[0], edges[1:-1], edges[-1] = 0, self.gaps, len(self.forms)
        return edges

    @cached_property
    def content(self) -> Content:
        """The words that are not stop words: their ``terms``, each unit's ``starts`` in those, and stem ``counts``."""
        terms, starts = np.empty(len(self.terms), np.int32), np.empty(len(self.edges), np.int64)
        counts = np.zeros(len(self.vocabulary_ids), np.int64)
        units.keep_content(self.terms, self.edges, terms, starts, counts)
        return Content(terms[: starts[-1]], starts, counts)

    def cached(self, function: "Callable[[Reading], Result]") -> Result:
        """Return ``function(self)``, which is called only once for this reading, however many clues ask."""
        if function not in (results := self._results):
            results[function] = function(self)
        return results[function]

    @cached_property
    def _results(self) -> "dict[Callable[[Reading], Any], Any]":
        return {}

    def per_spelling(self, function: PerSpelling) -> NDArray[Any]:
        """Return ``function(spellings)``: an array with a number for each word, which depends on that word alone.

        The model remembers the numbers for as long as the function lives, and asks it only about new words.
        """
        return function(self.spellings)

    @property
    def _n_spellings(self) -> int:
        return len(self.spellings)

    def _spelling(self, form: int) -> str:
        return self.spellings[form]

    def _folded(self, form: int) -> str:
        return self.folded[form]

    def _with(self, **changes: Any) -> "Reading":
        """Return a copy with other values for some fields, but the same spellings and stems."""
        return replace(self, **changes)

    def _with_fewer(self, forms_kept: NDArray[np.int32], terms_kept: NDArray[np.int32], **changes: Any) -> "Reading":
        """Do as ``_with``, and keep only these spellings and stems."""
        spellings, folded = ([words[form] for form in forms_kept.tolist()] for words in (self.spellings, self.folded))
        stems = [self.stems[term] for term in terms_kept.tolist()]
        return replace(self, spellings=spellings, folded=folded, stems=stems, **changes)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}


# A reading, and whether each of its gaps is a boundary.
Example = tuple[Reading, NDArray[np.bool_]]
