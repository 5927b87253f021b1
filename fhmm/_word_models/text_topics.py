"""The forgetful HMM on a text: where its topic changes, and the topics of its words and segments."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fhmm._hmm.chain import DOCUMENT_GAP, N_GAP_KINDS
from fhmm._hmm.model import ForgetfulHMM
from fhmm._hmm.run import Run, make_run
from fhmm._hmm.smoothing import posteriors, summarise
from fhmm._kernels import sentence_chain, units
from fhmm._reading.reading import Reading
from fhmm._text.layout import PARAGRAPH_GAP, SENTENCE_GAP
from fhmm._topic_model import largest

# The paper's light smoothing and short passages cut at nearly every telling word. These suit segmenting instead.
BACKGROUND_WEIGHT, PASSAGE_LENGTH = 0.9, 400
# For the clue, whatever the HMM's own gap factors are.
PARAGRAPH_FACTOR = 4
# Below this, float32 could not tell an exit from none.
_LEAST_EXIT = 1e-6
# The paper's rule holds this many posteriors at once. A text with more is smoothed in blocks, each with a margin of
# words on both sides, over which the chain forgets where it started.
_MOST_SUMS, _MARGIN = 1 << 24, 5000
# Sentences x topics that are smoothed in one array.
_MOST_WEIGHTS = 1 << 21

Words = NDArray[np.int64]
# Some words, and the chance of forgetting the topic just before each. Before all others it is zero.
Exits = tuple[Words, NDArray[np.floating]]


class TextTopics:
    """Runs the HMM with exits only where the text may be cut.

    The clue gives every topic the HMM's mean exit probability. The method uses the HMM's own exits, for each topic and
    kind of gap; without ``own_exits`` it does as the clue does, which keeps the probabilities of older model files.
    """

    def __init__(self, hmm: ForgetfulHMM, *, own_exits: bool = True) -> None:
        self.hmm, self.own_exits = hmm, own_exits
        self._entry_prob = np.ascontiguousarray(hmm.entry_prob_, np.float64)
        self._rate = float(hmm.entry_prob_ @ hmm.exit_prob_)

    @cached_property
    def labels(self) -> list[list[str]]:
        return self.top_words(10)

    def top_words(self, n_words: int) -> list[list[str]]:
        """Return the words that most set each topic apart: common in it, and more so than in text at large."""
        parameters, vocabulary = self.hmm._fitted(), self.hmm.vocabulary_
        assert vocabulary is not None
        background = np.maximum(parameters.background, 1e-12)
        scores = (topic * np.log1p(topic / (20 * background)) for topic in parameters.topics.T)
        return [[vocabulary.labels[word] for word in largest(score, min(n_words, len(score)))] for score in scores]

    def probabilities(self, reading: Reading) -> NDArray[np.float32]:
        """Return the chance that the topic changes at each gap."""
        if not self.own_exits:
            return self.at_gaps(reading)[0]
        exits, gap_kinds = self.exits_at_gaps(reading)
        run, edges = self._evidence(reading, (reading.gaps, np.ones(len(reading.gaps))), reading.edges[:-1])
        run.kinds[edges[1:-1]] = gap_kinds
        summary = summarise(replace(self.hmm._chain, gap_exit_prob=exits), replace(run, exits=None))
        return summary.change[edges[1:-1]].clip(0, 1)

    def exits_at_gaps(self, reading: Reading) -> tuple[NDArray[np.float64], NDArray[np.uint8]]:
        """Return the exit probabilities for each kind of gap (3, n_topics), and the kind of each of the text's gaps.

        The exits inside sentences move to those gaps, in proportion to the gaps' own. So each topic keeps its mean
        passage length, and the gap factors their ratio. A gap in unpunctuated text counts as the end of a sentence.
        """
        rates = -np.log1p(-np.minimum(self.hmm.gap_exit_prob_, 1 - _LEAST_EXIT))
        gap_kinds = np.maximum(reading.gap_kinds[reading.gaps], SENTENCE_GAP)
        in_text = np.bincount(reading.gap_kinds[1:], minlength=N_GAP_KINDS) @ rates
        at_gaps = np.bincount(gap_kinds, minlength=N_GAP_KINDS) @ rates
        exits = np.maximum(-np.expm1(-rates * in_text / np.maximum(at_gaps, 1e-30)), _LEAST_EXIT)
        exits[:SENTENCE_GAP] = 0
        return exits, gap_kinds

    def of_spans(self, reading: Reading, exits: Exits, first_words: Words) -> NDArray[np.intp]:
        """Return the main topic of each span of words."""
        return self._span_sums(reading, exits, first_words).argmax(1)

    def span_mixtures(self, reading: Reading, exits: Exits | None, first_words: Words) -> NDArray[np.float32]:
        """Return (n_spans, n_topics). A span without words gets the entry probabilities."""
        if exits is None:
            chain = self.hmm._chain
            run = make_run(chain, _ids(reading), reading.gap_kinds)
            sums = summarise(chain, run, np.append(first_words, len(reading.forms))).sums
        else:
            sums = self._span_sums(reading, exits, first_words)
        sums[~sums.any(axis=1)] = self.hmm.entry_prob_
        return sums / sums.sum(axis=1, keepdims=True)

    def word_mixtures(self, reading: Reading, exits: Exits | None) -> NDArray[np.float32]:
        """Return (n_words, n_topics). Without ``exits``, the HMM uses its own, between any two words."""
        chances = None if exits is None else _at_every_word(exits, len(reading.forms))
        chain = self.hmm._chain
        return posteriors(chain, make_run(chain, _ids(reading), reading.gap_kinds, exit_prob=chances))

    def likeliest(self, reading: Reading, gaps: Words) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        """Under the HMM's own exits: the likeliest topic between each two gaps, and the chance of a change at each."""
        chain, ids = self.hmm._chain, _ids(reading)
        edges = np.concatenate([[0], gaps, [len(ids)]])
        topics, changes = [], []
        step = max(_MOST_SUMS // chain.n_topics, _MARGIN)
        for first in range(0, len(edges) - 1, step):
            own = edges[first : first + step + 1]
            start, stop = max(own[0] - _MARGIN, 0), min(own[-1] + _MARGIN, len(ids))
            run = make_run(chain, ids[start:stop], reading.gap_kinds[start:stop])
            summary = summarise(chain, run, np.concatenate([[start], own, [stop]]) - start)
            topics.append(summary.sums[1:-1].argmax(1))
            changes.append(summary.change[gaps[first : first + step] - start])
        return np.concatenate(topics), np.concatenate(changes, dtype=np.float64).clip(0, 1)

    def at_gaps(self, reading: Reading) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Return the chance of a change at each gap, and each unit's summed posteriors, under the mean exit.

        Each gap stands for the word gaps of the unit before it, so passages keep their mean length.
        """
        at_paragraph, n_gaps = reading.gap_kinds.take(reading.gaps) == PARAGRAPH_GAP, len(reading.gaps)
        n_shares = n_gaps + 1 + (PARAGRAPH_FACTOR - 1) * np.count_nonzero(at_paragraph)
        rate = self._rate * len(reading.forms) / n_shares
        chances = (np.float32(max(-math.expm1(-share * rate), _LEAST_EXIT)) for share in (PARAGRAPH_FACTOR, 1))
        exits = np.where(at_paragraph, *chances)
        if by_sentence := self._by_sentence(reading, exits, np.arange(n_gaps + 1, dtype=np.int64)):
            return by_sentence
        run, edges = self._evidence(reading, (reading.gaps, exits), reading.edges[:-1])
        summary = summarise(self.hmm._chain, run, edges)
        return summary.change[edges[1:-1]].clip(0, 1), summary.sums

    def _span_sums(self, reading: Reading, exits: Exits, first_words: Words) -> NDArray[np.float32]:
        """Return the summed posteriors of each span's evidence."""
        n_words = len(reading.forms)
        is_gap = np.zeros(n_words + 1, bool)
        is_gap[reading.gaps] = is_gap[exits[0]] = is_gap[first_words] = True
        gaps = is_gap[1:-1].nonzero()[0] + 1
        units = reading if len(gaps) == len(reading.gaps) else reading._with(gaps=gaps)
        chances = _at_every_word(exits, n_words + 1).take(gaps)
        if by_sentence := self._by_sentence(units, chances, units.edges.searchsorted(first_words)):
            return by_sentence[1]
        return summarise(self.hmm._chain, *self._evidence(reading, exits, first_words)).sums

    def _by_sentence(
        self, reading: Reading, exits: NDArray[np.float32], first_units: Words
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]] | None:
        """Return the chance of a change at each gap, and each span's summed posteriors, with a step for each unit.

        ``None`` leaves a text that is too long for that, or too telling, to the general recursion.
        """
        if (found := reading.cached(self._likelihoods)) is None:
            return None
        (n_units, n_topics), entry = found[0].shape, self._entry_prob
        changes, sums = np.empty(n_units - 1, np.float32), np.zeros((len(first_units), n_topics), np.float32)
        rows = np.empty((n_units + 1, n_topics))
        return (
            (changes, sums) if sentence_chain.smooth(*found, entry, exits, first_units, rows, changes, sums) else None
        )

    def _likelihoods(self, reading: Reading) -> tuple[NDArray[np.float64], NDArray[np.int32]] | None:
        """Return each unit's likelihoods and sizes, which serve both the clue and the segments' topics."""
        self._check_ids(reading)
        chain, n_units = self.hmm._chain, len(reading.gaps) + 1
        if n_units * chain.n_topics > _MOST_WEIGHTS:
            return None
        found = np.empty((n_units, chain.n_topics)), np.empty((n_units, 2), np.int32)
        words = reading.terms, reading.vocabulary_ids, reading.edges, np.empty(len(reading.terms) + 1, np.int32)
        return found if sentence_chain.multiply_emissions(chain.table, self._entry_prob, *words, *found) else None

    def _evidence(self, reading: Reading, exits: Exits, first_words: Words) -> tuple[Run, Words]:
        """Return the words with evidence or an exit, and the spans' edges among them."""
        self._check_ids(reading)
        n_words = len(reading.forms)
        chances = _at_every_word(exits, n_words + 1)
        ids, edges = np.empty(n_words, np.int32), np.empty(len(first_words) + 1, np.int64)
        units.keep_evidence(reading.terms, reading.vocabulary_ids, first_words, chances, ids, edges)
        n_kept = int(edges[-1])
        kinds = np.zeros(n_kept + 1, np.uint8)
        kinds[0], kinds[-1], chances[n_kept] = DOCUMENT_GAP, DOCUMENT_GAP, 1
        return Run(ids[:n_kept], kinds, chances[: n_kept + 1]), edges

    def _check_ids(self, reading: Reading) -> None:
        if reading.vocabulary_ids.max(initial=-1) >= self.hmm._chain.n_words:
            raise ValueError("The text was read with the vocabulary of another model.")


def _ids(reading: Reading) -> NDArray[np.int32]:
    return np.append(reading.vocabulary_ids, np.int32(-1))[reading.terms]


def _at_every_word(exits: Exits, n_words: int) -> NDArray[np.float32]:
    chances = np.zeros(n_words, np.float32)
    chances[exits[0]] = np.maximum(exits[1], _LEAST_EXIT)
    chances[:1] = 1
    return chances
