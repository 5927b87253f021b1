"""What a reader is given: one file, to take as bytes, as text or line by line."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Literal

from fhmm._document import Document
from fhmm._errors import FormatError, LimitError
from fhmm._formats.columns import Columns
from fhmm._text.decoding import decode, join_blocks, split_lines
from fhmm._text.layout import Layout
from fhmm._text.sources import Source, byte_blocks, source_name

#: A document, or why one record could not become one. The records after it are still good.
Entry = Document | FormatError
#: When the rows of a table are the lines of one transcript, and not a document each.
JoinRows = Literal["never", "if timed", "always"]

_MOST_WARNINGS = 5


class InputFile:
    """A file with the user's options for it. It may be a pipe, so call one of `data`, `text` and `lines`, once."""

    def __init__(self, source: Source, encoding: str | None, columns: Columns, join_rows: JoinRows = "never") -> None:
        self.name, self.columns, self._encoding = source_name(source), columns, encoding
        self.join_rows = join_rows
        blocks = byte_blocks(source)
        #: The first megabyte or so, unpacked.
        self.head = next(blocks)
        self._blocks = chain([self.head], blocks)
        self._n_warnings = 0

    def data(self, max_bytes: int) -> bytes:
        """Return all the bytes, refusing as soon as there are too many."""
        held = bytearray()
        for block in self._blocks:
            held += block
            if len(held) > max_bytes:
                raise LimitError(f"{self.name} holds more than {max_bytes:,} bytes, the limit. Split it up.")
        return bytes(held)

    def text(self, *, is_html: bool = False) -> str:
        """Return all the text. A web page may declare its own encoding."""
        blocks = decode(self._blocks, self.name, self._encoding, is_html=True) if is_html else chain(*self._decoded)
        return join_blocks(blocks, self.name)

    def lines(self) -> Iterator[str]:
        """Yield the lines with their ends, without holding the whole file."""
        return split_lines(chain(*self._decoded), self.name)

    def opening(self) -> str:
        """Return the text of `head`, which `text` and `lines` will give again."""
        return self._decoded[0][0]

    def document(self, text: str, layout: Layout) -> Document:
        """Return a document whose source is this file."""
        return Document._with_layout(text, layout, source=self.name)

    def warn(self, problem: str, place: str | None = None) -> None:
        """Warn of a problem with the file, or at a place such as "line 3". Only the first few places are reported."""
        if place is None:
            warnings.warn(f"{self.name} {problem}", stacklevel=2)
            return
        self._n_warnings += 1
        if self._n_warnings <= _MOST_WARNINGS:
            more = " Any further ones are not listed." if self._n_warnings == _MOST_WARNINGS else ""
            warnings.warn(f"{self.name}, {place}, {problem}{more}", stacklevel=2)

    @cached_property
    def _decoded(self) -> tuple[list[str], Iterator[str]]:
        blocks = decode(self._blocks, self.name, self._encoding)
        return [next(blocks, "")], blocks
