import json

import pytest

import fhmm
from fhmm import FormatError
from fhmm.datasets import read_gold


@pytest.fixture
def read(tmp_path):
    def call(key, values, **options):
        """Read one document with a segment of two sentences for each value."""
        segments = [
            {"label": f"Part {index}", "sentences": ["Knead it.", "Bake it."], key: value}
            for index, value in enumerate(values)
        ]
        path = tmp_path / "gold.jsonl"
        path.write_text(json.dumps({"segments": segments}))
        return read_gold(path, **options)[0]

    return call


@pytest.mark.parametrize(
    ("depth", "lengths", "levels"),
    [(None, (2,) * 5, (1, 2, 3, 1, None)), (2, (2, 4, 2, 2), (1, 2, 1, None)), (1, (6, 2, 2), (1, 1, None))],
)
def test_deeper_segments_join_the_one_before(read, depth, lengths, levels):
    gold = read("level", [1, "2", 3.0, 1, None], depth=depth)
    assert (gold.lengths, gold.levels) == (lengths, levels)


def test_text_before_the_first_high_heading_is_a_segment(read):
    gold = read("level", [2, 2, 1], depth=1)
    assert (gold.lengths, gold.labels) == ((4, 2), (None, "Part 2"))


def test_headings_with_no_text_between_have_the_highest_of_their_levels(tmp_path):
    path = tmp_path / "guide.md"
    path.write_text("Welcome.\n\n## Bread\n\n### Dough\n\nKnead it.\n\n### Oven\n\nBake it.\n")
    assert read_gold(path)[0].levels == (None, 2, 3)
    assert read_gold(path, depth=2)[0].lengths == (1, 2)


def test_keys_that_mean_something_else_matter_only_when_they_are_asked_for(read):
    assert read("level", ["beginner"]).levels is None
    assert read("times", ["twice a week"]).times is None
    with pytest.raises(FormatError, match=r"line 1, segment 1: \"level\" must be a whole number.*'beginner'"):
        read("level", ["beginner"], depth=1)


def test_a_sentence_with_only_a_start_lasts_until_the_next(read):
    assert read("times", [[0, 2.5], [4, 9]], times=True).times == ((0, 2.5), (2.5, 4), (4, 9), (9, 9))


def test_times_reach_the_segments_only_when_asked_for(read):
    pairs = [[[1, 2], [2, 3]], [[7, 8], [8, 9.5]]]
    (shown,), (hidden,) = (fhmm.segment(read("times", pairs, times=on).document, n_segments=1) for on in (True, False))
    assert (shown.start_time, shown.end_time, hidden.start_time) == (1, 9.5, None)


def test_a_blank_sentence_takes_its_time_with_it(tmp_path):
    path = tmp_path / "gold.jsonl"
    path.write_text(json.dumps({"segments": [{"sentences": ["One.", " ", "Two."], "times": [0, 1, 2]}]}))
    assert read_gold(path, times=True)[0].times == ((0, 2), (2, 2))


@pytest.mark.parametrize(
    ("values", "message"),
    [
        *(([bad], "must list a start") for bad in ([0], [0, "0:05"], [-1, 0], [0, True], [0, 10**400], [0, [1, 2]])),
        ([[0, float("nan")]], "must list a start"),
        ([[0, 5], [3, 6]], "go back from 5 to 3"),
        ([[[2, 1], [3, 4]]], "go back from 2 to 1"),
        ([[0, 1], None], "only some segments"),
    ],
)
def test_bad_times_are_refused_with_their_line(read, values, message):
    with pytest.raises(FormatError, match=f"line 1.*{message}"):
        read("times", values, times=True)
