"""The words that set each segment apart."""

import re

import numpy as np
from numpy.typing import NDArray

from fhmm._decoding.forbidden_gaps import LONGEST_HEADING
from fhmm._kernels import keywords as kernel
from fhmm._labelling import title_model
from fhmm._labelling.function_words import language_of
from fhmm._labelling.keyword_classes import CAPITALISED, CLASS_WEIGHTS, WEAK
from fhmm._labelling.unspaced import UNSPACED, whole_word
from fhmm._labelling.word_classes import KEYWORD_CLASS
from fhmm._labelling.word_facts import Facts, facts_of
from fhmm._reading.prepare import without_spans
from fhmm._reading.reading import Reading
from fhmm._text.anchored import matches_at
from fhmm._text.layout import PARAGRAPH_GAP

# Text that is not prose, by the character that it begins with.
_MARKS = {
    # What transcribers add, such as {vocalsound} and [upbeat music]; then badges, and the targets of links.
    "{": re.compile(r"\{[\w ]{1,24}\}"),
    "[": re.compile(r"\[(?:[\w ]{1,24}\](?![(\[\]])|!\[[^\[\]]{0,80}\])"),
    "]": re.compile(r"\]\([^\s()]{1,500}"),
    "/": re.compile(r"(?<=:)//[!-~]+"),
    "<": re.compile(r"<(?:[a-z]\w{0,12} [\w-]{1,30}=[^<>]{0,500}|/[a-z]\w{0,12}>)"),
    "`": re.compile(r"```\w+"),
}
# Headings have these whatever they are about.
_NUMBERING = re.compile(r"(?i:chapter|section|part|appendix|page)|[IVX]+")
_SENTENCE_MARK = re.compile(r"[.,;!|。]")
_HEADING_KEYWORDS = 2


def keywords(
    reading: Reading, starts: NDArray[np.int64], rarity: NDArray[np.float32], n_keywords: int = 5
) -> list[tuple[str, ...]]:
    """Return the keywords of each segment, best first.

    ``starts`` is ``(n_segments,)``, the first word of each segment, never descending; a segment may have no words.
    ``rarity`` is ``(len(reading.stems),)``, a positive weight like an inverse document frequency.
    """
    n_words = len(reading.terms)
    firsts = np.asarray(starts).tolist()
    if len(rarity) != len(reading.vocabulary_ids):
        raise ValueError(f"rarity has {len(rarity)} weights for {len(reading.vocabulary_ids)} stems.")
    if firsts and (firsts != sorted(firsts) or firsts[0] < 0 or firsts[-1] > n_words):
        raise ValueError(f"starts must ascend from 0 to at most {n_words}.")
    if not n_words or n_keywords < 1:
        return [()] * len(firsts)

    # Spare candidates replace duplicates, of which character pairs give many.
    terms = reading.cached(prose_terms)
    best, seen_inside = rank(reading, terms, starts, rarity, 3 * n_keywords)
    found = []
    headed: set[int] = set()
    has_lines = "\n" in reading.text or "\r" in reading.text
    for first, end, words, forms in zip(
        firsts, [*firsts[1:], n_words], best.tolist(), reading.forms[best].tolist(), strict=False
    ):
        heading = _heading_words(reading, first, end) if has_lines else []
        if heading:
            # A word of every heading, as in "Release notes for ...", tells no two segments apart.
            words = _heading_first(reading, terms, [word for word in heading if terms[word] not in headed], words)
            headed.update(terms[heading].tolist())
            forms = reading.forms[words].tolist()
        chosen: dict[str, str] = {}
        for word, form in zip(words, forms, strict=True):
            if word < 0 or len(chosen) == n_keywords:
                break
            label = reading._spelling(form)
            is_usual = label.islower() or (seen_inside[form] and not heading and not label.isupper())
            if not (is_usual and label.isascii() and label.isalpha()):
                if len(label) <= 4 and UNSPACED.match(label):
                    label = whole_word(reading, word, first, end)
                    if not label or any(label in other or other in label for other in chosen):
                        continue
                else:
                    has_capital = bool(seen_inside[form]) and not _has_headings_capital(reading, word, heading)
                    label = _usual_spelling(reading, word, label, has_capital)
            if label:  # a tokenizer may give a possessive's ending alone
                chosen.setdefault(label.lower().removesuffix("s"), label)
        found.append(tuple(chosen.values()))
    return found


