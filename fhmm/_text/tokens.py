"""Place the tokens of a user's tokenizer in the text."""

import re
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._text.characters import CLASSES, PHRASED
from fhmm._text.limits import check_word_size

Tokenizer = Callable[[str], Iterable[str] | Iterable[tuple[int, int]]]

has_letter_or_digit = re.compile(r"[^\W_]").search


def _lower(text: str) -> str:
    """Lower the case so that every character keeps its offset, whatever its neighbours are."""
    return text.replace("İ", "i").lower().replace("ς", "σ")


def place_tokens(text: str, tokenizer: Tokenizer) -> tuple[list[str], NDArray[np.int64]]:
    """Return the tokens that are words, and their spans."""
    found: Iterable[Any] = tokenizer(text)
    if isinstance(found, str) or not isinstance(found, Iterable):
        raise TypeError(f"The tokenizer must return strings or (start, end) pairs, not a {type(found).__name__}.")
    lowered = _lower(text)
    tokens: list[str] = []
    edges: list[int] = []
    end = 0
    for item in found:
        if isinstance(item, str):
            token = item.strip()
            if not has_letter_or_digit(token):
                continue
            start = lowered.find(_lower(token), end)
            if start < 0:
                raise ValueError(
                    f"The tokenizer gave {token[:50]!r}, which is not in the text after offset {end}. Return pieces of "
                    "the text in order, or (start, end) pairs; for other tokens use Corpus.from_tokens."
                )
        else:
            start, token = _piece(text, item, end)
            if not has_letter_or_digit(token):
                continue
        check_word_size(len(token))
        end = start + len(token)
        tokens.append(token)
        edges += (start, end)
    return tokens, np.array(edges, np.int64).reshape(-1, 2)


def without_punctuation(characters: NDArray[np.uint32], spans: NDArray[np.int64]) -> NDArray[np.int64]:
    """Shrink the spans of tokens such as ``"end."``, so that their punctuation lies in the gaps."""
    letters = np.flatnonzero(CLASSES[characters] <= PHRASED)
    first, after = letters.searchsorted(spans.T)
    has_letters = first < after
    shrunk = spans.copy()
    shrunk[has_letters] = np.column_stack([letters[first[has_letters]], letters[after[has_letters] - 1] + 1])
    return shrunk


def _piece(text: str, pair: Any, earliest: int) -> tuple[int, str]:
    if not (
        isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2 and all(isinstance(x, Integral) for x in pair)
    ):
        raise TypeError(f"The tokenizer must return strings or (start, end) pairs, not {type(pair).__name__} items.")
    start, end = map(int, pair)
    if not earliest <= start <= end <= len(text):
        raise ValueError(f"The tokenizer gave the span {start, end}; spans must be in the text, in order, and apart.")
    piece = text[start:end]
    return end - len(piece.lstrip()), piece.strip()
