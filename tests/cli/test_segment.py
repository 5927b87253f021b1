import csv
import os
from pathlib import Path

import pytest

import fhmm


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ("", {}),
        ("--segments 3", {"n_segments": 3}),
        ("--granularity 30", {"granularity": 30}),
        ("--max-size 300 --min-size 100 --overlap 40", {"max_size": 300, "min_size": 100, "overlap": 40}),
        ("--method cohesion", {"method": "cohesion"}),
        ("--method topic --rule paper", {"method": "topic", "rule": "paper"}),
        ("--method word-frequency --threshold -6", {"method": "word-frequency", "threshold": -6}),
    ],
)
def test_the_command_gives_what_the_library_gives(cli, flags, options):
    outcome = cli(f"segment bread.txt --format json {flags}")
    expected = fhmm.segment(fhmm.read("bread.txt"), **options)
    assert (outcome.status, outcome.err, outcome.sources) == (0, "", ["bread.txt"])
    assert [(s["start"], s["end"], s["text"], s["confidence"]) for s in outcome.records[0]["segments"]] == [
        (s.start, s.end, s.text, s.confidence) for s in expected
    ]


@pytest.mark.parametrize("dash", ["", "-"])
def test_standard_input(cli, dash):
    outcome = cli(f"segment {dash} -n 2 --format chapters", stdin=Path("talk.srt").read_bytes())
    assert [line.split()[0] for line in outcome.out.splitlines()] == ["00:00", "01:00:30"]


def test_reading_options(cli):
    table = "ключ;отзыв\nр1;Хороший хлеб.\n".encode("cp1251")
    flags = "--input-format csv --encoding cp1251 --text-column отзыв --id-column ключ"
    [record] = cli(f"segment -f json {flags}", stdin=table).records
    assert (record["source"], record["segments"][0]["text"]) == ("р1", "Хороший хлеб.")


@pytest.mark.parametrize("jobs", [1, 3])
def test_bad_files_are_named_and_the_rest_go_on_in_order(cli, jobs):
    Path("paper.pdf").write_bytes(b"%PDF-1.7\n")
    Path("empty.txt").touch()
    outcome = cli(f"segment rail.txt paper.pdf empty.txt gone.txt bread.txt -f json -j {jobs}")
    assert (outcome.status, outcome.sources) == (1, ["rail.txt", "empty.txt", "bread.txt"])
    pdf, gone = outcome.err.splitlines()
    assert pdf.startswith("fhmm: paper.pdf is a damaged PDF")
    assert gone == "fhmm: gone.txt: No such file or directory."


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_document_that_cannot_be_segmented_stops_no_other(cli, jobs):
    long = Path("rail.txt").read_text().strip()
    Path("rows.csv").write_text(
        "id,text\n" + "".join(f'r{n},"{long if n in (2, 3, 9) else "One. Two."}"\n' for n in range(12))
    )
    outcome = cli(f"segment rows.csv -n 2 --max-size 100 -f json -j {jobs}")
    assert (outcome.status, outcome.sources) == (1, [f"r{n}" for n in range(12) if n not in (2, 3, 9)])
    assert [line.split(": ")[1] for line in outcome.err.splitlines()] == ["r2", "r3", "r9"]
    assert "--segments 2 cannot" in outcome.err


def test_an_empty_file_is_no_error(cli):
    outcome = cli("segment -f json", stdin=b"")
    assert (outcome.status, outcome.records[0]["segments"]) == (0, [])


def test_a_text_without_times_is_left_out_of_chapters(cli):
    outcome = cli("segment bread.txt talk.srt -f vtt")
    assert (outcome.status, outcome.out[:6]) == (1, "WEBVTT")
    assert outcome.err.startswith("fhmm: bread.txt has no times")


def test_the_output_file_chooses_the_format_and_is_not_read_next_time(cli):
    for _ in range(2):
        assert cli("segment . -n 2 -o out.csv") == (0, "", "")
        with Path("out.csv").open(newline="", encoding="utf-8-sig") as file:
            names = [Path(row["source"]).name for row in csv.DictReader(file)]
        assert names == ["bread.txt"] * 2 + ["rail.txt"] * 2 + ["talk.srt"] * 2


@pytest.mark.parametrize(
    "arguments",
    [
        "gone.txt -o bread.txt",
        "bread.txt -o ./bread.txt",
        "talk.srt talk.srt -f vtt -o bread.txt",
    ],
)
def test_a_run_that_fails_leaves_the_output_file_alone(cli, arguments):
    before = Path("bread.txt").read_bytes()
    assert cli(f"segment {arguments}").status != 0
    assert Path("bread.txt").read_bytes() == before


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_written_to_and_not_replaced(cli):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert cli("segment talk.srt -f chapters -o pipe").status == 0
    assert os.read(reader, 5) == b"00:00"
    os.close(reader)


def test_notes_go_to_standard_error(cli, inputs):
    unknown = inputs / "11_all_unknown_words.txt"
    outcome = cli("segment -f json", inputs / "07_cp1252.txt", unknown, unknown)
    assert (outcome.status, len(outcome.records)) == (0, 3)
    encoding, first, summary = outcome.err.splitlines()
    assert encoding.endswith("--encoding.")
    assert "100% of the words are unknown" in first
    assert "2 documents" in summary


def test_the_note_does_not_ask_for_a_language_that_was_given(cli):
    err = cli("segment bread.txt --language pt").err
    assert "unknown to the model" in err
    assert "--language" not in err


def test_names_and_text_cannot_steer_the_terminal(cli):
    outcome = cli("segment -", "\x1b]0;title\x07\n\u202egone.txt", stdin=b"Red \x1b[31m text.")
    assert outcome.err.count("\n") == 1
    assert not set(outcome.out + outcome.err) & set("\x1b\x07\u202e")


@pytest.mark.parametrize("option", ["-f chapters", "--min-duration 5"])
def test_advice_that_many_documents_share_is_given_once(cli, option):
    Path("rows.csv").write_text("id,text\n" + "".join(f"r{number},Some words.\n" for number in range(3)))
    outcome = cli(f"segment rows.csv talk.srt {option} -n 3")
    lines = outcome.err.splitlines()
    assert [(line[:8], "times" in line, "Give captions" in line) for line in lines] == [
        (f"fhmm: r{number}", True, number == 0) for number in range(3)
    ]
    assert (outcome.status, bool(outcome.out)) == (1, True)
