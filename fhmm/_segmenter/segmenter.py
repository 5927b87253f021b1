"""The public Segmenter."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import partial
from numbers import Integral
from typing import Any, Self, Unpack

from fhmm._archive import PathLike, check_destination
from fhmm._checks import one_of, whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._document import Document, as_document, check_many
from fhmm._engine.limits import check_table_size
from fhmm._errors import NotFittedError, Option, OptionError
from fhmm._estimator import Estimator
from fhmm._hmm.model import ForgetfulHMM
from fhmm._labelling.titler import Titler
from fhmm._parallel import map_in_order, thread_count
from fhmm._results import Segment
from fhmm._segmentation import Outline, Segmentation
from fhmm._segmenter import feed, pipeline, storage
from fhmm._segmenter.clues import check_features
from fhmm._segmenter.fit import Recipe, fit
from fhmm._segmenter.gold import Boundaries, as_documents
from fhmm._segmenter.model import Model
from fhmm._segmenter.options import Given, Options
from fhmm._segmenter.word_statistics import own_lexicon
from fhmm._text.analyzer import Analyzer
from fhmm._topic_model import Names
from fhmm.evidence._base import Evidence
from fhmm.evidence._topics import Topics
from fhmm.evidence._word_frequency import WordFrequency

# The settings that a model file keeps. Files may also have those of REFIT, which matter only to another fit.
SAVED = ("method", "n_topics", "language", "init", "rule", "lemmas", "window", "threshold")
REFIT = ("features", "random_state", "extra_stop_words")


class Segmenter(Estimator):
    """Finds where texts change topic. Until it is fitted, it uses the bundled model.

    Parameters
    ----------
    method : {"maxent", "topic", "word-frequency", "cohesion", "topic-cohesion"}
        What scores the gaps: all the evidence together, the forgetful HMM, Reynar's word-frequency test, lexical
        cohesion, or the HMM joined with cohesion. A model fitted for ``"maxent"`` serves all; any other, the rest.
    n_topics : int
        The number of topics that ``fit`` learns.
    language : str
        The texts' language, such as ``"en"`` or ``"pt"``.
    init : {"gap", "nmf", "random"}
        How ``fit`` finds topics: by GaP, by NMF, or by Baum-Welch from a random start.
    rule : {"decoder", "paper"}
        ``"paper"``, with ``method="topic"``, cuts wherever the likeliest topic changes, between any two words.
    features : list of str or Evidence, optional
        The clues that ``"maxent"`` weighs when fitted with true boundaries: your own, or by name Reynar's
        ``"word-frequency"``, ``"cues"``, ``"bigrams"``, ``"entities"``, ``"synonyms"``, ``"first-uses"`` and
        ``"pronouns"``; ``"topics"``, ``"cohesion"``, ``"similarity"``, ``"structure"``, ``"style"``,
        ``"position"`` and ``"wording"``; and ``"bundled"``, which is the bundled model's clues with its verdict on
        them. The default is ``"bundled"`` and cue phrases found in your texts.
    lemmas : bool
        Whether ``fit`` counts dictionary forms in place of stems. It needs the ``lemmas`` extra.
    extra_stop_words : list of str, optional
        Words for ``fit`` to drop as well as the language's stop words, each with its other forms.
    window : int, optional
        The words on each side of a gap in the word-frequency test. By default, the mean true segment, or else 230.
    threshold : float
        The log-odds that the word-frequency method must pass to cut. A higher one gains precision and loses recall.
    wordnet : path, optional
        A WordNet folder for ``fit`` to read synonyms from, in place of the bundled ones.
    random_state : int
        The seed of training. It gives the same model for any ``n_jobs``.
    n_jobs : int, optional
        The threads for ``fit`` and ``segment_many``. ``None`` is one, and -1 all cores.
    """

    _model: Model | None = None

    def __init__(
        self,
        method: str = "maxent",
        *,
        n_topics: int = 50,
        language: str = "en",
        init: str = "gap",
        rule: str = "decoder",
        features: Iterable[str | Evidence] | None = None,
        lemmas: bool = False,
        extra_stop_words: Iterable[str] | None = None,
        window: int | None = None,
        threshold: float = 0.0,
        wordnet: PathLike | None = None,
        random_state: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.method = method
        self.n_topics = n_topics
        self.language = language
        self.init = init
        self.rule = rule
        self.features = features
        self.lemmas = lemmas
        self.extra_stop_words = extra_stop_words
        self.window = window
        self.threshold = threshold
        self.wordnet = wordnet
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_hmm(cls, hmm: ForgetfulHMM, *, rule: str = "decoder") -> Self:
        """Return a segmenter of ``method="topic"`` that uses this HMM, which needs a vocabulary.

        An HMM without a background cuts very finely; ``background_weight=0.9`` suits segmenting.
        """
        if not isinstance(hmm, ForgetfulHMM):
            advice = "From a GaP or an NMF, make one with ForgetfulHMM(init=model, max_iter=0).fit(corpus)."
            raise TypeError(f"hmm must be a ForgetfulHMM, not {type(hmm).__name__}. {advice}")
        frozen = ForgetfulHMM._from_state(hmm._state(vocabulary=False), hmm.vocabulary_)
        if frozen.vocabulary_ is None:
            raise ValueError("To read text the HMM needs a vocabulary: pass one to ForgetfulHMM.from_parameters.")
        if frozen.vocabulary_ == Vocabulary._numbered(len(frozen.vocabulary_)):
            raise ValueError(
                "The model knows its words only by number, so it cannot read text. "
                "Fit it on Corpus.from_token_ids(ids, vocabulary=fhmm.Vocabulary(words))."
            )
        model = Model(Topics(frozen), own_lexicon(frozen.vocabulary_), WordFrequency())
        segmenter = cls("topic", n_topics=len(frozen.entry_prob_), language=model.language, rule=rule)
        segmenter._options({})
        segmenter._model = model
        return segmenter

    def fit(
        self,
        texts: Iterable[str | Document],
        boundaries: Boundaries | None = None,
        *,
        checkpoint: PathLike | None = None,
        client: Any = None,
    ) -> Self:
        """Learn a collection's words and topics and, where they are given, its boundaries.

        Parameters
        ----------
        texts : iterable of str or Document
            Read once. Only labelled texts stay in memory; a large collection goes to a temporary file.
        boundaries : iterable of (list of int or None), optional
            For each text, the character offsets at which a new segment starts, or ``None`` if it has no labels.
        checkpoint : path, optional
            Where to keep the topic model's progress. The same call resumes from it.
        client : dask.distributed.Client, optional
            Train the topic model on this cluster.
        """
        if isinstance(texts, Corpus):
            raise TypeError("A Corpus holds no texts. Pass those, or fit a ForgetfulHMM and use Segmenter.from_hmm.")
        check_many("texts", texts)
        options = self._options({})
        thread_count(self.n_jobs)
        check_table_size(whole_number("n_topics", self.n_topics), 1)
        if checkpoint is not None:
            check_destination(checkpoint, "checkpoint")
        if isinstance(self.features, Iterator):  # a second fit would find it used up
            self.features = list(self.features)
        if options.method != "maxent" and (self.features is not None or self.wordnet is not None):
            raise OptionError("features and wordnet belong to ", Option("method", "maxent"), f", not {self.method!r}.")
        recipe = Recipe(
            method=options.method,
            n_topics=int(self.n_topics),
            analyzer=self._analyzer(),
            init=one_of("init", self.init, ("gap", "nmf", "random")),
            features=check_features(self.features),
            needs_labels=self.features is not None,
            window=None if self.window is None else whole_number("window", self.window),
            wordnet=self.wordnet,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
        )
        self._model = fit(recipe, texts, boundaries, checkpoint=checkpoint, client=client)
        return self

    def segment(
        self,
        text: str | Document,
        *,
        method: str | None = None,
        language: str | None = None,
        n_segments: int | None = None,
        granularity: float = 1.0,
        max_size: int | None = None,
        min_size: int | None = None,
        min_duration: float | None = None,
        overlap: int = 0,
        length: Callable[[str], int] = len,
        rule: str | None = None,
        threshold: float | None = None,
        titler: Titler | None = None,
    ) -> Segmentation:
        """Cut one text into labelled segments. An empty text has none.

        Parameters
        ----------
        text : str or Document
        method, language, rule, threshold : optional
            In place of the segmenter's own, for this call.
        n_segments : int, optional
            An exact count. A text with too few places to cut gives one segment for each sentence, and a count that
            the size limits rule out raises ``ValueError``. By default the count is found, and may be one.
        granularity : float
            Roughly multiplies the number of cuts found: 2 is finer and 0.5 coarser.
        max_size : int, optional
            A hard limit on each segment's size, overlap included.
        min_size : int, optional
            The least size, wherever ``max_size`` and the text allow it.
        min_duration : float, optional
            The fewest seconds that a segment may last, wherever ``max_size`` and the recording allow it. The document
            must have times.
        overlap : int
            How far each segment may reach back into the one before.
        length : callable
            Measures a string, in the units of the three sizes; by default in characters.
        titler : callable, optional
            Your own maker of titles. It gets the list of a document's segments, which have fhmm's titles, and returns
            a string for each.
        """
        given = Given(
            method=method,
            language=language,
            n_segments=n_segments,
            granularity=granularity,
            max_size=max_size,
            min_size=min_size,
            min_duration=min_duration,
            overlap=overlap,
            length=length,
            rule=rule,
            threshold=threshold,
            titler=titler,
        )
        options = self._options(given)
        return pipeline.run(self._ready(options), as_document(text), options)

    def outline(
        self,
        text: str | Document,
        *,
        depth: int = 2,
        method: str | None = None,
        language: str | None = None,
        n_segments: int | None = None,
        granularity: float = 1.0,
        titler: Titler | None = None,
    ) -> Outline:
        """Return a text as a tree of titled sections, whose children join to their parent.

        The tree follows the levels of the text's headings, and a long stretch without any is divided by topic. For a
        text with no heading, the first level is what ``segment`` gives. A section with nothing to divide is a leaf.

        Parameters
        ----------
        text : str or Document
        depth : int
            The most levels.
        method, language, granularity : optional
            As for ``segment``.
        n_segments : int, optional
            An exact count for the first level, which is then what ``segment`` gives even for a text with headings.
        titler : callable, optional
            As for ``segment``. It is called once, with the sections of all levels in reading order.
        """
        given = Given(method=method, language=language, n_segments=n_segments, granularity=granularity, titler=titler)
        options = self._options(given | {"rule": "decoder"})
        return pipeline.outline(self._ready(options), as_document(text), options, whole_number("depth", depth))

    def segment_many(
        self,
        texts: Iterable[str | Document],
        *,
        n_jobs: int | None = None,
        client: Any = None,
        **options: Unpack[Given],
    ) -> Iterator[Segmentation]:
        """Yield each text's segments in order, reading only a few texts ahead. The options are those of ``segment``.

        The work runs on ``n_jobs`` threads (by default the segmenter's), or on a Dask cluster's ``client``.
        """
        check_many("texts", texts)
        checked = self._options(options)
        n_threads = thread_count(self.n_jobs if n_jobs is None else n_jobs)
        model, documents = self._ready(checked), as_documents(texts)
        if client is not None:
            return pipeline.run_on_cluster(model, documents, checked, client)
        return map_in_order(partial(pipeline.run, model, options=checked), documents, n_threads, pipeline.cost)

    def stream(
        self,
        pieces: Iterable[str],
        *,
        delay: int = feed.DELAY,
        max_size: int = feed.MAX_SIZE,
        method: str | None = None,
        language: str | None = None,
        granularity: float = 1.0,
        threshold: float | None = None,
    ) -> Iterator[Segment]:
        """Cut one text as it arrives, in constant memory. The segments' offsets count from the start of the feed.

        Parameters
        ----------
        pieces : iterable of str
            The text, split anywhere: lines, words or blocks. Nothing is put between them, and the way in which they
            are split does not change the result. An open text file will do.
        delay : int
            A segment is yielded by the time this many characters have followed it, or when the feed ends.
            A longer delay gives better cuts. At least 100, and below 400 a warning says that many cuts are missed.
        max_size : int
            The most characters in a segment. It bounds the memory when no boundary comes.
        method, language, granularity, threshold : optional
            As for ``segment``.
        """
        if isinstance(pieces, bytes) or not isinstance(pieces, Iterable):
            raise TypeError(f"pieces must be an iterable of str, not {type(pieces).__name__}.")
        options = self._options(Given(method=method, language=language, granularity=granularity, threshold=threshold))
        if options.rule == "paper":
            raise OptionError("A feed is cut by the decoder; this segmenter has ", Option("rule", "paper"), ".")
        live = feed.Feed(self._ready(options), options, delay, max_size)
        return live.segments([pieces] if isinstance(pieces, str) else pieces)

    @property
    def hmm(self) -> ForgetfulHMM:
        """A copy of the topic model, with its vocabulary and names. Changing it leaves the segmenter as it is."""
        return copy(self._current().topics.hmm)

    def top_words(self, n_words: int = 10, *, relevance: float | None = None) -> list[list[str]]:
        """Return the words that most set each topic apart. ``Segment.topic`` indexes the result.

        With a ``relevance``, they are ranked as by :meth:`ForgetfulHMM.top_words`.
        """
        if relevance is not None:
            return self.hmm.top_words(n_words, relevance=relevance)
        return self._current().topics.top_words(whole_number("n_words", n_words))

    @property
    def topic_names_(self) -> tuple[str, ...]:
        """Each topic's name from :meth:`name_topics`, or ``""`` if it has none."""
        return self._current().topics.hmm.topic_names_

    def name_topics(self, names: Names) -> Self:
        """Name the topics, as :meth:`ForgetfulHMM.name_topics` does. Segments then have a ``topic_name``."""
        self._model = self._current().with_hmm(self.hmm.name_topics(names))
        return self

    def weights(self) -> dict[str, float]:
        """Return the maximum-entropy model's weights by name: what one unit of each feature adds to the log-odds."""
        return self._current().required_maxent().named_weights()

    def save(self, path: PathLike) -> None:
        """Write a file that ``fhmm.load`` opens, in this and all later versions. A failure leaves ``path`` as is."""
        self._options({})
        whole_number("n_topics", self.n_topics)
        if self.window is not None:
            whole_number("window", self.window)
        model, settings = self._current(), {name: getattr(self, name) for name in SAVED}
        if self.features is not None and all(isinstance(name, str) for name in check_features(self.features)):
            settings["features"] = list(self.features)
        if isinstance(self.random_state, Integral) and self.random_state != 0:
            settings["random_state"] = self.random_state
        if extra_stop_words := self._analyzer().extra_stop_words:
            settings["extra_stop_words"] = sorted(extra_stop_words)
        storage.save(path, model, settings)

    def __sklearn_is_fitted__(self) -> bool:
        """Whether it can segment, which it can with the bundled model too."""
        return self._model is not None or self.features is None

    def _spans(self, document: Document, given: Given) -> list[tuple[int, int]]:
        """Return the start and end of each segment that the decoder would give."""
        options = self._options(given)
        return pipeline.unlabelled(self._ready(options), document, options)

    def _analyzer(self) -> Analyzer:
        """Return the way in which ``fit`` treats words."""
        if isinstance(self.extra_stop_words, Iterator):  # a second fit would find it used up
            self.extra_stop_words = list(self.extra_stop_words)
        extra = () if self.extra_stop_words is None else self.extra_stop_words
        return Analyzer(self.language, lemmas=bool(self.lemmas), extra_stop_words=extra)

    def _current(self) -> Model:
        if self._model is None and self.features is not None:
            raise NotFittedError("A Segmenter with its own choice of features must be fitted first.")
        return self._model or storage.bundled()

    def _ready(self, options: Options) -> Model:
        model = self._current()
        if options.method == "maxent":
            model.required_maxent()
        return model

    def _options(self, given: Given) -> Options:
        if unknown := given.keys() - Given.__annotations__.keys():
            raise TypeError(f"segment has no option {min(unknown)!r}; it has {', '.join(Given.__annotations__)}.")
        own: dict[str, Any] = {
            name: getattr(self, name) for name in ("method", "language", "rule", "threshold", "window")
        }
        chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        if chosen.get("method", self.method) != self.method:
            own["rule"] = "decoder"
        options = Options(**own | chosen)
        if "threshold" in chosen and options.method != "word-frequency":
            threshold, method = Option("threshold"), Option("method", "word-frequency")
            raise OptionError(threshold, " belongs to ", method, "; for the others, use ", Option("granularity"), ".")
        return options
