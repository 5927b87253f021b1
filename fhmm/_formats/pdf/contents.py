"""Opening a PDF with PDFium, for its pages and bookmarks."""

import re
import threading
from collections.abc import Iterator
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from fhmm._errors import FormatError, LimitError
from fhmm._formats.pdf.headings import Bookmark
from fhmm._formats.pdf.pages import Page, read_page
from fhmm._formats.pdf.streams import count_damaged_streams
from fhmm._text.limits import MAX_PDF_PAGES, check_document_size

# PDFium may not be called from two threads at once, even for different files.
_LOCK = threading.Lock()
_WORD_PROCESSORS = re.compile("Microsoft|Word|Office|Skia|Google|Pages")


class Contents(NamedTuple):
    """What a PDF holds."""

    #: None stands for a page that cannot be read.
    pages: list[Page | None]
    bookmarks: list[Bookmark]
    is_damaged: bool
    #: A word processor or a browser made it. Those hyphenate no words unless they are told to.
    is_from_word_processor: bool


def read_contents(data: bytes, name: str) -> Contents:
    """Read every page, unless the file is past a limit."""
    n_damaged = count_damaged_streams(data, name)
    with _LOCK, _open(data, name) as document:
        if len(document) > MAX_PDF_PAGES:
            raise LimitError(
                f"{name} has {len(document):,} pages; the limit is {MAX_PDF_PAGES:,}. Split it into several files."
            )
        # A file that only restricts printing or copying opens without a password, but its streams are encrypted.
        is_encrypted = raw.FPDF_GetSecurityHandlerRevision(document) >= 0
        is_damaged = (n_damaged > 0 and not is_encrypted) or b"%%EOF" not in data
        return Contents(
            list(_pages(document)), list(_bookmarks(document)), is_damaged, _is_from_word_processor(document)
        )


def _open(data: bytes, name: str) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise FormatError(f"{name} is encrypted. Save a copy without the password first.") from None
        raise FormatError(f"{name} is a damaged PDF file. Fetch or export it again.") from None


def _is_from_word_processor(document: pdfium.PdfDocument) -> bool:
    try:
        return any(_WORD_PROCESSORS.search(document.get_metadata_value(key)) for key in ("Producer", "Creator"))
    except UnicodeDecodeError:
        return False


def _pages(document: pdfium.PdfDocument) -> Iterator[Page | None]:
    n_characters = 0
    for index in range(len(document)):
        try:
            page = read_page(document, index)
        except pdfium.PdfiumError:
            yield None
            continue
        n_characters += sum(len(piece.text) for piece in page.pieces)
        check_document_size(n_characters)
        yield page


def _bookmarks(document: pdfium.PdfDocument) -> Iterator[Bookmark]:
    for entry in document.get_toc():
        destination = entry.get_dest()
        if destination is None or (page := destination.get_index()) is None:
            continue
        mode, place = destination.get_view()
        y = -place[1] if mode == raw.PDFDEST_VIEW_XYZ and len(place) > 1 else None
        try:
            yield Bookmark(entry.get_title(), entry.level + 1, page, y)
        except UnicodeDecodeError:  # a heading is still known by its type
            continue
