"""Score Reynar's two segmenters, each of his features and the name tagger, and print Markdown tables.

The segmenters are trained on reuters-stream.train and scored on reuters-stream.test, at exact gaps and with the count
not given. The exit status is 1 if they fall short of his own figures.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import replace

import click
import numpy as np

import fhmm
from evaluation import sets
from evaluation.entity_scores import score_tags
from fhmm._evaluate.baselines import baseline_cuts
from fhmm._evaluate.runs import method_cuts
from fhmm._evaluate.scores import Summary, summarise
from fhmm._evaluate.tables import table, with_interval
from fhmm._segmenter import maxent
from fhmm._segmenter.gold import examples as examples_of
from fhmm._word_models.tagger import Tagger
from fhmm.datasets import Gold, read_gold
from fhmm.evidence._base import UsesTagger
from training.entity_data import held_out_passages, label

FEATURES = ("word-frequency", "cues", "bigrams", "entities", "synonyms", "first-uses", "pronouns")
#: His precision and recall on HUB-4 broadcast news.
PUBLISHED = {"random": (0.16, 0.16), "word-frequency": (0.55, 0.52), "maxent": (0.59, 0.60)}


def score(segmenter: fhmm.Segmenter, golds: Sequence[Gold], method: str = "maxent") -> Summary:
    """Score one method of a fitted segmenter."""
    return summarise(golds, method_cuts(segmenter, golds, method=method))


def methods_table(scores: dict[str, Summary]) -> str:
    """Set each method beside Reynar's figures."""
    rows = [
        [
            method,
            *(with_interval(estimate) for estimate in (summary.precision, summary.recall, summary.f1)),
            f"{summary.pk.value:.3f}",
            "{:.2f} / {:.2f}".format(*PUBLISHED[method]),
        ]
        for method, summary in scores.items()
    ]
    return table(["Method", "Precision", "Recall", "F1", "Pk", "Reynar's P / R"], rows)


def features_table(segmenter: fhmm.Segmenter, train: Sequence[Gold], test: Sequence[Gold], all_f1: float) -> str:
    """Weigh each feature alone, and all but it. The clues are fitted once; only the weights are trained again."""
    model = segmenter._current()
    clues = model.required_maxent().clues
    readings = (model.for_clues(model.read(gold.document)) for gold in train)
    examples = [
        example
        for reading, gold in zip(readings, train, strict=True)
        for example in examples_of(reading, list(gold.boundaries))
    ]

    def f1_with(names: set[str]) -> float:
        variant = copy.copy(segmenter)
        chosen = [clue for clue in clues if clue.name in names]
        variant._model = replace(model, maxent=maxent.train(chosen, None, examples))
        return score(variant, test).f1.value

    rows = []
    for name in FEATURES:
        alone, without = f1_with({name}), f1_with(set(FEATURES) - {name})
        rows.append([name, f"{alone:.3f}", f"{without:.3f}", f"{all_f1 - without:+.3f}"])
    return table(["Feature", "F1 alone", "F1 of the other six", "It adds"], rows)


def tagger_table(tagger: Tagger) -> str:
    """Score the tagger on text that it was not trained on, beside tagging every word "none"."""
    rows = []
    for name, passages in held_out_passages(sets.data_folder()).items():
        for cased in (True, False):
            examples = [label(passage, cased=cased) for passage in passages]
            ours = score_tags(examples, tagger.tag)
            none = score_tags(examples, lambda reading: np.zeros(len(reading.forms), np.uint8))
            text = "as written" if cased else "no case or punctuation"
            figures = (ours.accuracy, none.accuracy, ours.precision, ours.recall, ours.f1, none.f1)
            rows.append([name, text, *(f"{figure:.3f}" for figure in figures)])
    return table(
        ["Data", "Text", "Token accuracy", 'All "none"', "Precision", "Recall", "Entity F1", 'All "none"'], rows
    )


def shortfalls(scores: dict[str, Summary]) -> Iterator[str]:
    """Yield a sentence for each of Reynar's results that ours does not reach."""
    for method in ("word-frequency", "maxent"):
        precision, recall = PUBLISHED[method]
        if scores[method].precision.value < precision or scores[method].recall.value < recall:
            yield f"{method} is below Reynar's {precision:.2f} / {recall:.2f}."
    if scores["maxent"].f1.value <= scores["word-frequency"].f1.value:
        yield "maxent does not have the higher F1."


@click.command(help=__doc__)
@click.option("--dev", is_flag=True, help="Score the last quarter of the training split instead, to choose settings.")
def main(dev: bool) -> None:
    train = read_gold(sets.path_of("reuters-stream.train"))
    cut = len(train) * 3 // 4
    train, test = (train[:cut], train[cut:]) if dev else (train, read_gold(sets.path_of("reuters-stream.test")))
    # None of the seven features looks at topics, so little is spent on them.
    segmenter = fhmm.Segmenter(features=FEATURES, n_topics=2, init="random")
    segmenter.fit([gold.document for gold in train], [gold.boundaries for gold in train])

    scores = {"random": summarise(test, baseline_cuts(test, count_given=True)["random"])}
    scores |= {method: score(segmenter, test, method) for method in ("word-frequency", "maxent")}
    click.echo(f"Trained on {len(train)} documents and scored on {len(test)}. Only random is given the count.\n")
    click.echo(methods_table(scores) + "\n")
    click.echo(features_table(segmenter, train, test, scores["maxent"].f1.value) + "\n")
    if not dev:
        clues = segmenter._current().required_maxent().clues
        click.echo(tagger_table(next(clue._tagger for clue in clues if isinstance(clue, UsesTagger) and clue._tagger)))
    if missed := list(shortfalls(scores)):
        raise click.ClickException(" ".join(missed))


if __name__ == "__main__":
    main()
