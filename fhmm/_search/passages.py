"""What an index knows of its passages apart from their words: where each came from, and its text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._document import Document
from fhmm._errors import FormatError
from fhmm._search.citations import CITED, Citation
from fhmm._segmentation import Segmentation

_NO_TIME = -1.0


@dataclass(frozen=True, kw_only=True)
class Hit:
    """A passage that a search found: ``text`` is its document's ``text[start:end]``."""

    #: The name of the document.
    source: str
    start: int
    end: int
    text: str
    #: Higher is better. Scores compare only within one search.
    score: float
    #: Seconds, for captions; otherwise ``None``.
    start_time: float | None = None
    end_time: float | None = None
    #: These five are those of its :class:`Segment`. An index of format 1 has none of them.
    title: str = ""
    headings: tuple[str, ...] = ()
    line: int | None = None
    page: int | None = None
    table_header: str | None = None

    def __post_init__(self) -> None:
        # So that a hit made from a line of JSON equals the original.
        object.__setattr__(self, "headings", tuple(self.headings))


class Origin(NamedTuple):
    """Where a document came from. The command line fills in the last three, to tell which files need reading again."""

    source: str
    #: The file as the user named it, and as a full path.
    name: str = ""
    path: str = ""
    #: A digest of the file and of the options that it was cut with.
    stamp: str = ""


class Piece(NamedTuple):
    """One passage on its way into an index."""

    start: int
    text: str
    start_time: float | None
    end_time: float | None
    citation: Citation


Entry = tuple[Origin, list[Piece]]


def pieces_of(item: Segmentation | Document, *, whole: bool = False) -> list[Piece]:
    """Return the segments of a segmentation, or else the whole text; but none that is only hidden markup."""
    from fhmm._labelling.citation import cite
    from fhmm._labelling.speech import describe

    if not item.text:
        return []
    document = item if isinstance(item, Document) else item._detail.document
    parts: list[dict[str, Any]]
    if isinstance(item, Document) or whole:
        spans = [(0, len(item.text))]
        parts = [{"start": 0, "text": item.text} | describe(document, spans)[0] | cite(document, spans)[0]]
    else:
        parts = list(map(vars, item))
    pieces = []
    for part in parts:
        start, text = part["start"], part["text"]
        hidden = _within(document._layout.hidden, start, start + len(text))
        citation = Citation(hidden=hidden, **{name: part[name] for name in CITED if name in part})
        if not hidden or citation.visible(text).strip():
            pieces.append(Piece(start, text, part.get("start_time"), part.get("end_time"), citation))
    return pieces


def _within(spans: Sequence[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    """Return the parts of the spans that lie between two offsets, counted from the first."""
    inside = spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]
    return tuple((max(first, start) - start, min(last, end) - start) for first, last in inside)


def running_total(sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    """Return the edges of consecutive runs of these sizes, from 0."""
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(sizes, dtype=np.int64)])


def stored_edges(state: State, name: str, n_runs: int | None, total: int) -> NDArray[np.int64]:
    """Return stored edges, if they cut ``total`` things into consecutive runs."""
    edges = stored_array(state, name, np.int64, (None if n_runs is None else n_runs + 1,))
    if not len(edges) or edges[0] != 0 or edges[-1] != total or (edges[1:] < edges[:-1]).any():
        raise ValueError(f"{name} do not rise from 0 to {total}")
    return edges


@dataclass(frozen=True, eq=False)
class Strings:
    """A column of strings, which are decoded only when asked for."""

    edges: NDArray[np.int64]  # (n_strings + 1,) into utf8
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, strings: Iterable[str]) -> "Strings":
        encoded = [string.encode(errors="surrogatepass") for string in strings]
        sizes = np.array(list(map(len, encoded)), np.int64)
        return cls(running_total(sizes), np.frombuffer(b"".join(encoded), np.uint8))

    @classmethod
    def stored(cls, state: State, edges: str, utf8: str, n_strings: int) -> "Strings":
        encoded = stored_array(state, utf8, np.uint8, (None,))
        return cls(stored_edges(state, edges, n_strings, len(encoded)), encoded)

    def updated(self, kept: NDArray[np.bool_], new: "Strings") -> "Strings":
        sizes = np.diff(self.edges)
        return Strings(
            running_total(np.append(sizes[kept], np.diff(new.edges))),
            np.concatenate([self.utf8 if kept.all() else self.utf8[kept.repeat(sizes)], new.utf8]),
        )

    def __getitem__(self, index: int) -> str:
        try:
            return self.utf8[self.edges[index] : self.edges[index + 1]].tobytes().decode(errors="surrogatepass")
        except UnicodeDecodeError:
            # Checked here since decoding every passage would double the time that opening takes.
            raise FormatError("The index file is damaged: a passage is not UTF-8. Build the index again.") from None


