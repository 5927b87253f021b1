"""``fhmm report``."""

from typing import Any

import click

import fhmm
from fhmm._cli import options, output
from fhmm._cli.batch import Batch
from fhmm._cli.topics import any_model


@click.command(short_help="Write a page about a model's topics in some documents.")
@click.argument("sources", nargs=-1, metavar="[FILE_OR_FOLDER]...")
@click.option(
    "-o",
    "--output",
    "path",
    required=True,
    metavar="PAGE",
    callback=options.file_or_standard_output,
    help="The HTML file to write, or - to print it.",
)
@click.option(
    "--model", metavar="MODEL", help="From 'fhmm train', or a saved GaP, NMF or HMM.  [default: the bundled model]"
)
@click.option("--words", "n_words", type=options.Count(), metavar="N", help="Words for each topic.  [default: 10]")
@click.option(
    "--relevance",
    type=click.FloatRange(0, 1),
    metavar="X",
    help="1 for the likeliest words, less for peculiar ones.  [default: 0.6]",
)
@click.option("--passages", "n_passages", type=options.Count(0), metavar="N", help="For each topic.  [default: 3]")
@options.reading
@options.jobs
def report(sources: tuple[str, ...], path: str | None, model: str | None, jobs: int, **given: Any) -> None:
    """Write one self-contained page: each topic's share, words and typical passages, and which topics follow which.

    It reads the same files, folders and patterns as 'fhmm segment'.

    \b
    Examples:
      fhmm report articles/ --model articles.fhmm -o topics.html
      fhmm report posts.csv --text-column body --model posts.gap -o topics.html
    """
    batch = Batch(sources, output=path, **{name: given.pop(name) for name in options.READING})
    write = output.writer(path, sources, model)
    loaded, documents = any_model(model), list(batch.documents())
    if not documents:
        batch.finish()
        raise click.ClickException("The input holds no documents to report on.")
    settings = {name: value for name, value in given.items() if value is not None}
    write([fhmm.topic_report(loaded, documents, n_jobs=jobs, **settings).to_html()])
    batch.finish()
