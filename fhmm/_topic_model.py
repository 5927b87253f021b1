"""What GaP, NMF and the forgetful HMM share once they are fitted: top words, names, tables and a file."""

from collections.abc import Collection, Iterable, Mapping, Set
from copy import copy
from importlib import import_module
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fhmm import _archive
from fhmm._archive import PathLike, State, stored_strings
from fhmm._arrays import Doubles
from fhmm._checks import one_of, real_number, whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._estimator import Estimator

VERSION = 1
Names = Mapping[int, str] | Iterable[str]


class WordDistributions(NamedTuple):
    """Any of the models, as a mixture of distributions over words."""

    topics: NDArray[np.floating[Any]]  # (n_topics, n_words)
    shares: Doubles  # (n_topics,) of the words of the training text
    background: Doubles  # (n_words,) whatever the topic


class TopicModel(Estimator):
    """A model that gives each document a weight for each topic."""

    vocabulary_: Vocabulary | None
    # Empty until a topic is named.
    _topic_names: tuple[str, ...] = ()
    # scikit-learn's `clone` copies the attribute of this name.
    _sklearn_output_config: Mapping[str, str] = {}

    def top_words(self, n_words: int = 10, *, relevance: float = 1.0) -> list[list[str]]:
        """Return each topic's best words, best first. Without a vocabulary they are column numbers.

        Parameters
        ----------
        n_words : int
            The number of words for each topic.
        relevance : float
            From 0 to 1. At 1 the words are the topic's likeliest. Lower values favour words peculiar to the topic: they
            are ranked by ``log p(word | topic) - (1 - relevance) * log p(word)`` (Sievert and Shirley 2014).
        """
        topics, _, background = self._word_distributions()
        count = min(whole_number("n_words", n_words), len(background))
        discount = np.maximum(background, 1e-30) ** (real_number("relevance", relevance, minimum=0, maximum=1) - 1)
        label = str if self.vocabulary_ is None else self.vocabulary_.labels.__getitem__
        return [list(map(label, largest(topic * discount, count).tolist())) for topic in topics]

    @property
    def topic_names_(self) -> tuple[str, ...]:
        """Each topic's name from :meth:`name_topics`, or ``""`` if it has none."""
        return self._topic_names or ("",) * self._n_topics()

    def name_topics(self, names: Names) -> Self:
        """Give topics names, which are saved with the model and shown in its outputs. Another ``fit`` clears them.

        Parameters
        ----------
        names : dict from int to str, or list of str
            New names for some topics, by number, or one name for every topic. ``""`` removes a name.
        """
        self._topic_names = _renamed(self.topic_names_, names)
        return self

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return each topic's name, or else one such as ``"gap0"`` or ``"nmf0"``. ``input_features`` is ignored."""
        prefix = type(self).__name__.lower()
        return np.array([name or f"{prefix}{topic}" for topic, name in enumerate(self.topic_names_)], object)

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose what ``transform`` and ``fit_transform`` return, as for scikit-learn's transformers.

        Parameters
        ----------
        transform : {"default", "pandas", "polars"}, optional
            An array, or a DataFrame with the columns of :meth:`get_feature_names_out`. ``None`` changes nothing.
        """
        if transform is not None:
            self._sklearn_output_config = {"transform": one_of("transform", transform, ("default", "pandas", "polars"))}
        return self

    def save(self, path: PathLike) -> None:
        """Write the model with its vocabulary, settings and names. :meth:`load` opens it in all later versions too."""
        fitted = self._fitted_state()
        # What `load` would refuse, such as a setting changed since the fit, must not replace a good file.
        copy(self)._restore(fitted, self.vocabulary_)
        state = {
            "topic_names": list(self.topic_names_),
            "settings": self._saved_settings(),
            "output": self._sklearn_output_config.get("transform"),
            "vocabulary": None if self.vocabulary_ is None else self.vocabulary_._state(),
            "fitted": fitted,
        }
        _archive.check_destination(path, "path")
        _archive.save(path, self._FILE_KIND, VERSION, state)

    @classmethod
    def load(cls, path: PathLike) -> Self:
        """Open a file that :meth:`save` wrote. Opening a file never runs code from it.

        Raises
        ------
        FormatError
            If the file is damaged, holds another kind of model, or comes from a newer fhmm.
        """
        with _archive.opened(path, cls._FILE_KIND, VERSION) as state:
            settings = state["settings"]
            model = cls(
                **{name: tuple(value) if isinstance(value, list) else value for name, value in settings.items()}
            )
            vocabulary = None if state["vocabulary"] is None else Vocabulary._from_state(state["vocabulary"])
            model._restore(state["fitted"], vocabulary)
            return model.set_output(transform=state.get("output")).name_topics(stored_strings(state, "topic_names"))

    def _saved_settings(self) -> State:
        """A generator is not stored, so another fit of the loaded model draws a new seed."""
        seed = self.get_params()["random_state"]
        settings = self.get_params() | {"random_state": seed if isinstance(seed, Integral) else None}
        return {
            name: list(value) if isinstance(value, Collection) and not isinstance(value, str) else value
            for name, value in settings.items()
        }

    def _as_output(self, weights: NDArray[Any], given: Any) -> Any:
        """Return document-topic weights as ``set_output`` asked. A pandas DataFrame of counts passes on its index."""
        library = self._sklearn_output_config.get("transform", "default")
        if library == "default":
            return weights
        frames, columns = import_module(library), self.get_feature_names_out().tolist()
        if library == "polars":
            return frames.DataFrame(weights, schema=columns, orient="row")
        return frames.DataFrame(weights, columns=columns, index=given.index if hasattr(given, "iloc") else None)

    # What each model supplies.

    _FILE_KIND: str

    def _n_topics(self) -> int:
        """Return the number of topics, or raise NotFittedError."""
        raise NotImplementedError

    def _word_distributions(self) -> WordDistributions:
        raise NotImplementedError

    def _topic_amounts(self, corpus: Corpus) -> NDArray[np.floating[Any]]:
        """Return (n_documents, n_topics), each row in proportion to the document's words on each topic."""
        raise NotImplementedError

    def _fitted_state(self) -> State:
        """Return all that fitting learned, but for the vocabulary."""
        raise NotImplementedError

    def _restore(self, state: State, vocabulary: Vocabulary | None) -> None:
        """Take on a ``_fitted_state`` from a file, trusting nothing in it."""
        raise NotImplementedError


