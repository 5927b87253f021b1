"""Section 2.1: GaP and one posterior pass, against Baum-Welch."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import fhmm
from evaluation.reproduction.report import UNTESTED, Finding, Section, by_runs, spread, table

#: The paper says that both methods take a similar number of iterations, from 10 to 50.
EQUAL_WORK = "30 iterations each"
STOPPING_RULES = {EQUAL_WORK: (30, 0.0), "Until the objective changes by under 0.01%": (500, 1e-4)}
#: "About an order of magnitude" is read as at least half of ten.
LEAST_RATIO = 5


class Cost(NamedTuple):
    """Each route from a corpus to the topic mixtures of its words."""

    gap_seconds: float
    baum_welch_seconds: float
    gap_iterations: int
    baum_welch_iterations: int


def _cost(corpus: fhmm.Corpus, n_topics: int, seed: int, max_iter: int, tol: float) -> Cost:
    options = {"max_iter": max_iter, "tol": tol, "random_state": seed}
    began = time.process_time()
    gap = fhmm.GaP(n_topics, **options).fit(corpus)
    fhmm.ForgetfulHMM(init=gap, max_iter=0).fit(corpus).predict_proba(corpus)
    between = time.process_time()
    hmm = fhmm.ForgetfulHMM(n_topics, init="random", **options).fit(corpus)
    hmm.predict_proba(corpus)
    return Cost(between - began, time.process_time() - between, gap.n_iter_, hmm.n_iter_)


def measure(corpus: fhmm.Corpus, n_topics: int, seeds: Sequence[int]) -> dict[str, list[Cost]]:
    """Time the two routes in turn, in CPU seconds on one thread."""
    return {name: [_cost(corpus, n_topics, seed, *rule) for seed in seeds] for name, rule in STOPPING_RULES.items()}


def judge(costs: dict[str, list[Cost]], corpus: fhmm.Corpus) -> Section:
    """The check is for equal numbers of iterations, which is the paper's premise."""
    rows, ratios = [], {}
    for name, runs in costs.items():
        gap_seconds, baum_welch_seconds, *iterations = np.transpose(runs)
        ratios[name] = baum_welch_seconds / gap_seconds
        rows.append([name, *(f"{counts.mean():.0f}" for counts in iterations), spread(ratios[name], 1)])
    counts = corpus.counts()
    text = table(["Stopping rule", "GaP iterations", "Baum-Welch iterations", "Baum-Welch's time over GaP's"], rows)
    text += f"\n\nThe training stories have {counts.sum() / counts.nnz:.1f} tokens for each non-zero count."
    equal = ratios[EQUAL_WORK]
    check = by_runs(
        f"Ours: at least {LEAST_RATIO} times on Reuters' short stories",
        f"{spread(equal, 1)} times",
        equal >= LEAST_RATIO,
    )
    claim = "After a run on TREC: GaP and one posterior pass are about ten times cheaper than Baum-Welch"
    return Section(text, [Finding(claim, [check], UNTESTED)])
