"""Put the headings back into dev documents, and print the share of each level at which fhmm cuts."""

import gzip
import json
from collections import Counter
from itertools import islice, pairwise
from typing import Any

import click

import fhmm
from evaluation import sets
from fhmm._text.layout import Layout

SETS = ("wikipedia-en.dev", "manuals.dev")
DEEPEST = 3


def with_headings(sections: list[dict[str, Any]]) -> tuple[fhmm.Document, dict[int, int]]:
    """Return the document, and the level of each section after the first by its offset."""
    text, headings, levels, starts = "", [], [], {}
    for section in sections:
        if text:
            starts[len(text)] = min(section["level"], DEEPEST)
            for level, label in enumerate((section["label"] or "Untitled").split(" / "), section["level"]):
                headings.append((len(text), len(text) + len(label)))
                levels.append(level)
                text += f"{label}\n\n"
        edges = [*sorted({0, *section.get("paragraph_starts", ())}), None]
        text += "".join(" ".join(section["sentences"][first:end]) + "\n\n" for first, end in pairwise(edges))
    return fhmm.Document._with_layout(text, Layout(headings=tuple(headings), heading_levels=tuple(levels))), starts


@click.command(help=__doc__)
@click.option("--limit", type=click.IntRange(min=1), default=40, show_default=True, help="Documents of each set.")
@click.option("--model", help="A model file, in place of the bundled one.")
def main(limit: int, model: str | None) -> None:
    segmenter = fhmm.load(model)
    for name in SETS:
        true, cut = Counter[int](), Counter[int]()
        with gzip.open(sets.path_of(name), "rt", encoding="utf-8") as lines:
            for line in islice(lines, limit):
                document, levels = with_headings(json.loads(line)["segments"])
                true.update(levels.values())
                cut.update(levels.get(segment.start, 0) for segment in segmenter.segment(document)[1:])
        shares = ", ".join(f"level {level}: {cut[level] / true[level]:.0%}" for level in sorted(true))
        click.echo(f"{name}: {shares}; cuts at no heading: {cut[0] / max(cut.total(), 1):.0%}")


if __name__ == "__main__":
    main()
