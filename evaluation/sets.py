"""The public segmentation sets, which lie under ``FHMM_DATA``. A name includes the split, as in ``wiki50.test``."""

import os
from dataclasses import fields
from functools import cached_property
from itertools import accumulate
from pathlib import Path

import fhmm
from fhmm.datasets import Gold, read_gold

ROOT = Path(__file__).resolve().parents[1]

#: No test set marks its paragraphs or is in another language, so these stand in.
WITH_PARAGRAPHS = ("wikischools.dev", "kyoto-en.dev")
FOREIGN = ("wikisection-pt-disease.dev", "kyoto-ja.dev")

_LANGUAGE_OF_PREFIX = {"wikisection-pt": "pt", "kyoto-ja": "ja"}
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


def names_in(split: str) -> list[str]:
    """Return the names of all the sets of one split."""
    pattern = path_of(f"*.{split}")
    names = sorted(path.name.removesuffix(".jsonl.gz") for path in pattern.parent.glob(pattern.name))
    if not names:
        raise FileNotFoundError(f"{pattern.parent} has no {pattern.name}. Set FHMM_DATA to the folder of the corpora.")
    return names


def language_of(name: str) -> str:
    """Return the code of a set's language."""
    return next((code for prefix, code in _LANGUAGE_OF_PREFIX.items() if name.startswith(prefix)), "en")


def read_with_paragraphs(name: str) -> list[Gold]:
    """Return a set with its paragraph breaks shown; nothing, if it has none."""
    golds = read_gold(path_of(name), paragraphs=True)
    if name.startswith("reuters-stream"):
        return [PlainParagraphs(**{field.name: getattr(gold, field.name) for field in fields(Gold)}) for gold in golds]
    return golds if any(gold.paragraph_starts for gold in golds) else []
