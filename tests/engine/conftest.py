import pytest

from tests.factor import samples


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    samples.use_small_shards(monkeypatch)
