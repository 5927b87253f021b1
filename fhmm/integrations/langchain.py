"""A LangChain text splitter that cuts where the topic changes. It needs the ``langchain`` extra."""

import copy
import os
from collections.abc import Callable
from typing import Any, Literal

from fhmm._errors import missing_extra
from fhmm.integrations._chunker import Chunker, context

try:
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter
except ModuleNotFoundError as error:
    raise missing_extra(__name__, "LangChain", "langchain") from error

__all__ = ["TopicTextSplitter"]


class TopicTextSplitter(TextSplitter):
    """Split text at changes of topic, and further wherever a chunk would exceed ``chunk_size``.

    Parameters
    ----------
    chunk_size : int
        A hard limit on each chunk, its overlap included, in the units of ``length_function``.
    chunk_overlap : int
        How much of the chunk before is repeated, at most.
    length_function : callable
        From a string to its size. ``from_tiktoken_encoder`` and ``from_huggingface_tokenizer`` supply one.
    keep_separator : bool, "start" or "end"
        Accepted as by every LangChain splitter. It changes nothing, since chunks are exact slices of the text.
    add_start_index : bool
        Put each chunk's exact offset in its metadata, as ``start_index``.
    strip_whitespace : bool
        Strip each chunk, and drop those left empty. If false, chunks without overlap join back to the text.
    add_keywords : bool
        Put each chunk's keywords in its metadata, as one string under ``keywords``.
    markdown : bool or "auto"
        ``"auto"`` reads each text as Markdown, reStructuredText, HTML or plain text, by the file name in its metadata
        or else by its content; ``True`` reads all as Markdown. Code and tables then stay whole, and each heading with
        what follows it.
    add_context : bool, optional
        Put each chunk's ``title``, ``headings``, ``line``, ``page`` and ``table_header`` in its metadata.
        By default it does so unless ``markdown`` is false.
    model : path, optional
        A file from ``Segmenter.save``; by default, the bundled model.
    min_size, granularity, language
        As for ``fhmm.segment``.
    """

    def __init__(
        self,
        *,
        chunk_size: int = 4000,
        chunk_overlap: int = 0,
        length_function: Callable[[str], int] = len,
        keep_separator: bool | Literal["start", "end"] = False,
        add_start_index: bool = False,
        strip_whitespace: bool = True,
        add_keywords: bool = False,
        markdown: bool | Literal["auto"] = False,
        add_context: bool | None = None,
        model: str | os.PathLike[str] | None = None,
        min_size: int | None = None,
        granularity: float = 1.0,
        language: str | None = None,
    ) -> None:
        super().__init__(
            chunk_size=chunk_size,
            chunk_overlap=chunk_overlap,
            length_function=length_function,
            keep_separator=keep_separator,
            add_start_index=add_start_index,
            strip_whitespace=strip_whitespace,
        )
        self._add_keywords = add_keywords
        self._add_context = bool(markdown) if add_context is None else add_context
        sizes = {"max_size": chunk_size, "min_size": min_size, "overlap": chunk_overlap}
        self._chunker = Chunker(
            model=model,
            markdown=markdown,
            strip=strip_whitespace,
            length=length_function,
            options={**sizes, "granularity": granularity, "language": language},
        )
        self._chunker.chunks("")  # a bad option or model fails here, and not in the middle of a pipeline

    def split_text(self, text: str) -> list[str]:
        """Return the text of each chunk."""
        return [chunk.text for chunk in self._chunker.chunks(text)]

    def create_documents(self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None) -> list[Document]:
        """Return a document for each chunk of each text, with a copy of that text's metadata."""
        # The base class finds offsets by searching, which goes wrong where text repeats.
        documents = []
        for index, text in enumerate(texts):
            given = metadatas[index] if metadatas else {}
            for chunk in self._chunker.chunks(text, given, labelled=self._add_context or self._add_keywords):
                metadata = copy.deepcopy(given)
                if chunk.labels and self._add_context:
                    metadata |= context(chunk.labels, given)
                if self._add_start_index:
                    metadata["start_index"] = chunk.start
                if chunk.labels and self._add_keywords:
                    metadata["keywords"] = ", ".join(chunk.labels.keywords)
                documents.append(Document(page_content=chunk.text, metadata=metadata))
        return documents
