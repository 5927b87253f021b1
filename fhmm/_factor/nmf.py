"""Non-negative matrix factorisation with the Euclidean loss."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._archive import PathLike, State, stored_array
from fhmm._arrays import Doubles, Floats
from fhmm._checks import one_of, real_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.em import run_em
from fhmm._engine.seeds import generator
from fhmm._engine.tables import padded, zero_rows
from fhmm._engine.threads import Threads
from fhmm._factor import nmf_steps
from fhmm._factor.base import FactorModel, topic_major
from fhmm._factor.documents import Documents, Parts
from fhmm._factor.matrix import check_values
from fhmm._factor.start import seeded_topics
from fhmm._factor.two_way import training_shards
from fhmm._factor.weighting import WEIGHTINGS, Weighting, learn_weighting
from fhmm._kernels import nmf as kernel

_FLAT_SHARE = 0.1
# Of the words, in the distributions that a topic model takes from the factors.
_SMOOTHING = 1e-3


class NMF(FactorModel):
    """Non-negative ``W`` and ``H`` that minimise the squared error of ``X ~ W @ H``, by coordinate descent.

    Sparse input is never made dense. The work is in float32; results are float64 for float64 input.

    Parameters
    ----------
    n_components : int
        The number of topics.
    weighting : {None, "tfidf", "ncut", "tfidf-ncut"}
        What is done to ``X`` first, in ``fit`` and in ``transform``. ``"tfidf"`` multiplies each word by its smoothed
        inverse document frequency and scales documents to unit length, as scikit-learn's ``TfidfTransformer`` does.
        ``"ncut"``, for clustering, divides each document by the root of its summed products with the training
        documents. ``"tfidf-ncut"`` does one and then the other.
    init : {"random", "custom"}
        Start from a random document for each topic, or from the ``H`` and ``W`` given to ``fit``.
    max_iter : int
        The most iterations. Each sweeps once over ``W`` and once over ``H``.
    tol : float
        Stop once an iteration changes the squared error by less than this share of it. 0 runs ``max_iter``
        iterations.
    random_state : int, numpy.random.Generator or None
        Chooses the first topics.
    n_jobs : int, optional
        Threads: ``None`` is one and -1 all cores. The result does not depend on it.

    Attributes
    ----------
    components_ : ndarray, shape (n_components, n_words)
        ``H``, with rows of unit length, so that a document's cluster is its largest coordinate. A topic that the
        data has no use for may be all zeros.
    reconstruction_err_ : float
        The Frobenius norm of the weighted ``X`` minus ``W @ H`` after the last iteration. It is computed from
        float32 products, so it is unreliable below about a thousandth of the norm of ``X``.
    objectives_ : ndarray, shape (n_iterations,)
        Minus the squared error after each iteration. It never falls.
    n_iter_ : int
        The iterations that were run.
    n_features_in_ : int
        The number of words.
    vocabulary_ : Vocabulary or None
        That of the training corpus. ``None`` after training on a matrix.
    """

    reconstruction_err_: float
    _weighting: Weighting
    # Of the columns of W.
    _load_sums: Doubles

    _LARGEST_VALUE = 1e30
    _FILE_KIND = "NMF"

    def __init__(
        self,
        n_components: int = 50,
        *,
        weighting: str | None = None,
        init: str = "random",
        max_iter: int = 200,
        tol: float = 1e-5,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.weighting = weighting
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        *,
        W: ArrayLike | None = None,
        H: ArrayLike | None = None,
        checkpoint: PathLike | None = None,
        client: Any = None,
    ) -> Self:
        """Learn the topics.

        Parameters
        ----------
        X : sparse matrix or array of shape (n_documents, n_words), or Corpus
            Counts or other non-negative weights. A corpus on disk is read shard by shard.
        y : ignored
        W : array, shape (n_documents, n_components), optional
        H : array, shape (n_components, n_words), optional
            The start, for ``init="custom"``. ``W`` is zeros by default. Neither is changed.
        checkpoint : path, optional
            A file to which progress is written. The same call resumes from it, and reaches the same result.
        client : dask.distributed.Client, optional
            Update the documents on this cluster.
        """
        limits = self._limits()
        kind = None if self.weighting is None else one_of("weighting, unless it is None,", self.weighting, WEIGHTINGS)
        custom = one_of("init", self.init, ("random", "custom")) == "custom"
        if custom != (H is not None) or (W is not None and not custom):
            raise ValueError("A start of your own needs both init='custom' and fit(X, H=...), with or without W.")
        documents, n_topics = self._training_documents(X)
        with Threads(self.n_jobs) as threads:
            weighting = learn_weighting(kind, documents, threads)
            parts = weighting.applied(documents.shards)
            scale, squared_norm = _measure(parts, threads)
        if custom:
            loads, topics = self._given_start(W, H, documents, n_topics, scale)
        else:
            loads, topics = zero_rows(documents.n_documents, n_topics), self._seeds(documents, n_topics, weighting)
        saved = self._checkpoint(
            checkpoint, documents.arrays() + ([loads, topics] if custom else []), nmf_steps.check_stored
        )
        step = partial(nmf_steps.descent_step, squared_norm)
        parts = parts.changed(partial(nmf_steps.scaled, scale))
        with training_shards(documents, parts, loads, self.n_jobs, client) as shards:
            start = nmf_steps.parameters_of(topics, n_topics, shards.threads)
            fit = run_em(step, start, shards, stage="NMF", checkpoint=saved, **limits)
        squared_lengths, errors = fit.parameters.gram.diagonal(), np.array(fit.objectives) * scale**2
        components = topic_major(fit.parameters.topics, n_topics, documents.dtype)
        components /= np.sqrt(np.where(squared_lengths > 0, squared_lengths, 1)).astype(components.dtype)[:, None]
        self._adopt(
            documents,
            components_=components,
            reconstruction_err_=float(np.sqrt(errors[-1])),
            objectives_=-errors,
            n_iter_=len(errors),
            _weighting=weighting,
            _load_sums=fit.parameters.load_sums * np.sqrt(squared_lengths),
        )
        return self

    def transform(self, X: Any) -> NDArray[np.floating]:
        """Return the best ``W`` for the weighted documents: shape (n_documents, n_components).

        A row depends on its own document alone. One without words gets zeros.
        """
        return self._as_output(self._coordinates(X), X)

    def fit_transform(self, X: Any, y: Any = None, **options: Any) -> NDArray[np.floating]:
        """Return ``fit(X, **options).transform(X)``."""
        return self.fit(X, **options).transform(X)

    def _coordinates(self, given: Any) -> NDArray[np.floating]:
        documents = self._new_documents(given)
        fitted = nmf_steps.parameters_of(padded(self.components_.T), len(self.components_))
        solve = partial(nmf_steps.solve, fitted.topics, nmf_steps.couplings_of(fitted.gram))
        return self._factors(documents, self._weighting.applied(documents.shards), solve)

    def _unweighted_topics(self) -> Doubles:
        self._require_fit("components_")
        return self.components_.astype(float) / (1 if self._weighting.idf is None else self._weighting.idf)

    def _topic_amounts(self, corpus: Corpus) -> NDArray[np.floating]:
        return self._coordinates(corpus) * self._unweighted_topics().sum(axis=1)

    def _topic_parameters(self) -> tuple[Doubles, Doubles]:
        emission = self._unweighted_topics()
        sizes = emission.sum(axis=1)
        shares = np.maximum(sizes * self._load_sums, 1e-30)
        shares /= shares.sum()
        emission /= np.where(sizes > 0, sizes, 1)[:, None]
        emission += _SMOOTHING * (np.einsum("k,kv->v", shares, emission) + _SMOOTHING / emission.shape[1])
        emission /= emission.sum(axis=1, keepdims=True)
        return emission, shares

    def _fitted_state(self) -> State:
        state = super()._fitted_state() | vars(self._weighting)
        return state | {"reconstruction_err": self.reconstruction_err_, "load_sums": self._load_sums}

    def _restore(self, state: State, vocabulary: Vocabulary | None) -> None:
        super()._restore(state, vocabulary)

        def stored(name: str, size: int, least: float) -> Doubles:
            values = stored_array(state, name, np.float64, (size,))
            if values.min() < least or values.max() > 1e100:
                raise ValueError(f"the model's {name} is impossible")
            return values

        n_topics, n_words = self.components_.shape
        self.reconstruction_err_ = real_number("reconstruction_err", state["reconstruction_err"], minimum=0)
        self._load_sums = stored("load_sums", n_topics, 0)
        self._weighting = Weighting(
            idf=None if state["idf"] is None else stored("idf", n_words, 1),
            word_totals=None if state["word_totals"] is None else stored("word_totals", n_words, 0),
        )

    def _seeds(self, documents: Documents, n_topics: int, weighting: Weighting) -> Floats:
        topics = seeded_topics(documents, n_topics, generator(self.random_state), _FLAT_SHARE)
        if weighting.idf is not None:
            topics *= weighting.idf.astype(np.float32)[:, None]
        return topics

    def _given_start(
        self, W: ArrayLike | None, H: ArrayLike | None, documents: Documents, n_topics: int, scale: float
    ) -> tuple[Floats, Floats]:
        """Return W and H' as tables. Powers of two bring each topic near 1, and change no rounding."""
        topics = self._checked_factor("H", H, (n_topics, documents.n_words))
        if not topics.any():
            raise ValueError("H is all zeros, from which coordinate descent cannot move. Give it positive entries.")
        exponents = np.frexp(topics.max(axis=1))[1]
        loads = zero_rows(documents.n_documents, n_topics)
        if W is not None:
            given = self._checked_factor("W", W, (documents.n_documents, n_topics))
            factors = np.ldexp(1 / scale, exponents)
            if (given.max(axis=0) * factors).max() > 1e15:
                raise ValueError("W @ H is over 1e15 times as large as X. Scale the start down.")
            np.multiply(given, factors, out=loads[:, :n_topics])
        return loads, padded(np.ldexp(topics, -exponents[:, None]).T)

    def _checked_factor(self, name: str, given: ArrayLike | None, shape: tuple[int, int]) -> NDArray[np.floating]:
        factor = np.asarray(given)
        if factor.dtype.kind not in "biuf":
            raise ValueError(f"{name} must hold real numbers, not {factor.dtype}.")
        factor = factor if factor.dtype == np.float32 else factor.astype(float, copy=False)
        if factor.shape != shape:
            raise ValueError(f"{name} must have shape {shape}, not {factor.shape}.")
        check_values(name, factor.ravel("K"), self._LARGEST_VALUE)
        return factor


def _measure(parts: Parts, threads: Threads) -> tuple[float, float]:
    """Return the power of two by which to divide the values, and the sum of their squares after that."""

    def measure(place: int) -> tuple[float, float]:
        values = parts[place].values
        return float(values.max(initial=0)), kernel.sum_of_squares(values)

    largest, squares = zip(*threads.map(measure, range(len(parts))), strict=True)
    scale = nmf_steps.safe_scale(max(largest))
    return scale, sum(squares) / scale**2
