"""Sections 2.1 and 2.2: how well each model's document mixtures recover the classes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation.reproduction.protocol import Split
from evaluation.reproduction.report import Check, Finding, Section, spread, table
from evaluation.reproduction.statistics import Difference, agreement, difference

#: How far below GaP's a mean score may be, and still count as being as good.
MARGIN = 0.02
# The upper end of the paper's typical 10 to 50.
_BAUM_WELCH_ITERATIONS = 50

GAP, NMF = "GaP", "NMF, tf-idf"
FROM_GAP, BAUM_WELCH = "HMM from GaP, no Baum-Welch", "HMM by Baum-Welch from a random start"

#: For each model, accuracy and NMI in each run: (2, n_seeds).
Scores = dict[str, NDArray[np.float64]]


def _fitted(corpus: fhmm.Corpus, n_topics: int, seed: int) -> dict[str, fhmm.GaP | fhmm.NMF | fhmm.ForgetfulHMM]:
    gap = fhmm.GaP(n_topics, random_state=seed).fit(corpus)
    others = {
        "GaP without the prior": fhmm.GaP(n_topics, prior=False),
        NMF: fhmm.NMF(n_topics, weighting="tfidf"),
        "NMF, tf-idf and normalised cut": fhmm.NMF(n_topics, weighting="tfidf-ncut"),
        FROM_GAP: fhmm.ForgetfulHMM(init=gap, max_iter=0),
        "HMM from GaP, then Baum-Welch": fhmm.ForgetfulHMM(init=gap, max_iter=_BAUM_WELCH_ITERATIONS),
        BAUM_WELCH: fhmm.ForgetfulHMM(n_topics, init="random", max_iter=_BAUM_WELCH_ITERATIONS),
    }
    return {GAP: gap} | {name: model.set_params(random_state=seed).fit(corpus) for name, model in others.items()}


def measure(split: Split, seeds: Sequence[int]) -> Scores:
    """Fit as many topics as there are classes, and put each story in its heaviest topic."""
    runs = [
        {
            name: agreement(split.classes, model.transform(split.train).argmax(axis=1))
            for name, model in _fitted(split.train, int(split.classes.max()) + 1, seed).items()
        }
        for seed in seeds
    ]
    return {name: np.transpose([run[name] for run in runs]) for name in runs[0]}


def judge(scores: Scores) -> Section:
    """Compare the HMM and NMF with GaP, on both measures."""

    def gains(name: str) -> tuple[str, list[Difference]]:
        both = [difference(own, gap) for own, gap in zip(scores[name], scores[GAP], strict=True)]
        return f"accuracy {both[0].describe(3)}, NMI {both[1].describe(3)}", both

    findings = []
    for name, claim in (
        (FROM_GAP, "The HMM's document mixtures are extremely close to GaP's"),
        (BAUM_WELCH, "Trained by Baum-Welch, it clusters Reuters indistinguishably from GaP"),
    ):
        measured, both = gains(name)
        holds = all(gain.value >= -MARGIN for gain in both)
        findings.append(
            Finding(claim, [Check(f"Ours: neither clustering score is over {MARGIN} lower", measured, holds)])
        )
    measured, both = gains(NMF)
    check = Check("Ours: both intervals lie above zero", measured, all(gain.low > 0 for gain in both))
    findings.append(Finding("NMF clusters Reuters better than GaP", [check]))
    rows = [[name, *(spread(values, 3) for values in own)] for name, own in scores.items()]
    return Section(table(["Model", "Accuracy", "NMI"], rows), findings)
