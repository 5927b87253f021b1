import multiprocessing
import pickle
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fhmm
from fhmm import Corpus, ForgetfulHMM
from fhmm._engine.threads import check_interrupt
from fhmm._hmm import counting, inference, log_space, smoothing
from fhmm._progress import listening
from tests.hmm.oracles import random_corpus, random_model


@pytest.fixture(scope="module")
def corpus():
    return random_corpus(random_model(4, 30), [97] * 100)


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(counting, "_TOKENS_PER_SHARD", 3000)
    monkeypatch.setattr(counting, "_TOKENS_PER_PART", 700)


def assert_same_model(left, right):
    for name in ("emission_", "entry_prob_", "gap_exit_prob_", "log_likelihoods_"):
        assert_array_equal(getattr(left, name), getattr(right, name))


@pytest.mark.parametrize("init", ["random", "gap"])
def test_a_corpus_on_disk_gives_the_same_model(corpus, tmp_path, init):
    documents = [list(map(str, ids)) for ids in np.split(corpus.ids, corpus.offsets[1:-1])]
    in_memory, on_disk = Corpus.from_tokens(documents), Corpus.from_tokens(documents, path=tmp_path / "corpus")
    assert_same_model(*(ForgetfulHMM(3, init=init, max_iter=2).fit(source) for source in (in_memory, on_disk)))


@pytest.mark.parametrize("init", ["random", "gap", "nmf"])
def test_an_interrupted_fit_resumes_to_the_same_bits(corpus, tmp_path, init):
    model, path, steps = ForgetfulHMM(3, init=init, max_iter=6, tol=0), tmp_path / "fit", []

    def interrupt(stage, done, total):
        if (stage, done) == ("Baum-Welch", 3):
            raise KeyboardInterrupt

    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        model.fit(corpus, checkpoint=path)
    assert not hasattr(model, "emission_")
    with listening(lambda stage, done, total: steps.append(stage)):
        model.fit(corpus, checkpoint=path)
    assert steps in (["Baum-Welch"] * count for count in (3, 4, 5))
    assert_same_model(model, ForgetfulHMM(**model.get_params()).fit(corpus))
    with pytest.raises(fhmm.FormatError, match="background_weight"):
        model.set_params(background_weight=0.5).fit(corpus, checkpoint=path)


@pytest.mark.parametrize("method", ["predict_proba", "predict", "score"])
def test_an_interrupt_stops_another_thread_inside_its_document(method, monkeypatch):
    model = random_model(8, 20, n_jobs=2)
    corpus, _ = model.sample([100_000] * 2)
    started, stopped, looks = threading.Event(), threading.Event(), []

    def look():
        if threading.current_thread() is threading.main_thread():
            assert started.wait(30)
            raise KeyboardInterrupt
        started.set()
        stopped.wait(0.05)
        try:
            check_interrupt()
        except Exception:
            looks.append("stopped")
            raise
        looks.append("went on")

    monkeypatch.setattr(inference, "_ENTRIES_PER_SHARD", 800_000)
    monkeypatch.setattr(smoothing, "ENTRIES_PER_CALL", 1)
    monkeypatch.setattr(log_space, "BLOCK_ENTRIES", 1)
    for module in (smoothing, log_space):
        monkeypatch.setattr(module, "check_interrupt", look)
    with pytest.raises(KeyboardInterrupt):
        getattr(model, method)(corpus)
    assert looks[-1] == "stopped"


@pytest.mark.parametrize("method", ["transform", "score", "predict", "change_proba", "fit"])
def test_one_long_document_needs_no_lattice(method):
    model = random_model(200, 50)
    corpus, _ = model.sample(200_000)
    call = ForgetfulHMM(init=model, max_iter=1).fit if method == "fit" else getattr(model, method)
    tracemalloc.start()
    call(corpus)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200_000 * 200 * 4 / 10


def test_a_model_pickles_and_serves_many_threads(corpus):
    model = ForgetfulHMM(4, init="random", max_iter=2).fit(corpus)
    expected, copy = model.predict_proba(corpus), pickle.loads(pickle.dumps(model))
    with ThreadPoolExecutor(6) as pool:
        for found in pool.map(copy.predict_proba, [corpus] * 18):
            assert_array_equal(found, expected)
    assert_same_model(copy.partial_fit(corpus), model.partial_fit(corpus))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="this system cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_fit_again(corpus):
    model = ForgetfulHMM(4, init="random", max_iter=2, n_jobs=2).fit(corpus)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same_model(pool.apply_async(model.fit, (corpus,)).get(60), model)
