"""Writers of pages, Word files and PDFs, for tests and benchmarks whose right results are known by construction."""

import io
import zipfile

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Frame, PageTemplate, Paragraph

WIDTH, HEIGHT = 595, 842
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def word_file(body, *, namespace=_MAIN, compression=zipfile.ZIP_DEFLATED, **parts):
    """A .docx with this XML as its body, and with parts such as ``styles``. Tags and attributes take the prefix w."""
    spaces = f'xmlns:w="{namespace}" xmlns:mc="urn:compatibility" xmlns:m="urn:math" xmlns:c="urn:chart"'

    def links(**targets):
        rows = (f'<Relationship Id="{n}" Type="{_RELATIONSHIPS}/{n}" Target="{to}"/>' for n, to in targets.items())
        return f'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{"".join(rows)}</Relationships>'

    files = {
        "_rels/.rels": links(officeDocument="word/document.xml"),
        "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
        "word/_rels/document.xml.rels": links(image="../NULL", **{name: f"{name}.xml" for name in parts}),
        **{f"word/{name}.xml": f"<w:{name} {spaces}>{xml}</w:{name}>" for name, xml in parts.items()},
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, style=None, properties=""):
    """``content`` is XML, or plain text."""
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    return f"<w:p><w:pPr>{named}{properties}</w:pPr>{content if content.startswith('<') else run(content)}</w:p>"


def text_box(content):
    """As Word writes one: for itself, and once more for older programs."""
    box = f"<w:txbxContent>{content}</w:txbxContent>"
    forms = f"<mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback><w:pict>{box}</w:pict></mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{forms}</mc:AlternateContent></w:r>"


def drawn_pdf(pages, **options):
    """A PDF whose pages are lists of ``(x, y from the top, text[, size[, font]])``, or of functions that draw."""
    file = io.BytesIO()
    canvas = Canvas(file, (WIDTH, HEIGHT), invariant=True, **options)
    for page in pages:
        for item in page:
            if callable(item):
                item(canvas)
                continue
            x, y, text, size, font = (*item, *(10, "Helvetica")[len(item) - 3 :])
            canvas.setFont(font, size)
            canvas.drawString(x, HEIGHT - y, text)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def column(lines, x=72, y=100):
    return [(x, y + 12 * row, line) for row, line in enumerate(lines)]


def scan(canvas):
    """Cover the page with a picture."""
    canvas.addLiteral(f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q")


def typeset_pdf(blocks, *, n_columns=1, is_justified=False, is_indented=False, has_furniture=True, height=HEIGHT):
    """A PDF of ``(level, text)`` blocks, flowed over columns and pages by ReportLab. Level 0 is a paragraph."""

    def furniture(canvas, document):
        if has_furniture:
            canvas.setFont("Helvetica", 8)
            canvas.drawString(60, height - 30, "The Allotment Quarterly")
            canvas.drawCentredString(WIDTH / 2, 25, f"Page {document.page}")

    body = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, alignment=4 * is_justified)
    body.firstLineIndent, body.spaceAfter = (15, 0) if is_indented else (0, 7)
    styles = [body] + [
        ParagraphStyle(str(size), fontName="Times-Bold", fontSize=size, leading=size + 3, spaceBefore=12, spaceAfter=8)
        for size in (17, 13)
    ]
    file, width = io.BytesIO(), (WIDTH - 100) / n_columns
    frames = [Frame(50 + width * index, 55, width - 10, height - 110) for index in range(n_columns)]
    document = BaseDocTemplate(file, pagesize=(WIDTH, height), invariant=True)
    document.addPageTemplates(PageTemplate(frames=frames, onPageEnd=furniture))
    document.build([Paragraph(text, styles[level]) for level, text in blocks])
    return file.getvalue()
