"""The training mix as arrays: each text's evidence, and what is known of its gaps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from fhmm._reading.prepare import read
from fhmm._reading.stretches import stretches
from fhmm._reading.word_cache import WordCache
from fhmm._segmenter.maxent import feature_names
from fhmm._segmenter.model import Model, as_foreign
from fhmm._text.analyzer import Analyzer
from fhmm.evidence import Evidence, Reading
from fhmm.evidence._compiled import gather
from fhmm.evidence._wording import N_PLACES, Wording
from training import words
from training.augmentation import Form, Labelled, random_form, written_as
from training.mix import MIX, Share
from training.shapes import Shapes
from training.sources import SPEECH

# The network sees neither headings, which the pipeline weighs by their level, nor pauses, which no corpus has.
UNSEEN = ("structure: heading", "structure: has headings", "structure: pause")
FOREIGN_SHARE = 0.1


@dataclass(frozen=True)
class Text:
    """What the network reads of one text, or of one stretch of a long one."""

    features: np.ndarray  # (n_gaps, n_features), the relative columns included
    wording: sparse.csr_array  # (n_gaps + 1, n_rows): what each unit takes from each row of the wording tables
    n_words: int


@dataclass(frozen=True)
class Case:
    """Such a text, with its labels."""

    text: Text
    levels: np.ndarray  # (n_gaps,) of the boundary at each gap, or 0
    breaks: np.ndarray  # (n_gaps,) whether a paragraph or a turn starts there
    share: Share  # of the mix, from which it was drawn
    shows_breaks: bool


class Inputs:
    """Gathers what the network reads."""

    def __init__(self, clues: Sequence[Evidence], wording: Wording) -> None:
        self.clues, self.wording = clues, wording
        every = feature_names(clues)
        self.columns = np.flatnonzero([name not in UNSEEN for name in every])
        self.names = [every[column] for column in self.columns]
        self.relative = np.flatnonzero(list(map(_is_relative, self.names)))

    def of(self, reading: Reading, dtype: type = np.float32) -> Text:
        features = with_relative(gather(self.clues, reading)[:, self.columns], self.relative)
        return Text(features.astype(dtype), wording_matrix(self.wording, reading), len(reading.forms))


def _is_relative(name: str) -> bool:
    """Whether a feature is a graded measure whose usual level differs from one text to the next."""
    return "|" in name or name.startswith(("cohesion: log-odds", "bigrams", "first-uses", "structure: length"))


def with_relative(features: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """Append some columns again, in standard deviations from their mean over this text."""
    relative = features[:, columns] - features[:, columns].mean(0)
    return np.concatenate([features, relative / np.sqrt(np.square(relative).mean(0) + 1e-3)], axis=1)


def wording_matrix(wording: Wording, reading: Reading) -> sparse.csr_array:
    """Return what each unit takes from each row of the stacked wording tables, as ``Wording.features`` sums them."""
    rows, lengths = wording.rows(reading)[reading.forms], np.diff(reading.edges)
    n_words, n_placed = len(wording.words), wording.placed.shape[1]
    units = np.repeat(np.arange(len(lengths)), lengths)
    places = np.arange(len(rows)) - reading.edges[units]
    is_common = (rows >= 0) & (rows < n_placed)
    n_paired = len(wording.pair_rows)
    can_pair = (rows >= 0) & (rows < n_paired)
    ends_pair = np.flatnonzero(can_pair & np.roll(can_pair, 1) & (places > 0))
    pairs = np.full(len(rows), -1)
    pairs[ends_pair] = wording.pair_rows[rows[ends_pair - 1], rows[ends_pair]]
    first_pair = n_words + N_PLACES * n_placed
    columns = np.column_stack(
        [
            rows,
            np.where(is_common & (places < N_PLACES - 1), n_words + places * n_placed + rows, -1),
            np.where(is_common & (places == lengths[units] - 1), n_words + (N_PLACES - 1) * n_placed + rows, -1),
            np.where(pairs >= 0, first_pair + pairs, -1),
        ]
    )
    values = np.ones(columns.shape, np.float32)
    values[:, 0], values[:, -1] = lengths[units] ** -0.5, np.sqrt(2 / (places + 3))
    known = columns >= 0
    firsts = np.append(0, known.sum(1).cumsum())[reading.edges]
    parts = values[known], columns[known].astype(np.int32), firsts.astype(np.int32)
    return sparse.csr_array(parts, shape=(len(lengths), first_pair + len(wording.pairs)))


def draw(model: Model, inputs: Inputs, rng: np.random.Generator) -> list[Case]:
    """Return the cases of the mix, each text in some random form."""
    shapes = Shapes("train", partial(words.neighbours, vocabulary=model.vocabulary, lexicon=model.lexicon), rng)
    # What English looks like to a model that does not know it: as with a stemmer and stop list, and as with neither.
    strangers = [model.word_cache("en")] * 2 + [WordCache(Analyzer(stem=False, stop_words=()))]

    def cases_of(share: Share) -> Iterator[Case]:
        for text in filter(None, (getattr(shapes, share.shape)(share.source) for _ in range(share.n_texts))):
            form, language = random_form(share.source in SPEECH, rng), text[0].language
            if share.shape == "log":
                form = form._replace(paragraphs=True, extra_breaks=0, sentences_given=not form.punctuation)
            elif language == "ja" and rng.random() < 0.6:
                form = Form(paragraphs=form.paragraphs)
            labelled = written_as(text, form, rng)
            if language == "en" and rng.random() < FOREIGN_SHARE:
                reading = as_foreign(read(labelled.document, strangers[rng.integers(len(strangers))], finely=True))
            else:
                cache, openings = model.word_cache(language), inputs.wording.sentence_openings
                reading = model.for_clues(read(labelled.document, cache, openings, finely=True))
            for part, levels, breaks in _labelled_stretches(reading, labelled):
                yield Case(inputs.of(part, np.float16), levels, breaks, share, form.paragraphs)

    return [case for share in MIX for case in cases_of(share)]


def _labelled_stretches(reading: Reading, labelled: Labelled) -> Iterator[tuple[Reading, np.ndarray, np.ndarray]]:
    if len(reading.gaps) == 0:
        return
    midpoints = (reading.offsets[:-1] + reading.offsets[1:]) / 2
    levels, breaks = np.zeros(len(reading.gaps), np.int8), np.zeros(len(reading.gaps), bool)
    levels[midpoints.searchsorted(list(labelled.levels))] = list(labelled.levels.values())
    breaks[midpoints.searchsorted(labelled.breaks[1:])] = True
    for part, _ in stretches(reading):
        if len(part.gaps) and len(part.content.terms):
            gaps = reading.offsets.searchsorted(part.offsets)
            yield part, levels[gaps], breaks[gaps]
