import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm._formats.readers import FORMATS
from tests.formats.helpers import parts, read, rows

LENGTHS_AND_SECOND_TOPICS = {
    "01_clean_control.txt": (1609, "A telescope gathers", 770),
    "02_no_paragraph_breaks.txt": (1615, "Railway signals keep", 763),
    "04_crlf.txt": (1620, "A telescope gathers", 776),
    "05_utf8_bom.txt": (1609, "A telescope gathers", 770),
    "16_code_fence.md": (1769, "# Observing notes", 911),
    "17_cjk_no_spaces.txt": (451, "足球比赛由两支球队", 225),
}


@pytest.mark.parametrize("name", LENGTHS_AND_SECOND_TOPICS)
def test_offsets_count_the_characters_of_the_file(inputs, name):
    length, words, offset = LENGTHS_AND_SECOND_TOPICS[name]
    document = fhmm.read(inputs / name)
    assert (len(document.text), document.text.index(words), document.source) == (length, offset, str(inputs / name))


def test_cp1252_needs_no_option(inputs):
    with pytest.warns(UserWarning, match="07_cp1252.txt.*--encoding"):
        text = fhmm.read(inputs / "07_cp1252.txt").text
    assert "café" in text
    assert "\ufffd" not in text
    assert (len(text), text.index("A telescope gathers")) == (1618, 777)


@pytest.mark.parametrize("extension", ["txt", "md", "html", "srt", "vtt", "json", "jsonl", "csv"])
def test_an_empty_file_is_an_empty_document(extension):
    assert read(f"empty.{extension}", "").text == ""


def test_a_fence_hides_its_comments_and_blank_lines(inputs):
    document = fhmm.read(inputs / "16_code_fence.md")
    assert parts(document, document._layout.headings) == ["# Baking notes", "# Observing notes"]
    [(start, end)] = document._layout.blocks
    assert document.text[start:end] == document.text[312:435].strip()
    assert not [offset for offset in document._layout.paragraph_starts if start < offset < end]


MARKDOWN = """\
---
title: Notes
---

Bread\u2028and butter
=====

| a | b |
|---|---|
| 1 | 2 |

- An item

  ~~~
  # code

  more
  ~~~

## Stars ##
Text.

> ```
>
> quoted
> ```

```
never closed"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown_parts_are_found_with_any_line_end(line_end):
    text = MARKDOWN.replace("\n", line_end)
    document = read("NOTES.MD.GZ", gzip.compress(text.encode()))
    assert document.text == text
    assert [part.split(line_end) for part in parts(document, document._layout.headings)] == [
        ["Bread\u2028and butter", "====="],
        ["## Stars ##"],
    ]
    assert [part.split(line_end) for part in parts(document, document._layout.blocks)] == [
        ["---", "title: Notes", "---"],
        ["| a | b |", "|---|---|", "| 1 | 2 |"],
        ["  ~~~", "  # code", "", "  more", "  ~~~"],
        ["> ```", ">", "> quoted", "> ```"],
        ["```", "never closed"],
    ]


PAGE = """<!DOCTYPE html><html><head><title>Site</title><style>p {color: red}</style>
<body><nav><ul><li>Home<li><nav>Deeper</nav>About</ul></nav>
<H1>Bread &amp;
   <em>butter</em></H1><p>Un<b>break</b>able <i>words</i>,
wrapped.<br>Next line<p>&nbsp;</p><div hidden><div>Not</div> shown</div><!-- note -->
<script>if (a < b) write("<p>no</p>")</script><![if !word]><![odd]>
<pre>
x = 1

  y = <span>2</span>
