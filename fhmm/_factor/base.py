"""What GaP and NMF share as estimators."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike, State, stored_array
from fhmm._arrays import Doubles, Floats
from fhmm._checks import real_number, whole_number
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.checkpoint import Checkpoint
from fhmm._engine.limits import check_table_size
from fhmm._engine.threads import Threads
from fhmm._factor.counts import Counts
from fhmm._factor.documents import Documents, documents_of
from fhmm._factor.matrix import check_values
from fhmm._topic_model import TopicModel, WordDistributions

_COPIED_AT_ONCE = 1 << 16


class FactorModel(TopicModel):
    """A scikit-learn transformer from documents x words to documents x topics."""

    n_components: int
    max_iter: int
    tol: float
    random_state: Any
    n_jobs: int | None

    components_: NDArray[np.floating]
    vocabulary_: Vocabulary | None
    n_features_in_: int
    n_iter_: int
    objectives_: Doubles

    _LARGEST_VALUE: float

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=["float64", "float32"]),
            input_tags=InputTags(sparse=True, positive_only=True),
        )

    def _n_topics(self) -> int:
        self._require_fit("components_")
        return len(self.components_)

    def _topic_parameters(self) -> tuple[NDArray[np.floating], Doubles]:
        """Return the topics as word distributions (n_topics, n_words), and each one's share of the words."""
        raise NotImplementedError

    def _check_words(self) -> None:
        """Raise unless the model is fitted, and ``vocabulary_``, which a user may set, suits its columns."""
        self._require_fit("components_")
        words, n_words = self.vocabulary_, self.components_.shape[1]
        if not isinstance(words, Vocabulary | None):
            raise TypeError(
                f"vocabulary_ must be a Vocabulary, not {type(words).__name__}. Use fhmm.Vocabulary(words)."
            )
        if words is not None and len(words) != n_words:
            raise ValueError(f"vocabulary_ has {len(words):,} words, but the model {n_words:,}.")

    def _word_distributions(self) -> WordDistributions:
        self._check_words()
        topics, shares = self._topic_parameters()
        return WordDistributions(topics, shares, np.einsum("k,kv->v", shares, topics))

    def _fitted_state(self) -> State:
        self._check_words()
        return {"components": self.components_, "objectives": self.objectives_, "n_iter": self.n_iter_}

    def _restore(self, state: State, vocabulary: Vocabulary | None) -> None:
        dtype = np.float32 if state["components"].dtype == np.float32 else np.float64
        components = stored_array(state, "components", dtype, (None, None if vocabulary is None else len(vocabulary)))
        if not components.size:
            raise ValueError("the topic model has no topics or no words")
        check_table_size(*components.shape)
        check_values("components", components.ravel(), self._LARGEST_VALUE)
        self.components_, self.n_features_in_, self.vocabulary_ = components, components.shape[1], vocabulary
        self.objectives_ = stored_array(state, "objectives", np.float64, (None,))
        self.n_iter_ = whole_number("n_iter", state["n_iter"], minimum=0)

    def _limits(self) -> dict[str, Any]:
        return {"max_iter": whole_number("max_iter", self.max_iter), "tol": real_number("tol", self.tol, minimum=0)}

    def _training_documents(self, given: Any) -> tuple[Documents, int]:
        """Return the checked data and number of topics."""
        n_topics = whole_number("n_components", self.n_components)
        documents = documents_of(given, self._LARGEST_VALUE)
        check_table_size(n_topics, documents.n_words)
        documents.require_evidence()
        return documents, n_topics

    def _new_documents(self, given: Any) -> Documents:
        """Return the checked data, if it has the words that the model was fitted on."""
        self._require_fit("components_")
        documents = documents_of(given, self._LARGEST_VALUE)
        if self.vocabulary_ is not None and documents.vocabulary not in (None, self.vocabulary_):
            raise ValueError(
                "The corpus has another vocabulary than the model. Build it with vocabulary=model.vocabulary_."
            )
        if documents.n_words != self.components_.shape[1]:
            raise ValueError(
                f"X has {documents.n_words} features, but {type(self).__name__} is expecting "
                f"{self.components_.shape[1]} features as input. Count words with the training vocabulary."
            )
        return documents

    def _checkpoint(
        self, path: PathLike | None, data: list[NDArray[Any]], check: Callable[[Any], None]
    ) -> Checkpoint | None:
        if path is None:
            return None
        settings = self.get_params()
        del settings["n_jobs"]
        if not isinstance(self.random_state, Integral):
            settings["random_state"] = None
        return Checkpoint(path, model=type(self).__name__, settings=settings, data=data, check=check)

    def _factors(
        self, documents: Documents, shards: Sequence[Counts], infer: Callable[[Counts], Floats]
    ) -> NDArray[np.floating]:
        """Return (n_documents, n_topics), from a function that gives a shard's padded rows."""
        factors = np.empty((documents.n_documents, len(self.components_)), documents.dtype)

        def fill(place: int) -> None:
            factors[documents.runs[place]] = infer(shards[place])[:, : factors.shape[1]]

        with Threads(self.n_jobs) as threads:
            threads.map(fill, range(len(shards)))
        return factors

    def _adopt(self, documents: Documents, **fitted: Any) -> None:
        """Set every result at once, so that an interrupted fit leaves the model as it was."""
        words = {"n_features_in_": documents.n_words, "vocabulary_": documents.vocabulary}
        vars(self).update(words | {"_topic_names": ()} | fitted)


def topic_major(topics: Floats, n_topics: int, dtype: Any) -> NDArray[np.floating]:
    """Return padded topics (n_words, width) as (n_topics, n_words), transposed in blocks that fit the cache."""
    components = np.empty((n_topics, len(topics)), dtype)
    size = max(16, _COPIED_AT_ONCE // n_topics)
    for first in range(0, len(topics), size):
        components[:, first : first + size] = topics[first : first + size, :n_topics].T
    return components
