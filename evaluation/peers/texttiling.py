"""NLTK's TextTiling (Hearst 1997), with its default settings."""

import math
import re
from collections import Counter
from itertools import accumulate, chain, pairwise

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


class LinearTextTiling(TextTiling):
    """The same cuts, sooner: NLTK visits the whole vocabulary at every gap, which takes a minute on a long talk."""

    name = "TextTiling"

    def __init__(self) -> None:
        super().__init__()
        self._tokenizer._block_comparison = self._block_cosines

    def _block_cosines(self, sequences: list, _token_table: dict) -> list[float]:
        """Return the cosine between the word counts on the two sides of each gap, with NLTK's block sizes."""
        words = [[word for word, _ in sequence.wrdindex_list] for sequence in sequences]
        most, cosines = self._tokenizer.k, []
        for gap in range(1, len(words)):
            size = gap if gap < most else min(most, len(words) - gap)
            left, right = Counter(chain(*words[gap - size : gap])), Counter(chain(*words[gap : gap + size]))
            squares = sum(count**2 for count in left.values()) * sum(count**2 for count in right.values())
            cosines.append(sum(count * right[word] for word, count in left.items()) / math.sqrt(squares or 1))
        return cosines
