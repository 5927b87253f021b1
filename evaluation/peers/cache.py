"""The peers are slow, so their answers are kept on disk, under ``FHMM_CACHE``."""

import hashlib
import json
import os
from dataclasses import asdict
from pathlib import Path

from evaluation.peers.base import Peer, Verdict
from evaluation.sets import ROOT
from fhmm.datasets import Gold


def verdict(peer: Peer, gold: Gold) -> Verdict:
    """Return the peer's verdict on a document, from the cache if it is there."""
    path = _path(peer, gold)
    if path.exists():
        return Verdict(**json.loads(path.read_text()))
    answer = peer.judge(peer.blocks(gold))
    path.parent.mkdir(parents=True, exist_ok=True)
    # Another process may be reading the cache, so the file appears only when it is whole.
    draft = path.with_suffix(f".{os.getpid()}")
    draft.write_text(json.dumps(asdict(answer)))
    draft.replace(path)
    return answer


def _path(peer: Peer, gold: Gold) -> Path:
    digest = hashlib.sha256(json.dumps(peer.blocks(gold)).encode()).hexdigest()
    return Path(os.environ.get("FHMM_CACHE", ROOT / ".cache")) / "peers" / peer.key / f"{digest[:32]}.json"
