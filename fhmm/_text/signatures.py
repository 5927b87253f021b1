"""Files that are not text, known by their first bytes, and how to get the text out of them."""

import re

from fhmm._errors import FormatError

_SAVE = "Save it as .docx, PDF, HTML or plain text first"
_AS_DOCUMENT = "Give it as a document, and name no format for it"
_EXPORT = "Export it as CSV or JSON Lines first"
_UNPACK = "Unpack it first; only gzip is read directly"
# A pattern for the first bytes, what they mark, and what to do. The first match counts.
_NOT_TEXT = (
    (rb"%PDF-\d", "a PDF file", _AS_DOCUMENT),
    (rb"\{\\rtf1", "a Rich Text (RTF) document", _SAVE),
    (rb"PK\x03\x04.{26}header\.json", "an fhmm model or index", "Give a model with --model or fhmm.load"),
    (rb"PK\x03\x04.{26}mimetypeapplication/epub", "an EPUB book", "Convert it to text first, with pandoc for example"),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\.spreadsheet", "a spreadsheet", _EXPORT),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", _SAVE),
    (rb"PK\x03\x04.*word/document\d?\.xml", "a Word document", _AS_DOCUMENT),
    (rb"PK\x03\x04.*xl/work(book|sheets)", "an Excel workbook", _EXPORT),
    (rb"PK\x03\x04.*ppt/(presentation|slides)", "a PowerPoint presentation", _SAVE),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "a Word, Excel or other Office file", "Save it as .docx or CSV first"),
    (rb"BZh\d1AY|\xfd7zXZ\0|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a|\x1f\x8b", "a compressed file", _UNPACK),
    (rb".{257}ustar(\0|  \0)", "a tar archive", "Unpack it first, and give the folder"),
    (rb"PAR1\x15|ARROW1\0|SQLite format 3\0", "a Parquet, Arrow or SQLite file", _EXPORT),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", "an image", "Recognise its text first (OCR)"),
    (
        rb"ID3[\x02-\x04]|\xff[\xfb\xf3\xf2]|RIFF....(WAVE|AVI )|OggS\0|fLaC[\0\x80]|\0\0..ftyp|\x1a\x45\xdf\xa3",
        "an audio or video file",
        "Transcribe it first, with Whisper for example, and give the SRT, WebVTT or JSON file",
    ),
)


def refuse_known_binary(head: bytes, name: str) -> None:
    """Raise an error that says what the file is, if it starts like one of these."""
    for pattern, kind, advice in _NOT_TEXT:
        if re.match(pattern, head, re.DOTALL):
            raise FormatError(f"{name} is {kind}, not text. {advice}.")
