"""Building, opening and searching a passage index, with each document as one passage."""

import tempfile
from pathlib import Path

import fhmm
from benchmarks import data


class Index:
    params = (data.SCALES,)
    param_names = ("scale",)
    timeout = 300

    def setup(self, scale: int) -> None:
        self.texts = data.texts(scale)
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "index.fhmm")
        self.index = fhmm.PassageIndex().add(self.texts, whole=True)
        self.index.save(self.path)

    def teardown(self, scale: int) -> None:
        self.folder.cleanup()

    def time_build(self, scale: int) -> None:
        len(fhmm.PassageIndex().add(self.texts, whole=True))

    def time_replace_one_document(self, scale: int) -> None:
        len(self.index.add([fhmm.Document(self.texts[0], source="#1")], whole=True))

    def time_open(self, scale: int) -> None:
        fhmm.PassageIndex.open(self.path)


class Search:
    params = (data.SCALES, ["likelihood", "topics", "bm25"])
    param_names = ("scale", "ranking")
    timeout = 300

    def setup(self, scale: int, ranking: str) -> None:
        self.index = fhmm.PassageIndex().add(data.texts(scale), whole=True)
        if ranking == "topics":
            self.index.smooth(fhmm.GaP(10 if data.SMALL else 100, max_iter=3).fit(data.corpus()))
        # A common word, two middling ones and a rare one.
        labels = data.corpus().vocabulary.labels
        self.queries = [" ".join(labels[first * step] for step in (1, 10, 20, 100)) for first in range(1, 11)]
        self.ranking = "bm25" if ranking == "bm25" else "likelihood"
        self.index.search(self.queries[0])

    def time_ten_queries(self, scale: int, ranking: str) -> None:
        for query in self.queries:
            self.index.search(query, ranking=self.ranking)

    def time_ten_phrases(self, scale: int, ranking: str) -> None:
        for query in self.queries:
            self.index.search('"{} {}"'.format(*query.split()), ranking=self.ranking)
