"""A model file of each format version, with what it gave when it was written. Never write either again.

The file has every built-in clue and the network, so this also fails if a clue starts to compute something else.
"""

import json
from pathlib import Path

import pytest

import fhmm
from fhmm._segmenter import storage

FOLDER = Path(__file__).parent


@pytest.mark.kernels
@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_a_released_model_gives_the_results_that_it_gave(version, inputs):
    segmenter = fhmm.load(FOLDER / f"version-{version}.fhmm")
    text = " ".join(fhmm.read(inputs / name).text for name in ("02_no_paragraph_breaks.txt", "19_abbreviations.txt"))
    recorded = json.loads((FOLDER / f"version-{version}.json").read_text(encoding="utf-8"))
    assert len(recorded) == 4
    for method, expected in recorded.items():
        result = segmenter.segment(text, method=method)
        assert [segment.start for segment in result] == expected["starts"]
        assert [segment.topic for segment in result] == expected["topics"]
        assert result.gap_probabilities == pytest.approx(expected["probabilities"], rel=0.02, abs=2e-4)
