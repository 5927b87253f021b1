"""The bundled model must not get worse on documents that it was not trained on."""

import pytest

import fhmm
from fhmm._evaluate.runs import method_cuts
from fhmm._evaluate.scores import summarise

# How far a retrained model may fall behind on so few documents.
MARGIN = 0.03


@pytest.mark.parametrize(
    ("name", "n_documents", "released_pk", "released_f1"),
    [
        ("wikipedia-en.dev", 20, 0.296, 0.392),
        ("kyoto-en.dev", 30, 0.316, 0.283),
        ("podcast-devtools.dev", 6, 0.366, 0.184),
        ("reuters-stream.train", 15, 0.054, 0.915),
    ],
)
def test_the_bundled_model_scores_no_worse_than_the_first_release(data, name, n_documents, released_pk, released_f1):
    golds = fhmm.datasets.read_gold(data / "segmentation" / f"{name}.jsonl.gz", paragraphs=True)[:n_documents]
    summary = summarise(golds, method_cuts(fhmm.load(), golds))
    assert summary.pk.value <= released_pk + MARGIN
    assert summary.f1.value >= released_f1 - 2 * MARGIN
