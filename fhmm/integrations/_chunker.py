"""What the frameworks' splitters share."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fhmm._document import Document
from fhmm._results import Segment

if TYPE_CHECKING:
    from fhmm import Segmenter


@dataclass(frozen=True, kw_only=True)
class Chunker:
    """Options for ``Segmenter.segment``, with the two that only a framework needs."""

    model: str | os.PathLike[str] | None
    markdown: bool
    strip: bool
    length: Callable[[str], int]
    options: dict[str, Any]

    def chunks(self, text: str) -> list[Segment]:
        """Return the chunks. Stripped ones keep true offsets, and those left empty are dropped."""
        document = Document(text)
        if self.markdown:
            from fhmm._formats.markdown import markdown_layout

            document = Document._with_layout(text, markdown_layout(text))
        # A word can take more tokens without the space before it, so the limit must hold for the stripped text.
        length = self._stripped_length if self.strip else self.length
        segments = _segmenter(self.model).segment(document, length=length, **self.options)
        return [_stripped(segment) for segment in segments if segment.text.strip()] if self.strip else list(segments)

    def _stripped_length(self, text: str) -> int:
        return self.length(text.strip())


def _stripped(segment: Segment) -> Segment:
    text = segment.text.strip()
    start = segment.end - len(segment.text.lstrip())
    return replace(segment, start=start, end=start + len(text), text=text)


def _segmenter(model: str | os.PathLike[str] | None) -> "Segmenter":
    return _load(None, 0) if model is None else _load(Path(model).resolve(), Path(model).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(path: Path | None, modified: int) -> "Segmenter":
    """``modified`` is only part of the key, so that a model trained again is read again."""
    from fhmm import load

    return load(path)
