"""Section 3 of the paper: which stories train the topics, and which are segmented."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation.reproduction.report import table
from fhmm.datasets import Story

PAPER_CLASS_SIZES = {
    "crude": 408,
    "trade": 361,
    "money-fx": 307,
    "interest": 285,
    "money-supply": 161,
    "ship": 158,
    "sugar": 143,
    "coffee": 116,
    "gold": 99,
    "gnp": 83,
    "cpi": 79,
    "cocoa": 63,
    "jobs": 55,
    "copper": 54,
    "reserves": 53,
    "grain": 51,
    "alum": 50,
}
LEAST_WORDS = 100
_SIGN_OFF = re.compile(r"\s+reuter\Z", re.IGNORECASE)


@dataclass(frozen=True)
class Selection:
    """The stories that the protocol keeps."""

    #: The single-label stories of each class before the length filter, which is what the paper lists.
    class_sizes: dict[str, int]
    train: list[Story]
    test: list[Story]


@dataclass(frozen=True)
class Split:
    """A selection in one vocabulary."""

    name: str
    train: fhmm.Corpus
    test: fhmm.Corpus
    #: The class of each training story, from 0.
    classes: NDArray[np.intp]


def select(stories: Sequence[Story], n_classes: int = len(PAPER_CLASS_SIZES)) -> Selection:
    """Keep the commonest classes after the first two, and their stories of 100 words or more."""
    ranked = Counter(story.topics[0] for story in stories if len(story.topics) == 1).most_common(2 + n_classes)
    sizes = dict(ranked[2:])
    kept = [story for story in stories if set(story.topics) <= sizes.keys() and len(story.body.split()) >= LEAST_WORDS]
    return Selection(
        sizes, [story for story in kept if len(story.topics) == 1], [story for story in kept if len(story.topics) > 1]
    )


def text_of(story: Story) -> str:
    """Return the body without the wire's closing word, as the paper prints it."""
    return _SIGN_OFF.sub("", story.body)


def split(selection: Selection, *, all_words: bool) -> Split:
    """Count stems. The paper's top words show that it kept function words and numbers, as ``all_words`` does."""
    options: dict[str, Any] = {"stop_words": ()} if all_words else {}
    train = fhmm.Corpus.from_texts(map(text_of, selection.train), min_documents=2, **options)
    test = fhmm.Corpus.from_texts(map(text_of, selection.test), vocabulary=train.vocabulary)
    classes = np.unique([story.topics[0] for story in selection.train], return_inverse=True)[1]
    return Split("all words" if all_words else "content words", train, test, classes)


def describe(splits: Sequence[Split]) -> str:
    """Return the size of each corpus."""
    rows = [
        [one.name, len(one.train), int((one.train.ids >= 0).sum()), len(one.train.vocabulary), len(one.test)]
        for one in splits
    ]
    return table(["Counted", "Training stories", "Training tokens", "Terms", "Test stories"], rows)
