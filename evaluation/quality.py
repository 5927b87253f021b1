"""Score fhmm's methods, the baselines and the peers on the public sets, and rewrite the tables of docs/quality.md.

With --set, it prints the tables for those sets and leaves the page alone. To choose settings, name dev splits: the
test splits are for reporting.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import click

import fhmm
from evaluation import pages, sets
from evaluation import quality_tables as tables
from evaluation.peers import cache
from evaluation.peers.base import Peer
from evaluation.peers.minilm import MiniLM
from evaluation.peers.texttiling import TextTiling
from evaluation.quality_tables import Run
from fhmm._evaluate.baselines import baseline_cuts
from fhmm._evaluate.runs import method_cuts
from fhmm._segmenter.model import METHODS
from fhmm.datasets import Gold, read_gold

TEST_SETS = (
    *("choi-3-11", "reuters-stream", "dialseg711", "wiki50", "clinical", "lectures-physics", "qmsum-ami"),
    *("qmsum-icsi", "tiage", "choi-3-5", "choi-6-8", "choi-9-11"),
)


@dataclass(frozen=True, kw_only=True)
class Contest:
    """The model, methods and peers to compare."""

    segmenter: fhmm.Segmenter
    methods: Sequence[str]
    peers: Sequence[Peer]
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
            for gold, verdict in zip(golds, cache.verdicts(peer, golds, cached_only=False), strict=False)
        ]


def _main_tables(contest: Contest, names: Sequence[str]) -> dict[str, str]:
    golds = {name: read_gold(sets.path_of(name if "." in name else f"{name}.test")) for name in names}
    found, given = ([contest.run(*one, count_given=count) for one in golds.items()] for count in (False, True))
    return {
        "default": tables.default_table(found),
        "peers": tables.peer_table(found),
        "count": tables.count_table(given),
        "methods": tables.method_table(found),
    }


def _condition_table(contest: Contest, golds: dict[str, list[Gold]]) -> str:
    contest = replace(contest, methods=[tables.DEFAULT], peers=())
    runs = ([contest.run(*one, count_given=count) for one in golds.items()] for count in (False, True))
    return tables.condition_table(*runs)


@click.command(help=__doc__)
@click.option("--set", "names", multiple=True, metavar="NAME", help="A set, such as wiki50 or tiage.dev. Repeatable.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False), help="A model file, for the bundled one.")
@click.option("--no-peers", is_flag=True, help="Leave out TextTiling and MiniLM.")
@click.option("--jobs", type=int, default=-1, help="Threads; all cores by default.")
def main(names: Sequence[str], model: str | None, no_peers: bool, jobs: int) -> None:
    try:
        peers = () if no_peers else (TextTiling(), MiniLM())
        contest = Contest(segmenter=fhmm.load(model), methods=METHODS, peers=peers, n_jobs=jobs)
        parts = _main_tables(contest, names or TEST_SETS)
        if not names:
            shown = {name: sets.read_with_paragraphs(name) for name in ("reuters-stream.test", *sets.WITH_PARAGRAPHS)}
            foreign = {name: read_gold(sets.path_of(name)) for name in sets.FOREIGN}
            parts |= {"paragraphs": _condition_table(contest, shown), "languages": _condition_table(contest, foreign)}
    except FileNotFoundError as error:
        raise click.ClickException(f"{error}. Set FHMM_DATA to the folder of the corpora.") from error
    except ModuleNotFoundError as error:
        raise click.ClickException(f"{error}. Run pip install '.[peers]', or give --no-peers.") from error
    click.echo("\n\n".join(f"## {name}\n\n{text}" for name, text in parts.items()))
    if not (names or model or no_peers):
        pages.rewrite(pages.DOCS / "quality.md", parts)


if __name__ == "__main__":
    main()
