"""Reuters-21578, Distribution 1.0."""

import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fhmm._errors import FormatError

_ID = re.compile(r'\bNEWID="(\d+)"')
_SPLIT = re.compile(r'\bLEWISSPLIT="(TRAIN|TEST|NOT-USED)"')
_LABEL = re.compile(r"<D>([^<]*)</D>")


@dataclass(frozen=True, kw_only=True)
class Story:
    """One Reuters story."""

    #: The collection's ``NEWID``, from 1 to 21,578.
    id: int
    #: The headline.
    title: str
    #: As it came over the wire: hard-wrapped, with indented paragraphs and the closing "Reuter".
    body: str
    #: The economic subjects that Reuters' indexers gave it, such as ``"crude"``; often none.
    topics: tuple[str, ...]
    #: The Lewis split: ``"train"``, ``"test"`` or ``"not-used"``.
    split: str


def read_reuters(folder: str | os.PathLike[str], *, headlines: bool = False) -> list[Story]:
    """Read the stories of Reuters-21578 that have a body: 19,043 in the whole collection.

    Parameters
    ----------
    folder : path
        The folder of the ``reut2-*.sgm`` files.
    headlines : bool, default False
        Also read the stories that have no body, for 21,578 in all. Their ``body`` is empty.

    Returns
    -------
    list of Story
        In the order of the files.

    Raises
    ------
    FileNotFoundError
        If the folder holds no such file.
    FormatError
        If a file is cut short or is not the collection's SGML.
    """
    paths = sorted(Path(folder).glob("reut2-*.sgm"))
    if not paths:
        raise FileNotFoundError(f"{folder} holds no reut2-*.sgm file. Unpack reuters21578.tar.gz there.")
    return [story for path in paths for story in _stories(path, headlines)]


def _stories(path: Path, headlines: bool) -> Iterator[Story]:
    # The collection is ASCII, but some copies have one stray Latin-1 byte.
    head, *records = path.read_text(encoding="latin-1").split("<REUTERS ")
    if not records:
        raise FormatError(f"{path} has no <REUTERS> element, so it is not part of Reuters-21578.")
    line = 1 + head.count("\n")
    for record in records:
        new_id, split = _ID.search(record), _SPLIT.search(record)
        if new_id is None or split is None or "</REUTERS>" not in record:
            raise FormatError(f"{path}, line {line}: the story is cut short, or lacks its NEWID or LEWISSPLIT.")
        line += record.count("\n")
        if headlines or "<BODY>" in record:
            yield Story(
                id=int(new_id[1]),
                title=_plain(_element(record, "TITLE")),
                body=_plain(_element(record, "BODY")),
                topics=tuple(_LABEL.findall(_element(record, "TOPICS"))),
                split=split[1].lower(),
            )


def _element(record: str, name: str) -> str:
    return record.partition(f"<{name}>")[2].partition(f"</{name}>")[0]


def _plain(markup: str) -> str:
    # Unescaping also drops the wire's control characters, which are written as entities.
    return html.unescape(markup).strip()
