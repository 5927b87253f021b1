import csv
import io
import json
import re
import unicodedata

import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st

from fhmm._render.formats import FORMATS, check, render
from tests.output.helpers import HOSTILE, hostile_result, result_of

PARTS = ["Bread rises. ", "Stars shine. ", "Bees hum."]
TIMES = [(2.5, 60), (63.9, 3000), (3630, 3700.25)]


@pytest.mark.parametrize("format", ["text", "json", "csv", "chapters", "vtt"])
def test_nothing_printed_can_steer_a_terminal(format):
    output = hostile_result().render(format).encode().decode()
    assert {character for character in output if unicodedata.category(character) in ("Cc", "Cf", "Zl")} <= set("\r\n")


@pytest.mark.parametrize("format", FORMATS)
def test_an_empty_text_and_an_empty_batch_render(format):
    assert "Part" not in result_of([]).render(format)
    assert "segment 1" not in "".join(render([], format))


def test_an_unknown_format_is_named():
    with pytest.raises(ValueError, match="format must be one of"):
        result_of(PARTS).render("pdf")


def test_text_shows_titles_keywords_times_and_speakers():
    result = result_of(
        PARTS[:2],
        times=TIMES,
        source="talk.srt",
        speakers=("Ana",),
        titles=["Bread", ""],
        keywords=[("bread", "oven"), ()],
    )
    assert result.render() == (
        "talk.srt: 2 segments\n\n"
        "1.  Bread\n    topic 0 | 00:02-01:00 | Ana\n    keywords: bread, oven\n\n    Bread rises.\n\n"
        "2.  Part 2\n    topic 1 | 01:03-50:00 | confidence 0.75 | Ana\n\n    Stars shine.\n"
    )


@given(st.text("ab \n\t", min_size=1, max_size=200))
def test_wrapping_keeps_every_letter_within_the_width(text):
    lines = "".join(render([result_of([text])], "text", width=30)).split("\n")[6:]
    assert max(map(len, lines)) <= 30
    assert "".join("".join(lines).split()) == "".join(text.split())


def test_json_is_one_line_a_document_and_loses_nothing():
    first, second = map(json.loads, "".join(render([hostile_result(), result_of([])], "json")).splitlines())
    assert first["source"] == HOSTILE
    assert first["segments"][1] == {
        "start": len(HOSTILE),
        "end": 2 * len(HOSTILE),
        "text": HOSTILE,
        "topic": 1,
        "keywords": ["$\\x$"],
        "confidence": 0.75,
        "start_time": 20,
        "end_time": 30,
        "speakers": [HOSTILE],
        "title": "$\\x$",
        "topic_name": "",
        "headings": [],
        "line": None,
        "page": None,
        "table_header": None,
    }
    assert second["segments"] == []


def test_csv_has_one_header_and_no_formula():
    parts = ["=1+1", " @SUM(A1)", "-2", "+3", "\t=4", 'plain, "quoted"\r\nand long']
    output = "".join(render([result_of(parts, source="=a"), result_of(PARTS)], "csv"))
    rows = list(csv.DictReader(io.StringIO(output, newline="")))
    assert [row["text"] for row in rows] == [*(f"'{part}" for part in parts[:-1]), parts[-1], *PARTS]
    assert (rows[0]["source"], rows[-1]["segment"], rows[-1]["start"], rows[-1]["end_time"]) == ("'=a", "3", "26", "")


def test_chapters_start_at_zero_and_pass_the_hour():
    assert result_of(PARTS, times=TIMES).render("chapters") == "00:00 Title 0\n01:03 Title 1\n01:00:30 Title 2\n"
    assert len(hostile_result().render("chapters").splitlines()) == 2


def test_chapters_always_ascend():
    result = result_of(PARTS * 2, times=[(0, 1), (0.4, 1), (19, 20), (19, 20), (4, 5), (32, 45)])
    assert re.findall(r"\d\d:\d\d", result.render("chapters")) == ["00:00", "00:19", "00:32"]
    assert all(cue.start < cue.end for cue in webvtt.from_string(result.render("vtt")))


def test_chapter_lists_of_a_batch_are_named():
    results = [result_of(PARTS[:1], times=TIMES, source=name) for name in ("a.srt", "b.srt")]
    assert "".join(render(results, "chapters")) == "# a.srt\n00:00 Title 0\n\n# b.srt\n00:00 Title 0\n"
    with pytest.raises(ValueError, match="one file at a time"):
        list(render(results, "vtt"))


def test_a_webvtt_reader_gets_the_chapters():
    cues = webvtt.from_string(result_of(PARTS, times=TIMES).render("vtt"))
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [
        ("00:00:00.000", "00:01:03.900", "Title 0"),
        ("00:01:03.900", "01:00:30.000", "Title 1"),
        ("01:00:30.000", "01:01:40.250", "Title 2"),
    ]
    track = hostile_result().render("vtt")
    assert (len(webvtt.from_string(track)), track.count("-->"), track.count("<")) == (2, 2, 0)


@pytest.mark.parametrize("format", ["chapters", "vtt"])
def test_chapters_need_times(format):
    result = result_of(PARTS, source="essay.txt")
    with pytest.raises(ValueError, match=r"essay\.txt has no times"):
        result.render(format)
    with pytest.raises(ValueError, match="no times"):
        check(result, format)
