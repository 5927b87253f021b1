"""The kinds of text that users bring, put together from the labelled corpora."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import TypeVar

import numpy as np

from training.sources import CHAT, SPEECH, Section, Text, Unit, load, n_words

Item = TypeVar("Item")
# Given some passages, the indexes of those most like each.
Neighbours = Callable[[list[str]], np.ndarray]


def _repetition(units: list[Unit]) -> float:
    """Return the share of a passage's longer words that are repeats; a short passage counts for less."""
    words = [word[:6] for unit in units for word in unit.text.lower().split() if len(word) > 4]
    return (len(words) - len(set(words))) / (len(words) + 30)


def _turns(units: list[Unit]) -> list[Unit]:
    """Join each speaker's consecutive sentences, up to three, into one unit."""
    turns = (list(turn) for _, turn in groupby(units, key=lambda unit: unit.speaker))
    return [turn[0]._replace(text=" ".join(unit.text for unit in turn[:3])) for turn in turns]


class Shapes:
    """Each public method draws one labelled text of its kind from a corpus."""

    def __init__(self, split: str, neighbours: Neighbours, rng: np.random.Generator) -> None:
        self.split, self.neighbours, self.rng = split, neighbours, rng
        self._orders: dict[str, Iterator[int]] = {}
        self._related: dict[str, np.ndarray] = {}

    def whole(self, source: str) -> Text:
        """The next text of the corpus, which is gone through in shuffled order, over and over."""
        texts = load(source, self.split)
        if (index := next(self._orders.get(source, iter(())), None)) is None:
            self._orders[source] = iter(self.rng.permutation(len(texts)).tolist())
            return self.whole(source)
        return texts[index]

    def part(self, source: str) -> Text:
        """A run of a text's main sections, without its opening: a clip, or an extract."""
        text = self.whole(source)
        firsts = [index for index, section in enumerate(text) if index and section.level == 1]
        if len(firsts) < 3:
            return text
        first = self.rng.integers(len(firsts) - 1) if self.rng.random() < 0.5 else 0
        return text[firsts[first] : [*firsts, None][min(first + self.rng.integers(2, 9), len(firsts))]]

    def one_topic(self, source: str) -> Text:
        """A single section: a long one or, lest repetition alone suggest a cut, a repetitive one."""
        sections = self._any_text(source)
        measure, n_drawn = self._pick([(len, 2), (_repetition, 4)])
        return [max((self._pick(sections) for _ in range(n_drawn)), key=lambda section: measure(section.units))]

    def excerpts(self, source: str) -> Text:
        """A few sentences each from unrelated texts."""
        shortest, longest = self._pick([(3, 11), (3, 11), (3, 6), (6, 14), (8, 25)])
        others = ["books-nonfiction", "books-nonfiction", "wikipedia-en-2019", "manuals", "papers-elife-plos"]
        is_mixed = source.startswith("wikipedia") and self.rng.random() < 0.5
        text = []
        for _ in range(self._count()):
            sections = self._any_text(self._pick(others) if is_mixed and self.rng.random() < 0.5 else source)
            units = [unit for section in sections[self.rng.integers(len(sections)) :][:4] for unit in section.units]
            is_inside = len(units) > 100 or self.rng.random() < 0.5
            skip = self.rng.integers(max(1, len(units) - longest)) if is_inside else 0
            text.append(_passage(units[skip : skip + self.rng.integers(shortest, longest + 1)], sections))
        return text

    def stories(self, source: str) -> Text:
        """Longer passages, each with its own turns of thought, often on related subjects: like the news."""
        count, usual_length = self._count(), self._pick([7, 10, 10, 14, 24])
        if self.rng.random() < 0.7:
            texts = self._related_texts(source, count, self._pick([14, 40]))
        else:
            texts = [self._any_text(source) for _ in range(count)]
        text = []
        for sections in texts:
            first = 0 if self.rng.random() < 0.3 else self.rng.integers(len(sections))
            units = [unit for section in sections[first:] for unit in section.units]
            text.append(_passage(units[: max(3, round(usual_length * self.rng.lognormal(0, 0.5)))], sections))
        return text

    def reports(self, source: str) -> Text:
        """Sections that keep repeating their subject, as news reports do, from closely related texts."""
        text = []
        for sections in self._related_texts(source, self._count(), self._pick([14, 14, 40])):
            drawn = (self._pick(sections).units[: self.rng.integers(5, 25)] for _ in range(5))
            text.append(_passage(max(drawn, key=_repetition), sections))
        return text

    def conversations(self, source: str, pool: list[Text] | None = None) -> Text:
        """Short exchanges from different conversations, one after another; some with their greetings or farewells."""
        text = []
        for _ in range(self.rng.integers(2, 8)):
            sections, n_units = self._pick(pool or load(source, self.split)), self.rng.integers(4, 12)
            if source == CHAT:
                units = [unit for section in sections[self.rng.integers(2) :] for unit in section.units]
            else:
                section = sections[-1] if self.rng.random() < 0.25 else self._pick(sections)
                units = [unit for unit in _turns(section.units) if 4 < n_words([unit]) < 50]
            closing = self.rng.integers(n_units + 1) if self.rng.random() < 0.4 and len(units) > n_units else 0
            if units:
                chosen = units[: n_units - closing] + units[len(units) - closing :]
                # The same two names throughout, so that a new name does not give a boundary away.
                named = [unit._replace(speaker="AB"[index % 2]) for index, unit in enumerate(chosen)]
                text.append(_passage(named, sections))
        return text

    def feed(self, source: str) -> Text:
        """A long run of stories, or of conversations, which may keep returning to a few subjects."""
        if source in SPEECH:
            return [exchange for talk in self._many_conversations(source) for exchange in talk]
        draw = self._pick([self.stories, self.reports, self.excerpts])
        return [story for _ in range(self.rng.integers(3, 14)) for story in draw(source)]

    def log(self, source: str) -> Text:
        """Many conversations with nobody named, each run together as one paragraph."""
        return [
            Section("", [Unit(unit.text, False, None) for unit in exchange.units], opens_paragraph=index == 0)
            for talk in self._many_conversations(source)
            for index, exchange in enumerate(talk)
        ]

    def _many_conversations(self, source: str) -> list[Text]:
        n_subjects = self._pick([20, 50, 300] if source == CHAT else [3, 8, 50])
        pool = [self._any_text(source) for _ in range(n_subjects)]
        return [self.conversations(source, pool) for _ in range(round(np.exp(self.rng.uniform(1.2, 4.2))))]

    def _related_texts(self, source: str, count: int, n_nearest: int) -> list[Text]:
        texts = load(source, self.split)
        if source not in self._related:
            openings = [" ".join(section.text for section in text[:8])[:3000] for text in texts]
            self._related[source] = self.neighbours(openings)
        nearest = self._related[source][self.rng.integers(len(texts)), :n_nearest]
        return [texts[index] for index in self.rng.choice(nearest, count, replace=False)]

    def _any_text(self, source: str) -> Text:
        return self._pick(load(source, self.split))

    def _count(self) -> int:
        return int(self.rng.integers(2, 5) if self.rng.random() < 0.3 else self.rng.integers(4, 15))

    def _pick(self, items: list[Item]) -> Item:
        return items[self.rng.integers(len(items))]


def _passage(units: list[Unit], origin: Text) -> Section:
    return Section("", units, language=origin[0].language)
