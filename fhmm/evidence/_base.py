"""The interface that every clue implements."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State
from fhmm._reading.reading import Example, Reading
from fhmm._word_models.tagger import Tagger


class Evidence(ABC):
    """One kind of clue to topic boundaries: a few numbers at each gap, which the maximum-entropy model weighs.

    A subclass sets ``name`` and ``feature_names`` and implements ``features``. One that learns also implements
    ``fit``. To be saved, one that learns or takes arguments needs ``get_state`` and ``from_state``.
    """

    #: Names the clue in ``Segmenter(features=...)``, in its weights and in model files.
    name: ClassVar[str]
    #: One name for each column of ``features``.
    feature_names: Sequence[str]

    @abstractmethod
    def features(self, reading: Reading) -> NDArray[np.float32]:
        """Return ``(len(reading.gaps), len(feature_names))`` finite numbers. Many threads may call it at once."""

    def fit(self, examples: Sequence[Example]) -> Self:
        """Return a clue that has learned from readings, each with whether each of its gaps is a boundary.

        The clue itself stays as it is.
        """
        return self

    def get_state(self) -> dict[str, Any]:
        """Return what a model file must keep: arrays and JSON values."""
        return {}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild the clue from ``get_state``'s result, and raise ``ValueError`` if that is not sound."""
        return cls()


class UsesTagger(Evidence):
    """A clue that needs to know which words are names. Without a tagger, or outside English, none is."""

    _tagger: Tagger | None = None

    def _with_tagger(self, tagger: Tagger | None) -> Self:
        clue = copy.copy(self)
        clue._tagger = tagger
        return clue

    def _tags(self, reading: Reading) -> NDArray[np.uint8]:
        if self._tagger is None or reading.language != "en":
            return np.zeros(len(reading.forms), dtype=np.uint8)
        return self._tagger.tag(reading)

    def get_state(self) -> dict[str, Any]:
        return {"tagger": None if self._tagger is None else self._tagger._state()}


def stored_tagger(state: State) -> Tagger | None:
    """Return the tagger of a clue's state, if it has one."""
    return None if state["tagger"] is None else Tagger._from_state(state["tagger"])
