"""Fit the context network and the wording tables together, by Adam on the logistic loss."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from fhmm._maxent.context import ContextNetwork

Parameters = dict[str, np.ndarray]
FLOAT = np.float32


@dataclass(frozen=True)
class Settings:
    width: int = 48
    n_layers: int = 6
    wording_width: int = 8
    epochs: int = 4
    batch_gaps: int = 1500
    rate: float = 5e-3
    decay: float = 0.2
    wording_decay: float = 2.5
    dropout: float = 0.2
    wording_dropout: float = 0.3  # of whole texts, so that the other clues must work alone


@dataclass(frozen=True)
class Case:
    """One text, ready to learn from."""

    features: np.ndarray  # (n_gaps, n_features), the relative columns included
    wording: sparse.csr_array  # (n_gaps + 1, n_rows): what each unit takes from each row of the wording tables
    labels: np.ndarray  # (n_gaps,)
    weight: float  # of each gap


class Batch:
    """Some texts laid end to end."""

    def __init__(self, cases: list[Case], centre: np.ndarray, scale: np.ndarray) -> None:
        self.lengths = np.array([len(case.labels) for case in cases])
        self.firsts = self.lengths.cumsum() - self.lengths
        self.text = np.repeat(np.arange(len(cases)), self.lengths)
        self.features = (np.concatenate([case.features for case in cases], dtype=FLOAT) - centre) / scale
        self.wording = sparse.vstack([case.wording for case in cases], format="csr")
        self.unit_before = np.arange(len(self.text)) + self.text
        self.labels = np.concatenate([case.labels for case in cases], dtype=FLOAT)
        self.weights = np.array([case.weight for case in cases], FLOAT)[self.text]

    def same_text(self, distance: int) -> np.ndarray:
        return (self.text[distance:] == self.text[:-distance]).astype(FLOAT)[:, None]


def initial(n_features: int, n_rows: int, settings: Settings, rng: np.random.Generator) -> Parameters:
    width, depth = settings.width, settings.n_layers

    def normal(deviation: float, *shape: int) -> np.ndarray:
        return rng.normal(0, deviation, shape).astype(FLOAT)

    return {
        "table": normal(0.01, n_rows, settings.wording_width),
        "entry": normal(0.7 / np.sqrt(n_features), n_features, width),
        "worded": normal(0.15, 2 * settings.wording_width, width),
        "entry_bias": np.zeros(width, FLOAT),
        "layers": normal(0.3 / np.sqrt(width), depth, width, 3 * width),
        "pooled": normal(0.1 / np.sqrt(width), width, depth * width),
        "biases": np.zeros(depth * width, FLOAT),
        "output": normal(0.3 / np.sqrt(width), width),
        "output_bias": np.full(1, -3, FLOAT),
    }


def forward(
    parameters: Parameters, batch: Batch, keep_wording: np.ndarray | float = 1, keep_hidden: np.ndarray | float = 1
) -> tuple[np.ndarray, Callable[[np.ndarray], Parameters]]:
    """Return the log-odds, and a function from the loss's gradient at them to its gradient at the parameters."""
    width = len(parameters["output"])
    units = batch.wording @ parameters["table"]
    worded = np.concatenate([units[batch.unit_before], units[batch.unit_before + 1]], axis=1) * keep_wording
    first = np.maximum(
        batch.features @ parameters["entry"] + worded @ parameters["worded"] + parameters["entry_bias"], 0
    )
    first *= keep_hidden
    lengths = batch.lengths[:, None].astype(FLOAT)
    means = np.add.reduceat(first, batch.firsts) / lengths
    context = means @ parameters["pooled"] + parameters["biases"]
    hidden, changes, masks = [first], [], []
    for index, layer in enumerate(parameters["layers"]):
        distance = 1 << index
        own, earlier, later = (hidden[-1] @ layer[:, part * width : (part + 1) * width] for part in range(3))
        own += context[batch.text, index * width : (index + 1) * width]
        masks.append(batch.same_text(distance))
        own[distance:] += earlier[:-distance] * masks[-1]
        own[:-distance] += later[distance:] * masks[-1]
        changes.append(np.maximum(own, 0, out=own))
        hidden.append(hidden[-1] + own)

    def backward(slope: np.ndarray) -> Parameters:
        gradient = {"output": slope @ hidden[-1], "output_bias": slope.sum(keepdims=True)}
        gradient["layers"] = np.empty_like(parameters["layers"])
        at_hidden, at_context = slope[:, None] * parameters["output"], np.empty_like(context)
        for index in reversed(range(len(changes))):
            distance = 1 << index
            own = at_hidden * (changes[index] > 0)
            at_parts = np.zeros((len(own), 3 * width), own.dtype)
            at_parts[:, :width] = own
            np.multiply(own[distance:], masks[index], out=at_parts[:-distance, width : 2 * width])
            np.multiply(own[:-distance], masks[index], out=at_parts[distance:, 2 * width :])
            at_context[:, index * width : (index + 1) * width] = np.add.reduceat(own, batch.firsts)
            gradient["layers"][index] = hidden[index].T @ at_parts
            at_hidden += at_parts @ parameters["layers"][index].T
        gradient["pooled"], gradient["biases"] = means.T @ at_context, at_context.sum(0)
        at_hidden += (at_context @ parameters["pooled"].T / lengths)[batch.text]
        at_hidden *= (first > 0) * keep_hidden
        gradient["entry"], gradient["worded"] = batch.features.T @ at_hidden, worded.T @ at_hidden
        gradient["entry_bias"] = at_hidden.sum(0)
        before, after = np.hsplit(at_hidden @ parameters["worded"].T * keep_wording, 2)
        at_units = np.zeros_like(units)
        at_units[batch.unit_before] = before
        at_units[batch.unit_before + 1] += after
        gradient["table"] = batch.wording.T @ at_units
        return gradient

    return hidden[-1] @ parameters["output"] + parameters["output_bias"], backward


