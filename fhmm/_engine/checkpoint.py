"""The file from which an interrupted fit goes on."""

import dataclasses
import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from fhmm import _archive
from fhmm._archive import PathLike, State, stored_array
from fhmm._errors import FormatError

Parameters = TypeVar("Parameters")

KIND = "checkpoint"
VERSION = 1
_HASHED_AT_ONCE = 1 << 22


def fingerprint(arrays: Iterable[NDArray[Any]]) -> str:
    """Return a digest of the arrays' types, shapes and contents. Mapped arrays are not copied."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(f"{array.dtype.str}{array.shape}".encode())
        flat = array.reshape(-1)
        for start in range(0, flat.size, _HASHED_AT_ONCE):
            digest.update(np.ascontiguousarray(flat[start : start + _HASHED_AT_ONCE]).data)
    return digest.hexdigest()


def stored_settings(path: PathLike) -> State:
    """Return the settings of the fit that wrote a checkpoint."""
    with _archive.opened(path, KIND, VERSION) as stored:
        return dict(stored["settings"])


class Checkpoint:
    """A path, and what identifies the fit that may use it.

    ``settings`` holds JSON values: all that shapes the result, so not ``n_jobs``. ``data`` is the training data.
    ``check`` raises ``ValueError`` for stored parameters that have the right shapes but that no fit could reach.
    """

    def __init__(
        self,
        path: PathLike,
        *,
        model: str,
        settings: State,
        data: Iterable[NDArray[Any]],
        check: Callable[[Any], object],
    ) -> None:
        _archive.check_destination(path, "checkpoint")
        self._path, self._check = path, check
        self._settings = json.loads(json.dumps({"model": model, **settings}, default=np.generic.item))
        self._data = fingerprint(data)

    def write(self, parameters: Any, states: Sequence[NDArray[Any]], objectives: list[float]) -> None:
        """Replace the file atomically."""
        state = {
            "settings": self._settings,
            "data": self._data,
            "parameters": _fields(parameters),
            "states": {str(place): array for place, array in enumerate(states)},
            "objectives": objectives,
        }
        _archive.save(self._path, KIND, VERSION, state, compress=False)

    def read(
        self, start: Parameters, states: Sequence[NDArray[Any]]
    ) -> tuple[Parameters, list[NDArray[Any]], list[float]] | None:
        """Return the stored parameters, states and objectives, shaped as those given; ``None`` without a file."""
        if not Path(self._path).exists():
            return None
        with _archive.opened(self._path, KIND, VERSION) as stored:
            self._refuse_other_fit(stored)
            parameters = _rebuild(start, stored["parameters"])
            self._check(parameters)
            return (
                parameters,
                [_like(array, stored["states"], str(place)) for place, array in enumerate(states)],
                [float(objective) for objective in stored["objectives"]],
            )

    def _refuse_other_fit(self, stored: State) -> None:
        advice = "Delete it to start afresh, or choose another path."
        for name, value in self._settings.items():
            if (found := stored["settings"].get(name)) != value:
                raise FormatError(
                    f"{self._path} is a checkpoint of a fit with {name}={found!r}, not {value!r}. {advice}"
                )
        if stored["data"] != self._data:
            raise FormatError(f"{self._path} is a checkpoint of a fit to other data. {advice}")


def _fields(parameters: Any) -> State:
    values = {field.name: getattr(parameters, field.name) for field in dataclasses.fields(parameters)}
    return {name: _fields(value) if dataclasses.is_dataclass(value) else value for name, value in values.items()}


def _rebuild(start: Any, stored: State) -> Any:
    values = {field.name: _like(getattr(start, field.name), stored, field.name) for field in dataclasses.fields(start)}
    return dataclasses.replace(start, **values)


def _like(example: Any, stored: State, name: str) -> Any:
    if dataclasses.is_dataclass(example):
        return _rebuild(example, stored[name])
    if isinstance(example, np.ndarray):
        return stored_array(stored, name, example.dtype, example.shape)
    return None if example is None else type(example)(stored[name])
