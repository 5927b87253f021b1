"""HTML, Markdown and reStructuredText as people write them."""

import pytest

import fhmm
from fhmm._formats.markup import guess_markup, markup_layout
from fhmm._text.layout import visible_text
from tests.formats.helpers import parts, read


@pytest.fixture
def reported(inputs):
    return lambda name: fhmm.read(inputs / "reported" / name)


def shown(text, layout):
    return " ".join(visible_text(text, layout, 0, len(text)).split())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("hidden.html", "Our bees spend the winter packed in a tight ball inside the hive."),
        ("unclosed_nav.html", "A volcano begins where rock melts into magma.\n\nChess is played by two players."),
        ("twice_shown.html", "蜜蜂は冬に巣箱で過ごします。蜜蜂は巣箱の蜜を食べます。"),
        ("twice_shown_2.html", "The gear ratio is a/b for a chain drive."),
    ],
)
def test_reported_pages_give_what_a_browser_shows(reported, name, text):
    assert reported(name).text == text


def test_a_page_may_declare_its_encoding(reported):
    assert reported("meta_charset.html").text.startswith("Пчёлы\n\n")


@pytest.mark.parametrize(
    "page",
    [
        '<nav><ul><li><a href="/">Home</a></ul> | <a href="/a">About</a><p>Bees swarm.',
        "<div><nav><a href=/>Home</a><h1>Bees swarm.</h1></div>",
        '<head><title/><script src="a.js"/></head><p>Bees swarm.',
        '<?xml version="1.0"?><html><p><![CDATA[Bees swarm.]]></p></html>',
        '<dl><dt hidden="true">No<dd>Bees <span style="visibility: hidden">never </span>swarm.</dl><dialog>No</dialog>',
        '<body style="display:none"><p hidden="until-found">Bees swarm.<video>No player</video>',
        "<head><noscript><p>Turn on scripts</p></noscript></head><b><p>Bees</b> swarm.",
        '<p>Bees <nobr aria-hidden="true">swarm.</nobr><span><math><mi>swarm.</mi></math></span>',
        "<p><font size=2>" * 3000 + "Bees swarm.",
        "<div>" * 1500 + "Bees swarm.",
    ],
    ids=range(10),
)
def test_other_pages_of_those_kinds(page):
    assert read("a.html", page).text == "Bees swarm."


def test_a_page_is_never_empty_in_silence():
    with pytest.warns(UserWarning, match="text only in its menus"):
        assert read("a.html", "<body><noscript><p>Bees swarm.</p></noscript>").text == "Bees swarm."
    with pytest.warns(UserWarning, match="shows no text"):
        assert read("a.html", '<div id="app"></div><script>fill()</script>').text == ""


@pytest.mark.parametrize("line", ["<div>{0}", "<p><font id={0}>{0}", "<a name={0}><b>{0}<br>"])
def test_thousands_of_unclosed_tags_lose_no_word(line):
    page = "".join(map(line.format, range(2500))) + "<span hidden>No</span>"
    assert read("a.html", page).text.split() == list(map(str, range(2500)))


def test_a_page_that_would_take_quadratic_time_is_refused():
    with pytest.raises(fhmm.LimitError, match="2,000 deep"):
        read("a.html", "<blockquote>" * 2001)


def test_a_long_table_has_a_header_and_can_be_cut():
    document = read("a.html", "<h2>Stock</h2><table><caption>May<tr><th>Hive<th>Jars" + "<tr><td>North<td>12" * 600)
    [(start, header_end, end)] = document._layout.tables
    assert (document.text[start:header_end], end) == ("Hive\tJars", len(document.text))
    assert (document._layout.blocks, document._layout.heading_levels) == ((), (2,))


@pytest.mark.parametrize(
    "front_matter",
    ["---\ntitle: Zebra\n---", "---\n# zebra\n\n'my tags':\n- zebra\n...", '\n+++\n[extra]\ntitle = "zebra"\n+++'],
)
def test_front_matter_is_no_heading_and_no_evidence(front_matter):
    document = read("a.md", f"{front_matter}\n\n# Bees\n\nBees swarm.")
    assert parts(document, document._layout.headings) == ["# Bees"]
    assert shown(document.text, document._layout) == "# Bees Bees swarm."
    assert {word.lower() for segment in fhmm.segment(document) for word in segment.keywords} <= {"bees", "swarm"}


def test_prose_between_two_rules_is_not_front_matter():
    assert read("a.md", "---\nNote: bees swarm.\n\nThey do so in May.\n\n---\n")._layout.hidden == ()


def test_the_reported_formula_is_no_heading_no_keyword_and_is_not_cut(reported):
    document = reported("math_block.md")
    assert parts(document, document._layout.headings) == ["# Bees", "# Bicycles"]
    start, end = document.text.index("$$"), document.text.rindex("$$") + 2
    for segments in (fhmm.segment(document, n_segments=12), fhmm.segment(document, max_size=60)):
        assert not [segment for segment in segments if start < segment.start < end]
        assert not {"mathrm", "frac", "yield"} & {word for segment in segments for word in segment.keywords}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("context", ["Text.\n\n{}\n\nMore.", "Text\n{}\nmore.", "So {} holds.", "- Item\n\n  {}"])