</pre><table><tr><th>a</th> <th>b<tr><td>1<td>2</table><h2></h2>R&D"""


@pytest.mark.parametrize("name", ["page.html", "PAGE.HTM", "<stdin>"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_html_gives_the_visible_text(name, line_end):
    document = read(name, PAGE.replace("\n", line_end))
    paragraphs = ["Bread & butter", "Unbreakable words, wrapped.\nNext line", "x = 1\n\n  y = 2", "a\tb", "1\t2", "R&D"]
    assert document.text == "\n\n".join(paragraphs)
    assert document._layout.paragraph_starts == tuple(map(document.text.index, paragraphs))
    assert parts(document, document._layout.headings) == ["Bread & butter"]
    assert parts(document, document._layout.blocks) == ["x = 1\n\n  y = 2", "a\tb\n\n1\t2"]


def test_a_table_that_lays_out_the_page_can_be_cut():
    document = read("old.html", "<table><tr><td>" + "<p>A paragraph of the page.</p>" * 400 + "</table>")
    assert (len(document._layout.paragraph_starts), document._layout.blocks) == (400, ())


def test_format_overrides_the_extension():
    assert read("page.html", "<p>a</p>", format="text").text == "<p>a</p>"
    assert read("page.txt", "<p>a</p>", format="html").text == "a"
    with pytest.raises(ValueError, match="format must be one of"):
        read("page.txt", "", format="rtf")


def test_markdown_is_guessed_only_without_an_extension():
    assert read("<stdin>", "# Title\n\nText.")._layout.headings == ((0, 7),)
    assert read("script.txt", "# Title\n\nText.")._layout.headings == ()


def test_read_points_to_read_corpus(inputs):
    with pytest.raises(fhmm.FormatError, match="read_corpus"):
        fhmm.read(inputs / "23_corpus_blank_rows.csv")


FRAGMENTS = [
    *'\n\r\t ,;"<>&[]{}:#`|-é\u2028',
    *["WEBVTT\n\n", "1\n", "00:00:01,000 --> 00:00:02,000\n", "00:03.000 --> 00:01.000\n", "<v A>", "A: ", ">> "],
    *["text", "text\n", '{"text":', '"segments":', '"start":1,"end":2', "null", "word", "```", "---\n", "a: b\n"],
    *["<pre>", "</pre>", "<h1>", "</h1>", "<table>", "</table>", "<![", "<!--", "<br>", "&#x110000;"],
]


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("format", FORMATS)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join))
def test_any_input_gives_ordered_offsets_or_a_format_error(format, content):
    with suppress(fhmm.FormatError):
        rows("any", content, format=format)
        document = read("any", content, format=format)
        layout = document._layout
        for offsets in (
            layout.paragraph_starts or (),
            [edge for span in layout.headings for edge in span],
            [edge for span in layout.blocks for edge in span],
            [turn.start for turn in layout.turns],
            [cue.start for cue in layout.cues],
        ):
            assert [0, *offsets, len(document.text)] == sorted([0, *offsets, len(document.text)])


@pytest.mark.parametrize("tag", ["main", 'div role="main"'])
def test_only_the_main_part_of_a_saved_page_is_read(tag):
    page = f"<header>Weekly</header><{tag}><div>Flour and water.</div><p>Salt.</{tag.split()[0]}><footer>Terms</footer>"
    assert read("a.html", page).text == "Flour and water.\n\nSalt."


def test_a_nearly_empty_main_part_loses_nothing():
    assert read("a.html", "<main>Wait</main><p>Flour, water, salt and yeast.").text.endswith("salt and yeast.")


def test_a_pages_controls_are_not_its_text():
    page = """<a href="#top">Skip to content</a><div style="DISPLAY: none">Sign in</div><div role="dialog">Cookies</div>
        <h2>Bread<a href="#bread">¶</a></h2><p>See <a href="#salt">salt</a> # 2.<button>Copy</button>"""
    assert read("a.html", page).text == "Bread\n\nSee salt # 2."


def test_a_web_address_is_not_taken_for_a_pattern():
    with pytest.raises(FileNotFoundError, match="Web addresses are not fetched"):
        list(fhmm.read_corpus("https://example.org/watch?v=1"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_underlined_lines_of_plain_text_are_headings(end):
    text = "Bread\n=====\n\nFlour.\nSalt\n----\n\nA rule\n--------------------\n\n  Stars\n  ~~~~~~\nSky.".replace(
        "\n", end
    )
    document = read("a.txt", text)
    assert parts(document, document._layout.headings) == [f"Bread{end}=====", f"Stars{end}  ~~~~~~"]


@pytest.mark.parametrize("name", ["a.pdf", "a.DOCX"])
@pytest.mark.parametrize("content", ["Good bread.", "<html><p>Good bread.</p></html>"])
def test_text_under_the_name_of_a_binary_format_is_read_with_a_warning(name, content):
    with pytest.warns(UserWarning, match="that its name says"):
        assert read(name, content).text == "Good bread."


def test_an_invisible_element_may_hold_a_visible_one():
    page = '<div style="visibility: hidden">Stale <b>old</b> <p style="visibility:visible">Good <i>bread</i>.</p></div>'
    assert read("a.html", page).text == "Good bread."


def test_only_a_tag_declares_an_encoding_however_late_it_comes():
    late = f'<script>{"x = 1; " * 2000}</script><meta charset="windows-1251"><p>Пчёлы'
    assert read("a.html", late.encode("cp1251")).text == "Пчёлы"
    with pytest.warns(UserWarning, match="cp1252"):
        assert read("a.html", "<p>Set encoding: cp1251, déjà.".encode("cp1252")).text == "Set encoding: cp1251, déjà."
