"""The peers are slow, so each runs on the first documents of a set only, and its verdicts are kept on disk."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from evaluation.peers.base import Peer, Verdict
from evaluation.sets import ROOT
from fhmm.datasets import Gold

_LEAST_DOCUMENTS = 8


def allowance(peer: Peer, golds: Sequence[Gold]) -> Sequence[Gold]:
    """Return the first documents of a set: as many as the peer has time for, the same on any machine."""
    spent = 0.0
    for count, gold in enumerate(golds):
        if spent >= 1 and count >= _LEAST_DOCUMENTS:
            return golds[:count]
        spent += peer.effort(sum(len(unit.split()) for unit in gold.units))
    return golds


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


def verdicts(peer: Peer, golds: Sequence[Gold], *, cached_only: bool) -> list[Verdict]:
    """Return the verdicts on the first documents of a set: the allowance, or the part of it that is cached."""
    found = []
    for gold in allowance(peer, golds):
        if cached_only and not _path(peer, gold).exists():
            break
        found.append(verdict(peer, gold))
    return found


def _path(peer: Peer, gold: Gold) -> Path:
    digest = hashlib.sha256(json.dumps(peer.blocks(gold)).encode()).hexdigest()
    return Path(os.environ.get("FHMM_CACHE", ROOT / ".cache")) / "peers" / peer.key / f"{digest[:32]}.json"
