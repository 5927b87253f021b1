"""Files to text: gzip unpacked, the encoding settled, the byte-order mark removed, line ends untouched."""

import codecs
import gzip
import io
import os
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from fhmm._errors import FormatError, InputWarning, InPython, LimitError
from fhmm._text.limits import MAX_DOCUMENT_CHARACTERS

#: A path, or a file that is open for reading bytes.
Source = str | os.PathLike[str] | IO[bytes]

#: The most that is held at once, after unpacking: a file that is read whole, or one line of a file that is not.
MAX_CHARACTERS = MAX_DOCUMENT_CHARACTERS
_BLOCK_BYTES = 1 << 20

_SAVE = "Save it as plain text, Markdown or HTML first"
_EXPORT = "Export it as CSV or JSON Lines first"
_UNPACK = "Unpack it first; only gzip is read directly"
# A pattern for the first bytes, what they mark, and what to do. The first match counts.
_NOT_TEXT = (
    (rb"%PDF-\d", "a PDF file", "Extract its text first, with pdftotext for example"),
    (rb"\{\\rtf1", "a Rich Text (RTF) document", _SAVE),
    (rb"PK\x03\x04.{26}header\.json", "an fhmm model or index", "Give a model with --model or fhmm.load"),
    (rb"PK\x03\x04.{26}mimetypeapplication/epub", "an EPUB book", "Convert it to text first, with pandoc for example"),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis\.opendocument\.spreadsheet", "a spreadsheet", _EXPORT),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd\.oasis", "an OpenDocument file", _SAVE),
    (rb"PK\x03\x04.*word/document\d?\.xml", "a Word document", _SAVE),
    (rb"PK\x03\x04.*xl/work(book|sheets)", "an Excel workbook", _EXPORT),
    (rb"PK\x03\x04.*ppt/(presentation|slides)", "a PowerPoint presentation", _SAVE),
    (rb"PK\x03\x04|PK\x05\x06", "a zip archive", _UNPACK),
    (rb"\xd0\xcf\x11\xe0", "a Word, Excel or other Office file", "Save it as plain text or CSV first"),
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
_NAME_IT = "name its encoding with --encoding", InPython("encoding"), "."


def source_name(source: Source) -> str:
    """Return what messages and results call a source."""
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", None)
    return os.fsdecode(name) if isinstance(name, str | os.PathLike) else "<stream>"


