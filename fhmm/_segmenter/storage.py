"""A model's file, and the one that comes with the package."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Lock

import numpy as np

from fhmm import _archive
from fhmm._archive import PathLike, State, stored_array
from fhmm._checks import real_number
from fhmm._errors import FormatError, LimitError
from fhmm._hmm.model import ForgetfulHMM
from fhmm._maxent.network import Network
from fhmm._segmenter.clues import SELF_CONTAINED, shared_clues
from fhmm._segmenter.maxent import MaxEnt, feature_names
from fhmm._segmenter.model import Model
from fhmm._word_models.lexicon import Lexicon
from fhmm._word_models.tagger import Tagger
from fhmm.evidence._base import Evidence, UsesTagger
from fhmm.evidence._topics import Topics
from fhmm.evidence._word_frequency import WordFrequency
from fhmm.evidence._wording import Wording

KIND, VERSION = "model", 2
BUNDLED_PATH = Path(__file__).parent.parent / "_bundled" / "english.fhmm"
MAX_FEATURES = 20_000
# Times any float32, it still fits a float64.
_LARGEST_WEIGHT = 1e30
_loading = Lock()


class _Bundled(Model):
    """Every installation has this model, so it pickles as a name."""

    def __reduce__(self) -> tuple[Callable[[], Model], tuple[()]]:
        return bundled, ()


def save(path: PathLike, model: Model, settings: State) -> None:
    """Write the model, with the settings of the segmenter that holds it."""
    if model.vocabulary._analyzer.tokenizer is not None:
        raise ValueError(
            "This segmenter reads text with a tokenizer of your own, and files hold no code. Keep the HMM's "
            "parameters and terms instead, and call Segmenter.from_hmm again."
        )
    state = {
        "settings": settings,
        "hmm": model.topics.hmm._state(),
        "own_exits": model.topics.own_exits,
        "lexicon": model.lexicon._state(),
        "word_frequency": model.word_frequency.get_state(),
        "wording": None if model.wording is None else model.wording.get_state(),
        "maxent": None if model.maxent is None else _maxent_state(model.maxent, model),
    }
    _archive.save(path, KIND, VERSION, state)


def from_state(state: State, path: PathLike, own_classes: dict[str, type[Evidence]]) -> Model:
    """Rebuild what ``save`` wrote, given the classes of any clues of the user's own."""
    model = Model(
        Topics(ForgetfulHMM._from_state(state["hmm"]), own_exits=state.get("own_exits") is True),
        Lexicon._from_state(state["lexicon"]),
        WordFrequency.from_state(state["word_frequency"]),
        None if state["wording"] is None else Wording.from_state(state["wording"]),
    )
    if model.topics.hmm.vocabulary_ is None or model.vocabulary._analyzer.tokenizer is not None:
        raise ValueError("the model has no vocabulary to read text with")
    if state["maxent"] is None:
        return model
    return replace(model, maxent=_maxent_from_state(state["maxent"], model, own_classes, path))


def bundled() -> Model:
    """Return the model that comes with the package, read once."""
    with _loading:
        return _read_bundled()


@cache
def _read_bundled() -> Model:
    with _archive.opened(BUNDLED_PATH, KIND, VERSION) as state:
        return _Bundled(**vars(from_state(state, BUNDLED_PATH, {})))


def _maxent_state(maxent: MaxEnt, model: Model) -> State:
    """Clues share the model's parts and one name tagger, so each of those is stored once."""
    _count_features(maxent.clues)
    shared, network, tagger, clues = shared_clues(model), maxent.network, None, []
    for clue in maxent.clues:
        own = type(clue) is not SELF_CONTAINED.get(clue.name) and type(clue) is not type(shared.get(clue.name))
        if own:
            _require_state(type(clue))
        if isinstance(clue, UsesTagger) and clue._tagger is not None:
            tagger, clue = clue._tagger._state(), clue._with_tagger(None)
        clues.append(
            {"name": clue.name, "own": own, "state": clue.get_state() if own or clue.name in SELF_CONTAINED else None}
        )
    return {
        "clues": clues,
        "tagger": tagger,
        "network": None if network is None else network._state(),
        "weights": maxent.weights,
        "network_weight": maxent.network_weight,
        "intercept": maxent.intercept,
        "weighs_headings": maxent.weighs_headings,
    }


def _require_state(kind: type[Evidence]) -> None:
    """Refuse a user's clue that would come back from the file without its arguments, or without what it learned."""
    own = {name for base in kind.__mro__ if base is not Evidence for name in vars(base)}
    if ("fit" in own or inspect.signature(kind).parameters) and not own >= {"get_state", "from_state"}:
        raise TypeError(f"{kind.__name__} learns or takes arguments, so to be saved it needs get_state and from_state.")


def _maxent_from_state(state: State, model: Model, own_classes: dict[str, type[Evidence]], path: PathLike) -> MaxEnt:
    shared, clues = shared_clues(model), []
    tagger = None if state["tagger"] is None else Tagger._from_state(state["tagger"])
    for stored in state["clues"]:
        name = stored["name"]
        if stored["own"] and name not in own_classes:
            raise FormatError(
                f"{path} uses the clue {name!r}, and files hold no code. "
                "Pass its class: fhmm.load(path, evidence=[...])."
            )
        classes = own_classes if stored["own"] else SELF_CONTAINED
        clue = classes[name].from_state(stored["state"]) if name in classes else shared[name]
        clues.append(clue._with_tagger(tagger) if isinstance(clue, UsesTagger) else clue)
    n_features = _count_features(clues)
    network = None if state["network"] is None else Network._from_state(state["network"], feature_names(clues))
    weights = stored_array(state, "weights", np.float64, (n_features,))
    numbers = [real_number(name, state[name]) for name in ("network_weight", "intercept")]
    if np.abs([*weights, *numbers]).max() > _LARGEST_WEIGHT:
        raise ValueError("the weights are so large that their sum could overflow")
    return MaxEnt(tuple(clues), network, weights, numbers[0], numbers[1], bool(state.get("weighs_headings", True)))


def _count_features(clues: Iterable[Evidence]) -> int:
    n_features = sum(len(clue.feature_names) for clue in clues)
    if n_features > MAX_FEATURES:
        raise LimitError(f"The model has {n_features:,} features; the limit for a file is {MAX_FEATURES:,}.")
    return n_features
