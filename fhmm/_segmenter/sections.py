"""A text as a tree of sections, a level at a time: by its headings where it has them, and else by topic."""

import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, partial
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from fhmm._document import Document
from fhmm._labelling.headings import Heading, has_words, opening_heading
from fhmm._labelling.titler import Titler, retitled
from fhmm._labelling.titles import Titling, UsedTitles
from fhmm._results import NewHeading, Section, Segment
from fhmm._segmenter.heading_places import HeadingPlaces
from fhmm._text.layout import NO_LAYOUT, Layout

#: From the offsets where the text's parts start so far, the offsets at which to cut it by topic.
TopicCuts = Callable[[list[int]], list[int]]
#: From the cuts of the whole text, its segments.
Label = Callable[[list[int], Titling], Sequence[Segment]]

# In characters. An author who gives headings has left a shorter stretch whole on purpose.
_LONG_STRETCH = 2500
_SHORTEST_PART = 120
_PARAGRAPH_WORDS = 90
_MARKED_UP = re.compile(r"[\s>*-]*[#<]|.*[\r\n][^\w\r\n]+\Z", re.DOTALL)  # by marks before it, or a line under it


def refinement(n_words: int, n_parts: int, probabilities: NDArray[np.float64]) -> float:
    """Return the granularity for the next level of a text that has so many parts, and these boundary probabilities.

    It aims at the geometric mean of the parts' length and a paragraph's. On the dev splits that did better than a fixed
    multiple, and than scoring each section by itself. A text that is still in one part is cut as ``segment`` would.
    """
    n_expected = 1 + float(probabilities.sum())
    n_wanted = math.sqrt(max(n_parts, n_expected) * n_words / _PARAGRAPH_WORDS)
    return max(n_wanted / n_expected, 1) if n_parts > 1 else 1


def with_markup(document: Document) -> Document:
    """Return a plain string as Markdown, reStructuredText or HTML, if it looks like one."""
    if document._layout != NO_LAYOUT:
        return document
    from fhmm._formats.markup import markup_layout

    return Document._with_layout(document.text, markup_layout(document.text), document.source)


