"""Cut a collection into passages, and see what a topic model makes of them."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._arrays import Doubles
from fhmm._checks import whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._document import Document, check_many
from fhmm._engine.limits import check_table_size
from fhmm._hmm.model import ForgetfulHMM
from fhmm._parallel import map_in_order
from fhmm._progress import report
from fhmm._report.result import TopicReport, TypicalPassage
from fhmm._segmenter import pipeline
from fhmm._segmenter.gold import as_documents
from fhmm._segmenter.segmenter import Segmenter
from fhmm._topic_model import TopicModel
from fhmm._word_models.text_topics import BACKGROUND_WEIGHT, PASSAGE_LENGTH
from fhmm.metrics import coherence
from fhmm.metrics._catch_all import catch_all_scores

_PASSAGES_AT_ONCE = 4000
_WORDS_FOR_COHERENCE = 10


class _Passages(NamedTuple):
    """What the model says of each passage."""

    main_topics: NDArray[np.intp]  # -1 if it has no word that the model knows
    main_shares: Doubles
    typicality: Doubles
    words_on_topics: NDArray[np.float32]  # (n_passages, n_topics)


def topic_report(
    model: TopicModel | Segmenter,
    texts: Iterable[str | Document],
    *,
    n_words: int = 10,
    relevance: float = 0.6,
    n_passages: int = 3,
    n_jobs: int | None = None,
) -> TopicReport:
    """Find each topic's share of some texts, its most typical passages, and the topics that follow it.

    ``topic_report(model, texts).to_html("topics.html")`` writes it all as one page.

    Parameters
    ----------
    model : GaP, NMF, ForgetfulHMM or Segmenter
        A fitted model that has a vocabulary. Its own topics cut the texts into passages.
    texts : iterable of str or Document
        The training texts or any others. They are held in memory.
    n_words, relevance
        As for the models' ``top_words``.
    n_passages : int
        The most passages to keep for each topic.
    n_jobs : int, optional
        The threads that cut the texts.
    """
    if not isinstance(model, TopicModel | Segmenter):
        raise TypeError(f"model must be a GaP, an NMF, a ForgetfulHMM or a Segmenter, not {type(model).__name__}.")
    if isinstance(texts, Corpus):
        raise TypeError("A Corpus holds no texts, so it has no passages to show. Pass the texts that it was made from.")
    check_many("texts", texts)
    n_passages = whole_number("n_passages", n_passages, minimum=0)
    topic_model = model.hmm if isinstance(model, Segmenter) else model
    top_words = topic_model.top_words(n_words, relevance=relevance)
    check_table_size(len(top_words), len(top_words))
    segmenter = model if isinstance(model, Segmenter) else _segmenter_for(model)
    documents = list(as_documents(texts))
    spans = list(_passage_spans(segmenter, documents, n_jobs))
    vocabulary = topic_model.vocabulary_
    corpus = Corpus.from_texts(
        (documents[number].text[start:end] for number, start, end in spans), vocabulary=vocabulary
    )
    if corpus.ids.max(initial=-1) < 0:
        raise ValueError("There is nothing to report on: the texts have no word that the model knows.")
    passages = _assess(topic_model, corpus)
    words_on_topics = passages.words_on_topics.sum(axis=0, dtype=float)
    scores = np.full(len(top_words), np.nan)
    if len(corpus.vocabulary) > 1:
        scored_words = topic_model.top_words(_WORDS_FOR_COHERENCE, relevance=relevance)
        scores = coherence(scored_words, Corpus.from_texts(documents, vocabulary=vocabulary))
    return TopicReport(
        n_documents=len(documents),
        n_passages=len(spans),
        names=topic_model.topic_names_,
        top_words=top_words,
        shares=words_on_topics / words_on_topics.sum(),
        coherence=scores,
        catch_all=catch_all_scores(passages.words_on_topics),
        passages=[
            list(islice(_most_typical(topic, passages, spans, documents), min(n_passages, len(spans))))
            for topic in range(len(top_words))
        ],
        transitions=_transitions(passages.main_topics, np.array(spans)[:, 0], len(top_words)),
    )


def _segmenter_for(model: TopicModel) -> Segmenter:
    """Return a segmenter with the model's topics, and the passage length and background that suit segmenting."""
    topics, shares, background = model._word_distributions()
    if model.vocabulary_ is None:
        raise ValueError(
            "To read text the model needs a vocabulary. Fit it on a Corpus, or give it the words of its columns: "
            "model.vocabulary_ = fhmm.Vocabulary(words)."
        )
    exits = np.full(len(shares), 1 / PASSAGE_LENGTH)
    hmm = ForgetfulHMM.from_parameters(
        topics, shares, exits, model.vocabulary_, background_weight=BACKGROUND_WEIGHT, background=background
    )
    return Segmenter.from_hmm(hmm)


