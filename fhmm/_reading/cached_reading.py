"""The reading that a model makes, whose strings stay in the model's word cache until a clue asks for them."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fhmm._reading.reading import PerSpelling, Reading
from fhmm._reading.word_cache import CachedWords
from fhmm._reading.word_table import folded_keys, stem_keys

_ARRAYS = Reading.__dataclass_fields__.keys() - {"spellings", "folded", "stems"}


class CachedReading(Reading):
    """A copy made by ``dataclasses.replace`` or by pickling has its own lists of strings, and no cache."""

    _words: CachedWords | None = None

    @classmethod
    def of(cls, words: CachedWords, **fields: Any) -> Self:
        """Return a reading from all its fields but the three lists of strings."""
        reading, table = cls.__new__(cls), words.table
        keys = {folded_keys: table.folded_keys.take(words.rows), stem_keys: table.stem_keys.take(words.stem_rows)}
        vars(reading).update(fields, _words=words, _spelling=words.spelling, _results=keys)
        return reading

    @cached_property
    def spellings(self) -> list[str]:
        assert self._words is not None
        return self._words.table.spellings.chosen(self._words.rows)

    @cached_property
    def folded(self) -> list[str]:
        assert self._words is not None
        return self._words.table.analyzer.folded(self.spellings)

    @cached_property
    def stems(self) -> list[str]:
        assert self._words is not None
        return self._words.table.stems.chosen(self._words.stem_rows)

    def per_spelling(self, function: PerSpelling) -> NDArray[Any]:
        return self._words.values(function) if self._words and self._n_spellings else function(self.spellings)

    @property
    def _n_spellings(self) -> int:
        return len(self._words.rows if self._words else self.spellings)

    def _folded(self, form: int) -> str:
        return self._words.table.analyzer.folded([self._spelling(form)])[0] if self._words else self.folded[form]

    def _with(self, **changes: Any) -> Reading:
        return self.of(self._words, **self._arrays() | changes) if self._words else super()._with(**changes)

    def _with_fewer(self, forms_kept: NDArray[np.int32], terms_kept: NDArray[np.int32], **changes: Any) -> Reading:
        if not self._words:
            return super()._with_fewer(forms_kept, terms_kept, **changes)
        return self.of(self._words.only(forms_kept, terms_kept), **self._arrays() | changes)

    def _arrays(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _ARRAYS}
