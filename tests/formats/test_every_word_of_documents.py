"""The rule for every reader: each word that a viewer would show is in the text once, and in order.

A generated file is a list of templates, in which each ``@`` becomes a new word that is shown, and each ``%`` one that
is not.
"""

import re
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fhmm._formats.html_source import html_layout
from fhmm._text.layout import visible_text
from tests.formats.document_writers import paragraph, run, text_box, typeset_pdf, word_file
from tests.formats.helpers import parts, read

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def filled(template):
    """Return the content, and the words that show."""
    numbers = count()
    content = re.sub("[@%]", lambda mark: f"{'shown' if mark[0] == '@' else 'unseen'}{next(numbers)}x", template)
    return content, list(dict.fromkeys(re.findall(r"shown\d+x", content)))


def words(text):
    return re.findall(r"\w*(?:shown|unseen)\w*", text)


def nested(leaves, wrappers):
    """Lists of leaves, and of wrappers with more of the same in place of their ``{}``."""

    def wrapped(inner):
        return st.builds(str.format, st.sampled_from(wrappers), st.lists(inner, min_size=1, max_size=4).map("".join))

    return st.lists(st.recursive(st.sampled_from(leaves), wrapped, max_leaves=8), max_size=8).map("".join)


PAGES = nested(
    [
        *["<p>@ @</p>", "<p>@ <b>@", "<p>@<br>@</i> ", "<h2>@</h2>", "<pre>@\n\n @</pre>", "<!-- % -->"],
        *["<p hidden>%<p>@</p>", "<ul><li style='display:none'>%<li>@</ul>", "<script>'<p>%'</script>"],
        *["<p><ruby>@<rt>%</ruby> @</p>", "<header><nav><a href=/%></a></header>", '<p title="% > %">@ &amp; @</p>'],
        "<table><tr hidden><td>%<tr><td>@<td>@</table>",
    ],
    ["<div>{}</div>", "<table><tr><td>{}</table>", "<ul><li>{}</ul>", "<section>{}", "<details>{}</details>"],
)


@given(PAGES)
def test_html(template):
    page, expected = filled(f"<!doctype html><title>%</title><p>@</p>{template}")
    assert words(read("a.html", page).text) == expected
    assert re.findall(r"(?:shown|unseen)\d+x", visible_text(page, html_layout(page), 0, len(page))) == expected


MARKUP = {
    "md": [
        *["# @", "@\n===", "@ *@*\n@", "- @\n- @", "> @", "```\n<!-- @ -->\n```", "    @", "|@|@|\n|-|-|\n|@|@|"],
        *["<!-- % -->", "@ [@](%) `[a](@)`", '<a id="%"></a>', "$$\n@\n=\n$$", "[%]: http://%", "@ costs $5", "---"],
    ],
    "rst": [
        *["@\n==========", "@ *@*\n@", "- @\n- @", "@::\n\n  .. @", ".. %\n   %", ".. _%:", ".. note:: @\n\n   @"],
        *[".. code:: %\n   :name: %\n\n   @", "`@ <%>`_ :%:`@`", ".. [1] @", ">>> @", ".. figure:: %\n\n   @"],
    ],
}


@pytest.mark.parametrize("extension", MARKUP)
@given(data=st.data(), line_end=st.sampled_from(["\n", "\r\n"]))
def test_markup(extension, data, line_end):
    templates = data.draw(st.lists(st.sampled_from(MARKUP[extension]), max_size=12))
    text, expected = filled("\n\n".join(["@", *templates]).replace("\n", line_end))
    document = read(f"a.{extension}", text)
    assert document.text == text
    assert words(visible_text(text, document._layout, 0, len(text))) == expected


BODIES = nested(
    [
        paragraph("@ @"),
        paragraph("@", "Heading1"),
        paragraph(run("@") + "<w:r><w:tab/></w:r>" + run("@") + "<w:r><w:br/></w:r>" + run("@")),
        paragraph(f"<w:ins>{run('@ ')}</w:ins><w:moveFrom>{run('%')}</w:moveFrom>{run('%', '<w:vanish/>')}"),
        paragraph(f"<w:hyperlink><w:smartTag>{run('@')}</w:smartTag></w:hyperlink>"),
        paragraph(f"<w:sdt><w:sdtPr><w:alias w:val='%'/></w:sdtPr><w:sdtContent>{run('@')}</w:sdtContent></w:sdt>"),
        paragraph(f"<w:r><w:ruby><w:rt>{run('%')}</w:rt><w:rubyBase>{run('@')}</w:rubyBase></w:ruby></w:r>"),
        paragraph(
            "<m:oMath><m:f><m:num><m:r><m:t>@</m:t></m:r></m:num><m:den><m:r><m:t>@</m:t></m:r></m:den></m:f></m:oMath>"
        ),
        "<w:p/>",
    ],
    [
        "<w:sdt><w:sdtContent>{}</w:sdtContent></w:sdt>",
        "<w:customXml>{}</w:customXml>",
        f"<w:tbl><w:tr><w:tc>{paragraph('@')}</w:tc><w:tc><w:p/></w:tc><w:sdt><w:tc>{{}}</w:tc></w:sdt></w:tr></w:tbl>",
        paragraph(run("@") + "<w:r><w:pict><w:txbxContent>{}</w:txbxContent></w:pict></w:r>"),
    ],
)


@settings(max_examples=50)
@given(BODIES)
def test_word(template):
    body, expected = filled(paragraph("@") + template)
    assert words(read("a.docx", word_file(body)).text) == expected
    assert words(read("a.docx", word_file(paragraph(text_box(body)))).text) == expected


@settings(max_examples=10)
@given(
    st.lists(st.tuples(st.booleans(), st.integers(1, 150)), min_size=1, max_size=10),
    st.fixed_dictionaries(
        {"n_columns": st.integers(1, 3), "is_justified": st.booleans(), "is_indented": st.booleans()}
    ),
    st.booleans(),
)
def test_pdf(sections, options, has_furniture):
    template = "".join("Part @\n" * has_heading + f"The {'@ and ' * size}so on.\n" for has_heading, size in sections)
    content, _ = filled("The @ comes first, and it is followed by the rest.\n" + template)
    blocks = [(int(text.startswith("Part")), text) for text in content.splitlines()]
    document = read("a.pdf", typeset_pdf(blocks, has_furniture=has_furniture, height=400, **options))
    # On a single page, nothing shows that a header is one.
    header = ["The", "Allotment", "Quarterly"] * (has_furniture and len(document._layout.page_starts) == 1)
    assert document.text.split() == header + content.split()
    assert parts(document, document._layout.headings) == [text for level, text in blocks if level]
