"""What an index knows of its passages apart from their words: where each came from, and its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._document import Document
from fhmm._errors import FormatError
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
    start_time: float | None = None
    end_time: float | None = None


Entry = tuple[Origin, list[Piece]]


def pieces_of(item: Segmentation | Document, *, whole: bool = False) -> list[Piece]:
    """Return the segments of a segmentation, or else the whole text."""
    if not item.text:
        return []
    if isinstance(item, Document):
        from fhmm._labelling.speech import describe

        spoken = describe(item, [(0, len(item.text))])[0]
        return [Piece(0, item.text, spoken.get("start_time"), spoken.get("end_time"))]
    if whole:
        return [Piece(0, item.text, item[0].start_time, item[-1].end_time)]
    return [Piece(part.start, part.text, part.start_time, part.end_time) for part in item]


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
class Passages:
    """Columns, so that a large index opens without a Python object for each passage."""

    origins: list[Origin]
    document_edges: NDArray[np.int64]  # (n_documents + 1,) into the passages
    starts: NDArray[np.int64]  # (n_passages,)
    times: NDArray[np.float64]  # (n_passages, 2)
    text_edges: NDArray[np.int64]  # (n_passages + 1,) into utf8
    utf8: NDArray[np.uint8]

    @classmethod
    def of(cls, entries: Sequence[Entry]) -> "Passages":
        pieces = [piece for _, own in entries for piece in own]
        texts = [piece.text.encode(errors="surrogatepass") for piece in pieces]
        times = [_NO_TIME if time is None else time for piece in pieces for time in piece[2:]]
        return cls(
            [origin for origin, _ in entries],
            running_total(np.array([len(own) for _, own in entries], np.int64)),
            np.array([piece.start for piece in pieces], np.int64),
            np.array(times, np.float64).reshape(-1, 2),
            running_total(np.array([len(text) for text in texts], np.int64)),
            np.frombuffer(b"".join(texts), np.uint8),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def spread(self, by_document: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Return each document's value once for each of its passages."""
        return by_document.repeat(np.diff(self.document_edges))

    def updated(self, kept_documents: NDArray[np.bool_], new: "Passages") -> "Passages":
        """Return the kept documents, followed by the new ones."""
        kept, sizes = self.spread(kept_documents), np.diff(self.text_edges)
        return Passages(
            [*compress(self.origins, kept_documents), *new.origins],
            running_total(np.append(np.diff(self.document_edges)[kept_documents], np.diff(new.document_edges))),
            np.concatenate([self.starts[kept], new.starts]),
            np.concatenate([self.times[kept], new.times]),
            running_total(np.append(sizes[kept], np.diff(new.text_edges))),
            np.concatenate([self.utf8 if kept.all() else self.utf8[kept.repeat(sizes)], new.utf8]),
        )

    def text(self, passage: int) -> str:
        encoded = self.utf8[self.text_edges[passage] : self.text_edges[passage + 1]]
        try:
            return encoded.tobytes().decode(errors="surrogatepass")
        except UnicodeDecodeError:
            # Checked here since decoding every passage would double the time that opening takes.
            raise FormatError("The index file is damaged: a passage is not UTF-8. Build the index again.") from None

    def hits(self, passages: NDArray[np.intp], scores: NDArray[np.float64]) -> list[Hit]:
        documents = self.document_edges.searchsorted(passages, "right") - 1
        columns = passages, documents, self.starts[passages], scores, *self.times[passages].T
        return [
            Hit(
                source=self.origins[document].source,
                start=start,
                text=(text := self.text(passage)),
                end=start + len(text),
                score=score,
                start_time=None if start_time < 0 else start_time,
                end_time=None if end_time < 0 else end_time,
            )
            for passage, document, start, score, start_time, end_time in zip(
                *(column.tolist() for column in columns), strict=True
            )
        ]

    def _state(self) -> State:
        origins = {field: [origin[place] for origin in self.origins] for place, field in enumerate(Origin._fields)}
        return vars(self) | {"origins": origins}

    @classmethod
    def _from_state(cls, state: State) -> "Passages":
        columns = [stored_strings(state["origins"], field) for field in Origin._fields]
        origins = list(map(Origin._make, zip(*columns, strict=True)))
        starts, utf8 = stored_array(state, "starts", np.int64, (None,)), stored_array(state, "utf8", np.uint8, (None,))
        if (starts < 0).any():
            raise ValueError("a passage starts before its document")
        return cls(
            origins,
            stored_edges(state, "document_edges", len(origins), len(starts)),
            starts,
            stored_array(state, "times", np.float64, (len(starts), 2)),
            stored_edges(state, "text_edges", len(starts), len(utf8)),
            utf8,
        )
