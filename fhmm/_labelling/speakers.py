"""The names of those who speak, which say nothing of their subject."""

import re
from itertools import compress, islice

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import speakers as kernel
from fhmm._labelling.candidates import Tagged
from fhmm._labelling.greetings import ADDRESSES, INTRODUCTIONS
from fhmm._labelling.title_model import TitleLexicon
from fhmm._labelling.word_classes import GIVEN_NAME, USUAL_CASE, WordClass
from fhmm._reading.reading import Reading
from fhmm._reading.word_table import WordTable, folded_keys
from fhmm._text.anchored import matches_at
from fhmm._text.layout import Layout

_BEFORE_NAME = tuple(f" {words}{gap}" for words in ADDRESSES for gap in (" ", ", "))
_AFTER_NAME = re.compile(r"(?i)(?:'s)?, (?:you|your|(?:\w+ ){1,2}you|i|let['’]s|tell|thanks?|welcome|go ahead)\b")
_NAME = re.compile(r" ([A-ZÀ-Þ]\w+(?: [A-ZÀ-Þ]\w+)?)(?:[.,!?]| (?:and|und|y|et|e) )")
_LONGEST_INTRODUCTION, _OPENING_LENGTH = 25, 3000  # characters
_COLON, _LABEL = re.compile(": "), re.compile(r"(?:^|[.?!\]] )((?:[A-Z]\w+ ){0,3}[A-Z]\w+)$")
_COLONS_READ = 20
_WORD = re.compile(r"\w+")


def speakers_spellings(reading: Reading, text: Tagged, layout: Layout, lexicon: TitleLexicon) -> list[int]:
    """Return the spellings that name a speaker: one with a turn, or one who is greeted or spoken to."""
    opening_end = _OPENING_LENGTH if text.language == "en" else len(reading.text)
    introduced, addressed = kernel.possible_names(text, reading.spans, opening_end)
    speakers = {turn.speaker for turn in layout.turns} or _inline_labels(reading.text)
    speakers |= _introduced(reading.text, introduced, opening_end, lexicon)
    names = {word for speaker in speakers for word in _WORD.findall(speaker.lower())}
    names.update(reading._folded(form) for form, start, end in addressed if _is_addressed(reading.text, start, end))
    if not names:
        return []
    is_name = WordTable([*names, *(f"{name}'s" for name in names)]).look_up(reading.cached(folded_keys)) >= 0
    forms = is_name.nonzero()[0].tolist()
    return [form for form in forms if text.facts[form, USUAL_CASE] or not reading._spelling(form).islower()]


def without_spellings(text: Tagged, forms: list[int]) -> NDArray[np.int32]:
    """Return the terms, with the words of these spellings turned into stop words."""
    is_left_out = np.zeros(len(text.facts), np.int32)
    is_left_out[forms] = -1
    return text.terms | is_left_out.take(text.forms)


def _introduced(text: str, starts: list[int], end: int, lexicon: TitleLexicon) -> set[str]:
    """Return the names in "I'm Priya." and "Danke, Wolfgang.", but no ordinary word, as in "I'm Irish."."""
    names = [
        name[1]
        for start in starts
        if text[max(start - _LONGEST_INTRODUCTION, 0) : start - 1].lower().removesuffix(",").endswith(INTRODUCTIONS)
        and (name := _NAME.match(text, start - 1, end))
    ]
    if not names:
        return set()
    rows, known = lexicon.rows([name.split()[0].lower() for name in names])
    facts = lexicon.facts[rows]
    return set(compress(names, ~known | (facts[:, 0] == WordClass.NAME) | (facts[:, GIVEN_NAME] > 0)))


def _inline_labels(text: str) -> set[str]:
    """Return the names that open two or more sentences of running text, as in "... Ana Lima: Yes."."""
    colons = [colon.start() for colon in islice(matches_at(":", _COLON, text, 0, len(text)), _COLONS_READ)]
    # The pattern is slow, and a name that recurs ends in the same letters each time.
    endings = [text[colon - 2 : colon] for colon in colons]
    recurring = [colon for colon, ending in zip(colons, endings, strict=True) if endings.count(ending) > 1]
    names = [label[1] for colon in recurring if (label := _LABEL.search(text, max(colon - 50, 0), colon))]
    return {name for name in names if names.count(name) > 1}


def _is_addressed(text: str, start: int, end: int) -> bool:
    before = " " + text[max(start - 16, 0) : start].lower().replace("\n", " ")
    if before.endswith(", ") and text[end : end + 1] == "?":
        return True
    return before.endswith(_BEFORE_NAME) or bool(_AFTER_NAME.match(text, end))
