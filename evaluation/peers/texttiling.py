"""NLTK's TextTiling (Hearst 1997), with its default settings."""

import re
from itertools import accumulate, pairwise

import numpy as np

from evaluation.peers.base import Verdict
from fhmm.datasets import Gold

_BREAK = "\n\n"


class TextTiling:
    """It cuts only between paragraphs, so where a text shows none, each unit is passed as one."""

    name = "NLTK TextTiling"
    key = "texttiling-1"

    def __init__(self) -> None:
        from nltk.tokenize import TextTilingTokenizer
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        class Recording(TextTilingTokenizer):
            """Keeps the scores behind the cuts, so that one run also serves a given count."""

            def _identify_boundaries(self, depth_scores: list[float]) -> list[int]:
                self.depths, self.is_peak = depth_scores, super()._identify_boundaries(depth_scores)
                return self.is_peak

        # NLTK's own stop list is a separate download.
        self._tokenizer = Recording(stopwords=ENGLISH_STOP_WORDS)

    def blocks(self, gold: Gold) -> list[list[str]]:
        starts = sorted({0, *(gold.paragraph_starts or range(len(gold.units))), len(gold.units)})
        return [list(gold.units[start:stop]) for start, stop in pairwise(starts)]

    def effort(self, n_words: int) -> float:
        # Its time is quadratic. The allowance is that of about 200,000 words in documents of 2,000.
        return n_words * (n_words + 500) / 5e8

    def judge(self, blocks: list[list[str]]) -> Verdict:
        paragraphs = [" ".join(" ".join(block).split()) for block in blocks]
        text = _BREAK.join(paragraphs)
        try:
            tiles = self._tokenizer.tokenize(text)
        except ValueError:
            # It refuses a text of less than about 80 words, or of one paragraph.
            return Verdict(cuts=[], ranking=[])
        breaks = np.cumsum([len(paragraph) + len(_BREAK) for paragraph in paragraphs[:-1]]) - len(_BREAK)
        unit_after_break = list(accumulate(map(len, blocks[:-1])))

        def unit_near(offset: int) -> int:
            return unit_after_break[np.abs(breaks - offset).argmin()]

        cuts = sorted({unit_near(offset) for offset in accumulate(map(len, tiles[:-1]))})
        return Verdict(cuts=cuts, ranking=list(dict.fromkeys(map(unit_near, self._offsets_by_depth(text)))))

    def _offsets_by_depth(self, text: str) -> list[int]:
        """Return NLTK's chosen gaps and then the others, deepest first, placed in the text by NLTK's own rule."""
        tokenizer = self._tokenizer
        word_ends = [word.end() for word in re.finditer(r"\S+", text)]
        gaps = np.lexsort((tokenizer.depths, tokenizer.is_peak))[::-1]
        return [word_ends[min(max(gap, 1) * tokenizer.w, len(word_ends) - 1)] for gap in gaps]
