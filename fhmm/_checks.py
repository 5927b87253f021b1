"""Checks of arguments, with errors that name the argument."""

import math
from collections.abc import Collection
from contextlib import suppress
from numbers import Integral, Real

from fhmm._errors import Option, OptionError


def whole_number(name: str, value: object, *, minimum: int = 1) -> int:
    """Return ``value`` as an int, if it is a whole number of at least ``minimum``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise OptionError(_named(name), f" must be a whole number of at least {minimum}, not {value!r:.80}.")
    return int(value)


def real_number(name: str, value: object, *, minimum: float = -math.inf, maximum: float = math.inf) -> float:
    """Return ``value`` as a float, if it is finite and within the bounds, both included."""
    with suppress(OverflowError):  # a whole number past the largest float
        if isinstance(value, Real) and math.isfinite(value) and minimum <= float(value) <= maximum:
            return float(value)
    limits = [f" {word} {bound:g}" for word, bound in (("from", minimum), ("up to", maximum)) if math.isfinite(bound)]
    raise OptionError(_named(name), f" must be a finite number{''.join(limits)}, not {value!r:.80}.")


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """Return ``value``, if it is among ``choices``."""
    if not isinstance(value, str) or value not in choices:
        raise OptionError(_named(name), f" must be one of {', '.join(map(repr, choices))}, not {value!r:.80}.")
    return value


def _named(name: str) -> Option | str:
    return Option(name) if name.isidentifier() else name  # or a phrase, such as "each feature"
