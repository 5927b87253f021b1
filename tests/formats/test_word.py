import gzip
import io
import sys
import zipfile

import docx
import pytest

import fhmm
from tests.formats.document_writers import paragraph, run, text_box, word_file
from tests.formats.helpers import named, parts, read


def text_of(body, **options):
    return read("a.docx", word_file(body, **options)).text


def headings(document):
    return list(zip(document._layout.heading_levels, parts(document, document._layout.headings), strict=True))


@pytest.mark.parametrize("name", ["minutes.docx", "MINUTES.DOCX.gz", "<stdin>", "minutes.doc"])
def test_a_file_from_another_writer_keeps_its_headings_lists_and_tables(name):
    source = docx.Document()
    source.sections[0].header.paragraphs[0].text = "Draft"
    source.add_heading("Bees", 1)
    source.add_paragraph("Open the hive.", "List Number")
    source.add_paragraph("Lift a frame.", "List Number")
    source.add_heading("Honey", 2)
    source.add_paragraph("Clover", "List Bullet")
    table = source.add_table(3, 3)
    for (row, column), text in {(0, 0): "Hive", (0, 2): "Jars", (1, 0): "North", (1, 2): "12", (2, 1): "East"}.items():
        table.cell(row, column).text = text
    table.cell(0, 0).merge(table.cell(0, 1))
    table.cell(1, 0).merge(table.cell(2, 0))
    source.save(file := io.BytesIO())

    document = read(name, gzip.compress(file.getvalue()) if name.endswith("gz") else file.getvalue())
    rows = "Hive\t\tJars\n\nNorth\t\t12\n\n\tEast"
    assert document.text == f"Bees\n\n1. Open the hive.\n\n2. Lift a frame.\n\nHoney\n\n• Clover\n\n{rows}"
    assert headings(document) == [(1, "Bees"), (2, "Honey")]
    [(start, header_end, end)] = document._layout.tables
    assert (document.text[start:header_end], document.text[start:end]) == ("Hive\t\tJars", rows)
    assert document._layout.blocks == ((start, end),)


def test_headings_are_known_by_outline_level_or_by_name_in_any_language():
    def style(id, name, more=""):
        return f'<w:style w:styleId="{id}"><w:name w:val="{name}"/>{more}</w:style>'

    styles = (
        style("a1", "heading 1")
        + style("Clause", "Clause", '<w:basedOn w:val="a1"/>')
        + style("Own", "Own", '<w:pPr><w:outlineLvl w:val="2"/></w:pPr>')
        + style("T2", "Titre 2")
        + style("TOC", "TOC Heading", '<w:basedOn w:val="a1"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr>')
        + style("Loop", "Loop", '<w:basedOn w:val="Loop"/>')
    )
    body = "".join(paragraph(id, id) for id in ("a1", "Clause", "Own", "T2", "TOC", "Loop", "berschrift4"))
    body += paragraph("Direct", properties='<w:outlineLvl w:val="1"/>')
    document = read("a.docx", word_file(body, styles=styles))
    assert headings(document) == [(1, "a1"), (1, "Clause"), (3, "Own"), (2, "T2"), (4, "berschrift4"), (2, "Direct")]


def test_numbers_count_nest_and_restart_as_in_word():
    levels = [("decimal", "%1."), ("lowerLetter", "%1(%2)"), ("upperRoman", "%3")]
    numbering = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for n, (form, text) in enumerate(levels)
    )
    numbering = f"""<w:abstractNum w:abstractNumId="0">{numbering}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="0"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride></w:num>"""
    items = [(1, 0), (1, 1), (1, 1), *[(1, 2)] * 4, (1, 0), (1, 1), (2, 0), (2, 0), (0, 0)]
    item = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'
    text = text_of("".join(paragraph("x", properties=item.format(*place)) for place in items), numbering=numbering)
    assert " ".join(text.split()) == "1. x 1(a) x 1(b) x I x II x III x IV x 2. x 2(a) x 7. x 8. x x"