@dataclass(eq=False)
class _Node:
    start: int
    end: int
    own_start: int  # a first child begins with its parent's heading; this is the offset after that
    level: int  # of its heading in Markdown
    heading: Heading | None = None
    segment: Segment | None = None
    children: list["_Node"] = field(default_factory=list)

    @property
    def body_start(self) -> int:
        return self.own_start if self.heading is None else self.heading.end

    def descendants(self) -> Iterator["_Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()


class Tree:
    """The sections of one text. It starts with none, and ``grow`` adds the levels."""

    def __init__(self, text: str, layout: Layout, topic_cuts: TopicCuts, label: Label) -> None:
        self.text, self.layout, self.topic_cuts, self.label = text, layout, topic_cuts, label
        self.heading_levels = layout.heading_levels or (1,) * len(layout.headings)
        self.root, self.used = _Node(0, len(text), 0, 0), UsedTitles()

    def grow(self, depth: int, top_cuts: list[int] | None, top: Sequence[Segment] = ()) -> None:
        """``top_cuts``, unless ``None``, make the first level whatever the headings; ``top`` is it, ready labelled."""
        parents, cuts = [self.root] if self.text else [], {0}
        for level in range(1, depth + 1):
            known = sorted(cuts.union(start for start, _ in self.layout.headings))
            by_topic = cache(partial(self.topic_cuts, known))  # many a text has headings enough
            for parent in parents:
                if parent is self.root and top_cuts is not None:
                    parent.children = self._parts(parent, top_cuts, parent.end, 1)
                else:
                    parent.children = self._children(parent, by_topic)
            parents = [child for parent in parents for child in parent.children]
            if not parents:
                return
            cuts.update(node.start for node in parents)
            if level == 1 and top:
                self._adopt(parents, top)
            else:
                self._label(parents, sorted(cuts))

    def sections(self, titler: Titler | None = None) -> tuple[Section, ...]:
        """Return the first level. A titler sees the sections of all levels at once, in reading order."""
        nodes = list(self.root.descendants())
        for node, section in zip(nodes, retitled([self._section(node) for node in nodes], titler), strict=True):
            node.segment = section
        return tuple(map(self._section, self.root.children))

    def new_headings(self, markup: Layout) -> tuple[NewHeading, ...]:
        """Return what the text lacks to show this tree as Markdown. A section inside one block gets no heading."""
        found, places = [], HeadingPlaces(self.text, markup)
        for node in self.root.descendants():
            if node.heading is None:
                assert node.segment is not None
                if (offset := places.first_from(node.own_start)) < node.end:
                    found.append(NewHeading(offset, node.level, node.segment.title))
            elif self.layout.extracted or not _MARKED_UP.match(self.text, node.heading.start, node.heading.end):
                found.append(NewHeading(node.heading.start, node.level, None))
        return tuple(found)

    def _children(self, parent: _Node, by_topic: Callable[[], list[int]]) -> list[_Node]:
        headed = self._headed_children(parent)
        lead_end = headed[0].start if headed else parent.end
        if headed and not has_words(self.text, self.layout, parent.body_start, lead_end):
            headed[0].start = parent.start
            return headed
        cuts = []
        if not self.layout.headings or lead_end - parent.body_start >= min(_LONG_STRETCH, len(self.text) / 2):
            found = by_topic()
            first, last = parent.body_start + _SHORTEST_PART, lead_end - _SHORTEST_PART
            cuts = found[bisect_left(found, first) : bisect_left(found, last)]
        if not (headed or cuts):
            return []
        return self._parts(parent, cuts, lead_end, headed[0].level if headed else parent.level + 1) + headed

    def _headed_children(self, parent: _Node) -> list[_Node]:
        """A heading starts a child unless it ranks below the one that started the last."""
        headings, children = self.layout.headings, list[_Node]()
        for index in range(bisect_left(headings, (parent.body_start, 0)), bisect_left(headings, (parent.end, 0))):
            start, level = headings[index][0], self.heading_levels[index]
            if not children or level <= children[-1].level:
                if children:
                    children[-1].end = start
                heading = opening_heading(self.text, self.layout, start, parent.end)
                children.append(_Node(start, parent.end, start, level, heading))
        return children

    def _parts(self, parent: _Node, cuts: list[int], end: int, level: int) -> list[_Node]:
        """Return the children that these cuts make of a parent, up to ``end``."""
        return [
            _Node(start, stop, own_start, level, opening_heading(self.text, self.layout, own_start, stop))
            for start, own_start, stop in zip(
                [parent.start, *cuts], [parent.body_start, *cuts], [*cuts, end], strict=True
            )
        ]

    def _label(self, nodes: list[_Node], starts: list[int]) -> None:
        """The leaves of higher levels are labelled too, so that the whole text is each title's context."""
        indexes = [bisect_left(starts, node.start) for node in nodes]
        wanted = {index: node.own_start for index, node in zip(indexes, nodes, strict=True)}
        segments = self.label(starts[1:], Titling(self.used, wanted))
        for index, node in zip(indexes, nodes, strict=True):
            node.segment = segments[index]

    def _adopt(self, nodes: list[_Node], segments: Sequence[Segment]) -> None:
        for node, segment in zip(nodes, segments, strict=True):
            node.segment = replace(segment, start=node.start, text=self.text[node.start : node.end])
            self.used.claim(segment.title)

    def _section(self, node: _Node) -> Section:
        values = {item.name: getattr(node.segment, item.name) for item in fields(Segment)}
        children = tuple(map(self._section, node.children))
        if children:  # the first child's own heading is not above the whole section
            levels = zip(*(child.headings for child in children), strict=False)
            values["headings"] = tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
        return Section(**values, children=children)
