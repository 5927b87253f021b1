"""The errors that callers may want to tell apart. All are also ``ValueError``."""


class FormatError(ValueError):
    """A file is not what it should be: damaged, of another kind, or from a newer fhmm."""


class LimitError(ValueError):
    """An input is past one of the documented size limits."""


class NotFittedError(ValueError, AttributeError):
    """A model was used before ``fit``."""
