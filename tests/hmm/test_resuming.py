"""The first release wrote these checkpoints, each after one iteration. It cut the corpus into other shards."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import fhmm
from fhmm._progress import listening

pytestmark = pytest.mark.kernels

STARTS = {
    "random": lambda corpus, **options: "random",
    "hmm": lambda corpus, **options: fhmm.ForgetfulHMM(3, init="random", max_iter=2, **options).fit(corpus),
    "gap": lambda corpus, **options: fhmm.GaP(3, max_iter=20, tol=0, **options).fit(corpus),
}
# What that release reached without an interruption.
LOG_LIKELIHOODS = {
    "random": [-901658.16, -808977.99, -709008.31, -686932.06],
    "hmm": [-709008.31, -686932.06, -686008.41, -685968.55],
    "gap": [-879381.72, -756081.81, -694520.3, -687201.37],
}


def text(n_documents=2000):
    places = np.arange(200 * n_documents, dtype=np.int64)
    ids = places**2 // 977 % 5 + places // 40 % 3 * 3
    return fhmm.Corpus.from_token_ids(ids, lengths=[200] * n_documents, vocabulary_size=11)


def released(start, folder):
    return shutil.copy(Path(__file__).with_name(f"version_1_{start}.checkpoint"), folder)


def model_from(init, **options):
    return fhmm.ForgetfulHMM(3, init=init, max_iter=4, tol=0, **options)


@pytest.mark.parametrize("start", STARTS)
def test_a_released_checkpoint_resumes_though_its_start_is_fitted_again(start, tmp_path):
    corpus, path, resumed = text(), released(start, tmp_path), []
    model = model_from(STARTS[start](corpus), n_jobs=3)
    with listening(lambda stage, done, total: resumed.append(done)):
        model.fit(corpus, checkpoint=path)
        model.fit(corpus, checkpoint=path)
    assert resumed == [2, 3, 4]
    assert_allclose(model.log_likelihoods_, LOG_LIKELIHOODS[start], rtol=1e-6)


@pytest.mark.parametrize("start", ["hmm", "gap"])
def test_a_released_checkpoint_is_refused_for_another_start_or_corpus(start, tmp_path):
    corpus, path = text(), released(start, tmp_path)
    with pytest.raises(fhmm.FormatError, match="other data"):
        model_from(STARTS[start](corpus, random_state=1)).fit(corpus, checkpoint=path)
    with pytest.raises(fhmm.FormatError, match="other data"):
        model_from(STARTS[start](corpus)).fit(text(1999), checkpoint=path)


def test_a_new_checkpoint_needs_the_very_same_start(tmp_path):
    corpus, path = text(20), tmp_path / "fit"
    first = STARTS["hmm"](corpus)
    starts = [
        fhmm.ForgetfulHMM.from_parameters(first.emission_, first.entry_prob_, first.exit_prob_ * factor)
        for factor in (1, 1 + 1e-12)
    ]
    model_from(starts[0]).fit(corpus, checkpoint=path)
    with pytest.raises(fhmm.FormatError, match="other data"):
        model_from(starts[1]).fit(corpus, checkpoint=path)
