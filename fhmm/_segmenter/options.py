"""The options of one call of ``segment``."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

from fhmm._checks import one_of, real_number, whole_number
from fhmm._chunking.chunk_cuts import Limits
from fhmm._chunking.chunks import check_limits
from fhmm._errors import Option, OptionError
from fhmm._labelling.titler import Titler, check_titler
from fhmm._maxent.network import Scale
from fhmm._segmenter.model import METHODS
from fhmm._text.languages import language_code

RULES = ("decoder", "paper")


class Given(TypedDict, total=False):
    """What ``segment`` takes beside the text."""

    method: str | None
    language: str | None
    n_segments: int | None
    granularity: float
    max_size: int | None
    min_size: int | None
    min_duration: float | None
    overlap: int
    length: Callable[[str], int]
    rule: str | None
    threshold: float | None
    titler: Titler | None


@dataclass(frozen=True, kw_only=True)
class Options:
    """The same, checked, and with the segmenter's own settings filled in."""

    method: str
    language: str
    rule: str
    threshold: float
    window: int | None = None
    n_segments: int | None = None
    granularity: float = 1.0
    max_size: int | None = None
    min_size: int | None = None
    min_duration: float | None = None
    overlap: int = 0
    length: Callable[[str], int] = len
    titler: Titler | None = None
    limits: Limits = field(init=False)

    @property
    def is_limited(self) -> bool:
        return self.max_size is not None or self.min_size is not None or self.overlap != 0

    def scale(self, n_words: int) -> Scale | None:
        """Return how finely a text of this length is to be cut, unless that is left to the model."""
        if self.n_segments is not None:
            return Scale(segment_words=n_words / min(self.n_segments, max(n_words, 1)))
        return None if self.granularity == 1 else Scale(granularity=self.granularity)

    def __post_init__(self) -> None:
        one_of("method", self.method, METHODS)
        one_of("rule", self.rule, RULES)
        language_code(self.language)
        check_titler(self.titler)
        real_number("threshold", self.threshold)
        real_number("granularity", self.granularity, minimum=1e-3, maximum=1e3)
        object.__setattr__(self, "limits", check_limits(self.max_size, self.min_size, self.overlap, self.length))
        if self.min_duration is not None:
            real_number("min_duration", self.min_duration, minimum=0)
        if self.n_segments is not None:
            whole_number("n_segments", self.n_segments)
            if self.granularity != 1:
                raise OptionError("Give ", Option("n_segments"), " or ", Option("granularity"), ", not both.")
        if self.rule == "paper":
            rule = Option("rule", "paper")
            if self.method != "topic":
                raise OptionError(rule, " belongs to ", Option("method", "topic"), f", not {self.method!r}.")
            if self.is_limited or self.min_duration or self.n_segments is not None or self.granularity != 1:
                raise OptionError(
                    rule, " cuts wherever the topic changes: it takes no count, granularity, size or duration."
                )
