"""The public corpora whose terms let the bundled model learn from them."""

import gzip
import json
from functools import cache
from typing import NamedTuple

from evaluation.sets import data_folder, path_of

DATA = data_folder()

ENCYCLOPEDIAS = ("wikipedia-en", "wikipedia-en-2019", "kyoto-en")
DOCUMENTS = ("papers-elife-plos", "manuals", "proposals-peps", "legal-canada", "legal-github", "books-nonfiction")
TALKS = ("podcast-changelog", "podcast-changelog-news", "podcast-optech", "podcast-devtools", "talks-bitcoin")
MEETINGS = ("meetings-ethereum", "meetings-tinyrec", "qmsum-ami", "qmsum-icsi")
CHAT = "tiage"
MULTILINGUAL = ("reports-almanac", "guides-multilingual", "kyoto-ja")
SPEECH = (*TALKS, *MEETINGS, CHAT)
SOURCES = (*ENCYCLOPEDIAS, *DOCUMENTS, *SPEECH, *MULTILINGUAL)


class Unit(NamedTuple):
    """A sentence, or a speaker's turn."""

    text: str
    opens_paragraph: bool
    speaker: str | None


class Section(NamedTuple):
    """The text from one heading or chapter mark to the next. Level 1 is the outermost."""

    heading: str
    units: list[Unit]
    level: int = 1
    language: str = "en"
    opens_paragraph: bool = True

    @property
    def text(self) -> str:
        return " ".join(unit.text for unit in self.units)


Text = list[Section]


@cache
def load(source: str, split: str = "train") -> list[Text]:
    """Return the labelled texts of one corpus."""
    with gzip.open(path_of(f"{source}.{split}"), "rt", encoding="utf-8") as lines:
        return [
            [_section(segment, _language(source, record)) for segment in record["segments"]]
            for record in map(json.loads, lines)
        ]


def _language(source: str, record: dict) -> str:
    return record.get("source", "ja")[:2] if source in MULTILINGUAL else "en"


def _section(segment: dict, language: str) -> Section:
    sentences = segment["sentences"]
    speakers = segment.get("speakers") or [None] * len(sentences)
    openers = set(segment.get("paragraph_starts", ()))
    units = [Unit(text, index in openers, speakers[index]) for index, text in enumerate(sentences)]
    return Section(segment.get("label") or "", units, segment.get("level", 1), language)


def n_words(units: list[Unit]) -> int:
    return sum(unit.text.count(" ") + 1 for unit in units)
