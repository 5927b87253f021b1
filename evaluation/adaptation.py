"""Print what a model gains from a user's own collection, on Reuters and AMI: without labels, and with them.

Unlabelled Reuters text is the stories, one each, as a folder of news would hold them. Every model is trained on the
train split with default settings.
"""

from collections.abc import Iterator
from copy import copy

import click

import fhmm
from evaluation import pages, sets
from fhmm._evaluate.runs import method_cuts
from fhmm._evaluate.scores import pk_difference, summarise
from fhmm._evaluate.tables import found_and_true, table, with_interval
from fhmm.datasets import Gold, read_gold


def news(dev: bool) -> tuple[list[Gold], list[str | fhmm.Document], list[Gold]]:
    """Return the labelled texts, the unlabelled ones and those to score; all as plain text in paragraphs."""
    train = sets.read_with_paragraphs("reuters-stream.train")
    train, scored = (train[:150], train[150:]) if dev else (train, sets.read_with_paragraphs("reuters-stream.test"))
    stories: list[str | fhmm.Document] = [
        gold.document.text[start:end]
        for gold in train
        for start, end in zip((0, *gold.boundaries), (*gold.boundaries, None), strict=True)
    ]
    return train, stories, scored


def meetings(dev: bool) -> tuple[list[Gold], list[str | fhmm.Document], list[Gold]]:
    train = read_gold(sets.path_of("qmsum-ami.train"))
    return train, [gold.document for gold in train], read_gold(sets.path_of(f"qmsum-ami.{'dev' if dev else 'test'}"))


def models(train: list[Gold], unlabelled: list[str | fhmm.Document]) -> Iterator[tuple[str, fhmm.Segmenter]]:
    yield "bundled", fhmm.Segmenter()
    yield "fitted without labels", fhmm.Segmenter(n_jobs=-1).fit(unlabelled)
    texts, boundaries = [gold.document for gold in train], [gold.boundaries for gold in train]
    yield "fitted with labels", fhmm.Segmenter(n_jobs=-1).fit(texts, boundaries)
    fitted = fhmm.Segmenter("topic", n_jobs=-1).fit(unlabelled)
    for method in ("topic", "topic-cohesion"):
        yield f"`{method}`, bundled", fhmm.Segmenter(method)
        yield f"`{method}`, fitted without labels", copy(fitted).set_params(method=method)


@click.command(help=__doc__)
@click.option("--dev", is_flag=True, help="Score held-out training text, for choosing settings, not the test splits.")
def main(dev: bool) -> None:
    rows = []
    for collection, (train, unlabelled, scored) in {"Reuters": news(dev), "AMI": meetings(dev)}.items():
        bundled = None
        for name, segmenter in models(train, unlabelled):
            cuts = method_cuts(segmenter, scored, n_jobs=-1)
            summary = summarise(scored, cuts)
            bundled = cuts if name.endswith("bundled") else bundled
            change = "" if cuts is bundled else with_interval(pk_difference(scored, cuts, bundled), sign="+")
            scores = with_interval(summary.pk), change, f"{summary.f1.value:.3f}", found_and_true(summary)
            rows.append([f"{collection}: {name}", *scores])
    text = table(["Model", "Pk", "Difference from bundled", "F1", "Segments"], rows)
    if dev:
        click.echo(text)
    else:
        pages.publish("quality.md", "adaptation", text)


if __name__ == "__main__":
    main()
