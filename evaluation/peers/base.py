"""What the tables need from another segmenter."""

from dataclasses import dataclass
from typing import Protocol

from fhmm.datasets import Gold


@dataclass(frozen=True)
class Verdict:
    """A peer's answer for one document. A cut is the index of the unit that it precedes."""

    #: Where the peer cuts when left to itself.
    cuts: list[int]
    #: The places where it could cut, best first, for when the number of segments is given.
    ranking: list[int]

    def cuts_for(self, n_segments: int | None) -> list[int]:
        """Return the cuts in order; with a count, the best ones, or as many as the peer has."""
        return self.cuts if n_segments is None else sorted(self.ranking[: n_segments - 1])


class Peer(Protocol):
    """Another segmenter."""

    name: str
    #: Names the folder of its cached verdicts. Change it with anything that changes a verdict.
    key: str

    def blocks(self, gold: Gold) -> list[list[str]]:
        """Return the units, grouped into the blocks that the peer cuts between. This is all that it sees."""

    def judge(self, blocks: list[list[str]]) -> Verdict:
        """Segment one document."""
