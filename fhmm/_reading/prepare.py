"""A document to a Reading: its terms, and the gaps where it may be cut."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._document import Document
from fhmm._reading.cached_reading import CachedReading
from fhmm._reading.labels import before_labels, without_labels
from fhmm._reading.reading import Reading
from fhmm._reading.word_cache import WordCache
from fhmm._text.layout import Layout
from fhmm._text.scan import scan
from fhmm._text.words import Words

# How well a sentence could start at each word of a reading: (n_words,).
Openings = Callable[[Reading], NDArray[np.float32]]

# A "sentence" this long is a run of unpunctuated text: the first with hardly a comma, the second in any case.
_RUN_WORDS, _ENDLESS_WORDS = 50, 300
_COMMAS = ",;，、；،"
# Inside such a run, possible cuts are more than _SPACING words apart, and about twice that on average.
_SPACING, _LONGEST_UNIT = 4, 14
# What was said starts within this many characters of its label, as after a CRLF.
_AFTER_LABEL = 2


def read(
    document: Document,
    cache: WordCache,
    openings: Openings | None = None,
    *,
    keep_labels: bool = False,
    keep_markup: bool = False,
    finely: bool = False,
) -> Reading:
    """Return the reading of a whole document. With ``keep_labels``, speakers' names stay in it as stop words.

    With ``keep_markup``, the words of formulas and hidden markup are terms like any other.
    ``finely`` offers more cuts in unpunctuated text than models of format version 1 were given.
    """
    layout, analyzer = document._layout, cache.analyzer
    unread, kept = ((), layout.labels) if keep_labels else (layout.labels, ())
    markup = () if keep_markup else layout.hidden + layout.formulas
    spoken = without_labels(document.text, unread) if unread else document.text
    words = scan(spoken, layout, language=analyzer.language, tokenizer=analyzer.tokenizer)
    if unread:
        words = replace(words, sentence_starts=before_labels(words.sentence_starts, document.text, unread))
    cached, terms = cache.look_up(words.distinct)
    reading: Reading = CachedReading.of(
        cached,
        language=analyzer.language,
        text=document.text,
        spans=words.spans,
        forms=words.forms,
        terms=without_spans(terms.take(words.forms), words.spans, layout.labels + markup),
        vocabulary_ids=cached.table.vocabulary_ids.take(cached.stem_rows),
        gap_kinds=words.gap_kinds,
        **_at_gaps(words.sentence_words[1:], words.sentence_starts[1:], layout, kept),
    )
    if layout.sentence_starts is None and (runs := _unpunctuated_runs(spoken, words)):
        extra = _word_gaps(reading, runs, openings, finely)
        gaps = np.concatenate([words.sentence_words[1:], extra])
        offsets = np.concatenate(
            [words.sentence_starts[1:], before_labels(cut_offsets(reading, extra), document.text, unread)]
        )
        order = gaps.argsort(kind="stable")
        reading = reading._with(**_at_gaps(gaps[order], offsets[order], layout, kept))
    return reading


def without_spans(
    terms: NDArray[np.int32], words: NDArray[np.int64], spans: Sequence[tuple[int, int]]
) -> NDArray[np.int32]:
    """Return the terms, with each word that starts in one of the spans turned into a stop word."""
    if spans:
        terms = terms.copy()
        for first, last in np.searchsorted(words[:, 0], spans).tolist():
            terms[first:last] = -1
    return terms


def _at_gaps(
    gaps: NDArray[np.int64], offsets: NDArray[np.int64], layout: Layout, labels: Sequence[tuple[int, int]]
) -> dict[str, Any]:
    """Drop the gaps that the layout forbids, and say what it knows of the others."""
    headings = np.zeros(len(gaps), bool)
    if layout.headings or layout.blocks or layout.hidden or layout.formulas or labels:
        keep = np.ones(len(gaps), bool)
        for start, end in layout.blocks + layout.hidden + layout.formulas:
            keep[offsets.searchsorted(start, "right") : offsets.searchsorted(end)] = False
        for start, end in labels:
            keep[offsets.searchsorted(start, "right") : offsets.searchsorted(end + _AFTER_LABEL, "right")] = False
        for start, end in layout.headings:
            first, after = offsets.searchsorted(start, "right"), offsets.searchsorted(end)
            if first > 0 and offsets[first - 1] == start:
                headings[first - 1] = True
            keep[first : after + 1] = False
        gaps, offsets, headings = gaps[keep], offsets[keep], headings[keep]
    speakers = np.full(len(gaps) + 1, -1, np.int32)
    if layout.turns:
        starts, names = zip(*layout.turns, strict=True)
        numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
        speaking = np.array([-1, *map(numbers.__getitem__, names)], np.int32)
        speakers[1:] = speaking[np.searchsorted(starts, offsets, "right")]
        speakers[0] = speaking[1] if len(gaps) == 0 or starts[0] < offsets[0] else -1
    pauses = np.zeros(len(gaps), np.float32)
    if len(layout.cues) > 1:
        cue_starts, start_times, end_times = np.array(layout.cues).T
        cue = cue_starts.searchsorted(offsets).clip(1, len(cue_starts) - 1)
        pauses[:] = np.where(cue_starts[cue] == offsets, start_times[cue] - end_times[cue - 1], 0).clip(0, 3600)
    return {"gaps": gaps, "offsets": offsets, "headings": headings, "speakers": speakers, "pauses": pauses}


def _unpunctuated_runs(text: str, words: Words) -> list[tuple[int, int]]:
    """Return the first word and the end of each sentence that is too long to be one."""
    edges = np.concatenate((words.sentence_words, (len(words.forms),)))
    runs = []
    for sentence in (edges[1:] - edges[:-1] > _RUN_WORDS).nonzero()[0].tolist():
        first, end = int(edges[sentence]), int(edges[sentence + 1])
        if end - first <= _ENDLESS_WORDS:
            span = text[words.spans[first, 0] : words.spans[end - 1, 1]]
            if sum(map(span.count, _COMMAS)) * _RUN_WORDS * 2 >= end - first:
                continue
        runs.append((first, end))
    return runs


def _word_gaps(
    reading: Reading, runs: list[tuple[int, int]], openings: Openings | None, finely: bool
) -> NDArray[np.int64]:
    """Choose possible cuts inside the runs: the words that would open a sentence better than their neighbours."""
    n_words = len(reading.forms)
    scores = np.zeros(n_words, np.float32) if openings is None else openings(reading)
    # With no better reason, the cuts fall at even steps.
    scores[:: 2 * _SPACING] += 1e-3
    possible = np.zeros(n_words, bool)
    for first, end in runs:
        possible[first + _SPACING : end - _SPACING + 1] = True
        spans = reading.spans[first:end]
        if reading.text.count("\u200b", spans[0, 0], spans[-1, 1]) * 2 * _SPACING >= end - first:
            # Zero-width spaces mark the true words of Thai or Khmer, of which the scanner's are only pieces.
            scores[first + 1 : end][spans[1:, 0] == spans[:-1, 1]] = -np.inf
    chosen = possible & _are_peaks(scores)
    if finely:
        # A word may have lost only to one that lost in turn, which leaves a long stretch with nowhere to cut.
        is_near = np.convolve(chosen, np.ones(2 * _SPACING + 1), "same") > 0
        units = chosen.cumsum()
        is_long = np.bincount(units)[units] > _LONGEST_UNIT
        chosen |= possible & is_long & _are_peaks(np.where(is_near, -np.inf, scores))
    return np.flatnonzero(chosen)


def _are_peaks(scores: NDArray[np.floating]) -> NDArray[np.bool_]:
    peaks = np.ones(len(scores), bool)
    for distance in range(1, _SPACING + 1):
        peaks[distance:] &= scores[distance:] > scores[:-distance]
        peaks[:-distance] &= scores[:-distance] >= scores[distance:]
    return peaks


def cut_offsets(reading: Reading, words: NDArray[np.int64]) -> NDArray[np.int64]:
    """Cut just before each word, and before any bracket or quotation mark that opens with it."""
    starts = reading.spans[words, 0]
    for index in np.flatnonzero(starts - reading.spans[words - 1, 1] > 1):
        between = reading.text[reading.spans[words[index] - 1, 1] : starts[index]]
        if not between[-1].isspace() and len(opening := between.rsplit(maxsplit=1)[-1]) < len(between):
            starts[index] -= len(opening)
    return starts
