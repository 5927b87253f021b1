import gc
import os
import signal
import threading
import time
import tracemalloc
import weakref
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

import fhmm
from fhmm._engine.shards import cut
from fhmm._engine.threads import Threads, check_interrupt, sum_in_pairs, tapered
from fhmm._factor import documents
from tests.factor.samples import MODELS, corpus, fitted_topics


@given(st.lists(st.integers(0, 50)), st.integers(1, 100))
def test_runs_cover_the_documents_and_keep_to_their_size(lengths, size):
    offsets = np.cumsum([0, *lengths])
    runs = cut(offsets, size)
    assert [document for run in runs for document in range(*run)] == list(range(len(lengths)))
    assert max(offsets[last] - offsets[first] for first, last in runs) <= size + max(lengths, default=0)


@given(st.integers(1, 40), st.integers(1, 5))
def test_sums_keep_their_order(n_items, n_jobs):
    with Threads(n_jobs) as threads:
        assert threads.sum(lambda item: [item], range(n_items)) == list(range(n_items))


@given(st.integers(0, 40), st.integers(1, 5))
def test_results_are_fed_in_order(n_items, n_jobs):
    consumed = []
    with Threads(n_jobs) as threads:
        threads.feed(lambda item: (time.sleep(item % 3 / 1e4), item)[1], range(n_items), consumed.append)
    assert consumed == list(range(n_items))


@pytest.mark.parametrize("n_calls", [1, 2])
def test_few_results_pile_up_behind_slow_threads(n_calls):
    reached, too_far, held, sizes = threading.Event(), threading.Event(), set(), []

    def produce(item):
        held.add(item)
        sizes.append(len(held))
        if len(held) >= 8:
            (too_far if len(held) >= 8 + n_calls else reached).set()
        if item % 50 == 0:
            assert reached.wait(30)
            too_far.wait(0.2)
        return item

    with Threads(4) as threads:
        threads.map(lambda first: threads.feed(produce, range(first, first + 50), held.remove), [0, 50][:n_calls])
    assert 8 <= max(sizes) <= 8 + n_calls
    assert (len(sizes), held) == (50 * n_calls, set())


@pytest.mark.parametrize("failing", ["produce", "consume"])
@pytest.mark.parametrize("slow", ["caller", "helper"])
def test_an_error_ends_the_wait_of_a_thread_that_is_far_ahead(failing, slow):
    both_started, ahead, produced = threading.Barrier(2), threading.Semaphore(0), []

    def produce(item):
        produced.append(item)
        if item < 2:
            both_started.wait()
        if (threading.current_thread() is threading.main_thread()) != (slow == "caller"):
            ahead.release()
            return 1
        assert all(ahead.acquire(timeout=30) for _ in range(3))
        return 1 / 0 if failing == "produce" else 0

    with pytest.raises(ZeroDivisionError), Threads(2) as threads:
        threads.feed(produce, range(50), lambda result: 1 / result)
    assert len(produced) <= 5


def test_tasks_within_tasks_use_all_the_threads_and_no_more():
    all_started = threading.Barrier(6, timeout=30)

    def inner(_):
        all_started.wait()
        return threading.current_thread()

    with Threads(6) as threads:
        for _ in range(3):
            found = threads.map(lambda _: threads.map(inner, range(3)), range(2))
            assert len({thread for three in found for thread in three}) == 6
        threads.map(lambda _: threads.map(abs, range(9)), range(9))
        assert len(threads._helpers) == 5


class Tree:
    def __init__(self, shape):
        self.shape = shape

    def __iadd__(self, other):
        return Tree((self.shape, other.shape))


@given(st.integers(1, 40))
def test_one_thread_and_many_add_along_one_tree(n_items):
    level = list(range(n_items))
    while len(level) > 1:
        level = [tuple(level[at : at + 2]) if at + 1 < len(level) else level[at] for at in range(0, len(level), 2)]
    with Threads(3) as threads:
        assert threads.sum(Tree, range(n_items)).shape == sum_in_pairs(map(Tree, range(n_items))).shape == level[0]


@given(st.integers(0, 500), st.integers(1, 30), st.integers(1, 9))
def test_tapered_ranges_cover_the_items(n_items, n_tasks, step):
    ranges = [range(n_items)[task] for task in tapered(n_items, n_tasks, step)]
    assert [item for task in ranges for item in task] == list(range(n_items))
    assert len(ranges) <= n_tasks
    assert all(task.start % step == 0 and 0 < len(task) <= 2 * n_items / n_tasks + 2 * step for task in ranges)


