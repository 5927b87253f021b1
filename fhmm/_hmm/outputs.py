"""What a forward-backward pass can be asked for."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles, Floats


@dataclass(frozen=True, eq=False)
class Outputs:
    """Buffers for one run: the posteriors, or any of gaps and sums, or the last three, or nothing."""

    posteriors: Floats | None = None  # (n_tokens, n_topics)
    gaps: Floats | None = None  # (2, n_tokens + 1): the chances of forgetting and of a change, before each token
    edges: NDArray[np.int64] | None = None  # (n_spans + 1,), rising, and covering all tokens
    sums: Floats | None = None  # (n_spans, n_topics), zeros
    counts: Floats | None = None  # (n_rows, width), zeros
    count_rows: NDArray[np.int32] | None = None  # (1 + n_words,): the row of counts for each of the chain's table
    # (2, 4, width), zeros: the exits divided by exit times entry, and the visits, for each kind of gap.
    departures: Doubles | None = None

    def part(self, start: int, stop: int) -> "Outputs":
        """Return the same buffers as a part of the run sees them."""
        return replace(
            self,
            posteriors=None if self.posteriors is None else self.posteriors[start:stop],
            gaps=None if self.gaps is None else self.gaps[:, start : stop + 1],
            edges=None if self.edges is None else self.edges - start,
        )

    def clear(self) -> None:
        for total in (self.sums, self.counts, self.departures):
            if total is not None:
                total.fill(0)