def rank(
    reading: Reading, terms: NDArray[np.int32], starts: NDArray[np.int64], rarity: NDArray[np.float32], n_best: int
) -> tuple[NDArray[np.int64], bytearray]:
    """Return a word for each segment's best terms, then -1; and which spellings occur inside a sentence."""
    best, seen_inside = np.empty((len(starts), n_best), np.int64), bytearray(reading._n_spellings)
    rarity, starts = np.ascontiguousarray(rarity, np.float32), np.ascontiguousarray(starts, np.int64)
    kernel.rank(
        terms, reading.forms, reading.gap_kinds, _facts(reading), CLASS_WEIGHTS, rarity, starts, seen_inside, best
    )
    return best, seen_inside


def _facts(reading: Reading) -> Facts:
    return facts_of(reading, title_model.bundled().lexicon, reading.cached(language_of))


def prose_terms(reading: Reading) -> NDArray[np.int32]:
    """Return the terms, with the words of transcription marks, addresses and markup turned into stop words."""
    text, start, end = reading.text, max(int(reading.spans[0, 0]) - 1, 0), int(reading.spans[-1, 1]) + 1
    marks = [
        mark.span() for opening, pattern in _MARKS.items() for mark in matches_at(opening, pattern, text, start, end)
    ]
    return without_spans(reading.terms, reading.spans, marks)


def _heading_words(reading: Reading, first: int, end: int) -> list[int]:
    """Return the words fit for a title in the heading that opens a segment: a short paragraph that is no sentence."""
    for _ in range(2):  # "Chapter 2" may stand above the heading itself
        gaps = reading.gap_kinds[first : min(first + LONGEST_HEADING + 1, end)].tobytes()
        after = first + gaps.find(PARAGRAPH_GAP, 1)
        if after < first or gaps[0] != PARAGRAPH_GAP:
            break
        forms = reading.forms[first:after]
        spellings, kinds = list(map(reading._spelling, forms.tolist())), _facts(reading)[forms, KEYWORD_CLASS].tolist()
        words = [
            word
            for word, spelling, kind in zip(range(first, after), spellings, kinds, strict=True)
            if reading.terms[word] >= 0 and WEAK <= kind <= CAPITALISED and not _NUMBERING.fullmatch(spelling)
        ]
        if words:
            rest_of_line = reading.text[reading.spans[after - 1, 1] : reading.spans[after, 0]].partition("\n")[0]
            is_sentence = _SENTENCE_MARK.search(rest_of_line) and not spellings[0].isdigit()
            return [] if is_sentence or UNSPACED.match(spellings[-1]) else words
        first = after
    return []


def _has_headings_capital(reading: Reading, word: int, heading: list[int]) -> bool:
    """Whether the word follows a heading's number, or stands in a heading with a capital on every word."""
    if word not in heading:
        return False
    before, *spellings = map(reading._spelling, reading.forms[[max(word - 1, 0), *heading]].tolist())
    return before[0].isdigit() or (len(heading) > 1 and not any(map(str.islower, spellings)))


def _heading_first(reading: Reading, terms: NDArray[np.int32], heading: list[int], ranked: list[int]) -> list[int]:
    """Put the heading's best words before the other ranked ones, in the heading's order."""
    by_term = {terms[word]: word for word in ranked if word >= 0}
    places = {term: place for place, term in enumerate(by_term)}
    own = {terms[word]: word for word in heading if terms[word] >= 0}
    chosen = sorted(own, key=lambda term: places.get(term, len(places)))[:_HEADING_KEYWORDS]
    first = []
    for term in filter(chosen.__contains__, own):
        # The text knows better than the heading whether the word has a capital.
        usual = by_term.pop(term, own[term])
        same = reading._folded(reading.forms[usual]) == reading._folded(reading.forms[own[term]])
        first.append(usual if same else own[term])
    return first + list(by_term.values())


def _usual_spelling(reading: Reading, word: int, label: str, seen_inside: bool) -> str:
    """Drop a possessive, and capitals that belong to the sentence and not to the word."""
    if reading.language == "en" and label.endswith(("'s", "’s", "'S", "’S")):
        label = label[:-2]
    if label.isupper():
        start, end = reading.spans[word].tolist()
        before, after = reading.text[max(start - 12, 0) : start], reading.text[end : end + 12]
        shouted = (before + after).isupper() or (len(label) > 6 and label.isalpha())
        return label.lower() if shouted else label
    if seen_inside or reading.cached(language_of) == "de" or not label[1:].islower():
        return label
    return label.replace("İ", "i").lower()
