"""Headings, lines, pages and table headers."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm._labelling.citation import cite
from fhmm._text.layout import Layout
from tests.output.helpers import MARKED_UP

TABLE = "| Loaf | Pence |\n|---|---|\n" + "".join(f"| Number {number} | {number} |\n" for number in range(12))


def read(text, format="markdown"):
    return fhmm.read(io.BytesIO(text.encode()), format=format)


def headings_at(text, *starts, overlap=0):
    cuts = [0, *map(text.index, starts)]
    spans = [(max(start - overlap, 0), end) for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)]
    return [" > ".join(fields["headings"]) for fields in cite(read(text), spans)]


@pytest.mark.parametrize("overlap", [0, 4])
def test_headings_are_those_above_the_body(overlap):
    text = "Hello.\n\n# A\n\n<!-- x -->\n\n### *B*\n\nOne.\n\nTwo.\n\n## C\n\nThree.\n\n## D\n\nFour.\n\n# E\n"
    found = headings_at(text, "# A", "Two", "## C", "# E", overlap=overlap)
    assert found == ["", "A > B", "A > B", "A > C", "E"]


def test_a_heading_alone_is_not_under_the_next():
    assert headings_at("# A\n\n# B\n\nText.\n", "# B") == ["A", "B"]


@pytest.mark.parametrize("name", MARKED_UP)
def test_a_file_is_cited_by_line_only_if_the_text_is_the_file(tmp_path, name):
    (tmp_path / name).write_text(MARKED_UP[name])
    last = fhmm.segment(fhmm.read(tmp_path / name), n_segments=2)[-1]
    assert (last.headings, last.page) == (("Terms", "Secrets"), None)
    assert last.line == {"a.md": 7, "a.rst": 9, "a.html": None}[name]


@pytest.mark.parametrize(
    ("text", "format"), [("1\n00:00:01,000 --> 00:00:02,000\nHi.\n", "srt"), ("text\nHi.\n", "csv")]
)
def test_captions_records_and_sentences_have_no_lines(text, format):
    assert fhmm.segment(read(text, format))[0].line is None
    assert fhmm.segment(fhmm.Document.from_sentences(["Hi."]))[0].line is None


@given(st.text("ab\r\n", min_size=1, max_size=30), st.integers(1, 7))
def test_lines_are_those_of_splitlines(text, step):
    lines = [number for number, line in enumerate(text.splitlines(keepends=True), 1) for _ in line]
    spans = [(start, start + step) for start in range(0, len(text), step)]
    assert [fields["line"] for fields in cite(fhmm.Document(text), spans)] == lines[::step]


def test_a_feed_counts_lines_from_its_start(inputs):
    text = (inputs / "04_crlf.txt").read_bytes().decode() * 8
    segments = list(fhmm.load().stream(text, delay=1000))
    assert [segment.line for segment in segments] == [text.count("\n", 0, part.start) + 1 for part in segments]


def test_an_empty_page_is_passed_over():
    document = fhmm.Document._with_layout("One. Two. Six.", Layout(page_starts=(0, 5, 5), extracted=True))
    chunks = fhmm.segment(document, n_segments=3)
    assert [(chunk.page, chunk.line) for chunk in chunks] == [(1, None), (3, None), (3, None)]


def test_pieces_of_a_table_carry_its_header_in_every_format():
    text = f"# Bakery\n\n## Prices\n\n{TABLE}\n" + "We bake all night, and we open at six in the morning. " * 2
    result = fhmm.segment(read(text), max_size=120)
    inside = [text.index("| Loaf") < chunk.start < text.index("We bake") for chunk in result]
    headers = ["| Loaf | Pence |\n|---|---|" if is_inside else None for is_inside in inside]
    assert any(inside)
    assert not inside[-1]
    assert "".join(chunk.text for chunk in result) == text
    records = json.loads(result.render("json"))["segments"]
    rows = list(csv.DictReader(io.StringIO(result.render("csv"), newline="")))
    assert [chunk.table_header for chunk in result] == [record["table_header"] for record in records] == headers
    assert [row["table_header"] or None for row in rows] == headers
    line = result[-1].line
    assert (records[-1]["headings"], records[-1]["line"], records[-1]["page"]) == (["Bakery", "Prices"], line, None)
    assert (rows[-1]["headings"], rows[-1]["line"], rows[-1]["page"]) == ("Bakery > Prices", str(line), "")
    assert "Bakery > Prices\n" in result.render()
    assert f"line {line} | " in result.render()


def test_a_section_of_an_outline_is_not_under_its_first_childs_heading():
    sections = fhmm.outline(read(MARKED_UP["a.md"] + "\n# Annex\n\nThere is none.\n"))
    assert [(section.headings, section.line) for section in sections] == [(("Terms",), 1), (("Annex",), 11)]
    assert [child.headings for child in sections[0].children] == [("Terms", "Fees"), ("Terms", "Secrets")]
