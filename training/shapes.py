"""The kinds of text that users bring, put together from the labelled corpora."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from training.sources import ARTICLES, CHAT, MEETINGS, Section, Text, Unit, load, n_words

Item = TypeVar("Item")
# Given some passages, the indexes of those most like each.
Neighbours = Callable[[list[str]], np.ndarray]


class Shapes:
    """Each method draws one labelled text of its kind."""

    def __init__(self, sources: Collection[str], split: str, neighbours: Neighbours, rng: np.random.Generator) -> None:
        self.rng = rng
        self.texts = {source: load(source, split) for source in sources}
        self.articles = [text for source in ARTICLES for text in self.texts.get(source, [])]
        self.meetings = [text for source in MEETINGS for text in self.texts.get(source, [])]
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
        if self.rng.random() < 0.25 and len(text) > 2:
            first = self.rng.integers(len(text) - 1)
            text = text[first : first + self.rng.integers(2, 6)]
        return text

    def one_topic(self) -> Text:
        """A single section of an article."""
        sections = self._pick(self.articles)
        return [max((self._pick(sections) for _ in range(2)), key=lambda section: len(section.units))]

    def excerpts(self) -> Text:
        """A few sentences each from unrelated articles."""
        shortest, longest = self._pick([(3, 11), (3, 11), (3, 6), (6, 14), (8, 25)])
        text = []
        for _ in range(self._count()):
            sections = self._pick(self._mostly_general())
            units = [unit for section in sections[self.rng.integers(len(sections)) :][:4] for unit in section.units]
            skip = self.rng.integers(max(1, len(units) - longest)) if self.rng.random() < 0.5 else 0
            text.append(self._passage(units[skip : skip + self.rng.integers(shortest, longest + 1)]))
        return text

    def stories(self) -> Text:
        """Longer passages, each with its own turns of thought, often on related subjects: like a news feed."""
        anchor, is_related = self.rng.integers(len(self.articles)), self.rng.random() < 0.7
        usual_length = self._pick([7, 10, 10, 14, 24])
        choices = self.related[anchor, : self._pick([14, 40])] if is_related else np.arange(len(self.articles))
        text = []
        for index in self.rng.choice(choices, min(self._count(), len(choices)), replace=False):
            sections = self.articles[index]
            first = 0 if self.rng.random() < 0.3 else self.rng.integers(len(sections))
            units = [unit for section in sections[first:] for unit in section.units]
            text.append(self._passage(units[: max(3, round(usual_length * self.rng.lognormal(0, 0.5)))]))
        return text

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

    def chat(self) -> Text:
        return self.next_of(CHAT)

    def conversations(self) -> Text:
        """Short exchanges from different conversations, one after another."""
        text = []
        from_chats = CHAT in self.texts and (not self.meetings or self.rng.random() < 0.7)
        for _ in range(self.rng.integers(2, 8)):
            if from_chats:
                sections = self._pick(self.texts[CHAT])
                first = self.rng.integers(len(sections))
                units = [
                    unit for section in sections[first : first + self.rng.integers(1, 3)] for unit in section.units
                ]
            else:
                units = [unit for unit in self._pick(self._pick(self.meetings)).units if 6 < n_words([unit]) < 60]
            if units:
                text.append(self._passage(units[: self.rng.integers(4, 11)]))
        return text

    def _main_sections(self, text: Text) -> Text:
        """Fold subsections into their sections, as far as the labels, which give no level, allow a guess.

        A long text has longer sections, not just more. Headings that many articles share, such as "History", are
        the likeliest to be main ones; one just after a very short section is likely its first subheading.
        """
        # In English words, or the like: bytes serve Japanese too.
        sizes = np.array([1 + len(section.text.encode()) / 6.3 for section in text])
        wanted = max(2, round(5 * (sizes.sum() / 1000) ** 0.4 * self.rng.lognormal(0, 0.15)))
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

    def _mostly_general(self) -> list[Text]:
        general = self.texts.get("wikischools")
        return general if general and self.rng.random() < 0.8 else self.articles

    def _count(self) -> int:
        return int(self.rng.integers(2, 5) if self.rng.random() < 0.3 else self.rng.integers(4, 15))

    def _passage(self, units: list[Unit]) -> Section:
        return Section("", [units[0]._replace(opens_paragraph=True), *units[1:]])

    def _pick(self, items: list[Item]) -> Item:
        return items[self.rng.integers(len(items))]
