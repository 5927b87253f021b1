"""The best cuts, among given places, whose chunks are measured to be within the limits."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fhmm._chunking.length_cache import Length, Ruler
from fhmm._decoding.decoder import Allowed, decode
from fhmm._decoding.paths import Lattice, NoPathError, Path
from fhmm._errors import Option

# Sizes are estimates until measured. A step that proves wrong is barred and the text decoded again, in the last
# rounds with only this share of the room. At 0, nothing is left but parts of chunks that are known to fit.
_FULL_SHARES, _CAUTIOUS_SHARES = (1,) * 6, (0.95, 0.8, 0, 0)
# How far off the sums of the pieces' sizes may be, on average, to be trusted.
_TOLERANCE = 0.05
# Without min_size, a forced cut leaves at least this share of the room on either side, where it can.
_CRUMB_SHARE = 0.25
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Limits:
    """Sizes in the units of ``length``."""

    most: float  # infinite, if there is no limit
    least: int | None  # of a chunk without its overlap
    overlap: int
    length: Length

    @property
    def room(self) -> float:
        """What a chunk may hold besides its overlap. The first chunk, and any single piece, may take ``most``."""
        return self.most - self.overlap


@dataclass(frozen=True, eq=False)
class Request:
    """What the decoder is asked for."""

    probabilities: NDArray[np.float64]
    gap_offsets: NDArray[np.int64]
    n_segments: int | None
    granularity: float
    free_edges: NDArray[np.int64]  # its answer without limits: 0, each cut, and the text's length
    # Under a least duration: for each of some edges, the last one that may come just before it.
    latest: Callable[[NDArray[np.int64]], NDArray[np.int64]] | None = None
    near_misses: bool = False


class Fitter:
    """Decodes over ``edges``: 0, the places, and the text's length. No piece between two exceeds ``limits.most``."""

    def __init__(
        self, request: Request, limits: Limits, ruler: Ruler, edges: NDArray[np.int64], penalties: NDArray[np.float64]
    ) -> None:
        self.request, self.limits, self.ruler, self.edges, self.penalties = request, limits, ruler, edges, penalties
        self.nodes = np.arange(len(edges))
        self.gaps = request.gap_offsets.searchsorted(edges[1:-1], "right") - 1
        # No limit may bar a step from `anchors[node]` to `node`, so that there is always a path.
        self.packed, self.anchors = self.nodes, self.nodes - 1
        # A step's estimated size is the difference of two positions, plus the overhead.
        self.positions, self.overhead = edges.astype(np.float64), 0.0

    def best(self) -> NDArray[np.int64]:
        """Return 0, the cuts and the text's length. Raise NoPathError if the count cannot be met."""
        if not self.ruler.counts_characters:
            limits = self.limits
            rooms = (limits.most, limits.room) if limits.most < math.inf else (limits.least or 1,) * 2
            if (added_up := self._by_adding_up(rooms[1])) is not None:
                return self.edges[added_up]
            # This length does not add up, so whole chunks are measured to find the positions.
            (self.packed, self.positions), self.overhead = self.ruler.pack(self.edges, *rooms), 0.0
            self.anchors = self.packed[(self.packed.searchsorted(self.nodes) - 1).clip(0)]
        fitting = self._confirmed(_FULL_SHARES + _CAUTIOUS_SHARES)
        if fitting is None:  # a part of a chunk measures more than the whole
            fitting = self.packed
            if self.request.n_segments not in (None, len(fitting) - 1):
                raise NoPathError(Option("n_segments"), " cannot meet ", Option("max_size"), " under this length.")
        return self.edges[fitting]

    def _by_adding_up(self, room: float) -> Path | None:
        """Estimate from the pieces alone. Return the best path if its chunks fit, and measure much as expected."""
        self.positions, self.overhead = self.ruler.estimate(self.edges, room)
        try:
            path = self._confirmed(_FULL_SHARES, _TOLERANCE) if abs(self.overhead) < room / 2 else None
        except NoPathError:
            return None
        if path is not None and len(path) > 2 and self.ruler.sizes(self.edges[path]).min() < (self.limits.least or 0):
            return None
        return path

    def _confirmed(self, shares: tuple[float, ...], tolerance: float | None = None) -> Path | None:
        """Decode with each share of the room in turn, until every chunk is measured to fit.

        Give up at once if the estimates are off by more than the ``tolerance``.
        """
        limits = self.limits
        barred_before, barred_after = np.zeros_like(self.nodes), self.nodes - 1
        if self.request.latest is not None:
            barred_after = self.request.latest(self.edges)
        fitting = None
        for share in shares:
            earliest = np.maximum(self._earliest(share), np.maximum.accumulate(barred_before))
            earliest = np.minimum(earliest, self.anchors).clip(0)
            try:
                path = self._decode(earliest, np.minimum.accumulate(barred_after[::-1])[::-1])
            except NoPathError:
                if fitting is None:
                    raise
                break
            sizes, expected = self.ruler.sizes(self.edges[path]), np.diff(self.positions[path]) + self.overhead
            if tolerance is not None and np.abs(sizes - expected).sum() > tolerance * sizes.sum():
                return None
            firsts, ends = path[:-1], path[1:]
            long = sizes > np.where((firsts == 0) | (ends - firsts == 1), limits.most, limits.room)
            short = (sizes < (limits.least or 0)) & (expected >= (limits.least or 0) - _ROUNDING)
            if not long.any():
                fitting = path
                if not short.any():
                    break
            if fitting is not None and share < 1:
                break
            barred_before[ends[long]] = firsts[long] + 1
            barred_after[ends[short]] = np.minimum(barred_after[ends[short]], firsts[short] - 1)
        return fitting

    def _earliest(self, share: float) -> NDArray[np.int64]:
        if self.limits.most == math.inf:
            return np.zeros_like(self.nodes)
        reach = self.positions + self.overhead
        earliest = self.positions.searchsorted(reach - share * self.limits.room - _ROUNDING)
        return np.where(reach <= share * self.limits.most + _ROUNDING, 0, earliest)

    def _decode(self, earliest: NDArray[np.int64], latest: NDArray[np.int64]) -> Path:
        request, least = self.request, self.limits.least
        wanted = max((_CRUMB_SHARE * self.limits.room if least is None else least) - self.overhead, 0)
        far_enough = self.positions.searchsorted(self.positions - wanted + _ROUNDING, "right") - 1
        if least is None:
            # A short segment that the topics call for is no crumb.
            free = self.edges.searchsorted(request.free_edges)
            far_enough = np.maximum(far_enough, np.append(-1, free)[free.searchsorted(self.nodes, "right") - 1])
        far_enough = np.minimum(far_enough, latest)
        relaxed = self._give_way(earliest, far_enough, wanted)
        try:
            return self._path(earliest, relaxed)
        except NoPathError:
            if least is not None and relaxed is far_enough:  # min_size can be met, but not with this count
                raise
            return self._path(earliest, self.nodes - 1)

    def _path(self, earliest: NDArray[np.int64], latest: NDArray[np.int64]) -> Path:
        request = self.request
        places = decode(
            request.probabilities,
            near_misses=request.near_misses,
            n_segments=request.n_segments and min(request.n_segments, len(self.nodes) - 1),
            granularity=request.granularity,
            allowed=Allowed(
                self.gaps, self.penalties, earliest, latest, merges=bool(self.limits.least or request.latest)
            ),
        )
        return np.concatenate([[0], places + 1, self.nodes[-1:]])

    def _give_way(self, earliest: NDArray[np.int64], latest: NDArray[np.int64], least: float) -> NDArray[np.int64]:
        """Return ``latest`` itself if it leaves a path; else allow the short steps that fall least short in all."""
        nothing = np.zeros(len(latest))
        try:
            Lattice(nothing, nothing, nothing, earliest, latest).best(1)
        except NoPathError:
            # With these intervals a step earns its size up to `least`, and pays `least`. The rewards settle ties.
            merit = np.append(self.request.probabilities, 0)[self.gaps] - self.penalties
            reward = np.pad(merit, 1) * 1e-3
            path = Lattice(reward, self.positions - least, self.positions, earliest, self.nodes - 1).best(least + 1e-4)
            latest = latest.copy()
            latest[path[1:]] = np.maximum(latest[path[1:]], path[:-1])
            return np.maximum.accumulate(latest)
        return latest
