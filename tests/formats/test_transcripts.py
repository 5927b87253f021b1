import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from tests.formats.helpers import read, rows
from tests.formats.writers import EXTRACTED, NAMES, Said


def clock(seconds):
    return f"00:{int(seconds) // 60:02}:{seconds % 60:06.3f}"


def vtt(*cues):
    """WebVTT from (start, end, text), or from texts that last two seconds each."""
    timed = [(2 * n, 2 * n + 2, cue) if isinstance(cue, str) else cue for n, cue in enumerate(cues)]
    return "WEBVTT\n\n" + "".join(f"{clock(start)} --> {clock(end)}\n{text}\n\n" for start, end, text in timed)


def times_of(document, words):
    return [cue for cue in document._layout.cues if cue.start <= document.text.index(words)][-1][1:]


def turns_of(document):
    return [(turn.speaker, document.text[turn.start :].split("\n")[0]) for turn in document._layout.turns]


def test_rolling_captions_are_collapsed(inputs):
    document = fhmm.read(inputs / "13_rolling.srt")
    assert len(document.text.split()) == 285
    assert times_of(document, "a telescope gathers")[0] == pytest.approx(63, abs=3)


def test_messy_captions_are_cleaned_and_real_repeats_kept(inputs):
    document = fhmm.read(inputs / "15_messy.srt")
    assert not set(document.text) & set("<>{}\\\r\ufeff")
    assert document.text.count("Stop the train!") == 2
    assert times_of(document, "Every hive holds") == (3630, 3634.5)


@pytest.mark.parametrize("flashes", [True, False])
@given(st.lists(st.sampled_from(["no no", "the bees", "leave the hive", "yes"]), max_size=8))
def test_any_rolled_speech_is_recovered_with_its_repeats(flashes, said):
    lines = ["we begin", "with this", *said]
    cues = []
    for n, line in enumerate(lines):
        cues.append((3 * n, 3 * n + 2.99, f"{lines[n - 1] if n else ' '}\n{line}"))
        cues += [(3 * n + 2.99, 3 * n + 3, f"{line}\n ")] * flashes
    document = read("auto.vtt", vtt(*cues))
    assert document.text == " ".join(lines)
    assert [cue.start_time for cue in document._layout.cues] == [3 * n for n in range(len(lines))]


def test_captions_that_grow_word_by_word_are_collapsed():
    document = read("live.vtt", vtt("the", "the queen", "the queen lays", "eggs", "eggs daily"))
    assert document.text == "the queen lays eggs daily"


def test_repeats_with_no_pause_are_kept_in_ordinary_captions():
    assert read("song.vtt", vtt("Go!", "Go!", "Go!", "Now stop.")).text == "Go! Go! Go! Now stop."


def test_cues_are_put_in_order_and_exact_copies_dropped():
    assert read("a.vtt", vtt((4, 5, "two"), (1, 2, "one"), (4, 5, "two"))).text == "one two"


def test_styling_goes_and_text_that_resembles_it_stays():
    cues = (
        "<c.red>so</c><00:00:01.000><c> R&amp;D</c>",
        "{\\an8}<FONT color=red>x < y and y > z</FONT>",
        "&lt;b&gt;<br>ok",
    )
    assert read("a.vtt", vtt(*cues)).text == "so R&D x < y and y > z <b> ok"


def test_chinese_lines_are_joined_without_spaces():
    assert read("a.vtt", vtt("足球比赛\n由两支", "球队")).text == "足球比赛由两支球队"


@pytest.mark.parametrize("mark", ["<v {}>", "<v.loud {}>", "{}: ", "[{}]: ", ">> {}: "])
def test_speakers_move_from_the_text_to_the_turns(mark):
    ana, bo = mark.format("Ana Lima"), mark.format("SPEAKER_01")
    document = read("a.vtt", vtt(f"{ana}Hello,", f"{ana}all of you.", f"{bo}Hi.\n{ana}So."))
    assert turns_of(document) == [("Ana Lima", "Hello, all of you."), ("SPEAKER_01", "Hi."), ("Ana Lima", "So.")]


def test_dashes_and_chevrons_mark_unnamed_speakers():
    document = read("a.vtt", vtt("- Cold?\n-Yes, it is", "-5 degrees.", "&gt;&gt; Brr."))
    assert turns_of(document) == [("", "Cold?"), ("", "Yes, it is -5 degrees."), ("", "Brr.")]


