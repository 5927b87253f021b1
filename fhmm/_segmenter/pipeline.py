"""One text through a model: ``score`` its gaps, ``cut`` at some, and ``label`` the parts. Feeds share the steps."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fhmm._chunking.chunk_cuts import Request
from fhmm._chunking.chunks import limited_spans
from fhmm._decoding.decoder import decode, rescaled
from fhmm._decoding.durations import decode_with_duration, latest_starts
from fhmm._decoding.forbidden_gaps import forbidden_gaps, moved_up
from fhmm._decoding.headings import raised_at_headings
from fhmm._document import Document
from fhmm._engine.cluster_map import map_on_cluster
from fhmm._errors import Option, OptionError
from fhmm._labelling import speech
from fhmm._labelling.citation import cite
from fhmm._labelling.keywords import keywords
from fhmm._labelling.titler import retitled
from fhmm._labelling.titles import Titling, titles
from fhmm._reading.labels import before_labels
from fhmm._reading.prepare import cut_offsets
from fhmm._reading.reading import Reading
from fhmm._results import Section, Segment
from fhmm._segmentation import Outline, Segmentation
from fhmm._segmenter.model import Model
from fhmm._segmenter.options import Options
from fhmm._segmenter.sections import Tree, refinement, with_markup
from fhmm._text.dialogue import find_dialogue
from fhmm._text.plain_headings import with_plain_headings
from fhmm._word_models.text_topics import Exits

Offsets = NDArray[np.int64]
_FIXED_COST = 8000  # any text takes as long as this many characters more


@dataclass(frozen=True, eq=False)
class Detail:
    """Enough to work out the per-word results later. It reads the text again rather than keep every word."""

    model: Model
    document: Document
    language: str
    exits: Exits | None
    method: str

    def spans(self) -> Offsets:
        """Return every word's span, with those of times and speakers' names, which a reading leaves out."""
        unlabelled = Document._with_layout(self.document.text, replace(self.document._layout, labels=()))
        return self.model.read(unlabelled, self.language).spans

    def topics(self) -> NDArray[np.float32]:
        reading = self.model.read(self.document, self.language)
        mixtures = self.model.topics.word_mixtures(reading, self.exits)
        if not self.document._layout.labels:
            return mixtures
        if not len(mixtures):
            return np.full((len(self.spans()), mixtures.shape[1]), 1 / mixtures.shape[1], np.float32)
        # A label takes the mixture of the first word after it.
        return mixtures.take(reading.spans[:, 0].searchsorted(self.spans()[:, 0]), axis=0, mode="clip")

    def topic_runs(self, word_starts: Offsets) -> tuple[Offsets, NDArray[np.float32]]:
        """Return ``topics()`` in far less memory: the first word of each run between two exits, and its mixture."""
        if self.exits is None or not len(self.exits[0]):
            return np.arange(len(word_starts)), self.topics()
        reading, firsts = self.model.read(self.document, self.language), np.union1d(0, self.exits[0])
        with_labels = word_starts.searchsorted(reading.spans[firsts[1:] - 1, 0], "right")
        return np.append(0, with_labels), self.model.topics.span_mixtures(reading, self.exits, firsts)

    def segment_topics(self, starts: list[int]) -> NDArray[np.float32]:
        reading = self.model.read(self.document, self.language)
        return self.model.topics.span_mixtures(reading, self.exits, reading.spans[:, 0].searchsorted(starts))

    def top_words(self, topic: int) -> list[str]:
        return self.model.topics.labels[topic]

    def topic_names(self) -> tuple[str, ...]:
        return self.model.topics.hmm.topic_names_

    def sections(self, segments: Sequence[Segment]) -> Sequence[Section]:
        """Return an outline of two levels. In a text without headings, the first is these segments."""
        options = Options(method=self.method, language=self.language, rule="decoder", threshold=0.0)
        tree = _tree(self.model, score(self.model, self.document, options), options)
        if tree.layout.headings:
            tree.grow(2, None)
        else:
            tree.grow(2, [segment.end for segment in segments[:-1]], segments)
        return tree.sections()


class Scored(NamedTuple):
    """A document, and the probability of a boundary at each place where it may be cut."""

    document: Document
    reading: Reading
    gaps: Offsets  # the word after each place
    offsets: Offsets
    probabilities: NDArray[np.float64]
    near_misses: bool = False  # for the decoder. A model of format version 1 keeps the cuts that it gave

    def exits(self, cuts: Offsets) -> Exits:
        """The HMM forgets its topic at each cut, and at any other gap with that gap's boundary probability."""
        n_words = len(self.reading.forms)
        words = [word for word in self.reading.spans[:, 0].searchsorted(cuts).tolist() if 0 < word < n_words]
        gaps = np.concatenate([self.gaps, np.array(words, np.int64)])
        return gaps, np.concatenate([self.probabilities, [1.0] * len(words)])

    def confidences(self, cuts: Offsets) -> list[float]:
        """Return the probability at each cut. One that a size limit forced between two gaps has none."""
        offsets, probabilities = self.offsets, self.probabilities
        return [
            probabilities.item(gap) if gap < len(offsets) and offsets.item(gap) == offset else 0.0
            for gap, offset in zip(offsets.searchsorted(cuts).tolist(), cuts.tolist(), strict=True)
        ]


