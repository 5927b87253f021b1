"""Repeat the experiments of Canny and Rattenbury (2006) on the Reuters-21578 files in FOLDER.

It prints the verdicts, and rewrites the tables and figures of the page. A claim that does not hold is a result, and
leaves the exit status at 0.
"""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import click

import fhmm
from evaluation import pages
from evaluation.reproduction import (
    article,
    catch_all,
    clustering,
    cost,
    figures,
    learned,
    lengths,
    models,
    perplexity,
    protocol,
    weights,
)
from evaluation.reproduction.models import Run
from evaluation.reproduction.report import Section, verdict_table
from fhmm.datasets import read_reuters

PAGE = pages.DOCS / "reproduction.md"
#: The paper's best number of topics, for the claims that name none.
N_TOPICS = 50
#: What fhmm recommends for segmenting.
BACKGROUND_WEIGHT = 0.9


def note(message: str) -> None:
    click.echo(message, err=True)


def shapes(
    split: protocol.Split, fitted: models.Models, topics: dict[Run, fhmm.ForgetfulHMM], images: Path
) -> dict[str, Section]:
    """Draw Figures 1, 2 and 4 from the first seed, and test what the paper reads from them."""
    note("Topic weights and segment lengths")
    document_topics = {run: model.transform(split.train).T for run, model in fitted.items()}
    found = lengths.measure(topics, split.test)
    figures.save(figures.topic_weights(document_topics, 0, weights.typical_topic), images / "reproduction-figure-1.png")
    figures.save(figures.topic_weights(document_topics, 0, weights.noisy_topic), images / "reproduction-figure-2.png")
    figures.save(figures.segment_lengths(found, 0), images / "reproduction-figure-4.png")
    smoothed = lengths.measure(topics, split.test, BACKGROUND_WEIGHT)
    table = lengths.describe({"": found, ", with a background": smoothed})
    findings = [lengths.judge_shape(found), *lengths.judge_sensitivity(found), lengths.judge_modes(found)]
    scored = {run: catch_all.measure(hmm, split.train) for run, hmm in topics.items()}
    return {
        "weights": weights.judge(document_topics),
        "lengths": Section(table, findings),
        "catch-all": catch_all.judge(scored, N_TOPICS, found, smoothed),
    }


def comparisons(all_words: protocol.Split, content_words: protocol.Split, seeds: Sequence[int]) -> dict[str, Section]:
    """Test the claims of sections 1 and 2."""
    note("Clustering")
    # These fits are cheap, and vary most from seed to seed.
    sections = {"clustering": clustering.judge(clustering.measure(content_words, range(2 * len(seeds))))}
    note("Perplexity")
    sections["perplexity"] = perplexity.judge(perplexity.measure(content_words, N_TOPICS, seeds))
    note("Passage lengths and gap factors")
    sections["learned"] = learned.judge(learned.measure(all_words, content_words, N_TOPICS, seeds))
    note("Cost")
    sections["cost"] = cost.judge(cost.measure(all_words.train, N_TOPICS, seeds), all_words.train)
    return sections


def _selection(folder: Path) -> protocol.Selection:
    try:
        selection = protocol.select(read_reuters(folder, headlines=True))
    except (OSError, fhmm.FormatError) as error:
        raise click.ClickException(str(error)) from error
    if selection.class_sizes != protocol.PAPER_CLASS_SIZES:
        raise click.ClickException(
            f"The stories in {folder} do not give the paper's 17 class sizes. "
            "It needs all 22 reut2-*.sgm files of Reuters-21578, Distribution 1.0."
        )
    return selection


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--seeds", "n_seeds", type=click.IntRange(2), default=5, show_default=True, help="Runs of each model.")
@click.option(
    "--page",
    type=click.Path(exists=True, dir_okay=False, writable=True, path_type=Path),
    default=PAGE,
    help="A copy of docs/reproduction.md to rewrite in its place. The figures go to images/ beside it.",
)
@click.option("--article", "article_only", is_flag=True, help="Run only the example article, and print it in full.")
def main(folder: Path, n_seeds: int, page: Path, article_only: bool) -> None:
    selection, seeds, images = _selection(folder), range(n_seeds), page.parent / "images"
    all_words = protocol.split(selection, all_words=True)
    kinds = (
        [setting[:2] for setting in article.SETTINGS] if article_only else product(models.KINDS, models.TOPIC_COUNTS)
    )
    runs = [Run(*kind, seed) for kind in dict.fromkeys(kinds) for seed in seeds]
    note(f"Fitting {len(runs)} topic models")
    fitted = {run: models.fit(run, all_words.train) for run in runs}
    topics = {run: models.topics_of(model, all_words.train) for run, model in fitted.items()}

    text = protocol.text_of(next(story for story in selection.test if story.id == article.STORY_ID))
    readings = article.measure(text, topics, seeds)
    figures.save(figures.article_cuts(readings), images / "reproduction-article.png")
    parts = {"article": article.describe(readings)}
    if article_only:
        click.echo(article.in_full(text, readings))
    else:
        content_words = protocol.split(selection, all_words=False)
        sections = shapes(all_words, fitted, topics, images) | comparisons(all_words, content_words, seeds)
        parts |= {name: section.text for name, section in sections.items()}
        parts["protocol"] = protocol.describe([all_words, content_words])
        findings = [finding for section in sections.values() for finding in section.findings]
        verdicts = verdict_table([*findings, article.judge(readings)])
        parts["verdicts"] = f"With {n_seeds} seeds, and {2 * n_seeds} for clustering:\n\n{verdicts}"
        click.echo(parts["verdicts"])
    try:
        pages.rewrite(page, parts)
    except ValueError as error:
        raise click.ClickException(f"{page}: {error}") from error
    note(f"Wrote {page} and its figures")


if __name__ == "__main__":
    main()
