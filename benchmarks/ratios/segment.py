"""``fhmm.segment`` from a string to labelled segments, against the segmenters that people use today."""

from typing import TYPE_CHECKING

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, in_turns

if TYPE_CHECKING:
    from evaluation.peers.base import Peer

_CHOI = data.FOLDER / "segmentation" / "choi-3-11.test.jsonl.gz"
_N_DOCUMENTS = 2 if data.SMALL else 10


def _documents() -> tuple[str, list[list[str]]]:
    """Return the name of the data, and its documents as sentences."""
    if _CHOI.exists() and not data.SMALL:
        return "Choi", [list(gold.units) for gold in fhmm.datasets.read_gold(_CHOI)[:_N_DOCUMENTS]]
    sentences = [sentence for passages in data.synthetic_passages() for passage in passages for sentence in passage]
    return "synthetic", [sentences[start : start + 100] for start in range(0, 100 * _N_DOCUMENTS, 100)]


def _against(peer: "Peer", must: float) -> Row:
    name, documents = _documents()
    texts = [" ".join(sentences) for sentences in documents]
    blocks = [[[sentence] for sentence in sentences] for sentences in documents]
    # Both sides have loaded their models before the clock starts.
    peer.judge(blocks[0][:20])
    fhmm.segment(texts[0])

    def ours() -> None:
        for text in texts:
            fhmm.segment(text)

    def on_new_words() -> None:
        fhmm.load()._current()._word_caches.clear()
        ours()

    def theirs() -> None:
        for document in blocks:
            peer.judge(document)

    peer_seconds, cold, warm = map(min, in_turns(theirs, on_new_words, ours, rounds=5))
    return Row(
        work="`fhmm.segment`, with keywords",
        peer=peer.name,
        peer_seconds=peer_seconds,
        our_seconds=warm,
        must=must,
        amount=(sum(len(text.split()) for text in texts), "words"),
        note=f"{len(texts)} {name} documents, the peer given their sentences; "
        f"{peer_seconds / cold:,.0f}× when fhmm has met none of the words",
    )


def texttiling() -> Row:
    from evaluation.peers.texttiling import TextTiling

    return _against(TextTiling(), must=100)


def minilm() -> Row:
    from evaluation.peers.minilm import MiniLM

    return _against(MiniLM(), must=500)


ROWS = {"segment-texttiling": texttiling, "segment-minilm": minilm}
