"""tf-idf and normalised-cut weighting (Xu, Liu & Gong 2003), learned and applied shard by shard."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from fhmm._arrays import Doubles
from fhmm._engine.threads import Threads
from fhmm._factor.counts import Counts
from fhmm._factor.documents import Documents, Parts

WEIGHTINGS = ("tfidf", "ncut", "tfidf-ncut")


@dataclass(frozen=True)
class Weighting:
    """What the training data contributes to the weights. Each is (n_words,), or ``None`` if it is not used."""

    idf: Doubles | None = None
    #: X'1, after tf-idf.
    word_totals: Doubles | None = None

    def applied(self, shards: Parts) -> Parts:
        return shards if self.idf is None and self.word_totals is None else shards.changed(self._weigh)

    def _weigh(self, counts: Counts) -> Counts:
        values = counts.values.astype(float)
        if self.idf is not None:
            values *= self.idf.take(counts.words)
            values *= _inverse_roots(counts, values * values)
        if self.word_totals is not None:
            values *= _inverse_roots(counts, values * self.word_totals.take(counts.words))
        return counts._replace(values=values.astype(np.float32))


def learn_weighting(kind: str | None, documents: Documents, threads: Threads) -> Weighting:
    """Return the weighting of this kind, one of ``WEIGHTINGS`` or ``None``."""

    def word_sums(shards: Parts, count_only: bool, place: int) -> Doubles:
        _, words, values = shards[place]
        return np.bincount(words, values > 0 if count_only else values, documents.n_words).astype(float)

    weighting, places = Weighting(), range(len(documents.runs))
    if kind in ("tfidf", "tfidf-ncut"):
        frequencies = threads.sum(partial(word_sums, documents.shards, True), places)
        weighting = Weighting(np.log((1 + documents.n_documents) / (1 + frequencies)) + 1)
    if kind in ("ncut", "tfidf-ncut"):
        totals = threads.sum(partial(word_sums, weighting.applied(documents.shards), False), places)
        weighting = Weighting(weighting.idf, totals)
    return weighting


def _inverse_roots(counts: Counts, terms: Doubles) -> Doubles:
    """Return, for each entry, one over the root of the sum of its document's terms; or 0 if that sum is 0."""
    roots = np.sqrt(counts.row_sums(terms))
    return np.repeat(np.divide(1, roots, out=np.zeros_like(roots), where=roots > 0), np.diff(counts.offsets))
