"""Figure 4 and section 3.1: the lengths of the segments of the test stories."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation.reproduction.models import KINDS, Run, Segments, paper_hmm, segments
from evaluation.reproduction.report import NOT_A_CLAIM, Finding, by_runs, spread, table
from evaluation.reproduction.statistics import length_tail, log_plot_straightness, one_mode_p_value

EXIT_PROBS = (0.01, 0.1, 0.3, 0.5)
#: The paper's best setting, at which the modes are counted.
BEST_EXIT_PROB = 0.1
LEAST_SEGMENTS = 10
#: The R² at which a plot counts as a straight line.
STRAIGHT = 0.9
#: How many times faster the lengths would decay at the largest a₀ than at the smallest, if the words told nothing.
PRIOR_RATIO = np.log1p(-EXIT_PROBS[-1]) / np.log1p(-EXIT_PROBS[0])

#: For each run and a₀.
Found = dict[Run, dict[float, Segments]]


def measure(topics: dict[Run, fhmm.ForgetfulHMM], corpus: fhmm.Corpus, background_weight: float = 0.0) -> Found:
    """Segment the corpus with each run's topics, at each a₀."""
    return {
        run: {exit_prob: segments(paper_hmm(hmm, exit_prob, background_weight), corpus) for exit_prob in EXIT_PROBS}
        for run, hmm in topics.items()
    }


def describe(conditions: dict[str, Found]) -> str:
    """Return each kind of model's means over its runs, for each a₀. The keys end the rows' names."""
    rows = []
    for (suffix, found), kind in product(conditions.items(), KINDS):
        own = {run: by_exit for run, by_exit in found.items() if run.kind == kind}
        cells = [
            ", ".join(f"{value:.{digits}f}" for value in _of_each(own, statistic).mean(axis=0))
            for statistic, digits in ((np.mean, 1), (_rate, 3), (_distance, 2))
        ]
        rows.append([kind + suffix, *cells])
    return table(["Model", "Mean length in words", "Decay rate", "Distance from exponential"], rows)


def _of_each(found: Found, statistic: Callable[[NDArray[np.intp]], float]) -> NDArray[np.float64]:
    """Return ``(n_runs, n_exit_probs)``: a statistic of the segments' lengths."""
    return np.array([[statistic(one.lengths) for one in by_exit.values()] for by_exit in found.values()])


def _rate(lengths: NDArray[np.intp]) -> float:
    return length_tail(lengths).rate


def _distance(lengths: NDArray[np.intp]) -> float:
    return length_tail(lengths).distance


def judge_shape(found: Found) -> Finding:
    """Test whether the lengths are exponential, and then whether they look so, which is how the paper judges."""
    passes = _of_each(found, lambda lengths: length_tail(lengths).is_exponential)
    straightness = _of_each(found, log_plot_straightness)
    checks = [
        by_runs(
            "Ours: a Kolmogorov-Smirnov distance of at most 0.1",
            f"distance {spread(_of_each(found, _distance))}",
            passes,
        ),
        by_runs(
            f"Ours, added later for the paper's test by eye: a log plot with an R² of at least {STRAIGHT}",
            f"R² {spread(straightness)}",
            straightness >= STRAIGHT,
        ),
    ]
    return Finding("Segment lengths decay exponentially", checks)


def judge_sensitivity(found: Found) -> list[Finding]:
    """Test how the decay of the lengths depends on a₀."""
    rates = _of_each(found, _rate)
    ratios = rates[:, -1] / rates[:, 0]
    lower_rise, upper_rise = np.diff(rates[:, 1:]).T
    robust = [
        by_runs(
            "Ours: at most twice as fast. The paper gives no number",
            f"decay {spread(ratios, 1)} times as fast at 0.5 as at 0.01",
            ratios <= 2,
        ),
        by_runs(
            "Ours, added later: on a log scale, nearer to no change than to the prior's",
            f"{ratios.mean():.1f} times, where the prior alone gives {PRIOR_RATIO:.0f}",
            ratios <= PRIOR_RATIO**0.5,
        ),
    ]
    growing = by_runs(
        "The paper's: the second rise is the greater. It saw that in every run; four in five is ours",
        f"the rate rises {lower_rise.mean():.3f} from 0.1 to 0.3, and {upper_rise.mean():.3f} from 0.3 to 0.5",
        upper_rise > lower_rise,
    )
    return [
        Finding("The lengths are relatively robust to a₀, as the words outweigh the prior", robust),
        Finding("They seem more sensitive as a₀ grows", [growing]),
    ]


def count_modes(found: Segments, seed: int) -> tuple[int, int]:
    """Return how many topics have enough segments, and how many fail the dip test after Bonferroni's correction."""
    random = np.random.default_rng(seed)
    topics = np.flatnonzero(np.bincount(found.topics) >= LEAST_SEGMENTS)
    p_values = np.array([one_mode_p_value(found.lengths[found.topics == topic], random) for topic in topics])
    return len(topics), int((p_values * len(topics) < 0.05).sum())


def judge_modes(found: Found) -> Finding:
    """Look for topics whose lengths have more modes than chance would give them."""
    tested, several = np.transpose([count_modes(by_exit[BEST_EXIT_PROB], run.seed) for run, by_exit in found.items()])
    check = by_runs("Ours: a topic fails the dip test", f"{several.sum():,} of {tested.sum():,} topics", several > 0)
    return Finding("Its data are too few to tell whether some topics' lengths have several modes", [check], NOT_A_CLAIM)
