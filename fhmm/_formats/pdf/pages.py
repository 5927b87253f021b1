"""One page of PDFium's characters as pieces of lines, in the order in which they are drawn."""

import ctypes
import math
import re
import unicodedata
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fhmm._formats.pdf.lines import Line, commonest

# PDFium puts U+0002 for a hyphen at the end of a line, and no line end after it.
_WORD = re.compile(r"(?:[^\s\0\x02\ufffe]|[\x1c-\x1f])+[\x02\ufffe]?")
_SPELLINGS = {
    **dict.fromkeys((2, 0xFFFE), "-"),
    **dict.fromkeys((1, *range(3, 32), *range(127, 160)), "\ufffd"),
    **dict(enumerate(("ff", "fi", "fl", "ffi", "ffl"), 27)),  # as TeX's bitmap fonts have them
    **dict.fromkeys((0xF0A7, 0xF0B7), "•"),  # as Word's symbol fonts have them
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
}
_NOTE_MARK = re.compile(r"(?<=\D[.,;:?!])\d{1,3}$|(?<=[.?!][)”])\d{1,3}$")
_UNKNOWN = re.compile("[\ufffd\ue000-\uf8ff]")
_BOLD = re.compile(rb"bold|black|demi|heavy|medi(?!um)|cmbx|sfbx|cmb10", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|typewriter|cm(sl)?tt|sftt|txtt|nimbusmon", re.IGNORECASE)
# In type sizes. Columns are at least this far apart, and the words of a justified line seldom are.
_WIDE_GAP = 1.2
# A scan may bear a stamp or a page number in real text.
_MOST_STAMPED_WORDS = 12


class Page(NamedTuple):
    """What was found on a page."""

    pieces: list[Line]
    #: Its content is a picture or a drawing.
    is_scanned: bool = False
    #: Its fonts do not say which letters most of its words have.
    is_garbled: bool = False


class _Font(NamedTuple):
    size: float
    angle: int
    is_bold: bool
    is_monospaced: bool


class _Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    font: _Font
    is_unmapped: bool


def read_page(document: pdfium.PdfDocument, index: int) -> Page:
    """Read a page, with what has been typed into its form fields and text boxes."""
    page = document[index]
    try:
        if _has_typed_text(page):
            raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            page.close()
            page = document[index]
        words, box = _words(page.get_textpage()), page.get_bbox()
        is_scanned = len(words) <= _MOST_STAMPED_WORDS and _is_picture(page, has_words=bool(words))
    finally:
        page.close()
    is_garbled = 2 * sum(word.is_unmapped for word in words) > len(words)
    return Page(_pieces([word for word in words if word.text != "\ufffd"], index, box), is_scanned, is_garbled)


def _has_typed_text(page: pdfium.PdfPage) -> bool:
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return bool(kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT})


def _is_picture(page: pdfium.PdfPage, *, has_words: bool) -> bool:
    # Text that was turned into outlines is many paths, and a blank page's background is one or two.
    if (
        not has_words
        and sum(raw.FPDFPath_CountSegments(path) for path in page.get_objects([raw.FPDF_PAGEOBJ_PATH])) > 50
    ):
        return True
    boxes = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return 2 * covered > math.prod(page.get_size()) if has_words else bool(boxes)


def _words(text_page: pdfium.PdfTextPage) -> list[_Word]:
    handle, first, last = text_page.raw, raw.FS_RECTF(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    # Character by character, since the indexes of the page's whole text are not those of its boxes.
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    fonts: dict[bytes, _Font] = {}
    words = []
    for found in _WORD.finditer(characters):
        start, end = found.span()
        middle = (start + end - 1) // 2  # not a bracket or a footnote's mark
        drawn_by = bytes(raw.FPDFText_GetTextObject(handle, middle))
        font = fonts.get(drawn_by) or fonts.setdefault(drawn_by, _font(handle, middle))
        raw.FPDFText_GetLooseCharBox(handle, start, first)
        raw.FPDFText_GetLooseCharBox(handle, end - 1, last)
        raw.FPDFText_GetCharOrigin(handle, middle, x, y)
        # Along the line and down the page, whichever way the text is turned.
        cos, sin = math.cos(math.radians(font.angle)), math.sin(math.radians(font.angle))
        ends = [
            edge
            for box in (first, last)
            for edge in (box.left * cos + box.top * sin, box.right * cos + box.bottom * sin)
        ]
        text = found[0].translate(_SPELLINGS).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if (mark := _NOTE_MARK.search(text[-9:])) and _font(handle, end - 1).size < 0.85 * _font(handle, start).size:
            text = text[: -len(mark[0])]  # it would hide the end of the sentence
        if end - start == 1 and found[0] < " ":  # a tall bracket, or another sign that has no letter
            text = "\ufffd"
        is_unmapped = raw.FPDFText_HasUnicodeMapError(handle, middle) == 1 or bool(_UNKNOWN.match(text, len(text) // 2))
        words.append(_Word(text, min(ends), max(ends), x.value * sin - y.value * cos, font, is_unmapped))
    return words


def _font(handle: raw.FPDF_TEXTPAGE, index: int) -> _Font:
    matrix, name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
    raw.FPDFText_GetMatrix(handle, index, matrix)
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    # Many programs set all type at size 1, and scale it.
    stretch = math.hypot(matrix.a, matrix.b)
    size = abs(raw.FPDFText_GetFontSize(handle, index) * (matrix.a * matrix.d - matrix.b * matrix.c)) / (stretch or 1)
    if not math.isfinite(size):
        return _Font(1.0, 0, False, False)
    # The lines of a scan lean a little.
    angle = 15 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) % 360
    return _Font(max(round(size, 1), 1.0), angle, bool(_BOLD.search(name.value)), bool(_MONOSPACED.search(name.value)))


def _pieces(words: list[_Word], page: int, box: tuple[float, float, float, float]) -> list[Line]:
    """Part the words at each new line and each wide gap."""
    runs: list[list[_Word]] = []
    for word in words:
        if runs and _runs_on(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    upright = commonest(((word.font.angle, len(word.text)) for word in words), 0)
    cos, sin = math.cos(math.radians(upright)), math.sin(math.radians(upright))
    top, foot = sorted((box[0] * sin - box[1] * cos, box[2] * sin - box[3] * cos))
    pieces = []
    for run in runs:
        size = commonest(((word.font.size, len(word.text)) for word in run), 1.0)
        pieces.append(
            Line(
                " ".join(word.text for word in run),
                page,
                min(word.left for word in run),
                max(word.right for word in run),
                next(word.y for word in run if word.font.size == size),
                size,
                all(word.font.is_bold for word in run),
                all(word.font.is_monospaced for word in run),
                run[0].font.angle != upright,
                (run[0].y - top) / (foot - top or 1),
            )
        )
    return pieces


def _runs_on(before: _Word, word: _Word) -> bool:
    size = max(before.font.size, word.font.size)
    gap = max(word.left - before.right, before.left - word.right)
    widest = _WIDE_GAP * size * (1 + (before.font.is_monospaced and word.font.is_monospaced))
    if before.text.isdecimal() and before.font.size < 0.85 * size:  # perhaps the line's number
        widest = 0.6 * size
    return before.font.angle == word.font.angle and abs(word.y - before.y) < 0.6 * size and gap < widest
