"""Samples of the corpora whose real headings the title model may learn from."""

import gzip
import json
import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evaluation.sets import path_of
from evaluation.title_scores import title_stems
from fhmm._document import Document
from fhmm._reading.prepare import read
from fhmm._reading.reading import Reading
from fhmm._reading.word_cache import WordCache
from fhmm._text.analyzer import Analyzer


class Corpus(NamedTuple):
    genre: str  # corpora of one genre share subjects, so they count as one witness of what is usual in English
    n_words: int  # in the sample
    weight: float  # of its headings in the networks' loss
    is_speech: bool = False


CORPORA = {
    "podcast-devtools": Corpus("podcasts", 1_900_000, 3.0, is_speech=True),
    "podcast-changelog-news": Corpus("podcasts", 200_000, 0.5, is_speech=True),
    "talks-bitcoin": Corpus("bitcoin", 2_000_000, 1.5, is_speech=True),
    "podcast-optech": Corpus("bitcoin", 300_000, 0.3, is_speech=True),
    "meetings-ethereum": Corpus("bitcoin", 300_000, 0.3, is_speech=True),
    "qmsum-ami": Corpus("meetings", 300_000, 0.5, is_speech=True),
    "qmsum-icsi": Corpus("meetings", 300_000, 0.5, is_speech=True),
    "wikipedia-en": Corpus("encyclopedia", 2_500_000, 0.5),
    "papers-elife-plos": Corpus("papers", 700_000, 0.5),
    "manuals": Corpus("manuals", 700_000, 0.7),
    "proposals-peps": Corpus("manuals", 300_000, 0.5),
    "legal-canada": Corpus("law", 900_000, 1.0),
    "legal-github": Corpus("law", 100_000, 2.0),
    "books-nonfiction": Corpus("books", 500_000, 3.0),
    "reports-almanac": Corpus("guides", 450_000, 0.5),
    "guides-multilingual": Corpus("guides", 450_000, 0.5),
}
_UNSPACED_LANGUAGES = ("ja", "zh")
# Headings that name a segment's place in the document, and not its subject.
_GENERIC = re.compile(
    r"(?i)[\W\d]*(intro\w*|conclusions?|summary|abstract|overview|results|discussion|outro|q&a|questions|motivation"
    r"|rationale|specification|copyright|references|(materials and )?methods|tool ?tips|ad|sponsor.*)\W*"
)


class Example(NamedTuple):
    """One document, cut where its author cut it."""

    corpus: str
    reading: Reading
    edges: NDArray[np.int64]  # (n_segments + 1,) in words
    headings: list[str]  # empty where the heading names no subject
    speakers: frozenset[str]

    def heading_terms(self) -> NDArray[np.bool_]:
        """``(n_segments, n_terms + 1)``: whether a heading holds a term. The last column, for stop words, is false."""
        numbers = {stem: number for number, stem in enumerate(self.reading.stems)}
        held = np.zeros((len(self.headings), len(numbers) + 1), bool)
        for row, heading in zip(held, self.headings, strict=True):
            row[[numbers[stem] for stem in title_stems(heading, self.reading.language) if stem in numbers]] = True
        return held


def sample(name: str, rng: np.random.Generator) -> list[Example]:
    """Return documents of one corpus's train split, drawn at random."""
    with gzip.open(path_of(f"{name}.train"), "rt", encoding="utf-8") as file:
        lines = list(file)
    examples, n_words = [], 0
    for index in rng.permutation(len(lines)):
        record = json.loads(lines[index])
        language = record["source"][:2] if CORPORA[name].genre == "guides" else "en"
        if language not in _UNSPACED_LANGUAGES:
            examples.append(example(name, record["segments"], language))
            n_words += len(examples[-1].reading.forms)
        if n_words >= CORPORA[name].n_words:
            break
    return [found for found in examples if len(found.reading.forms)]


def example(corpus: str, segments: list[dict], language: str = "en") -> Example:
    """Read one document, with a segment for each heading of any level."""
    passages = [" ".join(segment["sentences"]) for segment in segments]
    document = Document.from_sentences(passages)
    reading = read(document, _word_cache(language))
    edges = np.append(reading.spans[:, 0].searchsorted(document._layout.sentence_starts), len(reading.forms))
    headings = [(segment.get("label") or "").split(" / ")[-1] for segment in segments]
    speakers = frozenset(name for segment in segments for name in segment.get("speakers", ()) if name)
    return Example(corpus, reading, edges, ["" if _GENERIC.fullmatch(text) else text for text in headings], speakers)


@cache
def _word_cache(language: str) -> WordCache:
    return WordCache(Analyzer(language))
