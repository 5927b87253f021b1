"""``fhmm outline``."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fhmm
from fhmm._cli import options, output
from fhmm._cli.batch import Batch

if TYPE_CHECKING:
    from fhmm._segmentation import Outline

_EXTENSIONS = {".json": "json", ".jsonl": "json", ".md": "markdown", ".markdown": "markdown"}


@click.command(short_help="Show a document's chapters and sections.")
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@click.option(
    "-f",
    "--format",
    "format_name",
    type=click.Choice(["text", "json", "markdown"], case_sensitive=False),
    help="An indented list, JSON, or the text with headings put in.  [default: by the extension of -o, or text]",
)
@options.output
@click.option("-d", "--depth", type=options.Count(), default=2, metavar="N", help="The most levels.  [default: 2]")
@click.option("-n", "--segments", "n_segments", type=options.Count(), metavar="N", help="Sections at the first level.")
@click.option(
    "--granularity",
    type=click.FloatRange(min=0, min_open=True),
    metavar="X",
    help="Above 1 for more sections, below 1 for fewer.",
)
@options.language
@options.model
@click.option("--method", type=options.METHODS, help="What scores the gaps.  [default: the model's]")
@options.reading
def outline(
    sources: tuple[str, ...], format_name: str | None, path: str | None, model: str | None, **given: Any
) -> None:
    """Show a document as a tree of titled sections: by its headings where it has them, and else by topic.

    FILE is anything that 'fhmm segment' reads. With - or no FILE, read standard input.

    \b
    Examples:
      fhmm outline lecture.srt
      fhmm outline manual.md --depth 3 --format json
      fhmm outline notes.txt -o notes.md
    """
    from fhmm._render.outlines import render_outlines

    format_name = format_name or _EXTENSIONS.get(Path(path or "").suffix.lower(), "text")
    batch = Batch(sources, output=path, **{name: given.pop(name) for name in options.READING})
    settings = {name: value for name, value in given.items() if value is not None}
    write = output.writer(path, sources, model, for_people=format_name == "text", may_be_anyones=format_name != "json")
    segmenter = fhmm.load(model)
    segmenter.outline("", **settings)  # options that are wrong for any text are reported once

    def outlines() -> Iterator["Outline"]:
        for document in batch.documents():
            try:
                yield segmenter.outline(document, **settings)
            except ValueError as error:
                batch.fail(error, document.source)

    write(render_outlines(batch.unless_all_failed(outlines()), format_name))
    batch.finish()
