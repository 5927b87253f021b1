"""Progress of long work. The library reports; only a listener, such as the command line, prints."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Listener = Callable[[str, int, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("fhmm_progress", default=None)


def report(stage: str, done: int, total: int | None = None) -> None:
    """Say that ``done`` steps of ``stage`` are finished, out of at most ``total``."""
    listener = _listener.get()
    if listener is not None:
        listener(stage, done, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    """Send this thread's reports to ``listener`` inside the block."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
