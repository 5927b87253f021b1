from dataclasses import replace

import numpy as np
from nltk import tokenize
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from evaluation.peers import cache
from evaluation.peers.base import Verdict
from evaluation.peers.minilm import breakpoints, windows
from evaluation.peers.texttiling import TextTiling
from fhmm.datasets import Gold


def gold_of(units):
    return Gold(id="x", units=tuple(units), lengths=(len(units),), labels=(None,))


class CountingPeer:
    name = key = "counting"
    calls = 0

    def blocks(self, gold):
        return [[unit] for unit in gold.units]

    def judge(self, blocks):
        self.calls += 1
        return Verdict(cuts=[len(blocks) - 1], ranking=[2, 1])

    def effort(self, n_words):
        return n_words / 64


def test_verdicts_are_cached_by_content_and_cover_a_prefix(tmp_path, monkeypatch):
    monkeypatch.setenv("FHMM_CACHE", str(tmp_path))
    peer, golds = CountingPeer(), [gold_of([f"Story {index}", "goes", "on"]) for index in range(20)]
    for index in (0, 1, 3):
        cache.verdict(peer, golds[index])
    assert len(cache.verdicts(peer, golds, cached_only=True)) == 2
    assert cache.verdicts(peer, golds, cached_only=False) == [Verdict([2], [2, 1])] * 16
    assert peer.calls == 16


def test_a_peer_gets_eight_documents_however_long():
    assert len(cache.allowance(CountingPeer(), [gold_of(["word"] * 500)] * 20)) == 8


def test_breakpoints_are_the_distances_above_the_95th_percentile():
    turns = np.full(40, 0.01)
    turns[[6, 19, 30]] = 0.5, 1.0, 0.2
    angles = np.cumsum([0, *turns])
    verdict = breakpoints(np.column_stack([np.cos(angles), np.sin(angles)]))
    assert verdict.cuts_for(None) == [7, 20]
    assert [verdict.cuts_for(count) for count in (1, 2, 4)] == [[], [20], [7, 20, 31]]
    assert windows(["a", "b", "c", "d"]) == ["a b", "a b c", "b c d", "c d"]


def test_texttiling_cuts_where_nltk_does():
    random = np.random.default_rng(0)
    themes = [[stem + letter for letter in "abcdefghijkl"] for stem in ("loaf", "star", "rail")]
    units = [" ".join(random.choice(theme, 20)) for theme in themes for _ in range(12)]
    peer, gold = TextTiling(), gold_of(units)
    verdict = peer.judge(peer.blocks(gold))
    tiles = tokenize.TextTilingTokenizer(stopwords=ENGLISH_STOP_WORDS).tokenize("\n\n".join(units))
    assert verdict.cuts == np.cumsum([len(tile.split()) // 20 for tile in tiles[:-1]]).tolist() != []
    assert verdict.cuts_for(len(tiles)) == verdict.cuts
    assert set(peer.judge(peer.blocks(replace(gold, paragraph_starts=(0, 5, 12, 24)))).ranking) == {5, 12, 24}
    assert peer.judge([["Too short."]]) == Verdict([], [])
