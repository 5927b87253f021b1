"""Titles from a function of the user's own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import TypeVar

from fhmm._results import Segment

Titler = Callable[[Sequence[Segment]], Iterable[str]]
Titled = TypeVar("Titled", bound=Segment)


def check_titler(titler: object) -> None:
    """Refuse what is no function, before any work is done."""
    if titler is not None and not callable(titler):
        raise TypeError(f"titler must be a function from a list of segments to their titles, not {titler!r:.80}.")


def retitled(segments: Sequence[Titled], titler: Titler | None) -> tuple[Titled, ...]:
    """Return the segments with the titles that one call of ``titler`` gives them."""
    if titler is None or not segments:
        return tuple(segments)
    answer = titler(list(segments))
    if isinstance(answer, str | bytes | Mapping) or not isinstance(answer, Iterable):
        raise TypeError(f"titler must return a list with a title for each segment, not one {type(answer).__name__}.")
    titles = list(islice(answer, len(segments) + 1))
    if len(titles) != len(segments):
        given = "more" if len(titles) > len(segments) else len(titles)
        raise ValueError(f"titler must return a title for each of the {len(segments)} segments, but gave {given}.")
    for title in titles:
        if not isinstance(title, str):
            raise TypeError(f"Each title from titler must be a str, not {type(title).__name__}.")
    return tuple(replace(segment, title=title.strip()) for segment, title in zip(segments, titles, strict=True))
