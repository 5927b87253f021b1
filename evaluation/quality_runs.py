"""One model's cuts in the public sets. Each set is read, and each run is made, once and only if a table needs it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import fhmm
from evaluation import sets
from evaluation.peers import cache
from evaluation.peers.base import Peer
from fhmm._evaluate.baselines import baseline_cuts
from fhmm._evaluate.runs import method_cuts
from fhmm._evaluate.scores import Summary, summarise
from fhmm.datasets import Gold, read_gold

DEFAULT = "maxent"


@dataclass(frozen=True)
class Run:
    """Some documents, and the cuts that one segmenter made in each."""

    golds: Sequence[Gold]
    cuts: Sequence[Sequence[int]]

    @cached_property
    def scores(self) -> Summary:
        return summarise(self.golds, self.cuts)

    def only(self, indexes: Sequence[int]) -> "Run":
        """Return the run on some of its documents."""
        return Run([self.golds[index] for index in indexes], [self.cuts[index] for index in indexes])


@dataclass
class ScoredSet:
    """One set, as the segmenters are shown it."""

    name: str
    golds: Sequence[Gold]
    segmenter: fhmm.Segmenter
    n_jobs: int
    _runs: dict[tuple[str, bool], Run] = field(default_factory=dict)

    def method(self, method: str = DEFAULT, *, count_given: bool = False) -> Run:
        """Return the run of one of fhmm's methods."""
        if (method, count_given) not in self._runs:
            options = {"method": method, "language": sets.language_of(self.name), "n_jobs": self.n_jobs}
            cuts = method_cuts(self.segmenter, self.golds, count_given=count_given, **options)
            self._runs[method, count_given] = Run(self.golds, cuts)
        return self._runs[method, count_given]

    def baseline(self, name: str, *, count_given: bool = False) -> Run:
        """Return the run of a baseline that ignores the text."""
        return Run(self.golds, baseline_cuts(self.golds, count_given=count_given)[name])

    def sample(self, size: int) -> list[int]:
        """Return the indexes of evenly spaced documents, since neighbours often come from one book or course."""
        size = min(size, len(self.golds))
        return [place * len(self.golds) // size for place in range(size)]


def peer_run(peer: Peer, golds: Sequence[Gold], *, count_given: bool) -> Run:
    """Return the run of another segmenter, from the cache where it is there."""
    return Run(
        golds, [cache.verdict(peer, gold).cuts_for(len(gold.lengths) if count_given else None) for gold in golds]
    )


@dataclass
class Suite:
    """The sets of one split. If ``names`` has any, only those are used."""

    segmenter: fhmm.Segmenter
    split: str
    names: Collection[str]
    n_jobs: int

    @cached_property
    def real(self) -> dict[str, ScoredSet]:
        """Real talks and documents, by name."""
        names = (*sets.ENGLISH_SPEECH, *sets.GERMAN_SPEECH, *sets.PROSE)
        return {name: self._set(name, sets.read_real(name, self.split)) for name in filter(self._is_chosen, names)}

    @cached_property
    def speech_in_full(self) -> list[ScoredSet]:
        """The real talks, with their speakers and times."""
        names = filter(self._is_chosen, (*sets.ENGLISH_SPEECH, *sets.GERMAN_SPEECH))
        return [self._set(name, sets.read_speech_in_full(name, self.split)) for name in names]

    @cached_property
    def classic(self) -> list[ScoredSet]:
        """The sets from the literature, without paragraph breaks."""
        files = {file.partition(".")[0]: sets.path_of(file) for file in sets.CLASSIC[self.split]}
        return [self._set(name, read_gold(path)) for name, path in files.items() if self._is_chosen(name)]

    def _is_chosen(self, name: str) -> bool:
        return not self.names or name in self.names

    def _set(self, name: str, golds: Sequence[Gold]) -> ScoredSet:
        return ScoredSet(name, golds, self.segmenter, self.n_jobs)
