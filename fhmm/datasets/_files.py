"""Gold files and folders: finding the files, and telling their formats apart."""

import os
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from fhmm._checks import one_of, whole_number
from fhmm._errors import FormatError, InPython
from fhmm._text.decoding import read_lines
from fhmm._text.sources import Source, source_name
from fhmm.datasets._gold import Gold, assemble
from fhmm.datasets._headings import markdown_sections
from fhmm.datasets._json_lines import read_json_lines
from fhmm.datasets._separated import CHOI_SEPARATOR, WIKI_SEPARATOR, choi_sections, wiki_sections

FORMATS = ("jsonl", "choi", "wiki727k", "markdown")

_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".ref": "choi",
    ".md": "markdown",
    ".markdown": "markdown",
}
# Wiki-727K's files have no suffix.
_SUFFIXES_IN_FOLDERS = {*_FORMAT_OF_SUFFIX, ".txt", ""}


def read_gold(
    path: str | os.PathLike[str],
    *,
    paragraphs: bool = False,
    times: bool = False,
    format: str | None = None,
    depth: int | None = None,
    encoding: str | None = None,
) -> list[Gold]:
    """Read documents whose true segments are known.

    Parameters
    ----------
    path : path
        A file, gzipped or not, or a folder. Under a folder, the files named ``.jsonl``, ``.ndjson``, ``.json``,
        ``.ref``, ``.md``, ``.markdown``, ``.txt`` or with no suffix are read in the order of their paths; hidden
        ones are not.
    paragraphs : bool, default False
        Whether the documents show their paragraph breaks. These give boundaries away, so they are hidden unless asked.
    times : bool, default False
        Whether to read the ``"times"`` of JSON Lines, so that the documents show when each unit was spoken.
    format : {"jsonl", "choi", "wiki727k", "markdown"}, optional
        By default, each file's suffix or first line tells.
    depth : int, optional
        The deepest level of heading that starts a segment; by default every level does. In JSON Lines it is each
        segment's ``"level"``. No heading is kept in the text.
    encoding : str, optional
        Needed only for files that are not UTF-8, UTF-16 or cp1252.

    Returns
    -------
    list of Gold
        At least one document.

    Raises
    ------
    FormatError
        If a file is malformed, or there is no document. The message names the file and the line.
    """
    if format is not None:
        one_of("format", format, FORMATS)
    if depth is not None:
        whole_number("depth", depth)
    files = gold_files(Path(path)) if Path(path).is_dir() else [Path(path)]
    read = partial(read_gold_file, paragraphs=paragraphs, times=times, format=format, depth=depth, encoding=encoding)
    golds = [gold for file in files for gold in read(file)]
    if not golds:
        raise FormatError(f"{path} holds no document with text. Give JSON Lines, Choi, Wiki-727K or Markdown files.")
    return golds


def _suffix(name: str) -> str:
    return Path(name.lower().removesuffix(".gz")).suffix


def gold_files(folder: Path) -> list[Path]:
    """Return the files under a folder that may be gold, in order."""
    return sorted(
        path
        for path in folder.rglob("*")
        if _suffix(path.name) in _SUFFIXES_IN_FOLDERS
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
        and path.is_file()
    )


def read_gold_file(
    source: Source, *, paragraphs: bool, times: bool, format: str | None, depth: int | None, encoding: str | None
) -> Iterator[Gold]:
    """Yield the documents of one file or stream; a blank one has none."""
    name, rest = source_name(source), read_lines(source, encoding=encoding)
    head = []
    for line in rest:
        head.append(line)
        if line.strip():
            break
    else:
        return
    lines = chain(head, rest)
    format = format or _FORMAT_OF_SUFFIX.get(_suffix(name)) or _format_of_line(head[-1], f"{name}, line {len(head)}")
    if format == "jsonl":
        yield from read_json_lines(lines, name, paragraphs=paragraphs, times=times, depth=depth)
        return
    if format == "markdown":
        sections = markdown_sections("".join(lines))
    else:
        sections = choi_sections(lines, name) if format == "choi" else wiki_sections(lines, name)
    if gold := assemble(name, sections, paragraphs=paragraphs, depth=depth):
        yield gold


def _format_of_line(line: str, place: str) -> str:
    line = line.strip()
    if line.startswith("{"):
        return "jsonl"
    if CHOI_SEPARATOR.fullmatch(line):
        return "choi"
    if WIKI_SEPARATOR.fullmatch(line):
        return "wiki727k"
    raise FormatError(
        f"{place}: this is not how a gold file starts. JSON Lines starts with {{, Choi's format with ==========, and "
        "Wiki-727K's with ========,1,preface. Name a Markdown file .md, or give --gold-format",
        InPython("format"),
        ".",
    )
