import pytest

pytest.importorskip("langchain_text_splitters")

from langchain_core.documents import Document

from fhmm.integrations.langchain import TopicTextSplitter

LINE = "The same words come round again and again.\n"


def test_offsets_are_right_on_repeated_text():
    splitter = TopicTextSplitter(chunk_size=len(LINE), add_start_index=True, add_keywords=True)
    source = Document(page_content="  \n" + LINE * 6, metadata={"tags": ["a"]})
    chunks = splitter.transform_documents([source, Document(page_content=""), Document(page_content=" \n")])
    assert [chunk.page_content for chunk in chunks] == [LINE.strip()] * 6
    assert [chunk.metadata["start_index"] for chunk in chunks] == [3 + len(LINE) * line for line in range(6)]
    assert "words" in chunks[0].metadata["keywords"]
    chunks[0].metadata["tags"].append("b")
    assert source.metadata["tags"] == chunks[1].metadata["tags"] == ["a"]


def test_overlapping_chunks_cover_repeated_text():
    text = LINE * 20
    splitter = TopicTextSplitter(chunk_size=200, chunk_overlap=50, add_start_index=True, strip_whitespace=False)
    end = len(LINE)
    for chunk in splitter.create_documents([text]):
        assert chunk.metadata["start_index"] == end - len(LINE)
        end += len(chunk.page_content) - len(LINE)
    assert end == len(text)


def test_it_cuts_at_the_change_of_topic(inputs):
    text = (inputs / "01_clean_control.txt").read_text(encoding="utf-8")
    assert TopicTextSplitter(chunk_size=1000, strip_whitespace=False).split_text(text) == [text[:770], text[770:]]


def test_the_limit_holds_for_the_stripped_text():
    def dearer_without_a_space(text):
        return len(text.split()) + 3 * (not text.endswith(("\n", " ")))

    chunks = TopicTextSplitter(chunk_size=9, length_function=dearer_without_a_space).split_text(LINE * 3)
    assert max(map(dearer_without_a_space, chunks)) <= 9


def test_markdown_keeps_a_fence_whole(inputs):
    text = (inputs / "16_code_fence.md").read_text(encoding="utf-8")
    assert any(text[312:435] in chunk for chunk in TopicTextSplitter(chunk_size=130, markdown=True).split_text(text))


def test_bad_options_fail_at_once(tmp_path):
    with pytest.raises(ValueError, match="overlap"):
        TopicTextSplitter(chunk_size=10, chunk_overlap=10)
    with pytest.raises(FileNotFoundError):
        TopicTextSplitter(model=tmp_path / "absent.fhmm")
