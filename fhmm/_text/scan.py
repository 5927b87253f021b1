"""Find the words, sentences and paragraphs of a text."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import scanner, sentences
from fhmm._text.abbreviations import sentence_rules
from fhmm._text.characters import CLASSES, code_points
from fhmm._text.languages import language_code
from fhmm._text.layout import EXTRACTED, NO_LAYOUT, PARAGRAPH_GAP, SENTENCE_GAP, Layout
from fhmm._text.limits import check_document_size, check_word_size
from fhmm._text.tokens import Tokenizer, place_tokens, without_punctuation
from fhmm._text.words import Words

if TYPE_CHECKING:
    from fhmm._kernels.scanner import Spellings

# Words found in one call of the kernel: Ctrl-C is heard between calls.
_BLOCK = 1 << 18
_blanks = re.compile(r"\s*")


def scan(text: str, layout: Layout = NO_LAYOUT, *, language: str = "en", tokenizer: Tokenizer | None = None) -> Words:
    """Return every word of ``text`` with the gap before it."""
    language = language_code(language)
    check_document_size(len(text))
    characters, spellings = code_points(text), scanner.Spellings()
    if tokenizer is None:
        spans, forms = _find_words(characters, spellings)
    else:
        tokens, spans = place_tokens(text, tokenizer)
        forms = np.empty(len(tokens), np.int32)
        spellings.add(tokens, forms)
    if layout.sentence_starts is None or not len(spans):
        offsets = np.array([[0, len(characters)], [0, len(spans)]], np.int64)
        bare = spans if tokenizer is None else without_punctuation(characters, spans)
        gap_kinds, starts = _find_gaps(characters, offsets[0], offsets[1], bare, language)
        first_words = gap_kinds.nonzero()[0]
        starts = starts[: len(first_words)].copy()
        if tokenizer is not None:
            starts = starts.clip(np.append(0, spans[:, 1])[first_words], spans[first_words, 0])
    else:
        gap_kinds, first_words = np.zeros(len(spans), np.uint8), np.zeros(1, np.int64)
        starts = np.array([min(_skip_blanks(text, 0), spans[0, 0])], np.int64)
    if layout is not NO_LAYOUT and layout is not EXTRACTED and len(spans):
        first_words, starts = _apply(layout, text, spans, gap_kinds, first_words, starts)
    return Words(spans, forms, spellings, gap_kinds, first_words, starts)


def scan_together(
    texts: Sequence[str], spellings: "Spellings", language: str
) -> tuple[NDArray[np.int32], NDArray[np.int64], NDArray[np.uint8]]:
    """Scan plain texts in one go. Return the words' numbers in ``spellings``, the texts' first words, and gap kinds."""
    characters = code_points("\0".join(texts))
    text_offsets = np.zeros(len(texts) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts)) + 1, out=text_offsets[1:])
    spans, forms = _find_words(characters, spellings)
    word_offsets = spans.reshape(-1).searchsorted(text_offsets) // 2
    return forms, word_offsets, _find_gaps(characters, text_offsets, word_offsets, spans, language)[0]


def _find_words(characters: NDArray[np.uint32], spellings: "Spellings") -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    room, n_words, at = len(characters) // 4 + 64, 0, 0  # enough for prose with spaces
    spans, forms = np.empty((room, 2), np.int64), np.empty(room, np.int32)
    while at < len(characters) - 1:
        if n_words == len(forms):
            rest = len(characters) - at  # pages that no word reaches are never touched
            more_spans, more_forms = np.empty((n_words + rest, 2), np.int64), np.empty(n_words + rest, np.int32)
            more_spans[:n_words], more_forms[:n_words] = spans, forms
            spans, forms = more_spans, more_forms
        block = slice(n_words, n_words + _BLOCK)
        n_found, at, longest = scanner.find_words(characters, CLASSES, at, spellings, spans[block], forms[block])
        check_word_size(longest)
        n_words += n_found
    return spans[:n_words], forms[:n_words]


def _find_gaps(
    characters: NDArray[np.uint32],
    text_offsets: NDArray[np.int64],
    word_offsets: NDArray[np.int64],
    spans: NDArray[np.int64],
    language: str,
) -> tuple[NDArray[np.uint8], NDArray[np.int64]]:
    gap_kinds, starts = np.empty(len(spans), np.uint8), np.empty(len(spans), np.int64)
    sentences.find_gaps(
        characters, CLASSES, *sentence_rules(language), text_offsets, word_offsets, spans, gap_kinds, starts
    )
    return gap_kinds, starts


def _skip_blanks(text: str, offset: int) -> int:
    blanks = _blanks.match(text, offset)
    return blanks.end() if blanks else offset


def _apply(
    layout: Layout,
    text: str,
    spans: NDArray[np.int64],
    gap_kinds: NDArray[np.uint8],
    first_words: NDArray[np.int64],
    starts: NDArray[np.int64],
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Change ``gap_kinds`` to agree with the layout. Return the sentences' first words and their offsets."""
    word_starts = np.ascontiguousarray(spans[:, 0])
    edges = [edge for start, end in (*layout.headings, *layout.blocks) for edge in (start, _skip_blanks(text, end))]
    given = [*(layout.sentence_starts or ()), *(layout.paragraph_starts or ()), *edges]
    given += [turn.start for turn in layout.turns]
    offsets = np.array(given, np.int64)
    offsets.sort()
    words = word_starts.searchsorted(offsets)
    # Of several starts before one word, the last is that of the sentence which holds it.
    last = words != np.append(words[1:], len(spans))
    offsets, words = offsets[last], words[last]
    inside_word = (offsets < spans[words - 1, 1]) & (words > 0)
    offsets[inside_word] = word_starts[words[inside_word]]

    paragraphs: Sequence[int] = edges if layout.sentence_starts is None else ()
    if layout.paragraph_starts is not None:
        paragraphs = layout.paragraph_starts
        gap_kinds[first_words] = SENTENCE_GAP
    gap_kinds[words] = np.maximum(gap_kinds[words], SENTENCE_GAP)
    if paragraphs:
        paragraph_words = word_starts.searchsorted(paragraphs)
        gap_kinds[paragraph_words[paragraph_words < len(spans)]] = PARAGRAPH_GAP
    gap_kinds[0] = PARAGRAPH_GAP

    start_of_word = word_starts.copy()
    start_of_word[first_words], start_of_word[words] = starts, offsets
    first_words = gap_kinds.nonzero()[0]
    return first_words, start_of_word[first_words]