def read_lines(source: Source, *, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a file of any size, with their ends."""
    return split_lines(read_blocks(source, encoding=encoding), source_name(source))


def read_blocks(source: Source, *, encoding: str | None = None) -> Iterator[str]:
    """Yield the text of a file of any size, about a megabyte at a time."""
    name = source_name(source)
    check_encoding(encoding)
    decoder = None if encoding is None else codecs.getincrementaldecoder(encoding)()
    line, at_start = 1, True
    for block in _byte_blocks(source, name):
        if at_start:
            _refuse_known_binary(block, name)
        # ASCII says nothing about the encoding, so the first block with anything else settles it.
        if decoder is None and not block.isascii():
            encoding = _detect(block, name)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = block.decode("ascii") if decoder is None else decoder.decode(block, final=not block)
        except UnicodeError as error:
            line += block.count(b"\n", 0, getattr(error, "start", 0))
            raise FormatError(f"{name}, line {line}, is not valid {encoding}: ", *_NAME_IT) from None
        if at_start:
            text, at_start = text.removeprefix("\ufeff"), False
            # Text extracted from PDFs has a stray NUL here and there; one character in twenty is something else.
            if text.count("\0") * 20 > len(text):
                raise FormatError(f"{name} is a binary file, or UTF-16 with no byte-order mark. If text, ", *_NAME_IT)
        line += text.count("\n")
        if text:
            yield text


def join_blocks(blocks: Iterable[str], name: str) -> str:
    """Return the blocks as one text, refusing as soon as it is too long."""
    held, size = [], 0
    for block in blocks:
        held.append(block)
        size += len(block)
        _check_size(size, name)
    return "".join(held)


def split_lines(blocks: Iterable[str], name: str) -> Iterator[str]:
    """Yield lines with their ends. Only LF, CRLF and CR end a line, not U+2028 or a form feed."""
    held: list[str] = []
    size = 0
    for block in blocks:
        held.append(block)
        size += len(block)
        _check_size(size, f"A line of {name}")
        if "\n" in block or "\r" in block:
            # The last line may go on in the next block, if only by the LF of a CRLF.
            *lines, last = io.StringIO("".join(held), newline="")
            yield from lines
            held, size = [last], len(last)
    yield from io.StringIO("".join(held), newline="")


def check_encoding(encoding: str | None) -> None:
    """Raise ValueError unless this is ``None`` or the name of a text encoding."""
    try:
        "a".encode("utf-8" if encoding is None else encoding)  # unlike codecs.lookup, this refuses hex and zlib
    except (LookupError, TypeError, ValueError):
        raise ValueError(f"{encoding!r} is not a text encoding. Examples are utf-8, cp1251 and shift_jis.") from None


def _check_size(size: int, what: str) -> None:
    if size > MAX_CHARACTERS:
        raise LimitError(f"{what} holds more than {MAX_CHARACTERS:,} characters, the limit. Split it up.")


def _detect(block: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # Valid UTF-8 that is rich in signs, such as JSON or mathematics, would look more like language as cp1252.
    legacy = [] if block.decode(errors="ignore").encode() == block else ["cp1252"]
    match = from_bytes(block, cp_isolation=["utf_8", "utf_16", "utf_32", *legacy]).best()
    if match is None:
        raise FormatError(f"{name} is a binary file, or text that is not UTF-8, UTF-16 or cp1252. If text, ", *_NAME_IT)
    if match.encoding == "cp1252":
        doubt = f"{name} was read as cp1252 (Western European). If letters look wrong, "
        warnings.warn(InputWarning(doubt, *_NAME_IT), stacklevel=2)
    return match.encoding


def _refuse_known_binary(head: bytes, name: str) -> None:
    for pattern, kind, advice in _NOT_TEXT:
        if re.match(pattern, head, re.DOTALL):
            raise FormatError(f"{name} is {kind}, not text. {advice}.")


def _byte_blocks(source: Source, name: str) -> Iterator[bytes]:
    """Yield unpacked blocks that end between characters, and then an empty one."""
    with ExitStack() as stack:
        file: Any = stack.enter_context(Path(source).open("rb")) if isinstance(source, str | os.PathLike) else source
        head = file.read(2) if hasattr(file, "read") else None
        if not isinstance(head, bytes):
            raise TypeError(f"Give a path, or a file opened in binary mode, not {type(source).__name__}.")
        if head == b"\x1f\x8b":
            file, head = stack.enter_context(gzip.open(_Rewound(head, file))), b""  # type: ignore[call-overload]
        try:
            block = head + file.read(_BLOCK_BYTES)
            for following in iter(lambda: file.read(_BLOCK_BYTES), b""):
                end = _between_characters(block)
                yield block[:end]
                block = block[end:] + following
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise FormatError(f"{name} is a damaged or truncated gzip file: {error}.") from None
        yield block
        yield b""


def _between_characters(block: bytes) -> int:
    """Return a late offset that splits no character of UTF-8, UTF-16 or UTF-32."""
    for end in range((len(block) - 2) // 4 * 4, 0, -4):
        if not (0x80 <= block[end] <= 0xBF or 0xDC <= block[end] <= 0xDF or 0xDC <= block[end + 1] <= 0xDF):
            return end
    return len(block)


class _Rewound:
    """A stream, perhaps a pipe, with the bytes that were read from it put back."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def read(self, size: int) -> bytes:
        return self._head.read(size) or self._rest.read(size)
