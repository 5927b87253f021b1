"""Titles made of a segment's own noun phrases: one, or two joined."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import spelling_facts, title_ranker
from fhmm._labelling import candidates
from fhmm._labelling.title_model import TitleModel
from fhmm._labelling.word_classes import CAPITAL_SHARE, USUAL_CASE, Case, Joint, WordClass
from fhmm._reading.reading import Reading

_ALWAYS_CAPITAL = 240  # of 255
_INITIALS = re.compile(r"(?:[A-Z]\.)+[A-Z]")  # "U.S." is read without its last stop
# In the other languages a phrase may well be no noun, so a comma makes less of a claim.
_AND = {"de": "und", "en": "and", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e"}


class RankedPhrases:
    """The phrases of each segment of one text, best first."""

    def __init__(self, reading: Reading, text: candidates.Tagged, edges: NDArray[np.int64], model: TitleModel) -> None:
        self.reading, self.text, self.language = reading, text, text.language
        words = candidates.describe_words(text, edges, reading.content)
        self.found, features = candidates.describe_phrases(text, edges, words, model.words(words.features).ravel())
        self.ranked = np.empty((len(features), 3), np.int64)
        folded = [] if text.language == "en" else reading.folded
        title_ranker.rank(text, folded, self.found, model.phrases(features), self.ranked)
        self.segments = self.found[:, candidates.SEGMENT].tolist()

    def titles(self, segment: int) -> Iterator[str]:
        """Yield the titles that a segment could have, best first."""
        for rank in range(bisect_left(self.segments, segment), bisect_right(self.segments, segment)):
            phrase, partner, is_better_alone = self.ranked[rank].tolist()
            wording = self._wording(phrase)
            if is_better_alone:
                yield capitalised(wording, self.language)
            if partner >= 0:
                link = f" {_AND[self.language]} " if self.language in _AND else ", "
                yield capitalised(wording + link + self._wording(partner), self.language)

    def _wording(self, phrase: int) -> str:
        """Return a phrase as it would stand inside a sentence."""
        first, end, takes_the, *_ = self.found[phrase].tolist()
        reading, pieces = self.reading, ["the "] if takes_the and self.language == "en" else []
        for word in range(first, end):
            if word > first:
                is_compound = self.text.joints.item(word) == Joint.HYPHEN
                pieces.append(reading.text[reading.spans.item(word, 0) - 1] if is_compound else " ")
            pieces.append(self._usual_case(word))
            if pieces[-1][-2:-1] == "." and _INITIALS.fullmatch(pieces[-1]):
                pieces.append(".")
        return "".join(pieces)

    def _usual_case(self, word: int) -> str:
        form, facts = self.text.forms.item(word), self.text.facts
        spelling = self.reading._spelling(form)
        usual = facts.item(form, USUAL_CASE)
        if spelling.islower():  # as recognised speech often is throughout
            if facts.item(form, CAPITAL_SHARE) < _ALWAYS_CAPITAL:
                return spelling
            return spelling.upper() if usual == Case.CAPITALS else spelling.capitalize()
        if usual == Case.CAPITALISED and spelling.isupper() and len(spelling) > spelling_facts.LONGEST_ACRONYM:
            return spelling.capitalize()
        opens_sentence = self.text.joints.item(word) >= Joint.STOP
        if self.text.classes.item(word) == WordClass.NAME or len(spelling) == 1:
            return spelling
        if spelling.isupper() and self.language == "en":
            return spelling if usual else spelling.lower()
        is_common = usual == Case.LOWER and spelling[1:].islower() and not spelling.endswith(("'s", "’s"))
        return self.reading._folded(form) if opens_sentence and is_common else spelling


def capitalised(title: str, language: str) -> str:
    """Give a title its first capital, unless it begins with a word like "iPhone" or "git_status"."""
    first = title.partition(" ")[0].partition("-")[0]
    capital = "İ" if language == "tr" and title[0] == "i" else title[0].title()
    return capital + title[1:] if first.islower() and "_" not in first and "." not in first else title
