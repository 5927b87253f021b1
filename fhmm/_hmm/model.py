"""The forgetful HMM of Canny and Rattenbury (2006)."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from fhmm._archive import PathLike, State, check_destination, stored_array, stored_strings
from fhmm._arrays import Floats
from fhmm._checks import one_of, real_number, whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.checkpoint import Checkpoint
from fhmm._engine.em import run_em
from fhmm._engine.limits import check_table_size
from fhmm._engine.seeds import generator
from fhmm._engine.shards import open_shards
from fhmm._hmm import start
from fhmm._hmm.baum_welch import LEARNABLE, baum_welch_step, scaled_exits
from fhmm._hmm.chain import Parameters
from fhmm._hmm.counting import count_all, training_shards
from fhmm._hmm.inference import Inference, require_corpus
from fhmm._hmm.online import Memory, memory_of, online_step
from fhmm._hmm.resuming import CheckpointAfterModel
from fhmm._hmm.settings import Settings, checked_settings
from fhmm._hmm.stored import given_parameters, parameters_state, stored_memory, stored_parameters
from fhmm._parallel import thread_count


class ForgetfulHMM(Inference):
    """A topic model that gives every word its own mixture of topics, in time linear in tokens x topics.

    At each gap between words the chain keeps its topic or forgets it. After forgetting, it enters a topic without
    regard to the last one.

    Parameters
    ----------
    n_components : int
        The number of topics. A fitted ``init`` brings its own number.
    init : {"gap", "nmf", "random"}, or a fitted GaP, NMF or ForgetfulHMM
        Where the first parameters come from.
    max_iter : int
        The most Baum-Welch iterations. With 0, the parameters from ``init`` are the model.
    tol : float
        Stop once the log-likelihood changes by less than this share of itself. 0 runs ``max_iter`` iterations.
    passage_length : float, optional
        The mean passage length in words, whose inverse is every topic's first exit probability. By default 50; from a
        GaP with its prior, the documents' mean length if that is less. A fitted ForgetfulHMM brings its own exits.
    gap_factors : three numbers, or "learned"
        What the exit probabilities are multiplied by at word, sentence and paragraph gaps; the product is capped
        at 1. With ``"learned"``, Baum-Welch estimates each topic's rate for each kind of gap.
    background_weight : float
        The share of words that come from the corpus's overall word distribution, whatever the topic. Training
        leaves it alone. 0 gives the best likelihood, and about 0.9 far steadier segments.
    learn : tuple of {"emission", "entry", "exit"}
        What Baum-Welch re-estimates.
    random_state : int, Generator or None
        The seed of the start. It gives the same bits for any ``n_jobs``.
    n_jobs : int, optional
        The number of threads, which share out the documents. ``None`` is one, and -1 all cores.

    Attributes
    ----------
    vocabulary_ : Vocabulary or None
        The words that the columns of ``emission_`` stand for. ``None`` if ``from_parameters`` was given none.
    n_iter_ : int
        The number of iterations of ``fit``, plus the batches of ``partial_fit``.
    log_likelihoods_ : list of float
        The log-likelihood of the training text before each of those.
    """

    n_iter_: int
    log_likelihoods_: list[float]
    _memory: Memory | None

    _FILE_KIND = "ForgetfulHMM"

    def __init__(
        self,
        n_components: int = 50,
        *,
        init: Any = "gap",
        max_iter: int = 10,
        tol: float = 1e-5,
        passage_length: float | None = None,
        gap_factors: Sequence[float] | str = (1, 2, 4),
        background_weight: float = 0.0,
        learn: Sequence[str] = LEARNABLE,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.init = init
        self.max_iter = max_iter
        self.tol = tol
        self.passage_length = passage_length
        self.gap_factors = gap_factors
        self.background_weight = background_weight
        self.learn = learn
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_parameters(
        cls,
        emission: ArrayLike,
        entry_prob: ArrayLike,
        exit_prob: ArrayLike,
        vocabulary: Vocabulary | Iterable[str] | None = None,
        *,
        gap_factors: Sequence[float] = (1, 1, 1),
        background_weight: float = 0.0,
        background: ArrayLike | None = None,
        n_jobs: int | None = None,
    ) -> Self:
        """Return a model with exactly these parameters, which may come from any topic model.

        Parameters
        ----------
        emission : array of shape (n_topics, n_words)
            Each topic's distribution over words. Zeros are allowed.
        entry_prob : array of shape (n_topics,)
            The distribution of the first topic, and of the topic after forgetting.
        exit_prob : array of shape (n_topics,)
            The chance of forgetting each topic at a gap: the inverse of its mean passage length.
        vocabulary : Vocabulary or list of str, optional
            The word of each column. A list is read as whole English words.
        gap_factors, background_weight, n_jobs
            As for the constructor, but by default all gaps are alike.
        background : array of shape (n_words,), optional
            The distribution that ``background_weight`` mixes in. By default, the model's own mix of its topics.
        """
        model = cls(gap_factors=gap_factors, background_weight=background_weight, n_jobs=n_jobs)
        settings = model._settings()
        if settings.rules.gap_factors is None:
            raise ValueError("from_parameters learns nothing, so gap_factors must be three numbers.")
        parameters = given_parameters(emission, entry_prob, exit_prob, background, settings)
        if vocabulary is not None and not isinstance(vocabulary, Vocabulary):
            vocabulary = Vocabulary(vocabulary)
        model.n_components = len(parameters.entry_prob)
        return model._adopt(parameters, vocabulary, [], None)

    def fit(self, corpus: Corpus, y: None = None, *, checkpoint: PathLike | None = None, client: Any = None) -> Self:
        """Estimate the parameters, a shard of documents at a time.

        Parameters
        ----------
        corpus : Corpus
            In memory or on disk.
        y : None
            Ignored.
        checkpoint : path, optional
            A file to which progress is written. The same call resumes from it, and reaches the same result. A GaP or
            NMF start keeps its own beside it, with ``.gap`` or ``.nmf`` appended.
        client : dask.distributed.Client, optional
            Run the E-steps on this cluster.
        """
        settings = self._settings()
        max_iter, tol = whole_number("max_iter", self.max_iter, minimum=0), real_number("tol", self.tol, minimum=0)
        if checkpoint is not None:
            check_destination(checkpoint, "checkpoint")
        parameters = self._start(corpus, settings, checkpoint, client)
        objectives: list[float] = []
        if max_iter:
            saved = None
            if checkpoint is not None:
                saved = self._checkpoint(checkpoint, corpus, parameters, {"max_iter": max_iter, "tol": tol})
            step = partial(baum_welch_step, settings.rules)
            with open_shards(training_shards(corpus), n_jobs=self.n_jobs, client=client) as shards:
                fit = run_em(step, parameters, shards, max_iter=max_iter, tol=tol, stage="Baum-Welch", checkpoint=saved)
            parameters, objectives = fit.parameters, fit.objectives
        return self._adopt(parameters, corpus.vocabulary, objectives, memory_of(parameters, corpus), self._init_names())

    def partial_fit(self, corpus: Corpus, y: None = None) -> Self:
        """Take one step of online EM on a batch of documents; earlier batches count less and less.

        An unfitted model first starts as ``fit`` does, from this batch. All batches must share one vocabulary.
        ``y`` is ignored.
        """
        settings = self._settings()
        if "_parameters" in vars(self):
            self._check_vocabulary(corpus)
            if not corpus.n_tokens:
                return self
            parameters = replace(self._parameters, topics=start.trainable(self._parameters.topics))
            vocabulary, objectives, memory = self.vocabulary_, self.log_likelihoods_, self._memory
            names = self._topic_names
        else:
            parameters = self._start(corpus, settings, None, None)
            vocabulary, objectives, memory = corpus.vocabulary, [], None
            names = self._init_names()
        memory = memory or memory_of(parameters, corpus)
        with open_shards(training_shards(corpus), n_jobs=self.n_jobs) as shards:
            parameters, memory, objective = online_step(settings.rules, parameters, memory, shards)
        return self._adopt(parameters, vocabulary, [*objectives, objective], memory, names)

    def fit_transform(self, corpus: Corpus, y: None = None, **options: Any) -> Floats:
        """Fit with the options of :meth:`fit`, and return each document's mixture of topics."""
        return self.fit(corpus, **options).transform(corpus)

    def __sklearn_clone__(self) -> Self:
        """Share a fitted ``init``, which ``fit`` only reads. scikit-learn's own way would take its topics away."""
        return type(self)(**self.get_params()).set_output(**self._sklearn_output_config)

    def _settings(self) -> Settings:
        thread_count(self.n_jobs)
        return checked_settings(self.passage_length, self.background_weight, self.gap_factors, self.learn)

    def _start(self, corpus: Corpus, settings: Settings, checkpoint: PathLike | None, client: Any) -> Parameters:
        require_corpus(corpus)
        corpus._require_evidence()
        n_topics = whole_number("n_components", self.n_components)
        background = start.word_distribution(corpus)
        source = self.init
        if isinstance(source, ForgetfulHMM):
            source._check_vocabulary(corpus)
            return start.from_model(source._parameters, background, settings)
        if not hasattr(source, "_topic_parameters"):
            kind = one_of("init, unless it is a fitted GaP, NMF or ForgetfulHMM,", source, ("gap", "nmf", "random"))
            check_table_size(n_topics, len(background))
            if kind == "random":
                found = start.random_topics(n_topics, corpus, background, generator(self.random_state))
                return start.from_topics(found, background, settings, start.USUAL_PASSAGE_LENGTH)
            options = {"n_components": n_topics, "random_state": self.random_state, "n_jobs": self.n_jobs}
            source = start.fitted_factors(kind, corpus, checkpoint, client, **options)
        elif getattr(source, "vocabulary_", None) not in (None, corpus.vocabulary):
            raise ValueError("init was fitted on another vocabulary. Make the corpus with vocabulary=init.vocabulary_.")
        has_scales = getattr(source, "scale_", None) is not None
        length = start.in_place_of_scales(corpus) if has_scales else start.USUAL_PASSAGE_LENGTH
        return start.from_topics(source._topic_parameters(), background, settings, length)

    def _init_names(self) -> tuple[str, ...]:
        """Each topic goes on from the one of the same number in a fitted ``init``, and so keeps its name."""
        return getattr(self.init, "_topic_names", ())

    def _checkpoint(self, path: PathLike, corpus: Corpus, parameters: Parameters, stopping: State) -> Checkpoint:
        settings = self._settings()
        options: dict[str, Any] = {
            "model": "ForgetfulHMM",
            "settings": {"n_components": len(parameters.entry_prob)} | stopping | asdict(settings) | self._origin(),
            "check": lambda stored: stored_parameters(parameters_state(stored)),
        }
        data: list[Any] = [corpus.ids, corpus.offsets, corpus.gap_kinds]
        if isinstance(self.init, str):
            return Checkpoint(path, data=data, **options)
        first = self._as_first_released(parameters, settings)

        def first_objective() -> float:
            with open_shards(training_shards(corpus), n_jobs=self.n_jobs) as shards:
                return count_all(first, shards).log_likelihood

        data += [first.topics, first.entry_prob, first.exit_prob]
        return CheckpointAfterModel(path, first_objective, data=data, **options)

    def _origin(self) -> State:
        """What a checkpoint must share with this fit about its start."""
        seed = int(self.random_state) if isinstance(self.random_state, int | np.integer) else None
        return {"init": self.init if isinstance(self.init, str) else type(self.init).__name__, "random_state": seed}

    def _as_first_released(self, parameters: Parameters, settings: Settings) -> Parameters:
        """The start by which a checkpoint knows a fitted ``init``. Stored ones know a GaP by its scales' moves."""
        if self.passage_length is not None or getattr(self.init, "scale_", None) is None:
            return parameters
        entry_prob, exit_prob = start.moves(self.init._shares(), self.init.scale_)
        exits = scaled_exits(exit_prob, settings.first_gap_factors)
        return replace(parameters, entry_prob=entry_prob, exit_prob=exit_prob, gap_exit_prob=exits)

    def _adopt(
        self,
        parameters: Parameters,
        vocabulary: Vocabulary | None,
        objectives: list[float],
        memory: Memory | None,
        names: tuple[str, ...] = (),
    ) -> Self:
        """Change the whole state at once, so that an interrupted fit leaves the model as it was."""
        if vocabulary is not None and len(vocabulary) != len(parameters.topics):
            raise ValueError(
                f"The vocabulary has {len(vocabulary):,} words, but the emissions have {len(parameters.topics):,}."
            )
        fitted = {"vocabulary_": vocabulary, "n_iter_": len(objectives), "log_likelihoods_": objectives}
        vars(self).update(fitted, _parameters=parameters, _memory=memory, _prepared=None, _topic_names=names)
        return self

    def _saved_settings(self) -> State:
        """A fitted ``init`` is stored as the name of its kind, so another fit of the loaded model starts afresh."""
        settings = super()._saved_settings()
        if not isinstance(self.init, str):
            settings |= {
                "init": "nmf" if type(self.init).__name__ == "NMF" else "gap",
                "n_components": self._n_topics(),
            }
        return settings

    def _fitted_state(self) -> State:
        return {
            "parameters": parameters_state(self._fitted()),
            "log_likelihoods": np.array(self.log_likelihoods_, float),
            "memory": None if self._memory is None else vars(self._memory),
        }

    def _restore(self, state: State, vocabulary: Vocabulary | None) -> None:
        self._settings()
        parameters = stored_parameters(state["parameters"])
        memory = None if state["memory"] is None else stored_memory(state["memory"], len(parameters.entry_prob))
        self._adopt(parameters, vocabulary, stored_array(state, "log_likelihoods", float, (None,)).tolist(), memory)

    def _state(self, *, vocabulary: bool = True) -> State:
        """Without ``vocabulary``, the caller stores that and passes it to ``_from_state``."""
        factors = self._settings().rules.gap_factors
        return {
            "parameters": parameters_state(self._fitted()),
            "gap_factors": "learned" if factors is None else list(factors),
            "vocabulary": self.vocabulary_._state() if vocabulary and self.vocabulary_ is not None else None,
        } | ({"topic_names": list(self._topic_names)} if self._topic_names else {})

    @classmethod
    def _from_state(cls, state: State, vocabulary: Vocabulary | None = None) -> Self:
        parameters = stored_parameters(state["parameters"])
        if state["vocabulary"] is not None:
            vocabulary = Vocabulary._from_state(state["vocabulary"])
        factors = checked_settings(None, 0, state["gap_factors"], ()).rules.gap_factors or "learned"
        model = cls(len(parameters.entry_prob), gap_factors=factors, background_weight=parameters.background_weight)
        model._adopt(parameters, vocabulary, [], None)
        return model.name_topics(stored_strings(state, "topic_names")) if "topic_names" in state else model
