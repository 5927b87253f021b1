import re

import pytest

from fhmm._patterns import lazy


def test_a_lazy_pattern_matches_under_its_flags():
    pattern = lazy("b+", re.IGNORECASE)
    assert [pattern.findall("aBba b"), pattern.findall("a")] == [["Bb", "b"], []]


def test_it_is_compiled_only_on_first_use():
    pattern = lazy("(")
    assert pattern.pattern == "("
    with pytest.raises(re.error):
        pattern.match("")
