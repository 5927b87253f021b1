import pytest

from fhmm.datasets import read_gold

PAGE = """---
title: Notes
---
A word first.

# Bread #

Knead the dough. Let it
rise overnight.

```sh
# not a heading

bake --hot
```

---

Stars
-----
Look up.
### Comets in C#
They return. Some do not.
"""


@pytest.fixture(params=["\n", "\r\n"], ids=["lf", "crlf"])
def page(tmp_path, request):
    path = tmp_path / "notes.md"
    path.write_text(PAGE, newline=request.param)
    return path


def test_headings_are_the_boundaries_and_leave_no_trace_in_the_text(page):
    (gold,) = read_gold(page)
    assert gold.units == (
        "A word first.",
        "Knead the dough.",
        "Let it rise overnight.",
        "```sh # not a heading bake --hot ```",
        "Look up.",
        "They return.",
        "Some do not.",
    )
    assert (gold.lengths, gold.labels) == ((1, 3, 1, 2), (None, "Bread", "Stars", "Comets in C#"))


def test_deeper_headings_are_removed_without_starting_a_segment(page):
    (gold,) = read_gold(page, depth=2)
    assert (gold.lengths, gold.units) == ((1, 3, 3), read_gold(page)[0].units)


def test_the_document_has_the_units_as_sentences_and_paragraphs_only_if_asked(page):
    (hidden,), (shown,) = read_gold(page), read_gold(page, paragraphs=True)
    assert [hidden.document.text[start:][:5] for start in hidden.boundaries] == ["Knead", "Look ", "They "]
    assert tuple(hidden.document.sentence_starts) == hidden.unit_starts
    assert hidden.document.paragraph_starts.tolist() == [0]
    assert shown.document.paragraph_starts.tolist() == [shown.unit_starts[unit] for unit in (0, 1, 3, 4, 5)]


def test_the_format_can_be_named(page):
    other = page.rename(page.with_suffix(".txt"))
    assert read_gold(other, format="markdown")[0].lengths == (1, 3, 1, 2)
    with pytest.raises(ValueError, match="format must be one of"):
        read_gold(other, format="md")
