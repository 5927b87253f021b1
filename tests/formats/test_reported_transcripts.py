"""Transcripts and tables of the kinds that bug reports are made of."""

from contextlib import nullcontext

import pytest

import fhmm

pytestmark = pytest.mark.filterwarnings("error")

WARNINGS = {
    "clock_restart.json": "clock that restarts, first at segment 7",
    "null_time.json": "segment 10, has no start",
}
SAME_TALK = """karaoke.srt clock_restart.json vtt_lost_text.vtt vtt_lost_text_2.vtt milliseconds.json timed_table.csv
service_assemblyai.json service_aws.json service_deepgram.json service_youtube_cli.json cpp_speakers.srt
word_pieces.json null_time.json odd_time.vtt no_numbers.srt cue_ids.vtt"""


@pytest.fixture
def reported(inputs):
    return inputs / "reported"


def starts(document, n_segments):
    return [line[:5] for line in fhmm.segment(document, n_segments=n_segments).render("chapters").splitlines()]


@pytest.mark.parametrize("name", SAME_TALK.split())
def test_the_three_chapters(reported, name):
    with pytest.warns(UserWarning, match=WARNINGS[name]) if name in WARNINGS else nullcontext():
        document = fhmm.read(reported / name)
    assert document.text.split() == fhmm.read(reported / "control.srt").text.split()
    assert starts(document, 3) == ["00:00", "00:40", "01:20"]


def test_timed_rows_stay_documents_in_a_corpus_unless_asked(reported):
    assert len(list(fhmm.read_corpus(reported / "timed_table.csv"))) == 24
    [document] = fhmm.read_corpus(reported / "timed_table.csv", format="transcript")
    assert starts(document, 3) == ["00:00", "00:40", "01:20"]


def test_numbered_speakers(reported):
    assert fhmm.segment(fhmm.read(reported / "cpp_speakers.srt"), n_segments=1)[0].speakers == (
        "speaker 0",
        "speaker 1",
    )


def test_arrows_that_were_said_are_kept(reported):
    assert "has moved: 9:00 -> 9:30 on Sunday. If the hive" in fhmm.read(reported / "arrow_in_text.srt").text
    assert fhmm.read(reported / "arrow_in_cue.vtt").text == "Click File --> Save. Chess is played by two players."


def test_times_on_lines(reported):
    document = fhmm.read(reported / "line_times.txt")
    assert document.text == (reported / "line_times.txt").read_text()
    assert starts(document, 5) == ["00:00", "00:48", "01:36", "02:24", "03:12"]


def test_a_broken_character_costs_a_warning_once_the_encoding_is_named(reported):
    with pytest.raises(fhmm.FormatError, match=r"is not valid UTF-8.*encoding"):
        fhmm.read(reported / "split_byte.json")
    with pytest.warns(UserWarning, match="line 11, is not valid utf-8"):
        assert fhmm.read(reported / "split_byte.json", encoding="utf-8").text.startswith(
            "蜜蜂冬天在蜂箱里抱成一团。蜜蜂靠"
        )


def test_text_dense_in_accents(reported):
    with pytest.warns(UserWarning, match="cp1252"):
        assert fhmm.read(reported / "cp1252_refused.txt").text.startswith("Élève créé")


def test_a_cell_that_reads_text_is_no_header(reported):
    with pytest.raises(fhmm.FormatError, match="only 'id', 'type', 'message'"):
        list(fhmm.read_corpus(reported / "cell_like_header.csv"))


def test_stray_quotation_marks_merge_no_rows(reported):
    documents = list(fhmm.read_corpus(reported / "unquoted.tsv"))
    assert [document.source for document in documents] == ["1", "2", "3", "4"]
    assert documents[2].text == 'The screen is 15"'


def test_an_empty_list_of_chunks_leaves_the_text(reported):
    assert fhmm.read(reported / "empty_chunks.json").text.startswith("A volcano begins")


@pytest.mark.parametrize("label", ["[{}s]", "Ana [{}s]:", "**[{}s]**", "  [{}s]"])
def test_times_in_seconds_are_found_when_the_first_cue_is_most_of_the_talk(label):
    cues = {0.0: "We talk about bread and ovens. " * 50, 120.0: "Thanks for coming here today.", 123.0: "Goodbye."}
    result = fhmm.segment("\n".join(f"{label.format(time)} {said}" for time, said in cues.items()))
    assert result[0].start_time == 0
