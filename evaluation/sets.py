"""The public segmentation sets, which lie under ``FHMM_DATA``."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

#: Sets that mark their paragraphs. No test set does.
WITH_PARAGRAPHS = ("wikischools.dev", "kyoto-en.dev")
#: Sets in other languages, and the ``language`` of each.
FOREIGN = {"wikisection-pt-disease.dev": "pt", "kyoto-ja.dev": "ja"}


def data_folder() -> Path:
    """Return the folder of the public corpora."""
    return Path(os.environ.get("FHMM_DATA", ROOT.parent / "shared" / "data"))


def path_of(name: str) -> Path:
    """Return the file of a set, named with its split, as in ``wiki50.test``."""
    return data_folder() / "segmentation" / f"{name}.jsonl.gz"


def names_in(split: str) -> list[str]:
    """Return the names of all the sets of one split."""
    pattern = path_of(f"*.{split}")
    names = sorted(path.name.removesuffix(".jsonl.gz") for path in pattern.parent.glob(pattern.name))
    if not names:
        raise FileNotFoundError(f"{pattern.parent} has no {pattern.name}. Set FHMM_DATA to the folder of the corpora.")
    return names
