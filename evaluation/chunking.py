"""Recall and IoU of size-limited chunks against a recursive character splitter, on Chroma's chunking questions.

    python -m evaluation.chunking

It needs the ``langchain`` extra. Both sides have the same mean length in each corpus and the same retriever, and no
setting was chosen on these questions.
"""

import argparse
import csv
import json
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise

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


def main() -> None:
    argparse.ArgumentParser(prog="python -m evaluation.chunking", description=__doc__.splitlines()[0]).parse_args()
    texts, questions, answers = read_questions()

    def scores(ends: list[list[int]]) -> NDArray[np.float64]:
        spans = [(text, *span) for text, own in enumerate(ends) for span in pairwise([0, *own])]
        found = retrieve(texts, spans, questions, N_HITS)
        retrieved = [sum(end - start for _, start, end in hits) for hits in found]
        return np.vstack([retrieved, np.transpose(list(map(recall_and_iou, found, answers)))])

    def cells(name: str, ends: list[list[int]], found: NDArray[np.float64]) -> list[str]:
        mean_length = sum(map(len, texts)) / sum(map(len, ends))
        retrieved, recall, iou = found.mean(axis=1)
        return [name, f"{mean_length:,.0f}", f"{retrieved:,.0f}", f"{recall:.3f}", f"{iou:.3f}"]

    rows = []
    for max_size in MAX_SIZES:
        our_ends = [[chunk.end for chunk in fhmm.segment(text, max_size=max_size)] for text in texts]
        ours = scores(our_ends)
        rows.append([*cells(f"fhmm, max_size={max_size}", our_ends, ours), "", ""])
        for name, options in RIVALS.items():
            ends = [recursive_ends(text, len(own), options) for text, own in zip(texts, our_ends, strict=True)]
            theirs = scores(ends)
            gains = (f"{with_interval(gain, '+')} {verdict(gain)}" for gain in map(difference, ours[1:], theirs[1:]))
            rows.append([*cells(name, ends, theirs), *gains])
    header = ["Chunks", "Mean length", "Characters retrieved", "Recall", "IoU"]
    pages.publish("search.md", "chunking", table([*header, "Difference in recall", "Difference in IoU"], rows))


if __name__ == "__main__":
    main()
