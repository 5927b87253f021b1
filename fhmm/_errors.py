"""The errors that callers may want to tell apart. All three are also ``ValueError``."""


class FormatError(ValueError):
    """A file is not what it should be: damaged, of another kind, or from a newer fhmm."""


class LimitError(ValueError):
    """An input is past one of the documented size limits."""


class NotFittedError(ValueError, AttributeError):
    """A model was used before ``fit``."""


def missing_extra(feature: str, library: str, extra: str) -> ImportError:
    """Return the error for an optional library. It names a folder, since "fhmm" on PyPI would not be this project."""
    return ImportError(f'{feature} needs {library}. In fhmm\'s source folder, run: pip install ".[{extra}]"')
