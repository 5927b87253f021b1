"""``python -m evaluation.titles``: score titles and outlines against the authors' own headings."""

import random
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

import click
import numpy as np

import fhmm
from evaluation.pages import publish
from evaluation.sets import path_of
from evaluation.title_scores import title_f1
from fhmm._evaluate.scores import summarise
from fhmm.datasets import Gold, read_gold

TRANSCRIPTS = ("lectures-yale", "youtube-interviews", "podcast-axrp")
TITLE_SETS = (*TRANSCRIPTS, "legal-terms")
#: With the number of documents to take.
OUTLINE_SETS = {"wikipedia-en": None, "textbooks-openstax": 30}


class Titled(NamedTuple):
    segment: fhmm.Segment
    true_title: str


def titled(name: str) -> Iterator[Titled]:
    """Yield each true level 1 segment of a set, titled as part of its document."""
    for gold in read_gold(path_of(name), depth=1):
        passages = [" ".join(gold.units[start:end]) for start, end in pairwise(accumulate(gold.lengths, initial=0))]
        # Every gap is cut, so the quickest method will do.
        result = fhmm.segment(fhmm.Document.from_sentences(passages), n_segments=len(passages), method="cohesion")
        labels = dict(zip((0, *gold.boundaries), gold.labels, strict=True))
        yield from (Titled(segment, labels.get(segment.start) or "") for segment in result)


def mean_f1(pairs: list[tuple[str, str]]) -> float:
    """Return the mean title F1 of found and true titles, over the true ones that have a stem."""
    return float(np.mean([score for found, true in pairs if (score := title_f1(found, true)) is not None]))


def title_table(split: str) -> str:
    """Return the title F1 of each set, beside that of a segment's first three keywords."""
    rows, scores = [], []
    for name in TITLE_SETS:
        found = list(titled(f"{name}.{split}"))
        by_title = mean_f1([(segment.title, true) for segment, true in found])
        by_keywords = mean_f1([(" ".join(segment.keywords[:3]), true) for segment, true in found])
        scores.append((by_title, by_keywords))
        rows.append(f"| `{name}` | {len(found):,} | {by_title:.3f} | {by_keywords:.3f} |")
    mean = "| Mean | | {:.3f} | {:.3f} |".format(*np.mean(scores, axis=0))
    return "\n".join(["| Set | Segments | Title | Three keywords |", "|---|--:|--:|--:|", *rows, mean])


def leaf_starts(sections: Iterable[fhmm.Section]) -> Iterator[int]:
    """Yield the offset of each leaf of a tree."""
    for section in sections:
        yield from leaf_starts(section.children) if section.children else [section.start]


def unit_cuts(gold: Gold, starts: Iterable[int]) -> list[int]:
    """Return the sentence at which each part but the first starts."""
    return np.searchsorted(gold.unit_starts, list(starts)[1:]).tolist()


def outline_table(split: str) -> str:
    """Return the near F1 of the first level and of the leaves at depth 2, against the authors' levels 1 and 2."""
    groups: dict[str, list[tuple[Gold, fhmm.Outline]]] = {}
    for name, limit in OUTLINE_SETS.items():
        golds = read_gold(path_of(f"{name}.{split}"), paragraphs=True, depth=2)[:limit]
        groups[f"`{name}`"] = [(gold, fhmm.outline(gold.document, depth=2)) for gold in golds]
    groups["Pooled"] = [pair for pairs in groups.values() for pair in pairs]
    rows = ["| Set | Documents | Leaves | Leaves found / true | First level alone |", "|---|--:|--:|--:|--:|"]
    for name, pairs in groups.items():
        golds = [gold for gold, _ in pairs]
        leaves = summarise(golds, [unit_cuts(gold, leaf_starts(outline)) for gold, outline in pairs])
        first = summarise(golds, [unit_cuts(gold, (part.start for part in outline)) for gold, outline in pairs])
        assert leaves.near_f1 and first.near_f1
        ratio = leaves.segments_found / leaves.segments_true
        rows.append(f"| {name} | {len(golds)} | {leaves.near_f1.value:.3f} | {ratio:.2f} | {first.near_f1.value:.3f} |")
    return "\n".join(rows)


def show(name: str, table: str, split: str) -> None:
    """Print a table. That of the test split also goes into the manual."""
    if split == "test":
        publish("titles.md", name, table)
    else:
        click.echo(table)


@click.group()
def main() -> None:
    """Score titles and outlines on the corpora under FHMM_DATA."""


split_option = click.option("--split", type=click.Choice(["dev", "test"]), default="test", show_default=True)


@main.command()
@split_option
def scores(split: str) -> None:
    """Print the title F1 of each set."""
    show("titles", title_table(split), split)


@main.command()
@split_option
def outlines(split: str) -> None:
    """Print the near F1 of the outlines."""
    show("outlines", outline_table(split), split)


@main.command()
@click.option("--count", default=100, show_default=True)
@click.option("--seed", default=2, show_default=True)
def sample(count: int, seed: int) -> None:
    """Print titles drawn at random from the dev transcripts, to be read."""
    found = [item for name in TRANSCRIPTS for item in titled(f"{name}.dev")]
    for number, (segment, true) in enumerate(random.Random(seed).sample(found, count), 1):
        click.echo(f"{number}. {segment.title}\n   author: {true}\n   keywords: {', '.join(segment.keywords)}")
        click.echo(f"   text: {segment.text[:300]}")


if __name__ == "__main__":
    main()
