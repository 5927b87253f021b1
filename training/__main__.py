"""``python -m training``: rebuild the bundled model. One seed gives the same file on the same machine."""

import time
from pathlib import Path

import click
import numpy as np

import fhmm
from fhmm._segmenter.storage import BUNDLED_PATH
from training import bundle, network
from training.entities import train_tagger
from training.sources import DATA, SOURCES


@click.command()
@click.option(
    "-o", "--output", type=click.Path(path_type=Path), default=BUNDLED_PATH, help="[default: the bundled file]"
)
@click.option("--without", type=click.Choice(SOURCES[1:]), multiple=True, help="Leave a corpus out. Repeatable.")
@click.option(
    "--wordnet", type=click.Path(exists=True, path_type=Path), default="/usr/share/wordnet", show_default=True
)
@click.option("--seed", default=0, show_default=True)
def main(output: Path, without: tuple[str, ...], wordnet: Path, seed: int) -> None:
    """Train the English model from the corpora under FHMM_DATA. It takes about five minutes and 4 GB."""
    if not (DATA / "segmentation").is_dir():
        raise click.ClickException(f"{DATA} does not hold the corpora; set FHMM_DATA to their folder.")
    if without and output == BUNDLED_PATH:
        raise click.UsageError("A model --without some corpus is for experiments: give it its own file with -o.")
    sources, started = [source for source in SOURCES if source not in without], time.monotonic()
    for_words, for_examples, for_network = np.random.default_rng(seed).spawn(3)

    def announce(stage: str) -> None:
        click.echo(f"{time.monotonic() - started:4.0f} s  {stage}", err=True)

    announce("Topics, word frequencies and word vectors")
    model = bundle.unlabelled_model(sources, for_words)
    announce("The name tagger and synonyms")
    clues = bundle.fixed_clues(model, train_tagger(DATA, wordnet), wordnet)
    announce("Evidence for the training texts")
    cases = bundle.cases(model, clues, bundle.examples(model, sources, for_examples))
    announce(f"The network, on {sum(len(case.labels) for case in cases):,} gaps of {len(cases):,} texts")
    segmenter = fhmm.Segmenter(n_topics=bundle.N_TOPICS)
    segmenter._model = bundle.with_maxent(model, clues, cases, network.Settings(), for_network)
    segmenter.save(output)
    announce(f"Saved {output}: {output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
