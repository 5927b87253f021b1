"""Figure 4 and section 3.1: the lengths of the segments of the test stories."""

from itertools import product

import numpy as np

import fhmm
from evaluation.reproduction.models import KINDS, TOPIC_COUNTS, Run, Segments, paper_hmm, segments
from evaluation.reproduction.report import Section, by_runs, spread, table
from evaluation.reproduction.statistics import length_tail, one_mode_p_value

EXIT_PROBS = (0.01, 0.1, 0.3, 0.5)
#: The paper's best setting, at which the modes are counted.
BEST_EXIT_PROB = 0.1
LEAST_SEGMENTS = 10

#: For each run and a₀.
Found = dict[Run, dict[float, Segments]]


def measure(topics: dict[Run, fhmm.ForgetfulHMM], corpus: fhmm.Corpus, background_weight: float = 0.0) -> Found:
    """Segment the corpus with each run's topics, at each a₀."""
    return {
        run: {exit_prob: segments(paper_hmm(hmm, exit_prob, background_weight), corpus) for exit_prob in EXIT_PROBS}
        for run, hmm in topics.items()
    }


def judge(found: Found) -> Section:
    """Test the shape of the lengths, and how their decay depends on a₀."""
    tails = [[length_tail(by_exit[exit_prob].lengths) for exit_prob in EXIT_PROBS] for by_exit in found.values()]
    rates = np.array([[tail.rate for tail in row] for row in tails])
    distances = np.array([[tail.distance for tail in row] for row in tails])
    means = np.array([[by_exit[exit_prob].lengths.mean() for exit_prob in EXIT_PROBS] for by_exit in found.values()])
    rows = []
    for kind, n_topics in product(KINDS, TOPIC_COUNTS):
        own = [run[:2] == (kind, n_topics) for run in found]
        cells = [
            ", ".join(f"{value:.{digits}f}" for value in values[own].mean(axis=0))
            for values, digits in ((means, 1), (rates, 3), (distances, 2))
        ]
        rows.append([f"{kind} {n_topics}", *cells])

    ratios = rates[:, -1] / rates[:, 0]
    lower_rise, upper_rise = np.diff(rates[:, 1:]).T
    findings = [
        by_runs(
            "Segment lengths decay exponentially",
            f"distance {spread(distances)}",
            [tail.is_exponential for row in tails for tail in row],
        ),
        by_runs(
            "Segment lengths are robust to a₀",
            f"decay {spread(ratios, 1)} times as fast at 0.5 as at 0.01",
            ratios <= 2,
        ),
        by_runs(
            "They are more sensitive as a₀ grows",
            f"the rate rises {lower_rise.mean():.3f} from 0.1 to 0.3, and {upper_rise.mean():.3f} from 0.3 to 0.5",
            upper_rise > lower_rise,
        ),
    ]
    return Section(table(["Model", "Mean length in words", "Decay rate", "Distance from exponential"], rows), findings)


def count_modes(found: Segments, seed: int) -> tuple[int, int, int]:
    """Return how many topics have enough segments, how many fail the dip test, and how many after Bonferroni."""
    random = np.random.default_rng(seed)
    topics = np.flatnonzero(np.bincount(found.topics) >= LEAST_SEGMENTS)
    p_values = np.array([one_mode_p_value(found.lengths[found.topics == topic], random) for topic in topics])
    return len(topics), int((p_values < 0.05).sum()), int((p_values * len(topics) < 0.05).sum())


def judge_modes(found: Found) -> Section:
    """Look for topics whose lengths have more modes than chance would give them."""
    counts = np.array([count_modes(by_exit[BEST_EXIT_PROB], run.seed) for run, by_exit in found.items()])
    rows = [[kind, *counts[[run.kind == kind for run in found]].sum(axis=0).tolist()] for kind in KINDS]
    tested, _, several = counts.T
    measured = f"{several.sum():,} of {tested.sum():,} topics"
    return Section(
        table(["Model", "Topics tested, in all runs", "p < 0.05", "p < 0.05 after correction"], rows),
        [by_runs("Some topics' lengths have several modes", measured, several > 0)],
    )
