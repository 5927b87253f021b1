import csv
import io
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from evaluation.title_scores import title_f1
from fhmm._labelling import title_model
from fhmm._labelling.headings import heading_text
from fhmm._text.layout import Layout

ROOT = Path(__file__).parents[2]
BEES = "The queen bee lays every egg. A queen bee lives for years. Workers feed the queen bee on royal jelly."
STARS = "Now let's talk about black holes. A black hole bends light. Nothing leaves black holes once it falls in."


def titles_of(*passages, speakers=None, **options):
    document = fhmm.Document.from_sentences(passages, speakers=speakers)
    return [segment.title for segment in fhmm.segment(document, n_segments=len(passages), method="cohesion", **options)]


def test_the_readme_shows_the_demo_talks_real_chapters():
    chapters = fhmm.segment(fhmm.read(ROOT / "examples" / "sourdough.vtt")).render("chapters")
    assert f"--format chapters\n{chapters}```" in (ROOT / "README.md").read_text(encoding="utf-8")


def test_a_title_is_a_noun_phrase_of_its_segment():
    bees, stars = titles_of(BEES, STARS)
    assert "queen bee" in bees.lower()
    assert stars.startswith("Black holes")


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("The equation looks hard. The equation looks long. This equation looks odd.", "looks"),
        (
            "Um, the ov- the oven, uh, the ov-oven stuff. Yeah, the ov- oven, um, gets hot.",
            r"\b(ov|um|uh|stuff|yeah)\b",
        ),
        ("Thanks, Peter. Peter, do you like tea? Peter drinks tea. Peter, Peter, Peter. Peter knows.", "peter"),
        ("Hi, I'm Priya Zorn. Priya Zorn is here. Priya Zorn likes tea. Ask Priya Zorn.", "priya|zorn"),
        ("Hello, and this is Tomasz. Tomasz is here. Tomasz likes tea. Ask Tomasz.", "tomasz"),
        ("The ummm, the ummm, the uhhh tea. Ahhh. The ummm. An ummm.", "umm|uhh|ahh"),
        ("Zed Quux: Tea is hot. Ana: Yes. Zed Quux: Tea is green. Zed Quux: Tea is cheap.", "zed|quux"),
        ("See https://zorp.example/zorp and www.zorp.com for tea. [zorp] The tea at www.zorp.com is green.", "zorp"),
    ],
)
def test_what_is_no_subject_is_no_title(text, unwanted):
    (title,) = titles_of(text)
    assert re.search("equation|oven|tea", title.lower())
    assert not re.search(unwanted, title.lower())


def test_a_named_speaker_is_no_title():
    passages = ["Zorblat is here. Zorblat says so. Ask Zorblat about Zorblat.", STARS]
    assert "Zorblat" in titles_of(*passages)[0]
    assert "Zorblat" not in titles_of(*passages, speakers=["Ana", "Zorblat"])[0]


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_the_texts_letter_case_does_not_reach_the_title(change):
    text = "We study northern France today. In northern France it rains. They all left northern France."
    assert titles_of(change(text)) == titles_of(text) == ["Northern France"]


def test_only_greetings_and_thanks_are_called_so():
    hello, thanks = "Hello and welcome to the show. Thanks for having me.", "Thank you all for listening. Goodbye."
    first, _, last = titles_of(hello, BEES, thanks)
    assert (first, last) == ("Introduction", "Closing remarks")
    assert not {"Introduction", "Closing remarks"} & set(titles_of(f"Hello. {BEES}", hello, f"{STARS} Thanks."))


@given(
    st.lists(st.sampled_from([BEES, STARS, "Bees.", "It is so.", "Part 2.", "茶叶。茶叶。"]), min_size=1, max_size=30)
)
def test_no_two_titles_are_the_same(passages):
    titles = titles_of(*passages)
    assert all(titles)
    assert len({title.lower() for title in titles}) == len(passages)


def test_a_feeds_titles_differ_too():
    segments = list(fhmm.Segmenter("cohesion").stream([f"{BEES} " * 20], delay=600, max_size=220))
    assert len({segment.title for segment in segments}) == len(segments) > 5
    assert "queen bee" in segments[0].title.lower()


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("## The *real* `__init__` of [fhmm](http://a.example) ##", "The real __init__ of fhmm"),
        ("Fish &amp; chips {#fish}", "Fish & chips"),
        ("Two\r\nlines\r\n=====", "Two lines"),
        ("~~~~~~\n:mod:`os` and snake_case_names\n~~~~~~", "os and snake_case_names"),
        ("# C# \\*stars\\* ![badge](b.svg)", "C# *stars*"),
    ],
)
def test_a_heading_loses_its_markup(heading, expected):
    assert heading_text(heading, Layout(), 0, len(heading)) == expected


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("## Life in *a* hive", "Life in a hive"),
        ("Life in a hive", "Life in a hive"),
        ("Dear Ana,", None),
        ("**Life in a hive**", "Life in a hive"),
        ("Chapter One\n\nThe hive", "Chapter One: The hive"),
        ("#", None),
    ],
)
def test_a_segment_takes_the_heading_that_opens_it(opening, expected, line_end):
    text = f"{opening}\n\n{BEES}".replace("\n", line_end)
    for document in (text, fhmm.read(io.BytesIO(text.encode()), format="markdown")):
        (segment,) = fhmm.segment(document, n_segments=1)
        assert segment.title == expected if expected else "queen bee" in segment.title.lower()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("de", "Heute geht es um die Bienen. Die Bienen sammeln fleißig. Wir mögen die Bienen sehr.", "Bienen"),
        ("es", "La política de seguridad es corta. Lee la política de seguridad.", "Política de seguridad"),
        (None, "La política de seguridad es corta y es para todos. Lee la política de seguridad.", "Política de"),
    ],
)
def test_other_languages_get_phrases(language, text, expected):
    assert titles_of(text, language=language)[0].startswith(expected)


