"""A short run of each of the fuzzer's targets."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from .loaders import LOADERS, patched
from .readers import READERS, SEEDS


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=15)
@given(data=st.data())
def test_a_damaged_text_is_read_or_refused(tmp_path_factory, name, data):
    content = patched(data.draw(st.sampled_from(SEEDS[name])), data.draw(st.binary(max_size=9)))
    READERS[name](content, tmp_path_factory.mktemp("reader") / "file")


@pytest.mark.parametrize("name", [name for name in LOADERS if name != "bundled-model"])
@settings(max_examples=25)
@given(choices=st.binary(min_size=6, max_size=13))
def test_a_damaged_stored_file_is_refused_or_sound(tmp_path_factory, name, choices):
    LOADERS[name](choices, tmp_path_factory.mktemp("loader") / "file")
