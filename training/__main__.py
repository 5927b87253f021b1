"""``python -m training``: rebuild the bundled model, from one seed."""

import time
from pathlib import Path

import click
import numpy as np
import torch

import fhmm
from fhmm._labelling import title_model
from fhmm._segmenter import storage, word_lists
from fhmm._text.analyzer import Analyzer
from fhmm.evidence._synonyms import Synonyms
from training import bundle, cases, fit_boundaries, fit_counter, record
from training.entities import train_tagger
from training.network import Sizes
from training.sources import DATA
from training.titles.train import train_title_model


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write only a model, here, to try a design.")
@click.option("--without", type=click.Choice(bundle.CLUES), multiple=True, help="Leave a clue out. Repeatable.")
@click.option("--epochs", type=click.IntRange(min=1), default=fit_boundaries.Settings.epochs)
@click.option("--wordnet", type=click.Path(exists=True, path_type=Path), default="/usr/share/wordnet")
@click.option("--seed", default=0)
def main(output: Path | None, without: tuple[str, ...], epochs: int, wordnet: Path, seed: int) -> None:
    """Train the English model from the corpora under FHMM_DATA, and replace the bundled files."""
    if not (DATA / "segmentation").is_dir():
        raise click.ClickException(f"{DATA} does not hold the corpora; set FHMM_DATA to their folder.")
    if without and output is None:
        raise click.UsageError("A model --without some clue is for experiments: give it its own file with -o.")
    torch.set_num_threads(1)  # the matrices are too small to gain from more, and the result would depend on them
    torch.set_flush_denormal(True)
    for_words, for_cases, for_boundaries, for_counter = np.random.default_rng(seed).spawn(4)
    started = time.monotonic()

    def announce(stage: str) -> None:
        click.echo(f"{time.monotonic() - started:4.0f} s  {stage}", err=True)

    announce("Topics, word frequencies and word vectors")
    model = bundle.unlabelled_model(for_words)
    announce("Evidence for the training texts")
    inputs = bundle.inputs_of(model, tuple(name for name in bundle.CLUES if name not in without))
    drawn = cases.draw(model, inputs, for_cases)
    announce(f"The network, on {sum(len(case.levels) for case in drawn):,} gaps of {len(drawn):,} texts")
    trained = fit_boundaries.fit(drawn, Sizes(), fit_boundaries.Settings(epochs), for_boundaries)
    announce("The number of segments")
    summaries = np.array([fit_counter.summary_of(trained, case.text) for case in drawn])
    segmenter = fhmm.Segmenter(n_topics=bundle.N_TOPICS)
    segmenter._model = bundle.with_network(model, inputs, trained, fit_counter.fit(summaries, drawn, for_counter))
    segmenter.save(output or storage.BUNDLED_PATH)
    if output is None:
        record.write(segmenter._model, inputs, trained)
        announce("The name tagger and synonyms")
        lists = word_lists.WordLists(train_tagger(DATA, wordnet), Synonyms.from_wordnet(wordnet, Analyzer()))
        lists.save(word_lists.BUNDLED_PATH)
        announce("Titles")
        train_title_model(wordnet, seed).save(title_model.BUNDLED_PATH)
    announce("Done")


if __name__ == "__main__":
    main()
