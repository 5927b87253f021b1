"""Words in the scripts that put no spaces between them, which are read as pairs of characters."""

import numpy as np
from numpy.typing import NDArray

from fhmm._labelling.function_words import common_words
from fhmm._patterns import lazy
from fhmm._reading.reading import Reading

UNSPACED = lazy("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\U00020000-\U0003ffff]")
# Hiragana and these Chinese characters are grammar: a pair that holds one straddles the edge of a word.
GRAMMAR = lazy("[\u3041-\u309f的了是在和与與或也都就而及把被这這那我你他她它们們个個很着吗嗎呢吧之其每您什怎么麼些]")
KATAKANA = lazy("[\u30a1-\u30fa\u30fc]")
_KANA = lazy("[\u3041-\u30ff]")
_RUN = lazy(f"{UNSPACED.pattern}+")
# No syllable starts with a mark or a following vowel, or ends with a vowel that Thai and Lao write first.
_WHOLE_SYLLABLES = lazy(r"[^\Wะาำະາຳ].+[^เ-ไເ-ໄ]")
_LONGEST_COMPOUND, _LONGEST_KATAKANA = 12, 30
_OCCURRENCES_COMPARED = 6
_QUOTING_SHARE = 0.8  # of a passage's characters that are ASCII


def whole_word(reading: Reading, word: int, first: int, end: int) -> str:
    """Return the content word that a pair of characters is part of, in the segment of the words ``first`` to ``end``.

    The result is empty for a function word, and if there is no telling where the word ends.
    """
    pair = reading.spellings[reading.forms[word]]
    grown = _grown(reading.text, pair, reading.spans[first, 0], reading.spans[end - 1, 1])
    if is_alphabetic(pair):
        return "" if _is_function_word(grown, "th", reading, first, end) else grown
    if grown == pair and not KATAKANA.match(pair):
        # A pair that straddles two words is rarer than the pair that either of them makes.
        beside = [
            other
            for other in (word - 1, word + 1)
            if first <= other < end and reading.spans[min(word, other), 1] == reading.spans[max(word, other), 0]
        ]
        counts = reading.cached(_form_counts)
        if any(
            counts[form] > counts[reading.forms[word]] and not GRAMMAR.search(reading.spellings[form])
            for form in reading.forms[beside]
        ):
            return ""
    return "" if _is_function_word(grown, "zh", reading, first, end) else grown


def _is_function_word(word: str, language: str, reading: Reading, first: int, end: int) -> bool:
    """A word that English prose quotes is taken to be none, which saves loading the lists, a slow import."""
    passage = reading.text[reading.spans[first, 0] : reading.spans[end - 1, 1]]
    is_quoted = reading.language == "en" and len(passage.encode("ascii", "ignore")) > _QUOTING_SHARE * len(passage)
    return not is_quoted and word in common_words(language)


def _form_counts(reading: Reading) -> NDArray[np.intp]:
    return np.bincount(reading.forms)


def _grown(text: str, pair: str, start: int, end: int) -> str:
    """Grow a pair of characters for as long as its occurrences agree."""
    places: list[int] = []
    place = text.find(pair, start, end)
    while place >= 0 and len(places) < _OCCURRENCES_COMPARED:
        places.append(place)
        place = text.find(pair, place + len(pair), end)
    if not places:
        return pair
    if "\u200b" in text[max(places[0] - _LONGEST_COMPOUND, 0) : places[0] + _LONGEST_COMPOUND]:
        return _marked_word(text, places[0], start, end)
    katakana = bool(KATAKANA.match(pair))

    def continues(shift: int) -> bool:
        if places[0] + shift < start or places[-1] + shift >= end:
            return False
        character = text[places[0] + shift]
        if not UNSPACED.match(character) or GRAMMAR.match(character) or character == "・":
            return False
        if bool(KATAKANA.match(character)) != katakana:
            return False
        # A run of katakana is one word, whatever the other occurrences do.
        return katakana or all(text[place + shift] == character for place in places)

    left, right, limit = 0, len(pair), _LONGEST_KATAKANA if katakana else _LONGEST_COMPOUND
    while right - left <= limit and continues(right):
        right += 1
    while right - left <= limit and continues(left - 1):
        left -= 1
    word = text[places[0] + left : places[0] + right]
    if katakana:
        return word if len(word) <= limit else ""
    # A lone occurrence agrees with itself up to the end of its clause, which is a word only if it is short.
    # In Japanese it stops at the next kana, and so at the end of a word.
    japanese = _KANA.search(text, max(places[0] - _LONGEST_COMPOUND, 0), places[0] + _LONGEST_COMPOUND)
    longest = _LONGEST_COMPOUND if japanese or len(places) > 1 else 4
    if is_alphabetic(pair):  # two letters are no word, and nor is what begins or ends inside a syllable
        found = _WHOLE_SYLLABLES.search(word) if len(places) > 1 and len(word) <= longest else None
        return found[0] if found else ""
    return word if len(word) <= longest else pair


def is_alphabetic(word: str) -> bool:
    """Whether a word of an unspaced script is in Thai, Lao, Burmese or Khmer, and not in Chinese or Japanese."""
    return word < "\u3000"


def _marked_word(text: str, place: int, start: int, end: int) -> str:
    """Return the word around this place, in a text that puts a zero-width space between its words."""
    runs = _RUN.finditer(text, max(place - 2 * _LONGEST_COMPOUND, start), min(place + 2 * _LONGEST_COMPOUND, end))
    return next((run[0] for run in runs if run.end() > place and len(run[0]) < 2 * _LONGEST_COMPOUND), "")
