"""Names that both sides of a gap use."""

from typing import Any, Self

import numpy as np

from fhmm._kernels import clues, links
from fhmm._reading.reading import Reading
from fhmm._word_models.tagger import Tagger
from fhmm.evidence._base import UsesTagger, stored_tagger
from fhmm.evidence._compiled import REPEAT_NAMES, REPEAT_WINDOWS, CompiledClue


class Entities(UsesTagger, CompiledClue):
    """Different stories seldom name the same people, places and companies. English only.

    Names are compared word by word, so that "Volcker" repeats "Paul Volcker".
    """

    name = "entities"
    feature_names = REPEAT_NAMES

    def __init__(self, tagger: Tagger | None = None) -> None:
        self._tagger = tagger

    def task(self, reading: Reading) -> clues.Task:
        earlier = np.full(len(reading.terms), -1, np.int32)
        names = np.where(self._tags(reading), reading.terms, np.int32(-1))
        links.link_repeats(names, np.full(len(reading.vocabulary_ids), -1, np.int32), earlier)
        return clues.Crossings(earlier, REPEAT_WINDOWS)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(stored_tagger(state))
