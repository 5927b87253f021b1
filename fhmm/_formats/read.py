"""The two ways in: one file to one document, and any number of files and folders to many."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from fhmm._checks import one_of
from fhmm._document import Document
from fhmm._errors import FormatError
from fhmm._formats.columns import Columns
from fhmm._formats.folders import find_files
from fhmm._formats.input_file import Entry, InputFile, JoinRows
from fhmm._formats.readers import FORMATS, READERS, choose_format
from fhmm._text.decoding import check_encoding
from fhmm._text.sources import Source, source_name


def read(path: Source, *, encoding: str | None = None, format: str | None = None) -> Document:
    """Read one document: plain text, Markdown, reStructuredText, HTML, PDF, Word or a transcript.

    A transcript is captions, a recogniser's JSON or a table of timed rows. Any file may be gzipped.

    Parameters
    ----------
    path : str, path or binary file
        The file, or an open one such as ``sys.stdin.buffer``.
    encoding : str, optional
        Needed only for text that is not UTF-8, UTF-16 or UTF-32 with a byte-order mark, or cp1252.
    format : str, optional
        One of "text", "markdown", "rst", "html", "pdf", "docx", "srt", "vtt", "json", "jsonl", "csv", "tsv" and
        "transcript".
        By default it follows from the extension, or else from how the file starts.

    Returns
    -------
    Document
        For plain text, Markdown and reStructuredText its ``text`` is the file's, without the byte-order mark and with
        line ends untouched. For HTML, PDF and Word it is the visible text, and for captions the cleaned transcript.

    Raises
    ------
    FormatError
        If the file is binary, malformed or in another encoding, or holds many documents (see `read_corpus`).
    ImportError
        For PDF or Word, without the ``documents`` extra.
    """
    entries = list(islice(_entries(path, _checked(format), encoding, Columns(), "if timed"), 2))
    for entry in entries:
        if isinstance(entry, FormatError):
            raise entry
    if len(entries) > 1:
        raise FormatError(f"{source_name(path)} holds more than one document. Read it with fhmm.read_corpus.")
    if not entries:
        warnings.warn(f"{source_name(path)} holds no documents.", stacklevel=2)
    return next((entry for entry in entries if isinstance(entry, Document)), Document("", source=source_name(path)))


def read_corpus(
    sources: Source | Iterable[Source],
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    on_error: Callable[[Exception], object] | None = None,
) -> Iterator[Document]:
    """Yield the documents in files, folders and patterns, one at a time.

    A row of CSV, TSV or JSON Lines is a document, and such files are never held whole. Any other file is one
    document, as from `read`. Folders are searched to any depth in natural order, without their hidden files.

    Parameters
    ----------
    sources : str, path or binary file, or an iterable of them
        Files, folders, or patterns such as ``"notes/**/*.md"``.
    text_column : str, optional
        The column or field that holds the text. By default the first of ``text``, ``content``, ``body``,
        ``transcript``, ``document`` and ``article`` that exists. Letter case does not matter.
    id_column : str, optional
        The column that gives each document's ``source``. By default ``id`` if it exists; otherwise the source is
        like ``reviews.csv#3`` for the third record.
    encoding, format : str, optional
        As for `read`, for every file. With ``format="transcript"``, a table of timed rows is one document.
    on_error : callable, optional
        Called with the error for each file or row that cannot be read, after which reading goes on.
        By default the error is raised.
    """
    check_encoding(encoding)
    is_one = isinstance(sources, str | bytes | os.PathLike) or hasattr(sources, "read")
    files = find_files([sources] if is_one else sources)  # type: ignore[list-item, arg-type]
    return read_files(files, _checked(format), encoding, Columns(text_column, id_column), on_error or _raise)


def read_files(
    files: Iterable[Source | OSError],
    format: str | None,
    encoding: str | None,
    columns: Columns,
    on_error: Callable[[Exception], object],
) -> Iterator[Document]:
    """Yield the documents in what ``find_files`` found."""

    def entries(file: Source) -> Iterator[Document | Exception]:
        entry: Document | Exception | None = None
        try:
            for entry in _entries(file, format, encoding, columns):
                yield entry
        except (ValueError, OSError, ImportError) as error:
            yield (entry := error)
        if entry is None:
            warnings.warn(f"{source_name(file)} holds no documents.", stacklevel=2)

    for file in files:
        for entry in [file] if isinstance(file, OSError) else entries(file):
            if isinstance(entry, Document):
                yield entry
            else:
                on_error(entry)


def _entries(
    source: Source, format: str | None, encoding: str | None, columns: Columns, join_rows: JoinRows = "never"
) -> Iterator[Entry]:
    file = InputFile(source, encoding, columns, join_rows)
    yield from READERS[format or choose_format(file.name, file.head)].read(file)


def _checked(format: str | None) -> str | None:
    return None if format is None else one_of("format", format, FORMATS)


def _raise(error: Exception) -> None:
    raise error
