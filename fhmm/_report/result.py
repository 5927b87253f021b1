"""What ``topic_report`` returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike, atomic_write, check_destination


@dataclass(frozen=True, kw_only=True)
class TypicalPassage:
    """A passage that shows what a topic is about."""

    #: The place of its document among the texts, from 0.
    document: int
    #: That document's source, such as a file name or a label of a Series' index.
    source: str | None
    #: The index of its first character in the document.
    start: int
    #: The index just past its last character.
    end: int
    #: The document's ``[start:end]``.
    text: str
    #: The share of its words that are on the topic.
    share: float


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TopicReport:
    """A model's topics in a collection of texts. Every field but the counts has one entry for each topic."""

    #: The number of texts.
    n_documents: int
    #: The number of passages that they were cut into.
    n_passages: int
    #: The name, or ``""``.
    names: tuple[str, ...]
    #: The top words.
    top_words: list[list[str]]
    #: The share of the collection's words, stop words and unknown words left out.
    shares: NDArray[np.float64]
    #: The NPMI :func:`~fhmm.metrics.coherence` of the top words.
    coherence: NDArray[np.float64]
    #: From 0, if the topic's passages are about nothing else, to 1, if it has the same share of every passage.
    catch_all: NDArray[np.float64]
    #: The most typical passages, best first. A topic that is the main one of few passages has few.
    passages: list[list[TypicalPassage]]
    #: ``(n_topics, n_topics)``: how often a passage mainly on the row's topic is followed by one on the column's.
    transitions: NDArray[np.int64]

    def to_html(self, path: PathLike | None = None) -> str:
        """Return a self-contained page, and write it to ``path`` if one is given."""
        from fhmm._report.page import whole_page

        page = whole_page(self)
        if path is not None:
            check_destination(path, "path")
            with atomic_write(path) as file:
                file.write(page.encode())
        return page

    def _repr_html_(self) -> str:
        from fhmm._report.page import notebook_view

        return notebook_view(self)

    def __repr__(self) -> str:
        return f"<TopicReport of {len(self.names):,} topics in {self.n_documents:,} documents>"
