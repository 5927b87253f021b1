"""The gamma-Poisson factor model."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import PathLike, State, stored_array
from fhmm._arrays import Doubles, Floats, distributions
from fhmm._checks import real_number, whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.em import run_em
from fhmm._engine.seeds import generator
from fhmm._engine.shards import open_shards
from fhmm._engine.tables import padded, zero_rows
from fhmm._engine.threads import Threads
from fhmm._factor import completion, gap_steps
from fhmm._factor.base import FactorModel, topic_major
from fhmm._factor.counts import Counts
from fhmm._factor.documents import Documents
from fhmm._factor.gap_steps import Parameters, Passes
from fhmm._factor.start import seeded_topics
from fhmm._factor.two_way import training_shards

_FLAT_SHARE = 0.5


class GaP(FactorModel):
    """Canny's gamma-Poisson model: each count is Poisson, with a rate that adds up gamma-distributed topics.

    A document has ``x[k] ~ Gamma(shape_[k], scale_[k])`` words of topic ``k``, and its counts have the rates
    ``x @ components_``. Training is variational EM. It works in float32; results are float64 for float64 input.

    Parameters
    ----------
    n_components : int
        The number of topics.
    prior : bool
        Learn a gamma prior for each topic. Without it the model is NMF with the Kullback-Leibler loss.
    smoothing : float
        A count added to every word in every topic, so that a word is possible where training did not see it.
    max_iter : int
        The most iterations.
    tol : float
        Stop once an iteration changes the objective by less than this share of it. 0 runs ``max_iter`` iterations.
    random_state : int, numpy.random.Generator or None
        Chooses the first topics.
    n_jobs : int, optional
        Threads: ``None`` is one and -1 all cores. The result does not depend on it.

    Attributes
    ----------
    components_ : ndarray, shape (n_components, n_words)
        Each topic's distribution over words.
    shape_, scale_ : ndarray, shape (n_components,)
        The gamma prior. ``None`` without it.
    passage_length_ : ndarray, shape (n_components,)
        The scale, which the paper reads as a passage's mean length in counted words. It is not a measurement of that:
        at real sizes it comes out several times too large. ``None`` without the prior.
    total_length_ : ndarray, shape (n_components,)
        The mean number of words that a document has on each topic: shape times scale.
    objectives_ : ndarray, shape (n_iterations,)
        In each iteration of ``fit``, the evidence lower bound (without the prior, the log-likelihood), less the terms
        that depend on the data alone, plus ``smoothing * log(components_).sum()``. It never falls.
    n_iter_ : int
        The iterations that ``fit`` ran, plus the calls of ``partial_fit`` since.
    n_features_in_ : int
        The number of words.
    vocabulary_ : Vocabulary or None
        That of the training corpus. ``None`` after training on a matrix.
    """

    shape_: Doubles | None
    scale_: Doubles | None
    total_length_: Doubles
    _n_seen: int
    # How many documents the parameters rest on, once the old ones have partly faded.
    _n_remembered: float

    # Squares of the loads must fit in float32.
    _LARGEST_VALUE = 1e10
    _FILE_KIND = "GaP"

    def __init__(
        self,
        n_components: int = 50,
        *,
        prior: bool = True,
        smoothing: float = 0.01,
        max_iter: int = 200,
        tol: float = 1e-4,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.prior = prior
        self.smoothing = smoothing
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def passage_length_(self) -> Doubles | None:
        self._require_fit("components_")
        return self.scale_

    def fit(self, X: Any, y: Any = None, *, checkpoint: PathLike | None = None, client: Any = None) -> Self:
        """Learn the topics and their prior.

        Parameters
        ----------
        X : sparse matrix or array of shape (n_documents, n_words), or Corpus
            Counts. A corpus on disk is read shard by shard.
        y : ignored
        checkpoint : path, optional
            A file to which progress is written. The same call resumes from it, and reaches the same result.
        client : dask.distributed.Client, optional
            Run the E-steps on this cluster.
        """
        return self._fit(X, checkpoint=checkpoint, client=client)

    def _fit(
        self,
        X: Any,
        start: Callable[[], Parameters] | None = None,
        passes: Passes = gap_steps.TRAINING,
        *,
        stage: str = "GaP",
        checkpoint: PathLike | None = None,
        client: Any = None,
    ) -> Self:
        """``start`` is a function, so that no frame keeps the first table of topics while the fit goes on."""
        limits, step = self._limits(), partial(gap_steps.em_step, self._smoothing(), passes)
        documents, n_topics = self._training_documents(X)
        saved = self._checkpoint(checkpoint, documents.arrays(), gap_steps.check_stored)
        start = start or partial(self._start, documents, n_topics)
        loads = zero_rows(documents.n_documents, n_topics)
        loads[:, :n_topics] = 1
        with training_shards(documents, documents.shards, loads, self.n_jobs, client) as shards:
            fit = run_em(
                step, start(), shards, max_iter=limits["max_iter"], tol=limits["tol"], stage=stage, checkpoint=saved
            )
        history = {"objectives_": np.array(fit.objectives), "n_iter_": len(fit.objectives)}
        return self._keep(documents, fit.parameters, documents.n_documents, documents.n_documents, **history)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        """Take one step of online EM on a batch, of best a few hundred documents or more.

        Earlier batches fade: a document's weight grows as the square of its place in the stream. The first batch
        chooses the first topics, unless ``fit`` came before. Later batches without words change nothing.

        Parameters
        ----------
        X : sparse matrix or array of shape (n_documents, n_words), or Corpus
            Counts, over the same words in every batch.
        y : ignored
        """
        smoothing = self._smoothing()
        history: dict[str, Any] = {"objectives_": np.empty(0), "n_iter_": 1}
        if "components_" in vars(self):
            documents = self._new_documents(X)
            if not any(counts.values.any() for counts in documents.shards):
                return self
            parameters, n_seen, n_remembered = self._parameters(), self._n_seen, self._n_remembered
            history = {"n_iter_": self.n_iter_ + 1, "vocabulary_": self.vocabulary_, "_topic_names": self._topic_names}
        else:
            documents, n_topics = self._training_documents(X)
            parameters, n_seen, n_remembered = self._start(documents, n_topics), 0, 0.0
        kept = (n_seen / (n_seen + documents.n_documents)) ** 2
        with open_shards(documents.shards, n_jobs=self.n_jobs) as shards:
            statistics = shards.sum(partial(gap_steps.expect_afresh, parameters, gap_steps.prior_table(parameters)))
            parameters = gap_steps.maximise(
                parameters, statistics, smoothing, shards.threads, kept, kept * n_remembered
            )
        n_new = documents.n_documents
        return self._keep(documents, parameters, n_seen + n_new, kept * n_remembered + n_new, **history)

    def transform(self, X: Any) -> NDArray[np.floating]:
        """Return each document's expected factors, in words: shape (n_documents, n_components).

        A row depends on its own document alone. One without words gets what the prior leaves it, or zeros.
        """
        return self._as_output(self._topic_amounts(X), X)

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> NDArray[np.floating]:
        """Return ``fit(X, **options).transform(X)``."""
        return self.fit(X, **options).transform(X)

    def perplexity(self, X: Any, *, random_state: Any = 0) -> float:
        """Return the perplexity of held-out documents, by document completion. Lower is better.

        A coin sends each token to one of two halves. The first gives the document's mixture, and the second is
        scored under it.

        Parameters
        ----------
        X : sparse matrix or array of shape (n_documents, n_words), or Corpus
            Documents that the model was not trained on.
        random_state : int, numpy.random.Generator or None
            Tosses the coins.
        """
        documents, parameters = self._new_documents(X), self._parameters()
        coins = generator(random_state).spawn(len(documents.runs))
        usual = padded(self._shares()[None])

        def score(place: int) -> Doubles:
            seen, scored = completion.halves(documents.shards[place], coins[place])
            mixtures = _mean_factors(parameters, seen)
            mixtures[~mixtures.any(axis=1)] = usual
            mixtures /= mixtures.sum(axis=1, keepdims=True)
            log_likelihood = completion.log_likelihood(parameters.topics, mixtures, scored)
            return np.array([log_likelihood, scored.values.sum(dtype=float)])

        with Threads(self.n_jobs) as threads:
            log_likelihood, n_tokens = threads.sum(score, range(len(documents.runs)))
        if not n_tokens:
            raise ValueError("X has too few known words for a perplexity: none was left to score.")
        return math.exp(-log_likelihood / n_tokens)

    def _topic_amounts(self, corpus: Corpus) -> NDArray[np.floating]:
        documents, parameters = self._new_documents(corpus), self._parameters()
        return self._factors(documents, documents.shards, partial(_mean_factors, parameters))

    def _topic_parameters(self) -> tuple[NDArray[np.floating], Doubles]:
        self._require_fit("components_")
        return self.components_, self._shares()

    def _fitted_state(self) -> State:
        state = super()._fitted_state() | {"n_seen": self._n_seen, "n_remembered": self._n_remembered}
        return state | {"total_length": self.total_length_, "shape": self.shape_, "scale": self.scale_}

    def _restore(self, state: State, vocabulary: Vocabulary | None) -> None:
        super()._restore(state, vocabulary)
        distributions("components", self.components_, self.components_.shape)
        self.shape_ = self.scale_ = None
        for name in ("total_length",) if state["shape"] is None else ("total_length", "shape", "scale"):
            values = vars(self)[f"{name}_"] = stored_array(state, name, np.float64, (len(self.components_),))
            if values.min() < (0 if name == "total_length" else 1e-30) or values.max() > 1e30:
                raise ValueError(f"the topics' {name} is impossible")
        self._n_seen = whole_number("n_seen", state["n_seen"])
        self._n_remembered = real_number("n_remembered", state["n_remembered"], minimum=1, maximum=self._n_seen)

    def _state(self) -> State:
        """Only what ``transform`` needs. The caller stores the vocabulary."""
        topics = {"components": self.components_.astype(np.float32), "total_length": self.total_length_}
        return topics | {"shape": self.shape_, "scale": self.scale_}

    @classmethod
    def _from_state(cls, state: State, vocabulary: Vocabulary) -> Self:
        model = cls(len(state["components"]), prior=state["shape"] is not None)
        model._restore(state | {"objectives": np.empty(0), "n_iter": 0, "n_seen": 1, "n_remembered": 1.0}, vocabulary)
        return model

    def _shares(self) -> Doubles:
        lengths = np.maximum(self.total_length_, 1e-30)
        return lengths / lengths.sum()

    def _smoothing(self) -> float:
        return real_number("smoothing", self.smoothing, minimum=0, maximum=self._LARGEST_VALUE)

    def _start(self, documents: Documents, n_topics: int) -> Parameters:
        if not isinstance(self.prior, bool | np.bool_):
            raise ValueError(f"prior must be True or False, not {self.prior!r}.")
        topics = seeded_topics(documents, n_topics, generator(self.random_state), _FLAT_SHARE)
        return gap_steps.first_parameters(topics, n_topics, self.prior)

    def _parameters(self) -> Parameters:
        totals = self.total_length_ * self._n_remembered
        if len(totals) != len(self.components_):
            raise ValueError("components_ no longer has the number of topics that was fitted; fit again.")
        if self.shape_ is None or self.scale_ is None:
            return Parameters(padded(self.components_.T), totals, None, None)
        shape, scale = np.asarray(self.shape_, float), np.asarray(self.scale_, float)
        if not shape.shape == scale.shape == totals.shape:
            raise ValueError(f"shape_ and scale_ must each hold one number for each of the {len(totals)} topics.")
        return Parameters(padded(self.components_.T), totals, shape, scale)

    def _keep(self, documents: Documents, fitted: Parameters, n_seen: int, n_remembered: float, **history: Any) -> Self:
        components = topic_major(fitted.topics, len(fitted.totals), documents.dtype)
        components /= components.sum(axis=1, keepdims=True)
        self._adopt(
            documents,
            components_=components,
            shape_=fitted.shape,
            scale_=fitted.scale,
            total_length_=fitted.totals / n_remembered,
            _n_seen=n_seen,
            _n_remembered=n_remembered,
            **history,
        )
        return self


def _mean_factors(parameters: Parameters, counts: Counts) -> Floats:
    return gap_steps.mean_factors(parameters, gap_steps.infer(parameters, gap_steps.prior_table(parameters), counts))
