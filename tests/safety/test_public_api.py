import pytest

from . import public_api

pytest.importorskip("langchain_text_splitters")
pytest.importorskip("llama_index.core")


@pytest.fixture(scope="module")
def recorded():
    return set(public_api.RECORD.read_text().splitlines())


def test_nothing_public_is_removed_or_changed(recorded):
    lost = sorted(recorded - set(public_api.lines()))
    assert not lost, "Users rely on these, so bring them back:\n" + "\n".join(lost)


def test_everything_public_is_recorded(recorded):
    new = [line for line in public_api.lines() if line not in recorded]
    assert not new, "Make these private or, if they are to work for ever, run `make api`:\n" + "\n".join(new)
