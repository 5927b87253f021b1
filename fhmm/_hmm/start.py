"""The parameters from which Baum-Welch starts, or which stand in for it."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike
from fhmm._arrays import Doubles, Floats
from fhmm._corpus.corpus import Corpus
from fhmm._hmm.baum_welch import EMISSION_FLOOR, MOVE_FLOOR, scaled_exits
from fhmm._hmm.chain import Parameters
from fhmm._hmm.settings import Settings

# In words; the paper suggests 10 to 100. It also offers GaP's scales, but those come out several times too large.
USUAL_PASSAGE_LENGTH = 50.0
# A factor model's zeros would stay zero under EM, so this much of the corpus's word distribution is mixed in.
_SMOOTHING = 1e-6
_COUNTED_AT_ONCE = 1 << 20
_SEED_LENGTH = 32
_MOST_PASSAGES = 2000

# Emissions (n_topics, n_words), and each topic's share of the words.
Topics = tuple[NDArray[Any], NDArray[Any]]


def word_distribution(corpus: Corpus) -> Doubles:
    """Return how common each word is, by the vocabulary's counts if it has any. None has probability 0."""
    counts = corpus.vocabulary.counts.astype(float)
    if not counts.any():
        for start in range(0, corpus.n_tokens, _COUNTED_AT_ONCE):
            counts += np.bincount(corpus.ids[start : start + _COUNTED_AT_ONCE] + 2, minlength=len(counts) + 2)[2:]
    counts[counts == 0] = 0.5
    return counts / counts.sum()


def random_topics(n_topics: int, corpus: Corpus, background: Doubles, random: np.random.Generator) -> Topics:
    """Return topics that lean towards passages of the corpus, drawn at random and picked to differ."""
    starts = random.integers(corpus.n_tokens, size=min(100 + 10 * n_topics, _MOST_PASSAGES))
    places = (starts[:, None] + np.arange(_SEED_LENGTH)) % corpus.n_tokens
    passages = np.maximum(corpus.ids[places], -1).astype(np.intp)  # -1 picks the spare last entry of a table
    n_words = np.count_nonzero(passages >= 0, axis=1)
    topics = random.random((len(background), n_topics), np.float32)
    topics += 0.5
    topics *= background.astype(np.float32)[:, None]
    taken = np.zeros(len(background) + 1, bool)
    nearest = np.where(n_words < np.median(n_words), 1.0, 0.0)
    for topic in range(n_topics):
        passage = passages[np.argmin(nearest)]
        words = passage[passage >= 0]
        np.add.at(topics[:, topic], words, 1 / max(len(words), 1))
        taken[words] = True
        nearest = np.maximum(nearest, np.count_nonzero(taken[passages], axis=1) / np.maximum(n_words, 1))
        taken[words] = False
    return topics.T, np.ones(n_topics)


def fitted_factors(kind: str, corpus: Corpus, checkpoint: PathLike | None, client: Any, **options: Any) -> Any:
    """Return a GaP or an NMF, fitted to the corpus."""
    from fhmm._factor.gap import GaP
    from fhmm._factor.nmf import NMF

    model = GaP(**options) if kind == "gap" else NMF(weighting="tfidf", **options)
    return model.fit(corpus, checkpoint=factors_checkpoint(checkpoint, kind), client=client)


def factors_checkpoint(checkpoint: PathLike | None, kind: str) -> str | None:
    """Return the path of a GaP's or an NMF's checkpoint, which lies beside the HMM's."""
    return None if checkpoint is None else f"{os.fspath(checkpoint)}.{kind}"


def in_place_of_scales(corpus: Corpus) -> float:
    """Return the passage length for a GaP's topics: the usual one, or that of the mean document with words."""
    return min(USUAL_PASSAGE_LENGTH, corpus.n_tokens / int(np.count_nonzero(np.diff(corpus.offsets))))


def moves(shares: NDArray[Any], lengths: float | Doubles) -> tuple[Doubles, Doubles]:
    """Return entry and exit probabilities: a topic is entered often enough to keep its share of the words."""
    exit_prob = np.clip(1 / np.maximum(np.full(len(shares), lengths, float), 1), MOVE_FLOOR, 1)
    entries = shares * exit_prob
    entries = np.maximum(entries / entries.sum(), MOVE_FLOOR)
    return entries / entries.sum(), exit_prob


def from_topics(found: Topics, background: Doubles, settings: Settings, length: float) -> Parameters:
    """Give a topic model passages of this length, unless the settings have one."""
    emission, shares = found
    if emission.shape[1] != len(background):
        raise ValueError(
            f"init was fitted on {emission.shape[1]:,} words, but the corpus's vocabulary has {len(background):,}. "
            "Fit it on this corpus's counts()."
        )
    entry_prob, exit_prob = moves(shares, settings.passage_length or length)
    topics = np.array(emission.T, np.float32, order="C")
    topics *= (1 - _SMOOTHING) / topics.sum(axis=0, dtype=float).astype(np.float32)
    topics += (_SMOOTHING * background).astype(np.float32)[:, None]
    exits = scaled_exits(exit_prob, settings.first_gap_factors)
    return Parameters(topics, background, settings.background_weight, entry_prob, exit_prob, exits)


def from_model(parameters: Parameters, background: Doubles, settings: Settings) -> Parameters:
    """Go on from another HMM's topics, entries and exits, under these settings."""
    exit_prob, exits = parameters.exit_prob, parameters.gap_exit_prob
    if settings.passage_length is not None:
        exit_prob = np.full_like(exit_prob, 1 / settings.passage_length)
    if settings.passage_length is not None or settings.rules.gap_factors is not None:
        exits = scaled_exits(exit_prob, settings.first_gap_factors)
    return replace(
        parameters,
        topics=trainable(parameters.topics),
        background=background,
        background_weight=settings.background_weight,
        exit_prob=exit_prob,
        gap_exit_prob=exits,
    )


def trainable(topics: NDArray[Any]) -> Floats:
    """Return the topics as the M-step takes them. Nothing changes parameters in place, so models may share them."""
    floor = np.float32(EMISSION_FLOOR / len(topics))
    if topics.dtype == np.float32 and topics.min() >= floor:
        return topics
    return np.maximum(topics, floor, dtype=np.float32)
