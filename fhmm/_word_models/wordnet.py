"""Reading WordNet's database files, whose format is in its wndb(5) manual page."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fhmm._archive import PathLike
from fhmm._errors import FormatError

PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")


class Entry(NamedTuple):
    """One word in one part of speech."""

    word: str
    senses: list[str]  # commonest first; each is named by its part of speech and its offset
    n_attested: int  # how many of them occur in WordNet's tagged texts


def read_index(folder: PathLike) -> Iterator[Entry]:
    """Yield the entries that are single words."""
    for part in PARTS_OF_SPEECH:
        path = Path(folder, f"index.{part}")
        if not path.is_file():
            raise FileNotFoundError(
                f"{path} is missing. Give the folder that holds WordNet's index files: "
                "Debian's wordnet-base package puts them in /usr/share/wordnet."
            )
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.split()
                if line.startswith(" ") or not fields or not fields[0].isalpha():  # the licence is indented
                    continue
                try:
                    n_attested, *offsets = fields[5 + int(fields[3]) :]
                    entry = Entry(fields[0], [f"{part} {int(offset)}" for offset in offsets], int(n_attested))
                except (ValueError, IndexError):
                    raise FormatError(f"{path}, line {number}, is not an entry of a WordNet index.") from None
                yield entry
