import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import fhmm
from fhmm._search.cutting import PassageCutter
from tests.search.conftest import index_of, named


def found(index, query):
    return [hit.source for hit in index.search(query)]


def test_a_hit_is_the_segment_on_the_subject(inputs):
    document = fhmm.read(inputs / "04_crlf.txt")
    best = fhmm.PassageIndex().add([document]).search("telescopes")[0]
    assert best.start >= 770
    assert (best.source, best.text, best.start_time) == (document.source, document.text[best.start : best.end], None)


def test_given_segments_keep_their_offsets_and_times(inputs):
    captions = fhmm.read(inputs / "15_messy.srt")
    result = fhmm.segment(captions, n_segments=2)
    (hit,) = fhmm.PassageIndex().add([result]).search("beekeeper")
    assert (hit.start, hit.end, hit.start_time, hit.end_time) == (
        result[1].start,
        result[1].end,
        3630,
        result[1].end_time,
    )
    (whole,) = index_of([captions]).search("beekeeper")
    assert (whole.text, whole.start_time, whole.end_time) == (captions.text, result[0].start_time, result[1].end_time)
    assert index_of([result]).search("beekeeper") == [whole]


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "It returned error 404.", "404"),
        ("en", "Take vitamin C.", "c"),
        ("en", "The CAFE\u0301’s owner \ud800 😀", "café"),
        ("pt", "Os gatos dormem.", "gato"),
        ("zh", "农民采摘茶叶。", "茶叶"),
        ("zh", "农民采摘茶叶。", "茶"),
        ("zh", "我们喝绿茶。", "茶"),
    ],
)
def test_words_are_found_however_they_are_written(language, text, query):
    assert [hit.text for hit in index_of([text, "other words"], language=language).search(query)] == [text]


def test_adding_a_source_again_replaces_it():
    index = index_of(named(a="star", b="star flour"))
    assert found(index, "star") == ["a", "b"]
    index.add(named(a="oven"), whole=True)
    assert (index.sources, found(index, "star"), found(index, "oven")) == (("b", "a"), ["b"], ["a"])


def test_a_source_that_comes_twice_in_one_call_is_pointed_out():
    with pytest.warns(UserWarning, match="2 documents have the source 'a'"):
        assert found(index_of(named(a="star") + named(a="oven")), "oven") == ["a"]


def test_unnamed_texts_never_replace_each_other(tmp_path):
    index_of(["star", "", "oven"]).remove("#1").save(tmp_path / "index")
    assert fhmm.PassageIndex.open(tmp_path / "index").add(["loaf"]).sources == ("#2", "#3", "#4")


def test_failed_changes_leave_the_index_as_it_was():
    index = index_of(named(a="star"))
    with pytest.raises(TypeError, match="must be a str"):
        index.add([*named(a="oven"), None])
    with pytest.raises(KeyError, match="'b'"):
        index.remove("a", "b")
    assert (index.sources, found(index, "star")) == (("a",), ["a"])


@pytest.mark.parametrize("documents", ["notes/", fhmm.Document("star"), {"a": "star"}])
def test_one_text_or_a_mapping_is_refused(documents):
    with pytest.raises(TypeError, match=r"not one|its keys"):
        fhmm.PassageIndex().add(documents)


@pytest.mark.parametrize("query", ["", " \n", "?!"])
def test_an_empty_query_is_an_error(query):
    with pytest.raises(ValueError, match="query is empty"):
        index_of(["star"]).search(query)


@pytest.mark.parametrize(
    ("texts", "query", "reason"),
    [
        (["the star"], "of the", "only stop words"),
        (["the star"], "the Zorbs", 'No passage has "Zorbs"'),
        (["of the"], "star", 'No passage has "star"'),
        ([], "star", "no text"),
    ],
)
def test_a_query_that_cannot_match_says_why(texts, query, reason):
    with pytest.warns(UserWarning, match=reason):
        assert index_of(texts).search(query) == []


@pytest.mark.parametrize(
    "option", [{"n_hits": 0}, {"ranking": "tfidf"}, {"smoothing": 0}, {"smoothing": float("nan")}, {"topic_weight": 1}]
)
def test_a_wrong_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        index_of(["star"]).search("star", **option)


def test_models_that_cannot_read_the_passages_are_refused():
    def fitted(**options):
        return fhmm.GaP(1).fit(fhmm.Corpus.from_texts(["star flour"], **options))

    with pytest.raises(TypeError, match="not NMF"):
        index_of(["star"]).smooth(fhmm.NMF(1))
    for model, reason in [
        (fhmm.GaP(1).fit([[1, 2]]), "needs a vocabulary"),
        (fitted(tokenizer=str.split), "tokenizer"),
        (fitted(language="pt"), "language"),
    ]:
        with pytest.raises(ValueError, match=reason):
            index_of(["star"]).smooth(model)


def test_refitting_a_model_does_not_change_the_index(two_subjects):
    model = fhmm.ForgetfulHMM(2).fit(fhmm.Corpus.from_texts(two_subjects))
    expected = index_of(two_subjects).smooth(model).search("comet")
    index = index_of(two_subjects).smooth(model)
    model.fit(fhmm.Corpus.from_texts(["comet flour", "oven"]))
    assert index.search("comet") == expected


def test_threads_and_pickles_agree(two_subjects):
    expected = index_of(two_subjects).search("comet")
    index = fhmm.PassageIndex().add(two_subjects, whole=True, n_jobs=2)
    copy = pickle.loads(pickle.dumps(index))
    with ThreadPoolExecutor(4) as pool:
        assert [*pool.map(index.search, ["comet"] * 8), copy.search("comet")] == [expected] * 9


@pytest.mark.parametrize(
    ("size", "n_passages", "granularities"),
    [(0, 0, [3]), (20_000, 2, [3]), (80_000, 200, [3]), (80_000, 10, [3, 6]), (750_000, 500, [3, 6])],
)
def test_only_a_long_document_with_long_passages_is_cut_again_more_finely(size, n_passages, granularities):
    asked = []

    def cut(document, granularity):
        asked.append(granularity)
        return range(n_passages)

    PassageCutter(cut).segment(fhmm.Document("x" * size))
    assert asked == granularities
