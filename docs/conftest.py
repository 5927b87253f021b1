"""The manual's examples run as doctests."""

import shutil

import pytest

collect_ignore = ["conf.py", "make_pictures.py"]


@pytest.fixture(autouse=True)
def _scratch_folder(request, tmp_path, monkeypatch):
    """Each page finds ``examples/`` as in the repository's root, and leaves no file there."""
    shutil.copytree(request.config.rootpath / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
