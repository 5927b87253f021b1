"""The trainer itself, wherever the ``training`` extra is installed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

pytest.importorskip("torch", reason="only training needs PyTorch")

from training import fit_boundaries
from training.cases import Case, Text, with_relative
from training.mix import Share
from training.network import BOUNDARY, Batch, Boundaries, Sizes

SIZES, RELATIVE = Sizes(width=8, n_layers=3, n_placing_layers=1, wording_width=2), np.array([0, 2])


def random_cases(rng, lengths):
    """A gap is a boundary where the first feature of the gap before it is high."""
    cases = []
    for length in lengths:
        plain = rng.normal(size=(length, 4)).astype(np.float32)
        wording = sparse.csr_array((rng.random((length + 1, 6)) < 0.3).astype(np.float32))
        levels = np.append(0, plain[:-1, 0] > 1).astype(np.int8)
        text = Text(with_relative(plain, RELATIVE), wording, 10 * length)
        cases.append(Case(text, levels, levels > 0, Share("whole", "test", 1), False))
    return cases


def exported_log_odds(network, text):
    units = text.wording @ network.wording.detach().numpy()
    return network.export(RELATIVE)[0].run(np.hstack([text.features[:, :4], units[:-1], units[1:]]))[1]


def test_texts_in_one_batch_do_not_see_each_other():
    texts = [case.text for case in random_cases(np.random.default_rng(1), [3, 9, 14])]
    network = Boundaries(texts, SIZES)
    together = network.read(Batch(texts))[1][:, BOUNDARY].detach()
    assert_allclose(np.concatenate([exported_log_odds(network, text) for text in texts]), together, atol=1e-4)


def test_the_network_learns_a_rule_that_needs_a_neighbour():
    rng, settings = np.random.default_rng(2), fit_boundaries.Settings(epochs=8, batch_gaps=150, rate=0.03, dropout=0)
    network = fit_boundaries.fit(random_cases(rng, [50] * 60), SIZES, settings, rng)
    (unseen,) = random_cases(rng, [400])
    assert np.mean((exported_log_odds(network, unseen.text) > 0) == unseen.levels) > 0.95
