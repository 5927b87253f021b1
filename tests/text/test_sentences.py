import gzip
import json
import textwrap
from itertools import islice, pairwise

import pytest

from fhmm import Document
from fhmm._text.layout import Layout, Turn
from fhmm._text.scan import scan


def read(inputs, number):
    return next(inputs.glob(f"{number}_*")).read_bytes().decode()


def marked(text, layout=None, language="en"):
    """The text with | before each sentence and ¶ before each paragraph, but the first."""
    words = scan(text, layout or Layout(), language=language)
    for word, start in zip(words.sentence_words[:0:-1], words.sentence_starts[:0:-1], strict=True):
        text = text[:start] + " |¶"[words.gap_kinds[word]] + text[start:]
    return text


def unmarked(text):
    return text.replace("|", "").replace("¶", "")


@pytest.mark.parametrize(
    "expected",
    [
        "One ends. |Two asks? |Three shouts! |Four",
        "The U.S. Army and the U.S. economy grew. |It left the U.S. |The end came.",
        "Mr. J. A. Smith met Dr. Who at No. 5. |He said no. |Then he left.",
        "Acme Inc. Chairman Lee, of Acme Inc., left Acme Inc. |She was tired.",
        "Pears, figs, etc. are sold, as are nuts, etc. |Prices vary.",
        'He said, "Stop. |Go home. |Now." |"Why?" she asked. |(Nobody knew.) |Fine',
        'He said, "this never closes. |One more. |And another.',
        "Well... maybe so... |Then again… |No.",
        "It hit the wall . |I have seen it . |so has he ( twice . ) |`` Yes , '' he said . '' |Mr . Lee left",
        "all lower case. |see? |it splits. |even at it. |but not e.g. here",
        "Yahoo! is a firm. |It weighs 3 kgs. or so. |iPhones sell.",
        "I like it. |what about you? |fine",
        "See example.com or file.txt, version 2.5. |Use .NET or a?b.",
        "1. First item. |2. Second item.",
        "A line is wrapped\nhere, and at\nLondon. |Then it ends.\n|The next line goes on\nfor a while.",
        "No dot\n\n¶blank line\n \t\n¶spaces on it\r\n\r\n¶CRLF\r\r¶CR\u2029¶separator",
        "One line\r\nwraps\r\r\ntwice",
        "First one wraps\nhere in the U.S.\n    ¶Second is short.\n    ¶Third wraps\nagain.\n\t¶Fourth.",
        "    All of this is\n    indented alike.\n    |So it is one\n    paragraph.",
        "- An item that hangs\n  over two lines.\n  |It goes on.",
        "The end.\n\n* * *\n\n¶“A start.”",
        "他说：“走吧。”|我们走了！|“好吗？”|好?|好",
        "「行こう。」と言った。|次の文。",
        "यह एक वाक्य है। |दूसरा वाक्य।",
        "هل هذا سؤال؟ |نعم. |انتهى",
        "ฉันชอบดื่มชาเขียวทุกเช้าก่อนออกไปทำงานที่สำนักงาน |วันนี้ อากาศดี",
    ],
)
def test_sentences_and_paragraphs(expected):
    assert marked(unmarked(expected)) == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", "Am 3. Oktober kam z.B. Hr. Maier. |Er blieb bis 1990. |»Gut.« |Dann ging er."),
        ("fr", "« Il pleut. » |M. Dupont sort ! |Pourquoi ? |Rien."),
        ("pt", "A Sra. Lima chegou. |Ela viu o Sr. Costa."),
        ("es", "Llegó la Dra. Ruiz. |¿Quién es? |¡Nadie!"),
        ("ru", "Он жил на ул. Ленина. |А. С. Пушкин писал."),
    ],
)
def test_other_languages(language, expected):
    assert marked(unmarked(expected), language=language) == expected


def test_abbreviations_sample(inputs):
    starts = [0, 91, 202, 280, 366, 444, 519, 595, 678, 753, 831, 915, 991, 1082, 1155, 1226, 1302, 1373]
    assert Document(read(inputs, 19)).sentence_starts.tolist() == starts


def test_chinese_sample(inputs):
    starts = Document(read(inputs, 17)).sentence_starts
    assert (len(starts), starts[10]) == (20, 225)


def test_crlf_sample(inputs):
    assert Document(read(inputs, "01")).paragraph_starts[3] == 770
    assert Document(read(inputs, "04")).paragraph_starts[3] == 776
    assert scan(read(inputs, "04")).gap_kinds.tolist() == scan(read(inputs, "01")).gap_kinds.tolist()


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("sample", ["01", "02", "12", "19"])
def test_wrapping_and_line_ends_move_nothing(inputs, sample, ending):
    text = read(inputs, sample)
    expected = scan(text).gap_kinds.tolist()
    for width in range(20, 200, 3):
        paragraphs = [textwrap.fill(paragraph, width) for paragraph in text.split("\n\n")]
        assert scan("\n\n".join(paragraphs).replace("\n", ending)).gap_kinds.tolist() == expected, width


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_one_paragraph_a_line(inputs, ending):
    text = read(inputs, "01")
    assert scan(text.replace("\n\n", ending)).gap_kinds.tolist() == scan(text).gap_kinds.tolist()


def test_one_sentence_a_line_has_no_paragraphs():
    sentences = ["It goes on" + " and on" * count + "." for count in (3, 30, 5, 12)]
    document = Document("\n".join(sentences))
    assert (len(document.sentence_starts), len(document.paragraph_starts)) == (4, 1)


def test_headings_blocks_and_turns_start_sentences():
    text = "Intro\n# Head\nbody runs\n```\ncode\n```\nafter it so yes"
    heading, block = (text.index("#"), text.index("\nbody")), (text.index("```"), text.index("\nafter"))
    layout = Layout(headings=(heading,), blocks=(block,), turns=(Turn(0, "a"), Turn(text.index("so"), "b")))
    assert marked(text, layout) == "Intro\n¶# Head\n¶body runs\n¶```\ncode\n```\n¶after it |so yes"


def test_given_starts_replace_found_ones():
    text = "One. Two\n\nthree four"
    assert marked(text, Layout(sentence_starts=(0, 16))) == "One. Two\n\nthree |four"
    assert marked(text, Layout(paragraph_starts=(0, 16))) == "One. |Two\n\n|three ¶four"
    assert marked(text, Layout(sentence_starts=(0, 12, 20))) == "One. Two\n\nthree |four"


@pytest.mark.parametrize("sample", ["01", "02", "17", "21"])
def test_samples_agree_with_sentencex(inputs, sample):
    sentencex = pytest.importorskip("sentencex")
    text = read(inputs, sample)
    starts = [*scan(text).sentence_starts, len(text)]
    expected = [sentence.strip() for sentence in sentencex.segment("zh" if sample == "17" else "en", text)]
    assert [text[a:b].strip() for a, b in pairwise(starts)] == list(filter(None, expected))


def test_encyclopedia_agrees_with_sentencex(data):
    sentencex = pytest.importorskip("sentencex")
    n_shared = n_either = 0
    with gzip.open(data / "segmentation" / "wikischools.dev.jsonl.gz", "rt", encoding="utf-8") as file:
        for line in islice(file, 25):
            for segment in json.loads(line)["segments"]:
                text = " ".join(segment["sentences"])
                theirs = {found["start_index"] for found in sentencex.get_sentence_boundaries("en", text)} - {0}
                ours = set(scan(text).sentence_starts.tolist()) - {0}
                n_shared, n_either = n_shared + len(ours & theirs), n_either + len(ours | theirs)
    assert n_shared > 0.95 * n_either > 1000
