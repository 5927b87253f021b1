"""The kinds of text that users bring, put together from the labelled corpora."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from training.sources import ARTICLES, CHAT, Section, Text, Unit, load, n_words

Item = TypeVar("Item")
# Given some passages, the indexes of those most like each.
Neighbours = Callable[[list[str]], np.ndarray]

# An article of 1,000 words keeps about this many sections, and the number grows with this power of its length.
SECTIONS, GROWTH = 3.6, 0.33


def _repetition(units: list[Unit]) -> float:
    """Return the share of a passage's longer words that are repeats; a short passage counts for less."""
    words = [word[:6] for unit in units for word in unit.text.lower().split() if len(word) > 4]
    return (len(words) - len(set(words))) / (len(words) + 30)


class Shapes:
    """Each method draws one labelled text of its kind."""

    def __init__(self, sources: Collection[str], split: str, neighbours: Neighbours, rng: np.random.Generator) -> None:
        self.rng = rng
        self.texts = {source: load(source, split) for source in sources}
        self.articles = [text for source in ARTICLES for text in self.texts.get(source, [])]
        self.related = neighbours([" ".join(section.text for section in text)[:3000] for text in self.articles])
        self.heading_counts = Counter(section.heading.lower() for text in self.articles for section in text)
        self._orders: dict[str, Iterator[int]] = {}

    def next_of(self, source: str) -> Text:
        """Go through a corpus in shuffled order, over and over."""
        texts = self.texts[source]
        if (index := next(self._orders.get(source, iter(())), None)) is None:
            self._orders[source] = iter(self.rng.permutation(len(texts)).tolist())
            return self.next_of(source)
        return texts[index]

    def article(self, source: str) -> Text:
        """A whole article or a run of its sections, with its minor headings ignored."""
        text = self._main_sections(self.next_of(source))
        if self.rng.random() < 0.15 and len(text) > 2:
            first = self.rng.integers(len(text) - 1)
            text = text[first : first + self.rng.integers(2, 6)]
        return text

    def book(self, source: str) -> Text:
        """Several related articles, one after another."""
        indexes = self.rng.choice(self.related[self._any_article(source)], 5, replace=False)
        return [section for index in indexes for section in self._main_sections(self.articles[index])]

    def one_topic(self, source: str) -> Text:
        """A single section of an article: a long one or, lest repetition alone suggest a cut, a repetitive one."""
        sections = self._pick(self.texts[source])
        measure, n_drawn = self._pick([(len, 2), (_repetition, 6)])
        return [max((self._pick(sections) for _ in range(n_drawn)), key=lambda section: measure(section.units))]

    def excerpts(self, source: str) -> Text:
        """A few sentences each from unrelated articles."""
        shortest, longest = self._pick([(3, 11), (3, 11), (3, 6), (6, 14), (8, 25)])
        text = []
        for _ in range(self._count()):
            sections = self._pick(self.texts[source])
            units = [unit for section in sections[self.rng.integers(len(sections)) :][:4] for unit in section.units]
            skip = self.rng.integers(max(1, len(units) - longest)) if self.rng.random() < 0.5 else 0
            text.append(self._passage(units[skip : skip + self.rng.integers(shortest, longest + 1)]))
        return text

    def stories(self, source: str) -> Text:
        """Longer passages, each with its own turns of thought, often on related subjects: like the news."""
        count, usual_length = self._count(), self._pick([7, 10, 10, 14, 24])
        if self.rng.random() < 0.7:
            anchor = self._any_article(source)
            choices = self.related[anchor, : self._pick([14, 40])]
        else:
            choices = np.arange(len(self.articles))
        text = []
        for index in self.rng.choice(choices, min(count, len(choices)), replace=False):
            sections = self.articles[index]
            first = 0 if self.rng.random() < 0.3 else self.rng.integers(len(sections))
            units = [unit for section in sections[first:] for unit in section.units]
            text.append(self._passage(units[: max(3, round(usual_length * self.rng.lognormal(0, 0.5)))]))
        return text

    def reports(self, source: str) -> Text:
        """Sections that keep repeating their subject, as news reports do, from closely related articles."""
        choices = self.related[self._any_article(source), : self._pick([14, 14, 40])]
        text = []
        for index in self.rng.choice(choices, self._count(), replace=False):
            sections = self.articles[index]
            drawn = (self._pick(sections).units[: self.rng.integers(5, 25)] for _ in range(5))
            text.append(self._passage(max(drawn, key=_repetition)))
        return text

    def feed(self, source: str) -> Text:
        """A long run of such stories."""
        draw = self._pick([self.stories, self.reports])
        return [story for _ in range(self.rng.integers(3, 12)) for story in draw(source)]

    def meeting(self, source: str) -> Text:
        """A whole meeting, or a run of its topics."""
        text = self.next_of(source)
        if self.rng.random() < 0.3 and len(text) > 3:
            first = self.rng.integers(len(text) - 2)
            text = text[first : first + self.rng.integers(3, 7)]
        return text

    def talk(self, source: str) -> Text:
        """A meeting with its short interjections and its speakers left out: the nearest thing here to a lecture."""
        shortest = self.rng.integers(4, 9)
        sections = (
            Section(heading, [Unit(unit.text, True, None) for unit in units if n_words([unit]) > shortest])
            for heading, units in self.meeting(source)
        )
        return [section for section in sections if section.units]

    def chat(self, source: str) -> Text:
        return self.next_of(source)

    def conversations(self, source: str) -> Text:
        """Short exchanges from different conversations, one after another; some with their greetings or farewells."""
        text = []
        for _ in range(self.rng.integers(2, 8)):
            sections, n_units = self._pick(self.texts[source]), self.rng.integers(4, 12)
            if source == CHAT:
                units = [unit for section in sections[self.rng.integers(2) :] for unit in section.units]
            else:
                section = sections[-1] if self.rng.random() < 0.25 else self._pick(sections)
                units = [unit for unit in section.units if 4 < n_words([unit]) < 70]
            closing = self.rng.integers(n_units + 1) if self.rng.random() < 0.4 and len(units) > n_units else 0
            if units:
                text.append(self._passage(units[: n_units - closing] + units[len(units) - closing :]))
        return text

    def _main_sections(self, text: Text) -> Text:
        """Fold subsections into their sections, as far as the labels, which give no level, allow a guess.

        A long text has longer sections, not just more. Headings that many articles share, such as "History", are
        the likeliest to be main ones; one just after a very short section is likely its first subheading.
        """
        # In English words, or the like: bytes serve Japanese too.
        sizes = np.array([1 + len(section.text.encode()) / 6.3 for section in text])
        wanted = max(2, round(SECTIONS * (sizes.sum() / 1000) ** GROWTH * self.rng.lognormal(0, 0.3)))
        if len(text) <= wanted:
            return text
        shared = np.log([self.heading_counts[section.heading.lower()] or 1 for section in text[1:]])
        vocabularies = [{word for word in section.text.lower().split() if len(word) > 5} for section in text]
        overlap = np.array([len(a & b) / (1 + min(len(a), len(b))) for a, b in pairwise(vocabularies)])
        standing = shared.clip(0, 3) + np.log(sizes[:-1].clip(1, 100)) + 0.3 * np.log(sizes[1:]) - 8 * overlap
        kept = [0, *np.sort(np.argsort(-standing, kind="stable")[: wanted - 1] + 1).tolist(), len(text)]
        return [
            Section(text[first].heading, [unit for section in text[first:end] for unit in section.units])
            for first, end in pairwise(kept)
        ]

    def _any_article(self, source: str) -> int:
        """Return an index in ``articles``."""
        before = sum(len(self.texts.get(other, ())) for other in ARTICLES[: ARTICLES.index(source)])
        return before + int(self.rng.integers(len(self.texts[source])))

    def _count(self) -> int:
        return int(self.rng.integers(2, 5) if self.rng.random() < 0.3 else self.rng.integers(4, 15))

    def _passage(self, units: list[Unit]) -> Section:
        return Section("", [units[0]._replace(opens_paragraph=True), *units[1:]])

    def _pick(self, items: list[Item]) -> Item:
        return items[self.rng.integers(len(items))]
