"""``fhmm segment --stream``."""

import codecs
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

import fhmm
from fhmm._cli import output
from fhmm._errors import FormatError

_FORMATS = ("text", "json", "csv")
_SETTINGS = ("delay", "max_size", "method", "language", "granularity", "threshold", "encoding")
_BLOCK_BYTES = 1 << 16


def run(sources: Sequence[str], format_name: str, model: str | None, given: dict[str, Any]) -> None:
    """Write each segment of one feed as soon as it is final. ``given`` holds the command's other options."""
    from fhmm._render.formats import render_feed

    settings = {name: value for name, value in given.items() if value is not None}
    for parameter in click.get_current_context().command.params:
        if parameter.name in settings.keys() - _SETTINGS:
            raise click.UsageError(f"{parameter.opts[-1]} does not go with --stream, which pipes plain text through.")
    if format_name not in _FORMATS:
        raise click.UsageError(f"--stream writes {', '.join(_FORMATS)}; not {format_name}.")
    if len(sources) > 1 or (sys.stdin is None and not sources):
        raise click.UsageError("--stream reads one feed: standard input, a pipe or a file.")
    source = sources[0] if sources and sources[0] != "-" else None
    feed = _Arrivals(source, settings.pop("encoding", None) or "utf-8")
    segments = fhmm.load(model).stream(feed, **settings)
    pieces = render_feed(segments, feed.name, format_name, **output.terminal_style())
    output.write(pieces, for_people=format_name == "text")
    if feed.is_broken:
        raise FormatError(
            f"{feed.name} is not {feed.encoding} text after character {feed.n_characters:,}. "
            "Name its encoding with --encoding."
        )


class _Arrivals:
    """Text as it comes. Bad bytes end the feed, so that all the text before them is still written."""

    def __init__(self, source: str | None, encoding: str) -> None:
        self.source, self.name, self.encoding = source, source or "<stdin>", encoding
        self.n_characters, self.is_broken = 0, False

    def __iter__(self) -> Iterator[str]:
        at_start = True
        try:
            for text in filter(None, self._decoded()):
                piece, at_start = text.removeprefix("\ufeff") if at_start else text, False
                self.n_characters += len(piece)
                yield piece
        except UnicodeError:
            self.is_broken = True

    def _decoded(self) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        file: Any
        with nullcontext(sys.stdin.buffer) if self.source is None else Path(self.source).open("rb") as file:
            # Unlike read, read1 does not wait for a whole block.
            while block := file.read1(_BLOCK_BYTES):
                state = decoder.getstate()
                try:
                    yield decoder.decode(block)
                except UnicodeError:
                    decoder.setstate(state)
                    yield from (decoder.decode(bytes([byte])) for byte in block)
        yield decoder.decode(b"", final=True)
