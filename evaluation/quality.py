"""Score fhmm, the baselines and the peers on the public sets, and rewrite the tables of docs/quality.md.

With --split dev, --set or --model, it only prints the tables. Choose settings on the dev split: the test split is for
reporting.
"""

from collections.abc import Sequence

import click

import fhmm
from evaluation import pages, quality_tables, sets
from evaluation.peers.minilm import PooledMiniLM
from evaluation.peers.texttiling import LinearTextTiling
from evaluation.quality_runs import Suite

PAGE = pages.DOCS / "quality.md"

#: By the name of each table's markers in the page.
TABLES = {
    "real": quality_tables.real_documents,
    "peers": lambda suite: quality_tables.beside_peers(suite, [LinearTextTiling(), PooledMiniLM()]),
    "speakers": quality_tables.speakers_and_times,
    "classic": quality_tables.classic_sets,
    "methods": quality_tables.methods,
}


def _check_names(names: Sequence[str], split: str) -> None:
    classic = [file.partition(".")[0] for file in sets.CLASSIC[split]]
    known = [*sets.ENGLISH_SPEECH, *sets.GERMAN_SPEECH, *sets.PROSE, *classic]
    if unknown := [name for name in names if name not in known]:
        raise click.UsageError(f"The {split} split has no set {unknown[0]!r}. Choose from {', '.join(known)}.")


@click.command(help=__doc__)
@click.option("--split", type=click.Choice(["test", "dev"]), default="test", show_default=True)
@click.option(
    "--table",
    "tables",
    type=click.Choice(list(TABLES)),
    multiple=True,
    help="Repeatable. By default all, but the peers only on the test split.",
)
@click.option("--set", "names", multiple=True, metavar="NAME", help="Only this set, such as manuals. Repeatable.")
@click.option("--model", type=click.Path(exists=True, dir_okay=False), help="A model file, for the bundled one.")
@click.option("--jobs", type=int, default=-1, help="Threads; all cores by default.")
def main(split: str, tables: Sequence[str], names: Sequence[str], model: str | None, jobs: int) -> None:
    _check_names(names, split)
    suite = Suite(fhmm.load(model), split, names, jobs)
    for name in tables or [name for name in TABLES if name != "peers" or split == "test"]:
        try:
            text = TABLES[name](suite)
        except FileNotFoundError as error:
            raise click.ClickException(f"{error}. Set FHMM_DATA to the folder of the corpora.") from error
        except ModuleNotFoundError as error:
            raise click.ClickException(
                f"{error}. Run pip install '.[peers]', or choose tables with --table."
            ) from error
        click.echo(f"## {name}\n\n{text}\n")
        if split == "test" and not names and not model:
            pages.rewrite(PAGE, {name: text})


if __name__ == "__main__":
    main()
