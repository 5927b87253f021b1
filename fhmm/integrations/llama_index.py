"""A LlamaIndex node parser that cuts where the topic changes. It needs the ``llama-index`` extra."""

import os
from collections.abc import Callable, Sequence, Sized
from pathlib import Path
from typing import Any

from fhmm._errors import missing_extra
from fhmm.integrations._chunker import Chunker

try:
    from llama_index.core.bridge.pydantic import Field
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable
except ModuleNotFoundError as error:
    raise missing_extra(__name__, "LlamaIndex", "llama-index") from error

__all__ = ["TopicNodeParser"]


class TopicNodeParser(NodeParser):
    """Split documents at changes of topic, and further wherever a node would exceed ``chunk_size``.

    Each node's text is stripped, and ``start_char_idx`` and ``end_char_idx`` are its exact place in its document.

    Parameters
    ----------
    chunk_size : int
        A hard limit in tokens on each node, including its overlap and the metadata that is embedded with it.
    chunk_overlap : int
        How many tokens of the node before are repeated, at most.
    tokenizer : callable, optional
        From a string to its tokens; by default, LlamaIndex's global tokenizer. ``list`` counts characters.
    markdown : bool
        Read the text as Markdown: keep code and tables whole, and each heading with what follows it.
    model : path, optional
        A file from ``Segmenter.save``; by default, the bundled model.
    min_size, granularity, language
        As for ``fhmm.segment``.
    """

    chunk_size: int = Field(default=1024, gt=0)
    chunk_overlap: int = Field(default=0, ge=0)
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)
    markdown: bool = False
    model: str | None = None
    min_size: int | None = None
    granularity: float = 1.0
    language: str | None = None

    def __init__(self, *, model: str | Path | None = None, **options: Any) -> None:
        super().__init__(**{"model": None if model is None else os.fspath(model), **options})
        self._chunker(None).chunks("")  # a bad option or model fails here, and not in the middle of a pipeline

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex stores this parser."""
        return "TopicNodeParser"

    def _chunker(self, node: BaseNode | None) -> Chunker:
        tokenizer = self.tokenizer or get_tokenizer()
        headers = []
        if node is not None and self.include_metadata:
            headers = [node.get_metadata_str(mode) for mode in (MetadataMode.EMBED, MetadataMode.LLM)]
        header = max(headers, key=lambda metadata: len(tokenizer(metadata)), default="")
        template = getattr(node, "text_template", "{metadata_str}\n\n{content}")
        taken = len(tokenizer(template.format(metadata_str=header, content=""))) if header else 0
        if taken and self.chunk_size - taken <= self.chunk_overlap:
            raise ValueError(
                f"The document's metadata takes {taken} tokens, which leaves no room in chunk_size={self.chunk_size}. "
                "Raise chunk_size, or exclude some of the metadata."
            )
        sizes = {"max_size": self.chunk_size - taken, "min_size": self.min_size, "overlap": self.chunk_overlap}
        return Chunker(
            model=self.model,
            markdown=self.markdown,
            strip=True,
            length=lambda text: len(tokenizer(text)),
            options={**sizes, "granularity": self.granularity, "language": self.language},
        )

    def _parse_nodes(self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: Any) -> list[BaseNode]:
        parsed: list[BaseNode] = []
        for parent in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            chunks = self._chunker(parent).chunks(parent.get_content(metadata_mode=MetadataMode.NONE))
            # The parts of an earlier parser's node will point to that node's document.
            base = (getattr(parent, "start_char_idx", None) or 0) if parent.source_node else 0
            children = build_nodes_from_splits([chunk.text for chunk in chunks], parent, id_func=self.id_func)
            for child, chunk in zip(children, chunks, strict=True):
                child.start_char_idx, child.end_char_idx = base + chunk.start, base + chunk.end
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        # The base class replaces the offsets by searching, which goes wrong where text repeats.
        spans = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in spans:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes
