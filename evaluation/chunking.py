"""Recall and IoU of size-limited chunks against a recursive character splitter, on Chroma's chunking questions.

    python -m evaluation.chunking

A second table shows what it does to index each chunk after its headings and title.
It needs the ``langchain`` extra. Both sides have the same mean length in each corpus and the same retriever, and no
setting was chosen on these questions.
"""

import argparse
import csv
import io
import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise, starmap

import numpy as np
from numpy.typing import NDArray

import fhmm
from evaluation import pages
from evaluation.retrieval_scores import Span, difference, retrieve, shared, verdict
from evaluation.sets import data_folder
from fhmm._evaluate.tables import table, with_interval

MAX_SIZES = (400, 800, 1600)
N_HITS = 5
#: The splitter's options: its defaults, and with sentence ends among the separators.
RIVALS = {
    "Recursive": {},
    "Recursive, by sentence": {"separators": ["\n\n", "\n", ". ", "? ", "! ", " ", ""], "keep_separator": "end"},
}
#: What is put before a chunk when it is indexed.
PREFIXES = {
    "Title": lambda chunk: [chunk.title],
    "Headings": lambda chunk: chunk.headings,
    "Both": lambda chunk: dict.fromkeys([*chunk.headings, chunk.title]),
}
_WIKI_HEADING = re.compile(r"^ ((?:= )+)([^=\n]+?)(?: =)+ $", re.MULTILINE)


def read_questions() -> tuple[list[str], list[str], list[list[Span]]]:
    """Return the corpora, the questions, and each question's answer spans."""
    folder = data_folder() / "chunking"
    with (folder / "questions_df.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    names = sorted({row["corpus_id"] for row in rows})
    texts = [(folder / "corpora" / f"{name}.md").read_text(encoding="utf-8") for name in names]
    answers = []
    for row in rows:
        text, references = names.index(row["corpus_id"]), json.loads(row["references"])
        if any(texts[text][part["start_index"] : part["end_index"]] != part["content"] for part in references):
            raise ValueError(f"The answer to {row['question']!r} is not at its offsets.")
        answers.append([(text, part["start_index"], part["end_index"]) for part in references])
    return texts, [row["question"] for row in rows], answers


def recursive_ends(text: str, n_chunks: int, options: dict[str, object]) -> list[int]:
    """Return where the splitter's chunks end, at the size limit that comes nearest to giving so many."""
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    @cache
    def ends(size: int) -> list[int]:
        splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=0, strip_whitespace=False, **options)
        chunks = splitter.split_text(text)
        if "".join(chunks) != text:
            raise ValueError("The splitter's chunks do not join back to the text.")
        return list(accumulate(map(len, chunks)))

    small, large = len(text) // n_chunks - 1, 4 * len(text) // n_chunks
    while large - small > 1:
        middle = (small + large) // 2
        small, large = (middle, large) if len(ends(middle)) > n_chunks else (small, middle)
    return min(ends(small), ends(large), key=lambda found: abs(len(found) - n_chunks))


def recall_and_iou(hits: Sequence[Span], answer: Sequence[Span]) -> tuple[float, float]:
    """Measure in characters. The hits do not overlap each other; the answer's spans may."""
    wanted = {(text, offset) for text, start, end in answer for offset in range(start, end)}
    near = [hit for hit in hits if any(shared(hit, span) for span in answer)]
    both = sum((text, offset) in wanted for text, start, end in near for offset in range(start, end))
    return both / len(wanted), both / (len(wanted) + sum(end - start for _, start, end in hits) - both)


def with_headings(text: str) -> fhmm.Document:
    """Read WikiText's `` = = Plot = = `` as Markdown's ``## Plot``, with every offset as it was."""
    marked, count = _WIKI_HEADING.subn(lambda line: f"{'#' * line[1].count('=')} {line[2]}".ljust(len(line[0])), text)
    return fhmm.read(io.BytesIO(marked.encode()), format="markdown") if count else fhmm.Document(text)


class Questions:
    """The corpora, and the questions about them."""

    def __init__(self) -> None:
        self.texts, self.questions, self.answers = read_questions()

    def scores(self, ends: list[list[int]], prefixes: Sequence[str] = ()) -> NDArray[np.float64]:
        """Return ``(3, n_questions)``: the characters retrieved, the recall and the IoU. A prefix counts in none."""
        spans = [(text, *span) for text, own in enumerate(ends) for span in pairwise([0, *own])]
        found = retrieve(self.texts, spans, self.questions, N_HITS, prefixes)
        retrieved = [sum(end - start for _, start, end in hits) for hits in found]
        return np.vstack([retrieved, np.transpose(list(map(recall_and_iou, found, self.answers)))])


def _gain(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> str:
    gain = difference(ours, theirs)
    return f"{with_interval(gain, '+')} {verdict(gain)}"


def rival_rows(data: Questions, max_size: int, chunks: list[fhmm.Segmentation]) -> list[list[str]]:
    """Compare our chunks with each splitter's."""

    def cells(name: str, ends: list[list[int]], found: NDArray[np.float64]) -> list[str]:
        mean_length = sum(map(len, data.texts)) / sum(map(len, ends))
        retrieved, recall, iou = found.mean(axis=1)
        return [name, f"{mean_length:,.0f}", f"{retrieved:,.0f}", f"{recall:.3f}", f"{iou:.3f}"]

    our_ends = [[chunk.end for chunk in own] for own in chunks]
    ours = data.scores(our_ends)
    rows = [[*cells(f"fhmm, max_size={max_size}", our_ends, ours), "", ""]]
    for name, options in RIVALS.items():
        ends = [recursive_ends(text, len(own), options) for text, own in zip(data.texts, our_ends, strict=True)]
        theirs = data.scores(ends)
        rows.append([*cells(name, ends, theirs), *map(_gain, ours[1:], theirs[1:])])
    return rows


def prefix_rows(data: Questions, max_size: int, chunks: list[fhmm.Segmentation]) -> list[list[str]]:
    """Compare the same chunks with and without each prefix; also on the questions whose corpus has headings."""
    ends = [[chunk.end for chunk in own] for own in chunks]
    has_headings = np.array([bool(chunks[answer[0][0]][-1].headings) for answer in data.answers])
    _, bare_recall, bare_iou = data.scores(ends)
    rows = [[f"None, max_size={max_size}", f"{bare_recall.mean():.3f}", f"{bare_iou.mean():.3f}", "", "", ""]]
    for name, parts in PREFIXES.items():
        _, recall, iou = data.scores(ends, ["\n".join([*parts(chunk), ""]) for own in chunks for chunk in own])
        pairs = (recall, bare_recall), (iou, bare_iou), (recall[has_headings], bare_recall[has_headings])
        rows.append([name, f"{recall.mean():.3f}", f"{iou.mean():.3f}", *starmap(_gain, pairs)])
    return rows


def main() -> None:
    argparse.ArgumentParser(prog="python -m evaluation.chunking", description=__doc__.splitlines()[0]).parse_args()
    data, rivals, prefixes = Questions(), [], []
    marked = list(map(with_headings, data.texts))
    for max_size in MAX_SIZES:
        plain = [fhmm.segment(text, max_size=max_size) for text in data.texts]
        rivals += rival_rows(data, max_size, plain)
        chunks = [
            own if document.text == own.text else fhmm.segment(document, max_size=max_size)
            for document, own in zip(marked, plain, strict=True)
        ]
        prefixes += prefix_rows(data, max_size, chunks)
    differences = ["Difference in recall", "Difference in IoU"]
    header = ["Chunks", "Mean length", "Characters retrieved", "Recall", "IoU", *differences]
    pages.publish("search.md", "chunking", table(header, rivals))
    header = ["Prefix", "Recall", "IoU", *differences, "Difference in recall, Wikipedia only"]
    pages.publish("search.md", "prefixes", table(header, prefixes))


if __name__ == "__main__":
    main()
