import io
import json
import zipfile

import numpy as np
import pytest

import fhmm
from fhmm import _archive

STATE = {"name": "é\ud800", "inner": {"table": np.arange(6, dtype=np.float32).reshape(2, 3)}, "count": np.int64(3)}


def load(path, kind="model", version=1):
    with _archive.opened(path, kind, version) as state:
        return state


@pytest.fixture
def saved(tmp_path):
    _archive.save(tmp_path / "a.fhmm", "model", 1, STATE)
    return tmp_path / "a.fhmm"


def test_a_state_comes_back_whole(saved):
    state = load(saved)
    assert (state["name"], state["count"]) == ("é\ud800", 3)
    assert state["inner"]["table"].tolist() == [[0, 1, 2], [3, 4, 5]]


def test_every_truncation_is_refused(saved):
    whole = saved.read_bytes()
    for length in range(len(whole)):
        saved.write_bytes(whole[:length])
        with pytest.raises(fhmm.FormatError, match=r"truncated|not an fhmm model"):
            load(saved)


def test_foreign_and_newer_files_are_named_as_such(saved, tmp_path):
    np.savez(tmp_path / "other.npz", x=np.ones(3))
    with pytest.raises(fhmm.FormatError, match="not an fhmm model"):
        load(tmp_path / "other.npz")
    with pytest.raises(fhmm.FormatError, match="is an fhmm model file"):
        load(saved, kind="index")
    with pytest.raises(fhmm.FormatError, match="newer fhmm"):
        load(saved, version=0)


def test_a_shape_that_the_bytes_do_not_back_allocates_nothing(tmp_path):
    member = io.BytesIO()
    np.lib.format.write_array_header_1_0(member, {"descr": "<f8", "fortran_order": False, "shape": (1 << 40,)})
    header = {"format": "fhmm model", "version": 1, "state": {"x": {"$array": "0.npy"}}}
    with zipfile.ZipFile(tmp_path / "a.fhmm", "w") as archive:
        archive.writestr("header.json", json.dumps(header))
        archive.writestr("0.npy", member.getvalue())
    with pytest.raises(fhmm.FormatError, match="does not match its header"):
        load(tmp_path / "a.fhmm")


def test_a_file_past_the_size_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(_archive, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(fhmm.LimitError, match="the limit is 100"):
        load(saved)


def test_a_failed_save_leaves_the_old_file_whole(saved):
    before = saved.read_bytes()
    with pytest.raises(ValueError, match="pickle"):
        _archive.save(saved, "model", 1, {"fine": np.ones(9), "bad": np.array([object()])})
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]
