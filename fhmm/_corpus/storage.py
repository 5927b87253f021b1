"""A corpus in one file that can be mapped into memory. ``docs/text.md`` describes the format."""

import json
import mmap
import os
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike, atomic_write, check_destination
from fhmm._corpus.batches import Batch
from fhmm._corpus.vocabulary import UNKNOWN_ID, Vocabulary
from fhmm._errors import FormatError
from fhmm._kernels import tally
from fhmm._text.layout import PARAGRAPH_GAP

VERSION = 1
_MAGIC = b"fhmm corpus\n"
# The magic, the version, the numbers of documents and tokens, the vocabulary's bytes, and the CRC-32 of the rest.
_HEADER = struct.Struct("<12sIQQQI20x")
_BLOCK_BYTES = 1 << 22
_COUNTS = ("counts", "document_counts")


class Header(NamedTuple):
    """The sizes of a file's parts, and their checksum."""

    n_documents: int
    n_tokens: int
    vocabulary_bytes: int
    checksum: int

    def starts(self) -> tuple[int, int, int, int]:
        """Return where the offsets, the gap kinds and the vocabulary start, and where the file ends."""
        offsets = _HEADER.size + 4 * (self.n_tokens + self.n_tokens % 2)
        gap_kinds = offsets + 8 * (self.n_documents + 1)
        return offsets, gap_kinds, gap_kinds + self.n_tokens, gap_kinds + self.n_tokens + self.vocabulary_bytes


class Place(NamedTuple):
    """Some documents of a file: all that another process needs to find them."""

    path: str
    header: Header
    first_document: int
    n_documents: int

    def narrowed(self, first: int, n_documents: int) -> "Place":
        """Return the place of some of these documents."""
        return self._replace(first_document=self.first_document + first, n_documents=n_documents)


# Each mapping holds a file descriptor, so all the slices that reach a worker share one.
_mappings: WeakValueDictionary[tuple[str, Header], mmap.mmap] = WeakValueDictionary()


def write(
    path: PathLike, batches: Iterable[Batch], finish: Callable[[], tuple[Vocabulary, NDArray[np.int32] | None]]
) -> tuple[Batch, Vocabulary, Place]:
    """Write the batches atomically, renumbered as ``finish`` says once they have all been read, and map the file."""
    check_destination(path, "path")
    target = Path(path).resolve()

    def scratch() -> IO[bytes]:
        # Beside the target, since the system's temporary folder may be held in memory.
        return tempfile.TemporaryFile(dir=target.parent)

    # The texts are read outside `atomic_write`, which would put this file's name on an error in reading them.
    with scratch() as ids, scratch() as offsets, scratch() as gap_kinds:
        n_documents = n_tokens = checksum = 0
        offsets.write(bytes(8))
        for batch in batches:
            ids.write(batch.ids.data)
            offsets.write((batch.offsets[1:] + n_tokens).astype("<i8").data)
            gap_kinds.write(batch.gap_kinds.data)
            n_documents, n_tokens = n_documents + len(batch.offsets) - 1, n_tokens + len(batch.ids)
        vocabulary, final_ids = finish()
        described = json.dumps(vocabulary._state(), default=np.ndarray.tolist, separators=(",", ":")).encode()

        def parts() -> Iterator[bytes]:
            for block in _blocks(ids):
                numbers = np.frombuffer(block, np.int32).copy()
                if final_ids is not None:
                    tally.renumber(numbers, final_ids)
                yield numbers.astype("<i4", copy=False).tobytes()
            yield bytes(4 * (n_tokens % 2))
            yield from _blocks(offsets)
            yield from _blocks(gap_kinds)
            yield described

        with atomic_write(path) as file:
            file.seek(_HEADER.size)
            for index, part in enumerate(parts(), 1):
                file.write(part)
                checksum = zlib.crc32(part, checksum)
                if index % 8 == 0:  # one sync of gigabytes at the end could not be interrupted
                    os.fsync(file.fileno())
            header = Header(n_documents, n_tokens, len(described), checksum)
            file.seek(0)
            file.write(_HEADER.pack(_MAGIC, VERSION, *header))
    place = Place(str(target), header, 0, n_documents)
    return _arrays(_map_again(place), header), vocabulary, place


