"""What the bundled model learns without labels: its vocabulary, topics, word frequencies and word vectors."""

from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
from scipy import sparse

import fhmm
from fhmm._reading.word_table import WordTable
from fhmm._text.analyzer import fold
from fhmm._text.layout import WORD_GAP
from fhmm._text.scan import scan
from fhmm._text.words import Words
from fhmm._word_models.lexicon import Lexicon
from training.sources import SPEECH, Section, load, n_words

N_TERMS = 36_000
N_DIMENSIONS = 96
N_CONTEXTS = 5000
# The share of each corpus that is counted. Most have one subject, which would fill the topics if all were used.
SHARES = {
    "wikipedia-en": 1,
    "wikipedia-en-2019": 1,
    "kyoto-en": 0.12,
    "papers-elife-plos": 0.3,
    "manuals": 0.4,
    "proposals-peps": 0.1,
    "legal-canada": 0.4,
    "legal-github": 1,
    "books-nonfiction": 1,
    "podcast-changelog": 0.4,
    "podcast-changelog-news": 1,
    "podcast-optech": 0.04,
    "podcast-devtools": 0.2,
    "talks-bitcoin": 0.1,
    "meetings-ethereum": 0.08,
    "meetings-tinyrec": 1,
    "qmsum-ami": 0.4,
    "qmsum-icsi": 0.4,
    "tiage": 1,
}
# A word or a pair of words may get weights of its own if this many corpora use it, so that no subject's words do.
_WORD_WITNESSES, _PAIR_WITNESSES = 6, 4


def sections_of(source: str) -> list[Section]:
    """Return the sections of a corpus that the word statistics come from, evenly spread over it."""
    texts = load(source)
    chosen = np.linspace(0, len(texts) - 1, round(SHARES[source] * len(texts))).round().astype(int)
    return [section for index in chosen for section in texts[index]]


def passages(length: int) -> list[str]:
    """Cut those sections into runs of whole units, of about ``length`` words each."""
    found = []
    for units in (section.units for source in SHARES for section in sections_of(source)):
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


def common_pairs(words: list[str], n_pairs: int) -> np.ndarray:
    """Return (n_pairs, 2): the places in ``words`` of the pairs of adjacent words that are commonest across corpora."""
    table, rates = WordTable(words), []
    for source in SHARES:
        found = _scanned(source)
        rows = table.find([fold(spelling, "en") for spelling in found.spellings])[found.forms]
        is_pair = (rows[:-1] >= 0) & (rows[1:] >= 0) & (found.gap_kinds[1:] == WORD_GAP)
        codes = (rows[:-1] * len(words) + rows[1:])[is_pair]
        rates.append(np.bincount(codes, minlength=len(words) ** 2) / (len(codes) + 50_000))
    commonest = np.argsort(-np.sort(rates, axis=0)[-_PAIR_WITNESSES], kind="stable")[:n_pairs]
    return np.column_stack(np.divmod(commonest, len(words))).astype(np.int16)


def _scanned(source: str) -> Words:
    return scan("\n\n".join(section.text for section in sections_of(source)))


def common_words(n_chosen: int) -> tuple[list[str], np.ndarray]:
    """Return the folded words that are commonest across corpora, and the log-odds of a sentence starting by each."""
    rates: dict[str, list[float]] = defaultdict(lambda: [0.0] * _WORD_WITNESSES)
    counts: list[Counter[str]] = [Counter() for _ in range(4)]  # last, first and second in a sentence; anywhere
    for source in SHARES:
        words = _scanned(source)
        firsts = words.sentence_words
        whole = np.diff(firsts, append=len(words.forms)) > 3
        places = (firsts[whole][1:] - 1, firsts[whole], firsts[whole] + 1, slice(None))
        folded = [fold(spelling, "en") for spelling in words.spellings]
        for counter, place in zip(counts, places, strict=True):
            own: Counter[str] = Counter()
            tally = np.bincount(words.forms[place], minlength=len(folded))
            for form in np.flatnonzero(tally):
                own[folded[form]] += int(tally[form])
            # Text without punctuation is nearly always speech.
            counter.update({word: count * (3 if source in SPEECH else 1) for word, count in own.items()})
        for word, count in own.items():
            rates[word].append(count / len(words.forms))
    chosen = sorted(rates, key=lambda word: -sorted(rates[word])[-_WORD_WITNESSES])[:n_chosen]
    table = np.array([[counter[word] for counter in counts] for word in chosen], float)
    table = np.vstack([table, [counter.total() for counter in counts] - table.sum(0)])
    rate = table[:, 1].sum() / table[:, 3].sum()
    odds = (table[:, :3] + 20 * rate) / (table[:, 3:] - table[:, :3] + 20) / rate
    return chosen, (np.log(odds) * [1, 1, 0.5]).astype(np.float32)
