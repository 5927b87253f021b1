"""What a corpus says about single words: how common, how bursty, and what company they keep."""

import numpy as np

from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._segmenter.passages import pieces
from fhmm._text.analyzer import Analyzer
from fhmm._word_models.katz import fit_katz
from fhmm._word_models.lexicon import UNSEEN, Lexicon
from fhmm.evidence._word_frequency import WordFrequency

# The general lexicon's frequencies count for as much as this many words of the user's own.
_GENERAL_WORDS = 100_000


def word_frequency(corpus: Corpus, window: int) -> WordFrequency:
    """Fit Katz's model for each word."""
    return WordFrequency(fit_katz(piece.counts() for piece in pieces(corpus)), window=window)


def own_lexicon(vocabulary: Vocabulary) -> Lexicon:
    """Return a lexicon of a vocabulary's frequencies alone."""
    probabilities = np.maximum(vocabulary.counts / (vocabulary.counts.sum() + _GENERAL_WORDS), UNSEEN)
    no_vectors = np.zeros((len(vocabulary), 0), np.int8)
    return Lexicon(vocabulary._analyzer.language, vocabulary.terms, probabilities.astype(np.float32), no_vectors)


def adapted_lexicon(general: Lexicon, corpus: Corpus) -> Lexicon:
    """Blend a general lexicon with a corpus. A new word takes its meaning from the passages in which it occurs."""
    vocabulary = corpus.vocabulary
    if vocabulary._analyzer.language != general.language:
        return own_lexicon(vocabulary)
    rows = general.rows(vocabulary.terms)
    new = np.flatnonzero(rows < 0)
    # A lemma that is not also a stem still has a stem that may be known.
    by_stem = general.rows([stem or "" for stem in Analyzer(general.language).analyse(list(vocabulary.labels))[1]])
    known = np.where(rows >= 0, rows, by_stem)
    vectors = general.vectors[known] * (known >= 0)[:, None].astype(np.float32)
    company = np.zeros((len(new), vectors.shape[1]), np.float32)
    for piece in pieces(corpus):
        counts = piece.counts().astype(np.float32).sqrt()
        company += counts[:, new].T @ _unit_length(counts @ vectors)
    company = _unit_length(company)
    company = _unit_length(company - company.sum(0) / (2 * len(new) + 20))  # what all passages share says little
    added = np.where((known[new] >= 0)[:, None], vectors[new], 127 * company).round().astype(np.int8)

    counts = np.concatenate([general.probabilities * _GENERAL_WORDS, np.full(len(new), UNSEEN * _GENERAL_WORDS)])
    rows[new] = len(general.stems) + np.arange(len(new))
    counts[rows] += vocabulary.counts
    stems = [*general.stems, *(vocabulary.terms[term] for term in new)]
    return Lexicon(
        general.language, stems, (counts / counts.sum()).astype(np.float32), np.concatenate([general.vectors, added])
    )


def _unit_length(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
