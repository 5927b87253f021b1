"""Finding cue phrases in labelled text, by the chi-squared test of Galley and others (2003)."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from fhmm._reading.reading import Example
from fhmm._word_models.cue_phrases import FAR, NEAR, Cue

_SIGNIFICANT = 6.635  # one degree of freedom, p = 0.01
_MIN_GAPS = 5
_LONGEST = {"opens": 3, "closes": 3, "after": 2, "before": 2}
# A phrase adds nothing if a better one already marks this share of the gaps that either marks.
_REDUNDANT = 0.5

Integers = NDArray[np.int64]


def induce_cues(examples: Sequence[Example], limit: int, known: Sequence[Cue] = ()) -> list[Cue]:
    """Return up to ``limit`` new cues that go with boundaries, or against them, strongest first."""
    scored = []
    for language in sorted({reading.language for reading, _ in examples}):
        stream = _Stream([example for example in examples if example[0].language == language])
        for place, longest in _LONGEST.items():
            for length in range(1, longest + 1):
                for score, words, gaps in stream.best_phrases(place, length, 2 * limit + len(known)):
                    scored.append((score, Cue(place, words, language), gaps))
    scored.sort(key=lambda candidate: -candidate[0])

    taken = {(cue.place, cue.words) for cue in known}
    chosen: dict[Cue, Integers] = {}
    for _, cue, gaps in scored:
        if len(chosen) == limit:
            break
        related = (
            marked
            for other, marked in chosen.items()
            if other.language == cue.language and not set(other.words).isdisjoint(cue.words)
        )
        if (cue.place, cue.words) not in taken and not any(_overlap(gaps, marked) > _REDUNDANT for marked in related):
            chosen[cue] = gaps
    return list(chosen)


def chi_squared(n_both: Integers, n_marked: Integers, n_boundaries: int, n_gaps: int) -> NDArray[np.float64]:
    """Return the statistic of each two-by-two table, with Yates's correction, since most phrases are rare."""
    marked = n_marked.astype(np.float64)
    excess = np.maximum(np.abs(n_both * float(n_gaps) - marked * n_boundaries) - n_gaps / 2, 0)
    margins = marked * (n_gaps - marked) * n_boundaries * (n_gaps - n_boundaries)
    return np.asarray(n_gaps * excess**2 / np.where(margins > 0, margins, np.inf))


def _overlap(gaps: Integers, others: Integers) -> float:
    n_common = len(np.intersect1d(gaps, others, assume_unique=True))
    return n_common / (len(gaps) + len(others) - n_common)


class _Stream:
    """Readings of one language, end to end."""

    def __init__(self, examples: Sequence[Example]) -> None:
        numbers: dict[str, int] = {}
        words, bounds = [], []
        start = 0
        for reading, _ in examples:
            by_form = np.array([numbers.setdefault(word, len(numbers)) for word in reading.folded], dtype=np.int64)
            words.append(by_form[reading.forms])
            edges = start + np.concatenate([[0], reading.gaps, [len(reading.forms)]])
            bounds.append(np.broadcast_arrays(start, edges[:-2], edges[1:-1], edges[2:], edges[-1]))
            start = edges[-1]
        self.spellings = list(numbers)
        self.words = np.concatenate(words)
        self.text_starts, self.previous, self.gaps, self.following, self.text_ends = np.concatenate(bounds, axis=1)
        self.labels = np.concatenate([labels for _, labels in examples]).astype(bool)
        self.phrase_ids = [self.words]  # entry n - 1 numbers the phrases of n words by where they start
        for length in range(2, max(_LONGEST.values()) + 1):
            pairs = self.phrase_ids[-1][:-1] * len(numbers) + self.words[length - 1 :]
            self.phrase_ids.append(np.unique(pairs, return_inverse=True)[1])

    def best_phrases(self, place: str, length: int, limit: int) -> Iterator[tuple[float, tuple[str, ...], Integers]]:
        """Yield the score, the words and the marked gaps of the best phrases of one length in one place."""
        gaps, starts = self._occurrences(place, length)
        if not len(gaps):
            return
        ids, n_gaps = self.phrase_ids[length - 1], len(self.gaps)
        somewhere = np.zeros(ids.max() + 1, dtype=np.int64)
        somewhere[ids[starts]] = starts
        pairs = np.sort(ids[starts] * n_gaps + gaps)
        phrases, gaps = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], n_gaps)
        n_marked = np.bincount(phrases)
        n_both = np.bincount(phrases[self.labels[gaps]], minlength=len(n_marked))
        scores = chi_squared(n_both, n_marked, int(self.labels.sum()), n_gaps)
        passed = np.flatnonzero((scores >= _SIGNIFICANT) & (n_marked >= _MIN_GAPS))
        for phrase in passed[np.argsort(-scores[passed], kind="stable")[:limit]]:
            words = tuple(self.spellings[word] for word in self.words[somewhere[phrase] :][:length])
            first = phrases.searchsorted(phrase)
            yield float(scores[phrase]), words, gaps[first : first + n_marked[phrase]].copy()

    def _occurrences(self, place: str, length: int) -> tuple[Integers, Integers]:
        """Return each gap with each word where a phrase in this place could start."""
        if place in ("opens", "after"):
            reach = np.clip(self.following - self.gaps, NEAR, FAR) if place == "after" else 1
            first, stop = self.gaps, np.minimum(self.gaps + reach, self.text_ends - length + 1)
        else:
            reach = np.clip(self.gaps - self.previous, NEAR, FAR) if place == "before" else 1
            stop = self.gaps - length + 1
            first = np.maximum(stop - reach, self.text_starts)
        sizes = np.maximum(stop - first, 0)
        gaps = np.repeat(np.arange(len(sizes)), sizes)
        return gaps, np.arange(len(gaps)) + (first - (sizes.cumsum() - sizes))[gaps]
