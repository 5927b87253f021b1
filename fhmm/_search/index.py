"""The public passage index."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from fhmm._archive import PathLike, fingerprint, unchanged
from fhmm._checks import one_of, real_number, whole_number
from fhmm._document import Document, check_many
from fhmm._parallel import map_in_order
from fhmm._search import ranking as models
from fhmm._search.contents import Contents
from fhmm._search.cutting import PassageCutter
from fhmm._search.exact import exact_first
from fhmm._search.passages import Entry, Hit, Origin, Piece, pieces_of
from fhmm._search.postings import Scored
from fhmm._search.query import Query, check_query, look_up
from fhmm._segmentation import Segmentation

if TYPE_CHECKING:
    from fhmm._factor.gap import GaP
    from fhmm._hmm.model import ForgetfulHMM

RANKINGS = ("likelihood", "bm25")
_NUMBERED = re.compile(r"#([0-9]{1,18})")


class PassageIndex:
    """Finds the passages of documents that best answer a query. Its length is the number of passages.

    It holds the passages' text, so it needs no file but its own. Threads may search it at once, but not while another
    changes it.

    Parameters
    ----------
    language : str
        The language of the documents and queries, which decides the stems and the stop words.
    """

    def __init__(self, *, language: str = "en") -> None:
        self._merged = Contents.empty(language)
        # Added but not yet merged, so that adding documents one at a time takes linear time.
        self._pending: dict[str, Entry] = {}
        self._last_number = 0
        # The file that this index updates, and its fingerprint when last read or written.
        self._file: tuple[Path, tuple[int, ...] | None] | None = None

    @classmethod
    def open(cls, path: PathLike) -> Self:
        """Read a file that :meth:`save` or ``fhmm search --index`` wrote. Opening never runs code from it.

        Raises
        ------
        FormatError
            If the file is damaged, is not an index, or comes from a newer fhmm.
        """
        index = cls()
        index._file = Path(path).resolve(), fingerprint(path)
        index._merged = Contents.open(path)
        index._last_number = max(map(_number_in, index.sources), default=0)
        return index

    @property
    def language(self) -> str:
        """The code of the index's language."""
        return self._merged.language

    @property
    def sources(self) -> tuple[str, ...]:
        """The names of the documents, in the order in which they were last added."""
        return tuple(origin.source for origin in self._contents().passages.origins)

    def add(
        self, documents: Iterable[str | Document | Segmentation], *, whole: bool = False, n_jobs: int | None = None
    ) -> Self:
        """Add documents, each in the place of any with the same ``source``. If it fails, nothing is added.

        Parameters
        ----------
        documents : iterable of str, Document or Segmentation
            The bundled model cuts texts into passages, more finely than ``fhmm.segment`` does by default. For another
            model or other options, pass the results of ``segment_many``.
            Those without a source are named ``"#1"``, ``"#2"`` and so on.
        whole : bool
            Make each document one passage.
        n_jobs : int, optional
            Threads for segmenting. ``None`` is one, and -1 all cores.
        """
        check_many("documents", documents)
        if isinstance(documents, Segmentation):
            raise TypeError("documents must be a list or other iterable, not one Segmentation; try [result].")

        def cut(item: str | Document | Segmentation) -> tuple[str | None, list[Piece]]:
            given = item if isinstance(item, Document | Segmentation) else Document(item)
            if isinstance(given, Document) and not whole:
                from fhmm._segmenter.api import segment

                given = PassageCutter(segment).segment(given, language=self.language)
            return None if given.source is None else str(given.source), pieces_of(given, whole=whole)

        entries, last_number = [], self._last_number
        for source, pieces in map_in_order(cut, documents, n_jobs):
            last_number = last_number + 1 if source is None else max(last_number, _number_in(source))
            entries.append((Origin(f"#{last_number}" if source is None else source), pieces))
        for source, count in Counter(origin.source for origin, _ in entries).most_common(1):
            if count > 1:
                warnings.warn(f"{count} documents have the source {source!r}; only the last is kept.", stacklevel=2)
        for entry in entries:
            self._pending.pop(entry[0].source, None)
            self._pending[entry[0].source] = entry
        self._last_number = last_number
        return self

    def remove(self, *sources: str) -> Self:
        """Take documents out, by their names in ``sources``. If one is absent, raise ``KeyError`` and remove none."""
        held, unwanted = self.sources, set(sources)
        if absent := unwanted.difference(held):
            raise KeyError(f"The index has no document with the source {min(absent, key=str)!r}.")
        self._merged = self._merged.updated([source not in unwanted for source in held], [])
        return self

    def smooth(self, model: "GaP | ForgetfulHMM | None", *, n_fits: int = 5) -> Self:
        """Smooth each passage by its mixture of topics, so that it can be found by words that it lacks.

        The index keeps a copy of the model. Passages that are added later get their mixtures from the same topics.

        Parameters
        ----------
        model : GaP, ForgetfulHMM or None
            An unfitted model, such as ``fhmm.GaP(100)``, is fitted on the passages now in the index. A fitted one is
            used as it is, and needs a vocabulary. ``None`` ends the smoothing.
        n_fits : int
            How often to fit an unfitted model, from different seeds. The index averages the fits, which ranks better
            than any one of them. The cost of fitting, of searching and of the file's topics grows in proportion.
        """
        from fhmm._search.topics import Topics

        contents, n_fits = self._contents(), whole_number("n_fits", n_fits)
        topics = None if model is None else Topics.of(model, n_fits, contents.texts(), contents.analyzer)
        self._merged = replace(contents, topics=topics)
        return self

    def search(
        self,
        query: str,
        *,
        n_hits: int = 10,
        ranking: str = "likelihood",
        smoothing: float = models.SMOOTHING,
        topic_weight: float = models.TOPIC_WEIGHT,
    ) -> list[Hit]:
        """Return the best passages, best first.

        A passage qualifies if it has a word of the query or, after :meth:`smooth`, if its topics favour the query.
        Stop words, and words that no passage has, are left out; if that leaves none, a warning says why.

        Parameters
        ----------
        query : str
            Words, in any order. Without one, ``ValueError`` is raised. Passages with an exact match of a phrase in
            quotation marks, or of an identifier such as ``unwrap_or_else``, come before all others.
        n_hits : int
            The most passages to return.
        ranking : {"likelihood", "bm25"}
            The log-likelihood of the query under each passage's smoothed distribution of words; or BM25, which uses
            neither the topics nor the next two settings.
        smoothing : float
            The weight of the Dirichlet prior, in words.
        topic_weight : float
            The share of that prior that comes from the passage's topics, from 0 to 0.99. The rest comes from the
            whole collection, as all of it does before :meth:`smooth`.
        """
        n_hits, ranking = whole_number("n_hits", n_hits), one_of("ranking", ranking, RANKINGS)
        smoothing = real_number("smoothing", smoothing, minimum=1e-9, maximum=1e9)
        topic_weight = real_number("topic_weight", topic_weight, minimum=0, maximum=0.99)
        found = self._look_up(query)
        passages, scores = self._best(found, n_hits, ranking, smoothing, topic_weight)
        if not len(passages):
            warnings.warn(self._remark(found), stacklevel=2)
        return self._contents().passages.hits(passages, scores)

    def save(self, path: PathLike) -> None:
        """Write a file that :meth:`open` reads, in this and later versions. A failure leaves ``path`` as it was.

        Raises
        ------
        FileExistsError
            If the index was opened from ``path``, and something else has since saved a change there.
        """
        contents, target = self._contents(), Path(path).resolve()
        if self._file is None or self._file[0] != target:
            contents.save(path)
            return
        with unchanged(path, self._file[1]):
            contents.save(path)
            self._file = target, fingerprint(path)

    def _look_up(self, query: str) -> Query:
        text, contents = check_query(query), self._contents()
        return look_up(text, contents.analyzer, contents.postings, contents.topics)

    def _best(
        self,
        query: Query,
        n_hits: int,
        ranking: str,
        smoothing: float = models.SMOOTHING,
        topic_weight: float = models.TOPIC_WEIGHT,
    ) -> Scored:
        contents, terms = self._contents(), query.terms
        if not terms:
            scored = np.zeros(0, np.intp), np.zeros(0)
        elif ranking == "bm25":
            scored = models.bm25(terms, contents.postings)
        elif contents.topics is None or not topic_weight:
            scored = models.likelihood(terms, contents.postings, smoothing)
        else:
            scored = models.topic_likelihood(terms, contents.postings, smoothing, contents.topics, topic_weight)
        return models.best(exact_first(scored, query.phrases, contents.folded, n_hits), n_hits)

    def _remark(self, query: Query) -> str:
        return str(query.remark()) if len(self) else "The index has no text to search."

    def _contents(self) -> Contents:
        # Merging twice does no harm, so searches that arrive together need no lock.
        if pending := self._pending:
            merged = self._merged
            stays = [origin.source not in pending for origin in merged.passages.origins]
            self._merged = merged.updated(stays, list(pending.values()))
            self._pending = {}
        return self._merged

    def __len__(self) -> int:
        return len(self._contents().passages)

    def __repr__(self) -> str:
        return f"<PassageIndex of {len(self):,} passages from {len(self.sources):,} documents>"


def _number_in(source: str) -> int:
    numbered = _NUMBERED.fullmatch(source)
    return int(numbered[1]) if numbered else 0
