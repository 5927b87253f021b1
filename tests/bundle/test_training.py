"""The code that prepares the bundled model's training texts. It needs no PyTorch."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fhmm
from fhmm._segmenter import storage
from training import cases, mix, sources, words
from training.augmentation import random_form, written_as
from training.sources import Section, Unit


def test_the_wording_matrix_gives_the_clues_features(inputs):
    model = storage.bundled()
    wording, reading = model.wording, model.read(fhmm.read(inputs / "19_abbreviations.txt"))
    matrix = cases.wording_matrix(wording, reading)
    assert matrix[:, -len(wording.pairs) :].nnz
    units = matrix @ (np.concatenate([wording.anywhere, *wording.placed, wording.paired]) * wording.step)
    assert_allclose(wording.features(reading), np.hstack([units[:-1], units[1:]]), atol=1e-5)


@pytest.mark.parametrize("speaker", [None, "A"])
def test_every_form_keeps_the_boundaries_in_place(speaker):
    text = [
        Section(name, [Unit(f"{name} is first, of course.", True, speaker), Unit("Um, more?", False, speaker)], level)
        for name, level in (("Alpha", 1), ("Beta", 2), ("Gamma", 1))
    ]
    rng, seen = np.random.default_rng(0), set()
    for _ in range(100):
        document, levels, _ = written_as(text, random_form(speaker is not None, rng), rng)
        assert {document.text[at : at + 4].lower(): level for at, level in levels.items()} == {"beta": 2, "gamm": 1}
        seen.add(document.text)
    assert len(seen) > 4


def test_every_corpus_that_is_learned_from_is_credited():
    card = (storage.BUNDLED_PATH.parent / "README.md").read_text(encoding="utf-8")
    assert {share.source for share in mix.MIX} | set(words.SHARES) == set(sources.SOURCES)
    assert not [source for source in sources.SOURCES if f"`{source}`" not in card]


def test_the_bundled_files_are_at_most_ten_megabytes():
    assert sum(path.stat().st_size for path in storage.BUNDLED_PATH.parent.glob("*.fhmm")) <= 10_000_000
