"""A topic model's view of an index: each passage's mixture, and the words that the mixture makes likely."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array
from fhmm._arrays import Floats
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.seeds import generator
from fhmm._factor.gap import GaP
from fhmm._hmm.model import ForgetfulHMM
from fhmm._text.analyzer import Analyzer

Model = GaP | ForgetfulHMM


@dataclass(frozen=True, eq=False)
class Topics:
    """It holds its own copies of the models, so that nothing outside an index can change what the index finds.

    One fit puts a passage in two or three topics, and which ones is partly chance. The mean of several fits is a far
    better guess at the passage's words.
    """

    models: tuple[Model, ...]
    vocabulary: Vocabulary
    mixtures: Floats  # (n_passages, n_topics) with the models' topics side by side; rows sum to 1
    #: Whether the models were fitted on exactly these passages.
    is_own: bool

    @classmethod
    def of(cls, model: object, n_fits: int, texts: Iterable[str], analyzer: Analyzer) -> "Topics":
        """Use a fitted model as it is, and fit copies of any other on the texts."""
        if not isinstance(model, GaP | ForgetfulHMM):
            raise TypeError(f"model must be a GaP, a ForgetfulHMM or None, not {type(model).__name__}.")
        is_own = not hasattr(model, "n_iter_")
        vocabulary = getattr(getattr(model, "init", None) if is_own else model, "vocabulary_", None)
        if vocabulary is None and not is_own:
            raise ValueError("To read text the model needs a vocabulary: fit it on a Corpus, or pass it unfitted.")
        corpus = _corpus(texts, vocabulary, analyzer)
        # A start from a fitted model leaves nothing to chance.
        fits = _fits(model, n_fits if vocabulary is None else 1, corpus) if is_own else [model]
        # Through their states, so that they are the same before and after saving.
        models = tuple(_model_from_state(deepcopy(_model_state(fit)), corpus.vocabulary) for fit in fits)
        return cls(models, corpus.vocabulary, _mixtures(models, corpus), is_own)

    @cached_property
    def _emissions(self) -> list[NDArray[np.floating]]:
        return [model.components_ if isinstance(model, GaP) else model.emission_ for model in self.models]

    def ids(self, spellings: list[str]) -> NDArray[np.int32]:
        """Return the models' id of each word, negative if they have none. They may stem otherwise than the index."""
        return self.vocabulary._ids(self.vocabulary._analyzer.analyse(spellings)[1])

    def probabilities(self, ids: list[int]) -> Floats:
        """Return ``(len(ids), n_passages)``: each word's probability under each passage's mixture."""
        return np.concatenate([table[:, ids] for table in self._emissions], dtype=np.float32).T @ self.mixtures.T

    def updated(self, kept: NDArray[np.bool_], texts: Iterable[str]) -> "Topics":
        """Return the mixtures of the kept passages, followed by those of new ones. The topics stay as they are."""
        new = _mixtures(self.models, Corpus.from_texts(texts, vocabulary=self.vocabulary))
        return replace(self, mixtures=np.concatenate([self.mixtures[kept], new]), is_own=False)

    def _state(self) -> State:
        return {
            "models": list(map(_model_state, self.models)),
            "vocabulary": self.vocabulary._state(),
            "mixtures": self.mixtures,
            "is_own": self.is_own,
        }

    @classmethod
    def _from_state(cls, state: State, n_passages: int) -> "Topics":
        vocabulary = Vocabulary._from_state(state["vocabulary"])
        models = tuple(_model_from_state(stored, vocabulary) for stored in state["models"])
        n_topics = sum(model.n_components for model in models)
        mixtures = stored_array(state, "mixtures", np.float32, (n_passages, n_topics))
        if not models or mixtures.min(initial=0) < 0 or mixtures.max(initial=0) > 1.001:
            raise ValueError("the mixtures are not probabilities")
        return cls(models, vocabulary, mixtures, bool(state["is_own"]))


def _corpus(texts: Iterable[str], vocabulary: Vocabulary | None, analyzer: Analyzer) -> Corpus:
    if vocabulary is None:
        return Corpus.from_texts(texts, language=analyzer.language, stop_words=analyzer.stop_words)
    if vocabulary._analyzer.tokenizer is not None:
        raise ValueError("An index finds words itself, so the model must not use a tokenizer of your own.")
    if (language := vocabulary._analyzer.language) != analyzer.language:
        raise ValueError(f"The model is for the language {language!r}, and the index for {analyzer.language!r}.")
    return Corpus.from_texts(texts, vocabulary=vocabulary)


def _fits(model: Model, n_fits: int, corpus: Corpus) -> Iterator[Model]:
    settings = model.get_params()
    if isinstance(model, ForgetfulHMM) and model.passage_length is None:
        # The texts have been cut already, so a topic is expected to last for about one of them.
        settings["passage_length"] = max(corpus.n_tokens / max(len(corpus), 1), 1)
    for seed in generator(model.random_state).integers(2**31, size=n_fits).tolist():
        yield type(model)(**settings | {"random_state": seed}).fit(corpus)


def _mixtures(models: tuple[Model, ...], corpus: Corpus) -> Floats:
    parts = []
    for model in models:
        weights = np.array(model.transform(corpus) if len(corpus) else np.zeros((0, model.n_components)), np.float32)
        weights[~weights.any(axis=1)] = 1  # GaP without its prior, on a passage with no known word
        parts.append(weights / (len(models) * weights.sum(axis=1, keepdims=True)))
    return np.hstack(parts)


def _model_state(model: Model) -> State:
    if isinstance(model, ForgetfulHMM):
        return {"hmm": model._state(vocabulary=False)}
    return {"gap": model._state()}


def _model_from_state(state: State, vocabulary: Vocabulary) -> Model:
    if "hmm" in state:
        return ForgetfulHMM._from_state(state["hmm"] | {"vocabulary": None}, vocabulary)
    return GaP._from_state(state["gap"], vocabulary)
