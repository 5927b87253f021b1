"""Score fhmm's methods, the baselines and the peers on the public sets, and print Markdown tables.

With no option: every test set, two dev sets that mark their paragraphs, and two in other languages.
To choose settings, use --split dev: the test sets are for reporting.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import click

import fhmm
from evaluation import sets
from evaluation.peers import cache
from evaluation.peers.base import Peer
from evaluation.peers.minilm import MiniLM
from evaluation.peers.texttiling import TextTiling
from evaluation.quality_tables import Run, tables
from fhmm._evaluate.baselines import baseline_cuts
from fhmm._evaluate.runs import method_cuts
from fhmm._segmenter.model import METHODS
from fhmm.datasets import Gold, read_gold

#: The Pk that the default method aims for, with the count not given and paragraph breaks hidden.
TARGETS = {
    "choi-3-11.test": 0.09,
    "reuters-stream.test": 0.07,
    "dialseg711.test": 0.30,
    "wiki50.test": 0.32,
    "clinical.test": 0.36,
    "lectures-physics.test": 0.34,
    "qmsum-ami.test": 0.31,
}

_HIDDEN, _SHOWN, _FOREIGN = "Paragraph breaks hidden", "Paragraph breaks shown", "Other languages"
_COUNTS = {"both": (False, True), "found": (False,), "given": (True,)}


@dataclass(frozen=True, kw_only=True)
class Contest:
    """Who takes part."""

    segmenter: fhmm.Segmenter
    methods: Sequence[str]
    peers: Sequence[Peer]
    cached_only: bool
    n_jobs: int | None

    def run(self, name: str, golds: Sequence[Gold], *, count_given: bool) -> Run:
        """Collect everybody's cuts in one set."""
        language = sets.language_of(name)
        options = {"count_given": count_given, "language": language, "n_jobs": self.n_jobs}
        # Both peers are made for English.
        peers = {peer.name: self._peer_cuts(peer, golds, count_given) for peer in self.peers if language == "en"}
        return Run(
            name=name,
            golds=golds,
            baselines=baseline_cuts(golds, count_given=count_given),
            methods={method: method_cuts(self.segmenter, golds, method=method, **options) for method in self.methods},
            peers={peer: cuts for peer, cuts in peers.items() if cuts},
        )

    def _peer_cuts(self, peer: Peer, golds: Sequence[Gold], count_given: bool) -> list[list[int]]:
        return [
            verdict.cuts_for(len(gold.lengths) if count_given else None)
            for gold, verdict in zip(golds, cache.verdicts(peer, golds, cached_only=self.cached_only), strict=False)
        ]


def conditions(
    names: Sequence[str], only_with_paragraphs: Sequence[str]
) -> Iterator[tuple[str, dict[str, list[Gold]]]]:
    """Yield the title of each condition, and its sets."""
    english = [name for name in names if sets.language_of(name) == "en"]
    yield _HIDDEN, {name: read_gold(sets.path_of(name)) for name in english}
    shown = {name: sets.read_with_paragraphs(name) for name in (*english, *only_with_paragraphs)}
    yield _SHOWN, {name: golds for name, golds in shown.items() if golds}
    yield _FOREIGN, {name: read_gold(sets.path_of(name)) for name in names if name not in english}


def _chosen_sets(names: Sequence[str], split: str) -> tuple[Sequence[str], Sequence[str]]:
    """Return the sets to score, and further ones to score only with their paragraph breaks shown."""
    if not names:
        every = sets.names_in(split)
        return ([*every, *sets.FOREIGN], sets.WITH_PARAGRAPHS) if split == "test" else (every, ())
    return [name if "." in name else f"{name}.{split}" for name in names], ()


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--set", "names", multiple=True, metavar="NAME", help="A set, such as wiki50 or tiage.dev. Repeatable.")
@click.option("--split", type=click.Choice(["test", "dev", "train"]), default="test")
@click.option("--method", "methods", type=click.Choice(METHODS), multiple=True, default=METHODS, help="Repeatable.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False), help="A model file, for the bundled one.")
@click.option("--count", type=click.Choice(list(_COUNTS)), default="both", help="Who decides the number of segments.")
@click.option(
    "--peers",
    type=click.Choice(["run", "cached", "none"]),
    default="run",
    help="Run the peers where their verdicts are not cached yet, use only the cached ones, or leave them out.",
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Only the first N documents of each set.")
@click.option("--full", is_flag=True, help="Every measure for every method and baseline, not just the first method.")
@click.option("--jobs", type=int, default=-1, help="Threads; -1 for all cores.")
def main(
    names: Sequence[str],
    split: str,
    methods: Sequence[str],
    model: str | None,
    count: str,
    peers: str,
    limit: int | None,
    full: bool,
    jobs: int,
) -> None:
    try:
        chosen = list(conditions(*_chosen_sets(names, split)))
        rivals = () if peers == "none" else (TextTiling(), MiniLM())
    except FileNotFoundError as error:
        raise click.ClickException(str(error)) from error
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}. Run pip install '.[peers]', or give --peers none.") from error
    contest = Contest(
        segmenter=fhmm.load(model), methods=methods, peers=rivals, cached_only=peers == "cached", n_jobs=jobs
    )
    for title, golds_by_set in chosen:
        for count_given in _COUNTS[count] if golds_by_set else ():
            runs = [contest.run(name, golds[:limit], count_given=count_given) for name, golds in golds_by_set.items()]
            targets = TARGETS if title == _HIDDEN and not count_given else {}
            click.echo(f"## {title}, count {'given' if count_given else 'not given'}\n")
            click.echo("\n\n".join(tables(runs, targets, full=full)) + "\n")


if __name__ == "__main__":
    main()
