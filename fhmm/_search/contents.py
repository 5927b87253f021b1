"""Everything in an index, as one value that never changes, and its file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from fhmm import _archive
from fhmm._archive import PathLike
from fhmm._config import __version__
from fhmm._search.passages import Entry, Passages
from fhmm._search.postings import Postings
from fhmm._text.analyzer import Analyzer, fold
from fhmm._text.languages import language_code
from fhmm._text.stop_words import stop_words_of

if TYPE_CHECKING:
    from fhmm._search.topics import Topics

KIND, VERSION = "search index", 2


@cache
def analyzer_for(language: str) -> Analyzer:
    """Naming the stop words keeps numbers and lone letters, which people search for: "error 404", "vitamin C"."""
    return Analyzer(language, stop_words=stop_words_of(language))


def _counted_by() -> str:
    import Stemmer

    return f"fhmm {__version__}, PyStemmer {Stemmer.version()}"


@dataclass(frozen=True, eq=False)
class Contents:
    language: str
    passages: Passages
    postings: Postings
    topics: "Topics | None" = None
    #: Whether the words were counted again on opening, so that saving would make the next opening quicker.
    was_recounted: bool = False

    @classmethod
    def empty(cls, language: str) -> "Contents":
        code = language_code(language)
        return cls(code, Passages.of([]), Postings.of([], analyzer_for(code)))

    @property
    def analyzer(self) -> Analyzer:
        return analyzer_for(self.language)

    def texts(self) -> Iterator[str]:
        return self.passages.visible_texts()

    def folded(self, passage: int) -> str:
        return fold(self.passages.visible_text(passage), self.language)

    def updated(self, stays: Sequence[bool], entries: Sequence[Entry]) -> "Contents":
        """Return the documents that stay, followed by new ones."""
        if all(stays) and not entries:
            return self
        kept_documents = np.array(stays, bool)
        kept = self.passages.spread(kept_documents)
        texts = [piece.citation.visible(piece.text) for _, pieces in entries for piece in pieces]
        return Contents(
            self.language,
            self.passages.updated(kept_documents, Passages.of(entries)),
            self.postings.updated(kept, Postings.of(texts, self.analyzer)),
            self.topics and self.topics.updated(kept, texts),
        )

    def save(self, path: PathLike) -> None:
        state = {
            "language": self.language,
            "counted_by": _counted_by(),
            "passages": self.passages._state(),
            "postings": self.postings._state(),
            "topics": self.topics and self.topics._state(),
        }
        # Unpacking would take several times as long as the rest of opening and searching.
        _archive.save(path, KIND, VERSION, state, compress=False)

    @classmethod
    def open(cls, path: PathLike) -> "Contents":
        with _archive.opened(path, KIND, VERSION) as state:
            language, passages = language_code(state["language"]), Passages._from_state(state["passages"])
            topics = None
            if state["topics"] is not None:
                from fhmm._search.topics import Topics

                topics = Topics._from_state(state["topics"], len(passages))
            if state["counted_by"] == _counted_by():
                return cls(language, passages, Postings._from_state(state["postings"], len(passages)), topics)
            # Another release may have split or stemmed words otherwise, and queries would then miss them.
            postings = Postings.of(passages.visible_texts(), analyzer_for(language))
            return cls(language, passages, postings, topics, was_recounted=True)
