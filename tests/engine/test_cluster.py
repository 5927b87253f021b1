"""Training and segmenting on a real cluster of two processes."""

import gc
import itertools
import operator
import os
import signal
import threading
import time
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fhmm
from fhmm import _progress
from fhmm._engine import cluster
from fhmm._engine.cluster_map import map_on_cluster
from fhmm._engine.shards import open_shards
from tests.factor.samples import corpus, fitted_topics

dask = pytest.importorskip("dask")
distributed = pytest.importorskip("distributed")

KILL = getattr(signal, "SIGKILL", signal.SIGTERM)


@pytest.fixture(scope="module")
def running():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with (
        # On a busy machine a killed worker can take longer to restart than Dask waits by default.
        dask.config.set({"distributed.deploy.lost-worker-timeout": "120s"}),
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def client(running):
    running.wait_for_workers(2, timeout=120)
    return running


def worker_process(client):
    return min(client.run(os.getpid).items())[1]


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize("kind", ["gap", "nmf", "hmm"])
def test_the_result_equals_the_local_one(client, kind):
    data = corpus()
    assert_array_equal(fitted_topics(kind, data, max_iter=2, client=client), fitted_topics(kind, data, max_iter=2))
    gc.collect()
    wait_until(lambda: not any(client.has_what().values()))


@pytest.mark.parametrize(("kind", "delay"), [("gap", 0.03), ("hmm", 0)])
def test_a_killed_worker_loses_nothing(client, kind, delay):
    data, before = corpus(), set(client.nthreads())
    killer = threading.Timer(delay, os.kill, (worker_process(client), KILL))
    with _progress.listening(lambda stage, done, total: done == 2 and killer.start()):
        topics = fitted_topics(kind, data, max_iter=4, client=client)
    killer.join()
    assert_array_equal(topics, fitted_topics(kind, data, max_iter=4))
    wait_until(lambda: before - set(client.nthreads()))


def test_states_are_fetched_for_checkpoints_and_when_the_history_is_full(client, monkeypatch, tmp_path):
    monkeypatch.setattr(cluster, "HISTORY_BYTES", 0)
    data, path = corpus(), tmp_path / "fit"
    with pytest.raises(ZeroDivisionError), _progress.listening(lambda stage, done, total: 1 / (done - 1)):
        fitted_topics("gap", data, max_iter=5, client=client, checkpoint=path)
    assert_array_equal(
        fitted_topics("gap", data, max_iter=5, client=client, checkpoint=path), fitted_topics("gap", data, max_iter=5)
    )


def test_shards_are_read_once_and_stay_on_both_workers(client):
    reads = []

    class Parts(list):
        def __getitem__(self, place):
            reads.append(place)
            return super().__getitem__(place)

    with open_shards(Parts(np.full(3, place) for place in range(5)), client=client) as shards:
        homes = [shards.sum(lambda shard: [(int(shard[0]), os.getpid())]) for _ in range(3)]
    assert reads == [place for place, _ in homes[0]] == [0, 1, 2, 3, 4]
    assert homes[0] == homes[1] == homes[2]
    assert len({process for _, process in homes[0]}) == 2


def test_a_result_may_take_longer_to_arrive_than_the_time_between_checks(client, monkeypatch):
    class Slow:
        def __init__(self, shard):
            self.shard = shard

        def __reduce__(self):
            time.sleep(0.2)
            return int, (self.shard,)

    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.05)
    with open_shards([7], client=client) as shards:
        assert shards.sum(Slow) == 7


def test_an_error_in_a_step_reaches_the_caller(client):
    with open_shards([1, 0], client=client) as shards, pytest.raises(ZeroDivisionError):
        shards.sum(partial(operator.truediv, 1))


def test_the_map_is_lazy_and_ordered_and_raises_in_place(client):
    results = map_on_cluster(operator.truediv, 1, itertools.count(-40), client, size=lambda item: 1)
    assert list(itertools.islice(results, 40)) == [1 / number for number in range(-40, 0)]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_segment_many_equals_the_local_result_though_a_worker_dies(client, inputs):
    text = (inputs / "01_clean_control.txt").read_text(encoding="utf-8")
    texts = [text[start:] for start in range(0, 600, 3)] + [""]
    segmenter = fhmm.Segmenter(method="topic", n_topics=3).fit(text.split("\n\n"))
    victim, results = worker_process(client), segmenter.segment_many(texts, client=client)
    first = next(results)
    os.kill(victim, KILL)
    assert [list(result) for result in (first, *results)] == [list(segmenter.segment(each)) for each in texts]
    assert_array_equal(first.word_topics, segmenter.segment(text).word_topics)


def test_an_address_is_not_a_client():
    with pytest.raises(TypeError, match=r"dask\.distributed\.Client"):
        fhmm.GaP(2).fit(corpus(), client="tcp://127.0.0.1:1")
