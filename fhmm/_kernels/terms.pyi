from collections.abc import Callable

def folded(spellings: list[str], fold: Callable[[str], str]) -> list[str]: ...
def of_words(
    words: list[str],
    stop_words: frozenset[str],
    longest: int,
    counted_part: Callable[[str], str | None],
    to_terms: Callable[[list[str]], list[str]],
) -> list[str | None]: ...
