"""Each argument of each entry point, replaced by things that do not belong there."""

import inspect
import math
from contextlib import chdir
from fnmatch import fnmatchcase

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from . import public_api
from .calls import good_calls
from .odd import arrays, texts
from .sound import check, refusal_allowed

ODD = (
    *(None, True, -1, 0, 1.5, math.nan, math.inf, 2**40, 2**63, 10**400, 1j, np.int8(100), np.float32(2)),
    *("", "x", "\ud800\0", b"x", [], [None], [[1], []], {"x": 1}, object(), np.array(3), np.array([1, 2])),
)
# Records that fhmm makes, the interface that fhmm calls, and what has no argument of our own to spoil.
NOT_CALLED = (
    *("Segment", "Segmentation", "Hit", "datasets.Gold", "datasets.Story", "metrics.BoundaryScores", "Corpus"),
    *("evidence.Reading*", "evidence.Evidence.*", "evidence.Cues.*", "*.set_params", "*Error"),
    *(
        "Segmentation.plot",
        "PassageIndex.remove",
        "Outline",
        "Section",
        "TopicReport",
        "TypicalPassage",
        "integrations.*",
    ),
)


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("calls")):  # an odd string is a good file name
        yield good_calls()


def attempt(call, name, value):
    # Any string or number may be taken for the name of a file that is not there.
    is_path = name in {"path", "sources", "folder", "checkpoint", "wordnet"}
    with refusal_allowed(*[OSError] if is_path else []):
        check(call.run(**{name: value}))


def test_every_entry_point_has_a_good_call(calls):
    pytest.importorskip("langchain_text_splitters")
    pytest.importorskip("llama_index.core")
    for call in calls.values():
        check(call.run())
    for full_name, value in public_api.objects():
        name = full_name.removeprefix("fhmm.")
        if callable(value) and not name.endswith("__") and not any(fnmatchcase(name, rule) for rule in NOT_CALLED):
            assert name in calls or inspect.signature(value).parameters.keys() <= {"self"}, f"add {name} to calls.py"


def test_each_argument_is_refused_or_gives_a_sound_result(calls):
    faults = []
    for label, call in calls.items():
        for name in call.names():
            for value in ODD:
                try:
                    attempt(call, name, value)
                except Exception as error:
                    faults.append(f"{label}({name}={value!r:.30}): {error!r:.200}")
    assert not faults, "\n".join(faults)


@given(st.data())
def test_any_array_or_text_in_any_argument(calls, data):
    value = data.draw(arrays() | texts | st.lists(texts, max_size=3))
    for call in data.draw(st.lists(st.sampled_from(list(calls.values())), min_size=8, max_size=8)):
        names = [name for name in call.names() if name not in {"path", "checkpoint", "wordnet"}]
        if names and not {"path", "sources", "folder"} & call.arguments.keys():
            attempt(call, data.draw(st.sampled_from(names)), value)