@dataclass(frozen=True, eq=False)
class Passages:
    """Columns, so that a large index opens without a Python object for each passage."""

    origins: list[Origin]
    document_edges: NDArray[np.int64]  # (n_documents + 1,) into the passages
    starts: NDArray[np.int64]  # (n_passages,)
    times: NDArray[np.float64]  # (n_passages, 2)
    texts: Strings
    citations: Strings

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Passages":
        pieces = [piece for _, own in entries for piece in own]
        times = [_NO_TIME if time is None else time for piece in pieces for time in (piece.start_time, piece.end_time)]
        return cls(
            [origin for origin, _ in entries],
            running_total(np.array([len(own) for _, own in entries], np.int64)),
            np.array([piece.start for piece in pieces], np.int64),
            np.array(times, np.float64).reshape(-1, 2),
            Strings.of(piece.text for piece in pieces),
            Strings.of(piece.citation.encode() for piece in pieces),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def spread(self, by_document: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return each document's value once for each of its passages."""
        return by_document.repeat(np.diff(self.document_edges))

    def updated(self, kept_documents: NDArray[np.bool_], new: "Passages") -> "Passages":
        """Return the kept documents, followed by the new ones."""
        kept = self.spread(kept_documents)
        return Passages(
            [*compress(self.origins, kept_documents), *new.origins],
            running_total(np.append(np.diff(self.document_edges)[kept_documents], np.diff(new.document_edges))),
            np.concatenate([self.starts[kept], new.starts]),
            np.concatenate([self.times[kept], new.times]),
            self.texts.updated(kept, new.texts),
            self.citations.updated(kept, new.citations),
        )

    def visible_text(self, passage: int) -> str:
        """Return what is searched and shown of a passage."""
        return Citation.decode(self.citations[passage]).visible(self.texts[passage])

    def visible_texts(self) -> Iterator[str]:
        return map(self.visible_text, range(len(self)))

    def origins_of(self, passages: NDArray[np.intp]) -> list[Origin]:
        return [self.origins[after - 1] for after in self.document_edges.searchsorted(passages, "right").tolist()]

    def hits(self, passages: NDArray[np.intp], scores: NDArray[np.float64]) -> list[Hit]:
        columns = passages, self.starts[passages], scores, *self.times[passages].T
        return [
            Hit(
                source=origin.source,
                start=start,
                text=(text := self.texts[passage]),
                end=start + len(text),
                score=score,
                start_time=None if start_time < 0 else start_time,
                end_time=None if end_time < 0 else end_time,
                **Citation.decode(self.citations[passage]).shown(),
            )
            for origin, passage, start, score, start_time, end_time in zip(
                self.origins_of(passages), *(column.tolist() for column in columns), strict=True
            )
        ]

    def _state(self) -> State:
        return {
            "origins": {
                field: [origin[place] for origin in self.origins] for place, field in enumerate(Origin._fields)
            },
            "document_edges": self.document_edges,
            "starts": self.starts,
            "times": self.times,
            "text_edges": self.texts.edges,
            "utf8": self.texts.utf8,
            "citation_edges": self.citations.edges,
            "citations": self.citations.utf8,
        }

    @classmethod
    def _from_state(cls, state: State) -> "Passages":
        columns = [stored_strings(state["origins"], field) for field in Origin._fields]
        origins = list(map(Origin._make, zip(*columns, strict=True)))
        starts = stored_array(state, "starts", np.int64, (None,))
        if (starts < 0).any():
            raise ValueError("a passage starts before its document")
        if "citations" in state:
            citations = Strings.stored(state, "citation_edges", "citations", len(starts))
        else:  # format 1
            citations = Strings(np.zeros(len(starts) + 1, np.int64), np.zeros(0, np.uint8))
        return cls(
            origins,
            stored_edges(state, "document_edges", len(origins), len(starts)),
            starts,
            stored_array(state, "times", np.float64, (len(starts), 2)),
            Strings.stored(state, "text_edges", "utf8", len(starts)),
            citations,
        )
