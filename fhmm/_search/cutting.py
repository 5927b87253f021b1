"""How finely documents are cut into passages. The constants were chosen on Cranfield, in files of several lengths.

python -m evaluation.retrieval_joined --tune [--documents N]
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from fhmm._document import Document
from fhmm._parallel import map_in_order
from fhmm._segmentation import Segmentation

# Finer than for reading: a passage that spans two topics does more harm than half of one.
_GRANULARITY = 3.0
# In characters: the length of the files for which that was chosen, and of their passages.
_USUAL_DOCUMENT, _USUAL_PASSAGE = 20_000, 750
# Less than this much finer is not worth a second pass.
_LEAST_FACTOR, _MOST_FACTOR = 1.2, 100


@dataclass(frozen=True)
class PassageCutter:
    """A segmenter for search. For reading, a longer text gets longer segments; its passages should not grow so."""

    cut: Callable[..., Segmentation]

    def segment(self, document: Document, **options: Any) -> Segmentation:
        """Cut a document and, if both it and its passages are long, cut it again more finely."""
        result = self.cut(document, granularity=_GRANULARITY, **options)
        size = len(document.text)
        factor = min(math.sqrt(size / _USUAL_DOCUMENT), size / max(len(result), 1) / _USUAL_PASSAGE, _MOST_FACTOR)
        return result if factor < _LEAST_FACTOR else self.cut(document, granularity=_GRANULARITY * factor, **options)

    def segment_many(self, documents: Iterable[Document], *, n_jobs: int, **options: Any) -> Iterator[Segmentation]:
        """Yield each document's passages in order."""
        return map_in_order(partial(self.segment, **options), documents, n_jobs)
