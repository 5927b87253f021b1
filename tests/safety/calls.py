"""One good call of each public entry point, for tests that spoil an argument."""

import inspect
from collections.abc import Callable
from copy import copy
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import fhmm
from fhmm import datasets, evidence, metrics
from fhmm._segmenter.options import Given

from .loaders import good_file, write_corpus, write_index, write_model
from .readers import SEEDS
from .samples import BOUNDARIES, PASSAGES, TEXT, TEXTS, corpus, fitted


class Call(NamedTuple):
    function: Callable
    arguments: dict
    # What to do with the result, where arguments are checked only on use.
    then: Callable = lambda result: result

    def names(self):
        parameters = inspect.signature(self.function).parameters.values()
        named = [parameter.name for parameter in parameters if parameter.kind is not parameter.VAR_KEYWORD]
        takes_options = any("Given" in str(parameter.annotation) for parameter in parameters)
        return named + list(Given.__annotations__ if takes_options else ())

    def run(self, **changes):
        return self.then(self.function(**self.arguments | changes))


def _file(name, content):
    Path(name).write_bytes(content)
    return name


def _unfitted(kind):
    return kind(2, max_iter=1, **{"init": "random"} if kind is fhmm.ForgetfulHMM else {})


def _method(make, name, **arguments):
    """A method of a new object each time, so that no call sees what another did."""

    def call(**given):
        return getattr(make(), name)(**given)

    call.__signature__ = inspect.signature(getattr(make(), name))
    return Call(call, arguments)


def _quick_fit(model):
    """A huge max_iter is no fault, but must not run its course."""
    return (model if repr(model.max_iter) == "1" else model.set_params(tol=0.1)).fit(corpus())


def _model_calls(kind):
    is_hmm, model = kind is fhmm.ForgetfulHMM, fitted(kind)
    data = {"corpus": corpus()} if is_hmm else {"X": corpus().counts()}
    settings = {name: _unfitted(kind).get_params()[name] for name in ("n_components", "max_iter")}
    yield "", Call(kind, settings | ({"init": "random"} if is_hmm else {}), _quick_fit)
    for name in ("fit", "fit_transform", "partial_fit"):
        if hasattr(kind, name):
            yield f".{name}", _method(partial(_unfitted, kind), name, **data)
    for name in ("transform", "perplexity", "predict", "predict_proba", "score", "forgetting_proba", "change_proba"):
        if hasattr(kind, name):
            yield f".{name}", Call(getattr(model, name), data)
    path = f"{kind.__name__}.fhmm"
    model.save(path)
    yield ".load", Call(kind.load, {"path": path})
    yield ".save", Call(model.save, {"path": "saved"})
    yield ".name_topics", _method(partial(copy, model), "name_topics", names={0: "Bread"})
    yield ".set_output", _method(partial(copy, model), "set_output")
    for name in ("get_params", "get_feature_names_out", "top_words"):
        if hasattr(kind, name):
            yield f".{name}", Call(getattr(model, name), {})


def _index():
    return fhmm.PassageIndex().add(PASSAGES, whole=True)


