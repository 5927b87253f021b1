"""What the bundled model learns without labels: its vocabulary, topics, word frequencies and word vectors."""

from collections import Counter
from collections.abc import Collection
from itertools import pairwise

import numpy as np
from scipy import sparse

import fhmm
from fhmm._text.analyzer import fold
from fhmm._text.scan import scan
from fhmm._word_models.lexicon import Lexicon
from training.sources import ARTICLES, JAPANESE, Unit, load, n_words

N_TERMS = 32_000
N_DIMENSIONS = 96
N_CONTEXTS = 5000
# One subject fills the Kyoto articles, and would fill the topics too if all were used.
KYOTO_ARTICLES = 600


def english_sections(sources: Collection[str]) -> list[list[Unit]]:
    """Return the units of every English section that the word statistics come from."""
    return [
        section.units
        for source in sources
        if source != JAPANESE
        for text in load(source)[: KYOTO_ARTICLES if source == "kyoto-en" else None]
        for section in text
    ]


def passages(sections: list[list[Unit]], length: int) -> list[str]:
    """Cut sections into runs of whole units, of about ``length`` words each."""
    found = []
    for units in sections:
        n_parts = min(len(units), max(1, round(n_words(units) / length)))
        edges = np.linspace(0, len(units), n_parts + 1).round().astype(int)
        found += [" ".join(unit.text for unit in units[first:end]) for first, end in pairwise(edges)]
    return found


def fit_lexicon(corpus: fhmm.Corpus, rng: np.random.Generator) -> Lexicon:
    """Learn word vectors: the main axes of the positive mutual information of words that share a short passage."""
    present = sparse.csr_array(corpus.counts() > 0, dtype=np.float32)
    together = (present.T.tocsr() @ present[:, :N_CONTEXTS]).toarray()
    rows, columns = together.sum(1, keepdims=True) + 1, together.sum(0) ** np.float32(0.85) + 1
    together *= columns.sum() / columns
    together /= rows
    information = np.log(np.maximum(together, 1, out=together), out=together)
    information /= np.linalg.norm(information, axis=1, keepdims=True) + 1e-6
    information -= information.mean(0)
    axes = rng.standard_normal((information.shape[1], N_DIMENSIONS + 24), np.float32)
    for _ in range(3):
        axes = np.linalg.qr(information.T @ (information @ axes))[0]
    left, strengths, _ = np.linalg.svd(information @ axes, full_matrices=False)
    # The first axis tells common words from rare ones, and says nothing of meaning.
    vectors = (left * np.sqrt(strengths))[:, 1 : N_DIMENSIONS + 1]
    vectors *= 127 / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)
    vocabulary = corpus.vocabulary
    probabilities = (vocabulary.counts / vocabulary.counts.sum()).astype(np.float32)
    return Lexicon("en", vocabulary.terms, probabilities, np.ascontiguousarray(vectors.round(), np.int8))


def neighbours(texts: list[str], vocabulary: fhmm.Vocabulary, lexicon: Lexicon, n: int = 40) -> np.ndarray:
    """Return (len(texts), n): the texts nearest to each in meaning."""
    vectors = fhmm.Corpus.from_texts(texts, vocabulary=vocabulary).counts().sqrt() @ lexicon.vectors.astype(np.float32)
    vectors -= vectors.mean(0)
    vectors = (vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)).astype(np.float32)
    distances = -(vectors @ vectors.T)
    nearest = distances.argpartition(n, axis=1)[:, :n]
    return np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(1, kind="stable"), 1)


def common_words(sources: Collection[str], n: int) -> tuple[list[str], np.ndarray]:
    """Return the ``n`` commonest folded words, speech and prose weighing alike, and their sentence-opening odds."""
    counts: list[Counter[str]] = [Counter() for _ in range(4)]  # last, first and second in a sentence; anywhere
    for source in sources:
        if source == JAPANESE:
            continue
        weight = {"wikischools": 1, "kyoto-en": 1}.get(source, 2)
        texts = load(source)[:: 3 if source in ARTICLES else 1]
        words = scan("\n\n".join(section.text for text in texts for section in text))
        firsts = words.sentence_words
        whole = np.diff(firsts, append=len(words.forms)) > 3
        places = (firsts[whole][1:] - 1, firsts[whole], firsts[whole] + 1, slice(None))
        folded = [fold(spelling, "en") for spelling in words.spellings]
        for counter, place in zip(counts, places, strict=True):
            tally = np.bincount(words.forms[place], minlength=len(folded))
            for form in np.flatnonzero(tally):
                counter[folded[form]] += weight * int(tally[form])
    chosen = [word for word, _ in counts[3].most_common(n)]
    table = np.array([[counter[word] for counter in counts] for word in chosen], float)
    table = np.vstack([table, [counter.total() for counter in counts] - table.sum(0)])
    rate = table[:, 1].sum() / table[:, 3].sum()
    odds = (table[:, :3] + 20 * rate) / (table[:, 3:] - table[:, :3] + 20) / rate
    return chosen, (np.log(odds) * [1, 1, 0.5]).astype(np.float32)
