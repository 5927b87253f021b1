"""What a corpus says about single words: how common, how bursty, and what company they keep."""

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Floats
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
    known, labels = rows.copy(), [vocabulary.labels[term] for term in new]
    known[new] = general.rows([stem or "" for stem in Analyzer(general.language).analyse(labels)[1]])
    vectors = general.vectors[known] * (known >= 0)[:, None]
    added = np.where((known[new] >= 0)[:, None], vectors[new], _company(corpus, vectors, new))

    counts = np.concatenate([general.probabilities * _GENERAL_WORDS, np.full(len(new), UNSEEN * _GENERAL_WORDS)])
    rows[new] = len(general.stems) + np.arange(len(new))
    counts[rows] += vocabulary.counts
    stems = [*general.stems, *(vocabulary.terms[term] for term in new)]
    return Lexicon(
        general.language, stems, (counts / counts.sum()).astype(np.float32), np.concatenate([general.vectors, added])
    )


def _company(corpus: Corpus, vectors: NDArray[np.int8], terms: NDArray[np.intp]) -> NDArray[np.int8]:
    """Return a vector for each of some terms, from the vectors of the words in its passages."""
    company = np.zeros((len(terms), vectors.shape[1]), np.float32)
    meaningful = np.flatnonzero(vectors.any(axis=1))
    meanings = vectors[meaningful].astype(np.float32)
    for piece in pieces(corpus):
        counts = piece.counts().astype(np.float32).sqrt()
        uses = counts[:, terms].T.tocsr()
        used = np.flatnonzero(uses.getnnz(axis=1))
        company[used] += uses[used] @ _scale_rows(counts[:, meaningful] @ meanings, 1)
    _scale_rows(company, 1)
    company -= company.sum(0) / (2 * len(terms) + 20)  # what all passages share says little
    return _scale_rows(company, 127).round(out=company).astype(np.int8)


def _scale_rows(vectors: Floats, length: float) -> Floats:
    """Give rows this length, in place."""
    vectors *= length / (np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + 1e-9)
    return vectors
