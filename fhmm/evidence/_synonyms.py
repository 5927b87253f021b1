"""Words after a gap that have a synonym before it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike, stored_array, stored_strings
from fhmm._kernels import clues, links
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, stem_keys
from fhmm._word_models.wordnet import read_index
from fhmm.evidence._compiled import REPEAT_NAMES, REPEAT_WINDOWS, CompiledClue

if TYPE_CHECKING:
    from fhmm._text.analyzer import Analyzer

# Rarer senses link words by accident: "plant" and "set" are synonyms in one of them.
_MAX_SENSES = 3


class Synonyms(CompiledClue):
    """A writer who stays on a topic varies the words for it. English only.

    Term ``terms[i]`` has the senses ``senses[starts[i]:starts[i + 1]]``. Terms with a common sense are synonyms.
    """

    name = "synonyms"
    feature_names = REPEAT_NAMES

    def __init__(self, terms: Sequence[str], starts: NDArray[np.int32], senses: NDArray[np.int32]) -> None:
        if len(starts) != len(terms) + 1 or starts[0] != 0 or starts[-1] != len(senses):
            raise ValueError("the synonym table does not match its terms")
        if (starts[1:] < starts[:-1]).any() or ((senses < 0) | (senses >= len(senses))).any():
            raise ValueError("the synonym table points outside itself")
        self._terms, self._starts, self._senses = list(terms), starts, senses
        self._rows = WordTable(self._terms)
        self._n_senses = int(senses.max(initial=-1)) + 1

    @classmethod
    def from_wordnet(cls, folder: PathLike, analyzer: "Analyzer") -> Self:
        """Read each word's commonest senses from a WordNet folder, under the terms that the analyzer gives."""
        entries = list(read_index(folder))
        attested = {entry.word for entry in entries if entry.n_attested}
        members = defaultdict(set)
        for entry, term in zip(entries, analyzer.analyse([entry.word for entry in entries])[1], strict=True):
            if term is not None and len(term) > 2:  # shorter ones are symbols and initials
                n_senses = entry.n_attested if entry.word in attested else 1
                for sense in entry.senses[: min(n_senses, _MAX_SENSES)]:
                    members[sense].add(term)
        senses_of = defaultdict(list)
        for number, group in enumerate(sorted({tuple(sorted(group)) for group in members.values() if len(group) > 1})):
            for term in group:
                senses_of[term].append(number)
        terms = sorted(senses_of)
        starts = np.cumsum([0, *(len(senses_of[term]) for term in terms)], dtype=np.int32)
        return cls(terms, starts, np.array([sense for term in terms for sense in senses_of[term]], dtype=np.int32))

    def task(self, reading: Reading) -> clues.Task | None:
        if reading.language != "en":
            return None
        earlier, last = np.full(len(reading.terms), -1, np.int32), np.full((self._n_senses, 2), -1, np.int32)
        rows = self._rows.look_up(reading.cached(stem_keys))
        links.link_synonyms(reading.terms, rows, self._starts, self._senses, last, earlier)
        return clues.Crossings(earlier, REPEAT_WINDOWS)

    def get_state(self) -> dict[str, Any]:
        return {"terms": self._terms, "starts": self._starts, "senses": self._senses}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        starts, senses = (stored_array(state, name, np.int32, (None,)) for name in ("starts", "senses"))
        return cls(stored_strings(state, "terms"), starts, senses)
