"""A hidden Markov model of parts of speech, learned by Baum-Welch from a dictionary and text without tags."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._labelling.word_classes import Joint, WordClass

N_CLASSES = len(WordClass)
_CHAIN = 50  # words; the text is chopped into chains that run side by side
_BATCH = 2000  # chains
# The dictionary's shares stay fixed at first. Later they count as this many uses, since unchecked Baum-Welch drifts.
_FIXED_ITERATIONS, _FREE_ITERATIONS, _PRIOR_USES = 3, 2, 30


class Tagger(NamedTuple):
    shares: NDArray[np.float64]  # (n_words, N_CHOICES): P(class | word)
    emissions: NDArray[np.float64]  # the same over P(class)
    steps: NDArray[np.float64]  # (n_joints, N_CLASSES, N_CLASSES): P(joint, class | the class before)


def train_tagger(
    words: NDArray[np.intp], joints: NDArray[np.uint8], classes: NDArray[np.intp], prior: NDArray[np.float64]
) -> Tagger:
    """``words`` and ``joints`` are the text. ``classes`` and ``prior`` (n_words, N_CHOICES) are the dictionary."""
    size = len(words) // _CHAIN * _CHAIN
    words, joints = words[:size].reshape(-1, _CHAIN), joints[:size].reshape(-1, _CHAIN).astype(np.intp)
    counts = np.bincount(words.ravel(), minlength=len(prior))[:, None]

    def emissions_of(shares: NDArray[np.float64]) -> NDArray[np.float64]:
        totals = np.bincount(classes.ravel(), (shares * counts).ravel(), N_CLASSES) + 1
        return shares / (totals / totals.sum())[classes]

    # The first steps are those between words that are all but sure of their class.
    likeliest, sure = classes[words, 0], prior[words, 0] > 0.8
    cells = (joints[:, 1:] * N_CLASSES + likeliest[:, :-1]) * N_CLASSES + likeliest[:, 1:]
    steps = _as_steps(np.bincount(cells[sure[:, 1:] & sure[:, :-1]], minlength=len(Joint) * N_CLASSES**2))
    shares = prior
    for iteration in range(_FIXED_ITERATIONS + _FREE_ITERATIONS):
        emissions, step_counts, uses = emissions_of(shares), 0.0, 0.0
        for first in range(0, len(words), _BATCH):
            batch = slice(first, first + _BATCH)
            more_steps, more_uses = _expected_counts(words[batch].T, joints[batch].T, classes, emissions, steps)
            step_counts, uses = step_counts + more_steps, uses + more_uses
        steps = _as_steps(step_counts)
        if iteration >= _FIXED_ITERATIONS:
            shares = (uses + _PRIOR_USES * prior) / (counts + _PRIOR_USES)
    return Tagger(shares, emissions_of(shares), steps)


def _as_steps(counts: NDArray) -> NDArray[np.float64]:
    counts = counts.reshape(len(Joint), N_CLASSES, N_CLASSES) + 0.1
    return counts / counts.sum(axis=(0, 2), keepdims=True)


def _expected_counts(
    words: NDArray[np.intp], joints: NDArray[np.intp], classes: NDArray[np.intp], emissions: NDArray, steps: NDArray
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Run forward-backward on ``(_CHAIN, n_chains)`` words. Return the counts of steps, and of each word's classes."""
    choices, emitted = classes[words], emissions[words]
    cells = (joints[1:, :, None, None] * N_CLASSES + choices[:-1, :, :, None]) * N_CLASSES + choices[1:, :, None, :]
    weights = steps.take(cells) * emitted[1:, :, None, :]
    forward, backward = emitted.copy(), np.ones_like(emitted)
    for place in range(1, _CHAIN):
        forward[place] = _normalised(np.einsum("ci,cij->cj", forward[place - 1], weights[place - 1]))
        backward[-place - 1] = _normalised(np.einsum("cij,cj->ci", weights[-place], backward[-place]))
    weights *= forward[:-1, :, :, None] * backward[1:, :, None, :]
    weights /= np.einsum("pcij->pc", weights)[:, :, None, None]
    posterior = _normalised(forward * backward).reshape(words.size, -1)
    uses = np.column_stack([np.bincount(words.ravel(), column, len(classes)) for column in posterior.T])
    return np.bincount(cells.ravel(), weights.ravel(), steps.size), uses


def _normalised(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return values / np.einsum("...i->...", values)[..., None]
