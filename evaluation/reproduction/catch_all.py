"""Section 3.2: "catch-all" topics, which take words from stories on any subject."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation.reproduction.lengths import BEST_EXIT_PROB, Found
from evaluation.reproduction.models import Run
from evaluation.reproduction.report import Finding, Section, by_runs, spread, table
from fhmm.metrics._catch_all import catch_all_scores

#: The top words of the paper's example, T16, with its two stems spelled out.
_EXAMPLE_WORDS = "he that said we would not the a i have there but had told be no if added was been"
EXAMPLE = frozenset(_EXAMPLE_WORDS.split())
_SHOWN_TOPICS = 3
_SHOWN_WORDS = 12


class Topics(NamedTuple):
    """One run's topics."""

    scores: NDArray[np.float64]
    top_words: list[list[str]]

    @property
    def like_example(self) -> int:
        """The topic that shares most top words with the paper's example."""
        return int(np.argmax([len(EXAMPLE.intersection(words)) for words in self.top_words]))


def measure(hmm: fhmm.ForgetfulHMM, corpus: fhmm.Corpus) -> Topics:
    """Score each topic by how its words are spread over the stories."""
    return Topics(
        catch_all_scores(hmm.transform(corpus) * np.diff(corpus.offsets)[:, None]), hmm.top_words(len(EXAMPLE))
    )


def judge(runs: dict[Run, Topics], n_topics: int, plain: Found, with_background: Found) -> Section:
    """The score never sees a topic's words, so the paper's example is an independent test of it."""
    rows = []
    for run, (scores, top_words) in runs.items():
        if (run.n_topics, run.seed) == (n_topics, 0):
            order = np.argsort(-scores, kind="stable")
            for rank in (*range(_SHOWN_TOPICS), n_topics // 2, n_topics - 1):
                words = " ".join(top_words[order[rank]][:_SHOWN_WORDS])
                rows.append(["" if rank else f"{run.kind} {n_topics}", rank + 1, f"{scores[order[rank]]:.2f}", words])
    shares = [_share_of_words(runs, found) for found in (plain, with_background)]
    text = table(["Model", "Rank", "Score", "Top words"], rows)
    text += (
        f"\n\nAt a₀ = {BEST_EXIT_PROB}, the topic most like T16 is the likeliest for {spread(shares[0], 1)} percent of "
        f"the test words.\nWith the background it is for {spread(shares[1], 1)} percent."
    )
    ranks = np.array([np.sum(one.scores >= one.scores[one.like_example]) for one in runs.values()])
    in_top_tenth = 10 * ranks <= np.array([run.n_topics for run in runs])
    rule = "Ours: it is in the top tenth of the topics"
    check = by_runs(
        rule, f"the topic most like T16 has a median rank of {np.median(ranks):g} as a catch-all", in_top_tenth
    )
    return Section(text, [Finding("Catch-all topics arise, such as its T16", [check])])


def _share_of_words(runs: dict[Run, Topics], found: Found) -> list[float]:
    """Return, for each run, the percentage of words in segments on the topic most like the paper's example."""
    segments = [found[run][BEST_EXIT_PROB] for run in runs]
    return [
        100 * np.average(own.topics == topics.like_example, weights=own.lengths)
        for own, topics in zip(segments, runs.values(), strict=True)
    ]
