"""Bytes to text: the encoding settled, the byte-order mark removed, line ends untouched."""

import codecs
import io
import math
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress

from fhmm._errors import FormatError, InputWarning, InPython, LimitError
from fhmm._text.limits import MAX_DOCUMENT_CHARACTERS
from fhmm._text.signatures import refuse_known_binary
from fhmm._text.sources import Source, byte_blocks, source_name

#: The most that is held at once, after unpacking: a file that is read whole, or one line of a file that is not.
MAX_CHARACTERS = MAX_DOCUMENT_CHARACTERS

# A stray NUL or broken character is common in text that programs cut up. More than this share is something else.
_MOST_DAMAGE = 0.05
# By charset-normalizer's measure, Western text stays below this, and other scripts misread as cp1252 do not.
_MOST_CHAOS = 1.1
_AS_BROWSERS_READ = {
    **dict.fromkeys(("ascii", "latin_1", "utf_8", "utf_16"), "cp1252"),
    **{"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"},
}
_DECLARATION = re.compile(rb"(?i)<(?:meta\s[^<>]*charset|\?xml\s[^<>]*encoding)\s*=[^<>]*>")
_NAME_IT = "name its encoding with --encoding", InPython("encoding"), "."


def read_lines(source: Source, *, encoding: str | None = None) -> Iterator[str]:
    """Yield the lines of a file of any size, with their ends."""
    name = source_name(source)
    return split_lines(decode(byte_blocks(source), name, encoding), name)


def decode(blocks: Iterable[bytes], name: str, encoding: str | None, *, is_html: bool = False) -> Iterator[str]:
    """Yield the text of each of `byte_blocks`. A web page may declare its own encoding."""
    check_encoding(encoding)
    decoder = None if encoding is None else codecs.getincrementaldecoder(encoding)()
    line = 1
    for number, block in enumerate(blocks):
        if not number:
            refuse_known_binary(block, name)
        # ASCII says nothing about the encoding, so the first block with anything else settles it.
        if decoder is None and not block.isascii():
            encoding = _encoding_of(block, name, is_html)
            decoder = codecs.getincrementaldecoder(encoding)()
        try:
            text = decoder.decode(block, final=not block) if decoder else block.decode("ascii")
        except UnicodeError as error:
            at = line + block.count(b"\n", 0, getattr(error, "start", 0))
            assert decoder is not None
            text = _despite_damage(decoder, block, f"{name}, line {at}, is not valid {encoding}")
        if not number:
            text = text.removeprefix("\ufeff")
            if text.count("\0") > _MOST_DAMAGE * len(text):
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


def _encoding_of(block: bytes, name: str, is_html: bool) -> str:
    from charset_normalizer import from_bytes
    from charset_normalizer.utils import any_specified_encoding

    tag = _DECLARATION.search(block) if is_html else None
    declared = any_specified_encoding(tag[0]) if tag else None
    legacy = _AS_BROWSERS_READ.get(declared or "ascii", str(declared))
    # The first that fits is taken. The library's own favourite may be cp1252 for UTF-8 that is rich in signs.
    preferred = ["utf_8", "utf_32", "utf_16", legacy]
    fitting = from_bytes(block, cp_isolation=preferred, threshold=math.inf, preemptive_behaviour=False)
    match = min(fitting, key=lambda match: preferred.index(match.encoding), default=None)
    if match is None or (match.encoding == "cp1252" and match.chaos > _MOST_CHAOS):
        raise FormatError(f"{name} is not valid UTF-8, UTF-16 or cp1252. If it is text, ", *_NAME_IT)
    if match.encoding == "cp1252" and declared not in ("cp1252", "latin_1"):
        doubt = f"{name} was read as cp1252 (Western European). If letters look wrong, "
        warnings.warn(InputWarning(doubt, *_NAME_IT), stacklevel=2)
    return match.encoding


def _despite_damage(decoder: codecs.IncrementalDecoder, block: bytes, problem: str) -> str:
    decoder.errors, text = "replace", ""
    with suppress(UnicodeError):  # "utf-16" also fails for want of a byte-order mark
        text = decoder.decode(block, final=not block)
    decoder.errors = "strict"
    if not 0 < text.count("\ufffd") <= _MOST_DAMAGE * len(text):
        raise FormatError(f"{problem}: ", *_NAME_IT)
    warnings.warn(f"{problem}. Each broken character was read as U+FFFD.", stacklevel=2)
    return text
