"""A topic model's view of an index: each passage's mixture, and the words that the mixture makes likely."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import State, stored_array
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._factor.gap import GaP
from fhmm._hmm.model import ForgetfulHMM
from fhmm._hmm.settings import distributions
from fhmm._text.analyzer import Analyzer

Floats = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Topics:
    """It holds its own copy of the model, so that nothing outside an index can change what the index finds."""

    model: GaP | ForgetfulHMM
    mixtures: Floats  # (n_passages, n_topics), rows summing to 1
    #: Whether the model was fitted on exactly these passages.
    is_own: bool

    @classmethod
    def of(cls, model: object, texts: Iterable[str], analyzer: Analyzer) -> "Topics":
        """Use a fitted model as it is, and fit a copy of any other on the texts."""
        if not isinstance(model, GaP | ForgetfulHMM):
            raise TypeError(f"model must be a GaP, a ForgetfulHMM or None, not {type(model).__name__}.")
        is_own = not hasattr(model, "n_iter_")
        vocabulary = getattr(getattr(model, "init", None) if is_own else model, "vocabulary_", None)
        if vocabulary is None and not is_own:
            raise ValueError("To read text the model needs a vocabulary: fit it on a Corpus, or pass it unfitted.")
        if vocabulary is None:
            corpus = Corpus.from_texts(texts, language=analyzer.language, stop_words=analyzer.stop_words)
        elif vocabulary._analyzer.tokenizer is not None:
            raise ValueError("An index finds words itself, so the model must not use a tokenizer of your own.")
        elif vocabulary._analyzer.language != analyzer.language:
            raise ValueError(
                f"The model is for the language {vocabulary._analyzer.language!r}, and the index for "
                f"{analyzer.language!r}."
            )
        else:
            corpus = Corpus.from_texts(texts, vocabulary=vocabulary)
        fitted = type(model)(**model.get_params()).fit(corpus) if is_own else model
        # Through its state, so that it is the same before and after saving.
        copy = _model_from_state(deepcopy(_model_state(fitted)))
        return cls(copy, _mixtures(copy, corpus), is_own)

    @property
    def vocabulary(self) -> Vocabulary:
        assert self.model.vocabulary_ is not None
        return self.model.vocabulary_

    @cached_property
    def _emission(self) -> NDArray[np.floating]:
        return self.model.components_ if isinstance(self.model, GaP) else self.model.emission_

    def ids(self, spellings: list[str]) -> NDArray[np.int32]:
        """Return the model's id of each word, negative if it has none. It may stem otherwise than the index."""
        return self.vocabulary._ids(self.vocabulary._analyzer.analyse(spellings)[1])

    def probabilities(self, ids: list[int]) -> Floats:
        """Return ``(len(ids), n_passages)``: each word's probability under each passage's mixture."""
        return self._emission[:, ids].T.astype(np.float32) @ self.mixtures.T

    def updated(self, kept: NDArray[np.bool_], texts: Iterable[str]) -> "Topics":
        """Return the mixtures of the kept passages, followed by those of new ones. The topics stay as they are."""
        new = _mixtures(self.model, Corpus.from_texts(texts, vocabulary=self.vocabulary))
        return replace(self, mixtures=np.concatenate([self.mixtures[kept], new]), is_own=False)

    def _state(self) -> State:
        return {"model": _model_state(self.model), "mixtures": self.mixtures, "is_own": self.is_own}

    @classmethod
    def _from_state(cls, state: State, n_passages: int) -> "Topics":
        model = _model_from_state(state["model"])
        mixtures = stored_array(state, "mixtures", np.float32, (n_passages, model.n_components))
        if mixtures.min(initial=0) < 0 or mixtures.max(initial=0) > 1.001:
            raise ValueError("the mixtures are not probabilities")
        return cls(model, mixtures, bool(state["is_own"]))


def _mixtures(model: GaP | ForgetfulHMM, corpus: Corpus) -> Floats:
    if not len(corpus):
        return np.zeros((0, model.n_components), np.float32)
    weights = np.array(model.transform(corpus), np.float32)
    weights[~weights.any(axis=1)] = 1  # GaP without its prior, on a passage with no known word
    return weights / weights.sum(axis=1, keepdims=True)


def _model_state(model: GaP | ForgetfulHMM) -> State:
    if isinstance(model, ForgetfulHMM):
        return {"hmm": model._state()}
    assert model.vocabulary_ is not None
    state = {"components": model.components_.astype(np.float32), "total_length": model.total_length_}
    return {"gap": state | {"shape": model.shape_, "scale": model.scale_, "vocabulary": model.vocabulary_._state()}}


def _model_from_state(state: State) -> GaP | ForgetfulHMM:
    model = ForgetfulHMM._from_state(state["hmm"]) if "hmm" in state else _gap_from_state(state["gap"])
    if model.vocabulary_ is None:
        raise ValueError("the topic model has no vocabulary")
    return model


def _gap_from_state(state: State) -> GaP:
    """Return a GaP that has what ``transform`` needs."""
    vocabulary = Vocabulary._from_state(state["vocabulary"])
    components = stored_array(state, "components", np.float32, (None, len(vocabulary)))
    if not components.size:
        raise ValueError("the topic model has no topics or no words")
    distributions("components", components, components.shape)
    model = GaP(len(components), prior=state["shape"] is not None)
    vars(model).update(components_=components, vocabulary_=vocabulary, shape_=None, scale_=None, _n_remembered=1.0)
    for name in ("total_length", "shape", "scale") if model.prior else ("total_length",):
        values = vars(model)[f"{name}_"] = stored_array(state, name, np.float64, (len(components),))
        if values.min() < (0 if name == "total_length" else 1e-30) or values.max() > 1e30:
            raise ValueError(f"the topics' {name} is impossible")
    return model
