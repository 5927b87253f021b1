import fhmm
from evaluation.reynar import FEATURES, score, shortfalls
from fhmm.datasets import read_gold


def test_a_little_training_reaches_reynars_figures(data):
    golds = read_gold(data / "segmentation" / "reuters-stream.train.jsonl.gz")
    train, held_out = golds[:60], golds[-40:]
    segmenter = fhmm.Segmenter(features=FEATURES, n_topics=2, init="random")
    segmenter.fit([gold.document for gold in train], [gold.boundaries for gold in train])
    scores = {method: score(segmenter, held_out, method) for method in ("word-frequency", "maxent")}
    assert list(shortfalls(scores)) == []
    assert list(shortfalls(scores | {"maxent": scores["word-frequency"]})) == ["maxent does not have the higher F1."]
