"""Put the bundled model together."""

from dataclasses import replace

import numpy as np

import fhmm
from fhmm._maxent.counting import Counter
from fhmm._maxent.network import Network
from fhmm._segmenter import word_statistics
from fhmm._segmenter.clues import SELF_CONTAINED, shared_clues
from fhmm._segmenter.maxent import MaxEnt, feature_names
from fhmm._segmenter.model import Model
from fhmm._word_models.text_topics import BACKGROUND_WEIGHT, PASSAGE_LENGTH
from fhmm.evidence import Evidence
from fhmm.evidence._topics import Topics
from fhmm.evidence._word_frequency import DEFAULT_WINDOW
from fhmm.evidence._wording import N_PLACES, Wording
from training import words
from training.cases import Inputs
from training.network import Boundaries

N_TOPICS = 128
N_WORDING_WORDS, N_PLACED_WORDS, N_PAIRS = 4000, 1000, 6000
# The network also reads the wording, which is learned with it.
CLUES = (
    "topics",
    "cohesion",
    "similarity",
    "word-frequency",
    "bigrams",
    "first-uses",
    "pronouns",
    "structure",
    "style",
    "position",
)
# No corpus here has pauses. Chosen on dev talks, with pauses estimated from the starts of their sentences.
PAUSE_WEIGHT = 0.2


def unlabelled_model(rng: np.random.Generator) -> Model:
    """Learn all that needs no boundaries. The wording tables are still empty."""
    corpus = fhmm.Corpus.from_texts(words.passages(250), min_documents=4, max_terms=words.N_TERMS)
    short = fhmm.Corpus.from_texts(words.passages(80), vocabulary=corpus.vocabulary)
    common, openings = words.common_words(N_WORDING_WORDS)
    pairs = words.common_pairs(common[:N_PLACED_WORDS], N_PAIRS)
    anywhere, placed = np.zeros((len(common), 1), np.int8), np.zeros((N_PLACES, N_PLACED_WORDS, 1), np.int8)
    return Model(
        topics(corpus),
        words.fit_lexicon(short, rng),
        word_statistics.word_frequency(corpus, DEFAULT_WINDOW),
        Wording(common, anywhere, placed, 0.0, openings, pairs, np.zeros((len(pairs), 1), np.int8)),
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


def inputs_of(model: Model, names: tuple[str, ...] = CLUES) -> Inputs:
    """Return what gathers the named clues, and the wording, for the network."""
    assert model.wording is not None
    shared = shared_clues(model)
    return Inputs([shared.get(name) or SELF_CONTAINED[name]() for name in names], model.wording)


def with_network(model: Model, inputs: Inputs, trained: Boundaries, counter: Counter) -> Model:
    """Return the finished model."""
    empty, (table, step) = inputs.wording, trained.round_wording()
    anywhere, placed, paired = np.split(table, [len(empty.words), len(table) - len(empty.pairs)])
    placed = placed.reshape(N_PLACES, -1, table.shape[1])
    wording = Wording(empty.words, anywhere, placed, step, empty.openings, empty.pairs, paired)
    clues: tuple[Evidence, ...] = (*inputs.clues, wording)
    layers, placing = trained.export(inputs.relative)
    network = Network((*inputs.names, *feature_names([wording])), layers, counter, placing)
    weights = np.array([PAUSE_WEIGHT * (name == "structure: pause") for name in feature_names(clues)])
    return replace(model, wording=wording, maxent=MaxEnt(clues, network, weights, 1.0, 0.0))
