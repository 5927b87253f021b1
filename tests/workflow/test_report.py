"""The report on a model's topics, its page, and the commands."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fhmm
from fhmm._cli.main import run
from tests.browser import probe_page
from tests.workflow.subjects import KINDS, WORDS, corpus, fitted, passage, texts, topic_of

HOSTILE = '"><script>document.title="ran"</script><img src=x>\ud800'
PROBE = """const seen = {
  title: document.title,
  foreign: document.querySelectorAll("article :is(script, img)").length,
  overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
  broken: [...document.links].filter(link => !document.getElementById(link.hash.slice(1))).length,
  headings: [...document.querySelectorAll("h3 bdi")].map(name => name.textContent),
  bars: [...document.querySelectorAll(".share i")].map(bar => bar.getBoundingClientRect().width),
  grid: [...document.querySelectorAll(".grid tbody td")].map(cell => Number(cell.textContent)),
  unfolded: [...document.querySelectorAll("details")].map(details => {
    const before = details.querySelector("blockquote").checkVisibility();
    details.querySelector("summary").click();
    return !before && details.querySelector("blockquote").checkVisibility();
  }),
};"""


def collection():
    """Oil is followed by wheat four times, and wheat by banks twice. Oil has half of the words."""
    plans = [["oil", "wheat"]] * 2 + [["oil", "wheat", "bank"]] * 2 + [["oil"]] * 2
    joined = ["".join(passage(name, 10 * at + seed) for seed, name in enumerate(plan)) for at, plan in enumerate(plans)]
    return pd.Series(joined, index=list("abcdef"))


@pytest.mark.parametrize("kind", [*KINDS, fhmm.Segmenter])
def test_it_finds_what_the_texts_were_made_of(kind):
    model = fhmm.Segmenter("topic", n_topics=3, random_state=1).fit(texts()) if kind is fhmm.Segmenter else fitted(kind)
    report = fhmm.topic_report(model, collection(), n_passages=1)
    order = [topic_of(model, subject) for subject in WORDS]
    assert (report.n_documents, report.n_passages) == (6, 12)
    assert_allclose(report.shares[order], [1 / 2, 1 / 3, 1 / 6], atol=0.03)
    assert_array_equal(report.transitions[np.ix_(order, order)], [[0, 4, 0], [0, 0, 2], [0, 0, 0]])
    for subject, topic in zip(WORDS, order, strict=True):
        (best,) = report.passages[topic]
        assert best.text == collection()[best.source][best.start : best.end]
        assert [name for name in WORDS if name in best.text] == [subject]


def test_a_full_passage_is_more_typical_than_a_telling_word_and_reprints_are_left_out():
    model = fitted(fhmm.GaP)
    report = fhmm.topic_report(model, ["Oil, oil, oil.", texts()[0], texts()[0], "", "Zebras."], n_passages=9)
    assert [found.document for found in report.passages[topic_of(model, "oil")]] == [1, 0]
    assert sum(map(len, report.passages)) == 2
    assert "No document has more than one passage" in report._repr_html_()


def test_a_vocabulary_of_one_word_has_no_coherence():
    report = fhmm.topic_report(fhmm.GaP(1).fit(fhmm.Corpus.from_texts(["Oil, oil."])), ["Oil."])
    assert np.isnan(report.coherence).all()
    assert "coherence –" in report.to_html()


def test_what_cannot_be_reported_on_is_named():
    for model, given, message in [
        (fitted(fhmm.GaP), corpus(), "holds no texts"),
        (fitted(fhmm.GaP), ["Zebras."], "no word that the model knows"),
        (fhmm.GaP(2).fit(corpus().counts()), texts(), "needs a vocabulary"),
    ]:
        with pytest.raises((ValueError, TypeError), match=message):
            fhmm.topic_report(model, given)


def test_the_page_in_a_browser(tmp_path):
    model = fitted(fhmm.GaP)
    model.name_topics({topic_of(model, "oil"): HOSTILE, topic_of(model, "wheat"): "W" * 300})
    documents = [fhmm.Document(f"{'<' * 400}{HOSTILE} {text}", source=HOSTILE) for text in collection()]
    seen = probe_page(fhmm.topic_report(model, documents).to_html(), PROBE, tmp_path)
    assert (seen["title"], seen["foreign"], seen["overflow"], seen["broken"]) == ("Topics", 0, 0, 0)
    assert seen["headings"][:2] == [HOSTILE[:-1] + "\\ud800", "W" * 300]
    assert_allclose(np.array(seen["bars"]) / seen["bars"][0], [1, 2 / 3, 1 / 3], atol=0.05)
    assert seen["grid"] == [0, 4, 0, 0, 0, 2, 0, 0, 0]
    assert set(seen["unfolded"]) == {True}


@pytest.mark.parametrize("kind", KINDS)
def test_the_commands_name_list_and_report_on_any_saved_model(kind, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    fitted(kind).save("model")
    collection().rename("text").rename_axis("id").to_csv("texts.csv")
    assert run(["topics", "model", "--name", "1=A = B", "--save", "named", "--relevance", "0", "-f", "json"]) == 0
    listed = json.loads(capsys.readouterr().out.splitlines()[1])
    assert listed == {"topic": 1, "name": "A = B", "words": fitted(kind).top_words(relevance=0)[1]}
    assert run(["report", "texts.csv", "--model", "named", "-o", "page.html"]) == 0
    fhmm.topic_report(kind.load("named"), fhmm.read_corpus("texts.csv")).to_html("expected.html")
    assert (tmp_path / "page.html").read_bytes() == (tmp_path / "expected.html").read_bytes()
    assert run(["report", "texts.csv", "--model", "named", "-o", "named"]) == 2
    assert run(["topics", "named", "--name", "0=Unsaved"]) == 2
    assert run(["topics", "named", "--name", "0=Lost", "--save", "texts.csv"]) == 2


def test_train_takes_extra_stop_words(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    collection().rename("text").to_csv("texts.csv", index=False)
    options = ["--method", "topic", "--topics", "3", "--extra-stop-words", "report, Oil"]
    assert run(["train", "texts.csv", "-o", "model", *options]) == 0
    assert len(fhmm.load("model").hmm.vocabulary_) == len(corpus().vocabulary) - 2
    (tmp_path / "words.txt").write_text("report\n")
    assert run(["train", "texts.csv", "-o", "other", "--extra-stop-words", "words.txt"]) == 2
