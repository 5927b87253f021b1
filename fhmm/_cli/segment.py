"""``fhmm segment``."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fhmm
from fhmm._cli import console, live, options, output
from fhmm._cli.batch import Batch

if TYPE_CHECKING:
    from fhmm._segmentation import Segmentation

_FORMATS = ("text", "json", "csv", "html", "chapters", "vtt", "mixtures")
_EXTENSIONS = {".json": "json", ".jsonl": "json", ".csv": "csv", ".html": "html", ".htm": "html", ".vtt": "vtt"}


@click.command(short_help="Cut documents where their topic changes.")
@click.argument("sources", nargs=-1, metavar="[FILE]...")
@click.option(
    "-f",
    "--format",
    "format_name",
    type=click.Choice(_FORMATS, case_sensitive=False),
    help="What to write.  [default: by the extension of -o, or text]",
)
@options.output
@click.option("-n", "--segments", "n_segments", type=options.Count(), metavar="N", help="Cut into this many.")
@click.option(
    "--granularity",
    type=click.FloatRange(min=0, min_open=True),
    metavar="X",
    help="Above 1 for more segments, below 1 for fewer.",
)
@click.option("--max-size", type=options.Count(), metavar="N", help="The most characters in a segment.")
@click.option("--min-size", type=options.Count(), metavar="N", help="The fewest, where --max-size allows.")
@click.option(
    "--min-duration",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="The shortest segment of a timed transcript.",
)
@click.option("--overlap", type=options.Count(0), metavar="N", help="Characters to repeat from the segment before.")
@options.language
@options.model
@click.option("--method", type=options.METHODS, help="What scores the gaps.  [default: the model's]")
@click.option(
    "--rule",
    type=click.Choice(["decoder", "paper"], case_sensitive=False),
    help="With --method topic, 'paper' cuts wherever the likeliest topic changes.",
)
@click.option(
    "--threshold", type=float, metavar="X", help="With --method word-frequency, the log-odds that a cut must pass."
)
@click.option("--stream", is_flag=True, help="Read plain text as it arrives, and write each segment once it is final.")
@click.option(
    "--delay",
    type=options.Count(100),
    metavar="N",
    help="With --stream, the most characters that may follow a segment before it is written.  [default: 4000]",
)
@options.reading
@options.jobs
@options.scheduler
def segment(
    sources: tuple[str, ...],
    format_name: str | None,
    path: str | None,
    model: str | None,
    jobs: int,
    scheduler: str | None,
    stream: bool,
    **given: Any,
) -> None:
    """Cut documents where their topic changes, and give each segment a title and keywords.

    FILE is text, Markdown, reStructuredText, HTML, PDF, Word or a transcript; CSV, TSV or JSON Lines with
    a document in each row; a folder; or a pattern. Any file may be gzipped. With - or no FILE, read standard input.
    To read a table of timed rows as one transcript, give --input-format transcript.

    \b
    Examples:
      fhmm segment report.md
      fhmm segment talk.srt --format chapters
      fhmm segment book.txt --segments 12 -o book.html
      fhmm segment posts.csv --text-column body --max-size 1000 --format json
      tail -f wire.txt | fhmm segment --stream
    """
    from fhmm._render.formats import render

    format_name = format_name or _EXTENSIONS.get(Path(path or "").suffix.lower(), "text")
    if stream:
        live.run(sources, format_name, model, given | {"path": path, "scheduler": scheduler})
        return
    if given.pop("delay") is not None:
        raise click.UsageError("--delay goes with --stream.")
    batch = Batch(sources, output=path, **{name: given.pop(name) for name in options.READING})
    settings = {name: value for name, value in given.items() if value is not None}
    is_chapters = format_name in ("chapters", "vtt")
    write = output.writer(path, sources, model, for_people=format_name == "text", may_be_anyones=is_chapters)
    segmenter = fhmm.load(model)
    # Options that are wrong for any text are reported once, not for every document.
    segmenter.segment("", **settings)

    with options.cluster(scheduler) as client:
        results = batch.segmented(segmenter, n_jobs=jobs, client=client, **settings)
        results = _noting_unknown_words(_writable(results, format_name, batch), "language" in settings)
        write(render(batch.unless_all_failed(results), format_name, **output.terminal_style(path)))
    batch.finish()


def _writable(results: Iterable["Segmentation"], format_name: str, batch: Batch) -> Iterator["Segmentation"]:
    """Leave out the results that the format cannot show."""
    from fhmm._render.chapters import too_few_chapters
    from fhmm._render.formats import check

    for result in results:
        try:
            check(result, format_name)
        except ValueError as error:
            batch.fail(error, result.source)
        else:
            if format_name == "chapters" and (advice := too_few_chapters(result)):
                console.note(f"{result.source}: {advice}")
            yield result


def _noting_unknown_words(results: Iterable["Segmentation"], has_language: bool) -> Iterator["Segmentation"]:
    """Point out the first document that the model knows little about, and at the end how many there were."""
    advice = "'fhmm train' learns topics from your own text."
    if not has_language:
        advice = f"If it is in another language, give --language. {advice}"
    n_foreign = 0
    for result in results:
        # In a line or two, a few names are enough to make most words unknown.
        if result.unknown_share > 0.5 and len(result.text) > 200:
            n_foreign += 1
            if n_foreign == 1:
                share = f"{result.unknown_share:.0%} of the words are unknown to the model"
                console.note(f"{result.source}: {share}, so the topics say little. {advice}")
        yield result
    if n_foreign > 1:
        console.note(f"Most words were unknown to the model in {n_foreign:,} documents in all.")
