"""The errors that callers may want to tell apart. All are also ``ValueError``."""

from typing import NamedTuple


class Option(NamedTuple):
    """An option that a message names, perhaps with its value."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


class InPython(str):
    """The name of an argument, in a message that has already named its flag. The command line leaves it out."""

    def __str__(self) -> str:
        return f" ({super().__str__()}= in Python)"


class Pieces:
    """For an exception whose ``args`` make one message: text, and options, which the command line writes as flags."""

    def __str__(self) -> str:
        return "".join(map(str, self.args))  # type: ignore[attr-defined]


class OptionError(Pieces, ValueError):
    """An option's value is wrong, or cannot be met."""


class InputWarning(Pieces, UserWarning):
    """An input or an option may not give what was meant."""


class FormatError(Pieces, ValueError):
    """A file is not what it should be: damaged, of another kind, or from a newer fhmm."""


class LimitError(Pieces, ValueError):
    """An input is past one of the documented size limits."""


class NotFittedError(ValueError, AttributeError):
    """A model was used before ``fit``."""


def missing_extra(feature: str, library: str, extra: str) -> ImportError:
    """Return the error for an optional library. It names a folder, since "fhmm" on PyPI would not be this project."""
    return ImportError(f'{feature} needs {library}. In fhmm\'s source folder, run: pip install ".[{extra}]"')
