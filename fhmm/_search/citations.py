"""What an index keeps about a passage besides its text, offset and times. It is stored as one JSON object."""

import json
from dataclasses import dataclass
from operator import index
from typing import Any

from fhmm._errors import FormatError
from fhmm._text.layout import Layout, visible_text

#: The fields that a hit has from its segment.
CITED = ("title", "headings", "line", "page", "table_header")
_TYPES = {"title": str, "line": int, "page": int, "table_header": str}


@dataclass(frozen=True, kw_only=True)
class Citation:
    """The defaults are what an index of format 1 has."""

    title: str = ""
    headings: tuple[str, ...] = ()
    line: int | None = None
    page: int | None = None
    table_header: str | None = None
    #: The markup that a viewer would not show, as offsets into the passage.
    hidden: tuple[tuple[int, int], ...] = ()

    def shown(self) -> dict[str, Any]:
        """Return the fields of a hit."""
        return {name: getattr(self, name) for name in CITED}

    def visible(self, text: str) -> str:
        """Return the passage's text without its hidden markup."""
        return visible_text(text, Layout(hidden=self.hidden), 0, len(text)) if self.hidden else text

    def encode(self) -> str:
        """Return JSON without the defaults, or nothing if all are."""
        fields = {name: value for name, value in vars(self).items() if value}
        return json.dumps(fields, ensure_ascii=False, separators=(",", ":")) if fields else ""

    @classmethod
    def decode(cls, stored: str) -> "Citation":
        try:
            fields = json.loads(stored or "{}")
            headings = tuple(map(str, fields.pop("headings", ())))
            hidden = tuple((index(start), index(end)) for start, end in fields.pop("hidden", ()))
            if all(isinstance(value, _TYPES[name]) for name, value in fields.items()):
                return cls(headings=headings, hidden=hidden, **fields)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            pass
        raise FormatError("The index file is damaged: a passage's citation cannot be read. Build the index again.")
