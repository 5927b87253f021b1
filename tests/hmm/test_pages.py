import mmap

import pytest

from fhmm._hmm.pages import empty_posteriors

SHAPE = (100_000, 50)


@pytest.mark.parametrize("view", [lambda rows: rows[5:], lambda rows: rows.T[3], lambda rows: memoryview(rows[0])])
def test_pages_are_not_reused_while_any_view_of_them_lives(view):
    first = empty_posteriors(*SHAPE)
    first[:] = 1
    kept = view(first)
    del first
    empty_posteriors(*SHAPE)[:] = 2
    assert memoryview(kept).tobytes()[:4] == b"\x00\x00\x80\x3f"  # 1.0


@pytest.mark.skipif(not hasattr(mmap, "MADV_FREE"), reason="this system cannot lend pages back")
def test_a_dropped_result_lends_its_pages_to_the_next_of_like_size():
    pages = empty_posteriors(*SHAPE).base.base.obj
    assert empty_posteriors(101_000, 50).base.base.obj is pages
    assert empty_posteriors(300_000, 50).base.base.obj is not pages


def test_a_moderate_result_holds_no_more_than_its_own_bytes():
    assert empty_posteriors(11_000, 50).flags.owndata
