"""A text and its layout, put together from the pieces that a reader takes out of a file."""

from dataclasses import dataclass, field

from fhmm._text.layout import Layout, merged

PARAGRAPH_BREAK = "\n\n"
# A longer table may lay out the whole page, and must not forbid every cut.
_LARGEST_UNCUT_TABLE = 5000


@dataclass
class TextBuilder:
    """Separators wait in `gap` until more text follows, so that none opens or closes the text or a part of it.

    To record a part such as a heading, take a `mark` before writing it, and hand that back afterwards.
    """

    gap: str = PARAGRAPH_BREAK
    size: int = 0
    _pieces: list[str] = field(default_factory=list)
    _piece_starts: list[int] = field(default_factory=list)
    _paragraph_starts: list[int] = field(default_factory=list)
    _headings: list[tuple[int, int, int]] = field(default_factory=list)
    _blocks: list[tuple[int, int]] = field(default_factory=list)
    _formulas: list[tuple[int, int]] = field(default_factory=list)
    _tables: list[tuple[int, int, int]] = field(default_factory=list)

    def write(self, text: str) -> None:
        """Add the gap and the text, unless the text is empty."""
        if not text:
            return
        gap = self.gap if self.size else ""
        start = self.size + len(gap)
        if self.gap.startswith(PARAGRAPH_BREAK):
            self._paragraph_starts.append(start)
        self._pieces.append(gap + text)
        self._piece_starts.append(start)
        self.size, self.gap = start + len(text), ""

    def end_paragraph(self) -> None:
        """Let the next text start a paragraph."""
        self.gap = PARAGRAPH_BREAK

    def mark(self) -> int:
        """Return a mark for whatever is written next."""
        return len(self._pieces)

    def start_of(self, mark: int) -> int:
        """Return the offset of what was written after the mark."""
        return self._piece_starts[mark] if mark < len(self._pieces) else self.size

    def add_heading(self, mark: int, level: int) -> None:
        """Record the text since the mark as a heading."""
        if (start := self.start_of(mark)) < self.size and not self._has_heading_from(start):
            self._headings.append((start, self.size, level))

    def add_code(self, mark: int) -> None:
        """Record the text since the mark as code."""
        if (start := self.start_of(mark)) < self.size:
            self._blocks.append((start, self.size))

    def add_formula(self, mark: int) -> None:
        """Record the text since the mark as mathematics."""
        if (start := self.start_of(mark)) < self.size:
            self._formulas.append((start, self.size))

    def add_table(self, mark: int, header: tuple[int, int] | None) -> None:
        """Record the text since the mark as a table. ``header`` is the mark before its header row, and the row's end.

        A table that holds headings or other tables only arranges them on the page.
        """
        start = self.start_of(mark)
        holds_table = bool(self._tables) and self._tables[-1][0] >= start
        if start == self.size or holds_table or self._has_heading_from(start):
            return
        if header is not None and self.start_of(header[0]) < header[1] < self.size:
            self._tables.append((self.start_of(header[0]), header[1], self.size))
        if self.size - start <= _LARGEST_UNCUT_TABLE:
            self._blocks.append((start, self.size))

    def finish(self, page_starts: tuple[int, ...] = ()) -> tuple[str, Layout]:
        """Return the text and its layout."""
        return "".join(self._pieces), Layout(
            paragraph_starts=tuple(self._paragraph_starts),
            headings=tuple((start, end) for start, end, _ in self._headings),
            heading_levels=tuple(level for _, _, level in self._headings),
            blocks=merged(self._blocks),
            formulas=merged(self._formulas),
            tables=tuple(self._tables),
            page_starts=page_starts,
            extracted=True,
        )

    def _has_heading_from(self, start: int) -> bool:
        return bool(self._headings) and self._headings[-1][0] >= start
