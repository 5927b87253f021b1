"""The tables of docs/quality.md."""

from collections.abc import Sequence
from statistics import fmean

from evaluation import sets
from evaluation.peers.base import Peer
from evaluation.quality_runs import DEFAULT, Run, ScoredSet, Suite, peer_run
from fhmm._evaluate.baselines import NO_BOUNDARY
from fhmm._evaluate.scores import near_f1_difference
from fhmm._evaluate.tables import table, with_interval
from fhmm._segmenter.model import METHODS

#: The peers are slow, so they run on this many documents of each set.
N_PEER_DOCUMENTS = 20

_GROUPS = {"**English speech, mean**": sets.ENGLISH_SPEECH, "**Prose, mean**": sets.PROSE}


def real_documents(suite: Suite) -> str:
    """Return the default method on real talks and documents, with the mean after each whole group of sets."""
    rows = []
    for name, one in suite.real.items():
        found, given = one.method(), one.method(count_given=True)
        rows.append(
            [
                name,
                f"{len(one.golds):,}",
                with_interval(found.scores.near_f1),
                with_interval(given.scores.near_f1),
                _near_f1(one.baseline("even", count_given=True)),
                _found_over_true(found),
                with_interval(found.scores.pk),
                _pk(one.baseline(NO_BOUNDARY)),
            ]
        )
        for title, names in _GROUPS.items():
            if name == names[-1] and suite.real.keys() >= set(names):
                rows.append([title, *_mean_cells([suite.real[member] for member in names])])
    header = ["Set", "Documents", "Near F1", "Count given", "Even, count given", "Found / true", "Pk"]
    return table([*header, "No-boundary Pk"], rows)


def _mean_cells(group: Sequence[ScoredSet]) -> list[str]:
    found = [one.method() for one in group]
    given = [one.method(count_given=True) for one in group]
    even = [one.baseline("even", count_given=True) for one in group]
    uncut = [one.baseline(NO_BOUNDARY) for one in group]
    return ["", _near_f1(*found), _near_f1(*given), _near_f1(*even), "", _pk(*found), _pk(*uncut)]


def beside_peers(suite: Suite, peers: Sequence[Peer]) -> str:
    """Return the near F1 of fhmm, even spacing and the peers on the same documents, without the count and with it."""
    # Both peers are made for English.
    english = [one for one in suite.real.values() if sets.language_of(one.name) == "en"]
    header = ["Documents", "fhmm", "Even", *(peer.name for peer in peers)]
    header += [f"Difference from {peer.name}" for peer in peers]
    return "\n\n".join(
        table([title, *header], [_peer_row(one, peers, count_given) for one in english])
        for title, count_given in (("Count not given", False), ("Count given", True))
    )


def _peer_row(one: ScoredSet, peers: Sequence[Peer], count_given: bool) -> list[str]:
    sample = one.sample(N_PEER_DOCUMENTS)
    ours = one.method(count_given=count_given).only(sample)
    even = one.baseline("even", count_given=count_given).only(sample)
    theirs = [peer_run(peer, ours.golds, count_given=count_given) for peer in peers]
    return [one.name, str(len(sample)), *map(_near_f1, (ours, even, *theirs)), *(_gain(ours, run) for run in theirs)]


def speakers_and_times(suite: Suite) -> str:
    """Return speech with all that its file tells, against the same speech as bare sentences."""
    rows = []
    for one in suite.speech_in_full:
        bare, full = suite.real[one.name].method(), one.method()
        shown = [field for field in ("speakers", "times") if any(getattr(gold, field) for gold in one.golds)]
        rows.append(
            [one.name, " and ".join(shown), _near_f1(bare), _near_f1(full), _gain(full, bare), _pk(bare), _pk(full)]
        )
    return table(["Set", "Shown", "Near F1, bare", "Near F1, shown", "Difference", "Pk, bare", "Pk, shown"], rows)


def classic_sets(suite: Suite) -> str:
    """Return the default method on the sets from the literature."""
    rows = [
        [
            one.name,
            with_interval(one.method().scores.pk),
            with_interval(one.method(count_given=True).scores.pk),
            _pk(one.baseline(NO_BOUNDARY)),
            _found_over_true(one.method()),
        ]
        for one in suite.classic
    ]
    return table(["Set", "Pk", "Count given", "No-boundary Pk", "Found / true"], rows)


def methods(suite: Suite) -> str:
    """Return every method's Pk on the sets from the literature, and its means over the real documents."""
    names = [DEFAULT, *(method for method in METHODS if method != DEFAULT)]
    rows = [[f"{one.name}, Pk", *(_pk(one.method(name)) for name in names)] for one in suite.classic]
    if suite.real:
        runs = [[one.method(name) for one in suite.real.values()] for name in names]
        rows.append(["Real documents, mean Pk", *(_pk(*own) for own in runs)])
        rows.append(["Real documents, mean near F1", *(_near_f1(*own) for own in runs)])
    return table(["Set and measure", *(f"`{name}`" for name in names)], rows)


def _near_f1(*runs: Run) -> str:
    return f"{fmean(run.scores.near_f1.value for run in runs):.3f}"


def _pk(*runs: Run) -> str:
    return f"{fmean(run.scores.pk.value for run in runs):.3f}"


def _found_over_true(run: Run) -> str:
    return f"{run.scores.segments_found / run.scores.segments_true:.2f}"


def _gain(run: Run, rival: Run) -> str:
    return with_interval(near_f1_difference(run.golds, run.cuts, rival.cuts), sign="+")
