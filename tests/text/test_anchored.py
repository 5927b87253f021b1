import re

from hypothesis import given
from hypothesis import strategies as st

from fhmm._text.anchored import matches_at


@given(st.text("[]ab", max_size=30), st.integers(0, 30), st.integers(0, 30))
def test_it_finds_what_finditer_does(text, start, end):
    pattern = re.compile(r"\[[\[a]*\]")
    expected = [match.span() for match in pattern.finditer(text, start, end)]
    assert [match.span() for match in matches_at("[", pattern, text, start, end)] == expected