def test_tracked_changes_are_read_as_accepted():
    deleted = "<w:del><w:r><w:delText>wasps</w:delText><w:br/></w:r></w:del>"
    body = paragraph(run("We keep ") + deleted + f"<w:ins>{run('bees ')}</w:ins>", properties="<w:rPr><w:del/></w:rPr>")
    body += paragraph(f"<w:moveFrom>{run('away')}</w:moveFrom><w:moveTo>{run('here.')}</w:moveTo>")
    body += f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph('Gone')}</w:tc></w:tr></w:tbl>"
    assert text_of(body) == "We keep bees here."


def test_notes_and_text_boxes_come_once_and_split_no_sentence():
    references = '<w:r><w:footnoteReference w:id="2"/><w:endnoteReference w:id="2"/></w:r>'
    body = paragraph(run("Bees") + references + text_box(paragraph("Boxed.")) + run(" swarm.")) + paragraph("Next.")
    footnotes = f'<w:footnote w:id="2">{paragraph(" At the foot.")}</w:footnote>'
    endnotes = f'<w:endnote w:id="2">{paragraph("At the end.")}</w:endnote>'
    text = text_of(body, footnotes=footnotes, endnotes=endnotes)
    assert text.split("\n\n") == ["Bees swarm.", "Boxed.", "At the foot.", "Next.", "At the end."]


def test_a_field_gives_its_result_and_hidden_text_nothing():
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{edge}"/></w:r>' for edge in ("begin", "separate", "end"))
    inner = begin + "<w:r><w:instrText>PAGE</w:instrText></w:r>" + separate + run("3") + end
    body = paragraph(begin + inner + separate + run("Shown") + end + run(" secret", "<w:vanish/>"))
    assert text_of(body + paragraph(run("too", '<w:vanish w:val="0"/>'))) == "Shown\n\ntoo"


def test_a_drop_cap_rejoins_its_word_in_a_strict_file():
    body = paragraph("B", properties='<w:framePr w:dropCap="drop"/>') + paragraph("ees swarm.")
    assert text_of(body, namespace="http://purl.oclc.org/ooxml/wordprocessingml/main") == "Bees swarm."


def test_words_in_another_format_are_not_lost_in_silence():
    with pytest.warns(UserWarning, match="a.docx has charts, whose text was left out"):
        assert text_of(paragraph(run("Sales") + "<w:r><c:chart/></w:r>")) == "Sales"
    with pytest.raises(fhmm.FormatError, match="no text but that of inserted files"):
        text_of("<w:altChunk/>")
    with pytest.raises(fhmm.FormatError, match=r"only pictures.*OCR"):
        text_of(paragraph("<w:r><w:drawing><c:blip/></w:drawing></w:r>"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (word_file(paragraph("Bees"))[:-40], "damaged"),
        (word_file("<w:p>"), "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "Word 97-2003"),
        (b"{\\rtf1 Bees}", "Rich Text"),
    ],
    ids=["cut short", "bad XML", "encrypted", "old", "RTF"],
)
def test_a_file_that_cannot_be_read_is_told_why(content, message):
    with pytest.raises(fhmm.FormatError, match=f"a.docx .*{message}"):
        read("a.docx", content)


def test_the_limit_on_unpacked_size_counts_text_but_not_pictures(monkeypatch):
    monkeypatch.setattr("fhmm._text.limits.MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(fhmm.LimitError, match="unpacks to more than 5,000 bytes"):
        text_of(paragraph("x" * 3000), footnotes=" " * 3000)
    with zipfile.ZipFile(file := io.BytesIO(word_file(paragraph("Bees"))), "a") as archive:
        archive.writestr("word/media/image1.png", bytes(10_000))
    assert read("a.docx", file.getvalue()).text == "Bees"


@pytest.mark.parametrize(
    ("name", "library", "module"), [("a.docx", "docx.opc.oxml", "word.package"), ("a.pdf", "pypdfium2", "pdf.contents")]
)
def test_without_the_extra_the_message_says_what_to_install_and_other_files_are_read(
    monkeypatch, name, library, module
):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"fhmm._formats.{module}", raising=False)
    errors = []
    [document] = fhmm.read_corpus([named(name, b"\x01"), named("b.txt", "Bees.")], on_error=errors.append)
    assert document.text == "Bees."
    assert [(type(error), name in str(error), "[documents]" in str(error)) for error in errors] == [(ImportError, 1, 1)]
