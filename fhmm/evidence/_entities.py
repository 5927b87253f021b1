"""Names that both sides of a gap use."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import windows
from fhmm._reading.links import crossings, window_names
from fhmm._reading.reading import Reading
from fhmm._word_models.tagger import Tagger
from fhmm.evidence._base import UsesTagger, stored_tagger


class Entities(UsesTagger):
    """Different stories seldom name the same people, places and companies. English only.

    Names are compared word by word, so that "Volcker" repeats "Paul Volcker".
    """

    name = "entities"
    feature_names = window_names("shared")

    def __init__(self, tagger: Tagger | None = None) -> None:
        self._tagger = tagger

    def features(self, reading: Reading) -> NDArray[np.float32]:
        links = np.full(len(reading.terms), -1, np.int32)
        names = np.where(self._tags(reading), reading.terms, np.int32(-1))
        windows.link_repeats(names, np.full(len(reading.vocabulary_ids), -1, np.int32), links)
        return crossings(reading, links)

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        return cls(stored_tagger(state))
