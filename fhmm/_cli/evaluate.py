"""``fhmm evaluate``."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import fhmm
from fhmm._cli import console, options, output
from fhmm._cli.batch import Batch

if TYPE_CHECKING:
    from fhmm._evaluate.scores import Summary
    from fhmm.datasets import Gold


@click.command(short_help="Score a model against known segments.")
@click.argument("sources", nargs=-1, required=True, metavar="GOLD...")
@options.model
@click.option(
    "--method", "methods", type=options.METHODS, multiple=True, help="Repeatable.  [default: all that the model has]"
)
@click.option("--count-given", is_flag=True, help="Tell each method the true number of segments.")
@click.option("--paragraphs", is_flag=True, help="Show the methods the paragraph breaks.")
@click.option("--times", is_flag=True, help="Show the methods when each sentence was spoken.")
@options.language
@click.option(
    "--tolerance",
    type=options.Count(0),
    default=0,
    metavar="N",
    help="Units that a cut may be off, for F1.  [default: 0]",
)
@click.option(
    "--gold-format",
    type=click.Choice(["jsonl", "choi", "wiki727k", "markdown"], case_sensitive=False),
    help="The format of GOLD.  [default: by its extension or its start]",
)
@click.option("--depth", type=options.Count(), metavar="N", help="The deepest heading that starts a segment.")
@options.encoding
@options.text_or_json
@click.option(
    "--seed", type=options.Count(0), default=0, metavar="N", help="For the random baseline and the intervals."
)
@options.jobs
def evaluate(
    sources: tuple[str, ...],
    model: str | None,
    methods: tuple[str, ...],
    count_given: bool,
    language: str | None,
    tolerance: int,
    gold_format: str | None,
    format_name: str,
    seed: int,
    jobs: int,
    **reading: Any,
) -> None:
    """Score each method against true segments, beside the no-boundary, even and random baselines.

    GOLD is JSON Lines, Choi's or Wiki-727K's format, or Markdown whose headings mark the segments; a folder
    of them; or - for standard input. All the documents are scored as one set.

    \b
    Examples:
      fhmm evaluate handbook/
      fhmm evaluate meetings.jsonl --model meetings.fhmm --count-given
    """
    from fhmm._evaluate.baselines import baseline_cuts
    from fhmm._evaluate.runs import method_cuts
    from fhmm._evaluate.scores import summarise
    from fhmm._render.escape import json_line

    segmenter = fhmm.load(model)
    # A wrong method or language is reported before any file is read.
    for method in methods or [None]:
        segmenter.segment("", method=method, language=language)
    batch = Batch([file for source in sources for file in _gold_files(source)])
    golds = _read(batch, format=gold_format, **reading)
    settings: dict[str, Any] = {"count_given": count_given, "language": language, "n_jobs": jobs}
    cuts = baseline_cuts(golds, count_given=count_given, random_state=seed)
    for method in dict.fromkeys(methods or _methods_of(segmenter)):
        cuts[method] = method_cuts(segmenter, golds, method=method, **settings)
    summaries = {name: summarise(golds, found, tolerance=tolerance, random_state=seed) for name, found in cuts.items()}
    if format_name == "json":
        output.write(json_line({"method": name, **asdict(summary)}) + "\n" for name, summary in summaries.items())
    else:
        output.write([_report(golds, summaries, count_given, tolerance)], for_people=True)
    batch.finish()


def _gold_files(source: str) -> list[str]:
    from fhmm.datasets._files import gold_files

    files = gold_files(Path(source)) if Path(source).is_dir() else []
    return [str(file) for file in files] or [source]


def _read(batch: Batch, **reading: Any) -> list["Gold"]:
    from fhmm.datasets._files import read_gold_file

    golds: list[Gold] = []
    for file in batch.files():
        try:
            # A file counts whole or not at all.
            golds += list(read_gold_file(file, **reading))
        except (ValueError, OSError) as error:
            batch.fail(error)
    if not golds:
        batch.finish()
        raise click.ClickException("There is no document with text to score.")
    if all(len(gold.lengths) == 1 for gold in golds):
        console.note("No document has a true boundary, so any cut counts as an error.")
    if reading["times"] and not any(gold.times for gold in golds):
        console.note('--times has no effect: no document has "times".')
    return golds


def _methods_of(segmenter: "fhmm.Segmenter") -> list[str]:
    """Return the methods that the model was trained for."""
    methods = []
    for method in options.METHODS.choices:
        with suppress(ValueError):
            segmenter.segment("", method=method)
            methods.append(method)
    return methods


def _report(golds: Sequence["Gold"], summaries: dict[str, "Summary"], count_given: bool, tolerance: int) -> str:
    from fhmm._evaluate.tables import summary_table

    breaks = "shown" if any(gold.paragraph_starts for gold in golds) else "not shown"
    lines = [
        f"Documents: {len(golds):,}. Units: {sum(len(gold.units) for gold in golds):,}. "
        f"Count {'given' if count_given else 'not given'}; paragraph breaks {breaks}; tolerance {tolerance}.",
        "",
        summary_table(summaries),
        "",
        "Lower is better for Pk and WindowDiff, higher for the rest. Segments are found / true.",
        "Near F1 lets a cut be 50 words off, and leaves out documents with no true boundary.",
        "In brackets: 95% bootstrap intervals." if len(golds) > 1 else "Intervals need two documents or more.",
    ]
    return "\n".join(lines) + "\n"
