"""The measures of segmentation quality, on long segmentations; and those of topics."""

import numpy as np

import fhmm
from benchmarks import data
from fhmm import metrics


class Metrics:
    params = (data.SCALES,)
    param_names = ("scale",)

    def setup(self, scale: int) -> None:
        random = np.random.default_rng(0)
        self.reference = random.integers(1, 12, (1_000 if data.SMALL else 100_000) * scale)
        self.hypothesis = random.permutation(self.reference)
        self.units = ["A short sentence."] * self.reference.sum()

    def time_pk(self, scale: int) -> None:
        metrics.pk(self.reference, self.hypothesis)

    def time_window_diff(self, scale: int) -> None:
        metrics.window_diff(self.reference, self.hypothesis)

    def time_boundary_similarity(self, scale: int) -> None:
        metrics.boundary_similarity(self.reference, self.hypothesis)

    def time_precision_recall_f1(self, scale: int) -> None:
        metrics.precision_recall_f1(self.reference, self.hypothesis, tolerance=2)

    def time_near_f1(self, scale: int) -> None:
        metrics.near_f1(self.reference, self.hypothesis, self.units)


class Topics:
    def setup(self) -> None:
        self.texts = [" ".join(passage) for passages in data.synthetic_passages()[:100] for passage in passages]
        self.corpus = fhmm.Corpus.from_texts(self.texts)
        self.model = fhmm.GaP(20, max_iter=10).fit(self.corpus)

    def time_coherence(self) -> None:
        metrics.coherence(self.model.top_words(), self.corpus)

    def time_report(self) -> None:
        fhmm.topic_report(self.model, self.texts).to_html()