@pytest.mark.parametrize("is_named", [False, True])
@pytest.mark.parametrize(
    ("name", "language", "wanted", "unwanted"),
    [
        ("japanese.txt", "ja", {"ヘッド", "ベクトル"}, {"各ヘ", "値ベ"}),
        ("function_words.txt", "ar", {"النحل", "العسل"}, {"في", "من", "على"}),
        ("thai_cut.txt", "th", {"ผึ้ง", "น้ำหวาน"}, {"จาก", "แล้ว"}),
    ],
)
def test_keywords_are_whole_content_words(inputs, name, language, wanted, unwanted, is_named):
    document = fhmm.read(inputs / "reported" / name)
    (segment,) = fhmm.segment(document, n_segments=1, language=language if is_named else None)
    assert wanted <= set(segment.keywords)
    assert not unwanted & {*segment.keywords, *re.split("[、, ]", segment.title)}


def test_a_bold_line_is_a_title_among_marked_headings():
    result = fhmm.segment(f"# Notes\n\n{BEES}\n\n**Deep space**\n\n{STARS}", n_segments=2)
    assert [segment.title for segment in result] == ["Notes", "Deep space"]


def test_initials_keep_their_last_stop():
    assert titles_of("We flew to the U.S. in May. It is big, the U.S. is. I like the U.S. a lot.")[0].endswith("U.S.")


@pytest.mark.parametrize(
    ("language", "text", "wanted", "unwanted"),
    [
        ("de", "Danke, Wolfgang. Der Wolfgang hat Bienen. Frag den Wolfgang. Nur der Wolfgang.", "Bienen", "Wolfgang"),
        ("de", "Die Leute haben zum Beispiel Bienen. Viele Leute, zum Beispiel. Die Leute.", "Bienen", "Leute|Beisp"),
        ("el", "Το μέλι είναι γλυκό. Το μέλι είναι καλό. Είναι εδώ και είναι εκεί.", "Μέλι", "ίναι"),
        (None, "这些蜜蜂为什么跳舞？蜜蜂怎么找花？为什么？这些蜜蜂吃什么？", "蜜蜂", "什|么|些"),
        (None, "Die Gilde und die Gilden sind da. Wir sind in der Gilde, nicht in den Gilden. " * 3, "Gilde", "und"),
        ("ro", "Miere și ceai și miere și pâine și lapte și miere.", "Miere", r"\b[Șș]i\b"),
        (None, "오픈소스 라이선스를 고르세요. 오픈소스 좋아요. 오픈소스 시작하려고 하시나요?", "오픈소스", " .* "),
        (
            None,
            "オープンソースプロジェクトを始めます。",
            "オープンソースプロジェクト",
            "ンソ$",
        ),
    ],
)
def test_titles_in_other_languages_are_whole_words_about_the_subject(language, text, wanted, unwanted):
    (title,) = titles_of(text, language=language)
    assert wanted in title
    assert not re.search(unwanted, title)


def test_a_model_of_the_release_gives_titles():
    model = ROOT / "tests" / "segmenter" / "version-1.fhmm"
    (segment,) = fhmm.load(model).segment(STARS, n_segments=1, method="cohesion")
    assert segment.title.startswith("Black holes")


def test_a_titler_gets_the_segments_and_its_text_is_escaped():
    def titler(segments):
        assert [segment.text.strip() for segment in segments] == [BEES, STARS]
        return (f"=<script>\x1b\n{segment.title}" for segment in segments)

    result = fhmm.segment(fhmm.Document.from_sentences([BEES, STARS]), n_segments=2, titler=titler)
    assert result[1].title.startswith("=<script>\x1b\nBlack holes")
    assert "=<script>\\x1b Black holes" in result.render()
    assert "<script>" not in result.to_html()
    assert list(csv.DictReader(io.StringIO(result.render("csv"))))[1]["title"].startswith("'=<script>\\x1b")


@pytest.mark.parametrize(
    ("titler", "error"),
    [
        ("Bees", TypeError),
        (lambda _: "B", TypeError),
        (lambda _: [None], TypeError),
        (lambda _: ["a", "b"], ValueError),
    ],
)
def test_a_wrong_titler_is_named(titler, error):
    with pytest.raises(error, match="titler"):
        fhmm.segment(BEES, n_segments=1, titler=titler)


def test_title_f1_compares_stems_without_stop_words():
    assert title_f1("The black holes and a map", "2. Mapping a Black Hole's edge") == pytest.approx(2 * 3 / (3 + 4))
    assert title_f1("Anything", "1. The other") is None


def test_the_title_model_is_small():
    assert title_model.BUNDLED_PATH.stat().st_size < 2_000_000


def test_japanese_function_words_stay_out_of_titles_when_no_language_is_given():
    assert titles_of("以上の結果です。以上がすべてです。速度は以上のとおりです。") == ["結果、速度"]


def test_a_number_in_another_script_is_a_number():
    assert titles_of("The Handbook ٣٤٥ comes") == titles_of("The Handbook 345 comes") == ["The Handbook"]


def test_a_possessive_ending_that_a_tokenizer_splits_off_is_no_keyword():
    corpus = fhmm.Corpus.from_texts(["cat dog bird. fish cow"] * 3, tokenizer=str.split)
    segmenter = fhmm.Segmenter.from_hmm(fhmm.ForgetfulHMM(2, init="random", max_iter=0).fit(corpus))
    assert segmenter.segment("John 's dog is here .")[0].keywords == ("john", "dog")
    assert segmenter.segment("It 's so .")[0].title == "Part 1"
