"""Checks of what a user passes to the model."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fhmm._checks import one_of, real_number
from fhmm._hmm.baum_welch import LEARNABLE, Rules
from fhmm._hmm.chain import N_GAP_KINDS

# Canny and Rattenbury double the exit probabilities between sentences, and quadruple them between paragraphs.
PAPER_GAP_FACTORS = (1.0, 2.0, 4.0)


@dataclass(frozen=True)
class Settings:
    """The checked options that shape the parameters."""

    passage_length: float | None
    background_weight: float
    rules: Rules

    @property
    def first_gap_factors(self) -> tuple[float, ...]:
        return self.rules.gap_factors or PAPER_GAP_FACTORS


def checked_settings(passage_length: Any, background_weight: Any, gap_factors: Any, learn: Any) -> Settings:
    if passage_length is not None:
        passage_length = real_number("passage_length", passage_length, minimum=1)
    weight = real_number("background_weight", background_weight, minimum=0, maximum=1)
    if np.float32(weight) == 1:
        raise ValueError("background_weight must be less than 1, or the topics would explain no word.")
    if isinstance(learn, str) or not isinstance(learn, Collection):
        raise ValueError(f"learn must be a tuple of names from {LEARNABLE}, not {learn!r}.")
    names = tuple(sorted({one_of("Each name in learn", name, LEARNABLE) for name in learn}))
    return Settings(passage_length, weight, Rules(names, _gap_factors(gap_factors)))


def _gap_factors(given: Any) -> tuple[float, ...] | None:
    if isinstance(given, str) and given == "learned":
        return None
    if isinstance(given, str) or not isinstance(given, Iterable) or len(factors := tuple(given)) != N_GAP_KINDS:
        raise ValueError(
            f"gap_factors must be 'learned' or three numbers, for word, sentence and paragraph gaps, not {given!r}."
        )
    return tuple(real_number("Each of gap_factors", factor, minimum=0) for factor in factors)
