"""Put the bundled model together."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy import sparse

import fhmm
from fhmm._reading.prepare import read
from fhmm._reading.reading import Example
from fhmm._reading.word_cache import WordCache
from fhmm._segmenter import gold, word_statistics
from fhmm._segmenter.clues import shared_clues
from fhmm._segmenter.maxent import MaxEnt, Network, feature_names, gather
from fhmm._segmenter.model import Model, as_foreign
from fhmm._text.analyzer import Analyzer
from fhmm._word_models.tagger import Tagger
from fhmm.evidence import Cues, Evidence, Reading
from fhmm.evidence._bigrams import Bigrams
from fhmm.evidence._entities import Entities
from fhmm.evidence._first_uses import FirstUses
from fhmm.evidence._pronouns import Pronouns
from fhmm.evidence._structure import Structure
from fhmm.evidence._style import Style
from fhmm.evidence._synonyms import Synonyms
from fhmm.evidence._topics import BACKGROUND_WEIGHT, PASSAGE_LENGTH, Topics
from fhmm.evidence._word_frequency import DEFAULT_WINDOW
from fhmm.evidence._wording import N_PLACES, Wording
from training import network, words
from training.augmentation import disguise
from training.shapes import Shapes
from training.sources import JAPANESE

N_TOPICS = 128
N_WORDING_WORDS, N_PLACED_WORDS = 5000, 1000
# No corpus here has times, so this weight is set, not learned: a three-second pause about triples the odds.
PAUSE_WEIGHT = 0.8

# The training mix: the kind of text, the corpus it needs, how many are drawn, and what each of its gaps weighs.
MIX = [
    ("article", "wikischools", 3000, 0.8),
    ("article", "kyoto-en", 1200, 0.7),
    ("article", "kyoto-ja", 600, 0.7),
    ("book", "wikischools", 50, 0.7),
    ("one_topic", "wikischools", 2400, 1.2),
    ("one_topic", "kyoto-en", 200, 1),
    ("one_topic", "kyoto-ja", 150, 1),
    ("excerpts", "wikischools", 1900, 0.8),
    ("excerpts", "kyoto-en", 300, 0.8),
    ("excerpts", "kyoto-ja", 450, 0.8),
    ("stories", "wikischools", 1700, 0.7),
    ("stories", "kyoto-en", 400, 0.7),
    ("reports", "wikischools", 1300, 0.9),
    ("reports", "kyoto-en", 300, 0.9),
    ("feed", "wikischools", 90, 0.6),
    ("meeting", "qmsum-ami", 250, 1.2),
    ("meeting", "qmsum-icsi", 45, 0.7),
    ("meeting", "qmsum-committee", 50, 1),
    ("talk", "qmsum-ami", 100, 1),
    ("talk", "qmsum-icsi", 45, 1),
    ("talk", "qmsum-committee", 25, 1),
    ("chat", "tiage", 300, 0.5),
    ("conversations", "tiage", 600, 1),
    ("conversations", "qmsum-ami", 250, 1),
    ("conversations", "qmsum-icsi", 250, 1),
    ("conversations", "qmsum-committee", 200, 1),
]


def unlabelled_model(sources: Collection[str], rng: np.random.Generator) -> Model:
    """Learn all that needs no boundaries. The wording tables are still empty."""
    sections = words.english_sections(sources)
    corpus = fhmm.Corpus.from_texts(words.passages(sections, 250), min_documents=4, max_terms=words.N_TERMS)
    short = fhmm.Corpus.from_texts(words.passages(sections, 80), vocabulary=corpus.vocabulary)
    common, openings = words.common_words(sources, N_WORDING_WORDS)
    empty = np.zeros((len(common), 1), np.int8), np.zeros((N_PLACES, N_PLACED_WORDS, 1), np.int8)
    return Model(
        topics(corpus),
        words.fit_lexicon(short, rng),
        word_statistics.word_frequency(corpus, DEFAULT_WINDOW),
        Wording(common, *empty, 0.0, openings),
    )


def topics(corpus: fhmm.Corpus) -> Topics:
    """Run Baum-Welch, and round the emissions so that they pack small."""
    fitted = fhmm.ForgetfulHMM(
        N_TOPICS,
        init="random",
        max_iter=20,
        passage_length=PASSAGE_LENGTH,
        background_weight=0.4,  # keeps the commonest words out of the topics
        learn=("emission", "entry"),
        n_jobs=-1,
    ).fit(corpus)
    background = corpus.vocabulary.counts / corpus.vocabulary.counts.sum()
    emission = 2 ** (np.round(2 * np.log2(fitted._parameters.topics.T.astype(float) + 1e-30)) / 2)
    emission[emission < 0.3 * background] = 0  # beside the background, so little makes no difference
    emission /= emission.sum(1, keepdims=True)
    hmm = fhmm.ForgetfulHMM.from_parameters(
        emission.astype(np.float32),
        fitted.entry_prob_,
        fitted.exit_prob_,
        corpus.vocabulary,
        gap_factors=(1, 2, 4),
        background_weight=BACKGROUND_WEIGHT,
        background=background,
    )
    return Topics(hmm)


def examples(
    model: Model, sources: Collection[str], rng: np.random.Generator, share: float = 1
) -> Iterator[tuple[Example, float]]:
    """Yield the training mix, each text in some disguise and with the weight of its gaps."""
    shapes = Shapes(
        sources, "train", partial(words.neighbours, vocabulary=model.vocabulary, lexicon=model.lexicon), rng
    )
    assert model.wording is not None
    # What English looks like to a model that does not know it: as with a stemmer and stop list, and as with neither.
    strangers = [WordCache(model.vocabulary._analyzer)] * 3 + [WordCache(Analyzer(stem=False, stop_words=()))]
    for kind, source, count, weight in MIX:
        for _ in range(round(count * share) if source in sources else 0):
            if not (text := getattr(shapes, kind)(source)):
                continue
            document, boundaries = disguise(text, rng, plain=source == JAPANESE and rng.random() < 0.6)
            if source == JAPANESE:
                reading = model.read(document, "ja")
            elif rng.random() < 0.1:
                reading = as_foreign(read(document, strangers[rng.integers(len(strangers))]))
            else:
                reading = model.for_clues(model.read(document))
            yield from ((example, weight) for example in gold.examples(reading, boundaries))


def fixed_clues(model: Model, tagger: Tagger, wordnet: Path) -> list[Evidence]:
    """Return every clue but the wording, which is learned with the network."""
    shared = shared_clues(model)
    return [
        *(shared[name] for name in ("topics", "cohesion", "similarity", "word-frequency")),
        Bigrams(),
        Entities(tagger),
        Synonyms.from_wordnet(wordnet, model.vocabulary._analyzer),
        FirstUses(),
        Pronouns(),
        Structure(),
        Style(),
        Cues(n_induced=0)._with_tagger(tagger),
    ]


def relative_columns(clues: list[Evidence]) -> np.ndarray:
    """The graded measures of likeness, whose usual level differs from one text to the next."""
    return np.flatnonzero(
        [
            (clue.name in ("similarity", "topics", "style") and "|" in feature)
            or (clue.name == "cohesion" and feature.startswith("log-odds"))
            or clue.name in ("bigrams", "entities", "synonyms", "first-uses")
            or (clue.name == "structure" and feature.startswith("length"))
            for clue in clues
            for feature in clue.feature_names
        ]
    )


def placed_rows(wording: Wording, reading: Reading, rows: np.ndarray) -> np.ndarray:
    """Return (4, n_units): the row of the common word in each place of each unit, or -1."""
    firsts, lasts = reading.edges[:-1], reading.edges[1:] - 1
    words = np.array([firsts, firsts + 1, firsts + 2, lasts])
    found = rows[reading.forms[np.minimum(words, lasts)]]
    found[(words > lasts) | (found >= wording.placed.shape[1])] = -1
    return found


def wording_matrix(wording: Wording, reading: Reading) -> sparse.csr_array:
    """Return what each unit takes from each row of the stacked wording tables, as ``Wording.features`` sums them."""
    rows, lengths = wording.rows(reading), np.diff(reading.edges)
    units = np.repeat(np.arange(len(lengths)), lengths)
    placed = placed_rows(wording, reading, rows)
    first_rows = len(wording.words) + wording.placed.shape[1] * np.arange(N_PLACES)[:, None]
    columns = np.concatenate([rows[reading.forms], np.where(placed >= 0, placed + first_rows, -1).ravel()])
    values = np.concatenate([lengths[units] ** -0.5, np.ones(placed.size)]).astype(np.float32)
    units = np.concatenate([units, np.tile(np.arange(len(lengths)), N_PLACES)])
    known = columns >= 0
    shape = len(lengths), len(wording.words) + N_PLACES * wording.placed.shape[1]
    return sparse.csr_array(
        (values[known], (units[known].astype(np.int32), columns[known].astype(np.int32))), shape=shape
    )


def cases(model: Model, clues: list[Evidence], drawn: Iterator[tuple[Example, float]]) -> list[network.Case]:
    assert model.wording is not None
    relative = relative_columns(clues)
    return [
        network.Case(
            network.with_relative(gather(clues, reading), relative),
            wording_matrix(model.wording, reading),
            marks,
            weight,
        )
        for (reading, marks), weight in drawn
    ]


def with_maxent(
    model: Model, clues: list[Evidence], ready: list[network.Case], settings: network.Settings, rng: np.random.Generator
) -> Model:
    """Fit the network, and return the finished model."""
    assert model.wording is not None
    fitted, table = network.fit(ready, relative_columns(clues), settings, rng)
    step = float(np.abs(table).max() / 127)
    anywhere, placed = np.split((table / step).round().astype(np.int8), [len(model.wording.words)])
    wording = Wording(
        model.wording.words, anywhere, placed.reshape(N_PLACES, -1, table.shape[1]), step, model.wording.openings
    )
    names = feature_names([*clues, wording])
    weights = np.array([PAUSE_WEIGHT * (name == "structure: pause") for name in names])
    return replace(
        model, wording=wording, maxent=MaxEnt((*clues, wording), Network(tuple(names), fitted), weights, 1.0, 0.0)
    )
