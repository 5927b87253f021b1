"""The public corpora whose terms let the bundled model learn from them."""

import gzip
import json
from functools import cache
from typing import NamedTuple

from evaluation.sets import data_folder, path_of

DATA = data_folder()

ARTICLES = ("wikischools", "kyoto-en")
MEETINGS = ("qmsum-ami", "qmsum-icsi", "qmsum-committee")
CHAT = "tiage"
JAPANESE = "kyoto-ja"
SOURCES = (*ARTICLES, *MEETINGS, CHAT, JAPANESE)


class Unit(NamedTuple):
    """A sentence, or a speaker's turn."""

    text: str
    opens_paragraph: bool
    speaker: str | None


class Section(NamedTuple):
    heading: str
    units: list[Unit]

    @property
    def text(self) -> str:
        return " ".join(unit.text for unit in self.units)


Text = list[Section]


@cache
def load(source: str, split: str = "train") -> list[Text]:
    """Return the labelled texts of one corpus."""
    with gzip.open(path_of(f"{source}.{split}"), "rt", encoding="utf-8") as lines:
        return [[_section(segment) for segment in json.loads(line)["segments"]] for line in lines]


def _section(segment: dict) -> Section:
    sentences = segment["sentences"]
    openers = {0, *segment.get("paragraph_starts", ())}
    speakers = segment.get("speakers") or [None] * len(sentences)
    units = [Unit(text, index in openers, speakers[index]) for index, text in enumerate(sentences)]
    return Section(segment.get("label") or "", units)


def n_words(units: list[Unit]) -> int:
    return sum(unit.text.count(" ") + 1 for unit in units)
