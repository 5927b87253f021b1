"""Bring an index up to date with the files of a command, cutting only those that have changed."""

import hashlib
import json
import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fhmm._cli.batch import Batch
from fhmm._document import Document
from fhmm._search.contents import Contents
from fhmm._search.passages import Entry, Origin, pieces_of
from fhmm._text.decoding import Source, source_name


@dataclass
class _File:
    """A file that is being read. Its path is empty if it is a pipe."""

    name: str
    path: str
    stamp: str
    entries: list[Entry] = field(default_factory=list)
    has_faults: bool = False


def digest(path: str | os.PathLike[str], salt: str = "") -> str:
    """Return a digest of a file's bytes: its size and date can stay the same when it changes."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(salt.encode())).hexdigest()[:32]


class Update(Batch):
    """A batch that passes over the files that an index already has. ``recipe`` is whatever else decides the cuts."""

    def __init__(self, contents: Contents, sources: Sequence[str], recipe: object, **batch_options: Any) -> None:
        super().__init__(sources, **batch_options)
        self._contents, self._recipe = contents, [recipe, self._format, self.encoding, self._columns]
        self._seen: set[str] = set()
        self._read: list[_File] = []
        self._in_flight: deque[tuple[Document, _File]] = deque()

    def files(self) -> Iterator[Source]:
        stamps = {origin.path: origin.stamp for origin in self._contents.passages.origins}
        for source in super().files():
            file = self._identify(source)
            is_repeated = (file.path or file.name) in self._seen
            self._seen.add(file.path or file.name)
            if is_repeated or (file.stamp and file.stamp == stamps.get(file.path)):
                continue
            self._read.append(file)
            n_failures = self.n_failures
            yield source
            file.has_faults |= self.n_failures > n_failures

    def documents(self) -> Iterator[Document]:
        for document in super().documents():
            self._in_flight.append((document, self._read[-1]))
            yield document

    def apply(self, segmenter: Any, **options: Any) -> Contents:
        """Return the contents with each changed file's documents replaced, and without the files that are gone."""
        for result in self.segmented(segmenter, **options):
            document, file = self._in_flight.popleft()
            while (document.source, document.text) != (result.source, result.text):
                file.has_faults = True
                document, file = self._in_flight.popleft()
            file.entries.append((Origin(str(result.source), file.name, file.path, file.stamp), pieces_of(result)))
        for _, file in self._in_flight:
            file.has_faults = True
        # A file that cannot be read at all keeps its old passages. One with faults is read, and reported, every time.
        read = [file for file in self._read if file.entries or not file.has_faults]
        entries = [
            (origin._replace(stamp="") if file.has_faults else origin, pieces)
            for file in read
            for origin, pieces in file.entries
        ]
        return self._contents.updated(self._staying(read), entries)

    def _identify(self, source: Source) -> _File:
        name = source_name(source)
        if isinstance(source, str | os.PathLike):
            with suppress(OSError):  # reading it will report this
                if Path(source).is_file():
                    return _File(name, str(Path(source).resolve()), digest(source, json.dumps([name, self._recipe])))
        return _File(name, "", "")

    def _staying(self, read: list[_File]) -> list[bool]:
        names, paths = {file.name for file in read}, {file.path for file in read}
        folders = [Path(source).resolve() for source in self._sources if source and Path(source).is_dir()]

        def stays(origin: Origin) -> bool:
            if not origin.path:
                return (origin.name or origin.source) not in names
            if origin.path in self._seen:
                return origin.path not in paths
            was_moved_or_deleted = origin.name in names or any(map(Path(origin.path).is_relative_to, folders))
            return not was_moved_or_deleted or os.path.lexists(origin.path)

        return list(map(stays, self._contents.passages.origins))
