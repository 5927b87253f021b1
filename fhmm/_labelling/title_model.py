"""What titles are chosen by: a lexicon of English, and two small networks. It is independent of a segmenter's model."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm import _archive
from fhmm._labelling.word_classes import MAY_BE_NAME, Joint, WordClass, stand_in
from fhmm._reading.word_table import fingerprints

BUNDLED_PATH = Path(__file__).parents[1] / "_bundled" / "titles.fhmm"
KIND, VERSION = "title model", 1


def word_keys(words: list[str]) -> NDArray[np.uint32]:
    """Return the numbers by which the lexicon knows these folded words."""
    return (fingerprints(words) >> np.uint64(32)).astype(np.uint32)


@dataclass(frozen=True, eq=False)
class TitleLexicon:
    """Facts about English words, and the costs of the tagger's steps from one part of speech to the next."""

    keys: NDArray[np.uint32]  # (n_words,) ascending
    facts: NDArray[np.uint8]  # (n_words, MAY_BE_NAME): the columns that do not depend on the letter case
    step_costs: NDArray[np.uint8]  # (n_joints, n_classes, n_classes)

    def rows(self, words: list[str]) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Return each folded word's row of ``facts``, and whether that is its own and not a stand-in's."""
        keys = word_keys(words)
        rows = self.keys.searchsorted(keys)
        known = self.keys.take(rows, mode="clip") == keys
        if len(unknown := np.flatnonzero(~known)):
            rows[unknown] = self.keys.searchsorted(word_keys([stand_in(words[place]) for place in unknown.tolist()]))
        return rows, known


class Network(NamedTuple):
    """One hidden layer of rectified units, and outputs that are probabilities."""

    hidden_weights: NDArray[np.float32]  # (n_features, n_units)
    hidden_biases: NDArray[np.float32]
    output_weights: NDArray[np.float32]  # (n_units, n_outputs)
    output_biases: NDArray[np.float32]

    def __call__(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        hidden = features @ self.hidden_weights
        hidden += self.hidden_biases
        log_odds = np.maximum(hidden, 0, out=hidden) @ self.output_weights + self.output_biases
        return 1 / (1 + np.exp(-log_odds.clip(-20, 20)))


@dataclass(frozen=True, eq=False)
class TitleModel:
    """Nothing in it changes, so threads may share one."""

    lexicon: TitleLexicon
    words: Network  # the chance that the author's heading holds a word
    phrases: Network  # the share of a phrase's words that it holds, and the chance that it holds the phrase as it is

    def save(self, path: _archive.PathLike) -> None:
        """Write the file, uncompressed so that it opens at once."""
        state = {"lexicon": vars(self.lexicon), "words": self.words._asdict(), "phrases": self.phrases._asdict()}
        _archive.save(path, KIND, VERSION, state, compress=False)


@cache
def bundled() -> TitleModel:
    """Return the model that comes with the package."""
    with _archive.opened(BUNDLED_PATH, KIND, VERSION) as state:
        stored, n_classes = state["lexicon"], len(WordClass)
        keys = _archive.stored_array(stored, "keys", np.uint32, (None,))
        lexicon = TitleLexicon(
            keys,
            _archive.stored_array(stored, "facts", np.uint8, (len(keys), MAY_BE_NAME)),
            _archive.stored_array(stored, "step_costs", np.uint8, (len(Joint), n_classes, n_classes)),
        )
        return TitleModel(lexicon, Network(**state["words"]), Network(**state["phrases"]))
