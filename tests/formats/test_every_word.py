"""The rule for every reader: each word is in the text once and in order, or a message says what was left out."""

import csv
import io
import json
import re
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fhmm
from tests.formats.helpers import named, read
from tests.formats.writers import EXTRACTED, STAMPED, speech

# Many of these resemble the syntax of some format.
WORDS = st.sampled_from(
    ["bees", "hive,", "Queen.", "naïve", "1984", "7", "9:30", "-->", "a<b", "R&D", '"so', '5"', "text", "x;y", "пчела"]
)
SENTENCES = st.lists(st.lists(WORDS, max_size=6), min_size=2, max_size=6).map(
    lambda sentences: [" ".join([f"Then{n}", *words]) for n, words in enumerate(sentences)]
)


def texts_unless_told(name, content, function):
    """Return the texts, or None if there was an error or a warning."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            texts = [document.text for document in function(named(name, content))]
        except fhmm.FormatError:
            return None
    return None if caught else texts


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXTRACTED)
@settings(max_examples=5)
@given(SENTENCES)
def test_a_sound_transcript_gives_each_word_once(name, sentences):
    assert read(name, EXTRACTED[name](speech(sentences))).text.split() == " ".join(sentences).split()


@settings(max_examples=30)
@given(st.sampled_from(sorted(STAMPED)), SENTENCES)
def test_a_plain_transcript_stays_the_file(name, sentences):
    content = STAMPED[name](speech(sentences))
    assert read(name, content).text == content


@settings(max_examples=100)
@given(st.sampled_from(["plain.srt", "unnumbered.srt", "cramped.srt", "teams+.vtt"]), SENTENCES, st.data())
def test_a_slip_in_a_cue_loses_no_word_in_silence(name, sentences, data):
    rows = EXTRACTED[name](speech(sentences)).splitlines(keepends=True)
    index = data.draw(st.sampled_from([index for index, row in enumerate(rows) if "Then" not in row]))
    row = rows[index]
    slips = ["", f"\n{row}", f"{row}\n", f" {row}", row.replace("-->", "->"), row.replace(":", "", 1), row[:9] + "\n"]
    rows[index] = data.draw(st.sampled_from(slips))
    if texts := texts_unless_told(name, "".join(rows), lambda file: [fhmm.read(file)]):
        found = iter(texts[0].split())
        assert all(word in found for word in " ".join(sentences).split())
        assert texts[0].count("Then") == len(sentences)


@settings(max_examples=100)
@given(SENTENCES, st.sampled_from(["start", "end", "text"]), st.sampled_from([None, "soon", [], -1, 1e30]), st.data())
def test_an_odd_value_in_json_loses_no_word_in_silence(sentences, key, value, data):
    segments = [{"start": line.start, "end": line.end, "text": line.text} for line in speech(sentences)]
    data.draw(st.sampled_from(segments))[key] = value
    if texts := texts_unless_told("a.json", json.dumps({"segments": segments}), fhmm.read_corpus):
        assert sorted(texts[0].split()) == sorted(" ".join(str(segment["text"] or "") for segment in segments).split())


@settings(max_examples=100)
@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=3).map(" ".join), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["", "Reviews of May\n", "Exported\n\n"]),
    st.booleans(),
)
def test_rows_never_merge_or_vanish_in_silence(texts, separator, title, is_quoted):
    rows = [("id", "kind", "text"), *((str(number), "text", text) for number, text in enumerate(texts))]
    csv.writer(file := io.StringIO(), delimiter=separator).writerows(rows)
    content = title + (file.getvalue() if is_quoted else "".join(separator.join(row) + "\n" for row in rows))
    found = texts_unless_told("a.csv", content, fhmm.read_corpus)
    if is_quoted:
        assert found == texts
    elif found is not None:
        assert [re.findall(r"\w+", text) for text in found] == [re.findall(r"\w+", text) for text in texts]
    assert texts_unless_told("a.csv", content.replace("text", "message", 1), fhmm.read_corpus) is None


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.vtt", "WEBVTT\n\nGood bread needs time.\n"),
        ("a.vtt", "WEBVTT\nGood bread needs time.\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i></i>\n"),
        ("a.json", '{"segments": [], "summary": "Good bread."}'),
        ("a.json", '{"segments": [{"start": 0, "end": 1, "speech_text": "Good bread."}]}'),
        ("a.json", '{"status": "error", "audio_url": "a.mp3", "text": null, "words": null}'),
        ("a.csv", "id,text\n"),
    ],
)
def test_a_file_with_content_is_never_empty_in_silence(name, content):
    assert texts_unless_told(name, content, lambda file: [fhmm.read(file)]) is None
