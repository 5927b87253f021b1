"""What the frameworks' splitters share."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from fhmm._document import Document
from fhmm._results import Segment

if TYPE_CHECKING:
    from fhmm import Segmenter

Markup = bool | Literal["auto"]
Metadata = Mapping[str, Any]

# Where the frameworks' loaders put a file's name, and what shows that a text is only a part of its file.
_SOURCE_KEYS = ("source", "file_path", "file_name", "filename", "url")
_PART_KEYS = ("line", "row", "page", "page_label", "page_number", "start_index")


class Chunk(NamedTuple):
    start: int
    text: str
    labels: Segment | None = None  # only on request, since they take a fifth of the time

    def stripped(self) -> "Chunk":
        return self._replace(start=self.start + len(self.text) - len(self.text.lstrip()), text=self.text.strip())


@dataclass(frozen=True, kw_only=True)
class Chunker:
    """Options for ``Segmenter.segment``, with the two that only a framework needs."""

    model: str | os.PathLike[str] | None
    markdown: Markup
    strip: bool
    length: Callable[[str], int]
    options: dict[str, Any]

    def __post_init__(self) -> None:
        if isinstance(self.markdown, str) and self.markdown != "auto":
            raise ValueError(f"markdown must be True, False or 'auto', not {self.markdown!r}.")

    def chunks(self, text: str, metadata: Metadata | None = None, *, labelled: bool = False) -> list[Chunk]:
        """Return the chunks. Stripped ones keep true offsets, and those left empty are dropped."""
        document, segmenter = self._document(text, metadata or {}), _segmenter(self.model)
        # A word can take more tokens without the space before it, so the limit must hold for the stripped text.
        given: Any = self.options | {"length": self._stripped_length if self.strip else self.length}
        if labelled:
            chunks = [Chunk(segment.start, segment.text, segment) for segment in segmenter.segment(document, **given)]
        else:
            chunks = [Chunk(start, text[start:end]) for start, end in segmenter._spans(document, given)]
        if self.strip:
            chunks = [chunk.stripped() for chunk in chunks if not chunk.text.isspace()]
        return _located(chunks, document) if self.strip and labelled else chunks

    def _document(self, text: str, metadata: Metadata) -> Document:
        document = Document(text)
        if self.markdown == "auto":
            from fhmm._formats.markup import markup_layout

            source = next((str(metadata[key]) for key in _SOURCE_KEYS if metadata.get(key)), None)
            return Document._with_layout(text, markup_layout(text, source))
        if self.markdown:
            from fhmm._formats.markdown import markdown_layout

            return Document._with_layout(text, markdown_layout(text))
        return document

    def _stripped_length(self, text: str) -> int:
        return self.length(text.strip())


def context(chunk: Segment, metadata: Metadata, *, is_part: bool = False) -> dict[str, str | int]:
    """Return what a chunk adds to its document's metadata, in the flat values that every vector store takes.

    The document's own keys are never replaced: beside its ``title``, the chunk's is ``chunk_title``.
    """
    is_part = is_part or any(key in metadata for key in _PART_KEYS)
    fields = {
        "title": chunk.title,
        "headings": " > ".join(chunk.headings) or (None if "headings" in metadata else ""),
        "line": None if is_part else chunk.line,
        "page": chunk.page,
        "table_header": chunk.table_header,
    }
    return {f"chunk_{key}" if key in metadata else key: value for key, value in fields.items() if value is not None}


def _located(chunks: list[Chunk], document: Document) -> list[Chunk]:
    """Stripping may have moved a chunk's start to a later line or page."""
    from fhmm._labelling.citation import locate

    return [
        chunk._replace(labels=chunk.labels and replace(chunk.labels, **place))
        for chunk, place in zip(chunks, locate(document, [chunk.start for chunk in chunks]), strict=True)
    ]


def _segmenter(model: str | os.PathLike[str] | None) -> "Segmenter":
    return _load(None, 0) if model is None else _load(Path(model).resolve(), Path(model).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(path: Path | None, modified: int) -> "Segmenter":
    """``modified`` is only part of the key, so that a model trained again is read again."""
    from fhmm import load

    return load(path)
