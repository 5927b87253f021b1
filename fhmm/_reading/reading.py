"""A text as every clue sees it."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import units
from fhmm._reading.word_cache import Facts, Listed

Result = TypeVar("Result")


class Content(NamedTuple):
    """A reading's content words, with the stop words left out."""

    terms: NDArray[np.int32]  # (n_tokens,) index in stems
    starts: NDArray[np.int64]  # (n_gaps + 2,) the first token of each stretch between gaps, then n_tokens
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
    #: ``(n_gaps + 1,)``: a number for whoever speaks in each stretch between gaps, or -1.
    speakers: NDArray[np.int32]
    #: ``(n_gaps,)``: seconds of silence at the gap; 0 for a text without times.
    pauses: NDArray[np.float32]

    @cached_property
    def _edges(self) -> NDArray[np.int64]:
        """``(n_gaps + 2,)``: the first word of each *unit*, the stretch between two gaps; then ``n_words``."""
        edges = np.empty(len(self.gaps) + 2, np.int64)
        edges[0], edges[1:-1], edges[-1] = 0, self.gaps, len(self.forms)
        return edges

    @cached_property
    def _content(self) -> Content:
        terms, starts = np.empty(len(self.terms), np.int32), np.empty(len(self._edges), np.int64)
        counts = np.zeros(len(self.stems), np.int64)
        units.keep_content(self.terms, self._edges, terms, starts, counts)
        return Content(terms[: starts[-1]], starts, counts)

    @cached_property
    def _unknown_share(self) -> float:
        terms, _, counts = self._content
        return int(counts.dot(self.vocabulary_ids < 0)) / max(1, len(terms))

    def _shared(self, owner: object, compute: "Callable[[Reading], Result]") -> Result:
        """Return ``compute(self)``, worked out once for each ``owner``, since several clues may ask."""
        memo = vars(self).setdefault("_memo", {})
        if id(owner) not in memo:
            memo[id(owner)] = (owner, compute(self))  # holding the owner keeps its id from being reused
        return memo[id(owner)][1]

    @property
    def _listed(self) -> tuple[Listed, Listed] | None:
        """Where the spellings and the stems are in a glossary. A reading that was made or altered by hand has none."""
        return vars(self).get("_places")

    def _with_listed(self, spellings: Listed, stems: Listed) -> "Reading":
        vars(self)["_places"] = spellings, stems
        return self

    def _by_spelling(self, owner: object, work_out: Callable[[list[str]], Facts], *, folded: bool = False) -> Facts:
        """Return ``work_out(spellings)``, or of ``folded``. A word's value must depend on it and ``owner`` alone."""
        return _facts(self._listed and self._listed[0], self.folded if folded else self.spellings, owner, work_out)

    def _by_stem(self, owner: object, work_out: Callable[[list[str]], Facts]) -> Facts:
        """Return ``work_out(stems)``, on the same terms."""
        return _facts(self._listed and self._listed[1], self.stems, owner, work_out)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


# A reading, and whether each of its gaps is a boundary.
Example = tuple[Reading, NDArray[np.bool_]]


def _facts(listed: Listed | None, words: list[str], owner: object, work_out: Callable[[list[str]], Facts]) -> Facts:
    if listed is None:
        return work_out(words)
    return listed.facts(owner, lambda places: work_out([words[place] for place in places]))
