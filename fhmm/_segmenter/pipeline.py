"""One text through a model: words, probabilities, cuts, and labelled segments."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from fhmm._chunking.chunks import limited_spans
from fhmm._decoding.decoder import decode
from fhmm._decoding.forbidden_gaps import awkward_gaps
from fhmm._document import Document
from fhmm._engine.cluster_map import map_on_cluster
from fhmm._labelling import speech
from fhmm._labelling.keywords import keywords
from fhmm._reading.prepare import cut_offsets
from fhmm._reading.reading import Reading
from fhmm._segmentation import Segment, Segmentation
from fhmm._segmenter.model import Model
from fhmm._segmenter.options import Options
from fhmm._text.dialogue import find_dialogue
from fhmm._text.scan import PLAIN
from fhmm.evidence._topics import Exits

Offsets = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Detail:
    """Enough to work out the per-word results later. It reads the text again rather than keep every word."""

    model: Model
    document: Document
    language: str
    exits: Exits | None

    def spans(self) -> Offsets:
        return self.model.read(self.document, self.language).spans

    def topics(self) -> NDArray[np.float32]:
        return self.model.topics.word_mixtures(self.model.read(self.document, self.language), self.exits)

    def top_words(self, topic: int) -> list[str]:
        return self.model.topics.labels[topic]


class _Cutting(NamedTuple):
    """What either rule makes of a text."""

    gap_offsets: Offsets
    probabilities: NDArray[np.float64]
    starts: Offsets  # of the segments, with any overlap
    cuts: Offsets
    first_words: Offsets  # of the segments, without it
    topics: Offsets
    exits: Exits | None


def run(model: Model, document: Document, options: Options) -> Segmentation:
    """Segment one document."""
    if document._layout == PLAIN and (dialogue := find_dialogue(document.text)):
        document = Document._with_layout(document.text, dialogue, document.source)
    reading, text = model.read(document, options.language), document.text
    if options.rule == "paper":
        found = _by_the_papers_rule(model, reading, document)
    else:
        found = _by_the_decoder(model, reading, document, options)
    spans = list(zip(found.starts.tolist(), [*found.cuts.tolist(), len(text)], strict=False))
    segments = tuple(
        Segment(
            start=start, end=end, text=text[start:end], topic=topic, keywords=words, confidence=confidence, **spoken
        )
        for (start, end), topic, words, confidence, spoken in zip(
            spans,
            found.topics.tolist(),
            keywords(reading, found.first_words, model.lexicon.entries(reading).rarity),
            [1.0, *_confidences(found.gap_offsets, found.probabilities, found.cuts)],
            speech.describe(document, spans),
            strict=False,
        )
    )
    return Segmentation(
        text=text,
        source=document.source,
        unknown_share=model.lexicon.unknown_share(reading),
        gap_offsets=found.gap_offsets,
        gap_probabilities=found.probabilities,
        _segments=segments,
        _detail=Detail(model, document, options.language, found.exits),
    )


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


def _by_the_decoder(model: Model, reading: Reading, document: Document, options: Options) -> _Cutting:
    probabilities = model.probabilities(reading, options.method, options.threshold)
    cuttable, probabilities = _without_awkward_gaps(reading, probabilities, document)
    if options.is_limited:
        starts, ends = limited_spans(
            cuttable,
            probabilities,
            n_segments=options.n_segments,
            granularity=options.granularity,
            max_size=options.max_size,
            min_size=options.min_size,
            overlap=options.overlap,
            length=options.length,
            layout=document._layout,
        )
        cuts = ends[:-1]
        _, first_words = _own_starts(reading, cuts)
    else:
        cuts = cuttable.offsets[decode(probabilities, n_segments=options.n_segments, granularity=options.granularity)]
        starts, first_words = _own_starts(reading, cuts)
    exits = _exits(cuttable.gaps, probabilities, first_words, len(reading.forms))
    topics = model.topics.of_spans(reading, exits, first_words) if reading.text else cuts
    return _Cutting(cuttable.offsets, probabilities, starts, cuts, first_words, topics, exits)


def _without_awkward_gaps(
    reading: Reading, probabilities: NDArray[np.float64], document: Document
) -> tuple[Reading, NDArray[np.float64]]:
    """Keep the gaps worth offering to the decoder. Sentences that the caller gave all stay."""
    if document._layout.sentence_starts is not None or not (awkward := awkward_gaps(reading, probabilities)):
        return reading, probabilities
    keep = np.ones(len(probabilities), bool)
    keep[awkward] = False
    by_gap = {name: getattr(reading, name)[keep] for name in ("gaps", "offsets", "headings", "pauses")}
    return replace(reading, speakers=reading.speakers[np.append(True, keep)], **by_gap), probabilities[keep]


def _by_the_papers_rule(model: Model, reading: Reading, document: Document) -> _Cutting:
    """Cut wherever the likeliest topic changes: between any two words, or between given sentences."""
    if document._layout.sentence_starts is None:
        gaps = np.arange(1, max(1, len(reading.forms)))
        offsets = cut_offsets(reading, gaps)
        offsets[reading.gaps - 1] = reading.offsets
    else:
        gaps, offsets = reading.gaps, reading.offsets
    likeliest, changes = model.topics.likeliest(reading, gaps)
    changed = np.flatnonzero(likeliest[1:] != likeliest[:-1])
    cuts, topics = offsets[changed], likeliest[np.append(0, changed + 1)]
    starts, first_words = _own_starts(reading, cuts)
    return _Cutting(offsets, changes, starts, cuts, first_words, topics, None)


def _own_starts(reading: Reading, cuts: Offsets) -> tuple[Offsets, Offsets]:
    """Return each segment's first character and first word, before any overlap. An empty text has no segment."""
    starts = np.concatenate([[0], cuts]) if reading.text else cuts
    return starts, reading.spans[:, 0].searchsorted(starts)


def _confidences(offsets: Offsets, probabilities: NDArray[np.float64], cuts: Offsets) -> list[float]:
    """A cut that a size limit forced between two gaps has none."""
    if len(offsets) == 0:
        return [0.0] * len(cuts)
    at_gap = offsets.searchsorted(cuts)
    return (probabilities.take(at_gap, mode="clip") * (offsets.take(at_gap, mode="clip") == cuts)).tolist()


def _exits(gaps: Offsets, probabilities: NDArray[np.float64], first_words: Offsets, n_words: int) -> Exits:
    """The HMM forgets its topic at each cut, and at any other gap with that gap's boundary probability."""
    cuts = first_words[(first_words > 0) & (first_words < n_words)]
    return np.concatenate([gaps, cuts]), np.concatenate([probabilities, np.ones(len(cuts))])
