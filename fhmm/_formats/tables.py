"""CSV and TSV, as spreadsheets save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from fhmm._errors import FormatError
from fhmm._formats import records
from fhmm._formats.columns import fold_name
from fhmm._formats.input_file import Entry, InputFile
from fhmm._formats.readers import READERS, choose_format
from fhmm._formats.speech.timed_records import fields_of
from fhmm._formats.table_header import NO_SEPARATOR, Row, find_header
from fhmm._text.decoding import MAX_CHARACTERS

_LINES_SEARCHED = 30
_WHISPER_TABLE = re.compile(r"start\tend\ttext\r?\n\d+\t\d+\t")


def read_csv(file: InputFile) -> Iterator[Entry]:
    """Yield a document for each row below the header that is not blank."""
    return records.entries(_records(file, ","), file)


def read_tsv(file: InputFile) -> Iterator[Entry]:
    """Yield a document for each row, or one for Whisper's table, which quotes nothing."""
    if file.columns.are_named or not _WHISPER_TABLE.match(file.opening()):
        return records.entries(_records(file, "\t"), file)
    file.join_rows = "always"
    rows = ((number, line.rstrip("\r\n").split("\t", 2)) for number, line in enumerate(file.lines(), 1) if line.strip())
    names = next(rows)[1]
    timed = ((f"line {number}", dict(zip(names, cells, strict=False))) for number, cells in rows if cells != names)
    return records.entries(timed, file)


def read_transcript(file: InputFile) -> Iterator[Entry]:
    """Yield the one transcript in a file of any format, even if it is a table, whose rows are otherwise documents."""
    file.join_rows = "always"
    format = choose_format(file.name, file.head)
    is_table = format == "text" and _text_column(file, _first_cells(file))
    return read_csv(file) if is_table else READERS[format].read(file)


def has_named_column(file: InputFile) -> bool:
    """Whether the user named a text column, and the file's first line has it."""
    if file.columns.text is None:
        return False
    return file.name == "<stdin>" or fold_name(file.columns.text) in map(fold_name, _first_cells(file))


def _first_cells(file: InputFile) -> list[str]:
    return re.split(r"[,;\t|]", re.split(r"[\r\n]", file.opening().lstrip(), maxsplit=1)[0])


def _text_column(file: InputFile, names: Sequence[str]) -> str | None:
    if file.join_rows != "never" and (fields := fields_of(tuple(names), file.columns.text)).start:
        return fields.text
    return file.columns.find_text(names)


def _records(file: InputFile, usual_separator: str) -> Iterator[records.Record]:
    # The limit is one for the whole process, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))
    lines = file.lines()
    head = list(islice(lines, _LINES_SEARCHED))
    header = _header(file, head, usual_separator)
    if header is None:
        return
    names = header.cells
    padded = header.separator + " " in head[header.n_lines - 1]
    for number, cells in _rows(chain(head[header.n_lines :], lines), header, padded, file):
        place = f"line {number}"
        if [cell.strip("\ufeff").strip() for cell in cells] == names:  # joined files repeat their header
            if len(names) == 1:
                file.warn("was left out as a repeat of the header.", place)
        elif any(map(str.strip, cells[len(names) :])):
            cause = f"{file.name}, {place}, has {len(cells)} cells under a header of {len(names)}."
            yield place, FormatError(f"{cause} Put text that holds {header.separator!r} in double quotes.")
        elif any(map(str.strip, cells)):
            if not names[-1] and len(cells) >= len(names) and cells[len(names) - 1][:1] == " " and cells[-1].strip():
                file.warn("has words under no name, which were left out. Put text with commas in quotes.", place)
            yield place, dict.fromkeys(names) | dict(zip(names, cells, strict=False))


def _header(file: InputFile, head: list[str], usual_separator: str) -> Row | None:
    found = find_header(head, usual_separator, lambda names: _text_column(file, names), file.columns.text is not None)
    if found is None:
        return None
    header = found.row
    if found.is_data:
        raise FormatError(f"{file.name}, line {header.n_lines}, looks like data. Add a header that names the columns.")
    text_column = _text_column(file, header.cells) or file.columns.choose(header.cells, file.name)[0]
    if header.cells.count(text_column) > 1:
        raise FormatError(f"{file.name} has more than one column {text_column!r}. Rename the others.")
    if found.is_doubtful:
        file.warn("was taken for the header, and the lines above it were left out.", f"line {header.n_lines}")
    return header


def _rows(lines: Iterator[str], header: Row, padded: bool, file: InputFile) -> Iterator[tuple[int, list[str]]]:
    """Yield each row with the number of its first line."""
    taken: list[str] = []

    def noted(line: str) -> str:
        taken.append(line)
        return line

    number, separator, has_blank_rows = header.n_lines + 1, header.separator, False
    try:
        for cells in csv.reader(map(noted, lines), delimiter=separator, skipinitialspace=padded, strict=True):
            has_blank_rows |= not cells
            if len(taken) > 1 and _are_whole_rows(taken, header, padded, has_blank_rows):
                if separator == "\t" and all(line.split("\t")[0].isdigit() for line in taken if line.strip()):
                    break
                file.warn(
                    f"opens a quotation mark that makes one row of {len(taken)} lines, though each looks like a row. "
                    "If they are rows, put the cell in quotes and double the mark.",
                    f"line {number}",
                )
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error:
        if separator not in ("\t", NO_SEPARATOR):
            raise FormatError(
                f"{file.name}, line {number}: a quoted cell is not closed, or a quotation mark in it is not doubled."
            ) from None
    # Much TSV is written with no quoting at all, as are plain lists, and then a quotation mark is just text.
    yield from enumerate((line.rstrip("\r\n").split(separator) for line in chain(taken, lines)), number)


def _are_whole_rows(lines: list[str], header: Row, padded: bool, has_blank_rows: bool) -> bool:
    """Whether the lines of one quoted row could as well be rows of their own."""
    filled, width = [line for line in lines if line.strip()], len(header.cells)
    if width == 1:
        # Doubled marks and paragraphs show that the cell was meant.
        return not any('""' in line for line in lines) and (has_blank_rows or len(filled) == len(lines))
    if header.separator == "\t":
        return all("\t" in line for line in (filled[0], filled[-1])) and "".join(lines).count("\t") >= width
    if padded:
        return all(line.count(header.separator) >= width - 1 for line in filled)
    # A comma before a space is prose.
    return all(len(re.findall(f"{re.escape(header.separator)}(?! )", line)) == width - 1 for line in filled)
