from pathlib import Path

import pytest

import fhmm

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **loopback) as cluster:
        yield cluster


def n_tasks(cluster):
    return sum(worker.state.executed_count for worker in cluster.workers.values())


def test_segmenting_on_a_cluster_gives_the_local_result(cli, cluster):
    Path("long.txt").write_text("Crude oil prices rose. " * 200)
    # That file is too long for these limits, so it fails on the cluster and the others go on.
    command = "segment rail.txt long.txt gone.txt bread.txt -n 2 --max-size 870 -f json"
    before = n_tasks(cluster)
    local, remote = cli(command), cli(command, "--scheduler", cluster.scheduler_address)
    assert n_tasks(cluster) > before
    assert (remote.status, remote.sources, remote.out) == (1, ["rail.txt", "bread.txt"], local.out)


def test_training_on_a_cluster_gives_the_local_model(cli, cluster):
    command = "train . --method topic --topics 3 -o"
    before = n_tasks(cluster)
    assert cli(command, "local.fhmm").status == 0
    assert cli(command, "remote.fhmm", "--scheduler", cluster.scheduler_address).status == 0
    assert n_tasks(cluster) > before
    assert fhmm.load("remote.fhmm").top_words() == fhmm.load("local.fhmm").top_words()
