"""Long texts in overlapping stretches, so that memory stays bounded and time linear for every clue."""

from collections.abc import Iterator

from fhmm._reading.reading import Reading
from fhmm._reading.word_cache import renumbered

# A stretch scores at most this many gaps and words, and looks an eighth as far again on each side.
MAX_GAPS, MAX_WORDS = 2400, 24_000


def stretches(reading: Reading) -> Iterator[tuple[Reading, slice]]:
    """Yield parts of a reading, each with the slice of its gaps that it answers for; together, every gap once."""
    edges, n_gaps = reading.edges, len(reading.gaps)
    n_parts = max(-(-n_gaps // MAX_GAPS), -(-int(edges[-1]) // MAX_WORDS))
    if n_parts <= 1:
        yield reading, slice(0, n_gaps)
        return
    first = 0
    while first < n_gaps:
        end = min(first + -(-n_gaps // n_parts), int(edges.searchsorted(edges[first + 1] + MAX_WORDS)), n_gaps)
        first_unit = max(first - MAX_GAPS // 8, int(edges.searchsorted(edges[first] - MAX_WORDS // 8)))
        end_unit = min(end + 1 + MAX_GAPS // 8, int(edges.searchsorted(edges[end + 1] + MAX_WORDS // 8)), n_gaps + 1)
        yield part(reading, first_unit, end_unit), slice(first - first_unit, end - first_unit)
        first = end


def part(reading: Reading, first_unit: int, end_unit: int) -> Reading:
    """Return the reading of some consecutive units alone."""
    words = slice(reading.edges[first_unit], reading.edges[end_unit])
    gaps = slice(first_unit, end_unit - 1)
    used_forms, forms = renumbered(reading.forms[words])
    used_terms, terms = renumbered(reading.terms[words])
    return reading._with_fewer(
        used_forms,
        used_terms,
        spans=reading.spans[words],
        forms=forms,
        terms=terms,
        vocabulary_ids=reading.vocabulary_ids[used_terms],
        gap_kinds=reading.gap_kinds[words],
        gaps=reading.gaps[gaps] - words.start,
        offsets=reading.offsets[gaps],
        headings=reading.headings[gaps],
        speakers=reading.speakers[first_unit:end_unit],
        pauses=reading.pauses[gaps],
    )
