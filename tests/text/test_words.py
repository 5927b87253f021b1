import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from fhmm import LimitError
from fhmm._kernels import scanner
from fhmm._text import limits
from fhmm._text.layout import Layout
from fhmm._text.scan import scan, scan_together

# The scanner's twin: the same definition of a spaced word, written with Unicode properties.
LETTER = r"(?:\p{L}[\p{M}\xad\u200d]*)"
PART = r"[\p{L}\p{Nd}\p{M}\xad\u200d]"
INITIALS = "|".join(
    rf"(?<=(?<![\p{{L}}\p{{Nd}}][\p{{M}}\xad\u200d]*){LETTER}{{{before}}})\.(?={LETTER}{{1,{after}}}+(?!{PART}))"
    for before, after in [(1, 2), (2, 1)]
)
WORD = regex.compile(rf"[\p{{L}}\p{{Nd}}](?:{PART}|['’](?=\p{{L}})|(?<=\d)[.,](?=\d)|{INITIALS})*")
SPACED = "aabBzéÿЖक17  ..,'’-_\n\u0301\u093f\xad\u200d😀\ud800\0"
EVERYTHING = SPACED + '茶葉のカกี。!?")“»\r\t:…\u2029\ufeff'


def words_of(text, **options):
    words = scan(text, **options)
    return [words.spellings[form] for form in words.forms]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cafe\u0301 naïve", "cafe\u0301 naïve"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("hi😀there 👩‍👩‍👧 ❤️ end", "hi there end"),
        ("don't, don’t 'quoted' dogs' rock'n'roll", "don't don’t quoted dogs rock'n'roll"),
        ("4.5 1,000.25 3. 4,a", "4.5 1,000.25 3 4 a"),
        ("U.S. e.g., Ph.D. end.Next example.com", "U.S e.g Ph.D end Next example com"),
        ("well-known _emphasis_ a/b", "well known emphasis a b"),
        ("\ufeffGood lone\ud800surrogate", "Good lone surrogate"),
        ("می\u200cخواهم hy\xadphen", "می\u200cخواهم hy\xadphen"),
        ("𐐀𐐨 한국어 문장", "𐐀𐐨 한국어 문장"),
    ],
)
def test_words_and_their_offsets(text, expected):
    assert words_of(text) == [text[start:end] for start, end in scan(text).spans] == expected.split()


def test_unspaced_scripts_give_bigrams_whose_spans_tile_the_run():
    text = "喝绿茶叶，水iPhone手机"
    assert words_of(text) == ["喝绿", "绿茶", "茶叶", "水", "iPhone", "手机"]
    assert [text[start:end] for start, end in scan(text).spans] == ["喝", "绿", "茶叶", "水", "iPhone", "手机"]


def test_a_bigram_keeps_marks_with_their_letters():
    assert words_of("ที่นี่ดี") == ["ที่นี่", "นี่ดี"]
    decomposed = words_of(unicodedata.normalize("NFD", "がぎぐ"))
    assert [unicodedata.normalize("NFC", word) for word in decomposed] == ["がぎ", "ぎぐ"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SPACED), max_size=40).map("".join))
def test_spans_equal_the_twin(text):
    assert scan(text).spans.tolist() == [list(match.span()) for match in WORD.finditer(text)]


def random_text(seed, alphabet, n_pieces):
    random = np.random.default_rng(seed)
    picks = random.integers(len(alphabet), size=(300, 16))
    pieces = ["".join(alphabet[pick] for pick in row[: random.integers(1, 17)]) for row in picks]
    pieces += ["abcdefghijkl", "abcdefghijklm", "abcdefghijkln", "Жук", "Дук", "ÿук", "x" * 3000]
    return " ".join(pieces[pick] for pick in random.integers(len(pieces), size=n_pieces))


@pytest.mark.parametrize("alphabet", [SPACED, EVERYTHING, "abcdefgh.,'1é", "a "])
def test_the_fast_path_for_long_texts_equals_the_path_for_short_ones(alphabet):
    pieces = [random_text(seed % 3, alphabet, 300) for seed in range(30)]
    assert max(map(len, pieces)) < 30_000 < sum(map(len, pieces))
    whole = scan(" ".join(pieces))
    shifts = np.cumsum([0] + [len(piece) + 1 for piece in pieces])
    assert np.array_equal(
        whole.spans, np.concatenate([scan(p).spans + s for p, s in zip(pieces, shifts, strict=False)])
    )
    assert [whole.spellings[form] for form in whole.forms] == [word for piece in pieces for word in words_of(piece)]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(EVERYTHING), max_size=60).map("".join) | st.text(), st.sampled_from([None, str.split]))
