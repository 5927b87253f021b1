"""Which column of a table, or field of a JSON object, is the text, and which names it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from fhmm._errors import FormatError, InPython

USUAL_TEXT_COLUMNS = ("text", "content", "body", "transcript", "document", "article")
# Any cell near the top of a table may be tried as a name.
_LONGEST_NAME = 500


@dataclass(frozen=True)
class Columns:
    """The names that the user gave, or ``None`` for the usual ones."""

    text: str | None = None
    id: str | None = None

    def __post_init__(self) -> None:
        for role, name in vars(self).items():
            if not isinstance(name, str | None):
                raise TypeError(f"{role}_column must be the name of a column, not {name!r:.80}.")

    @property
    def are_named(self) -> bool:
        return self.text is not None or self.id is not None

    def find_text(self, names: Sequence[str]) -> str | None:
        return find_name(names, USUAL_TEXT_COLUMNS if self.text is None else [self.text])

    def choose(self, names: Sequence[str], file_name: str) -> tuple[str, str | None]:
        """Return the text column and the id column as the file spells them."""
        text, identifier = self.find_text(names), find_name(names, [self.id or "id"])
        if text is None:
            raise _no_column(file_name, self.text or "text", names, "text")
        if identifier is None and self.id is not None:
            raise _no_column(file_name, self.id, names, "id")
        return text, identifier


def fold_name(name: str) -> str:
    """Return a column's name without its case, spaces, dashes and quotation marks."""
    return re.sub(r'[\s_\-"\ufeff\u200b]', "", name[:_LONGEST_NAME]).casefold()


def find_name(names: Sequence[str], wanted: Sequence[str]) -> str | None:
    """Return the name that matches the earliest wanted one: exactly, or else apart from case, spaces and dashes."""
    for name in wanted:
        if name in names:
            return name
        folded = fold_name(name)
        for candidate in names:
            if fold_name(candidate) == folded:
                return candidate
    return None


def _no_column(file_name: str, wanted: str, names: Sequence[str], role: str) -> FormatError:
    shown = ", ".join(repr(name[:30]) for name in names[:12]) + (", ..." if len(names) > 12 else "")
    return FormatError(
        f"{file_name} has no column {wanted!r}, only {shown}. Name the right one with --{role}-column",
        InPython(f"{role}_column"),
        ".",
    )
