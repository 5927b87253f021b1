"""MiniLM breakpoints, the common "semantic chunker". fhmm itself never uses this model."""

import numpy as np
from numpy.typing import NDArray

from evaluation.peers.base import Verdict
from fhmm.datasets import Gold

MODEL = "Xenova/all-MiniLM-L6-v2"
_PERCENTILE = 95
# As in sentence-transformers, for this model.
_MOST_TOKENS = 256
_BATCH = 8


def breakpoints(embeddings: NDArray[np.floating]) -> Verdict:
    """Cut where the cosine distance between neighbouring rows is above its 95th percentile."""
    if len(embeddings) < 2:
        return Verdict(cuts=[], ranking=[])
    directions = embeddings / np.linalg.norm(embeddings, axis=1, keepdims=True)
    distances = 1 - np.einsum("ij,ij->i", directions[:-1], directions[1:])
    cuts = 1 + np.flatnonzero(distances > np.percentile(distances, _PERCENTILE))
    return Verdict(cuts=cuts.tolist(), ranking=(1 + np.argsort(-distances, kind="stable")).tolist())


def windows(units: list[str]) -> list[str]:
    """Return each unit joined with its two neighbours."""
    return [" ".join(units[max(0, index - 1) : index + 2]) for index in range(len(units))]


def window_sums(rows: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return each row added to its two neighbours."""
    padded = np.pad(rows, ((1, 1), (0, 0)))
    return padded[:-2] + padded[1:-1] + padded[2:]


class MiniLM:
    """all-MiniLM-L6-v2 on three-unit windows, in float32 on one thread of ONNX Runtime."""

    name = "MiniLM breakpoints"
    key = "minilm-1"

    def __init__(self) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        path = hf_hub_download(MODEL, "onnx/model.onnx")
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def blocks(self, gold: Gold) -> list[list[str]]:
        return [[unit] for unit in gold.units]

    def judge(self, blocks: list[list[str]]) -> Verdict:
        return breakpoints(self.embed(windows([unit for (unit,) in blocks])))

    def embed(self, texts: list[str]) -> NDArray[np.float32]:
        """Return ``(n_texts, 384)``: the sum of each text's token vectors."""
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        # Batches of like length waste little on padding, so the peer is timed at its best.
        order = np.argsort([len(ids) for ids in tokens], kind="stable")
        batches = (order[start : start + _BATCH] for start in range(0, len(order), _BATCH))
        return np.concatenate([self._summed([tokens[index] for index in batch]) for batch in batches])[order.argsort()]

    def _summed(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        lengths = np.array([len(ids) for ids in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.zeros(mask.shape, dtype=np.int64)
        ids[mask] = np.concatenate(tokens)
        inputs = {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": np.zeros_like(ids)}
        return (self._session.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)


class PooledMiniLM(MiniLM):
    """Encodes each unit once and pools the vectors of a window, which takes a third of the time."""

    name = "MiniLM"
    key = "minilm-pooled-1"

    def judge(self, blocks: list[list[str]]) -> Verdict:
        return breakpoints(window_sums(self.embed([unit for (unit,) in blocks])))
