"""The text of a Word document, as it shows with every tracked change accepted."""

from collections.abc import Iterator

from fhmm._formats.text_builder import PARAGRAPH_BREAK, TextBuilder
from fhmm._formats.word.numbering import Numbering
from fhmm._formats.word.package import Element, attribute, child, children, local_name, number
from fhmm._formats.word.styles import Styles

# Deleted and moved-away text, a ruby reading, and properties, among which are tab stops and earlier formats.
_UNSEEN = frozenset({"del", "moveFrom", "rt", "pPr", "rPr", "sdtPr", "tblPr", "tblGrid", "trPr", "tcPr", "sectPr"})
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What shows words that are stored in another format.
_FOREIGN = {
    "altChunk": "inserted files",
    "chart": "charts",
    "textpath": "WordArt",
    "relIds": "SmartArt",
    "OLEObject": "embedded objects",
}
_PICTURES = frozenset({"blip", "imagedata"})
_FORMULA_SIGNS = {"den": "/", "sup": "^", "sub": "_"}
# A paragraph of prose in a heading's style, as when its first words are a run-in heading, is no heading.
_LONGEST_HEADING = 300
_MOST_COLUMNS = 63  # as in Word


class Body:
    """Walks the XML in order. Elements that it does not know, such as links and content controls, only wrap others."""

    def __init__(self, parts: dict[str, Element]) -> None:
        self.out = TextBuilder()
        self.left_out: set[str] = set()
        self.has_pictures = False
        self._styles = Styles(parts.get("styles"))
        self._numbering = Numbering(parts.get("numbering"), self._styles)
        self._notes = {
            (f"{kind}Reference", attribute(note, "id")): note
            for kind in ("footnote", "endnote")
            for note in children(parts.get(f"{kind}s"), kind)
        }
        # Text boxes wait for the end of their paragraph, footnotes for that of any table too, endnotes for the end.
        self._boxes: list[Element] = []
        self._footnotes: list[Element] = []
        self._endnotes: list[Element] = []
        # For each field that is open, whether its instruction is still being read, rather than its result.
        self._fields: list[bool] = []
        for block in self._blocks(parts["document"], "p", "tbl"):
            if self._write_block(block):
                self._write_waiting(self._footnotes)
        while waiting := self._boxes or self._footnotes or self._endnotes:
            self._write_waiting(waiting)

    def _write_waiting(self, waiting: list[Element]) -> None:
        """End the paragraph, and write these text boxes or notes."""
        stories, waiting[:] = waiting[:], []
        self.out.end_paragraph()
        for story in stories:
            for block in self._blocks(story, "p", "tbl"):
                if self._write_block(block):
                    self.out.end_paragraph()

    def _blocks(self, parent: Element, *names: str) -> Iterator[Element]:
        for element in self._shown(parent):
            if local_name(element) in names:
                yield element
            else:
                yield from self._blocks(element, *names)

    def _shown(self, parent: Element) -> Iterator[Element]:
        for element in parent:
            name = local_name(element)
            if name == "AlternateContent":  # the same thing for newer and for older programs
                with_text = (form for form in element if next(form.iter("{*}t"), None) is not None)
                yield next(with_text, element[0] if len(element) else element.makeelement("empty"))
            elif name in _FOREIGN:
                self.left_out.add(_FOREIGN[name])
            elif name in _PICTURES:
                self.has_pictures = True
            elif name and name not in _UNSEEN:
                yield element

    def _write_block(self, block: Element) -> bool:
        """Write a table or a paragraph. Return False if the next paragraph runs on from it."""
        if local_name(block) == "tbl":
            self._write_table(block)
            return True
        out, properties = self.out, child(block, "pPr")
        mark = out.mark()
        text = "".join(self._pieces(block, attribute(child(properties, "pStyle"))))
        self._fields.clear()  # one that was never ended must not hide the rest of the document
        is_drop_cap = attribute(child(properties, "framePr"), "dropCap") in ("drop", "margin")
        if is_drop_cap or any(child(properties, "rPr", change) is not None for change in ("del", "moveFrom")):
            out.write(text.strip())
            out.gap = out.gap or " " * text[-1:].isspace()
            return False
        label, is_code = self._numbering.label(properties), self._styles.is_code(properties)
        if text.strip():
            if label and out.gap:
                out.write(label)
                out.gap = " "
            out.gap = out.gap or " " * text[0].isspace()
            out.write(text.strip("\n").rstrip() if is_code else text.strip())
        if is_code:
            out.add_code(mark)
        elif len(text) <= _LONGEST_HEADING and (level := self._styles.heading_level(properties)):
            out.add_heading(mark, level)
        if self._boxes:
            self._write_waiting(self._boxes)
        return True

    def _write_table(self, table: Element) -> None:
        out, header, mark = self.out, None, self.out.mark()
        for row in self._blocks(table, "tr"):
            if child(row, "trPr", "del") is not None:
                continue
            out.end_paragraph()
            self._write_row(row)
            if out.mark() > mark and (header is None or child(row, "trPr", "tblHeader") is not None):
                header = mark, out.size
        out.end_paragraph()
        out.add_table(mark, header)

    def _write_row(self, row: Element) -> None:
        """Put a tab before each further column, so that cells keep their places beside empty and merged ones."""
        out, row_mark, n_tabs = self.out, self.out.mark(), 0
        for cell in self._blocks(row, "tc"):
            cell_mark = out.mark()
            if cell_mark > row_mark:
                out.gap = "\t" * n_tabs
            elif n_tabs:
                out.gap = PARAGRAPH_BREAK + "\t" * n_tabs
            for block in self._blocks(cell, "p", "tbl"):
                if self._write_block(block) and out.mark() > cell_mark:
                    out.end_paragraph()
            n_tabs = 0 if out.mark() > cell_mark else n_tabs
            n_tabs += min(number(child(cell, "tcPr", "gridSpan")) or 1, _MOST_COLUMNS)

    def _pieces(self, parent: Element, style: str | None) -> Iterator[str]:
        for element in self._shown(parent):
            name = local_name(element)
            if name == "t":
                yield "" if any(self._fields) else element.text or ""
            elif name in _CHARACTERS:
                yield _CHARACTERS[name]
            elif name == "fldChar":
                self._follow_field(attribute(element, "fldCharType"))
            elif name == "txbxContent":
                self._boxes.append(element)
            elif name.endswith("noteReference"):
                if (note := self._notes.pop((name, attribute(element, "id")), None)) is not None:
                    (self._footnotes if name == "footnoteReference" else self._endnotes).append(note)
            elif name in _FORMULA_SIGNS:
                part = "".join(self._pieces(element, style))
                yield part and _FORMULA_SIGNS[name] + part
            elif name != "r" or not self._styles.is_hidden(element, style):
                yield from self._pieces(element, style)
            else:
                for edge in children(element, "fldChar"):
                    self._follow_field(attribute(edge, "fldCharType"))

    def _follow_field(self, edge: str | None) -> None:
        if edge != "begin" and self._fields:
            self._fields.pop()
        if edge != "end":
            self._fields.append(edge == "begin")