def test_a_word_before_a_colon_is_not_always_a_speaker():
    lines = "Remember: salt first.", "Then flour.", "Remember: no sugar.", "Step one: knead.", "Then wait."
    assert read("a.vtt", vtt(*lines)).text == " ".join(lines)


SRT = "1\n00:00:01,000 --> 00:00:02,500\nGood bread\n\n2\n00:00:03,000 --> 00:00:04,000\nneeds time.\n"
SEGMENTS = [{"start": 1, "end": 2.5, "text": " Good bread"}, {"start": 3.0, "end": 4.0, "text": " needs time."}]
SAME_SPEECH = [
    ("a.srt", SRT),
    ("a.SRT", SRT.replace("\n", "\r")),
    ("a.srt", SRT.replace("\n", "\r\r\n")),
    ("a.srt", SRT.replace("\n\n", "\n").replace(",", ".")),
    ("a.srt", SRT.replace("\n", " \n").rstrip()),
    ("a.srt", SRT.encode("utf-16")),
    ("a.txt", SRT),
    ("a.vtt", SRT),
    ("<stdin>", "WEBVTT\nKind: captions\n\nNOTE hi\n\nSTYLE\n::cue {}\n\n" + SRT.replace(",", ".")),
    ("a.json", json.dumps({"text": " Good bread needs time.", "segments": SEGMENTS, "language": "en"})),
    ("<stdin>", json.dumps({"segments": SEGMENTS}, indent=2)),
    ("a.json", json.dumps(SEGMENTS)),
    (
        "a.json",
        json.dumps([{"text": s["text"], "start": s["start"], "duration": s["end"] - s["start"]} for s in SEGMENTS]),
    ),
    ("a.json", json.dumps({"chunks": [{"text": s["text"], "timestamp": [s["start"], s["end"]]} for s in SEGMENTS]})),
    (
        "a.json",
        json.dumps(
            {
                "transcription": [
                    {"text": s["text"], "offsets": {"from": s["start"] * 1000, "to": s["end"] * 1000}} for s in SEGMENTS
                ]
            }
        ),
    ),
    ("a.tsv", "start\tend\ttext\n1000\t2500\tGood bread\n3000\t4000\tneeds time.\n"),
]


@pytest.mark.parametrize(("name", "content"), SAME_SPEECH, ids=range(len(SAME_SPEECH)))
def test_every_format_gives_the_same_transcript(name, content):
    document = read(name, content)
    assert (document.text, document._layout.cues) == ("Good bread needs time.", ((0, 1, 2.5), (11, 3, 4)))


def test_whisper_keeps_its_speakers():
    segments = [{**segment, "speaker": f"SPEAKER_0{n}"} for n, segment in enumerate(SEGMENTS)]
    document = read("a.json", json.dumps({"segments": segments}))
    assert turns_of(document) == [("SPEAKER_00", "Good bread"), ("SPEAKER_01", "needs time.")]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.srt", "Just some prose.\n", "--input-format text"),
        ("a.json", '{"segments": [\n{"start": 1,', "line 2.*not valid JSON"),
    ],
)
def test_what_is_no_transcript_is_refused(name, content, message):
    with pytest.raises(fhmm.FormatError, match=message):
        read(name, content)


def test_meeting_software_shows_any_name():
    names = ["Ana Lima (she/her)", "Becker, Tom", "Dr. Li Wei | Acme Corp", "15550100", "bo@example.org"] * 2
    cues = "".join(f"00:0{n}.000 --> 00:0{n}.900\n{name}: Point {n}: yes.\n\n" for n, name in enumerate(names))
    document = read("a.vtt", f"WEBVTT\n\n{cues}")
    assert [turn.speaker for turn in document._layout.turns] == names
    assert document.text.splitlines() == [f"Point {n}: yes." for n in range(10)]


THREE = SRT + "\n3\n00:00:05,000 --> 00:00:06,000\nAnd salt.\n"


@pytest.mark.parametrize(
    "times", ["00:0O:03,000 --> 00:00:04,000", "--> 00:00:04,000", "00:00:03,000", "10:00:03,000 --> 00:00:04,000"]
)
def test_an_odd_cue_costs_a_warning_that_names_its_line(times):
    with pytest.warns(UserWarning, match="a.srt, line 6, ") as caught:
        document = read("a.srt", THREE.replace("00:00:03,000 --> 00:00:04,000", times))
    assert (document.text, len(caught)) == ("Good bread needs time. And salt.", 1)
    assert 2.5 <= times_of(document, "needs")[0] < times_of(document, "And")[0] == 5


