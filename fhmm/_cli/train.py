"""``fhmm train``."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fhmm
from fhmm._cli import console, options, output, overwriting
from fhmm._cli.batch import Batch

if TYPE_CHECKING:
    from fhmm._document import Document


def _names(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str] | None:
    return None if value is None else value.replace(",", " ").split()


def _words(context: click.Context, parameter: click.Parameter, value: str | None) -> list[str] | None:
    if value and not value.isalpha() and os.path.isfile(value):  # noqa: PTH113 (Path raises on a long list)
        raise click.BadParameter(f'{value} is a file. Give its words, as in --extra-stop-words "$(cat {value})".')
    return _names(context, parameter, value)


@click.command(short_help="Learn a model from your own documents.")
@click.argument("sources", nargs=-1, metavar="[FILE_OR_FOLDER]...")
@click.option("-o", "--output", "path", required=True, metavar="MODEL", help="Where to save the model.")
@click.option("--method", type=options.METHODS, help="What scores the gaps.  [default: maxent]")
@click.option("--topics", "n_topics", type=options.Count(), metavar="K", help="How many topics.  [default: 50]")
@click.option(
    "--init",
    type=click.Choice(["gap", "nmf", "random"], case_sensitive=False),
    help="What the topics start from.  [default: gap]",
)
@click.option("--language", metavar="CODE", help="The language of the text, such as pt.  [default: en]")
@click.option("--gold", is_flag=True, help="The files mark true boundaries, as for 'fhmm evaluate': learn from them.")
@click.option("--paragraphs", is_flag=True, help="With --gold, let the model see the paragraph breaks too.")
@click.option("--features", metavar="A,B,...", callback=_names, help="With --gold, the clues that maxent weighs.")
@click.option("--lemmas", is_flag=True, help="Count dictionary forms, not stems. Needs the lemmas extra.")
@click.option("--extra-stop-words", metavar="A,B,...", callback=_words, help="Words to drop beside the usual ones.")
@click.option("--wordnet", metavar="FOLDER", help="A WordNet database, in place of the bundled synonyms.")
@click.option("--seed", "random_state", type=options.Count(0), metavar="N", help="The random seed.  [default: 0]")
@click.option("--checkpoint", metavar="PATH", help="Keep progress here; the same command resumes from it.")
@options.reading
@options.jobs
@options.scheduler
def train(
    sources: tuple[str, ...],
    path: str,
    gold: bool,
    paragraphs: bool,
    checkpoint: str | None,
    jobs: int,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Learn a model from your own documents, which need no labels.

    It reads the same files, folders and patterns as 'fhmm segment'.

    \b
    Examples:
      fhmm train articles/ -o articles.fhmm
      fhmm train posts.csv.gz --text-column body --topics 100 -o posts.fhmm
      fhmm train --gold meetings.jsonl -o meetings.fhmm
    """
    init = given["init"] or "gap"
    progress = checkpoint if checkpoint is None or init == "random" else f"{checkpoint}.{init}"
    if progress is not None and Path(progress).resolve() == Path(path).resolve():
        raise click.UsageError("The model would overwrite the checkpoint: give -o and --checkpoint different names.")
    batch = Batch(sources, output=path, checkpoint=progress, **{name: given.pop(name) for name in options.READING})
    if not gold and (paragraphs or given["features"] is not None):
        raise click.UsageError("--paragraphs and --features are for learning from true boundaries, with --gold.")
    inputs = [*sources, *([given["wordnet"]] if given["wordnet"] else [])]
    output.check_writable(path, inputs, overwriting.is_model)
    if path == "-" or output.is_device(path):
        raise click.UsageError("A model is saved to an ordinary file: give -o a name such as news.fhmm.")
    settings = {name: value for name, value in given.items() if value is not None}
    segmenter = fhmm.Segmenter(n_jobs=jobs, **settings)

    texts, boundaries = _read_gold(batch, paragraphs) if gold else (batch.documents(), None)
    texts = iter(texts)
    first = next(texts, None)
    if first is None:
        batch.finish()
        raise click.ClickException("The input holds no documents to learn from.")
    with options.cluster(scheduler) as client:
        segmenter.fit(chain([first], texts), boundaries, checkpoint=checkpoint, client=client)
    segmenter.save(path)
    left_out = f", leaving out {batch.n_failures:,} that could not be read" if batch.n_failures else ""
    console.error(
        f"Saved {path}, learned from {batch.n_documents:,} document{'s' * (batch.n_documents > 1)}{left_out}."
    )
    batch.finish()


def _read_gold(batch: Batch, paragraphs: bool) -> tuple[Iterable["Document"], list[Any]]:
    from fhmm.datasets import read_gold

    found = []
    for file in batch.files():
        if not isinstance(file, str):
            raise click.UsageError("--gold reads files, not standard input.")
        try:
            found += read_gold(file, paragraphs=paragraphs, encoding=batch.encoding)
        except (ValueError, OSError) as error:
            batch.fail(error)
    batch.n_documents = len(found)
    return [gold.document for gold in found], [gold.boundaries for gold in found]
