"""What the benchmarks run on: Reuters where ``FHMM_DATA`` has it, otherwise seeded text of the same size.

``FHMM_BENCH_SMALL=1`` shrinks the data and the grid, to show quickly that every benchmark still runs.
Results are shared between callers, so treat them as read-only.
"""

import os
from functools import cache
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import fhmm

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

SMALL = os.environ.get("FHMM_BENCH_SMALL", "0") not in ("", "0")
FOLDER = Path(os.environ.get("FHMM_DATA", Path(__file__).resolve().parents[2] / "shared" / "data"))
HAS_REUTERS = (FOLDER / "reuters21578").is_dir() and not SMALL
NAME = "Reuters" if HAS_REUTERS else "synthetic text"

#: The asv grid: numbers of topics, and multiples of the data.
TOPICS = [10] if SMALL else [10, 50, 200, 1000]
SCALES = [1] if SMALL else [1, 10]

_N_DOCUMENTS, _N_WORDS, _N_THEMES = (150, 1_500, 10) if SMALL else (19_043, 18_000, 50)
_FUNCTION_WORDS = ("the", "of", "to", "in", "and", "a", "for", "it", "on", "is", "that", "with", "was", "by")
_FUNCTION_WORD_SHARE = 0.35
_SENTENCE_WORDS = 19
_PASSAGE_SENTENCES = 5


def texts(scale: int = 1) -> list[str]:
    """Return the documents (about 2.6 million words), ``scale`` times over."""
    return _texts() * scale


def long_text(n_words: int) -> str:
    """Return one text of about ``n_words`` words: whole documents joined by blank lines, repeated if need be."""
    documents, chosen = _texts(), []
    while n_words > 0:
        chosen.append(documents[len(chosen) % len(documents)])
        n_words -= len(chosen[-1].split())
    return "\n\n".join(chosen)


@cache
def corpus(scale: int = 1) -> "fhmm.Corpus":
    """Return the documents as a corpus; the vocabulary is the same at every scale."""
    if scale == 1:
        return fhmm.Corpus.from_texts(texts())
    return fhmm.Corpus.from_texts(texts(scale), vocabulary=corpus().vocabulary)


@cache
def counts(scale: int = 1) -> "csr_matrix":
    """Return the float32 document-term counts, without the terms that only one document has."""
    from scipy import sparse

    if scale > 1:
        return sparse.vstack([counts()] * scale, format="csr")
    matrix = sparse.csr_matrix(corpus().counts(), dtype=np.float32)
    return matrix[:, matrix.getnnz(axis=0) > 1].sorted_indices()


@cache
def _texts() -> list[str]:
    if HAS_REUTERS:
        return [story.body for story in fhmm.datasets.read_reuters(FOLDER / "reuters21578")]
    return [" ".join(sentence for passage in passages for sentence in passage) for passages in synthetic_passages()]


def synthetic_passages() -> list[list[list[str]]]:
    """Return documents, as passages, as sentences. A passage has one theme: a Zipf law over its own order of words."""
    random = np.random.default_rng(0)
    passages_in_document = random.geometric(0.7, _N_DOCUMENTS)
    n_passages = int(passages_in_document.sum())
    shape = (n_passages, _PASSAGE_SENTENCES, _SENTENCE_WORDS)

    weights = 1 / np.arange(1, _N_WORDS + 1) ** 1.15
    ranks = random.choice(_N_WORDS, size=shape, p=weights / weights.sum())
    orders = np.stack([random.permutation(_N_WORDS) for _ in range(_N_THEMES + 1)])
    themes = random.integers(_N_THEMES, size=(n_passages, 1, 1))
    # The last order is the background that all passages share.
    ids = orders[np.where(random.random(shape) < 0.5, themes, _N_THEMES), ranks]
    function_ids = _N_WORDS + random.integers(len(_FUNCTION_WORDS), size=shape)
    ids = np.where(random.random(shape) < _FUNCTION_WORD_SHARE, function_ids, ids)

    spellings = np.array([*_invented_words(random), *_FUNCTION_WORDS], dtype=object)
    passages = iter([" ".join(words).capitalize() + "." for words in passage] for passage in spellings[ids].tolist())
    return [[next(passages) for _ in range(count)] for count in passages_in_document]


def _invented_words(random: np.random.Generator) -> list[str]:
    syllables = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]
    codes = random.choice(len(syllables) ** 3, size=_N_WORDS, replace=False)
    parts = np.column_stack(np.unravel_index(codes, (len(syllables),) * 3)).tolist()
    return ["".join(syllables[part] for part in word) + "k" for word in parts]