def run(model: Model, document: Document, options: Options) -> Segmentation:
    """Segment one document."""
    if options.rule == "paper":
        scored, cuts, topics = _by_the_papers_rule(model, *_read(model, document, options))
        segments, exits = label(model, scored, cuts, topics=topics), None
    else:
        scored = score(model, document, options)
        cuts, starts = cut(scored, options)
        exits = scored.exits(cuts)
        segments = label(model, scored, cuts, starts=starts, exits=exits)
    return Segmentation(
        text=document.text,
        source=document.source,
        unknown_share=model.lexicon.entries(scored.reading).unknown_share,
        gap_offsets=scored.offsets,
        gap_probabilities=scored.probabilities,
        _segments=retitled(segments, options.titler),
        _detail=Detail(model, scored.document, options.language, exits, options.method),
    )


def unlabelled(model: Model, document: Document, options: Options) -> list[tuple[int, int]]:
    """Return where each of ``run``'s segments starts and ends, without the time that labels take."""
    return _spans(document.text, *cut(score(model, document, options), options)) if document.text else []


def _spans(text: str, cuts: Offsets, starts: Offsets | None) -> list[tuple[int, int]]:
    ends = [*cuts.tolist(), len(text)]
    return list(zip([0, *ends[:-1]] if starts is None else starts.tolist(), ends, strict=True))


def cost(document: Document) -> int:
    """Return about how long ``run`` takes, in characters of text."""
    return len(document.text) + _FIXED_COST


def outline(model: Model, document: Document, options: Options, depth: int) -> Outline:
    """Return one document's sections, to this depth."""
    marked = with_markup(document)
    scored = score(model, marked if marked._layout.headings else document, options)
    tree = _tree(model, scored, options)
    follows_headings = tree.layout.headings and options.n_segments is None
    tree.grow(depth, None if follows_headings else cut(scored, options)[0].tolist())
    sections, new_headings = tree.sections(options.titler), tree.new_headings(marked._layout)
    return Outline(text=document.text, source=document.source, _sections=sections, _new_headings=new_headings)


def _tree(model: Model, scored: Scored, options: Options) -> Tree:
    def topic_cuts(known: list[int]) -> list[int]:
        """The decoder is told of the known cuts, so that it does not make one of them again at the next gap."""
        granularity = options.granularity * refinement(len(scored.reading.forms), len(known), scored.probabilities)
        finer = replace(options, n_segments=None, granularity=min(granularity, 1e3))
        again = scored if finer == options else score(model, scored.document, finer)
        probabilities = again.probabilities.clip(1e-9, 1 - 1e-9)
        probabilities = rescaled(probabilities, finer.granularity * probabilities.sum())
        probabilities[np.isin(again.offsets, known)] = 1
        return cut(again._replace(probabilities=probabilities), replace(finer, granularity=1.0))[0].tolist()

    def labelled(cuts: list[int], titling: Titling) -> Sequence[Segment]:
        return label(model, scored, np.array(cuts, np.int64), titling=titling)

    return Tree(scored.document.text, scored.document._layout, topic_cuts, labelled)


def score(model: Model, document: Document, options: Options, *, find_times: bool = True) -> Scored:
    """Score every gap, and keep those where a cut is allowed. Sentences that the caller gave all stay."""
    document, reading = _read(model, document, options, find_times)
    layout = document._layout
    seen, is_seen = model.part_to_score(reading, layout)
    scale = options.scale(len(seen.forms))
    probabilities = model.probabilities(seen, options.method, options.threshold, options.window, scale)
    is_default = options.method == "maxent" and not model.sees_headings
    if is_default:
        probabilities = raised_at_headings(probabilities, seen, layout)
    gaps, offsets, headings = reading.gaps[is_seen], seen.offsets, reading.headings[is_seen]
    if layout.sentence_starts is None and (forbidden := forbidden_gaps(seen, probabilities, headings)):
        allowed = np.ones(len(probabilities), bool)
        allowed[forbidden] = False
        probabilities = probabilities[allowed] if model.sees_headings else moved_up(probabilities, allowed)
        gaps, offsets = gaps[allowed], offsets[allowed]
    return Scored(document, reading, gaps, offsets, probabilities, is_default)


