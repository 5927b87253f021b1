"""A user's texts as a corpus of passages, each short enough to keep to about one topic."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from fhmm._corpus.corpus import Corpus
from fhmm._text.analyzer import Analyzer

PASSAGE_CHARACTERS = 2000
MAX_TERMS = 100_000
# More text than this goes to a memory-mapped file.
_IN_MEMORY_CHARACTERS = 30_000_000
# With fewer passages than this, a word that only one of them uses is still worth a place in the vocabulary.
_MANY_PASSAGES = 200


def passages(text: str, boundaries: Iterable[int] = ()) -> Iterator[str]:
    """Yield a text's segments, the long ones in parts."""
    for start, end in pairwise([0, *boundaries, len(text)]):
        while end - start > 2 * PASSAGE_CHARACTERS:
            near, far = start + PASSAGE_CHARACTERS * 3 // 4, start + PASSAGE_CHARACTERS * 3 // 2
            seams = (text.find(seam, near, far) for seam in ("\n\n", "\n\r\n", ". ", " ", "\n"))
            cut = next((seam + 1 for seam in seams if seam >= 0), far)
            yield text[start:cut]
            start = cut
        yield text[start:end]


@contextmanager
def corpus_of(texts: Iterator[str], analyzer: Analyzer) -> Iterator[Corpus]:
    """Read the passages once, keeping few of them in memory however many there are."""
    first: deque[str] = deque()
    size = 0
    for text in texts:
        first.append(text)
        size += len(text)
        if size > _IN_MEMORY_CHARACTERS:
            break
    if not first:
        raise ValueError("There are no texts to learn from.")
    are_many = len(first) >= _MANY_PASSAGES
    with TemporaryDirectory(prefix="fhmm-", ignore_cleanup_errors=True) as folder:
        corpus = Corpus.from_texts(
            chain((first.popleft() for _ in range(len(first))), texts),  # each is freed once it is read
            language=analyzer.language,
            lemmas=analyzer.lemmas,
            extra_stop_words=analyzer.extra_stop_words,
            min_documents=2 if are_many else 1,
            max_terms=MAX_TERMS,
            path=Path(folder, "corpus") if size > _IN_MEMORY_CHARACTERS else None,
        )
        if are_many and not len(corpus.vocabulary):
            raise ValueError("There is nothing to fit on: no content word occurs in two of the texts. Give more text.")
        yield corpus


def pieces(corpus: Corpus) -> Iterator[Corpus]:
    """Yield the corpus a few thousand passages at a time."""
    for first in range(0, len(corpus), 4000):
        yield corpus._slice(first, min(first + 4000, len(corpus)))
