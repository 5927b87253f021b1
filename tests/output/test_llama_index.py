import asyncio
import pickle

import pytest

pytest.importorskip("llama_index.core")

from llama_index.core import Document
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.schema import MetadataMode, NodeRelationship, RelatedNodeInfo, TextNode
from llama_index.core.utils import get_tokenizer

from fhmm.integrations.llama_index import TopicNodeParser
from tests.output.helpers import MARKED_UP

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


def test_a_pickle_keeps_a_lambda_and_leaves_the_original_whole():
    parser = TopicNodeParser(chunk_size=8, tokenizer=lambda text: text.split(), id_func=lambda i, node: f"n{i}")
    for each in (pickle.loads(pickle.dumps(parser)), parser):
        nodes = each.get_nodes_from_documents([Document(text=LINE * 2)])
        assert [(node.id_, node.text) for node in nodes] == [("n0", LINE.strip()), ("n1", LINE.strip())]


def test_the_ingestion_cache_tells_tokenizers_apart():
    cache, counts = IngestionPipeline(transformations=[]).cache, []
    for tokenizer in (lambda text: text.split(), lambda text: list(text), str.split):
        parser = TopicNodeParser(chunk_size=50, tokenizer=tokenizer)
        counts.append(
            len(IngestionPipeline(transformations=[parser], cache=cache).run(nodes=[TextNode(text=LINE * 3)]))
        )
    assert counts == [1, 3, 1]
    assert len(cache.cache.get_all(cache.collection)) == 2


def test_a_stored_parser_asks_for_its_tokenizer_again():
    stored = TopicNodeParser(tokenizer=list, markdown="auto").to_dict()
    assert TopicNodeParser.from_dict(stored, tokenizer=list).to_dict() == stored
    with pytest.warns(UserWarning, match="another tokenizer"):
        TopicNodeParser.from_dict(stored)


def test_a_misspelt_option_is_an_error():
    with pytest.raises(ValueError, match="chunk_sise"):
        TopicNodeParser(chunk_sise=10)


def test_the_parts_of_a_node_without_an_offset_have_none():
    parent = TextNode(text=LINE * 2, relationships={NodeRelationship.SOURCE: RelatedNodeInfo(node_id="document")})
    nodes = TopicNodeParser(chunk_size=len(LINE), tokenizer=list, add_context=True)([parent])
    assert spans(nodes) == [(None, None)] * 2
    assert "line" not in nodes[1].metadata


def test_context_is_in_the_metadata_and_takes_no_room():
    document = Document(text=MARKED_UP["a.rst"], metadata={"file_name": "a.rst"})
    *_, last = TopicNodeParser(chunk_size=100, tokenizer=list, markdown="auto")([document])
    assert last.metadata == {"file_name": "a.rst", "title": "Secrets", "headings": "Terms > Secrets", "line": 9}
    assert last.get_metadata_str(MetadataMode.EMBED) == last.get_metadata_str(MetadataMode.LLM) == "file_name: a.rst"
    assert document.excluded_embed_metadata_keys == []
