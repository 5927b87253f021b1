"""A PDF file as one document, or a message that says why it cannot be one."""

from collections.abc import Iterator
from itertools import groupby

from fhmm._errors import FormatError, missing_extra
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.pdf.furniture import without_line_numbers
from fhmm._formats.pdf.order import reading_order
from fhmm._formats.pdf.text import text_and_layout
from fhmm._text.layout import Layout
from fhmm._text.limits import MAX_FILE_BYTES
from fhmm._text.signatures import refuse_known_binary

_OCR = "Recognise the text first (OCR), with ocrmypdf for example."
_REPAIR = "Fetch or export it again."
_MOST_RANGES = 12


def read(file: InputFile) -> Iterator[Entry]:
    """Yield the text of all the pages, and warn of those whose text is missing."""
    try:
        from fhmm._formats.pdf.contents import read_contents
    except ImportError as error:
        raise missing_extra(f"{file.name} is a PDF file. Reading it", "pypdfium2", "documents") from error

    data = file.data(MAX_FILE_BYTES)
    if not data:
        yield file.document("", Layout())
        return
    if b"%PDF-" not in data[:1024]:
        refuse_known_binary(file.head, file.name)
        raise FormatError(f"{file.name} is damaged, or no PDF file: it does not start like one. {_REPAIR}")
    pages, bookmarks, is_damaged, is_from_word_processor = read_contents(data, file.name)
    lost = [number for number, page in enumerate(pages, 1) if page is None]
    scanned = [number for number, page in enumerate(pages, 1) if page and page.is_scanned]
    garbled = [number for number, page in enumerate(pages, 1) if page and page.is_garbled]
    has_text = any(page and page.pieces for page in pages)
    if not has_text and (lost or is_damaged):
        raise FormatError(f"{file.name} is a damaged PDF file: none of its text can be read. {_REPAIR}")
    if scanned and not has_text:
        raise FormatError(f"{file.name} is scanned: its pages are pictures, with no text. {_OCR}")
    if lost or is_damaged:
        missing = f"the text of {_listed(lost)} is" if lost else "some of its text may be"
        file.warn(f"is damaged, and {missing} missing. {_REPAIR}")
    if scanned:
        file.warn(f"has scans or pictures in place of text on {_listed(scanned)}; their words were left out. {_OCR}")
    if garbled:
        file.warn(f"has fonts that do not name their letters on {_listed(garbled)}, which may be garbled. {_OCR}")
    if not has_text:
        file.warn("has only blank pages.")
    lines = [reading_order(without_line_numbers(page.pieces)) if page else [] for page in pages]
    yield file.document(*text_and_layout(lines, bookmarks, seldom_hyphenates=is_from_word_processor))


def _listed(numbers: list[int]) -> str:
    """Return "page 2", or "pages 2, 5-9"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RANGES]]
    more = f" and {sum(map(len, runs[_MOST_RANGES:]))} more" if len(runs) > _MOST_RANGES else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges)}{more}"
