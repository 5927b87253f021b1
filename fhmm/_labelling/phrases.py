"""Titles made of a segment's own noun phrases: one, or two joined."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._labelling import candidates
from fhmm._labelling.title_model import TitleModel
from fhmm._labelling.word_classes import CAPITAL_SHARE, LONGEST_ACRONYM, RARITY, USUAL_CASE, Case, Joint, WordClass
from fhmm._reading.reading import Reading

_HEADING_TERMS = 3.0  # in a typical heading
_VERBATIM_WEIGHT = 0.1  # of the chance that an author would write just this phrase, beside its expected F1
_SECOND_PHRASE_COST = 0.02
# A word by itself may well be in the author's heading, and yet tell a reader little. It counts for less if it is an
# everyday one, if it needs "the", and if most of the document's segments have it. It then wants a partner.
_WEAKNESS = 0.75
_EVERYDAY = 115  # the rarity of one word in 15,000
_MOST_SEGMENTS = 0.7
_MOST_TERMS = 5
_LONGEST_ENDING = 2  # letters
_MENTIONS_OF_SECOND = 3, 2  # the fewest, of one word and of a longer phrase
_ALWAYS_CAPITAL = 240  # of 255
_INITIALS = re.compile(r"(?:[A-Z]\.)+[A-Z]")  # "U.S." is read without its last stop
# In the other languages a phrase may well be no noun, so a comma makes less of a claim.
_AND = {"de": "und", "en": "and", "es": "y", "fr": "et", "it": "e", "nl": "en", "pt": "e"}


class Phrase(NamedTuple):
    first: int
    end: int
    n_terms: int
    takes_the: int
    is_weak: int
    may_be_second: int
    matches: float  # how many of its terms the author's heading is expected to hold
    verbatim: float


def _worth(matches: Any, n_terms: Any, verbatim: Any) -> Any:
    """Mostly the F1 that a title is expected to have; of numbers, or of arrays."""
    return 2 * matches / (n_terms + _HEADING_TERMS) + _VERBATIM_WEIGHT * verbatim


class RankedPhrases:
    """The phrases of each segment of one text, best first."""

    def __init__(
        self, reading: Reading, text: candidates.Tagged, edges: NDArray[np.int64], model: TitleModel, language: str
    ) -> None:
        self.reading, self.text, self.language = reading, text, language
        words = candidates.describe_words(text, edges, len(reading.stems))
        chances = model.words(words.features).ravel()
        phrases = candidates.describe_phrases(text, edges, words, chances, is_tagged=language == "en")
        found, scores = phrases.found, model.phrases(phrases.features)
        segments, firsts, _, n_terms, takes_the = found.T
        is_everyday = (text.facts[text.forms[firsts], RARITY] < _EVERYDAY) & (language == "en")
        weaknesses = takes_the + is_everyday + (words.spread(firsts) > max(_MOST_SEGMENTS, 2 / (len(edges) - 1)))
        weaknesses *= n_terms == 1
        scores *= _WEAKNESS ** weaknesses[:, None]
        scores[:, 0] *= n_terms
        # Most poor titles are a good phrase joined to a passing mention.
        may_be_second = (weaknesses == 0) & (phrases.counts >= np.where(n_terms == 1, *_MENTIONS_OF_SECOND))
        order = np.lexsort((-_worth(scores[:, 0], n_terms, scores[:, 1]), segments))
        self.found, self.scores = np.column_stack([found[:, 1:], weaknesses, may_be_second])[order], scores[order]
        self.edges = segments.searchsorted(np.arange(len(edges))).tolist()

    def titles(self, segment: int) -> Iterator[str]:
        """Yield the titles that a segment could have, best first."""
        rows = slice(self.edges[segment], self.edges[segment + 1])
        phrases = [
            Phrase(*place, *score)
            for place, score in zip(self.found[rows].tolist(), self.scores[rows].tolist(), strict=True)
        ]
        for index, phrase in enumerate(phrases):
            partner, is_better = self._partner(phrase, phrases[index + 1 :])
            if not is_better:
                yield capitalised(self._wording(phrase), self.language)
            if partner is not None:
                link = f" {_AND[self.language]} " if self.language in _AND else ", "
                yield capitalised(self._wording(phrase) + link + self._wording(partner), self.language)

    def _partner(self, phrase: Phrase, others: list[Phrase]) -> tuple[Phrase | None, bool]:
        """Return the phrase that adds most to this one, and whether the two make a better title than it alone."""
        terms = self.text.terms
        own, best, best_worth = set(terms[phrase.first : phrase.end].tolist()) - {-1}, None, 0.0
        for other in others:
            if not other.may_be_second:
                continue
            n_terms = phrase.n_terms + other.n_terms
            worth = _worth(phrase.matches + other.matches, n_terms, phrase.verbatim)
            if (
                worth > best_worth
                and n_terms <= _MOST_TERMS
                and own.isdisjoint(terms[other.first : other.end].tolist())
                and not self._is_inflection(phrase, other)
            ):
                best, best_worth = other, worth
        alone = 0 if phrase.is_weak else _worth(phrase.matches, phrase.n_terms, phrase.verbatim) + _SECOND_PHRASE_COST
        return best, best_worth > alone

    def _is_inflection(self, phrase: Phrase, other: Phrase) -> bool:
        """Whether the phrases end in forms of one word, which get two terms if the language has not been stemmed."""
        if self.language == "en":
            return False
        shorter, longer = sorted((self.reading.folded[self.text.forms[p.end - 1]] for p in (phrase, other)), key=len)
        return longer.startswith(shorter) and len(longer) - len(shorter) <= _LONGEST_ENDING

    def _wording(self, phrase: Phrase) -> str:
        """Return a phrase as it would stand inside a sentence."""
        reading, pieces = self.reading, ["the "] if phrase.takes_the and self.language == "en" else []
        for word in range(phrase.first, phrase.end):
            if word > phrase.first:
                is_compound = self.text.joints.item(word) == Joint.HYPHEN
                pieces.append(reading.text[reading.spans.item(word, 0) - 1] if is_compound else " ")
            pieces.append(self._usual_case(word))
            if pieces[-1][-2:-1] == "." and _INITIALS.fullmatch(pieces[-1]):
                pieces.append(".")
        return "".join(pieces)

    def _usual_case(self, word: int) -> str:
        form, facts = self.text.forms.item(word), self.text.facts
        spelling = self.reading.spellings[form]
        usual = facts.item(form, USUAL_CASE)
        if spelling.islower():  # as recognised speech often is throughout
            if facts.item(form, CAPITAL_SHARE) < _ALWAYS_CAPITAL:
                return spelling
            return spelling.upper() if usual == Case.CAPITALS else spelling.capitalize()
        if usual == Case.CAPITALISED and spelling.isupper() and len(spelling) > LONGEST_ACRONYM:
            return spelling.capitalize()
        opens_sentence = self.text.joints.item(word) >= Joint.STOP
        if self.text.classes.item(word) == WordClass.NAME or len(spelling) == 1:
            return spelling
        if spelling.isupper() and self.language == "en":
            return spelling if usual else spelling.lower()
        is_common = usual == Case.LOWER and spelling[1:].islower() and not spelling.endswith(("'s", "’s"))
        return self.reading.folded[form] if opens_sentence and is_common else spelling


def capitalised(title: str, language: str) -> str:
    """Give a title its first capital, unless it begins with a word like "iPhone" or "git_status"."""
    first = title.partition(" ")[0].partition("-")[0]
    capital = "İ" if language == "tr" and title[0] == "i" else title[0].title()
    return capital + title[1:] if first.islower() and "_" not in first and "." not in first else title
