"""What a model knows of each stem: how common it is and, if trained for that, what it means."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array, stored_strings
from fhmm._kernels import units
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, stem_keys

# The probability of a word that the lexicon lacks.
UNSEEN = 1e-6
# How much a word's frequency in the text itself counts towards how common it is.
_OWN_WEIGHT = 0.1
# A table with no rows could claim any width at no cost in the file, and each unit of a text gets a row that wide.
MAX_DIMENSIONS = 1024


class Entries(NamedTuple):
    """What a lexicon says of each stem of a reading."""

    rows: NDArray[np.int32]  # -1 where the lexicon lacks it
    probabilities: NDArray[np.float32]
    rarity: NDArray[np.float32]  # like an inverse document frequency, from 1 to about 10
    unknown_share: float  # of the reading's content words, not of its stems


class Lexicon:
    """Stems of one language, their ``probabilities`` (n,) and their ``vectors`` (n, n_dimensions), of length 127."""

    def __init__(
        self, language: str, stems: Sequence[str], probabilities: NDArray[np.float32], vectors: NDArray[np.int8]
    ) -> None:
        self.language, self.stems, self.probabilities, self.vectors = language, list(stems), probabilities, vectors
        self._rows = WordTable(self.stems)
        self._known = np.ascontiguousarray(probabilities, np.float32)

    def rows(self, stems: Sequence[str]) -> NDArray[np.int32]:
        """Return each stem's row, or -1."""
        return self._rows.find(list(stems))

    def entries(self, reading: Reading) -> Entries:
        """Look up a reading's stems. In another language, all are unknown."""
        return reading.cached(self._look_up)

    def _look_up(self, reading: Reading) -> Entries:
        rows = self._rows.look_up(reading.cached(stem_keys))
        if reading.language != self.language:
            rows[:] = -1
        (terms, _, counts), found = reading.content, np.empty((2, len(rows)), np.float32)
        probabilities, rarity, repeat_weight = found[0], found[1], _OWN_WEIGHT / (len(terms) + 500)
        n_unknown = units.weigh_stems(self._known, rows, counts, UNSEEN, repeat_weight, probabilities, rarity)
        return Entries(rows, probabilities, rarity, n_unknown / max(1, len(terms)))

    def _state(self) -> State:
        return {
            "language": self.language,
            "stems": self.stems,
            "probabilities": self.probabilities,
            "vectors": self.vectors,
        }

    @classmethod
    def _from_state(cls, state: State) -> Self:
        stems = stored_strings(state, "stems")
        probabilities = stored_array(state, "probabilities", np.float32, (len(stems),))
        if not ((probabilities >= 1e-20) & (probabilities <= 1)).all():
            raise ValueError("the lexicon's probabilities are out of range")
        vectors = stored_array(state, "vectors", np.int8, (len(stems), None))
        if vectors.shape[1] > MAX_DIMENSIONS:
            raise ValueError(f"the lexicon's vectors have more than {MAX_DIMENSIONS} dimensions")
        return cls(str(state["language"]), stems, probabilities, vectors)