@pytest.mark.parametrize(
    "formula",
    ["$$\na\n=\n\n- b\n$$", "\\[\na\n=\nb\n\\]", "\\begin{align}a\n-\nb\\end{align}", "$$a$$", "$\\pi$", "\\(a^2\\)"],
)
def test_formulas_are_found_wherever_they_stand(formula, context, line_end):
    document = read("a.md", context.format(formula).replace("\n", line_end))
    assert parts(document, document._layout.formulas) == [formula.replace("\n", line_end)]
    assert document._layout.headings == ()


@pytest.mark.parametrize(
    "text",
    ["From $5 to $6.", "In $HOME/$USER.", "`$$` and `$$`", "```\n$$\n```\n\n$$", "So \\[sic\\].", "$$\n\n# A\n\n$$"],
)
def test_other_dollars_and_brackets_are_no_formulas(text):
    assert read("a.md", text)._layout.formulas == ()


def test_markdowns_unseen_markup(reported):
    text = '## Bees {#b}\n\nSee <a id="x"></a>[this](http://x.y/(z) "T")<!-- no --> `<b>` Vec<T>.\n\n[x]: http://x.y\n'
    assert shown(text, read("a.md", text)._layout) == "## Bees See [this] `<b>` Vec<T>."
    document = reported("anchor.md")
    assert shown(document.text, document._layout).count("quokka") == document.text.count("quokka_or_else")


RST = """\
=====
Hives
=====

.. _label:

.. A comment
   goes on.

Bees
----
See :func:`swarm`, `this <http://x.y>`_ and :math:`\\pi`::

    Not a title
    -----------

.. note:: Prose

   in a note.

   .. code-block:: python
      :linenos:

      # comment

      x = 1

----------

=====  ====
Hive   Jars
=====  ====
North  12

East   9
=====  ====

Honey
~~~~~

>>> jars
21

Wax
---
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_restructuredtext(line_end):
    document = read("a.rst", RST.replace("\n", line_end))
    layout = document._layout
    assert document.text == RST.replace("\n", line_end)
    assert [part.strip("=~-\r\n") for part in parts(document, layout.headings)] == ["Hives", "Bees", "Honey", "Wax"]
    assert layout.heading_levels == (1, 2, 3, 2)
    assert [" ".join(part.split()) for part in parts(document, layout.blocks)] == [
        "Not a title -----------",
        ".. code-block:: python :linenos: # comment x = 1",
        "===== ==== Hive Jars ===== ==== North 12 East 9 ===== ====",
        ">>> jars 21",
    ]
    assert "Hives ===== Bees ---- See `swarm`, `this `_" in shown(document.text, layout)
    assert "Prose in a note. # comment" in shown(document.text, layout)
    assert parts(document, layout.formulas) == [":math:`\\pi`"]
    assert document.text[slice(*layout.tables[0][:2])].split() == ["=====", "====", "Hive", "Jars", "=====", "===="]


def test_the_reported_comments_in_code_are_no_headings(reported):
    document = reported("code_block.rst")
    assert parts(document, document._layout.headings) == ["Spacing\n======="]
    assert len(document._layout.blocks) == 6
    assert markup_layout(document.text) == document._layout


def test_html_that_keeps_its_tags():
    text = (
        '<title>T</title><div><h2 id="a>b">Bees</h2><p>Swarm<p hidden>No<p>in <b>May</b><script>"<h1>"</script></div>'
        "<table><tr><th>Hive<tr><td>North</table><pre>x</pre>"
    )
    layout = markup_layout(text)
    assert [text[start:end] for start, end in layout.headings] == ['<div><h2 id="a>b">Bees</h2>']
    assert shown(text, layout) == "BeesSwarmin MayHiveNorthx"
    assert [text[start:end][-6:] for start, end in layout.blocks] == ["table>", "</pre>"]
    assert text[slice(*layout.tables[0][:2])] == "<table><tr><th>Hive"


@pytest.mark.parametrize(
    ("text", "markup"),
    [
        (RST, "rst"),
        ("Title\n=====\n\nText.\n\n### More\n\nAnd\n---\n", "markdown"),
        ("# Docs\n\n```rst\n.. note::\n.. code::\n:a:`b`\n```\n", "markdown"),
        ('<p align="center">Logo</p><p>Badge</p>\n\n# Title\n', "markdown"),
        ("<h1>Shell</h1><p>Run:</p><pre>\n# comment\n</pre>", "html"),
        ("Write <p> to start a paragraph. It costs $5.", "text"),
    ],
)
def test_markup_is_known_by_its_content(text, markup):
    assert guess_markup(text) == markup


@pytest.mark.parametrize("formula", ["\\\\[\n\\zeta\n=\n\\qquad\n\\\\]", "$`\\zeta = 1`$"])
def test_formulas_as_site_builders_write_them(formula):
    document = read("a.md", f"Gears.\n\n{formula}\n\nChains.")
    assert (parts(document, document._layout.formulas), document._layout.headings) == ([formula], ())
