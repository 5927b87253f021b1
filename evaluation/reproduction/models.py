"""The paper's topic models, and the HMM that it builds from them."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fhmm

KINDS = ("NMF", "GaP")
TOPIC_COUNTS = (30, 50, 75)
GAP_FACTORS = (1, 2, 4)


class Run(NamedTuple):
    """One fit."""

    kind: str
    n_topics: int
    seed: int


Models = dict[Run, fhmm.NMF | fhmm.GaP]


def fit(run: Run, corpus: fhmm.Corpus) -> fhmm.NMF | fhmm.GaP:
    """Fit Euclidean NMF to tf-idf weights, or GaP without its prior, as the paper does on Reuters."""
    if run.kind == "NMF":
        return fhmm.NMF(run.n_topics, weighting="tfidf", random_state=run.seed).fit(corpus)
    return fhmm.GaP(run.n_topics, prior=False, random_state=run.seed).fit(corpus)


def topics_of(model: fhmm.NMF | fhmm.GaP, corpus: fhmm.Corpus) -> fhmm.ForgetfulHMM:
    """Return the HMM that takes its emissions from a factor model, with no Baum-Welch."""
    return fhmm.ForgetfulHMM(init=model, max_iter=0).fit(corpus)


def paper_hmm(topics: fhmm.ForgetfulHMM, exit_prob: float, background_weight: float = 0.0) -> fhmm.ForgetfulHMM:
    """Give these topics the transitions of section 3: all entered equally often, and left with one probability."""
    n_topics, counts = len(topics.entry_prob_), topics.vocabulary_.counts
    return fhmm.ForgetfulHMM.from_parameters(
        emission=topics.emission_,
        entry_prob=np.full(n_topics, 1 / n_topics),
        exit_prob=np.full(n_topics, exit_prob),
        vocabulary=topics.vocabulary_,
        gap_factors=GAP_FACTORS,
        background_weight=background_weight,
        background=counts / counts.sum(),
    )


class Segments(NamedTuple):
    """The segments of a corpus, in order."""

    starts: NDArray[np.intp]
    lengths: NDArray[np.intp]
    topics: NDArray[np.intp]


def segments(hmm: fhmm.ForgetfulHMM, corpus: fhmm.Corpus) -> Segments:
    """Cut by the rule of section 2.4: wherever the likeliest topic changes. No segment spans two stories."""
    likeliest = hmm.predict_proba(corpus).argmax(axis=1)
    starts = np.union1d(np.flatnonzero(np.diff(likeliest)) + 1, corpus.offsets)
    return Segments(starts[:-1], np.diff(starts), likeliest[starts[:-1]])
