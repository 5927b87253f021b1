"""Read texts or tokens a batch at a time, as numbers in a table of spellings."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm._document import Document, check_many, hint_if_missing
from fhmm._text.analyzer import Analyzer
from fhmm._text.layout import EXTRACTED, NO_LAYOUT, PARAGRAPH_GAP
from fhmm._text.limits import check_document_size, check_word_size
from fhmm._text.scan import scan, scan_together

if TYPE_CHECKING:
    from fhmm._kernels.scanner import Spellings

Item = TypeVar("Item")

# Enough to hide the cost of each call, and few enough for a batch's arrays to stay in the processor's cache.
_BATCH_CHARACTERS = 1 << 19


class Batch(NamedTuple):
    """Some whole documents."""

    ids: NDArray[np.int32]
    offsets: NDArray[np.int64]  # (n_documents + 1,), from 0
    gap_kinds: NDArray[np.uint8]


def joined(batches: list[Batch]) -> Batch:
    """Return the documents of several batches as one."""
    lengths = [np.diff(batch.offsets) for batch in batches]
    return Batch(
        np.concatenate([np.empty(0, np.int32), *(batch.ids for batch in batches)]),
        np.concatenate([np.zeros(1, np.int64), *lengths]).cumsum(),
        np.concatenate([np.empty(0, np.uint8), *(batch.gap_kinds for batch in batches)]),
    )


def plain_gaps(offsets: NDArray[np.int64]) -> NDArray[np.uint8]:
    """Return word gaps everywhere but at the start of each document."""
    gap_kinds = np.zeros(offsets[-1], np.uint8)
    gap_kinds[offsets[offsets < offsets[-1]]] = PARAGRAPH_GAP
    return gap_kinds


def text_groups(texts: Iterable[str | Document]) -> Iterator[list[str | Document]]:
    """Check the texts, and yield a batch's worth at a time."""
    check_many("texts", texts)

    def checked(index: int, text: object) -> tuple[str | Document, int]:
        if isinstance(text, str):
            return text, len(text)
        if isinstance(text, Document):
            return text.text if text._layout in (NO_LAYOUT, EXTRACTED) else text, len(text.text)
        advice = " For lists of tokens use Corpus.from_tokens." if isinstance(text, list | tuple) else ""
        raise TypeError(
            f"Text {index} is a {type(text).__name__}, not a str or a Document.{advice}{hint_if_missing(text)}"
        )

    return _groups(texts, checked)


def token_groups(documents: Iterable[Iterable[str]]) -> Iterator[list[list[str]]]:
    """Check the lists of tokens, and yield a batch's worth at a time."""

    def checked(index: int, document: Any) -> tuple[list[str], int]:
        if isinstance(document, str | bytes) or not isinstance(document, Iterable):
            raise TypeError(
                f"Document {index} is a {type(document).__name__}, not a list of tokens. Try Corpus.from_texts."
            )
        tokens = list(document)
        if not all(issubclass(kind, str) for kind in set(map(type, tokens))):
            raise TypeError(f"Document {index} has a token that is not a str. For numbers use Corpus.from_token_ids.")
        check_word_size(max(map(len, tokens), default=0))
        return tokens, len(tokens)

    return _groups(documents, checked)


def _groups(items: Iterable[Any], checked: Callable[[int, Any], tuple[Item, int]]) -> Iterator[list[Item]]:
    group: list[Item] = []
    total = 0
    for index, unchecked in enumerate(items):
        item, size = checked(index, unchecked)
        group.append(item)
        total += size + 16
        if total >= _BATCH_CHARACTERS:
            check_document_size(size)
            yield group
            group, total = [], 0
    if group:
        yield group


def read_texts(texts: list[Any], numbered: "Spellings", analyzer: Analyzer) -> Batch:
    """Scan strings and documents."""
    if analyzer.tokenizer is None and all(issubclass(kind, str) for kind in set(map(type, texts))):
        return Batch(*scan_together(texts, numbered, analyzer.language))
    batches = []
    for item in texts:
        text, layout = (item, NO_LAYOUT) if isinstance(item, str) else (item.text, item._layout)
        words = scan(text, layout, language=analyzer.language, tokenizer=analyzer.tokenizer)
        numbers = np.empty(len(words.spellings), np.int32)
        numbered.add(words.spellings, numbers)
        batches.append(Batch(numbers[words.forms], np.array([0, len(words.forms)], np.int64), words.gap_kinds))
    return joined(batches)


def read_tokens(documents: list[list[str]], numbered: "Spellings", analyzer: Analyzer) -> Batch:
    """Number tokens that are already split."""
    offsets = np.cumsum([0, *map(len, documents)], dtype=np.int64)
    forms = np.empty(offsets[-1], np.int32)
    for tokens, start in zip(documents, offsets.tolist(), strict=False):
        numbered.add(tokens, forms[start:])
    return Batch(forms, offsets, plain_gaps(offsets))
