"""From segment lengths to the positions of boundaries."""

from collections.abc import Iterable, Mapping, Set

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import whole_number
from fhmm._errors import LimitError

Positions = NDArray[np.int64]

# A position plus a window must fit in 64 bits.
_MOST_UNITS = 2**62


def boundary_positions(reference: Iterable[int], hypothesis: Iterable[int]) -> tuple[Positions, Positions, int]:
    """Return the number of units before each boundary of the two segmentations, and the units in all."""
    true_ends, found_ends = _ends("reference", reference), _ends("hypothesis", hypothesis)
    if true_ends[-1] != found_ends[-1]:
        raise ValueError(
            f"The reference's lengths add up to {true_ends[-1]:,} and the hypothesis's to {found_ends[-1]:,}. "
            "Give the lengths of all the segments of one text, in the same unit."
        )
    return true_ends[:-1], found_ends[:-1], int(true_ends[-1])


def words_before_units(units: Iterable[str], n_units: int) -> Positions:
    """Return the number of words before each unit, and then the words in all."""
    listed = None if isinstance(units, str | bytes | Set | Mapping) or not isinstance(units, Iterable) else list(units)
    if listed is None or not all(isinstance(unit, str) for unit in listed):
        raise ValueError(f"units must be a list of strings, such as the text's sentences, not {units!r:.60}.")
    if len(listed) != n_units:
        raise ValueError(
            f"The segments' lengths add up to {n_units:,}, but there are {len(listed):,} units. "
            "Give each length as a number of units."
        )
    return np.cumsum([0, *(len(unit.split()) for unit in listed)], dtype=np.int64)


def _ends(name: str, lengths: Iterable[int]) -> Positions:
    given = lengths.tolist() if isinstance(lengths, np.ndarray) else lengths
    if isinstance(given, str | bytes | Set | Mapping) or not isinstance(given, Iterable):
        raise ValueError(f"{name} must be the lengths of the segments, such as [5, 7, 4], not {lengths!r:.60}.")
    values = list(given)
    if not values:
        raise ValueError(f"{name} has no segment. A text with no boundary is one segment, such as [16].")
    if set(map(type, values)) != {int} or min(values) < 1:
        values = [whole_number(f"Each segment length in {name}", value) for value in values]
    if sum(values) >= _MOST_UNITS:
        raise LimitError(f"The lengths in {name} must add up to less than 2**62.")
    return np.cumsum(values, dtype=np.int64)
