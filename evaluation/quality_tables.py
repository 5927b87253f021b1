"""The tables of ``evaluation.quality``, for one condition such as "count given, paragraph breaks hidden"."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from fhmm._evaluate.baselines import NO_BOUNDARY
from fhmm._evaluate.scores import Summary, pk_difference, summarise
from fhmm._evaluate.tables import found_and_true, summary_table, table, with_interval
from fhmm.datasets import Gold

Cuts = dict[str, list[list[int]]]


@dataclass(frozen=True, kw_only=True)
class Run:
    """Everybody's cuts in one set, by name. A peer's cover only the first documents."""

    name: str
    golds: Sequence[Gold]
    baselines: Cuts
    methods: Cuts
    peers: Cuts

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """The baselines and the methods, on the whole set."""
        return {name: summarise(self.golds, cuts) for name, cuts in (self.baselines | self.methods).items()}


def tables(runs: Sequence[Run], targets: Mapping[str, float], *, full: bool) -> Iterator[str]:
    """Yield paragraphs of Markdown. Unless ``full``, only the first method gets every measure."""
    first_method = next(iter(runs[0].methods))
    yield "Pk, lower is better:"
    yield _pk_table(runs, targets)
    for method in runs[0].summaries if full else [first_method]:
        yield f"Every measure, for {method} (segments are found / true):"
        yield summary_table({run.name: run.summaries[method] for run in runs}, "Set")
    for peer in dict.fromkeys(peer for run in runs for peer in run.peers):
        yield f"Pk beside {peer}, on the documents that it ran on. A negative difference is in fhmm's favour:"
        header = ["Set", "Documents", NO_BOUNDARY, "Peer", *runs[0].methods, f"{first_method} less peer"]
        header += ["Peer's F1", f"{first_method}'s F1", "Peer's segments"]
        yield table(header, [_peer_row(run, peer) for run in runs if peer in run.peers])


def _pk_table(runs: Sequence[Run], targets: Mapping[str, float]) -> str:
    header = ["Set", "Documents", *runs[0].baselines, *runs[0].methods]
    rows = [
        [
            run.name,
            f"{len(run.golds):,}",
            *(f"{run.summaries[name].pk.value:.3f}" for name in run.baselines),
            *(with_interval(run.summaries[name].pk) for name in run.methods),
        ]
        for run in runs
    ]
    if any(run.name in targets for run in runs):
        header.append("Target")
        for run, row in zip(runs, rows, strict=True):
            row.append(f"{targets[run.name]:.2f}" if run.name in targets else "")
    return table(header, rows)


def _peer_row(run: Run, peer: str) -> list[str]:
    theirs = run.peers[peer]
    golds = run.golds[: len(theirs)]
    ours = [cuts[: len(theirs)] for cuts in run.methods.values()]
    nothing, rival, *methods = (summarise(golds, cuts) for cuts in ([[]] * len(golds), theirs, *ours))
    return [
        run.name,
        f"{len(golds):,} of {len(run.golds):,}",
        *(f"{summary.pk.value:.3f}" for summary in (nothing, rival, *methods)),
        with_interval(pk_difference(golds, ours[0], theirs), sign="+"),
        f"{rival.f1.value:.3f}",
        f"{methods[0].f1.value:.3f}",
        found_and_true(rival),
    ]
