"""What the models learn about passages: their length, and how much likelier they are to end at a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import fhmm
from evaluation.reproduction.models import GAP_FACTORS
from evaluation.reproduction.protocol import Split
from evaluation.reproduction.report import NOT_A_CLAIM, UNTESTED, Finding, Section, by_runs, spread, table

PAPER_LENGTHS = (30, 50)
#: A learned factor agrees with the paper's if neither is more than this many times the other.
TOLERANCE = 1.5
_ITERATIONS = 50


class Moves(NamedTuple):
    """How often an HMM forgets its topic."""

    #: Words for each passage.
    passage_length: float
    #: The rates at sentence and paragraph gaps, over the rate at word gaps.
    sentence_factor: float
    paragraph_factor: float


class Learned(NamedTuple):
    """Results for each seed."""

    #: By the name of the split, and the estimate if not GaP's own: the median topic's passage length.
    gap_lengths: dict[str, list[float]]
    #: By the name of the split and the background weight.
    moves: dict[tuple[str, float], list[Moves]]


def moves_of(hmm: fhmm.ForgetfulHMM, corpus: fhmm.Corpus) -> Moves:
    """Pool the topics, so that each counts by its use. The start of a story is not a gap."""
    forgetting = hmm.forgetting_proba(corpus).astype(float)
    inner = np.setdiff1d(np.arange(corpus.n_tokens), corpus.offsets)
    kinds = corpus.gap_kinds[inner]
    word, sentence, paragraph = np.bincount(kinds, forgetting[inner]) / np.bincount(kinds)
    return Moves(1 / forgetting.mean(), sentence / word, paragraph / word)


def measure(all_words: Split, content_words: Split, n_topics: int, seeds: Sequence[int]) -> Learned:
    """Fit GaP with its prior, and go on by Baum-Welch with a free exit rate for each kind of gap."""
    learned = Learned({}, {})
    for split, weights in ((all_words, [0.0]), (content_words, [0.0, 0.9])):
        for seed in seeds:
            gap = fhmm.GaP(n_topics, random_state=seed).fit(split.train)
            learned.gap_lengths.setdefault(split.name, []).append(float(np.median(gap.passage_length_)))
            words = gap.transform(split.train)
            by_moments = float(np.median(words.var(axis=0) / words.mean(axis=0)))
            learned.gap_lengths.setdefault(f"{split.name}, by moments", []).append(by_moments)
            for weight in weights:
                hmm = fhmm.ForgetfulHMM(init=gap, gap_factors="learned", background_weight=weight, max_iter=_ITERATIONS)
                moves = moves_of(hmm.fit(split.train), split.train)
                learned.moves.setdefault((split.name, weight), []).append(moves)
    return learned


def judge(learned: Learned) -> Section:
    """The verdicts are for the paper's own model, which counts all words and has no background."""
    lengths = np.array(learned.gap_lengths["all words"])
    in_range = (PAPER_LENGTHS[0] <= lengths) & (lengths <= PAPER_LENGTHS[1])
    length = by_runs("Ours: the same range on Reuters, by a biased estimator", f"{spread(lengths, 1)} words", in_range)
    factors = []
    learned_factors = np.transpose(learned.moves["all words", 0.0])[1:]
    for name, values, paper in zip(("sentence", "paragraph"), learned_factors, GAP_FACTORS[1:], strict=True):
        agrees = np.maximum(values / paper, paper / values) <= TOLERANCE
        rule = f"Ours: within {TOLERANCE} times {paper}"
        factors.append(by_runs(rule, f"a learned {name} factor of {spread(values, 1)}", agrees))
    findings = [
        Finding("On TREC, GaP's passage lengths were 30 to 50", [length], UNTESTED),
        Finding("It sets the gap factors to 2 and 4, and says that others can be used", factors, NOT_A_CLAIM),
    ]
    rows = [[f"GaP, {name}", spread(values, 1), "", ""] for name, values in learned.gap_lengths.items()]
    rows += [
        [f"HMM, {name}" + (f", background {weight}" if weight else ""), *(spread(v, 1) for v in np.transpose(moves))]
        for (name, weight), moves in learned.moves.items()
    ]
    return Section(table(["Model", "Passage length", "Sentence factor", "Paragraph factor"], rows), findings)
