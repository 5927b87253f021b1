"""Regular expressions that are compiled on first use. Most texts need few of them, and each can take milliseconds."""

import re
from typing import Any, cast


class _Uncompiled:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        member = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return member


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Do as ``re.compile``. Call the result's own methods: the functions of ``re`` do not take it."""
    return cast(re.Pattern[str], _Uncompiled(pattern, flags))
