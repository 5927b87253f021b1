"""The segmenter end to end: each method, many texts, opening the bundled model, and training."""

from itertools import chain

import fhmm
from benchmarks import data
from fhmm._evaluate.runs import method_cuts
from fhmm._evaluate.scores import summarise
from fhmm.datasets import Gold, read_gold

METHODS = ["maxent", "topic", "word-frequency", "cohesion", "topic-cohesion"]
_DEV_SET = data.FOLDER / "segmentation" / "kyoto-en.dev.jsonl.gz"


def _golds() -> list[Gold]:
    if _DEV_SET.exists() and not data.SMALL:
        return read_gold(_DEV_SET)
    passages = [passage for document in data.synthetic_passages() for passage in document]
    groups = [passages[start : start + 8] for start in range(0, 24 if data.SMALL else 800, 8)]
    return [
        Gold(id="synthetic", units=tuple(chain(*group)), lengths=tuple(map(len, group)), labels=(None,) * 8)
        for group in groups
    ]


class Segment:
    params = (METHODS, data.SCALES)
    param_names = ("method", "scale")

    def setup(self, method: str, scale: int) -> None:
        self.text = data.long_text((2_000 if data.SMALL else 100_000) * scale)
        fhmm.segment(self.text[:2_000], method=method)

    def time_segment(self, method: str, scale: int) -> None:
        fhmm.segment(self.text, method=method)

    def peakmem_segment(self, method: str, scale: int) -> None:
        fhmm.segment(self.text, method=method)


class SegmentMany:
    params = ([1, 2],)
    param_names = ("n_jobs",)

    def setup(self, n_jobs: int) -> None:
        self.documents = [gold.document.text for gold in _golds()]
        fhmm.segment(self.documents[0])

    def time_segment_many(self, n_jobs: int) -> None:
        list(fhmm.segment_many(self.documents, n_jobs=n_jobs))


class Quality:
    params = (METHODS,)
    param_names = ("method",)
    unit = "Pk"

    def track_pk(self, method: str) -> float:
        golds = _golds()
        return summarise(golds, method_cuts(fhmm.load(), golds, method=method)).pk.value


class Fit:
    params = (data.TOPICS,)
    param_names = ("n_topics",)
    number, repeat, rounds, warmup_time = 1, 1, 1, 0

    def setup(self, n_topics: int) -> None:
        self.texts = data.texts()

    def time_fit(self, n_topics: int) -> None:
        fhmm.Segmenter("topic", n_topics=n_topics).fit(self.texts)

    def peakmem_fit(self, n_topics: int) -> None:
        fhmm.Segmenter("topic", n_topics=n_topics).fit(self.texts)


def timeraw_first_segment() -> str:
    return "import fhmm; fhmm.segment('The dough rises. The telescope cools.')"
