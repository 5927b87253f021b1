"""The maximum-entropy model: clues in, the probability of a boundary out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fhmm._decoding.decoder import rescaled
from fhmm._maxent.logistic import fit_binary, sigmoid
from fhmm._maxent.network import Network, Scale
from fhmm._progress import report
from fhmm._reading.reading import Example, Reading
from fhmm.evidence._base import Evidence
from fhmm.evidence._compiled import gather

NETWORK = "bundled"
# The Gaussian prior's precision, for features scaled to unit variance. Beside the network, which has already weighed
# most of them, a feature must show more before it moves the result.
_PENALTY, _PENALTY_BESIDE_NETWORK = 3.0, 30.0
_LEAST_SCALE = 1.0


def feature_names(clues: Sequence[Evidence]) -> list[str]:
    """Return a name such as ``structure: pause`` for each column of ``gather``."""
    return [f"{clue.name}: {feature}" for clue in clues for feature in clue.feature_names]


@dataclass(frozen=True, eq=False)
class MaxEnt:
    """The log-odds are linear in the clues' features and, if there is a network, in its output."""

    clues: tuple[Evidence, ...]
    network: Network | None
    weights: NDArray[np.float64]  # (n_features,)
    network_weight: float
    intercept: float
    # Files of the first release do. Other models never see a heading, and the pipeline adds what headings say.
    weighs_headings: bool = False
    _columns: NDArray[np.int64] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_columns", self.network and self.network.columns(feature_names(self.clues)))

    def probabilities(self, reading: Reading, scale: Scale | None = None) -> NDArray[np.float64]:
        """Return (n_gaps,), for a reading with at least one gap.

        A ``scale`` changes which gaps the network prefers, but not how many boundaries it expects.
        """
        features = gather(self.clues, reading)
        columns, weights = self._weighed
        log_odds = features.take(columns, axis=1).dot(weights) + self.intercept
        if self.network is None:
            return sigmoid(log_odds)
        verdicts = self.network.log_odds(features, len(reading.forms), scale, self._columns)
        own, *at_scale = (sigmoid(log_odds + self.network_weight * verdict) for verdict in verdicts)
        return rescaled(at_scale[0], own.sum()) if at_scale else own

    @cached_property
    def _weighed(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """The features that have a weight, and those weights. Beside a network there are few."""
        return np.flatnonzero(self.weights), self.weights[self.weights != 0]

    def named_weights(self) -> dict[str, float]:
        named = {"intercept": self.intercept} | ({} if self.network is None else {NETWORK: self.network_weight})
        for name, weight in zip(feature_names(self.clues), self.weights.tolist(), strict=True):
            named[name] = named.get(name, 0.0) + weight
        return named


def train(clues: Sequence[Evidence], network: Network | None, examples: Sequence[Example]) -> MaxEnt:
    """Weigh the clues. With a network, the prior is centred on trusting it alone, so a few labels do no harm."""
    columns = np.empty(0, np.int64) if network is None else network.columns(feature_names(clues))
    blocks = []
    for reading, _ in examples:
        features = gather(clues, reading)
        verdict = network.log_odds(features[:, columns], len(reading.forms))[0] if network else np.zeros(len(features))
        blocks.append(np.column_stack([features, verdict.astype(np.float32)]))
        report("Gathering evidence", len(blocks), len(examples))
    table = np.concatenate(blocks)
    verdicts, means = table[:, -1].astype(float), table.mean(0, dtype=float)
    # A rare 0/1 feature stays as it is: scaled to unit variance, it would escape the prior.
    scales = np.where(((table == 0) | (table == 1)).all(0), 0.5, np.maximum(table.std(0, dtype=float), 1e-6))
    # Some of the network's inputs hardly vary over a few texts, and would get weights that run wild on the next one.
    scales[columns] = np.maximum(scales[columns], _LEAST_SCALE)
    table -= means
    table /= scales
    labels = np.concatenate([labels for _, labels in examples])
    penalty = _PENALTY if network is None else _PENALTY_BESIDE_NETWORK
    fitted = fit_binary(table, labels, penalty=penalty, offset=verdicts)
    weights = fitted.weights / scales
    return MaxEnt(
        tuple(clues), network, weights[:-1], 1 + float(weights[-1]), float(fitted.intercept - means @ weights)
    )
