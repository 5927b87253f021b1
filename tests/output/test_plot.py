import io
import sys

import numpy as np
import pytest

from fhmm._render.palette import strongest_gaps
from tests.output.helpers import hostile_result, result_of

Figure = pytest.importorskip("matplotlib.figure").Figure


def drawn(result):
    ax = Figure(figsize=(8, 3), dpi=50).subplots()
    assert result.plot(ax=ax) is ax
    ax.figure.savefig(io.BytesIO(), format="svg")
    return ax


def test_each_topic_fills_its_own_stretch():
    ax = drawn(result_of(["one " * 30, "two " * 70]))
    larger, smaller = (layer.get_paths()[0] for layer in ax.collections[:2])
    assert [larger.contains_point((word, 0.5)) for word in (15, 65)] == [False, True]
    assert [smaller.contains_point((word, 0.5)) for word in (15, 65)] == [True, False]
    assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == ["1: about1", "0: about0"]
    assert "Title 1" in [text.get_text() for text in ax.texts]


def test_dollars_and_controls_are_drawn_as_text():
    assert "$\\x$" in [text.get_text() for text in drawn(hostile_result()).texts]


@pytest.mark.parametrize("parts", [[], ["..."], ["word"]])
def test_texts_with_next_to_nothing_are_drawn(parts):
    assert drawn(result_of(parts)).get_xlim() == (0, 1)


def test_thinning_keeps_the_peaks():
    probabilities = np.full(10_000, 0.01)
    probabilities[[17, 5003]] = 0.9
    shown = strongest_gaps(np.arange(10_000), probabilities, 100)
    assert len(shown) == 100
    assert {17, 5003} <= set(shown)


def test_a_missing_matplotlib_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r'pip install "\.\[plot\]"'):
        result_of(["word"]).plot()
