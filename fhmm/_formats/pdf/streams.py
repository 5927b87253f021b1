"""A look at a PDF's packed streams before PDFium has them: it unpacks any amount, and skips damage in silence."""

import re
import zlib

from fhmm._text.limits import check_unpacked_size

_STREAM = re.compile(rb">>\s{0,9}stream\r?\n")
_DEFLATED = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_NOT_TEXT = re.compile(rb"/(Image|EmbeddedFile)\b")
_LONGEST_DICTIONARY = 2000
_BLOCK = 1 << 14


def count_damaged_streams(data: bytes, name: str) -> int:
    """Return how many streams, pictures apart, do not unpack. Refuse the file if together they are past the limit."""
    n_bytes = n_damaged = position = 0
    while stream := _STREAM.search(data, position):
        dictionary = data[max(stream.start() - _LONGEST_DICTIONARY, position) : stream.start()].rpartition(b"obj")[2]
        end = data.find(b"endstream", stream.end())
        position = len(data) if end < 0 else end
        if not _DEFLATED.search(dictionary) or _NOT_TEXT.search(dictionary) or position - stream.end() <= 2:
            continue
        unpacker = zlib.decompressobj()
        try:
            for start in range(stream.end(), position, _BLOCK):
                n_bytes += len(unpacker.decompress(data[start : min(start + _BLOCK, position)]))
                check_unpacked_size(n_bytes, name)
                if unpacker.eof:
                    break
        except zlib.error:
            pass
        n_damaged += not unpacker.eof
    return n_damaged
