import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import fhmm
from fhmm._cli import live
from tests.cli.test_process import start
from tests.segmenter.stories import joined_stories

TEXT = "Café crème. " + joined_stories(100)[0]


def texts_of(records):
    return [segment["text"] for record in records for segment in record["segments"]]


@pytest.mark.parametrize(("saved_as", "option"), [("utf-8-sig", ""), ("utf-16", "--encoding utf-16")])
def test_the_command_writes_what_the_library_yields(cli, monkeypatch, saved_as, option):
    monkeypatch.setattr(live, "_BLOCK_BYTES", 1)
    outcome = cli(f"segment --stream --delay 900 -f json {option}", stdin=TEXT.encode(saved_as))
    assert texts_of(outcome.records) == [segment.text for segment in fhmm.load().stream(TEXT, delay=900)]
    assert (outcome.status, set(outcome.sources)) == (0, {"<stdin>"})


def test_text_and_csv_number_the_segments(cli):
    rows = list(csv.DictReader(io.StringIO(cli("segment --stream bread.txt --max-size 500 -f csv").out)))
    assert [int(row["segment"]) for row in rows] == list(range(1, len(rows) + 1))
    assert len(rows) > 1
    assert f"\n{len(rows)}. " in cli("segment --stream bread.txt --max-size 500").out


@pytest.mark.parametrize("ending", [b"\xff more", b"\xc3"])
def test_bad_bytes_end_the_feed_and_lose_nothing_before_them(cli, ending):
    outcome = cli("segment --stream -f json", stdin=TEXT.encode() + ending)
    assert (outcome.status, "".join(texts_of(outcome.records))) == (1, TEXT)
    assert f"after character {len(TEXT):,}. Name its encoding" in outcome.err


@pytest.mark.parametrize(
    "words", ["--stream -n 3", "--stream -f html", "--stream -o out.json", "--stream bread.txt rail.txt", "--delay 500"]
)
def test_options_that_do_not_suit_a_feed_are_refused(cli, words):
    outcome = cli(f"segment {words}")
    assert (outcome.status, outcome.out) == (2, "")
    assert "--stream" in outcome.err


def test_a_segment_is_written_while_the_pipe_is_still_open():
    with (
        ThreadPoolExecutor(1) as reader,
        start("-m", "fhmm", "segment", "--stream", "--delay=400", "-fjson") as process,
    ):
        process.stdin.write(TEXT.encode())
        process.stdin.flush()
        try:
            first = reader.submit(process.stdout.readline).result(60)
        finally:
            process.stdin.close()
        assert "".join(texts_of(map(json.loads, [first, *process.stdout]))) == TEXT
    assert process.returncode == 0
