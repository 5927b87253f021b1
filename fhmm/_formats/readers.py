"""The table of readers. A new format is one module in this folder and one row here."""

import re
import warnings
from collections.abc import Iterator
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from fhmm._formats.input_file import Entry, InputFile


class Reader(NamedTuple):
    """How the files of one format are known, and what reads them."""

    #: ``module.function`` in this folder. It is imported only when a file needs it, which keeps start-up short.
    function: str
    extensions: str = ""
    #: How a text format starts. It counts where the extension says nothing.
    opening: bytes | None = None
    #: The first bytes of a binary format. They count whatever the file is called.
    signature: bytes | None = None

    def read(self, file: "InputFile") -> Iterator["Entry"]:
        """Yield the documents in a file."""
        module, function = self.function.rsplit(".", 1)
        yield from getattr(import_module(f"fhmm._formats.{module}"), function)(file)


#: How youtube-transcript-api's default output starts. It is Python's notation for the data of its JSON.
PRINTED_SNIPPETS = r"""(\[\s*){1,2}\{'(duration': [\d.]+|text': ['"].*?['"]),\s+'start': \d"""

READERS = {
    "text": Reader("plain.read"),
    "markdown": Reader("markdown.read", ".md .markdown .mdown .mkd .mdx .rmd .qmd"),
    "html": Reader("webpage.read", ".html .htm .xhtml", rb"(?i)(<\?xml[^>]*>\s*)?<(!doctype html|html)[\s>]"),
    "rst": Reader("rst.read", ".rst .rest"),
    "pdf": Reader("pdf.reader.read", ".pdf", signature=rb"\s*%PDF-\d"),
    "docx": Reader("word.reader.read", ".docx .docm .dotx .dotm", signature=rb"PK\x03\x04.*word/document\d?\.xml"),
    # Captions, records and tables.
    "srt": Reader("speech.captions.read", ".srt", rb"\d+[ \t]*[\r\n]+\d+:\d\d:\d\d([,.]\d+)? *-->"),
    "vtt": Reader("speech.captions.read", ".vtt", rb"WEBVTT(\s|$)"),
    "json": Reader("json_files.read", ".json", rb'(\[\s*){0,2}\{\s*"[^"\r\n]*"\s*:|' + PRINTED_SNIPPETS.encode()),
    "jsonl": Reader("json_files.read_lines", ".jsonl .ndjson"),
    "csv": Reader("tables.read_csv", ".csv"),
    "tsv": Reader("tables.read_tsv", ".tsv .tab", rb"start\tend\ttext[\r\n]"),
    "transcript": Reader("tables.read_transcript"),
}
FORMATS = tuple(READERS)

# Standard input has no name to go by, and a heading or a fence there is Markdown.
_MARKDOWN = rb"(?m)^(#{1,6} \S|```)"
# What is left of a PDF or a zip archive, however damaged, has one of these.
_BINARY = rb"[\x01-\x08\x0e-\x1a]|\0\0\0\0|%PDF|endobj"


def choose_format(name: str, head: bytes) -> str:
    """Return the format of the file ``name`` whose bytes start with ``head``."""
    extension = PurePath(name.lower().removesuffix(".gz")).suffix
    # The openings are ASCII, which without NULs and the byte-order mark is the same in every Unicode encoding.
    text = head.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")
    rows, start = READERS.items(), text.lstrip()
    signed = [format for format, reader in rows if reader.signature and re.match(reader.signature, head, re.DOTALL)]
    named = [format for format, reader in rows if extension in reader.extensions.split()]
    if named and READERS[named[0]].signature and start and not re.search(_BINARY, head):
        warnings.warn(f"{name} is not the {extension} file that its name says. It was read as text.", stacklevel=2)
        named = []
    found = signed or named or [format for format, reader in rows if reader.opening and re.match(reader.opening, start)]
    return found[0] if found else "markdown" if not extension and re.search(_MARKDOWN, text) else "text"
