"""``fhmm.segment`` against WordLlama's semantic splitter, in speed and in quality.

WordLlama needs an older ``tokenizers`` than the other peers, so it is installed once into ``build/wordllama``.
"""

from itertools import accumulate

import fhmm
from benchmarks import data
from benchmarks.ratios.environments import Splits, installed, split_in_turns
from benchmarks.ratios.row import Row
from benchmarks.ratios.segment import N_DOCUMENTS
from fhmm._evaluate.runs import nearest_units
from fhmm._evaluate.scores import summarise
from fhmm.datasets import Gold

_REQUIREMENTS = ["wordllama==0.4.0.post1", "tokenizers<1"]
# Its wheel holds the weights and the tokenizer.
_SETUP = """
import os, pathlib
os.environ["TOKENIZERS_PARALLELISM"] = "false"
import wordllama
split = wordllama.WordLlama.load(cache_dir=pathlib.Path(wordllama.__file__).parent, disable_download=True).split
"""
# The bundled model was trained on none of these.
_ARTICLES = ("wikipedia-en.test", "wiki50.test", "wikipedia-en-2019.dev", "wikipedia-en.dev")


def _size(text: str) -> int:
    """WordLlama changes the spaces in a text, so places are counted in the other characters."""
    return len("".join(text.split()))


def _quality(golds: list[Gold], splits: Splits) -> str:
    cuts = [
        nearest_units([0, *accumulate(map(_size, gold.units[:-1]))], list(accumulate(map(_size, parts[:-1]))))
        for gold, parts in zip(golds, splits.parts, strict=True)
    ]
    summary = summarise(golds, cuts)
    assert summary.near_f1 is not None
    found = summary.segments_found / summary.segments_true
    return f"Pk {summary.pk.value:.3f}, near F1 {summary.near_f1.value:.3f}, {found:.1f}× the true segments"


def splitting() -> Row:
    paths = [data.FOLDER / "segmentation" / f"{name}.jsonl.gz" for name in _ARTICLES]
    golds = [gold for path in paths for gold in fhmm.datasets.read_gold(path, depth=1)][: 1 + N_DOCUMENTS]
    texts = [" ".join(gold.units) for gold in golds]
    theirs, ours = split_in_turns(installed("wordllama", lambda _: _REQUIREMENTS), _SETUP, texts)
    return Row(
        work="`fhmm.segment`, on text met once",
        peer="WordLlama's `split`",
        peer_seconds=theirs.seconds,
        our_seconds=ours.seconds,
        must=0,
        amount=(sum(len(text.split()) for text in texts[1:]), "words"),
        note=f"{len(texts) - 1} held-out Wikipedia articles; fhmm: {_quality(golds[1:], ours)}; "
        f"the peer, with its defaults: {_quality(golds[1:], theirs)}",
    )


ROWS = {"segment-wordllama": splitting} if (data.FOLDER / "segmentation").is_dir() else {}
