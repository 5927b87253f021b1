"""The kernels under the default method, each through its clue, on a text of one stretch."""

import numpy as np

import fhmm
from benchmarks import data
from fhmm._decoding.decoder import decode
from fhmm._segmenter.clues import SELF_CONTAINED, shared_clues
from fhmm._segmenter.maxent import feature_names
from fhmm.evidence._compiled import gather


def _text() -> str:
    return data.long_text(2_000 if data.SMALL else 20_000)


class Clue:
    params = (["cohesion", "similarity", "topics", "wording", "structure", "style", "position"],)
    param_names = ("clue",)

    def setup(self, name: str) -> None:
        model = fhmm.load()._current()
        self.clue = shared_clues(model).get(name) or SELF_CONTAINED[name]()
        self.reading = model.read(fhmm.Document(_text()))

    def time_features(self, name: str) -> None:
        self.clue.features(self.reading._with())  # a copy, which has kept no result

    def peakmem_features(self, name: str) -> None:
        self.clue.features(self.reading)


class Stages:
    def setup(self) -> None:
        self.model, self.document = fhmm.load()._current(), fhmm.Document(_text())
        maxent, reading = self.model.required_maxent(), self.model.read(self.document)
        self.network, self.n_words = maxent.network, len(reading.forms)
        self.features = gather(maxent.clues, reading).take(self.network.columns(feature_names(maxent.clues)), axis=1)
        self.clues, self.reading = maxent.clues, reading
        self.probabilities = np.tile(maxent.probabilities(reading), 10)

    def time_read(self) -> None:
        self.model.read(self.document)

    def time_gather(self) -> None:
        gather(self.clues, self.reading._with())

    def time_sentence_chain(self) -> None:
        self.model.topics.at_gaps(self.reading._with())

    def time_network(self) -> None:
        self.network.log_odds(self.features, self.n_words)

    def time_decode(self) -> None:
        decode(self.probabilities)

    def time_decode_with_a_count(self) -> None:
        decode(self.probabilities, n_segments=50)

    def time_stream(self) -> None:
        list(fhmm.load().stream(self.document.text))
