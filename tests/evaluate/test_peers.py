from dataclasses import replace

import numpy as np
import pytest
from nltk import tokenize
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from evaluation.peers import cache
from evaluation.peers.base import Verdict
from evaluation.peers.minilm import breakpoints, window_sums, windows
from evaluation.peers.texttiling import LinearTextTiling, TextTiling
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


def test_verdicts_are_cached_by_content(tmp_path, monkeypatch):
    monkeypatch.setenv("FHMM_CACHE", str(tmp_path))
    peer = CountingPeer()
    verdicts = [cache.verdict(peer, gold_of(units)) for units in ("abc", "abcd", "abc")]
    assert verdicts == [Verdict([2], [2, 1]), Verdict([3], [2, 1]), Verdict([2], [2, 1])]
    assert peer.calls == 2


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


@pytest.mark.parametrize("n_units", [6, 14, 45])
def test_the_linear_texttiling_scores_every_gap_as_nltk_does(n_units):
    random = np.random.default_rng(0)
    words = [first + second for first in "bcdfg" for second in ("ax", "ex", "ix", "ox")] + ["the"] * 10
    blocks = [[" ".join(random.choice(words[unit // 5 :], 23))] for unit in range(n_units)]
    plain, linear = TextTiling(), LinearTextTiling()
    assert linear.judge(blocks) == plain.judge(blocks)
    assert linear._tokenizer.depths == plain._tokenizer.depths


def test_pooled_windows_hold_the_same_units_as_joined_ones():
    units = ["a", "b", "c", "d"]
    expected = [[unit in window for unit in units] for window in windows(units)]
    assert window_sums(np.eye(4)).tolist() == expected
