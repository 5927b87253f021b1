"""The meaning of ``random_state``."""

from numbers import Integral
from typing import Any

import numpy as np

from fhmm._errors import Option, OptionError


def generator(random_state: Any) -> np.random.Generator:
    """Read ``random_state`` as a seed, one of NumPy's generators, or ``None`` for fresh randomness."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    is_seed = isinstance(random_state, Integral) and int(random_state) >= 0
    if not (is_seed or random_state is None or isinstance(random_state, np.random.Generator)):
        raise OptionError(
            Option("random_state"), f" must be a whole number from 0, a Generator or None, not {random_state!r}."
        )
    return np.random.default_rng(random_state)
