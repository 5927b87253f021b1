"""A title for each segment: its heading if it opens with one, and else the best phrase that no other segment has."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._labelling import candidates, courtesies, speakers, title_model
from fhmm._labelling.function_words import language_of
from fhmm._labelling.headings import opening_heading
from fhmm._labelling.keywords import prose_terms
from fhmm._labelling.phrases import RankedPhrases, capitalised
from fhmm._labelling.unspaced import UNSPACED, is_alphabetic
from fhmm._labelling.word_classes import GREETS
from fhmm._reading.reading import Reading
from fhmm._text.layout import Layout

_REMEMBERED = 10_000  # titles, in a feed


class UsedTitles:
    """The titles that a document has so far, whatever their letter case and articles."""

    def __init__(self) -> None:
        self._counts: dict[str, int] = {}
        self.n_segments = 0

    def claim(self, title: str) -> int:
        """Return how often the title has now been asked for: 1 if it is free."""
        key = " ".join(sorted(title.casefold().removeprefix("the ").replace(" the ", " ").split(" and ")))
        self._counts[key] = self._counts.get(key, 0) + 1
        return self._counts[key]

    def forget_oldest(self) -> None:
        """Keep a feed's memory constant."""
        if len(self._counts) > 2 * _REMEMBERED:
            self._counts = dict(list(self._counts.items())[-_REMEMBERED:])


class Titling(NamedTuple):
    """For a text whose titles are made in several steps: a feed, or the levels of an outline."""

    used: UsedTitles
    # For each segment that is to have a title, the offset from which a heading is its own. The others are context.
    wanted: Mapping[int, int]


def titles(
    reading: Reading,
    layout: Layout,
    starts: NDArray[np.int64],
    keywords: Sequence[tuple[str, ...]],
    titling: Titling | None = None,
) -> list[str]:
    """Return the title of each segment. ``starts`` are their offsets, ascending from 0."""
    edges = [*starts.tolist(), len(reading.text)]
    used, wanted = titling or Titling(UsedTitles(), dict(enumerate(edges[:-1])))
    found = [""] * len(starts)
    for index, start in wanted.items():
        if (heading := opening_heading(reading.text, layout, start, edges[index + 1])) and heading.wording:
            found[index] = heading.wording
            used.claim(heading.wording)
    needs_phrases = len(reading.forms) and not all(found[index] for index in wanted)
    maker = _TitleMaker(reading, layout, edges) if needs_phrases else None
    for index in wanted:
        used.n_segments += 1
        if not found[index]:
            found[index] = _first_free(maker.options(index, keywords[index]) if maker else (), used)
    return found


def _first_free(options: Iterable[str], used: UsedTitles) -> str:
    """A segment that only repeats another has its title and a count; one with no word to offer has its number."""
    repeated = ""
    for title in options:
        if (n_claims := used.claim(title)) == 1:
            return title
        repeated = repeated or f"{title} ({n_claims})"
    if repeated and used.claim(repeated) == 1:
        return repeated
    return next(title for number in count(used.n_segments) if used.claim(title := f"Part {number}") == 1)


class _TitleMaker:
    def __init__(self, reading: Reading, layout: Layout, edges: list[int]) -> None:
        self.reading, self.edges, self.language = reading, edges, reading.cached(language_of)
        model = title_model.bundled()
        text = candidates.tag(reading, reading.cached(prose_terms), model.lexicon, self.language)
        if names := speakers.speakers_spellings(reading, text, layout, model.lexicon):
            text = text._replace(terms=speakers.without_spellings(text, names))
        self.speakers = set(map(reading._folded, names))
        self.text, self.word_edges = text, reading.spans[:, 0].searchsorted(edges)
        self.phrases = RankedPhrases(reading, text, self.word_edges, model)

    def options(self, index: int, keywords: tuple[str, ...]) -> Iterator[str]:
        """Yield the titles that a segment could have, best first."""
        if courtesy := self._courtesy(index):
            yield courtesy
        if unspaced := list(filter(UNSPACED.match, keywords[:2])):
            separator = " " if is_alphabetic(unspaced[0]) else "、"
            yield from (separator.join((keywords[0], other)) for other in keywords[1:])
            yield keywords[0]
            return
        has_phrase = False
        for title in self.phrases.titles(index):
            has_phrase = True
            yield title
        if not has_phrase and (words := [word for word in keywords if word.lower() not in self.speakers]):
            yield capitalised(", ".join(words[:2]), self.language)

    def _courtesy(self, index: int) -> str:
        start, end = self.edges[index : index + 2]
        is_first, is_last = start == 0, end == len(self.reading.text)
        if is_first == is_last or self.language != "en" or end - start > courtesies.LONGEST:
            return ""
        forms = self.text.forms[self.word_edges[index] : self.word_edges[index + 1]]
        if not any(self.text.facts[forms, GREETS].tobytes()):  # which is quicker than a search of the text
            return ""
        return courtesies.courtesy_title(self.reading.text[start:end], is_first=is_first)
