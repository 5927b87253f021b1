"""Which topics a picture shows, in which colours, and how they vary along the text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm._results import Result

# Paul Tol's "light" scheme, made to stay distinct for colour-blind readers and to carry black text.
COLOURS = ("#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff", "#bbcc33", "#aaaa00")
OTHER_COLOUR = "#dddddd"
# The colours repeat under this many patterns, the first of which is plain.
N_PATTERNS = 3
_LEAST_SHARE = 0.02
_LABEL_WORDS = 4


@dataclass(frozen=True, eq=False)
class Palette:
    """The topics worth a colour, largest first. In each array one more column holds all the others."""

    topics: list[int]
    labels: list[str]  # each topic's name or likeliest words, not escaped
    colours: list[str]  # (len(topics) + 1,)
    shares: NDArray[np.float64]  # (len(topics) + 1,) of the whole text
    mixtures: NDArray[np.float32]  # (n_runs, len(topics) + 1) of each run of words that share one
    run_edges: NDArray[np.int64]  # (n_runs + 1,) the first word of each run, then n_words
    first_words: NDArray[np.int64]  # (n_segments + 1,) of each segment, then n_words

    def pattern(self, column: int) -> int:
        """Return the pattern that tells a column from earlier ones of the same colour."""
        return column // len(COLOURS) if column < len(self.topics) else 0

    def profile(self, n_bins: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Return the first word of about ``n_bins`` stretches, and the mean mixture of each."""
        n_words = int(self.run_edges[-1])
        firsts = np.linspace(0, n_words, min(n_bins, n_words), endpoint=False).astype(np.int64)
        if len(self.first_words) <= n_bins:  # a stretch across a cut would blur it
            firsts = np.union1d(firsts, self.first_words[self.first_words < n_words])
        pieces = np.union1d(firsts, self.run_edges[:-1])  # each lies in one stretch and in one run
        runs = self.run_edges.searchsorted(pieces, "right") - 1
        weighted = self.mixtures[runs] * np.diff(pieces, append=n_words)[:, None]
        sums = np.add.reduceat(weighted, pieces.searchsorted(firsts))
        return firsts, sums / np.diff(firsts, append=n_words)[:, None]


def palette_of(result: Result) -> Palette:
    """Choose the segments' own topics, and any other that holds a fair share of the words."""
    word_starts = result.word_spans[:, 0]
    firsts, run_topics = result._detail.topic_runs(word_starts)
    run_edges = np.append(firsts, len(word_starts))
    shares = np.einsum("r,rt->t", np.diff(run_edges), run_topics) / max(len(word_starts), 1)
    named = {segment.topic for segment in result}
    wanted = [
        topic
        for topic in np.argsort(-shares, kind="stable").tolist()
        if shares[topic] >= _LEAST_SHARE or (topic in named and shares[topic] > 0)
    ]
    # A second pattern is harder to read, so it is spent only on a segment's own topic.
    topics = [topic for rank, topic in enumerate(wanted) if rank < len(COLOURS) or topic in named]
    topics = topics[: N_PATTERNS * len(COLOURS)]
    shown = run_topics[:, topics]
    mixtures = np.column_stack([shown, (1 - shown.sum(axis=1)).clip(0, 1)])
    names = result._detail.topic_names()
    return Palette(
        topics=topics,
        labels=[names[topic] or ", ".join(result._detail.top_words(topic)[:_LABEL_WORDS]) for topic in topics],
        colours=[*(COLOURS[rank % len(COLOURS)] for rank in range(len(topics))), OTHER_COLOUR],
        shares=np.append(shares[topics], max(1 - shares[topics].sum(), 0)),
        mixtures=mixtures,
        run_edges=run_edges,
        first_words=word_starts.searchsorted(cut_offsets(result)),
    )


def cut_offsets(result: Result) -> list[int]:
    """Return where each segment's own text begins, after any overlap with the one before; then the text's end."""
    return [0, *(segment.end for segment in result)]


def strongest_gaps(places: NDArray[np.int64], probabilities: NDArray[np.float64], n_bins: int) -> NDArray[np.intp]:
    """Return the likeliest gap in each of ``n_bins`` stretches: a mean would hide the peaks."""
    if not len(places):
        return np.empty(0, np.intp)
    bins = places * n_bins // (places[-1] + 1)
    order = np.lexsort((-probabilities, bins))
    return order[np.flatnonzero(np.diff(bins[order], prepend=-1))]
