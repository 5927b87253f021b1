import asyncio
import pickle

import pytest

pytest.importorskip("llama_index.core")

from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.schema import MetadataMode
from llama_index.core.utils import get_tokenizer

from fhmm.integrations.llama_index import TopicNodeParser

LINE = "The same words come round again and again.\n"


def spans(nodes):
    return [(node.start_char_idx, node.end_char_idx) for node in nodes]


def test_offsets_are_right_on_repeated_text():
    parser = TopicNodeParser(chunk_size=2 * len(LINE), min_size=2 * len(LINE) - 1, tokenizer=list)
    documents = [Document(text=LINE * 6), Document(text="")]
    expected = [(len(LINE) * line, len(LINE) * (line + 2) - 1) for line in (0, 2, 4)]
    nodes = parser.get_nodes_from_documents(documents)
    assert spans(nodes) == spans(asyncio.run(parser.aget_nodes_from_documents(documents))) == expected
    assert {node.ref_doc_id for node in nodes} == {documents[0].id_}
    assert nodes[1].prev_node.node_id == nodes[0].node_id


def test_offsets_after_another_parser_are_in_the_first_document():
    parsers = [TopicNodeParser(chunk_size=lines * len(LINE), tokenizer=list) for lines in (3, 1)]
    nodes = IngestionPipeline(transformations=parsers).run(documents=[Document(text=LINE * 6)])
    assert spans(nodes) == [(len(LINE) * line, len(LINE) * (line + 1) - 1) for line in range(6)]


def test_nodes_fit_with_their_metadata_under_the_real_tokenizer(inputs):
    text = (inputs / "22_oversize_token.txt").read_text(encoding="utf-8")
    document = Document(text=text, metadata={"title": "Bread and the stars"})
    nodes = TopicNodeParser(chunk_size=64, chunk_overlap=8).get_nodes_from_documents([document])
    assert nodes[-1].end_char_idx == len(text.rstrip())
    for node in nodes:
        assert text[node.start_char_idx : node.end_char_idx] == node.text
        assert node.metadata == document.metadata
        assert len(get_tokenizer()(node.get_content(MetadataMode.EMBED))) <= 64
    with pytest.raises(ValueError, match="metadata takes"):
        TopicNodeParser(chunk_size=5).get_nodes_from_documents([document])


def test_it_survives_pickling_and_serialising():
    parser = TopicNodeParser(chunk_size=99, markdown=True)
    for copy in (pickle.loads(pickle.dumps(parser)), TopicNodeParser.from_dict(parser.to_dict() | {"id_func": None})):
        assert (copy.chunk_size, copy.markdown) == (99, True)
        assert len(copy.get_nodes_from_documents([Document(text=LINE)])) == 1
