"""The checkpoint of an HMM whose ``init`` is a fitted model.

Its digest covers the bits of that model. When a script fits the model again, they differ by rounding from those that
the first release reached. So that release's files are known by the log-likelihood of their first iteration instead.
"""

import math
from collections.abc import Callable
from typing import Any

from fhmm._archive import PathLike, State
from fhmm._engine.checkpoint import Checkpoint

# A setting that the first release did not write.
_EXACT = {"init_known_by": "digest"}
_ROUNDING = 1e-6


class CheckpointAfterModel(Checkpoint):
    """``first_objective`` gives the corpus's log-likelihood under the start that the first release would take."""

    def __init__(
        self, path: PathLike, first_objective: Callable[[], float], *, settings: State, **options: Any
    ) -> None:
        super().__init__(path, settings=settings | _EXACT, **options)
        self._first_objective = first_objective

    def _refuse_other_fit(self, stored: State) -> None:
        if not _EXACT.keys() <= stored["settings"].keys():
            stored = stored | {"settings": stored["settings"] | _EXACT}
            if stored["data"] != self._data and self._began_alike(stored["objectives"]):
                stored["data"] = self._data
        super()._refuse_other_fit(stored)

    def _began_alike(self, objectives: list[float]) -> bool:
        return len(objectives) > 0 and math.isclose(objectives[0], self._first_objective(), rel_tol=_ROUNDING)
