"""Bring an index up to date with the files of a command, cutting only those that have changed."""

import hashlib
import json
import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fhmm._cli.batch import Batch
from fhmm._document import Document
from fhmm._search.contents import VERSION, Contents
from fhmm._search.passages import Entry, Origin, pieces_of
from fhmm._text.sources import Source, source_name


@dataclass(eq=False)
class _File:
    """A file that is being read. Its path is empty if it is a pipe."""

    name: str
    path: str
    stamp: str
    entries: list[Entry] = field(default_factory=list)
    is_open: bool = False
    has_faults: bool = False
    #: Whether no document followed the last fault, as when a table is cut short.
    broke_off: bool = False

    def names_to_keep(self, held: list[str]) -> set[str]:
        """Return those names of its documents in the index that the new reading must not displace."""
        if not self.has_faults:
            return set()
        # Before a break, a row may be cut short, or have the number of one that has moved past the break.
        renewed = Counter() if self.broke_off else Counter(origin.source for origin, _ in self.entries)
        return set(Counter(held) - renewed)


def digest(path: str | os.PathLike[str], salt: str = "") -> str:
    """Return a digest of a file's bytes: its size and date can stay the same when it changes."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(salt.encode())).hexdigest()[:32]


class Update(Batch):
    """A batch that passes over the files that an index already has. ``recipe`` is whatever else decides the cuts."""

    def __init__(self, contents: Contents, sources: Sequence[str], recipe: object, **batch_options: Any) -> None:
        super().__init__(sources, **batch_options)
        self._stamps = {origin.path: origin.stamp for origin in contents.passages.origins}
        self._recipe = [VERSION, recipe, self._format, self.encoding, self._columns]
        self._seen: set[str] = set()
        self._read: list[_File] = []
        self._in_flight: deque[tuple[Document, _File]] = deque()

    def files(self) -> Iterator[Source]:
        for source in super().files():
            file = self._identify(source)
            is_repeated = (file.path or file.name) in self._seen
            self._seen.add(file.path or file.name)
            if is_repeated or (file.stamp and file.stamp == self._stamps.get(file.path)):
                continue
            self._read.append(file)
            file.is_open = True
            yield source
            file.is_open = False

    def documents(self) -> Iterator[Document]:
        for document in super().documents():
            self._read[-1].broke_off = False
            self._in_flight.append((document, self._read[-1]))
            yield document

    def fail(self, problem: Exception, source: str | None = None) -> None:
        super().fail(problem, source)
        if source is None and self._read and self._read[-1].is_open:  # in reading, and not in cutting
            self._read[-1].has_faults = self._read[-1].broke_off = True

    def cut(self, segmenter: Any, **options: Any) -> None:
        """Read and cut the files that have changed."""
        for result in self.segmented(segmenter, **options):
            document, file = self._in_flight.popleft()
            while (document.source, document.text) != (result.source, result.text):
                file.has_faults = True
                document, file = self._in_flight.popleft()
            file.entries.append((Origin(str(result.source), file.name, file.path, file.stamp), pieces_of(result)))
        for _, file in self._in_flight:
            file.has_faults = True

    def applied_to(self, contents: Contents) -> Contents:
        """Return the contents with each changed file's documents replaced, and without the files that are gone."""
        origins = contents.passages.origins
        by_path = {file.path: file for file in self._read if file.path}
        by_name = {file.name: file for file in self._read}
        folders = [Path(source).resolve() for source in self._sources if source and Path(source).is_dir()]
        stays, held = [True] * len(origins), defaultdict(list)
        for number, origin in enumerate(origins):
            name = origin.name or origin.source
            if origin.path in by_path:
                held[by_path[origin.path]].append(number)
            elif origin.path in self._seen:
                continue
            elif name in by_name and (not origin.path or _is_gone(origin.path)):  # a pipe, or a file that has moved
                held[by_name[name]].append(number)
            elif origin.path and any(map(Path(origin.path).is_relative_to, folders)):
                stays[number] = not _is_gone(origin.path)
        entries = []
        for file in self._read:
            kept = file.names_to_keep([origins[number].source for number in held[file]])
            for number in held[file]:
                stays[number] = origins[number].source in kept
            # Without a stamp, a file with faults is read, and reported, every time.
            stamp = "" if file.has_faults else file.stamp
            entries += [(new._replace(stamp=stamp), pieces) for new, pieces in file.entries if new.source not in kept]
        return contents.updated(stays, entries)

    def _identify(self, source: Source) -> _File:
        name = source_name(source)
        if isinstance(source, str | os.PathLike):
            with suppress(OSError):  # reading it will report this
                if Path(source).is_file():
                    return _File(name, str(Path(source).resolve()), digest(source, json.dumps([name, self._recipe])))
        return _File(name, "", "")


def _is_gone(path: str) -> bool:
    """A file in a folder that cannot be searched may still be there."""
    try:
        os.lstat(path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
