"""Whether a topic's top words occur together in a corpus."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles
from fhmm._checks import one_of, whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.shards import cut
from fhmm._errors import LimitError

MAX_TOP_WORDS = 200
_NPMI_WINDOW = 10
# Added to the probability of a pair, so that one which never occurs has a logarithm (Röder et al. 2015).
_EPSILON = 1e-12
_TOKENS_AT_ONCE, _STRETCHES_AT_ONCE = 1 << 20, 1 << 14


class _Occurrences(NamedTuple):
    """The tokens of some documents, each with the range of windows that hold it."""

    ids: NDArray[np.int32]
    first_windows: NDArray[np.int64]
    end_windows: NDArray[np.int64]
    n_windows: int


def coherence(
    top_words: Iterable[Iterable[str]], corpus: Corpus, *, measure: str = "npmi", window: int | None = None
) -> Doubles:
    """Return each topic's coherence: the mean score of the pairs of its top words. Higher is better.

    Parameters
    ----------
    top_words : list of lists of str
        From 2 to 200 words for each topic, best first, as a model's ``top_words`` returns them.
    corpus : Corpus
        The documents in which to count. Pairs with a word of its vocabulary that none of them uses are left out, and
        a topic with no other pair gets NaN.
    measure : {"npmi", "umass"}
        Normalised pointwise mutual information, from -1 to 1; or the log-probability of each word given a better one,
        which is at most 0.
    window : int, optional
        Words occur together if a sliding window of this many holds both. Stop words and unknown words take no room in
        it, and a shorter document is one window. By default 10 for NPMI, and the whole document for UMass.

    Returns
    -------
    ndarray of shape (n_topics,)
    """
    if not isinstance(corpus, Corpus):
        raise TypeError(f"corpus must be a Corpus, not a {type(corpus).__name__}. Use fhmm.Corpus.from_texts(texts).")
    is_npmi = one_of("measure", measure, ("npmi", "umass")) == "npmi"
    if window is None:
        window = _NPMI_WINDOW if is_npmi else corpus.n_tokens + 2
    window = min(whole_number("window", window, minimum=2), corpus.n_tokens + 2)
    topics = _term_ids(top_words, corpus.vocabulary)
    together, n_windows = [np.zeros((len(words), len(words))) for words in topics], 0
    for occurrences in _occurrences(corpus, window):
        n_windows += occurrences.n_windows
        for counts, words in zip(together, topics, strict=True):
            counts += _windows_with_both(occurrences, words)
    return np.array([_mean_score(counts / max(n_windows, 1), is_npmi) for counts in together])


def _term_ids(top_words: Iterable[Iterable[str]], vocabulary: Vocabulary) -> list[list[int]]:
    """A word may be a term's label, the term itself, or any other form of it."""
    shape = TypeError("top_words must hold one list of words for each topic, as a model's top_words() does.")
    if isinstance(top_words, str) or not isinstance(top_words, Iterable):
        raise shape
    known = vocabulary._index | {label: term for term, label in enumerate(vocabulary.labels)}
    topics = []
    for topic, given in enumerate(top_words):
        words = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else None
        if words is None or not all(isinstance(word, str) for word in words):
            raise shape
        if len(words) > MAX_TOP_WORDS:
            raise LimitError(f"Topic {topic} has {len(words):,} top words; the limit is {MAX_TOP_WORDS}.")
        analysed = vocabulary._ids(vocabulary._analyzer.analyse(words)[1]).tolist()
        ids = [known.get(word, by_stem) for word, by_stem in zip(words, analysed, strict=True)]
        if min(ids, default=0) < 0:
            raise ValueError(
                f"{words[ids.index(min(ids))]!r:.80}, of topic {topic}, is not in the corpus's vocabulary. "
                "Make the corpus with vocabulary=model.vocabulary_."
            )
        topics.append(list(dict.fromkeys(ids)))
        if len(topics[-1]) < 2:
            raise ValueError(f"Coherence is about pairs of words, but topic {topic} has fewer than two.")
    return topics


def _occurrences(corpus: Corpus, window: int) -> Iterator[_Occurrences]:
    for first, last in cut(corpus.offsets, _TOKENS_AT_ONCE) if len(corpus) else ():
        part = corpus[first:last]
        counted = np.flatnonzero(part.ids >= 0)
        offsets = counted.searchsorted(part.offsets)
        lengths = np.diff(offsets)
        n_windows = np.maximum(lengths - window + 1, 1)
        ends = n_windows.cumsum()
        document_first, document_end = np.repeat(ends - n_windows, lengths), np.repeat(ends, lengths)
        starting_here = document_first + np.arange(len(counted)) - np.repeat(offsets[:-1], lengths)
        firsts = np.maximum(starting_here - window + 1, document_first)
        yield _Occurrences(part.ids[counted], firsts, np.minimum(starting_here + 1, document_end), int(ends[-1]))


def _windows_with_both(occurrences: _Occurrences, words: list[int]) -> Doubles:
    """Return how many windows hold each pair of the words; on the diagonal, each word.

    The windows fall into stretches in which none of the words comes or goes, so the cost does not grow with their size.
    """
    tokens = np.flatnonzero(np.isin(occurrences.ids, words, kind="table"))
    ids, firsts, ends = occurrences.ids[tokens], occurrences.first_windows[tokens], occurrences.end_windows[tokens]
    ranges = [(firsts[ids == word], ends[ids == word]) for word in words]
    edges, counts = np.union1d(firsts, ends), np.zeros((len(words), len(words)))
    for start in range(0, len(edges) - 1, _STRETCHES_AT_ONCE):
        block = edges[start : start + _STRETCHES_AT_ONCE + 1]
        starts = block[:-1]
        present = np.array(
            [come.searchsorted(starts, "right") > go.searchsorted(starts, "right") for come, go in ranges]
        )
        counts += (present * np.diff(block).astype(float)) @ present.T
    return counts


def _mean_score(together: Doubles, is_npmi: bool) -> float:
    alone = together.diagonal()
    better, worse = np.nonzero(np.triu(np.outer(alone, alone), 1))
    if not len(better):
        return np.nan
    both = together[better, worse] + _EPSILON
    if not is_npmi:
        return float(np.log(both / alone[better]).mean())
    information = np.log(both / (alone[better] * alone[worse]))
    return float(np.where(both < 1, information / -np.log(both), 1).mean())