def read(path: PathLike) -> tuple[Batch, Vocabulary, Place]:
    """Map a file, and check every byte of it."""
    mapped, header = _map(path)
    checksum = 0
    for start in range(_HEADER.size, len(mapped), _BLOCK_BYTES):
        checksum = zlib.crc32(mapped[start : start + _BLOCK_BYTES], checksum)
    if checksum != header.checksum:
        raise _damaged(path, "its checksum is wrong")
    batch, vocabulary = _arrays(mapped, header), _vocabulary(mapped, header, path)
    _check(batch, len(vocabulary), path)
    return batch, vocabulary, Place(str(Path(path).resolve()), header, 0, header.n_documents)


def read_part(place: Place) -> tuple[Batch, Vocabulary]:
    """Map some documents of a file that another process opened, and check only those."""
    whole, vocabulary = _arrays(_map_again(place), place.header), _shared_vocabulary(place.path, place.header)
    offsets = whole.offsets[place.first_document : place.first_document + place.n_documents + 1]
    tokens = slice(offsets[0], offsets[-1])
    batch = Batch(whole.ids[tokens], offsets - offsets[0], whole.gap_kinds[tokens])
    _check(batch, len(vocabulary), place.path)
    return batch, vocabulary


@lru_cache(maxsize=2)
def _shared_vocabulary(path: str, header: Header) -> Vocabulary:
    """Parse a file's vocabulary once for all the slices that reach a worker."""
    return _vocabulary(_map_again(Place(path, header, 0, 0)), header, path)


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(_BLOCK_BYTES):
        yield block


def _damaged(path: PathLike, cause: str) -> FormatError:
    return FormatError(f"{path} is a damaged or truncated fhmm corpus file: {cause}.")


def _map(path: PathLike) -> tuple[mmap.mmap, Header]:
    with Path(path).open("rb") as file:
        start = file.read(_HEADER.size)
        if not start.startswith(_MAGIC):
            raise FormatError(f"{path} is not an fhmm corpus file.")
        if len(start) < _HEADER.size:
            raise _damaged(path, "its header is cut short")
        _, version, *fields = _HEADER.unpack(start)
        if version > VERSION:
            raise FormatError(
                f"{path} was written by a newer fhmm (format {version}; this one reads up to {VERSION}). "
                "Upgrade fhmm to open it."
            )
        header = Header(*fields)
        if start != _HEADER.pack(_MAGIC, VERSION, *header):
            raise _damaged(path, "its header is not valid")
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    if len(mapped) != header.starts()[-1]:
        raise _damaged(path, f"it has {len(mapped):,} bytes, not {header.starts()[-1]:,}")
    return mapped, header


def _map_again(place: Place) -> mmap.mmap:
    mapped = _mappings.get((place.path, place.header))
    if mapped is None:
        mapped, header = _map(place.path)
        if header != place.header:
            raise FormatError(f"{place.path} was replaced by another corpus after it was opened. Open it again.")
        _mappings[place.path, header] = mapped
    return mapped


def _arrays(mapped: mmap.mmap, header: Header) -> Batch:
    offsets, gap_kinds, _, _ = header.starts()
    return Batch(
        np.frombuffer(mapped, "<i4", header.n_tokens, _HEADER.size).astype(np.int32, copy=False),
        np.frombuffer(mapped, "<i8", header.n_documents + 1, offsets).astype(np.int64, copy=False),
        np.frombuffer(mapped, np.uint8, header.n_tokens, gap_kinds),
    )


def _vocabulary(mapped: mmap.mmap, header: Header, path: PathLike) -> Vocabulary:
    try:
        state = json.loads(mapped[header.starts()[2] :])
        return Vocabulary._from_state(state | {name: np.array(state[name], np.int64) for name in _COUNTS})
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise _damaged(path, f"its vocabulary cannot be read ({error})") from error


def _pieces(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Yield pieces that overlap by one entry, so that every pair of neighbours is in one of them."""
    return (array[start : start + _BLOCK_BYTES + 1] for start in range(0, len(array), _BLOCK_BYTES))


def _check(batch: Batch, n_terms: int, path: PathLike) -> None:
    ids, offsets, gap_kinds = batch
    if offsets[0] != 0 or offsets[-1] != len(ids) or any((piece[1:] < piece[:-1]).any() for piece in _pieces(offsets)):
        raise _damaged(path, "its documents' offsets are out of order")
    if any(piece.min() < UNKNOWN_ID or piece.max() >= n_terms for piece in _pieces(ids)):
        raise _damaged(path, "it holds an id that is outside its vocabulary")
    if any(piece.max() > PARAGRAPH_GAP for piece in _pieces(gap_kinds)):
        raise _damaged(path, "it holds an unknown kind of gap")
