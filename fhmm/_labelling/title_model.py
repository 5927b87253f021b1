"""What titles are chosen by: a lexicon of English, and two small networks. It is independent of a segmenter's model."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm import _archive
from fhmm._kernels import title_phrases, title_ranker, title_words
from fhmm._labelling.word_classes import MAY_BE_NAME, Joint, WordClass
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
        """Return each folded word's row of ``facts``, and whether the lexicon has it. If not, the row is another's."""
        keys = word_keys(words)
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return rows, self.keys.take(rows) == keys


class Network(NamedTuple):
    """One hidden layer of rectified units, and outputs that are probabilities."""

    hidden_weights: NDArray[np.float32]  # (n_features, N_UNITS)
    hidden_biases: NDArray[np.float32]
    output_weights: NDArray[np.float32]  # (N_UNITS, n_outputs)
    output_biases: NDArray[np.float32]

    def __call__(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        out = np.empty((len(features), len(self.output_biases)), np.float32)
        by_output = np.ascontiguousarray(self.output_weights.T)
        title_ranker.predict(features, self.hidden_weights, self.hidden_biases, by_output, self.output_biases, out)
        return out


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
        words = _stored_network(state["words"], title_words.N_FEATURES, 1)
        return TitleModel(lexicon, words, _stored_network(state["phrases"], title_phrases.N_FEATURES, 2))


def _stored_network(state: _archive.State, n_features: int, n_outputs: int) -> Network:
    n_units = title_ranker.N_UNITS
    shapes = zip(Network._fields, [(n_features, n_units), (n_units,), (n_units, n_outputs), (n_outputs,)], strict=True)
    return Network(*(_archive.stored_array(state, name, np.float32, shape) for name, shape in shapes))