def good_calls():
    """Return the calls by their names under ``fhmm``. Their files are written to the working folder."""
    hmm, result = fitted(fhmm.ForgetfulHMM), fhmm.segment(TEXT)
    small = fhmm.Segmenter.from_hmm(hmm)
    lengths = {"reference": [3, 4], "hypothesis": [2, 5]}
    settings = {"method": "topic", "n_topics": 2, "init": "random"}
    chain = {"emission": np.full((2, 3), 1 / 3), "entry_prob": [0.5, 0.5], "exit_prob": [0.1, 0.2]}
    Path("reuters").mkdir(exist_ok=True)
    _file("reuters/reut2-000.sgm", SEEDS["reuters"][0])
    calls = {
        "segment": Call(fhmm.segment, {"text": TEXT}),
        "outline": Call(fhmm.outline, {"text": TEXT}),
        "segment_many": Call(fhmm.segment_many, {"texts": [TEXT]}),
        "load": Call(fhmm.load, {"path": _file("model", good_file(write_model))}),
        "read": Call(fhmm.read, {"path": _file("talk.vtt", SEEDS["vtt"][0])}),
        "read_corpus": Call(fhmm.read_corpus, {"sources": _file("rows.csv", SEEDS["csv"][0])}),
        "Document": Call(fhmm.Document, {"text": TEXT}, lambda new: fhmm.segment(new).render("json")),
        "Document.from_sentences": Call(fhmm.Document.from_sentences, {"sentences": PASSAGES}, fhmm.segment),
        "Vocabulary": Call(
            fhmm.Vocabulary, {"terms": ["dough"]}, lambda new: fhmm.Corpus.from_texts([TEXT], vocabulary=new)
        ),
        "Corpus.from_texts": Call(fhmm.Corpus.from_texts, {"texts": PASSAGES}),
        "Corpus.from_tokens": Call(fhmm.Corpus.from_tokens, {"documents": [["a", "b"], ["b"]]}),
        "Corpus.from_token_ids": Call(fhmm.Corpus.from_token_ids, {"ids": [0, 1]}),
        "Corpus.open": Call(fhmm.Corpus.open, {"path": _file("corpus", good_file(write_corpus))}),
        "ForgetfulHMM.from_parameters": Call(fhmm.ForgetfulHMM.from_parameters, chain),
        "ForgetfulHMM.sample": Call(hmm.sample, {"lengths": [1, 1]}),
        "Segmenter": Call(fhmm.Segmenter, settings, lambda new: new.fit(PASSAGES)),
        "Segmenter.fit": _method(partial(fhmm.Segmenter, **settings), "fit", texts=TEXTS, boundaries=BOUNDARIES),
        "Segmenter.from_hmm": Call(fhmm.Segmenter.from_hmm, {"hmm": hmm}),
        "Segmenter.get_params": Call(small.get_params, {}),
        "Segmenter.segment": Call(small.segment, {"text": TEXT, "method": "word-frequency"}),
        "Segmenter.outline": Call(small.outline, {"text": TEXT}),
        "Segmenter.segment_many": Call(small.segment_many, {"texts": [TEXT]}),
        "Segmenter.stream": Call(small.stream, {"pieces": [TEXT]}),
        "Segmenter.save": Call(small.save, {"path": "saved"}),
        "Segmenter.top_words": Call(small.top_words, {}),
        "Outline.render": Call(fhmm.outline(TEXT).render, {}),
        "Segmenter.name_topics": _method(partial(copy, small), "name_topics", names={0: "Bread"}),
        "topic_report": Call(fhmm.topic_report, {"model": hmm, "texts": [TEXT]}, fhmm.TopicReport.to_html),
        "TopicReport.to_html": Call(fhmm.topic_report(hmm, [TEXT]).to_html, {}),
        "metrics.coherence": Call(metrics.coherence, {"top_words": hmm.top_words(3), "corpus": corpus()}),
        "Segmentation.render": Call(result.render, {}),
        "PassageIndex": Call(fhmm.PassageIndex, {}, lambda new: new.add(PASSAGES).search("dough")),
        "PassageIndex.add": _method(_index, "add", documents=[TEXT]),
        "PassageIndex.open": Call(fhmm.PassageIndex.open, {"path": _file("index", good_file(write_index))}),
        "PassageIndex.save": Call(_index().save, {"path": "saved"}),
        "PassageIndex.search": Call(_index().smooth(hmm).search, {"query": "dough"}),
        "PassageIndex.smooth": _method(_index, "smooth", model=hmm),
        "datasets.read_gold": Call(datasets.read_gold, {"path": _file("gold.md", SEEDS["gold-markdown"][0])}),
        "datasets.read_reuters": Call(datasets.read_reuters, {"folder": "reuters"}),
        "evidence.Cues": Call(evidence.Cues, {"phrases": ["next item"]}),
    }
    for measure in (metrics.pk, metrics.window_diff, metrics.boundary_similarity, metrics.precision_recall_f1):
        calls[f"metrics.{measure.__name__}"] = Call(measure, lengths)
    calls["metrics.near_f1"] = Call(metrics.near_f1, lengths | {"units": ["A sentence."] * sum(lengths["reference"])})
    for kind in (fhmm.GaP, fhmm.NMF, fhmm.ForgetfulHMM):
        calls |= {f"{kind.__name__}{name}": call for name, call in _model_calls(kind)}
    return calls
