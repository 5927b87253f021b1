"""A text, and what is known of its structure."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fhmm._checks import real_number
from fhmm._text.layout import NO_LAYOUT, PARAGRAPH_GAP, Cue, Layout, Turn
from fhmm._text.limits import check_document_size
from fhmm._text.scan import scan
from fhmm._text.words import Words

_LATEST_TIME = 1e10  # seconds: enough for a Unix time


@dataclass(frozen=True, repr=False)
class Document:
    """A text to segment or to train on.

    A plain string serves wherever a document does. Use :meth:`from_sentences` for text that is already split, and
    :func:`fhmm.read` for files.

    Parameters
    ----------
    text : str
        The text. Every offset is an index into it.
    source : str, optional
        Where it came from, such as a file name.
    """

    text: str
    source: str | None = field(default=None, kw_only=True)
    _layout: Layout = field(default=NO_LAYOUT, init=False)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            advice = " Decode it, or use fhmm.read for a file." if isinstance(self.text, bytes) else ""
            raise TypeError(f"A text must be a str, not {type(self.text).__name__}.{advice}")
        check_document_size(len(self.text))

    @classmethod
    def from_sentences(
        cls,
        sentences: Iterable[str],
        *,
        paragraph_starts: Iterable[int] | None = None,
        speakers: Iterable[str] | None = None,
        times: Iterable[tuple[float, float]] | None = None,
    ) -> "Document":
        """Join sentences with single spaces. The document is cut only between them.

        Parameters
        ----------
        sentences : iterable of str
            The sentences, or any other units, such as speaker turns.
        paragraph_starts : iterable of int, optional
            The index of each sentence that begins a paragraph.
        speakers : iterable of str, optional
            Who says each sentence: one name for each.
        times : iterable of (float, float), optional
            When each sentence starts and ends, in seconds. Segments then have times, and can be made into chapters.
        """
        if isinstance(sentences, str | bytes):
            raise TypeError("sentences must be a list of strings, not one string. For a whole text use Document(text).")
        sentences = list(sentences)
        try:
            text = " ".join(sentences)
        except TypeError as error:
            raise TypeError(f"Every sentence must be a str ({error}).") from None
        starts = tuple(accumulate([len(sentence) + 1 for sentence in sentences], initial=0))[:-1]
        paragraphs = None if paragraph_starts is None else _paragraph_offsets(paragraph_starts, starts)
        turns = () if speakers is None else _turns(speakers, starts)
        cues = () if times is None else _cues(times, starts)
        layout = Layout(sentence_starts=starts, paragraph_starts=paragraphs, turns=turns, cues=cues)
        return cls._with_layout(text, layout)

    @classmethod
    def _with_layout(cls, text: str, layout: Layout, source: str | None = None) -> "Document":
        document = cls(text, source=source)
        object.__setattr__(document, "_layout", layout)
        return document

    @cached_property
    def _words(self) -> Words:
        words = scan(self.text, self._layout)
        words.spans.flags.writeable = words.sentence_starts.flags.writeable = False
        return words

    @property
    def word_spans(self) -> NDArray[np.int64]:
        """``(n_words, 2)``: where each word starts and ends, stop words included."""
        return self._words.spans

    @property
    def sentence_starts(self) -> NDArray[np.int64]:
        """``(n_sentences,)``: the offset of each sentence that has a word, found with the English abbreviations."""
        return self._words.sentence_starts

    @property
    def paragraph_starts(self) -> NDArray[np.int64]:
        """``(n_paragraphs,)``: the offset of each paragraph that has a word."""
        words = self._words
        return words.sentence_starts[words.gap_kinds[words.sentence_words] == PARAGRAPH_GAP]

    def __getstate__(self) -> dict[str, Any]:
        return {"text": self.text, "source": self.source, "_layout": self._layout}

    def __repr__(self) -> str:
        shown = self.text if len(self.text) <= 60 else f"{self.text[:57]}..."
        return f"Document({shown!r})" if self.source is None else f"Document({shown!r}, source={self.source!r})"


def hint_if_missing(text: object) -> str:
    """Return advice for a table's empty cell, which is None, NaN or pandas' NA."""
    is_missing = isinstance(text, float | None) or type(text).__name__ == "NAType"
    return " Leave out the missing values." if is_missing else ""


def as_document(text: object, name: str = "A text") -> Document:
    """Return a text as a Document, or say what it should have been."""
    if isinstance(text, str | Document):
        return Document(text) if isinstance(text, str) else text
    hints = {
        PathLike | bytes: " To read a file, use fhmm.read(path); for several, fhmm.read_corpus.",
        list | tuple: " For sentences use Document.from_sentences, and for several texts segment_many.",
    }
    hint = "".join(hint for kind, hint in hints.items() if isinstance(text, kind)) + hint_if_missing(text)
    raise TypeError(f"{name} must be a str or a Document, not {type(text).__name__}.{hint}")


def check_many(name: str, texts: object) -> None:
    """Refuse what is no collection of texts. A string would give its characters, and a table its keys."""
    kind = type(texts).__name__
    is_iterable = getattr(texts, "__iter__", getattr(texts, "__getitem__", None)) is not None
    if isinstance(texts, str | bytes | Document) or not is_iterable:
        hint = "For files and folders, pass fhmm.read_corpus(path)."
        raise TypeError(f"{name} must be a list or other iterable of texts, not one {kind}; try [text]. {hint}")
    if isinstance(texts, Mapping) or hasattr(texts, "columns"):
        raise TypeError(f"{name} is a {kind}, which would give its keys. Pass its values, or a column.")


def _paragraph_offsets(indexes: Iterable[int], starts: tuple[int, ...]) -> tuple[int, ...]:
    offsets: set[int] = set()
    for index in indexes:
        if isinstance(index, bool) or not isinstance(index, Integral) or not 0 <= index < len(starts):
            raise ValueError(f"paragraph_starts must hold indexes of the {len(starts)} sentences, not {index!r}.")
        offsets.add(starts[index])
    return tuple(sorted(offsets))


def _turns(speakers: Iterable[str], starts: tuple[int, ...]) -> tuple[Turn, ...]:
    if isinstance(speakers, str):
        raise TypeError("speakers must be a list with one name for each sentence, not one string.")
    names = list(map(str, speakers))
    if len(names) != len(starts):
        raise ValueError(f"speakers must have one name for each of the {len(starts)} sentences, not {len(names)}.")
    return tuple(Turn(starts[index], name) for index, name in enumerate(names) if not index or name != names[index - 1])


def _cues(times: Iterable[tuple[float, float]], starts: tuple[int, ...]) -> tuple[Cue, ...]:
    try:
        pairs = [(start, end) for start, end in times]
    except (TypeError, ValueError):
        raise TypeError("times must be a list of pairs: each sentence's start and end, in seconds.") from None
    if len(pairs) != len(starts):
        raise ValueError(f"times must have one pair for each of the {len(starts)} sentences, not {len(pairs)}.")
    cues = []
    for index, (start, end) in enumerate(pairs):
        start = real_number(f"The start time of sentence {index}", start, minimum=0, maximum=_LATEST_TIME)
        end = real_number(f"The end time of sentence {index}", end, minimum=start, maximum=_LATEST_TIME)
        cues.append(Cue(starts[index], start, end))
    return tuple(cues)
