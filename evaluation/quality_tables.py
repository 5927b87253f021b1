"""The tables of docs/quality.md."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from fhmm._evaluate.baselines import NO_BOUNDARY
from fhmm._evaluate.scores import Summary, pk_difference, summarise
from fhmm._evaluate.tables import found_and_true, table, with_interval
from fhmm.datasets import Gold

DEFAULT = "maxent"
OTHERS = ("topic", "word-frequency", "cohesion")

Cuts = dict[str, list[list[int]]]


@dataclass(frozen=True, kw_only=True)
class Run:
    """The cuts made in one set, by the name of what made them. A peer's cover only the first documents."""

    name: str
    golds: Sequence[Gold]
    baselines: Cuts
    methods: Cuts
    peers: Cuts

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """The baselines and the methods, on the whole set."""
        return {name: summarise(self.golds, cuts) for name, cuts in (self.baselines | self.methods).items()}

    def pk(self, name: str) -> str:
        """Return the Pk of a baseline, method or peer."""
        cuts = self.peers.get(name)
        summary = summarise(self.golds[: len(cuts)], cuts) if cuts else self.summaries[name]
        return f"{summary.pk.value:.3f}"

    def pk_and_f1(self) -> list[str]:
        """Return the default method's Pk with its interval, and its F1."""
        return [with_interval(self.summaries[DEFAULT].pk), f"{self.summaries[DEFAULT].f1.value:.3f}"]


def default_table(runs: Sequence[Run]) -> str:
    """Return the default method beside the baselines."""
    header = ["Set", "No boundary", "Even", "Random", "Pk", "F1", "Segments found / true"]
    rows = [
        [run.name, *map(run.pk, run.baselines), *run.pk_and_f1(), found_and_true(run.summaries[DEFAULT])]
        for run in runs
    ]
    return table(header, rows)


def peer_table(runs: Sequence[Run]) -> str:
    """Return each peer's Pk, and the default's difference from it on the same documents."""

    def cells(run: Run, peer: str) -> list[str]:
        size = len(run.peers[peer])
        difference = pk_difference(run.golds[:size], run.methods[DEFAULT][:size], run.peers[peer])
        return [str(size), run.pk(peer), with_interval(difference, sign="+")]

    header = [cell for peer in runs[0].peers for cell in ("Documents", peer, f"Difference from {peer}")]
    rows = [[run.name, *(cell for peer in run.peers for cell in cells(run, peer))] for run in runs]
    return table(["Set", *header], rows)


def count_table(runs: Sequence[Run]) -> str:
    """Return the Pk of every method and peer, for runs that were given the number of segments."""
    header = ["Set", f"`{DEFAULT}`", "F1", *(f"`{method}`" for method in OTHERS), *runs[0].peers]
    return table(header, [[run.name, *run.pk_and_f1(), *map(run.pk, (*OTHERS, *run.peers))] for run in runs])


def method_table(runs: Sequence[Run]) -> str:
    """Return the Pk of the methods other than the default."""
    rows = [[run.name, run.pk(NO_BOUNDARY), *(with_interval(run.summaries[one].pk) for one in OTHERS)] for run in runs]
    return table(["Set", "No boundary", *(f"`{method}`" for method in OTHERS)], rows)


def condition_table(runs: Sequence[Run], with_count: Sequence[Run]) -> str:
    """Return the default method without the number of segments, and with it."""
    header = ["Set", "No boundary", "Pk", "F1", "Segments found / true", "Pk, count given", "F1, count given"]
    rows = [
        [run.name, run.pk(NO_BOUNDARY), *run.pk_and_f1(), found_and_true(run.summaries[DEFAULT]), *given.pk_and_f1()]
        for run, given in zip(runs, with_count, strict=True)
    ]
    return table(header, rows)
