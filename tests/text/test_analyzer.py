import pickle
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from fhmm._text.analyzer import Analyzer, fold
from fhmm._text.languages import NAMES, stemmer_name
from fhmm._text.scan import scan
from fhmm._text.stop_words import stop_words_of


def terms_of(text, **options):
    words = scan(text)
    terms = Analyzer(**options).analyse(words.spellings)[1]
    return [terms[form] for form in words.forms if terms[form] is not None]


PIECES = ["the", "Dog", "RUNS", "a", "x" * 31, "Q" * 32, "'s", *"’4._éЖﬁ\ud800[@`"]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join)), st.sampled_from([None, ["dog", "4"]]))
def test_the_kernel_sorts_words_as_the_rules_do(spellings, stop_words):
    def term(word):
        listed = stop_words or stop_words_of("en")
        bare = re.sub("(?<=.)'s$", "", word)
        is_form = stop_words is None and re.fullmatch(r"[\d\W_]*|[a-zéж]", bare)
        return None if word in listed or bare in listed or is_form or not 0 < len(bare) <= 64 else bare

    folded = [fold(spelling, "en") for spelling in spellings]
    assert Analyzer(stem=False, stop_words=stop_words).analyse(spellings) == (folded, list(map(term, folded)))


def test_function_words_go_and_topic_words_stay():
    text = "Um, yeah, we don’t think it's the bank's interest; okay, I do n't ca n't 4.5 x computers in the U.S. system"
    assert terms_of(text) == ["think", "bank", "interest", "comput", "u.", "system"]


@pytest.mark.parametrize(("word", "language"), [("Café", "fr"), ("한국어", "ko"), ("Việt", "vi"), ("İzmir", "tr")])
def test_composed_and_decomposed_words_fold_alike(word, language):
    folded, terms = Analyzer(language).analyse([unicodedata.normalize(form, word) for form in ("NFC", "NFD")])
    assert folded[0] == folded[1]
    assert terms[0] == terms[1] is not None


def test_folding():
    assert Analyzer().analyse(["ﬁne", "ＡＢＣ", "hy\xadphen", "O’Neil"])[0] == ["fine", "abc", "hyphen", "o'neil"]
    assert Analyzer("tr").analyse(["ISPARTA", "İzmir"])[0] == ["ısparta", "izmir"]


def test_elided_articles_are_dropped():
    assert terms_of("L’eau d'été qu'il boit", language="fr", stem=False) == ["eau", "boit"]


def test_hiragana_bigrams_are_stop_words():
    assert terms_of("これは寺院です", language="ja") == ["は寺", "寺院", "院で"]


def test_every_stemmer_has_a_code():
    assert {stemmer_name(code) for code in NAMES} - {None} == {n for n in Stemmer.algorithms() if "porter" not in n}


@pytest.mark.parametrize("language", ["pt", "PT", "pt-BR", "pt_PT", "Portuguese"])
def test_names_of_a_language(language):
    assert terms_of("as cidades da cidade", language=language) == ["cidad", "cidad"]


@pytest.mark.parametrize("language", ["ja", "zh-Hans", "Thai"])
def test_languages_without_a_stemmer(language):
    assert terms_of("running", language=language) == ["running"]


@pytest.mark.parametrize("language", ["xx", "Klingon", "", None, 3])
def test_nonsense_language(language):
    with pytest.raises(ValueError, match="language must be"):
        Analyzer(language)


def test_stop_lists_are_written_as_they_are_looked_up():
    assert [word for code in NAMES for word in stop_words_of(code) if fold(word, code) != word] == []


def test_own_stop_words_replace_the_default():
    assert terms_of("The 3 Cats sat", stop_words=["CATS"]) == ["the", "3", "sat"]
    for wrong in ("english", True, 3, [1]):
        with pytest.raises(TypeError, match="stop_words"):
            Analyzer(stop_words=wrong)


def test_overlong_words_and_surrogates():
    assert Analyzer().analyse(["q" * 64, "q" * 65, "cat\ud800", "cats"])[1] == ["q" * 64, None, "cat\ud800", "cat"]


def test_lemmas():
    pytest.importorskip("simplemma")
    assert terms_of("The mice were studying cities", lemmas=True) == ["mouse", "study", "city"]
    with pytest.raises(ValueError, match="no lemmas"):
        Analyzer("th", lemmas=True)


def test_pickles_and_states_are_equal():
    analyzer = Analyzer("de", stem=False, stop_words=["Haus"])
    assert pickle.loads(pickle.dumps(analyzer)) == Analyzer._from_state(analyzer._state()) == analyzer != Analyzer("de")


def test_threads_share_an_analyzer():
    analyzer = Analyzer()
    lists = [[f"Word{number}ings" for number in range(start, start + 50)] for start in range(0, 4000, 20)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(analyzer.analyse, lists)) == list(map(analyzer.analyse, lists))
