import csv
import gzip
import io
import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm._text import sources
from tests.formats.helpers import named, rows


def test_csv_keeps_every_row_in_its_place(inputs):
    path = inputs / "23_corpus_blank_rows.csv"
    texts = {document.source: document.text for document in fhmm.read_corpus(path, id_column="id")}
    assert list(texts) == [f"a{n}" for n in range(1, 9)]
    assert (texts["a2"], texts["a8"], texts["a3"].count("\n\n")) == ("", "NA", 2)


def test_json_lines_with_no_text_are_empty_documents_with_a_warning(inputs):
    with pytest.warns(UserWarning, match="empty document") as caught:
        texts = {document.source: document.text for document in fhmm.read_corpus(inputs / "24_corpus_blank_rows.jsonl")}
    assert list(texts) == [f"b{n}" for n in range(1, 7)]
    assert texts["b2"] == texts["b4"] == texts["b5"] == ""
    assert "\u2028" in texts["b3"]
    assert [str(warning.message).split(", ")[1] for warning in caught] == ["line 3", "line 6"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@given(st.lists(st.text('a ,;\t|"\r\né\u2028'), min_size=1, max_size=4))
@pytest.mark.filterwarnings("ignore:.*opens a quotation mark")  # a cell of several lines may look like rows
def test_what_the_csv_module_writes_is_read_back(separator, quoting, texts):
    records = [(f"r{n}", text) for n, text in enumerate(texts)]
    csv.writer(file := io.StringIO(), delimiter=separator, quoting=quoting).writerows([("id", "text"), *records])
    assert rows("a.csv", file.getvalue()) == records


TWO = [("a", "One, two."), ("b", "Three.")]
CSV = 'id,text\na,"One, two."\nb,Three.\n'
LINES = '{"id": "a", "text": "One, two."}\n{"id": "b", "text": "Three."}\n'
SAME_RECORDS = [
    ("a.CSV", CSV.replace("id,text", " ID , Text ")),
    ("a.csv", "Transcript\nExported on,Monday\n,\n" + CSV + ",\n\n"),
    ("a.csv", "sep=;\nid;text\na;One, two.\nb;Three."),
    ("a.csv", 'id, text\na, "One, two."\nb, Three.'),
    ("a.csv", ',id,body,,\r0,a,"One, two.",,\r1,b,Three.,,,\r'),
    ("a.csv", 'id,text\na,"One, two."\n\ufeffid,text\nb,Three.\n'),
    ("a.csv.gz", gzip.compress(CSV.encode())),
    ("a.tsv", "text\tid\r\nOne, two.\ta\r\nThree.\tb\r\n".encode("utf-16")),
    ("a.ndjson", LINES.replace('"text"', '"Text"').replace("\n", "\r\n\r\n")),
    ("a.jsonl", LINES.replace("\n{", "\n\ufeff{")),
    ("a.json", LINES),
    ("a.jsonl", json.dumps([{"id": name, "text": text} for name, text in TWO], indent=1)),
    ("<stdin>", gzip.compress(LINES.encode())),
    ("a.json", json.dumps([{"id": name, "text": text} for name, text in TWO], indent=1)),
]


@pytest.mark.parametrize(("name", "content"), SAME_RECORDS, ids=range(len(SAME_RECORDS)))
def test_tables_as_people_save_them(name, content):
    assert rows(name, content) == TWO


@pytest.mark.parametrize("name", ["<stdin>", "a.txt", "a.csv"])
def test_columns_can_be_named(name):
    content = "Post Key;id;text;Full Text\nk;1;short;long\n"
    assert rows(name, content, text_column="full_text", id_column="post key") == [("k", "long")]


def test_prose_is_still_prose_when_a_column_is_named():
    assert rows("a.txt", "One, two.\ntext\n", text_column="text") == [("a.txt", "One, two.\ntext\n")]


def test_records_with_no_id_are_numbered():
    assert rows("a.csv", "text\nOne, two; three\n\nFour\n") == [("a.csv#1", "One, two; three"), ("a.csv#2", "Four")]
    assert rows("a.jsonl", '"One"\n{"id": 0, "text": 1984}') == [("a.jsonl#1", "One"), ("0", "1984")]


def test_a_list_of_sentences_is_cut_only_between_them():
    [document] = fhmm.read_corpus(named("a.jsonl", '{"text": ["One. Two", "three"]}'))
    assert (document.text, document._layout.sentence_starts) == ("One. Two three", (0, 9))


def test_tsv_without_quoting_keeps_its_quotation_marks():
    records = [("a", '"Hello," she said.'), ("b", '"Never closed'), ("c", "Plain."), ("d", 'A 5" nail.')]
    assert rows("a.tsv", "id\ttext\n" + "".join(f"{name}\t{text}\n" for name, text in records)) == records


@pytest.mark.parametrize(("name", "content"), [("a.csv", "id,text\n"), ("a.jsonl", ""), ("a.json", "[]")])
def test_a_table_with_no_rows_is_pointed_out(name, content):
    with pytest.warns(UserWarning, match="holds no documents"):
        assert rows(name, content) == []


def test_a_cell_may_be_huge():
    assert rows("a.csv", "id,text\na," + "word " * 300_000) == [("a", "word " * 300_000)]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", "key;review\n1;x", {}, "no column 'text', only 'key', 'review'.*--text-column"),
        ("a.csv", CSV, {"id_column": "key"}, "no column 'key'.*--id-column"),
        ("a.csv", "text,text\nx,y", {}, "more than one column"),
        ("a.csv", 'id,text\na,"x\ny"\nb,"never closed\nc,z\n', {}, "line 4: a quoted cell"),
        ("a.jsonl", LINES, {"text_column": "body"}, "no column 'body', only 'id', 'text'"),
        ("a.jsonl", '{\n "text": "x"\n}', {}, "--input-format json"),
        ("a.jsonl", '{"text": {"en": "x"}}', {}, "line 1: 'text' should be a string"),
        ("a.json", "[" * 100_000, {}, "nested too deeply"),
    ],
    ids=range(8),
)
def test_errors_name_the_cause(name, content, options, message):
    with pytest.raises(fhmm.FormatError, match=message):
        rows(name, content, **options)


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "text,n\nx,1\ny, z,2\nw,3"), ("a.jsonl", '"x"\n\n{"text": "y\n"w"')]
)
def test_a_bad_record_need_not_stop_the_rest(name, content):
    errors = []
    assert rows(name, content, on_error=errors.append) == [(f"{name}#1", "x"), (f"{name}#3", "w")]
    assert [str(error).split(", ")[:2] for error in errors] == [[name, "line 3"]]


