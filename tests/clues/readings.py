"""Readings made by hand, and at random."""

import numpy as np
from hypothesis import strategies as st

from fhmm.evidence import Reading

STOP_WORDS = {"the", "a", "of", "is", "this", "he", "it", "and", "to", "in"}


def reading_of(text, *, language="en", vocabulary=(), every_word=False):
    """Words are split at spaces and are their own stems. "|" ends a sentence, and "/" is a gap inside one."""
    words, kinds, gaps, kind = [], [], [], 2
    for token in text.split():
        if token in "|/":
            kind = max(kind, int(token == "|"))
            gaps.append(len(words))
        else:
            words.append(token)
            kinds.append(kind)
            kind = 0
    gaps = np.array([word for word in range(1, len(words)) if every_word or word in gaps], dtype=np.int64)
    spellings = list(dict.fromkeys(words))
    stems = list(dict.fromkeys(word.lower() for word in words if word.lower() not in STOP_WORDS))
    lengths = np.array(list(map(len, words)), dtype=np.int64)
    ends = (lengths + 1).cumsum() - 1
    return Reading(
        language=language,
        text=" ".join(words),
        spans=np.column_stack([ends - lengths, ends]),
        forms=places(words, spellings),
        spellings=spellings,
        folded=[spelling.lower() for spelling in spellings],
        terms=places([word.lower() for word in words], stems),
        stems=stems,
        vocabulary_ids=places(stems, vocabulary),
        gap_kinds=np.array(kinds, dtype=np.uint8),
        gaps=gaps,
        offsets=(ends - lengths)[gaps],
        headings=np.zeros(len(gaps), bool),
        speakers=np.full(len(gaps) + 1, -1, np.int32),
        pauses=np.zeros(len(gaps), np.float32),
    )


def places(words, listed):
    numbers = {word: number for number, word in enumerate(listed)}
    return np.array([numbers.get(word, -1) for word in words], dtype=np.int32)


@st.composite
def readings(draw, words, max_words=300, vocabulary=()):
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    gap_rate = draw(st.sampled_from([0.02, 0.2, 1.0]))
    tokens = []
    for word in random.choice(words, draw(st.integers(0, max_words))):
        tokens += [word, random.choice(["|", "/"])] if random.random() < gap_rate else [word]
    return reading_of(" ".join(tokens), vocabulary=vocabulary)


def words_of(reading):
    return [reading.folded[form] for form in reading.forms]
