"""A document with its true segments."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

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

    @cached_property
    def document(self) -> Document:
        """The units joined by single spaces, with their paragraphs and speakers: what a segmenter gets to see."""
        return Document.from_sentences(self.units, paragraph_starts=self.paragraph_starts, speakers=self.speakers)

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
    """One segment, while its file is being read."""

    label: str | None = None
    units: list[str] = field(default_factory=list)
    paragraph_starts: list[int] = field(default_factory=list)
    speakers: list[str] | None = None


def assemble(name: str, sections: Iterable[Section], *, paragraphs: bool) -> Gold | None:
    """Join sections into a document, leaving out blank units and empty sections. ``None`` if nothing is left."""
    units: list[str] = []
    speakers: list[str] = []
    paragraph_starts: set[int] = set()
    lengths, labels = [], []
    for section in sections:
        first, opens_paragraph = len(units), set(section.paragraph_starts)
        for index, unit in enumerate(section.units):
            if index in opens_paragraph:
                paragraph_starts.add(len(units))
            if unit.strip():
                units.append(unit)
                if section.speakers is not None:
                    speakers.append(section.speakers[index])
        if len(units) > first:
            lengths.append(len(units) - first)
            labels.append(section.label)
    if not units:
        return None
    return Gold(
        id=name,
        units=tuple(units),
        lengths=tuple(lengths),
        labels=tuple(labels),
        paragraph_starts=tuple(sorted(paragraph_starts - {len(units)})) or None if paragraphs else None,
        speakers=tuple(speakers) or None,
    )