@pytest.mark.parametrize(("name", "first", "row"), [("a.csv", "text\n", "{}\n"), ("a.jsonl", "", '{{"text": "{}"}}\n')])
def test_a_large_table_is_never_held_whole(monkeypatch, name, first, row):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", 1 << 14)
    rows(name, first + row.format("imports are not counted"))
    file = named(name, first + row.format("word " * 800) * 1000)
    tracemalloc.start()
    n_characters = sum(len(document.text) for document in fhmm.read_corpus(file))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert n_characters == 4_000_000
    assert peak < 1_000_000


@pytest.fixture
def folder(tmp_path):
    for name in ["ch10.txt", "Ch2.md", "ch1/b.txt", "notes [old].txt", ".hidden", ".git/config", "Thumbs.db", "a.fhmm"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    return tmp_path


def texts(sources, **options):
    return [document.text for document in fhmm.read_corpus(sources, **options)]


def test_folders_are_read_in_natural_order_without_clutter(folder):
    (folder / "ch1" / "loop").symlink_to(folder)
    assert texts(folder) == ["ch1/b.txt", "Ch2.md", "ch10.txt", "notes [old].txt"]


def test_patterns(folder):
    assert texts(f"{folder}/**/*.txt") == ["ch1/b.txt", "ch10.txt", "notes [old].txt"]
    assert texts(f"{folder}/ch1/**") == ["ch1/b.txt"]
    assert texts([folder / "notes [old].txt", folder / ".hidden"]) == ["notes [old].txt", ".hidden"]


def test_sources_that_give_nothing_are_errors(folder):
    (folder / "empty").mkdir()
    sources = [folder / "empty", folder / "*.srt", folder / "gone.txt", folder / "Ch2.md"]
    errors = []
    assert texts(sources, on_error=errors.append) == ["Ch2.md"]
    assert [Path(error.filename) for error in errors] == sources[:3]
    with pytest.raises(FileNotFoundError, match="No documents in this folder"):
        texts(sources)


def test_excels_separator_line_is_not_listed_as_the_header():
    with pytest.raises(fhmm.FormatError, match="only 'Key', 'Review'"):
        rows("a.csv", "sep=;\r\nKey;Review\r\nr1;Good.\r\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("type,message\ntext,Hello\nimage,Cat\n", "only 'type', 'message'"),
        ("Chat of May\nid,type,message\n\n1,text,Hello\n\n2,image,Cat\n", "only 'id', 'type', 'message'"),
        (",message\n0,text\n1,Hello\n", "only '', 'message'"),
        ("message\nHello\ntext\nBye\n", "only 'message'"),
        ("1,text,Hello\n2,text,Bye\n", "line 1, looks like data"),
        ("1,text\n2,Hello there\n3,Bye now\n", "line 1, looks like data"),
        ("ana,text,Hello there.\nbo,image,A cat.\n", "line 1, looks like data"),
        ("a1,text,hello\na2,text,bye\n", "line 1, looks like data"),
        ("name,kind,note\nlogo,image,left\ntitle,text,bold\nfoot,link,small\n", "only 'name', 'kind', 'note'"),
        ("type\ntext\nimage\n", "only 'type'"),
    ],
)
def test_a_data_row_is_never_the_header(content, message):
    with pytest.raises(fhmm.FormatError, match=message):
        rows("a.csv", content)


