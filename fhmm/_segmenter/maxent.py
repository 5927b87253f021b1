"""The maximum-entropy model: clues in, the probability of a boundary out."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm._maxent.context import ContextNetwork
from fhmm._maxent.logistic import fit_binary, sigmoid
from fhmm._progress import report
from fhmm._reading.reading import Example, Reading
from fhmm.evidence._base import Evidence

NETWORK = "bundled"
# The Gaussian prior's precision, for features scaled to unit variance. Beside the network, which has already weighed
# most of them, a feature must show more before it moves the result.
_PENALTY, _PENALTY_BESIDE_NETWORK = 3.0, 30.0
_LEAST_SCALE = 1.0


def gather(clues: Sequence[Evidence], reading: Reading) -> NDArray[np.float32]:
    """Return (n_gaps, n_features): the clues' features side by side."""
    out = np.empty((len(reading.gaps), sum(len(clue.feature_names) for clue in clues)), np.float32)
    first = 0
    for clue in clues:
        features, wanted = np.asarray(clue.features(reading)), (len(out), len(clue.feature_names))
        if features.shape != wanted:
            raise ValueError(f"The clue {clue.name!r} gave features of shape {features.shape}, not {wanted}.")
        out[:, first : first + wanted[1]] = features
        first += wanted[1]
    if not np.isfinite(out).all():
        names = [clue.name for clue in clues for _ in clue.feature_names]
        raise ValueError(f"The clue {names[np.isfinite(out).all(0).argmin()]!r} gave a value that is not finite.")
    return out


@dataclass(frozen=True, eq=False)
class MaxEnt:
    """The log-odds are linear in the clues' features and, if there is a network over the first clues, in its output."""

    clues: tuple[Evidence, ...]
    network: ContextNetwork | None
    weights: NDArray[np.float64]  # (n_features,)
    network_weight: float
    intercept: float

    def probabilities(self, reading: Reading) -> NDArray[np.float64]:
        """Return (n_gaps,), for a reading with at least one gap."""
        features = gather(self.clues, reading)
        log_odds = features @ self.weights + self.intercept
        if self.network is not None:
            log_odds += self.network_weight * self.network.log_odds(features[:, : self.network.n_features])
        return sigmoid(log_odds)

    def named_weights(self) -> dict[str, float]:
        named = {"intercept": self.intercept} | ({} if self.network is None else {NETWORK: self.network_weight})
        names = (f"{clue.name}: {feature}" for clue in self.clues for feature in clue.feature_names)
        for name, weight in zip(names, self.weights.tolist(), strict=True):
            named[name] = named.get(name, 0.0) + weight
        return named


def train(clues: Sequence[Evidence], network: ContextNetwork | None, examples: Sequence[Example]) -> MaxEnt:
    """Weigh the clues. With a network, the prior is centred on trusting it alone, so a few labels do no harm."""
    blocks = []
    for reading, _ in examples:
        features = gather(clues, reading)
        verdict = np.zeros(len(features)) if network is None else network.log_odds(features[:, : network.n_features])
        blocks.append(np.column_stack([features, verdict.astype(np.float32)]))
        report("Gathering evidence", len(blocks), len(examples))
    table = np.concatenate(blocks)
    verdicts, means = table[:, -1].astype(float), table.mean(0, dtype=float)
    # A rare 0/1 feature stays as it is: scaled to unit variance, it would escape the prior.
    scales = np.where(((table == 0) | (table == 1)).all(0), 0.5, np.maximum(table.std(0, dtype=float), 1e-6))
    if network is not None:
        # Some features hardly vary over a few texts, and would get weights that run wild on the next one.
        scales[: network.n_features] = np.maximum(scales[: network.n_features], _LEAST_SCALE)
    table -= means
    table /= scales
    labels = np.concatenate([labels for _, labels in examples])
    penalty = _PENALTY if network is None else _PENALTY_BESIDE_NETWORK
    fitted = fit_binary(table, labels, penalty=penalty, offset=verdicts, tol=1e-5)
    weights = fitted.weights / scales
    return MaxEnt(
        tuple(clues), network, weights[:-1], 1 + float(weights[-1]), float(fitted.intercept - means @ weights)
    )
