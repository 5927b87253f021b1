"""Checks of a documents x words matrix. Some of the wording is what scikit-learn's own checks look for."""

from collections.abc import Iterator, Set, ValuesView
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._document import Document
from fhmm._errors import LimitError

_MOST_WORDS = np.iinfo(np.int32).max
_CHECKED_AT_ONCE = 1 << 22


def checked_matrix(given: Any, largest: float) -> Any:
    """Return ``given`` as a CSR matrix whose indexes can be trusted, with no duplicates. It is never changed."""
    from scipy import sparse

    matrix = given if sparse.issparse(given) else _numbers(given)
    if matrix.dtype.kind == "c":
        raise ValueError("Complex data not supported: X must hold real numbers.")
    if matrix.ndim != 2:
        raise ValueError(
            f"X must be a documents x words matrix, but its shape is {matrix.shape}. "
            "Reshape your data: one document is X.reshape(1, -1)."
        )
    if not matrix.shape[1]:
        raise ValueError(f"X has 0 feature(s) (shape={matrix.shape}) while a minimum of 1 is required.")
    if matrix.shape[1] > _MOST_WORDS:
        raise LimitError(f"X has {matrix.shape[1]:,} columns; the limit is {_MOST_WORDS:,}.")
    if getattr(matrix, "format", None) in ("csr", "csc"):
        _check_structure(matrix)
    # Always a new object: SciPy remembers that a matrix had no duplicates, even after its arrays have changed.
    matrix = sparse.csr_matrix(matrix)
    check_values("X", matrix.data[: matrix.nnz], largest)
    if matrix.dtype.itemsize > 8:  # long doubles
        matrix = matrix.astype(float)
    if not matrix.has_canonical_format:
        matrix = matrix.astype(np.result_type(matrix.dtype, np.float32))
        matrix.sum_duplicates()
    return matrix


def check_values(name: str, values: NDArray[Any], largest: float) -> None:
    """Raise unless all of ``values`` (n,) lie between 0 and ``largest``."""
    least, most = _extremes(values)
    if not np.isfinite([least, most]).all():
        raise ValueError(f"{name} contains NaN or infinity. Replace missing values with 0.")
    if least < 0:
        raise ValueError(f"Negative values in data: {name} holds {least:g}, but no count or weight can be under 0.")
    if most > largest:
        raise LimitError(f"{name} holds {most:g}, which is past the limit of {largest:g}. Scale it down.")


def _numbers(given: Any) -> NDArray[Any]:
    advice = "X must be a matrix of counts or a Corpus, not text. Use fhmm.Corpus.from_texts(texts)."
    # NumPy would pad every text to the length of the longest before it could be refused.
    first = next(iter(given), None) if isinstance(given, list | tuple | Set | ValuesView) else given
    if isinstance(first, str | Document) or isinstance(given, Iterator):
        raise ValueError(advice)
    if isinstance(first, list | tuple) and first and isinstance(first[0], str):
        raise ValueError(f"{advice} For lists of tokens, use Corpus.from_tokens.")
    array = np.asarray(given)
    if array.dtype.kind in "US":
        raise ValueError(advice)
    if array.dtype == np.float16:
        return array.astype(np.float32)
    try:
        return array if array.dtype.kind in "biufc" and array.dtype.isnative else array.astype(float)
    except OverflowError:
        raise LimitError("X holds a whole number past the largest float. Scale it down.") from None
    except (ValueError, TypeError):  # NumPy would quote a whole text of a Series or a DataFrame
        if any(isinstance(value, str | Document | list) for value in array.flat):
            raise ValueError(advice) from None
        raise


def _check_structure(matrix: Any) -> None:
    n_lines, line_length = matrix.shape if matrix.format == "csr" else matrix.shape[::-1]
    offsets = matrix.indptr
    n_entries = min(len(matrix.indices), len(matrix.data))
    if len(offsets) != n_lines + 1 or offsets[0] or offsets[-1] > n_entries or (offsets[1:] < offsets[:-1]).any():
        raise ValueError("X is not a valid sparse matrix: its indptr does not match its shape and entries.")
    least, most = _extremes(matrix.indices[: offsets[-1]])
    if offsets[-1] and (least < 0 or most >= line_length):
        raise ValueError(
            f"X is not a valid sparse matrix: the index {least if least < 0 else most:.0f} is out of range "
            f"for its shape, {matrix.shape}."
        )


def _extremes(values: NDArray[Any]) -> tuple[float, float]:
    blocks = [values[start : start + _CHECKED_AT_ONCE] for start in range(0, len(values), _CHECKED_AT_ONCE)]
    found = np.array([(block.min(), block.max()) for block in blocks] or [(0, 0)], float)
    return float(found.min()), float(found.max())
