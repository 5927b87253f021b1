"""A document with its true segments."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from fhmm._document import Document


@dataclass(frozen=True, kw_only=True, repr=False)
class Gold:
    """A document whose true segments are known, as :func:`read_gold` returns it."""

    #: The record's ``id``; failing that, the file and line.
    id: str
    #: The sentences, or whatever else the file lists: turns of speech, paragraphs. Cuts fall only between units.
    units: tuple[str, ...]
    #: The number of units in each segment, as :mod:`fhmm.metrics` takes them.
    lengths: tuple[int, ...]
    #: Each segment's heading or label, or ``None``. Labels are never part of the text.
    labels: tuple[str | None, ...]
    #: The indexes of the units that start a paragraph; ``None`` where they are hidden or unknown.
    paragraph_starts: tuple[int, ...] | None = None
    #: Who says each unit; ``None`` where the file does not tell.
    speakers: tuple[str, ...] | None = None
    #: The level of each segment's heading, from 1 for the highest, or ``None``; ``None`` if no segment has a level.
    levels: tuple[int | None, ...] | None = None
    #: When each unit starts and ends, in seconds; ``None`` where times are hidden or unknown.
    times: tuple[tuple[float, float], ...] | None = None

    @cached_property
    def document(self) -> Document:
        """The units joined by single spaces, with their paragraphs, speakers and times: what a segmenter sees."""
        return Document.from_sentences(
            self.units, paragraph_starts=self.paragraph_starts, speakers=self.speakers, times=self.times
        )

    @cached_property
    def unit_starts(self) -> tuple[int, ...]:
        """The offset of each unit in ``document.text``."""
        return tuple(accumulate((len(unit) + 1 for unit in self.units[:-1]), initial=0))

    @cached_property
    def boundaries(self) -> tuple[int, ...]:
        """The offsets in ``document.text`` where the second and later segments start, as ``Segmenter.fit`` takes."""
        return tuple(self.unit_starts[unit] for unit in accumulate(self.lengths[:-1]))

    def __repr__(self) -> str:
        return f"<Gold {self.id!r}: {len(self.units):,} units in {len(self.lengths):,} segments>"


@dataclass
class Section:
    """The text under one heading, while its file is being read."""

    label: str | None = None
    level: int | None = None
    units: list[str] = field(default_factory=list)
    paragraph_starts: list[int] = field(default_factory=list)
    speakers: list[str] | None = None
    times: list[tuple[float, float]] | None = None


def assemble(name: str, sections: Iterable[Section], *, paragraphs: bool, depth: int | None) -> Gold | None:
    """Join sections into a document, leaving out blank units and empty sections. ``None`` if nothing is left.

    A section deeper than ``depth`` continues the segment before it.
    """
    units: list[str] = []
    speakers: list[str] = []
    times: list[tuple[float, float]] = []
    paragraph_starts: set[int] = set()
    # By the unit that they precede. Headings with no text between them make one boundary.
    headings: dict[int, list[Section]] = {0: [Section()]}
    for section in sections:
        if depth is None or section.level is None or section.level <= depth:
            headings.setdefault(len(units), []).append(section)
        opens_paragraph = set(section.paragraph_starts)
        for index, unit in enumerate(section.units):
            if index in opens_paragraph:
                paragraph_starts.add(len(units))
            if unit.strip():
                units.append(unit)
                if section.speakers is not None:
                    speakers.append(section.speakers[index])
                if section.times is not None:
                    times.append(section.times[index])
    if not units:
        return None
    headings.pop(len(units), None)
    levels = tuple(
        min((section.level for section in group if section.level is not None), default=None)
        for group in headings.values()
    )
    return Gold(
        id=name,
        units=tuple(units),
        lengths=tuple(stop - start for start, stop in pairwise([*headings, len(units)])),
        labels=tuple(group[-1].label for group in headings.values()),
        paragraph_starts=tuple(sorted(paragraph_starts - {len(units)})) or None if paragraphs else None,
        speakers=tuple(speakers) or None,
        levels=None if set(levels) == {None} else levels,
        times=tuple(times) or None,
    )
