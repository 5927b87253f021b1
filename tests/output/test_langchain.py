import pytest

pytest.importorskip("langchain_text_splitters")

from langchain_core.documents import Document

from fhmm.integrations.langchain import TopicTextSplitter
from tests.output.helpers import MARKED_UP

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


def test_keep_separator_is_accepted_and_changes_nothing():
    chunks = [TopicTextSplitter(chunk_size=99, keep_separator=keep).split_text(LINE * 4) for keep in (True, "end")]
    assert chunks == [[(LINE * 2).strip()] * 2] * 2


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("name", MARKED_UP)
def test_one_splitter_serves_every_markup(name, named):
    text = MARKED_UP[name]
    splitter = TopicTextSplitter(chunk_size=len(text) * 3 // 4, markdown="auto")
    first, last = splitter.create_documents([text], [{"source": name} if named else {}])
    assert (first.metadata["headings"], last.metadata["headings"]) == ("Terms > Fees", "Terms > Secrets")
    assert (last.metadata["title"], last.metadata["line"]) == ("Secrets", text[: text.index("Secrets")].count("\n") + 1)


def test_comments_in_restructuredtext_code_are_not_headings(inputs):
    text = (inputs / "reported" / "code_block.rst").read_text(encoding="utf-8")
    assert TopicTextSplitter(chunk_size=2000, markdown="auto").split_text(text) == [text.strip()]


def test_context_follows_stripping_and_leaves_the_documents_own_keys():
    def metadata(text, given, **options):
        return TopicTextSplitter(**options).create_documents([text], [given])[0].metadata

    text = "\n\n# Fees\n\nFees are due."
    assert metadata(text, {}) == metadata(text, {}, markdown="auto", add_context=False) == {}
    assert metadata(text, {}, markdown=True) == {"title": "Fees", "headings": "Fees", "line": 3}
    own = {"title": "Mine", "page": 0}
    assert metadata(text, own, markdown="auto") == own | {"chunk_title": "Fees", "headings": "Fees"}
    assert metadata("\f\fFees are due.", {"source": "a.pdf"}, markdown="auto")["page"] == 3
    with pytest.raises(ValueError, match="'auto'"):
        TopicTextSplitter(markdown="atuo")


def test_a_hugging_face_tokenizer_limits_chunks_and_counts_no_special_tokens(inputs, tmp_path):
    transformers = pytest.importorskip("transformers", reason="run by: make test-transformers")
    letters = [*map(chr, range(33, 127))]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "##ing", *letters, *(f"##{x}" for x in letters)]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    tokenizer = transformers.BertTokenizerFast.from_pretrained(tmp_path)
    assert tokenizer.tokenize("The king") == ["the", "k", "##ing"]
    text = (inputs / "01_clean_control.txt").read_text(encoding="utf-8") + " x" * 200
    chunks = TopicTextSplitter.from_huggingface_tokenizer(tokenizer, chunk_size=50).split_text(text)
    assert " ".join(chunks).split() == text.split()
    assert max(len(tokenizer.encode(chunk)) for chunk in chunks) == 50 + tokenizer.num_special_tokens_to_add() == 52


ROWS = [("Berth", "Depth"), *((f"Quay {number:02}", f"{number:02} metres") for number in range(12))]
RULE = "======= =========\n"
TABLES = {
    "a.md": "## Berths\n\n| Berth | Depth |\n|---|---|\n" + "".join(f"| {a} | {b} |\n" for a, b in ROWS[1:]),
    "a.rst": f"Berths\n------\n\n{RULE}Berth   Depth\n{RULE}" + "".join(f"{a} {b}\n" for a, b in ROWS[1:]) + RULE,
    "a.html": "<h2>Berths</h2>\n<table>\n"
    + "".join(f"<tr>\n<td>{a}</td>\n<td>{b}</td>\n</tr>\n" for a, b in ROWS)
    + "</table>\n",
}
CRANES = {"a.md": "## Cranes\n\n{}\n\n", "a.rst": "Cranes\n------\n\n{}\n\n", "a.html": "<h2>Cranes</h2>\n<p>{}</p>\n"}


@pytest.mark.parametrize("source", TABLES)
def test_a_split_table_starts_at_its_heading_and_keeps_its_header_and_rows_whole(source):
    text = CRANES[source].format("The hoist cable is checked every morning.") + TABLES[source]
    for size in range(140, 260, 8):
        splitter = TopicTextSplitter(chunk_size=size, markdown="auto")
        _, first, *rest = chunks = splitter.create_documents([text], [{"source": source}])
        assert all(word in first.page_content for word in ("Berths", "Depth", "Quay 00"))
        assert all("Depth" in chunk.metadata["table_header"] for chunk in rest if "Quay" in chunk.page_content)
        assert all(any(a in chunk.page_content and b in chunk.page_content for chunk in chunks) for a, b in ROWS)


def test_a_chunk_that_is_split_again_keeps_its_headings_and_gets_no_empty_ones():
    parent = Document(page_content=LINE * 2, metadata={"headings": "Terms"})
    for chunk in TopicTextSplitter(chunk_size=len(LINE), markdown="auto").split_documents([parent]):
        assert (chunk.metadata["headings"], chunk.metadata.get("chunk_headings")) == ("Terms", None)


@pytest.mark.parametrize("options", [{}, {"chunk_overlap": 20}, {"strip_whitespace": False}, {"markdown": True}])
def test_chunks_are_the_same_with_and_without_labels(options, monkeypatch):
    def chunks(**labels):
        splitter = TopicTextSplitter(chunk_size=90, add_start_index=True, add_context=False, **options, **labels)
        documents = splitter.create_documents([" \n" + LINE * 3 + "\n" * 99 + "# Bread\n\nKnead it. " * 9, "", " "])
        return [(document.metadata["start_index"], document.page_content) for document in documents]

    labelled = chunks(add_keywords=True)
    monkeypatch.delattr("fhmm._segmenter.pipeline.label")
    assert len(labelled) >= 4
    assert chunks() == labelled
