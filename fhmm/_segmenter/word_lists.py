"""The bundled name tagger and synonyms. The default model uses neither, so only training opens their file."""

from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

from fhmm import _archive
from fhmm._archive import PathLike
from fhmm._word_models.tagger import Tagger
from fhmm.evidence._synonyms import Synonyms

KIND, VERSION = "word lists", 1
BUNDLED_PATH = Path(__file__).parent.parent / "_bundled" / "word_lists.fhmm"


class WordLists(NamedTuple):
    """What Reynar's clues of names, cue phrases and synonyms need to know of English."""

    tagger: Tagger
    synonyms: Synonyms

    def save(self, path: PathLike) -> None:
        _archive.save(path, KIND, VERSION, {"tagger": self.tagger._state(), "synonyms": self.synonyms.get_state()})

    @classmethod
    @cache
    def bundled(cls) -> Self:
        with _archive.opened(BUNDLED_PATH, KIND, VERSION) as state:
            return cls(Tagger._from_state(state["tagger"]), Synonyms.from_state(state["synonyms"]))
