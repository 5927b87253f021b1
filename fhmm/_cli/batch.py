"""Many inputs in one run: a bad one is reported by name, the rest go on in order, and the exit status tells."""

import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fhmm._cli import console
from fhmm._progress import report

if TYPE_CHECKING:
    from fhmm._document import Document
    from fhmm._segmentation import Segmentation
    from fhmm._text.sources import Source

Result = TypeVar("Result")


class Batch:
    """The inputs of a command. ``-``, or no name at all, is standard input."""

    def __init__(
        self,
        sources: Sequence[str],
        *,
        output: str | None = None,
        checkpoint: str | None = None,
        input_format: str | None = None,
        encoding: str | None = None,
        text_column: str | None = None,
        id_column: str | None = None,
    ) -> None:
        self._sources = sources or ["-"]
        if "-" in self._sources and (sys.stdin is None or (not sources and sys.stdin.isatty())):
            raise click.UsageError("Give a file or a folder, or pipe text in.")
        # Last time's result may lie in a folder that is being read.
        self._own = {Path(name).resolve() for name in (output, checkpoint) if name and Path(name).exists()}
        self._format, self.encoding, self._columns = input_format, encoding, (text_column, id_column)
        self.n_documents = self.n_failures = 0
        self._told: set[str] = set()

    def files(self) -> Iterator["Source"]:
        """Yield the files that the names, folders and patterns stand for."""
        from fhmm._formats.folders import find_files

        for file in find_files(sys.stdin.buffer if source == "-" else source for source in self._sources):
            if isinstance(file, OSError):
                self.fail(file)
            elif not (self._own and isinstance(file, str | os.PathLike) and Path(file).resolve() in self._own):
                yield file

    def documents(self) -> Iterator["Document"]:
        """Yield the documents that can be read."""
        from fhmm._formats.columns import Columns
        from fhmm._formats.read import read_files

        for document in read_files(self.files(), self._format, self.encoding, Columns(*self._columns), self.fail):
            self.n_documents += 1
            yield document

    def segmented(self, segmenter: Any, *, n_jobs: int, client: Any = None, **options: Any) -> Iterator["Segmentation"]:
        """Yield the results for the documents that can be read and segmented."""
        documents = self.documents()
        unanswered: deque[Document] = deque()
        workers = {"n_jobs": n_jobs} | ({} if client is None else {"client": client})

        def handed_out() -> Iterator["Document"]:
            for document in documents:
                unanswered.append(document)
                yield document

        while True:
            try:
                for result in segmenter.segment_many(handed_out(), **workers, **options):
                    unanswered.popleft()
                    yield result
                    report("Segmenting documents", self.n_documents - len(unanswered))
                return
            except ValueError:
                # One of the documents in flight is at fault. Taking them singly shows which, and saves the others.
                n_failures = self.n_failures
                yield from self._singly(segmenter, unanswered, options)
                unanswered.clear()
                if self.n_failures == n_failures:
                    raise

    def unless_all_failed(self, results: Iterator[Result]) -> Iterator[Result]:
        """Return the results, or end the command if nothing could be read, so that an earlier output file stays."""
        for first in results:
            return chain([first], results)
        self.finish()
        return results

    def fail(self, problem: Exception, source: str | None = None) -> None:
        """Report an input that is left out. Give a document's ``source``, and the same advice is not given twice."""
        self.n_failures += 1
        message = console.describe(problem)
        if source is None:
            console.error(message)
            return
        cause = message.removeprefix(f"{source} ")
        named = f"{source}: {cause}" if cause == message else message
        advice = cause.partition(". ")[2] if cause in self._told else ""
        console.error(named.removesuffix(advice).rstrip())
        self._told.add(cause)

    def finish(self) -> None:
        """End the command with status 1 if any input was left out."""
        if self.n_failures:
            raise click.exceptions.Exit(1)

    def _singly(
        self, segmenter: Any, documents: Iterable["Document"], options: dict[str, Any]
    ) -> Iterator["Segmentation"]:
        for document in documents:
            try:
                yield segmenter.segment(document, **options)
            except ValueError as error:
                self.fail(error, document.source)
