"""Training the name tagger, on each passage twice: as written, and without case or punctuation."""

from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fhmm._reading.word_table import WordTable, spellings_of
from fhmm._word_models.tagger import N_BUCKETS, N_LEARNED, N_SHAPES, N_SLOTS, UNLISTED, WEIGHT_STEP, Tagger
from training.entity_data import Labelled, label, training_passages
from training.entity_lexicon import N_CLASSES, N_NAME_KINDS, N_RATES, N_SPECIAL, word_classes
from training.multinomial import fit_multinomial

_MIN_USES = 4  # two in each copy; rarer words teach the weights that unknown ones get
_PENALTIES = (1.5, 1.0, 10.0)  # for words, classes and affixes
# Names are rare, so the likeliest tag misses many. This much is added to their log-odds.
_EAGERNESS = 1.0
# Posts are most of the labelled text, but their capitals say little about names in other writing.
_POST_WEIGHT = 0.2


def train_tagger(data: Path, wordnet: Path = Path("/usr/share/wordnet")) -> Tagger:
    """Return the tagger that the bundled model holds. ``data`` is the folder of public corpora."""
    prose, posts = training_passages(data)
    examples = [label(passage, cased=cased) for passage in prose + posts for cased in (True, False)]
    weights = [1.0] * 2 * len(prose) + [_POST_WEIGHT] * 2 * len(posts)
    return fit_tagger(examples, weights, word_classes(data, wordnet))


def fit_tagger(examples: list[Labelled], weights: list[float], classes: dict[str, int]) -> Tagger:
    """Fit a tagger to weighted passages, given the classes of the words that have one."""
    uses = Counter(example.reading.folded[form] for example in examples for form in example.reading.forms.tolist())
    own = [word for word, count in uses.most_common() if count >= _MIN_USES]  # common rows stay in the cache
    words = own + sorted(classes.keys() - set(own))
    index = WordTable(words)
    class_of = np.array([*(classes.get(word, UNLISTED) for word in words), UNLISTED])

    readings = [example.reading for example in examples]
    entry = np.concatenate([index.look_up(spellings_of(r).bare_keys)[r.forms] for r in readings])
    shape, *affixes = np.hstack([spellings_of(r).traits[:, r.forms] for r in readings])
    opens = np.concatenate([(r.gap_kinds > 0) | (np.arange(len(r.forms)) == 0) for r in readings])
    sharing = sparse.kron(_shared_class_weights(), sparse.identity(N_SLOTS), format="csr")
    blocks = [
        _context(np.where((entry < 0) | (entry > len(own)), len(own), entry), len(own) + 1, opens),
        _context(class_of[entry] * N_SHAPES + shape, N_CLASSES * N_SHAPES, opens) @ sharing,
        _indicators(np.tile(np.arange(len(entry)), len(affixes)), np.concatenate(affixes), (len(entry), N_BUCKETS)),
    ]
    tags = np.concatenate([example.tags for example in examples])
    widths = [block.shape[1] for block in blocks]
    fitted, intercepts = fit_multinomial(
        sparse.hstack(blocks, format="csr"),
        tags,
        n_classes=N_LEARNED,
        penalties=np.repeat(_PENALTIES, widths),
        sample_weights=np.repeat(weights, [len(example.tags) for example in examples]),
        max_iter=60,
    )

    by_word, shared, by_affix = np.split(fitted, np.cumsum(widths[:-1]))
    by_class = (sharing @ shared).reshape(N_CLASSES, N_SHAPES, N_SLOTS, N_LEARNED)
    by_class[:, :, 2] += intercepts + _EAGERNESS * (np.arange(N_LEARNED) > 0)
    by_word = by_word.reshape(-1, N_SLOTS, N_LEARNED)
    return Tagger(words, class_of[:-1].astype(np.uint8), _rounded(by_word), _rounded(by_class), _rounded(by_affix))


def _indicators(rows: NDArray[np.int64], columns: NDArray[np.int64], shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=shape)


def _context(values: NDArray[np.int64], n_values: int, opens: NDArray[np.bool_]) -> sparse.csr_array:
    """Mark, for each word, the value of each neighbour in its sentence, in the slot that the kernel reads."""
    words, sentence = np.arange(len(values)), opens.cumsum()
    rows, columns = [words[opens]], [values[opens] * N_SLOTS + 5]
    for slot in range(5):
        voter = words - (slot - 2)
        heard = (voter >= 0) & (voter < len(words)) & (sentence.take(voter, mode="clip") == sentence)
        rows.append(words[heard])
        columns.append(values[voter[heard]] * N_SLOTS + slot)
    return _indicators(np.concatenate(rows), np.concatenate(columns), (len(words), n_values * N_SLOTS))


def _shared_class_weights() -> sparse.csr_array:
    """Make each class and shape a sum of three weights: for its rate and shape, its kind and shape, and its class."""
    rows = np.arange(N_CLASSES * N_SHAPES)
    word_class, shape = np.divmod(rows, N_SHAPES)
    rate, kind = (
        np.where(word_class < N_SPECIAL, word_class, N_SPECIAL + part)
        for part in np.divmod(word_class - N_SPECIAL, N_NAME_KINDS)
    )
    parts = [
        (rate * N_SHAPES + shape, (N_SPECIAL + N_RATES) * N_SHAPES),
        (kind * N_SHAPES + shape, (N_SPECIAL + N_NAME_KINDS) * N_SHAPES),
        (word_class, N_CLASSES),
    ]
    return sparse.hstack([_indicators(rows, columns, (len(rows), width)) for columns, width in parts])


def _rounded(weights: NDArray[np.float64]) -> NDArray[np.int8]:
    """Only differences between tags matter, so "none" gets zeros, which compress."""
    return np.rint((weights - weights[..., :1]) / WEIGHT_STEP).clip(-127, 127).astype(np.int8)