def cut(scored: Scored, options: Options) -> tuple[Offsets, Offsets | None]:
    """Return the offsets of the cuts and, under size limits, where each segment starts with its overlap."""
    document, count, granularity = scored.document, options.n_segments, options.granularity
    if options.min_duration is not None and not document._layout.cues and document.text.strip():
        advice = "Give captions, a timed transcript, or sentences with their times."
        raise OptionError(Option("min_duration"), f" needs times, and this text has none. {advice}")
    long_enough = None
    if options.min_duration and document._layout.cues:
        long_enough = partial(latest_starts, document, seconds=options.min_duration)
        latest = long_enough(np.concatenate([[0], scored.offsets, [len(document.text)]]))
        gaps = decode_with_duration(scored.probabilities, latest, count, granularity, scored.near_misses)
    else:
        gaps = decode(scored.probabilities, n_segments=count, granularity=granularity, near_misses=scored.near_misses)
    cuts = scored.offsets[gaps]
    if not options.is_limited:
        return cuts, None
    reading = scored.reading._with(gaps=scored.gaps, offsets=scored.offsets)
    edges = np.concatenate([[0], cuts, [len(reading.text)]])
    request = Request(scored.probabilities, scored.offsets, count, granularity, edges, long_enough, scored.near_misses)
    starts, ends = limited_spans(reading, scored.document._layout, request, options.limits)
    return ends[:-1], starts


def label(
    model: Model,
    scored: Scored,
    cuts: Offsets,
    *,
    starts: Offsets | None = None,
    exits: Exits | None = None,
    topics: Offsets | None = None,
    titling: Titling | None = None,
) -> tuple[Segment, ...]:
    """Return the segments between the cuts. Their topics and labels leave out any overlap that ``starts`` adds."""
    reading, text = scored.reading, scored.reading.text
    if not text:
        return ()
    own_starts = np.concatenate([[0], cuts])
    first_words = reading.spans[:, 0].searchsorted(own_starts)
    if topics is None:
        topics = model.topics.of_spans(reading, exits or scored.exits(cuts), first_words)
    spans = _spans(text, cuts, starts)
    labels = keywords(reading, first_words, model.lexicon.entries(reading).rarity)
    names = model.topics.hmm.topic_names_
    return tuple(
        Segment(
            start=start,
            end=end,
            text=text[start:end],
            topic=topic,
            title=title,
            topic_name=names[topic],
            keywords=words,
            confidence=confidence,
            **spoken,
            **cited,
        )
        for (start, end), topic, title, words, confidence, spoken, cited in zip(
            spans,
            topics.tolist(),
            titles(reading, scored.document._layout, own_starts, labels, titling),
            labels,
            [1.0, *scored.confidences(cuts)],
            speech.describe(scored.document, spans),
            cite(scored.document, spans),
            strict=True,
        )
    )


def _read(model: Model, document: Document, options: Options, find_times: bool = True) -> tuple[Document, Reading]:
    if dialogue := find_dialogue(document.text, document._layout, document.source, find_times):
        document = Document._with_layout(document.text, dialogue, document.source)
    layout = document._layout
    if not model.sees_headings and layout.sentence_starts is None:
        document = Document._with_layout(document.text, with_plain_headings(document.text, layout), document.source)
    return document, model.read(document, options.language)


def _by_the_papers_rule(model: Model, document: Document, reading: Reading) -> tuple[Scored, Offsets, Offsets]:
    """Cut wherever the likeliest topic changes: between any two words, or given sentences. Return the topics too."""
    if document._layout.sentence_starts is None:
        gaps = np.arange(1, max(1, len(reading.forms)))
        offsets = before_labels(cut_offsets(reading, gaps), document.text, model.unread_labels(document._layout))
        offsets[reading.gaps - 1] = reading.offsets
    else:
        gaps, offsets = reading.gaps, reading.offsets
    likeliest, changes = model.topics.likeliest(reading, gaps)
    changed = np.flatnonzero(likeliest[1:] != likeliest[:-1])
    return Scored(document, reading, gaps, offsets, changes), offsets[changed], likeliest[np.append(0, changed + 1)]


def run_on_cluster(
    model: Model, documents: Iterable[Document], options: Options, client: Any
) -> Iterator[Segmentation]:
    """Segment documents on a Dask cluster, in order. The model goes to each worker once, and never comes back."""
    results = map_on_cluster(_run_detached, (model, options), documents, client, size=lambda item: len(item.text))
    return (_with_model(result, model) for result in results)


def _run_detached(shared: tuple[Model, Options], document: Document) -> Segmentation:
    return _with_model(run(shared[0], document, shared[1]), None)


def _with_model(result: Segmentation, model: Any) -> Segmentation:
    return replace(result, _detail=replace(cast(Detail, result._detail), model=model))