def test_any_text_gives_consistent_arrays(text, tokenizer):
    words = scan(text, tokenizer=tokenizer)
    edges = [0, *words.spans.ravel(), len(text)]
    assert edges == sorted(edges)
    assert (words.spans[:, 0] < words.spans[:, 1]).all()
    assert list(dict.fromkeys(words.forms.tolist())) == list(range(len(set(words.spellings))))
    assert np.array_equal(words.sentence_words, np.flatnonzero(words.gap_kinds))
    assert words.gap_kinds[:1].tolist() in ([], [2])
    assert words.gap_kinds.max(initial=0) <= 2
    for word, start in zip(words.sentence_words, words.sentence_starts, strict=True):
        assert edges[2 * word] <= start <= edges[2 * word + 1]


@given(st.lists(st.lists(st.sampled_from(EVERYTHING), max_size=40).map("".join), min_size=1, max_size=6))
def test_texts_scanned_together_do_not_affect_each_other(texts):
    lexicon = scanner.Spellings()
    forms, offsets, gap_kinds = scan_together(texts, lexicon, "en")
    spellings = lexicon.chosen(np.arange(len(lexicon)))
    for text, start, end in zip(texts, offsets, offsets[1:], strict=False):
        assert [spellings[form] for form in forms[start:end]] == words_of(text)
        assert np.array_equal(gap_kinds[start:end], scan(text).gap_kinds)


def test_many_distinct_words_keep_their_numbers():
    words = [f"w{number}" for number in range(300_000)]
    found = scan(" ".join(words * 2))
    assert found.spellings == words
    assert np.array_equal(found.forms, np.tile(np.arange(len(words)), 2))


def test_a_tokenizer_may_give_strings_or_spans():
    text = "The C++ code, the end. Next one"
    expected = ["The", "C++", "code,", "the", "end.", "Next", "one"]
    assert words_of(text, tokenizer=str.split) == expected
    assert words_of(text, tokenizer=lambda text: [m.span() for m in regex.finditer(r"\S+", text)]) == expected
    lowered = scan(text, tokenizer=lambda text: regex.findall(r"[\w+]+|\S", text.lower()))
    assert lowered.spans[:, 0].tolist() == [0, 4, 8, 14, 18, 23, 28]
    assert lowered.sentence_starts.tolist() == [0, 23]


def test_sentences_end_where_a_tokenizer_keeps_the_dot_on_the_word():
    text = 'Dr. Quill left. "Did he?" She asked.'
    assert (
        scan(text, tokenizer=str.split).sentence_starts.tolist() == scan(text).sentence_starts.tolist() == [0, 16, 26]
    )


@pytest.mark.parametrize(
    ("tokens", "message"),
    [
        (["absent"], "not in the text"),
        ([(4, 7), (0, 3)], "in order"),
        ([(0, 99)], "in order"),
        ([7], "pairs"),
        ("a", "pairs"),
    ],
)
def test_a_bad_tokenizer_is_named(tokens, message):
    with pytest.raises((ValueError, TypeError), match=message):
        scan("one two", tokenizer=lambda text: tokens)


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="a word of 1,000,001"):
        scan("start " + "x" * 1_000_001)
    monkeypatch.setattr(limits, "MAX_DOCUMENT_CHARACTERS", 10)
    with pytest.raises(LimitError, match="11 characters"):
        scan("a b c d e f", Layout())


@given(st.lists(st.none() | st.text("abж", max_size=3) | st.sampled_from(["x" * 256, "x" * 300]), max_size=100))
def test_spellings_are_numbered_in_order_of_first_use(words):
    numbers, table, merged = {}, scanner.Spellings(), scanner.Spellings()
    expected = [-1 if word is None else numbers.setdefault(word[:256], len(numbers)) for word in words]
    forms = np.empty(len(words), np.int32)
    table.add(words, forms)
    assert forms.tolist() == expected
    merged.add(["other"], np.empty(1, np.int32))
    merged.merge(table, forms)
    assert merged.chosen(forms[: len(table)].astype(np.intp)) == list(numbers)
