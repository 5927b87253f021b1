"""The code that trains the bundled model must compute what the package computes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.special import expit

import fhmm
from fhmm._segmenter import storage
from training import bundle, network
from training.augmentation import disguise
from training.sources import Section, Unit

SETTINGS = network.Settings(width=8, n_layers=3, wording_width=2, epochs=30, batch_gaps=100, dropout=0.0)
RELATIVE = np.array([0, 2])


def random_cases(rng, lengths):
    """A gap is a boundary where the first feature of the gap before it is high."""
    cases = []
    for length in lengths:
        plain = rng.normal(size=(length, 4)).astype(np.float32)
        wording = sparse.csr_array((rng.random((length + 1, 6)) < 0.3).astype(np.float32))
        cases.append(
            network.Case(network.with_relative(plain, RELATIVE), wording, np.append(False, plain[:-1, 0] > 1), 1.0)
        )
    return cases


def log_odds(fitted, table, case):
    units = case.wording @ table
    return fitted.log_odds(np.concatenate([case.features[:, :4], units[:-1], units[1:]], axis=1))


def test_the_gradient_equals_finite_differences():
    rng = np.random.default_rng(0)
    batch = network.Batch(random_cases(rng, [1, 7, 12]), np.zeros(6), np.ones(6))
    parameters = {
        name: value + rng.normal(0, 0.2, value.shape) for name, value in network.initial(6, 6, SETTINGS, rng).items()
    }
    slope = rng.normal(size=20)
    gradient = network.forward(parameters, batch)[1](slope)
    for name, value in parameters.items():
        step = 1e-6 * rng.normal(size=value.shape)
        up, down = (network.forward(parameters | {name: value + sign * step}, batch)[0] @ slope for sign in (1, -1))
        assert (up - down) / 2 == pytest.approx((gradient[name] * step).sum(), rel=1e-4), name


def test_the_exported_network_gives_the_trained_log_odds_text_by_text():
    rng = np.random.default_rng(1)
    cases, parameters = random_cases(rng, [3, 9, 14]), network.initial(6, 6, SETTINGS, rng)
    centre, scale = rng.random((2, 6), np.float32) + 0.5
    together, _ = network.forward(parameters, network.Batch(cases, centre, scale))
    fitted = network.export(parameters, centre, scale, RELATIVE)
    assert_allclose(
        np.concatenate([log_odds(fitted, parameters["table"], case) for case in cases]), together, atol=1e-4
    )


def test_the_network_learns_a_rule_that_needs_a_neighbour():
    rng = np.random.default_rng(2)
    fitted, table = network.fit(random_cases(rng, [50] * 60), RELATIVE, SETTINGS, rng)
    (unseen,) = random_cases(rng, [400])
    assert np.mean((expit(log_odds(fitted, table, unseen)) > 0.5) == unseen.labels) > 0.95


def test_the_wording_matrix_gives_the_clues_features(inputs):
    model = storage.bundled()
    wording, reading = model.wording, model.read(fhmm.read(inputs / "19_abbreviations.txt"))
    table = np.concatenate([wording.anywhere, *wording.placed]) * wording.step
    units = bundle.wording_matrix(wording, reading) @ table
    assert_allclose(wording.features(reading), np.hstack([units[:-1], units[1:]]), atol=1e-5)


@pytest.mark.parametrize("speaker", [None, "A"])
def test_every_disguise_keeps_the_boundaries_in_place(speaker):
    text = [
        Section(name, [Unit(f"{name} comes first, of course.", True, speaker), Unit("Then more?", False, speaker)])
        for name in ("Alpha", "Beta", "Gamma")
    ]
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        document, boundaries = disguise(text, rng)
        assert [document.text[offset : offset + 4].lower() for offset in boundaries] == ["beta", "gamm"]
        seen.add(document.text)
    assert len(seen) > 4


def test_the_bundled_model_is_at_most_ten_megabytes():
    assert storage.BUNDLED_PATH.stat().st_size <= 10_000_000