def _passage_spans(
    segmenter: Segmenter, documents: list[Document], n_jobs: int | None
) -> Iterator[tuple[int, int, int]]:
    """Yield each passage's document, start and end. Titles and keywords would take longer than the cuts."""
    options = segmenter._options({"rule": "decoder"})
    model = segmenter._ready(options)

    def edges(document: Document) -> list[int]:
        return [0, *pipeline.cut(pipeline.score(model, document, options), options)[0].tolist(), len(document.text)]

    for number, found in enumerate(map_in_order(edges, documents, n_jobs)):
        yield from ((number, start, end) for start, end in pairwise(found) if start < end)
        report("Finding passages", number + 1, len(documents))


def _assess(model: TopicModel, corpus: Corpus) -> _Passages:
    """Find each passage's main topic, and how typical of it the passage is.

    A passage is typical of its main topic in proportion to that topic's share of it, and to the overlap of their word
    distributions (Bhattacharyya's coefficient). The share alone would pick any short passage with one telling word.
    """
    root_topics = np.sqrt(model._word_distributions().topics.T, order="C")
    parts = []
    for first in range(0, len(corpus), _PASSAGES_AT_ONCE):
        batch = corpus[first : first + _PASSAGES_AT_ONCE]
        counts, amounts = batch.counts(), model._topic_amounts(batch).astype(float)
        lengths, totals = np.asarray(counts.sum(axis=1)).ravel(), amounts.sum(axis=1)
        mixtures = amounts / np.where(totals > 0, totals, 1)[:, None]
        words_on_topics = (lengths[:, None] * mixtures).astype(np.float32)
        main_topics, main_shares = mixtures.argmax(axis=1), mixtures.max(axis=1)
        overlaps = (counts.sqrt() @ root_topics)[np.arange(len(batch)), main_topics] / np.sqrt(np.maximum(lengths, 1))
        parts.append(
            (np.where(lengths * totals > 0, main_topics, -1), main_shares, main_shares * overlaps, words_on_topics)
        )
    return _Passages(*map(np.concatenate, zip(*parts, strict=True)))


def _most_typical(
    topic: int, passages: _Passages, spans: list[tuple[int, int, int]], documents: list[Document]
) -> Iterator[TypicalPassage]:
    """Yield a topic's passages, best first, without reprints, which share most of their words with a better one."""
    own = np.flatnonzero(passages.main_topics == topic)
    shown: list[set[str]] = []
    for index in own[np.argsort(-passages.typicality[own], kind="stable")]:
        number, start, end = spans[index]
        text, source = documents[number].text[start:end], documents[number].source
        words = set(text.split())
        if not any(len(words & other) > 0.7 * len(words | other) for other in shown[-20:]):
            shown.append(words)
            share = float(passages.main_shares[index])
            yield TypicalPassage(document=number, source=source, start=start, end=end, text=text, share=share)


def _transitions(main_topics: NDArray[np.intp], documents: NDArray[np.intp], n_topics: int) -> NDArray[np.int64]:
    topics, documents = main_topics[main_topics >= 0], documents[main_topics >= 0]
    within = documents[1:] == documents[:-1]
    counts = np.zeros((n_topics, n_topics), np.int64)
    np.add.at(counts, (topics[:-1][within], topics[1:][within]), 1)
    return counts
