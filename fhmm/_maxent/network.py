"""The network under the maximum-entropy model: how many segments a text has, and then where they start."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_strings
from fhmm._maxent.context import ContextNetwork, Matrix
from fhmm._maxent.counting import Counter, summary

N_SCALE_INPUTS = 2
# Segments as long as these have inputs of 0. Longer ones than _LONGEST_SEGMENT were too rare to learn from.
_USUAL_WORDS, _USUAL_UNITS, _LONGEST_SEGMENT = 500, 30, 8000


class Scale(NamedTuple):
    """How finely a text is to be cut: into segments of a mean length in words, or else by a multiple of its cuts."""

    segment_words: float | None = None
    granularity: float = 1.0


def scale_inputs(n_words: int, n_gaps: int, n_segments: float) -> tuple[float, float]:
    """Return the mean length of a segment, in words and in units, as the placing layers take it."""
    n_segments = min(max(n_segments, n_words / _LONGEST_SEGMENT), n_gaps + 1)
    return 2 * math.log(n_words / _USUAL_WORDS / n_segments), 2 * math.log((n_gaps + 1) / _USUAL_UNITS / n_segments)


class Network(NamedTuple):
    """``layers`` read the features named in ``inputs``. From their last state, ``counter`` says how many segments the
    text has, and ``placing`` says where segments of that length start. Models of format version 1 have only layers.
    """

    inputs: tuple[str, ...]
    layers: ContextNetwork
    counter: Counter | None = None
    placing: ContextNetwork | None = None

    def columns(self, names: Sequence[str]) -> NDArray[np.int64]:
        """Find the inputs among the names of some features. Where two share a name, the first is meant."""
        places = {name: place for place, name in reversed(list(enumerate(names)))}
        if len(self.inputs) != self.layers.n_features or not places.keys() >= set(self.inputs):
            raise ValueError("the network needs more features than the clues give")
        return np.array([places[name] for name in self.inputs], np.int64)

    def log_odds(
        self, features: Matrix, n_words: int, scale: Scale | None = None, columns: NDArray[np.int64] | None = None
    ) -> list[Matrix]:
        """Return (n_gaps,) from ``features``, or those ``columns``; and again at the ``scale``, if it can heed one."""
        read = self.layers.run(features, columns)
        if self.counter is None or self.placing is None:
            return [read.log_odds]
        n_cuts, n_gaps = self.counter.n_cuts(summary(read, n_words)), len(features)
        placed = self.placing.run(read.state, constants=scale_inputs(n_words, n_gaps, 1 + n_cuts))
        # Where every gap is in doubt, this brings their sum to the count. It hardly moves clear boundaries.
        own = placed.log_odds + math.log(n_cuts / (placed.n_cuts + 1e-9))
        if scale is None:
            return [own]
        n_segments = n_words / scale.segment_words if scale.segment_words else 1 + scale.granularity * n_cuts
        return [own, self.placing.run(read.state, constants=scale_inputs(n_words, n_gaps, n_segments)).log_odds]

    def _state(self) -> State:
        state = self.layers._state() | {"inputs": list(self.inputs)}
        if self.counter is not None and self.placing is not None:
            state |= {"counter": self.counter._asdict(), "placing": self.placing._state()}
        return state

    @classmethod
    def _from_state(cls, state: State, names: Sequence[str]) -> Self:
        """A network that names no inputs reads the first of the features, which have these ``names``."""
        layers = ContextNetwork._from_state(state)
        inputs = tuple(stored_strings(state, "inputs") if "inputs" in state else names[: layers.n_features])
        if "placing" not in state:
            return cls(inputs, layers)
        placing = ContextNetwork._from_state(state["placing"], largest_input=layers._largest_value())
        if placing.n_features != len(layers.output) + N_SCALE_INPUTS:
            raise ValueError("the network's layers do not fit together")
        return cls(inputs, layers, Counter._from_state(state["counter"], len(layers.output)), placing)
