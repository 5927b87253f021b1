import numpy as np
from numpy.typing import NDArray

def count_terms(
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    first_document: int,
    form_terms: NDArray[np.int32],
    form_counts: NDArray[np.int64],
    term_documents: NDArray[np.int64],
) -> None: ...
def renumber(ids: NDArray[np.int32], final_ids: NDArray[np.int32]) -> None: ...
def count_rows(
    ids: NDArray[np.int32],
    offsets: NDArray[np.int64],
    places: NDArray[np.int64],
    row_ends: NDArray[np.int64],
    columns: NDArray[np.int32],
    counts: NDArray[np.int32],
) -> int: ...
