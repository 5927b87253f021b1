"""The public segmentation sets, which lie under ``FHMM_DATA``. A name includes the split, as in ``wiki50.test``."""

import os
from dataclasses import fields, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import numpy as np

import fhmm
from fhmm.datasets import Gold, read_gold

ROOT = Path(__file__).resolve().parents[1]

#: Real chapters and sections, as their authors marked them. Each has a test and a dev split.
ENGLISH_SPEECH = ("lectures-yale", "youtube-interviews", "podcast-axrp")
GERMAN_SPEECH = ("podcast-kiosk-de",)
PROSE = ("wikipedia-en", "manuals", "papers-elife-plos", "textbooks-openstax", "legal-terms")

#: Sets from the literature, for each split. Most have only a test split, so others stand in for choosing settings.
CLASSIC = {
    "test": tuple(
        f"{name}.test"
        for name in ("choi-3-11", "reuters-stream", "dialseg711", "wiki50", "clinical", "lectures-physics", "qmsum-ami")
    ),
    "dev": ("reuters-stream.train", "tiage.dev", "kyoto-en.dev", "lectures-physics.dev", "qmsum-ami.dev"),
}

_MOST_TEXTBOOKS = 120
_LANGUAGE_OF_PREFIX = {"wikisection-pt": "pt", "kyoto-ja": "ja", "podcast-kiosk-de": "de"}
_BLANK_LINE = "\n\n"


class PlainParagraphs(Gold):
    """A document whose units are paragraphs, as a user would have it: plain text, with its sentences not marked."""

    @cached_property
    def document(self) -> "fhmm.Document":
        return fhmm.Document(_BLANK_LINE.join(self.units))

    @cached_property
    def unit_starts(self) -> tuple[int, ...]:
        return tuple(accumulate((len(unit) + len(_BLANK_LINE) for unit in self.units[:-1]), initial=0))


def data_folder() -> Path:
    """Return the folder of the public corpora."""
    return Path(os.environ.get("FHMM_DATA", ROOT.parent / "shared" / "data"))


def path_of(name: str) -> Path:
    """Return the file of a set."""
    return data_folder() / "segmentation" / f"{name}.jsonl.gz"


def language_of(name: str) -> str:
    """Return the code of a set's language."""
    return next((code for prefix, code in _LANGUAGE_OF_PREFIX.items() if name.startswith(prefix)), "en")


def read_with_paragraphs(name: str) -> list[Gold]:
    """Return a set with its paragraph breaks shown; nothing, if it has none."""
    golds = read_gold(path_of(name), paragraphs=True)
    if name.startswith("reuters-stream"):
        return [PlainParagraphs(**{field.name: getattr(gold, field.name) for field in fields(Gold)}) for gold in golds]
    return golds if any(gold.paragraph_starts for gold in golds) else []


def read_real(name: str, split: str) -> list[Gold]:
    """Return the documents with two top-level segments or more: prose in paragraphs, speech as bare sentences."""
    golds = read_gold(path_of(f"{name}.{split}"), paragraphs=name in PROSE, depth=1)
    golds = golds[:_MOST_TEXTBOOKS] if name == "textbooks-openstax" else golds
    return [replace(gold, speakers=None) for gold in golds if len(gold.lengths) > 1]


def read_speech_in_full(name: str, split: str) -> list[Gold]:
    """Return the same talks as ``read_real``, with the speakers and times that the set has."""
    golds = read_gold(path_of(f"{name}.{split}"), times=True, depth=1)
    return [with_estimated_pauses(gold) for gold in golds if len(gold.lengths) > 1]


def with_estimated_pauses(gold: Gold) -> Gold:
    """The sets give only when each sentence starts. End it once its words are said at the talk's median pace."""
    if gold.times is None:
        return gold
    starts, ends = np.transpose(gold.times)
    n_words = np.array([len(unit.split()) for unit in gold.units])
    ends = np.minimum(ends, starts + n_words * np.median((ends - starts) / n_words))
    return replace(gold, times=tuple(zip(starts.tolist(), ends.tolist(), strict=True)))
