"""Phrases that announce a topic, or sign one off."""

import copy
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._archive import stored_strings
from fhmm._checks import one_of, whole_number
from fhmm._reading.reading import Example, Reading
from fhmm._word_models.cue_induction import induce_cues
from fhmm._word_models.cue_phrases import CLASSES, PLACES, Cue, Matcher, parse_phrase
from fhmm.evidence._base import UsesTagger, stored_tagger

_BROADCAST = {
    "after": "joining us, good evening, good morning, this just in, welcome back, welcome to, brought to you by, "
    "coming up, still ahead, in other news, turning to, top story, and finally, <person> reports",
    "before": "this is <person>, i'm <person>, <person> <station>, <station> news, reporting from, back to you, "
    "stay with us, right back, thank you",
}


class Cues(UsesTagger):
    """The ``"cues"`` clue: which phrases stand beside each gap. Training weighs each phrase.

    Parameters
    ----------
    phrases : iterable of str
        Your own phrases, in any language. Case and punctuation are ignored. In English text, ``<person>``,
        ``<place>``, ``<company>`` and ``<station>`` match a name of that class, as in ``"over to <person>"``.
        Each phrase gives two features: ``after: PHRASE`` and ``before: PHRASE``. They look from the gap as far as the
        next possible cut, but at least 5 words and at most 20.
    broadcast : bool
        Whether to include the built-in phrases of English broadcast news, such as "joining us".
    n_induced : int
        How many more phrases ``fit`` may find in labelled text. Their features may also be named ``opens: PHRASE`` or
        ``closes: PHRASE``, for a phrase that touches the gap.

    Examples
    --------
    >>> Cues(["Next item"], broadcast=False).feature_names
    ('after: next item', 'before: next item')
    """

    name = "cues"

    def __init__(self, phrases: Iterable[str] = (), *, broadcast: bool = True, n_induced: int = 64) -> None:
        if isinstance(phrases, str):
            raise TypeError(f"phrases must be a list of strings: write [{phrases!r}].")
        own = [Cue(place, words, "") for words in map(parse_phrase, phrases) for place in ("after", "before")]
        given = {cue[:2]: cue for cue in own}
        for place, listed in _BROADCAST.items() if broadcast else ():
            for words in (tuple(phrase.split()) for phrase in listed.split(", ")):
                given.setdefault((place, words), Cue(place, words, "en"))
        self._n_induced = whole_number("n_induced", n_induced, minimum=0)
        self._use(list(given.values()), [])

    def _use(self, given: list[Cue], induced: list[Cue]) -> None:
        self._given, self._induced = given, induced
        cues = given + induced
        self._matcher = Matcher(cues)
        self._needs_tags = any(word in CLASSES for cue in cues for word in cue.words)
        several = len({cue.language for cue in induced}) > 1
        self.feature_names = tuple(
            f"{cue.place}: {' '.join(cue.words)}" + (f" ({cue.language})" if several and cue in induced else "")
            for cue in cues
        )

    def features(self, reading: Reading) -> NDArray[np.float32]:
        """Return ``(n_gaps, n_features)``: 1 where the phrase is in its place beside the gap, else 0."""
        _check_indexes(reading)
        tags = self._tags(reading) if self._needs_tags else np.zeros(len(reading.forms), dtype=np.uint8)
        return self._matcher.mark(reading, tags)

    def fit(self, examples: Sequence[Example]) -> Self:
        """Return a copy with the phrases of up to three words that best tell boundaries from other gaps.

        A phrase must mark five gaps, and pass a chi-squared test at p = 0.01. Any that an earlier ``fit`` found go.
        """
        if any(np.shape(labels) != reading.gaps.shape for reading, labels in examples):
            raise ValueError("Each example needs one label for each gap of its reading.")
        clue = copy.copy(self)
        clue._use(self._given, induce_cues(examples, self._n_induced, self._given) if self._n_induced else [])
        return clue

    def get_state(self) -> dict[str, Any]:
        """Return the phrases, and the name tagger if there is one."""
        given, induced = (
            [cue._asdict() | {"words": list(cue.words)} for cue in cues] for cues in (self._given, self._induced)
        )
        return super().get_state() | {"given": given, "induced": induced, "n_induced": self._n_induced}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> Self:
        """Rebuild the clue from ``get_state``'s result."""
        clue = cls(broadcast=False, n_induced=state["n_induced"])
        clue._use(list(map(_stored_cue, state["given"])), list(map(_stored_cue, state["induced"])))
        return clue._with_tagger(stored_tagger(state))


def _stored_cue(state: dict[str, Any]) -> Cue:
    words = tuple(stored_strings(state, "words"))
    if not words or not isinstance(state["language"], str):
        raise ValueError("a cue phrase lacks its words or its language")
    return Cue(one_of("a cue's place", state["place"], PLACES), words, state["language"])


def _check_indexes(reading: Reading) -> None:
    """Anyone can make a Reading, and the kernels trust it."""
    forms, gaps = reading.forms, reading.gaps
    if (
        len(reading.folded) != len(reading.spellings)
        or len(reading.gap_kinds) != len(forms)
        or (len(forms) and forms.view(np.uint32).max() >= len(reading.folded))
        or (len(gaps) and (gaps[0] < 1 or gaps[-1] >= len(forms) or (gaps[1:] <= gaps[:-1]).any()))
    ):
        raise ValueError("The reading's forms and gaps must index its spellings and its words, the gaps ascending.")
