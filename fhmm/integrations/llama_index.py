"""A LlamaIndex node parser that cuts where the topic changes. It needs the ``llama-index`` extra."""

import hashlib
import os
import warnings
from collections.abc import Callable, Sequence, Sized
from pathlib import Path
from typing import Any, Literal, Self

from fhmm._archive import fingerprint
from fhmm._config import __version__
from fhmm._errors import missing_extra
from fhmm.integrations._chunker import Chunker, context

try:
    import cloudpickle
    from llama_index.core.bridge.pydantic import ConfigDict, Field
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.node_parser.node_utils import build_nodes_from_splits
    from llama_index.core.schema import BaseNode, Document, MetadataMode, TextNode
    from llama_index.core.utils import get_tokenizer, get_tqdm_iterable
except ModuleNotFoundError as error:
    raise missing_extra(__name__, "LlamaIndex", "llama-index") from error

__all__ = ["TopicNodeParser"]

# Tokenizers are told apart by how many tokens they find in these, which is all that the parser asks of them.
_PROBES = (
    "The quick brown fox's friends didn't jump; they sat (quietly), didn't they?",
    "Unbelievably, ELECTROENCEPHALOGRAPHY re-emerged in 1987-2024 at $12,345.678 per 0.5%.",
    "def f(x):\n\treturn {'snake_case': x**2}  # camelCase\r\n\n\n    <a href=https://example.org/a?b=1>",
    "  two  spaces ",
    "Größe, déjà vu, ação, Привет, γειά, مرحبا, नमस्ते, สวัสดี, 你好世界, こんにちは, 안녕 👩🏽‍🔬",
    "x" * 150,
    "A sentence that goes on and on, past any limit at which a tokenizer truncates. " * 150,
)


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
    markdown : bool or "auto"
        ``"auto"`` reads each text as Markdown, reStructuredText, HTML or plain text, by the file name in its metadata
        or else by its content; ``True`` reads all as Markdown. Code and tables then stay whole, and each heading with
        what follows it.
    add_context : bool, optional
        Put each chunk's ``title``, ``headings``, ``line``, ``page`` and ``table_header`` in its metadata.
        By default it does so unless ``markdown`` or ``include_metadata`` is false. They are neither embedded nor shown
        to the LLM, so they take no room in ``chunk_size``.
    model : path, optional
        A file from ``Segmenter.save``; by default, the bundled model.
    min_size, granularity, language
        As for ``fhmm.segment``.
    """

    model_config = ConfigDict(extra="forbid")

    chunk_size: int = Field(default=1024, gt=0)
    chunk_overlap: int = Field(default=0, ge=0)
    tokenizer: Callable[[str], Sized] | None = Field(default=None, exclude=True)
    markdown: bool | Literal["auto"] = False
    add_context: bool | None = None
    model: str | None = None
    min_size: int | None = None
    granularity: float = 1.0
    language: str | None = None

    def __init__(self, *, model: str | Path | None = None, **options: Any) -> None:
        options.pop("class_name", None)  # LlamaIndex adds it to every dump
        super().__init__(**{"model": None if model is None else os.fspath(model), **options})
        self._chunker(None).chunks("")  # a bad option or model fails here, and not in the middle of a pipeline

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex stores this parser."""
        return "TopicNodeParser"

    def to_dict(self, **kwargs: Any) -> dict[str, Any]:
        """Return the options, and digests of the tokenizer and model. The ingestion cache makes its key from this."""
        cut_by = f"fhmm {__version__}, model {self.model and fingerprint(self.model)}"
        return super().to_dict(**kwargs) | {"tokenizer_digest": self._tokenizer_digest(), "cut_by": cut_by}

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: Any) -> Self:
        """Return the parser that ``to_dict`` described. Give a ``tokenizer`` or ``id_func`` of your own again."""
        options = {name: value for name, value in data.items() if name not in ("tokenizer_digest", "cut_by")}
        if isinstance(options.get("id_func"), dict):  # only its name was kept
            del options["id_func"]
        parser = super().from_dict(options, **kwargs)
        if "tokenizer" not in kwargs and data.get("tokenizer_digest") not in (None, parser._tokenizer_digest()):
            warnings.warn("This parser was stored with another tokenizer. Pass it again as tokenizer=.", stacklevel=2)
        return parser

    def __getstate__(self) -> dict[str, Any]:
        # The base class deletes what pickle refuses, such as a lambda, and from the original too.
        functions = {name: getattr(self, name) for name in ("tokenizer", "id_func")}
        rest = super(TopicNodeParser, self.model_copy(update=dict.fromkeys(functions))).__getstate__()
        return rest | {"functions": cloudpickle.dumps(functions)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        functions = cloudpickle.loads(state["functions"]) if "functions" in state else {}
        super().__setstate__(state | {"__dict__": state["__dict__"] | functions})

    def _tokenizer_digest(self) -> str:
        tokenizer = self.tokenizer or get_tokenizer()
        counts: list[int | None] = []
        for probe in _PROBES:
            try:
                counts.append(len(tokenizer(probe)))
            except Exception:  # it need only cope with the user's own texts
                counts.append(None)
        return hashlib.sha256(repr(counts).encode()).hexdigest()[:16]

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
        adds_context = bool(self.markdown and self.include_metadata) if self.add_context is None else self.add_context
        for parent in get_tqdm_iterable(nodes, show_progress, "Parsing nodes"):
            text = parent.get_content(metadata_mode=MetadataMode.NONE)
            chunks = self._chunker(parent).chunks(text, parent.metadata, labelled=adds_context)
            # The parts of an earlier parser's node will point to that node's document, where its place may be unknown.
            base = getattr(parent, "start_char_idx", None) if parent.source_node else 0
            children = build_nodes_from_splits([chunk.text for chunk in chunks], parent, id_func=self.id_func)
            for child, chunk in zip(children, chunks, strict=True):
                if base is not None:
                    child.start_char_idx, child.end_char_idx = base + chunk.start, base + chunk.start + len(chunk.text)
                if chunk.labels:
                    _add_unseen(child, context(chunk.labels, parent.metadata, is_part=base != 0))
            parsed += children
        return parsed

    def _postprocess_parsed_nodes(self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]) -> list[BaseNode]:
        # The base class replaces the offsets by searching, which goes wrong where text repeats.
        spans = [(node, node.start_char_idx, node.end_char_idx) for node in nodes if isinstance(node, TextNode)]
        nodes = super()._postprocess_parsed_nodes(nodes, parent_doc_map)
        for node, start, end in spans:
            node.start_char_idx, node.end_char_idx = start, end
        return nodes


def _add_unseen(node: TextNode, metadata: dict[str, str | int]) -> None:
    """Add metadata that neither the embedding model nor the LLM is given."""
    node.metadata = node.metadata | metadata
    node.excluded_embed_metadata_keys = list(dict.fromkeys([*node.excluded_embed_metadata_keys, *metadata]))
    node.excluded_llm_metadata_keys = list(dict.fromkeys([*node.excluded_llm_metadata_keys, *metadata]))