def largest(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Return the places of the largest values, largest first. Of equal ones the earlier wins."""
    places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def _renamed(current: tuple[str, ...], given: Any) -> tuple[str, ...]:
    if isinstance(given, str | bytes | Set) or not isinstance(given, Iterable):
        raise TypeError(f"names must be a dict such as {{0: 'Oil'}} or a list of names, not {given!r:.80}.")
    if hasattr(given, "items"):
        changes = dict(given.items())
    elif len(changes := dict(enumerate(given))) != len(current):
        raise ValueError(f"names has {len(changes)} names for {len(current)} topics. To name only some, pass a dict.")
    names = list(current)
    for topic, name in changes.items():
        if isinstance(topic, bool) or not isinstance(topic, Integral) or not 0 <= int(topic) < len(names):
            raise ValueError(f"There is no topic {topic!r:.80}: the topics are numbered from 0 to {len(names) - 1}.")
        if not isinstance(name, str):
            raise TypeError(f"The name of topic {topic} must be a str, not {type(name).__name__}.")
        names[int(topic)] = name.strip()
    first_uses: dict[str, int] = {}
    for topic, name in enumerate(names):
        if name and first_uses.setdefault(name, topic) != topic:
            raise ValueError(f"Topics {first_uses[name]} and {topic} are both named {name!r:.80}; names must differ.")
    return tuple(names) if first_uses else ()
