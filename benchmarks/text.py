"""From strings to words, sentences and corpora."""

import tempfile
from pathlib import Path

import fhmm
from benchmarks import data
from fhmm._text.analyzer import Analyzer
from fhmm._text.scan import scan


class Corpora:
    params = (data.SCALES,)
    param_names = ("scale",)
    timeout = 300

    def setup(self, scale: int) -> None:
        self.texts = data.texts(scale)
        self.folder = tempfile.TemporaryDirectory()

    def teardown(self, scale: int) -> None:
        self.folder.cleanup()

    def time_from_texts(self, scale: int) -> None:
        fhmm.Corpus.from_texts(self.texts)

    def time_from_texts_to_disk(self, scale: int) -> None:
        fhmm.Corpus.from_texts(self.texts, path=Path(self.folder.name, "texts.corpus"))

    def time_from_tokens(self, scale: int) -> None:
        fhmm.Corpus.from_tokens(map(str.split, self.texts))

    def peakmem_from_texts(self, scale: int) -> None:
        self.time_from_texts(scale)

    def peakmem_from_texts_to_disk(self, scale: int) -> None:
        self.time_from_texts_to_disk(scale)


class StoredCorpus:
    params = (data.SCALES,)
    param_names = ("scale",)
    timeout = 300

    def setup(self, scale: int) -> None:
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "texts.corpus")
        self.corpus = fhmm.Corpus.from_texts(data.texts(scale), path=self.path)

    def teardown(self, scale: int) -> None:
        del self.corpus
        self.folder.cleanup()

    def time_open(self, scale: int) -> None:
        fhmm.Corpus.open(self.path)

    def time_counts(self, scale: int) -> None:
        self.corpus.counts()


class OneDocument:
    def setup(self) -> None:
        self.text = data.long_text(2_000)
        self.document = fhmm.Document.from_sentences(self.text.split(". "))
        self.analyzer, self.spellings = Analyzer(), scan(self.text).spellings
        self.time_plain_text()

    def time_plain_text(self) -> None:
        self.analyzer.analyse(scan(self.text).spellings)

    def time_new_spellings_to_terms(self) -> None:
        self.analyzer.analyse(self.spellings)

    def time_given_sentences(self) -> None:
        self.analyzer.analyse(scan(self.document.text, self.document._layout).spellings)


class HugeDocument:
    params = (["prose"] if data.SMALL else ["prose", "one line", "one-word paragraphs"], data.SCALES)
    param_names = ("shape", "scale")

    def setup(self, shape: str, scale: int) -> None:
        self.text = data.long_text((2_000 if data.SMALL else 200_000) * scale)
        if shape != "prose":
            self.text = (" " if shape == "one line" else "\n\n").join(self.text.split())

    def time_scan(self, shape: str, scale: int) -> None:
        scan(self.text)

    def peakmem_scan(self, shape: str, scale: int) -> None:
        scan(self.text)
