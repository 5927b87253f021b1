"""Best paths through possible cuts: at a given cost for each cut, or with a given number of them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm._errors import Option, OptionError
from fhmm._kernels import decoder

Path = NDArray[np.int64]


class NoPathError(OptionError):
    """No way of cutting meets the limits; ``possible`` is the nearest number of segments that does, if any."""

    def __init__(self, *message: str | Option, possible: int | None = None) -> None:
        super().__init__(*message)
        self.possible = possible


@dataclass(frozen=True, eq=False)
class Lattice:
    """Node 0 is the text's start, the last node its end, and the others are possible cuts.

    A path earns the reward of each of its nodes, and the length of the union of their intervals ``left`` to ``right``.
    That score is concave in the number of cuts, so a cost for each cut can select any number of them.
    """

    reward: NDArray[np.float64]
    left: NDArray[np.float64]
    right: NDArray[np.float64]
    earliest: NDArray[np.int64]  # the range of nodes that may come just before each node
    latest: NDArray[np.int64]

    def best(self, cost: float) -> Path:
        """Return the nodes of the best path, both ends included, when each cut costs ``cost``."""
        n_nodes = len(self.reward)
        path = np.empty(n_nodes, np.int64)
        length = decoder.best_path(self.reward, self.left, self.right, self.earliest, self.latest, cost, path)
        if length == 0:
            raise NoPathError("The text cannot be cut within these size limits.")
        return path[n_nodes - length :]

    def score(self, path: Path) -> float:
        """Return what a path earns, before the cost of its cuts."""
        before, nodes = path[:-1], path[1:]
        return float((self.reward[nodes] + self.right[nodes] - np.maximum(self.left[nodes], self.right[before])).sum())

    def best_with(self, n_segments: int) -> Path:
        """Return the best path of exactly ``n_segments`` steps."""
        prohibitive = float(np.abs(self.reward).sum() + self.right[-1] + 1)
        fewer, more = self.best(prohibitive), self.best(-prohibitive)
        if not len(fewer) <= n_segments + 1 <= len(more):
            bound, path = ("at least", fewer) if n_segments < len(fewer) else ("at most", more)
            why = f" cannot meet the size limits, which allow {bound} {len(path) - 1} segments."
            raise NoPathError(Option("n_segments", int(n_segments)), why, possible=len(path) - 1)
        while len(fewer) < n_segments + 1 < len(more):
            # At this cost the two paths tie, so any better path has a length between theirs.
            between = self.best((self.score(more) - self.score(fewer)) / (len(more) - len(fewer)))
            if not len(fewer) < len(between) < len(more):
                return _splice(fewer, more, n_segments)
            fewer, more = (between, more) if len(between) <= n_segments + 1 else (fewer, between)
        return fewer if len(fewer) == n_segments + 1 else more


def _splice(fewer: Path, more: Path, n_segments: int) -> Path:
    """Follow ``more``, then cross over to ``fewer`` where a step of the first lies within a step of the second.

    The crossing step is between those two in length, so it is allowed, and it loses nothing.
    """
    extra = n_segments + 1 - len(fewer)
    step = int(np.argmax(more[extra + 1 : extra + len(fewer)] <= fewer[1:]))
    return np.concatenate([more[: step + extra + 1], fewer[step + 1 :]])