def test_an_idle_helper_keeps_nothing_alive():
    both_started = threading.Barrier(2)
    with Threads(2) as threads:
        table = np.zeros(3)
        watched = weakref.ref(table)
        threads.map(lambda item: (both_started.wait(), item), [table, table])
        del table
        assert watched() is None


@pytest.mark.kernels
@pytest.mark.parametrize("kind", MODELS)
def test_the_bits_are_the_same_for_any_threads_and_on_disk(kind, tmp_path):
    alone, n_threads = fitted_topics(kind, corpus()), threading.active_count()
    for n_jobs in (2, 5, -1):
        assert_array_equal(fitted_topics(kind, corpus(), n_jobs=n_jobs), alone)
    assert_array_equal(fitted_topics(kind, corpus(path=tmp_path / "corpus"), n_jobs=2), alone)
    assert threading.active_count() <= n_threads


@pytest.mark.parametrize("kind", ["gap", "nmf"])
def test_memory_does_not_grow_with_the_text_on_disk(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "_MOST_ENTRIES", 5000)
    words, peaks = [f"w{word}" for word in range(2000)], []
    for n_documents in (30, 300):
        data = fhmm.Corpus.from_tokens([words] * n_documents, path=tmp_path / str(n_documents))
        tracemalloc.start()
        fitted_topics(kind, data, max_iter=2)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.6 * peaks[0]


@pytest.mark.parametrize("failing", ["caller", "helper"])
def test_an_interruption_or_error_on_one_thread_stops_the_others(failing):
    both_started, finished = threading.Barrier(2), []

    def task(item):
        both_started.wait()
        if (threading.current_thread() is threading.main_thread()) == (failing == "caller"):
            raise KeyboardInterrupt
        for _ in range(3000):
            check_interrupt()
            time.sleep(0.001)
        finished.append(item)

    with pytest.raises(KeyboardInterrupt), Threads(2) as threads:
        threads.map(task, range(10))
    assert len(finished) <= (failing == "helper")


@pytest.mark.parametrize("kind", ["gap", "nmf"])
def test_ctrl_c_ends_a_fit_and_leaves_the_model_as_it_was(kind):
    model = MODELS[kind][0](n_jobs=2, tol=0, max_iter=2).fit(corpus())
    before, data = model.components_, corpus(seed=1)
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
        model.set_params(max_iter=10**6).fit(data)
    signal.signal(signal.SIGINT, previous)
    assert model.components_ is before


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_can_fit_again():
    data = corpus()
    topics = fitted_topics("gap", data, n_jobs=2)
    if not (child := os.fork()):
        same = False
        try:
            signal.alarm(60)
            same = np.array_equal(fitted_topics("gap", data, n_jobs=2), topics)
        finally:
            os._exit(not same)
    assert os.waitpid(child, 0)[1] == 0


def test_giving_up_a_job_stops_the_jobs_inside_it():
    all_started, finished = threading.Barrier(3), []

    def inner(item):
        all_started.wait()
        for _ in range(5000):
            check_interrupt()
            time.sleep(0.001)
        finished.append(item)

    def outer(item):
        if item:
            with Threads(2) as threads:
                return threads.map(inner, range(2))
        all_started.wait()
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError), Threads(2) as threads:
        threads.map(outer, range(2))
    assert finished == []


def test_a_helper_whose_start_is_interrupted_is_still_joined(monkeypatch):
    start, started = threading.Thread.start, []

    def interrupted(thread):
        start(thread)
        started.append(thread)
        raise KeyboardInterrupt

    monkeypatch.setattr(threading.Thread, "start", interrupted)
    with pytest.raises(KeyboardInterrupt), Threads(2) as threads:
        threads.map(time.sleep, [0.05, 0.05])
    assert [thread.is_alive() for thread in started] == [False]


def test_a_helpers_error_does_not_keep_its_memory():
    both_started, tables = threading.Barrier(2), []

    def task(_):
        table = np.zeros(3)
        tables.append(weakref.ref(table))
        both_started.wait()
        if threading.current_thread() is not threading.main_thread():
            raise MemoryError

    gc.disable()
    try:
        with suppress(MemoryError), Threads(2) as threads:
            threads.map(task, range(2))
            pytest.fail("The error did not reach the caller.")
        assert [table() is None for table in tables] == [True, True]
    finally:
        gc.enable()
