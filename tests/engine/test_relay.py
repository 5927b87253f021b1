"""Threads that trade the rest of their tasks."""

import threading
import time
from collections import Counter
from functools import partial
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fhmm import ForgetfulHMM
from fhmm._engine import relay
from fhmm._engine.threads import Threads, check_interrupt, in_order
from fhmm._hmm import baum_welch, smoothing
from tests.hmm.oracles import random_model


@pytest.fixture
def eager(monkeypatch):
    """Make runners trade whenever another has more steps left, and note each time."""
    trades = []

    def worth_trading(fast_left, _, slow_left, __):
        trades.extend([fast_left] * (fast_left < slow_left))
        return fast_left < slow_left

    monkeypatch.setattr(relay, "worth_trading", worth_trading)
    return trades


def finishing_time(paces, n_steps):
    """Simulate two threads that trade by the rule, and lose nothing by it."""
    left, clocks = [n_steps, n_steps], [0.0, 0.0]
    while any(left):
        me = min((thread for thread in (0, 1) if left[thread]), key=lambda thread: clocks[thread] + paces[thread])
        clocks[me] += paces[me]
        left[me] -= 1
        if left[me] and relay.worth_trading(left[me], paces[me], left[1 - me], paces[1 - me]):
            left.reverse()
    return max(clocks)


@given(st.floats(1, 3), st.integers(20, 200))
def test_the_rule_brings_both_threads_to_the_end_together(slowness, n_steps):
    shared_evenly = 2 * n_steps / (1 + 1 / slowness)
    assert finishing_time((1, slowness), n_steps) <= shared_evenly + 3 * slowness


@given(st.integers(1, 500), st.integers(1, 500), st.sampled_from([0, 1e-3, 1]))
def test_equal_threads_never_trade(left, other_left, pace):
    """A clock that stands still, as in a user's tests, makes every pace zero."""
    assert not relay.worth_trading(left, pace, other_left, pace)


def test_a_fast_thread_takes_steps_from_a_slow_one(monkeypatch):
    clocks, slow_is_timed, called, rule = Counter(), threading.Event(), threading.Event(), relay.worth_trading

    def pace():
        return 4 if threading.current_thread() is threading.main_thread() else 1

    def step():
        if pace() == 1:
            assert slow_is_timed.wait(30)
        elif clocks[4]:
            slow_is_timed.set()
            assert called.wait(30)
        clocks[pace()] += pace()

    monkeypatch.setattr(relay, "perf_counter", lambda: clocks[pace()])
    monkeypatch.setattr(relay, "worth_trading", lambda *state: rule(*state) and not called.set())
    with Threads(2) as threads:
        threads.map(in_order, [[step] * 30] * 2)
    assert clocks[1] + clocks[4] / 4 == 60
    assert clocks[4] / 4 <= 10


def test_a_second_ctrl_c_leaves_no_thread_waiting(eager, monkeypatch):
    def step():
        if threading.current_thread() is threading.main_thread() and eager:
            raise KeyboardInterrupt
        time.sleep(0.001)

    def again(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("fhmm._engine.threads._Job.close", again)
    n_threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt), Threads(2) as threads:
        threads.map(in_order, [[step] * 5000, [step] * 50])
    assert threading.active_count() <= n_threads


@settings(max_examples=30)
@given(st.lists(st.integers(0, 12), max_size=7), st.integers(1, 5))
def test_a_task_ends_only_after_all_its_steps_in_order(lengths, n_jobs):
    def task(length):
        done = []
        in_order([lambda place=place: (time.sleep(1e-5 * place), done.append(place)) for place in range(length)])
        return done.copy()

    with pytest.MonkeyPatch.context() as patch, Threads(n_jobs) as threads:
        patch.setattr(relay, "worth_trading", lambda left, _, other_left, __: left < other_left)
        assert threads.map(task, lengths) == [list(range(length)) for length in lengths]


@pytest.mark.parametrize("error", [KeyboardInterrupt, MemoryError])
@pytest.mark.parametrize("failing_step", [0, 1, 2, 7, 12, 20, 35])
def test_a_failed_step_leaves_no_thread_waiting(eager, error, failing_step):
    all_started, numbers, n_threads = threading.Barrier(3), count(), threading.active_count()

    def step():
        time.sleep(0.001)
        if next(numbers) == failing_step:
            raise error

    with pytest.raises(error), Threads(3) as threads:
        threads.map(lambda length: (all_started.wait(), in_order([step] * length)), [4, 12, 20])
    assert threading.active_count() <= n_threads
    check_interrupt()


def test_giving_up_a_job_stops_the_jobs_inside_it():
    all_started, finished = threading.Barrier(3), []

    def inner(item):
        all_started.wait()
        in_order([partial(time.sleep, 0.001)] * 5000)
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


@pytest.mark.kernels
def test_trading_shards_changes_no_bit(eager, monkeypatch):
    monkeypatch.setattr(baum_welch, "_LARGEST_SHARD", 120_000)
    monkeypatch.setattr(smoothing, "ENTRIES_PER_COUNT", 1)
    model = random_model(20, 10_000)
    corpus, _ = model.sample([300] * 400 + [120_000])
    alone, shared = (ForgetfulHMM(init=model, max_iter=10, tol=0, n_jobs=n_jobs).fit(corpus) for n_jobs in (1, 2))
    assert eager
    assert_array_equal(shared.emission_, alone.emission_)
    assert shared.log_likelihoods_ == alone.log_likelihoods_