def test_joined_files_run_on():
    with pytest.warns(UserWarning, match="restarts, first at line 14"):
        document = read("a.srt", THREE + "\n" + SRT)
    assert [cue.start_time for cue in document._layout.cues] == [1, 3, 5, 7, 9]


@pytest.mark.filterwarnings("error")
def test_one_speaker_listed_after_another_is_no_restart():
    cues = (0, 4, "<v A>one"), (8, 12, "<v A>three"), (3, 9, "<v B>two"), (11, 15, "<v B>four")
    assert read("a.vtt", vtt(*cues)).text.split() == ["one", "two", "three", "four"]


def test_a_highlighted_line_that_is_said_again_is_kept():
    twice = ["<u>Go</u> on", "Go on", "Go <u>on</u>"] * 2
    assert read("a.vtt", vtt(*twice)).text == "Go on Go on"
    assert read("a.vtt", vtt("<i>Go on</i>", "Go on", "Stop")).text == "Go on Go on Stop"


def test_a_marked_change_of_speaker_starts_a_turn():
    document = read("a.vtt", vtt("Is it cold? [SPEAKER_TURN]", "It is. [SPEAKER_TURN] Good."))
    assert document.text == "Is it cold?\nIt is.\nGood."


@pytest.mark.parametrize(("per_second", "key"), [(100, "start"), (1 / 60, "start"), (100, "start_seconds")])
def test_an_unclear_unit_is_pointed_out_unless_the_column_names_it(recwarn, per_second, key):
    read("a.csv", f"{key},text\n" + "".join(f"{2 * n * per_second},five words in two seconds\n" for n in range(4)))
    assert ["unit is unclear" in str(warning.message) for warning in recwarn] == [True] * (key == "start")


def test_words_that_only_the_whole_text_has_are_pointed_out():
    with pytest.warns(UserWarning, match="7 more letters"):
        read("a.json", json.dumps({"text": "Good bread needs time. And salt.", "segments": SEGMENTS}))


def test_each_video_in_a_list_is_a_document():
    assert rows("a.json", json.dumps([SEGMENTS, SEGMENTS[:1]])) == [
        ("a.json#1", "Good bread needs time."),
        ("a.json#2", "Good bread"),
    ]


def test_dates_and_offsets_of_characters_are_not_times():
    posts = [{"text": text, "timestamp": 1_700_000_000} for text in ("One.", "Two.")]
    with pytest.raises(fhmm.FormatError, match="more than one document"):
        read("a.json", json.dumps(posts))
    with pytest.raises(fhmm.FormatError, match="not a transcript"):
        read("a.json", json.dumps(posts), format="transcript")
    parsed = {"text": "One.  Two.", "sentences": [{"start": 0, "end": 4, "text": "One."}]}
    assert read("a.json", json.dumps(parsed)).text == "One.  Two."
    for key in ("sentences", "chunks"):
        spans = {"text": "One.  Two.", key: [{"start": 0, "end": 4, "text": "One.", "confidence": 1}]}
        assert read("a.json", json.dumps(spans)).text == "One.  Two."


def test_speech_that_touches_the_next_times_is_no_name_of_a_cue():
    content = vtt("Well,\n\nit is late.", "So,\n\nlet us all go home", "Yes.").replace("\n\n00:00:02", "\n00:00:02")
    content = content.replace("\n\n00:00:04", "\n00:00:04")
    assert read("a.vtt", content).text == "Well, it is late. So, let us all go home Yes."


def test_the_header_of_a_joined_file_is_no_speech():
    second = vtt((5, 6, "two")).replace("WEBVTT", "WEBVTT - Part 2\nKind: captions")
    assert read("a.vtt", vtt("one")[:-1] + second).text == "one two"


def test_two_who_speak_at_once_are_not_mixed_word_by_word():
    overlapping = [Said(0, 3, NAMES[0], "Good bread needs time."), Said(1, 4, NAMES[1], "And some salt too.")]
    for name in ("assemblyai-utterances+.json", "deepgram-channels+.json", "amazon-channels+.json"):
        assert read(name, EXTRACTED[name](overlapping)).text == "Good bread needs time.\nAnd some salt too."
