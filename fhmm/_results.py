"""What segmenting finds, as plain data for the writers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, Protocol, overload

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from fhmm._document import Document


@dataclass(frozen=True, kw_only=True)
class Segment:
    """One passage of a text."""

    #: The index of its first character in the whole text.
    start: int
    #: The index just past its last character.
    end: int
    #: The whole text's ``[start:end]``.
    text: str
    #: The model's topic that best fits the passage.
    topic: int
    #: Words of the passage that set it apart, best first.
    keywords: tuple[str, ...]
    #: The probability of a boundary at ``start``; 1 for the first segment.
    confidence: float
    #: When it starts, in seconds; ``None`` for a text without times.
    start_time: float | None = None
    #: When it ends, likewise.
    end_time: float | None = None
    #: The named speakers, in order of first speaking; empty if the text names none.
    speakers: tuple[str, ...] = ()
    #: A short phrase that says what the passage is about, or the heading that opens it.
    title: str = ""
    #: The name that ``topic`` was given, or ``""``.
    topic_name: str = ""
    #: The headings that its body lies under, outermost first.
    headings: tuple[str, ...] = ()
    #: The line of ``start``, from 1; ``None`` where the text is not the file itself, as for HTML or captions.
    line: int | None = None
    #: The page of ``start`` in a PDF, from 1; otherwise ``None``.
    page: int | None = None
    #: The header row of the table inside which it starts; otherwise ``None``.
    table_header: str | None = None


@dataclass(frozen=True, kw_only=True)
class Section(Segment):
    """A :class:`Segment` of an outline."""

    #: Its subsections, whose texts join to its own; empty for a leaf.
    children: tuple["Section", ...] = ()


class NewHeading(NamedTuple):
    """A Markdown heading that a text needs in order to show its outline."""

    offset: int
    level: int
    title: str | None  # None where the text has the words, and lacks only the marks


@dataclass(frozen=True, kw_only=True, repr=False)
class SectionTree(Sequence[Section]):
    """The first level of an outline. ``Outline`` adds the method that writes it out."""

    #: The whole text, which every offset indexes.
    text: str
    #: Where the text came from, if it was read from a file.
    source: str | None = field(compare=False)
    _sections: tuple[Section, ...]
    _new_headings: tuple[NewHeading, ...]

    def __len__(self) -> int:
        return len(self._sections)

    @overload
    def __getitem__(self, index: int) -> Section: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Section]: ...

    def __getitem__(self, index: int | slice) -> Section | Sequence[Section]:
        return self._sections[index]

    def __repr__(self) -> str:
        return f"<Outline of {len(self.text):,} characters, with {len(self):,} sections at the first level>"


class WordDetail(Protocol):
    """The per-word results and the outline, which are costly and so are computed only on request. It pickles."""

    @property
    def document(self) -> "Document": ...

    def spans(self) -> NDArray[np.int64]: ...

    def topics(self) -> NDArray[np.float32]: ...

    def topic_runs(self, word_starts: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.float32]]: ...

    def segment_topics(self, starts: list[int]) -> NDArray[np.float32]: ...

    def top_words(self, topic: int) -> list[str]: ...

    def topic_names(self) -> tuple[str, ...]: ...

    def sections(self, segments: Sequence[Segment]) -> Sequence[Section]: ...


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(Sequence[Segment]):
    """The segments of one text, in order. ``Segmentation`` adds the methods that write them out."""

    #: The whole text, which every offset indexes.
    text: str
    #: Where the text came from, if it was read from a file.
    source: str | None
    #: The share of the content words that the model has never seen, from 0 to 1.
    unknown_share: float
    #: ``(n_gaps,)``: the offset of each place where the text could be cut.
    gap_offsets: NDArray[np.int64]
    #: ``(n_gaps,)``: the probability of a boundary at each of those places.
    gap_probabilities: NDArray[np.float64]
    _segments: tuple[Segment, ...]
    _detail: WordDetail

    @cached_property
    def word_spans(self) -> NDArray[np.int64]:
        """``(n_words, 2)``: where each word starts and ends."""
        return self._detail.spans()

    @cached_property
    def word_topics(self) -> NDArray[np.float32]:
        """``(n_words, n_topics)``: each word's mixture of topics, computed on first use."""
        return self._detail.topics()

    @cached_property
    def segment_topics(self) -> NDArray[np.float32]:
        """``(n_segments, n_topics)``: each segment's mixture of topics, without any overlap; computed on first use."""
        return self._detail.segment_topics([0, *(segment.end for segment in self)][:-1])

    def __len__(self) -> int:
        return len(self._segments)

    @overload
    def __getitem__(self, index: int) -> Segment: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Segment]: ...

    def __getitem__(self, index: int | slice) -> Segment | Sequence[Segment]:
        return self._segments[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Result) and (self.text, self._segments) == (other.text, other._segments)

    def __hash__(self) -> int:
        return hash(self._segments)

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.text):,} characters into {len(self):,} segments>"