def fit(
    cases: list[Case], relative: np.ndarray, settings: Settings, rng: np.random.Generator
) -> tuple[ContextNetwork, np.ndarray]:
    """Return the network, whose last plain inputs are the wording's, and the stacked wording tables."""
    sample = np.concatenate([cases[index].features for index in rng.permutation(len(cases))[:2000]], dtype=FLOAT)
    centre, scale = sample.mean(0), np.maximum(sample.std(0), 0.1)
    parameters = initial(len(centre), cases[0].wording.shape[1], settings, rng)
    parameters["entry"][sample.std(0) < 0.03] = 0  # a feature that is hardly ever on must not keep a random weight
    momentum, energy = ({name: np.zeros_like(value) for name, value in parameters.items()} for _ in range(2))
    sizes = np.array([len(case.labels) for case in cases])
    n_batches = max(1, sizes.sum() // settings.batch_gaps)
    usual_weight = FLOAT(sum(case.weight * len(case.labels) for case in cases) / n_batches)
    n_steps, step = settings.epochs * n_batches, 0
    for _ in range(settings.epochs):
        for group in np.array_split(rng.permutation(len(cases)), n_batches):
            batch = Batch([cases[index] for index in group], centre, scale)
            keep_wording = (rng.random(len(group)) >= settings.wording_dropout).astype(FLOAT)[batch.text, None]
            keep_hidden = rng.random((len(batch.text), settings.width), FLOAT) >= settings.dropout
            log_odds, backward = forward(parameters, batch, keep_wording, keep_hidden / FLOAT(1 - settings.dropout))
            gradient = backward((expit(log_odds) - batch.labels) * batch.weights / usual_weight)
            step += 1
            rate = settings.rate * min(step / 100, 1 - step / n_steps)
            for name, value in parameters.items():
                momentum[name] += 0.1 * (gradient[name] - momentum[name])
                energy[name] += max(0.005, 1 / step) * (gradient[name] ** 2 - energy[name])
                if value.ndim > 1:
                    value *= FLOAT(1 - rate * (settings.wording_decay if name == "table" else settings.decay))
                # The floor keeps rare words from taking steps as long as common ones.
                value -= FLOAT(rate) * momentum[name] / (np.sqrt(energy[name]) + (1e-4 if name == "table" else 1e-5))
    return export(parameters, centre, scale, relative), parameters["table"]


def export(parameters: Parameters, centre: np.ndarray, scale: np.ndarray, relative: np.ndarray) -> ContextNetwork:
    """Fold the standardisation into the first layer, and put the wording's rows before the relative columns'."""
    entry = parameters["entry"] / scale[:, None]
    n_plain = len(entry) - len(relative)
    return ContextNetwork(
        relative=relative,
        entry=np.concatenate([entry[:n_plain], parameters["worded"], entry[n_plain:]]),
        entry_bias=parameters["entry_bias"] - centre @ entry,
        **{name: parameters[name] for name in ("layers", "pooled", "biases", "output", "output_bias")},
    )


def with_relative(features: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Append some columns again, in standard deviations from their mean over this text."""
    relative = features[:, columns]
    relative -= relative.sum(0) / len(features)
    relative /= np.sqrt(np.einsum("ij,ij->j", relative, relative) / len(features) + np.float32(1e-3))
    return np.concatenate([features, relative], axis=1)