def test_rows_of_one_column_stay_whole():
    lines = ["Call, text, or write", "One, two, three", '"Hello," she said.']
    assert [text for _, text in rows("a.csv", "\n".join(["text", *lines]))] == lines


def test_a_title_of_one_word_may_stand_above_one_column():
    with pytest.warns(UserWarning, match="line 2, was taken for the header"):
        assert [text for _, text in rows("a.csv", "Reviews\ntext\nGood bread.\nToo salty.\n")] == [
            "Good bread.",
            "Too salty.",
        ]


@pytest.mark.parametrize("name", ["0", "2024"])
def test_a_column_may_be_named_by_a_number(name):
    assert [text for _, text in rows("a.csv", f"{name},text\n0,Good bread.\n1,Too salty.\n")] == [
        "Good bread.",
        "Too salty.",
    ]


@pytest.mark.parametrize(
    "content",
    [
        'id,text\na,"Great\nb,Fine\nc,It is 15"\n',
        'id, text\na, "Great\nb, Fine\nc, It is 15"\n',
        'id\ttext\tstars\na\t"Great\t5\nb\t Fine\nc\tIt is 15"\t3\n',
        'text\n"Great\nFine\nIt is 15"\n',
    ],
)
def test_rows_that_a_stray_quotation_mark_joins_are_pointed_out(content):
    with pytest.warns(UserWarning, match="line 2, opens a quotation mark that makes one row of 3 lines"):
        rows("a.csv", content)


@pytest.mark.filterwarnings("error")
def test_cells_that_are_clearly_meant_to_have_lines_cost_no_warning():
    assert [text for _, text in rows("a.csv", 'text\n"One.\n\nTwo."\n"A ""b""\nc"\n')] == ["One.\n\nTwo.", 'A "b"\nc']
