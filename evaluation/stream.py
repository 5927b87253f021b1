"""Score the live segmenter on the Reuters stream, run as one feed, beside the offline one.

The exit status is 1 if, at the default delay, its Pk is more than 0.03 above that of either offline run.
"""

from collections.abc import Iterable, Sequence
from itertools import chain

import click

import fhmm
from evaluation import sets
from fhmm._evaluate.runs import method_cuts, nearest_units
from fhmm._evaluate.scores import Summary, summarise
from fhmm._evaluate.tables import table
from fhmm._segmenter.feed import DELAY
from fhmm.datasets import Gold

MOST_LOSS = 0.03


def as_one_feed(golds: Sequence[Gold]) -> Gold:
    """Join the documents, with a blank line between paragraphs and nothing more between documents."""
    joined = {name: tuple(chain(*(getattr(gold, name) for gold in golds))) for name in ("units", "lengths", "labels")}
    return sets.PlainParagraphs(id="feed", **joined)


def score(feed: Gold, segments: Iterable[fhmm.Segment]) -> Summary:
    """Score the segments of the whole feed."""
    return summarise([feed], [nearest_units(feed.unit_starts, [segment.start for segment in segments][1:])])


@click.command(help=__doc__)
@click.option("--split", type=click.Choice(["train", "test"]), default="test", show_default=True)
@click.option("--delay", "delays", type=int, multiple=True, default=[1000, DELAY], show_default=True)
@click.option("--limit", type=click.IntRange(min=1), help="Use only the first documents.")
@click.option("--model", help="A model file, in place of the bundled one.")
@click.option("--method", help="In place of the model's own.")
def main(split: str, delays: Sequence[int], limit: int | None, model: str | None, method: str | None) -> None:
    golds = sets.read_with_paragraphs(f"reuters-stream.{split}")[:limit]
    segmenter, feed = fhmm.load(model), as_one_feed(golds)
    offline = {
        "offline, each document alone": summarise(golds, method_cuts(segmenter, golds, method=method)),
        "offline, the whole feed": score(feed, segmenter.segment(feed.document, method=method)),
    }
    lines = feed.document.text.splitlines(keepends=True)
    live = {delay: score(feed, segmenter.stream(lines, delay=delay, method=method)) for delay in delays}
    runs = offline | {f"live, delay {delay:,}": summary for delay, summary in live.items()}
    runs["no boundary"] = summarise([feed], [[]])
    rows = [
        [name, f"{run.pk.value:.3f}", f"{run.f1.value:.3f}", f"{run.segments_found:,}"] for name, run in runs.items()
    ]
    click.echo(f"{len(feed.lengths):,} stories, {len(feed.document.text):,} characters\n")
    click.echo(table(["Run", "Pk", "F1", "Segments"], rows))
    if DELAY in live and live[DELAY].pk.value > min(run.pk.value for run in offline.values()) + MOST_LOSS:
        raise click.ClickException(f"The live Pk is more than {MOST_LOSS} above the offline one.")


if __name__ == "__main__":
    main()
