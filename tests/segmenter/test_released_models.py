"""A model file of each format version, with what it gave when it was written. Never write either again.

The file has every built-in clue and the network, so this also fails if a clue starts to compute something else.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fhmm
from fhmm._segmenter import storage
from tests.segmenter import pins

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


@pytest.mark.kernels
@pytest.mark.parametrize("version", range(1, storage.VERSION + 1))
def test_each_clue_and_method_computes_what_it_did_on_ambiguous_text(version):
    computed = pins.computed(version)
    with np.load(FOLDER / f"version-{version}.npz") as recorded:
        assert list(computed) == list(recorded)
        for name, expected in recorded.items():
            # A small probability must keep its own digits. The margins are for another processor's rounding.
            relative, absolute = (5e-3, 1e-5) if ": method" in name else (1e-4, 1e-3)
            assert_allclose(computed[name], expected, rtol=relative, atol=absolute, err_msg=name)


@pytest.mark.parametrize("method", pins.METHODS)
def test_segment_reports_the_pinned_probabilities(method):
    segmenter = fhmm.load(FOLDER / "version-1.fhmm")
    with np.load(FOLDER / "version-1.npz") as recorded:
        for name, document in pins.documents().items():
            result = segmenter.segment(document, method=method)
            offered = np.isin(recorded[f"{name}: gaps"], result.gap_offsets)
            assert (~offered).sum() == (name == "lead-in")  # no cut follows a colon
            expected = recorded[f"{name}: method {method}"][offered]
            assert_allclose(result.gap_probabilities, expected, rtol=5e-3, atol=1e-5, err_msg=name)


def test_a_released_model_still_reads_the_addresses_of_links(tmp_path):
    text = "Bread needs flour. See [this](telescope/planet/orbit) too. Stars are far. A telescope shows a planet."
    segmenter = fhmm.load(FOLDER / "version-1.fhmm")
    (tmp_path / "a.md").write_text(text)
    as_markdown, as_text = segmenter.segment(fhmm.read(tmp_path / "a.md")), segmenter.segment(text)
    assert_allclose(as_markdown.gap_probabilities, as_text.gap_probabilities, rtol=1e-6)
