"""Cranfield, CISI and TIME: documents, queries, and the judgments of the people who built each collection."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from xml.etree import ElementTree

from evaluation.sets import data_folder

#: Every setting is chosen on the first collection; the others are for reporting.
NAMES = ("Cranfield", "CISI", "TIME")
TUNING = NAMES[0]


@dataclass(frozen=True)
class Collection:
    """Each text is one line. Only queries with a relevant document are kept."""

    name: str
    texts: list[str]
    queries: list[str]
    #: For each query, indexes into ``texts``.
    relevant: list[set[int]]

    @property
    def label(self) -> str:
        return f"{self.name} (tuning)" if self.name == TUNING else self.name


def read_collection(name: str) -> Collection:
    """Return one of ``NAMES``."""
    texts, queries, pairs = {"Cranfield": _cranfield, "CISI": _cisi, "TIME": _time}[name]()
    relevant = defaultdict(set)
    for query, document in pairs:
        if not (1 <= query <= len(queries) and 1 <= document <= len(texts)):
            raise ValueError(f"{name} judges document {document} for query {query}, but lacks one of them.")
        relevant[query - 1].add(document - 1)
    judged = sorted(relevant)
    return Collection(
        name,
        [" ".join(text.split()) for text in texts],
        [" ".join(queries[query].split()) for query in judged],
        [relevant[query] for query in judged],
    )


# Texts, queries, and relevant (query, document) pairs, which count both by position from 1.
_Parts = tuple[list[str], list[str], Iterable[tuple[int, int]]]


def _read(name: str) -> str:
    return (data_folder() / "retrieval" / name).read_text(encoding="utf-8")


def _rows(name: str) -> list[list[str]]:
    return [line.split() for line in _read(name).splitlines() if line.strip()]


def _cranfield() -> _Parts:
    documents = ElementTree.fromstring(f"<all>{_read('cranfield/cran.all.1400.xml')}</all>")
    queries = ElementTree.fromstring(_read("cranfield/cran.qry.xml"))
    return (
        [document.findtext("text", "") for document in documents],  # the abstract begins with the title
        [query.findtext("title", "") for query in queries],
        [(int(row[0]), int(row[2])) for row in _rows("cranfield/cranqrel.trec.txt") if int(row[3]) > 0],
    )


def _cisi() -> _Parts:
    def titles_and_abstracts(name: str) -> list[str]:
        records = re.split(r"(?m)^\.I \d+\s*$", _read(name))[1:]
        field = re.compile(r"(?ms)^\.[TW] *$(.*?)(?=^\.[A-Z] *$|\Z)")
        return [". ".join(text.strip().rstrip(".") for text in field.findall(record)) + "." for record in records]

    pairs = [(int(row[0]), int(row[1])) for row in _rows("cisi/CISI.REL")]
    return titles_and_abstracts("cisi/CISI.ALL"), titles_and_abstracts("cisi/CISI.QRY"), pairs


def _time() -> _Parts:
    def records(name: str) -> list[str]:
        return re.split(r"(?m)^\*(?:TEXT|FIND).*$", _read(name).partition("*STOP")[0])[1:]

    pairs = [(int(row[0]), int(document)) for row in _rows("time/TIME.REL") for document in row[1:]]
    texts = records("time/TIME.ALL")
    # The judgments count 425 articles. The usual copy has 423: it lacks two unjudged ones between the 370th and the
    # 378th, so that every later judgment would point two articles too far.
    missing = 425 - len(texts)
    return texts, records("time/TIME.QUE"), [(query, place - missing * (place > 370)) for query, place in pairs]
