"""Learn a model from a user's texts, with or without their true boundaries."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from fhmm._archive import PathLike
from fhmm._corpus.corpus import Corpus
from fhmm._document import Document
from fhmm._hmm.model import ForgetfulHMM
from fhmm._hmm.start import factors_checkpoint
from fhmm._reading.body import body_of
from fhmm._segmenter import gold, maxent, storage, word_statistics
from fhmm._segmenter.clues import SELF_CONTAINED, shared_clues
from fhmm._segmenter.maxent import NETWORK, MaxEnt
from fhmm._segmenter.model import Model
from fhmm._segmenter.passages import corpus_of, passages
from fhmm._segmenter.word_lists import WordLists
from fhmm._text.analyzer import Analyzer
from fhmm._word_models.text_topics import BACKGROUND_WEIGHT, PASSAGE_LENGTH
from fhmm.evidence._base import Evidence, UsesTagger
from fhmm.evidence._synonyms import Synonyms
from fhmm.evidence._topics import Topics
from fhmm.evidence._word_frequency import DEFAULT_WINDOW

Labelled = list[tuple[Document, list[int]]]
_NEEDS_LABELS = "Weighing your own choice of features needs true boundaries: pass boundaries=, or --gold."


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The checked settings of one training."""

    method: str
    n_topics: int
    analyzer: Analyzer
    init: str
    features: list[str | Evidence]
    needs_labels: bool
    window: int | None
    wordnet: PathLike | None
    random_state: Any
    n_jobs: int | None


def fit(recipe: Recipe, texts: Iterable[str | Document], boundaries: gold.Boundaries | None, **training: Any) -> Model:
    """Return a model of the texts. ``training`` goes to the topic model's ``fit``."""
    if recipe.needs_labels and boundaries is None:
        raise ValueError(_NEEDS_LABELS)
    # Read first, so that a wrong folder is not found only after the training.
    synonyms = None if recipe.wordnet is None else Synonyms.from_wordnet(recipe.wordnet, recipe.analyzer)
    labelled: Labelled = []

    def all_passages() -> Iterator[str]:
        for document, offsets in gold.paired(texts, boundaries):
            if offsets is not None:
                labelled.append((document, offsets))
            yield from passages(document.text, offsets or ())

    with corpus_of(all_passages(), recipe.analyzer) as corpus:
        gold.warn_if_misplaced(labelled)
        if recipe.needs_labels and not labelled:
            raise ValueError(_NEEDS_LABELS)
        topics = Topics(_fit_hmm(recipe, corpus, **training))
        word_frequency = word_statistics.word_frequency(corpus, recipe.window or _mean_segment(labelled))
        if recipe.method != "maxent":
            return Model(topics, word_statistics.own_lexicon(corpus.vocabulary), word_frequency)
        general = storage.bundled()
        lexicon = word_statistics.adapted_lexicon(general.lexicon, corpus)
    model = Model(topics, lexicon, word_frequency, general.wording)
    return replace(model, maxent=_fit_maxent(recipe, model, general, labelled, synonyms))


def _fit_hmm(recipe: Recipe, corpus: Corpus, checkpoint: PathLike | None = None, client: Any = None) -> ForgetfulHMM:
    from fhmm._factor import stages

    options: dict[str, Any] = {"random_state": recipe.random_state, "n_jobs": recipe.n_jobs}
    hmm = ForgetfulHMM(
        n_components=recipe.n_topics,
        init=recipe.init,
        max_iter=20 if recipe.init == "random" else 0,
        passage_length=PASSAGE_LENGTH,
        background_weight=BACKGROUND_WEIGHT,
        **options,
    )
    beside = factors_checkpoint(checkpoint, recipe.init)
    if recipe.init == "gap" and stages.suits(corpus, recipe.n_topics, beside):
        hmm.init = stages.fit_in_stages(corpus, recipe.n_topics, checkpoint=beside, client=client, **options)
    return hmm.fit(corpus, checkpoint=checkpoint, client=client).set_params(init=recipe.init)


def _mean_segment(labelled: Labelled) -> int:
    n_words = sum(len(document.word_spans) for document, _ in labelled)
    n_segments = sum(len(offsets) + 1 for _, offsets in labelled)
    return max(1, round(n_words / n_segments)) if labelled else DEFAULT_WINDOW


def _fit_maxent(recipe: Recipe, model: Model, general: Model, labelled: Labelled, synonyms: Synonyms | None) -> MaxEnt:
    assert general.maxent is not None
    available = {clue.name: clue for clue in general.maxent.clues} | shared_clues(model)
    under_network = tuple(available[clue.name] for clue in general.maxent.clues) if NETWORK in recipe.features else ()
    if not labelled:
        if synonyms is not None:
            warnings.warn("WordNet was not used: only labelled texts can show what synonyms are worth.", stacklevel=4)
        return replace(general.maxent, clues=under_network)

    examples = [
        example
        for document, offsets in labelled
        for example in gold.examples(model.for_clues(body_of(model.read(document), document._layout)[0]), offsets)
    ]
    n_boundaries, n_gaps = sum(marks.sum() for _, marks in examples), sum(len(marks) for _, marks in examples)
    if not 0 < n_boundaries < n_gaps:
        raise ValueError(
            f"The labelled texts have {n_boundaries} boundaries at {n_gaps} sentence gaps. Learning needs both "
            "gaps that are boundaries and gaps that are not."
        )
    tagger, bundled_synonyms = WordLists.bundled()
    available[Synonyms.name] = synonyms or bundled_synonyms
    available |= {name: kind() for name, kind in SELF_CONTAINED.items() if name not in available}
    features = recipe.features
    if synonyms is not None and NETWORK in features and Synonyms.name not in features:
        features = [*features, Synonyms.name]
    chosen = (available[item] if isinstance(item, str) else item for item in features if item != NETWORK)
    own = [
        (clue._with_tagger(tagger) if isinstance(clue, UsesTagger) else clue).fit(examples)
        for clue in chosen
        if clue not in under_network
    ]
    if not all(isinstance(clue, Evidence) for clue in own):
        raise TypeError("The fit method of a clue must return the clue that has learned.")
    return maxent.train([*under_network, *own], general.maxent.network if under_network else None, examples)
