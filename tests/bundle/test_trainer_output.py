"""The kernels must give what PyTorch gave. ``python -m training`` records that as it writes the bundled model."""

import json
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import fhmm
from fhmm._maxent.network import Scale
from fhmm._segmenter import storage
from fhmm._segmenter.maxent import feature_names
from fhmm.evidence._compiled import gather

RECORD = json.loads(Path(__file__).with_name("trainer_output.json").read_text(encoding="utf-8"))


@pytest.mark.kernels
@pytest.mark.parametrize("name", RECORD["texts"])
def test_the_bundled_network_gives_the_trainers_log_odds(name, inputs):
    model = storage.bundled()
    clues, network, reading = model.maxent.clues, model.maxent.network, model.read(fhmm.read(inputs / name))
    features, n_words = gather(clues, reading)[:, network.columns(feature_names(clues))], len(reading.forms)
    _, placed = network.log_odds(features, n_words, Scale(n_words / RECORD["n_segments"]))
    assert_allclose(network.layers.run(features)[1], RECORD["texts"][name]["layers"], atol=5e-3)
    assert_allclose(placed, RECORD["texts"][name]["placing"], atol=5e-3)
