import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fhmm
from fhmm import _archive
from fhmm._search import contents
from tests.search.conftest import BREAD, SKY, index_of, named

documents = st.builds(
    fhmm.Document,
    st.lists(st.sampled_from([*SKY, "the", "é"]), max_size=5).map(" ".join),
    source=st.sampled_from("abcd"),
)


def edited(path, edit):
    with _archive.opened(path, contents.KIND, contents.VERSION) as state:
        pass
    edit(state)
    _archive.save(path, contents.KIND, contents.VERSION, state)
    return path


@given(steps=st.lists(documents, max_size=7))
def test_adding_in_steps_gives_the_same_file_as_adding_at_once(tmp_path_factory, steps):
    stepwise, at_once = (tmp_path_factory.getbasetemp() / name for name in ("stepwise", "at-once"))
    index, last = fhmm.PassageIndex(), {}
    for document in steps:
        len(index.add([document], whole=True))
        last.pop(document.source, None)
        last[document.source] = document
    index.save(stepwise)
    index_of(last.values()).save(at_once)
    assert stepwise.read_bytes() == at_once.read_bytes()
    assert fhmm.PassageIndex.open(stepwise).sources == tuple(last)


@pytest.mark.parametrize("model", [fhmm.GaP(2), fhmm.GaP(2, prior=False), fhmm.ForgetfulHMM(2)], ids=repr)
def test_a_smoothed_index_is_saved_opened_and_added_to(tmp_path, two_subjects, model):
    model.fit(fhmm.Corpus.from_texts(two_subjects))
    stale = fhmm.Document("comet comet", source=two_subjects[-1].source)
    index_of([stale, *named(gone="comet"), *two_subjects[:3]]).smooth(model).save(tmp_path / "index")
    hits = fhmm.PassageIndex.open(tmp_path / "index").add(two_subjects[3:], whole=True).remove("gone").search("comet")
    expected = index_of(two_subjects).smooth(model).search("comet")
    assert {hit.source: hit.score for hit in hits} == pytest.approx({hit.source: hit.score for hit in expected})


@pytest.mark.parametrize("kind", ["gap", "hmm"])
def test_files_of_format_1_still_open_without_the_bundled_model(kind, monkeypatch):
    monkeypatch.setattr("fhmm._segmenter.storage.bundled", None)
    index = fhmm.PassageIndex.open(Path(__file__).with_name(f"format-1-{kind}.fhmm"))
    (hit,) = index.search("ovens", topic_weight=0)
    assert (hit.source, hit.start, hit.end, hit.start_time, hit.end_time) == ("talk.srt", 24, 46, 60, 64)
    assert hit.text == "Flour dough oven loaf."
    assert (hit.title, hit.headings, hit.line, hit.page, hit.table_header) == ("", (), None, None, None)
    assert hit.score == pytest.approx(math.log((1 + 300 / 16) / (4 + 300)))
    index.add(named(new="dough loaf flour dough"), whole=True)
    assert {hit.source for hit in index.search("oven")} == {"talk.srt", "bread", "new"}


def test_a_file_of_format_2_still_opens():
    index = fhmm.PassageIndex.open(Path(__file__).with_name("format-2.fhmm"))
    (hit,) = index.search("rye")
    assert (hit.source, hit.headings, hit.line) == ("prices.md", ("Bakery", "Prices"), 8)
    assert hit.table_header == "| Loaf | Pence |\n|---|---|"
    with pytest.warns(UserWarning, match="No passage has"):
        assert not index.search("draft")


def test_words_are_counted_again_if_another_release_stemmed_them(tmp_path):
    index_of(named(a="ovens")).save(tmp_path / "index")

    def older(state):
        state["counted_by"], state["postings"]["terms"] = "fhmm 0.0.1", ["ov"]

    assert [hit.source for hit in fhmm.PassageIndex.open(edited(tmp_path / "index", older)).search("ovens")] == ["a"]


DAMAGE = {
    "language": lambda _: 5,
    "passages.origins.source": lambda sources: sources[1:],
    "passages.document_edges": lambda edges: edges[::-1],
    "passages.starts": lambda starts: starts - 1,
    "passages.times": lambda times: times * np.nan,
    "passages.text_edges": lambda edges: edges * 2,
    "passages.utf8": lambda utf8: utf8 | 0x80,
    "passages.citations": lambda citations: citations[::-1],
    "passages.citation_edges": lambda edges: edges[1:],
    "postings.terms": lambda terms: terms[::-1],
    "postings.term_edges": lambda edges: edges[:-1],
    "postings.passages": lambda passages: passages + 1,
    "postings.passages.": lambda passages: passages * 0,
    "postings.counts": lambda counts: -counts,
    "topics.mixtures": lambda mixtures: -mixtures,
    "topics.mixtures.": lambda mixtures: mixtures[:, :1],
    "topics.models.0.gap.components": lambda components: components * 2,
    "topics.models.1.gap.scale": lambda scale: scale * 0,
    "topics.vocabulary": lambda _: None,
    "topics.models": lambda _: [],
}


@pytest.mark.parametrize("place", DAMAGE)
def test_impossible_contents_are_refused(tmp_path, place):
    index_of([" ".join(SKY), " ".join(BREAD + SKY)]).smooth(fhmm.GaP(2, max_iter=2), n_fits=2).save(tmp_path / "index")

    def damage(state):
        *parents, name = place.rstrip(".").split(".")
        for parent in parents:
            state = state[int(parent) if parent.isdigit() else parent]
        state[name] = DAMAGE[place](state[name])

    with pytest.raises(fhmm.FormatError, match="damaged"):
        fhmm.PassageIndex.open(edited(tmp_path / "index", damage)).search("star")


def test_truncated_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "index"
    index_of(["star"]).save(path)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(fhmm.FormatError, match="truncated"):
        fhmm.PassageIndex.open(path)
    _archive.save(path, contents.KIND, contents.VERSION + 1, {})
    with pytest.raises(fhmm.FormatError, match="newer"):
        fhmm.PassageIndex.open(path)
