"""Paths and streams to blocks of bytes, with gzip unpacked."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from fhmm._errors import FormatError

#: A path, or a file that is open for reading bytes.
Source = str | os.PathLike[str] | IO[bytes]

_BLOCK_BYTES = 1 << 20


def source_name(source: Source) -> str:
    """Return what messages and results call a source."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else "<stream>"


def byte_blocks(source: Source) -> Iterator[bytes]:
    """Yield unpacked blocks that end between characters, and then an empty one."""
    with ExitStack() as stack:
        file: Any = stack.enter_context(Path(source).open("rb")) if isinstance(source, str | os.PathLike) else source
        head = file.read(2) if hasattr(file, "read") else None
        if not isinstance(head, bytes):
            raise TypeError(f"Give a path, or a file opened in binary mode, not {type(source).__name__}.")
        if head == b"\x1f\x8b":
            file, head = stack.enter_context(gzip.open(_Rewound(head, file))), b""  # type: ignore[call-overload]
        try:
            block = head + file.read(_BLOCK_BYTES)
            for following in iter(lambda: file.read(_BLOCK_BYTES), b""):
                end = _between_characters(block)
                yield block[:end]
                block = block[end:] + following
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise FormatError(f"{source_name(source)} is a damaged or truncated gzip file: {error}.") from None
        yield block
        yield b""


def _between_characters(block: bytes) -> int:
    """Return a late offset that splits no character of UTF-8, UTF-16 or UTF-32."""
    for end in range((len(block) - 2) // 4 * 4, 0, -4):
        if not (0x80 <= block[end] <= 0xBF or 0xDC <= block[end] <= 0xDF or 0xDC <= block[end + 1] <= 0xDF):
            return end
    return len(block)


class _Rewound:
    """A stream, perhaps a pipe, with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int) -> bytes:
        return self._head.read(size) or self._rest.read(size)
