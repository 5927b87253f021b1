"""Text labelled with names: WikiGold, WNUT17 and Universal NER's English Web Treebank."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._document import Document
from fhmm._reading.prepare import read
from fhmm._reading.reading import Reading
from fhmm._reading.word_cache import WordCache
from fhmm._text.analyzer import Analyzer
from fhmm._word_models.tagger import TAGS

Sentence = list[tuple[str, str]]  # tokens, each with a label such as "B-PER"
Passage = list[Sentence]

_TAG_OF = {
    **dict.fromkeys(["PER", "person"], TAGS.index("person")),
    **dict.fromkeys(["LOC", "location"], TAGS.index("place")),
    **dict.fromkeys(["ORG", "corporation", "group"], TAGS.index("company")),
}
_CLITIC = re.compile(r"n['’]t|['’](s|d|m|ll|re|ve)", re.IGNORECASE)
_WORDS = WordCache(Analyzer())


class Labelled(NamedTuple):
    """A passage as the tagger sees it: its words are fhmm's, so punctuation is none of them."""

    reading: Reading
    tags: NDArray[np.int64]  # (n_words,)
    names: NDArray[np.int64]  # (n_words,) a number for the name that each word belongs to, or 0


def training_passages(data: Path) -> tuple[list[Passage], list[Passage]]:
    """Return everything that is not held out: the articles and web pages, and the posts from social media."""
    articles = _wikigold(data)
    posts = [
        [sentence]
        for name in ("wnut17train.conll", "emerging.dev.conll", "emerging.test.annotated")
        for passage in _passages(data / "entities" / "wnut17" / name, 0)
        for sentence in passage
    ]
    return articles[: len(articles) * 4 // 5] + _universal(data, "dev"), posts


def held_out_passages(data: Path) -> dict[str, list[Passage]]:
    """Return the two sets that are only for reporting."""
    articles = _wikigold(data)
    return {"Universal NER test": _universal(data, "test"), "WikiGold, last fifth": articles[len(articles) * 4 // 5 :]}


def label(passage: Passage, *, cased: bool) -> Labelled:
    """Read a passage as written, or as a recogniser would give it: in lower case, with no sentences."""
    sentences, starts, tags, names = [], [], [], []
    offset, n_names = 0, 0
    for tokens in passage:
        sentence, previous = "", 0
        for token, mark in tokens:
            sentence += " " if sentence and not _CLITIC.fullmatch(token) else ""
            tag = _TAG_OF.get(mark[2:], 0)
            n_names += tag != previous or mark.startswith("B-")
            starts.append(offset + len(sentence))
            tags.append(previous := tag)
            names.append(n_names if tag else 0)
            sentence += token if cased else token.lower()
        sentences.append(sentence)
        offset += len(sentence) + 1
    reading = read(Document.from_sentences(sentences if cased else [" ".join(sentences)]), _WORDS)
    token_of_word = np.searchsorted(starts, reading.spans[:, 0], side="right") - 1
    return Labelled(reading, np.array(tags)[token_of_word], np.array(names)[token_of_word])


def _wikigold(data: Path) -> list[Passage]:
    return list(_passages(data / "entities" / "wikigold" / "wikigold.conll.txt", 0))


def _universal(data: Path, split: str) -> list[Passage]:
    return list(_passages(data / "entities" / "uner-ewt" / f"en_ewt-ud-{split}.iob2", 1))


def _passages(path: Path, column: int) -> Iterator[Passage]:
    """Read a file with a token a line, whose label is in the column after it."""
    for document in re.split(r"(?m)^(?:-DOCSTART-|# newdoc).*$", path.read_text(encoding="utf-8")):
        passage = []
        for block in re.split(r"\n\s*\n", document):
            rows = [line.split() for line in block.split("\n") if not (column and line.startswith("#"))]
            if sentence := [(row[column], row[column + 1]) for row in rows if len(row) > column + 1]:
                passage.append(sentence)
        if passage:
            yield passage
