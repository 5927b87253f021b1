"""Standard error: messages of one line, and the progress of long work."""

import shutil
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fhmm._errors import InPython, Option, Pieces
from fhmm._progress import listening

# Work that ends sooner than this shows no progress at all.
QUIET_SECONDS = 1.0
_TERMINAL_SECONDS, _LOG_SECONDS = 0.1, 15.0
# The library's options whose flags have another name.
_RENAMED = {"n_segments": "segments", "n_topics": "topics", "n_jobs": "jobs", "random_state": "seed"}

_lock = threading.RLock()
_progress_width = 0


def error(message: str) -> None:
    """Print one line. Nothing in it, a file's name for example, can act on the terminal."""
    from fhmm._render.escape import for_terminal

    with _lock:
        clear_progress()
        _write(f"fhmm: {for_terminal(message)}\n")


def note(message: str) -> None:
    """Print one line about something that is not a failure."""
    error(f"note: {message}")


def describe(problem: BaseException) -> str:
    """Return a library's error or warning in the words of the command line."""
    if isinstance(problem, MemoryError):
        return "There is not enough memory. Try fewer --jobs or --topics, or split the input."
    if isinstance(problem, OSError) and problem.strerror:
        name = "" if problem.filename is None else f"{problem.filename or repr('')}: "
        return f"{name}{problem.strerror}."
    return "".join(map(_for_command_line, problem.args)) if isinstance(problem, Pieces) else str(problem)


def _for_command_line(piece: object) -> str:
    if not isinstance(piece, Option):
        return "" if isinstance(piece, InPython) else str(piece)
    flag = "--" + _RENAMED.get(piece.name, piece.name).replace("_", "-")
    return flag if piece.value is None else f"{flag} {piece.value}"


def clear_progress() -> None:
    """Wipe the progress line, so that something else can be written to the terminal."""
    global _progress_width
    with _lock:
        if _progress_width:
            _write("\r" + " " * _progress_width + "\r")
            _progress_width = 0


@contextmanager
def session() -> Iterator[None]:
    """Show the library's warnings and progress inside the block."""
    with warnings.catch_warnings(), listening(_Progress()):
        warnings.showwarning = lambda message, *_, **__: note(describe(message))
        try:
            yield
        finally:
            clear_progress()


class _Progress:
    """One line that rewrites itself on a terminal; in a log, a new line now and then."""

    def __init__(self) -> None:
        self._on_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._due = time.monotonic() + QUIET_SECONDS * (1 if self._on_terminal else 5)

    def __call__(self, stage: str, done: int, total: int | None) -> None:
        global _progress_width
        if (now := time.monotonic()) < self._due:
            return
        self._due = now + (_TERMINAL_SECONDS if self._on_terminal else _LOG_SECONDS)
        line = f"{stage}: {done:,}" + (f" of {total:,}" if total else "")
        if not self._on_terminal:
            error(line)
            return
        if total:
            line = f"[{'#' * (20 * min(done, total) // total):-<20}] {line}"
        line = line[: shutil.get_terminal_size().columns - 1]
        with _lock:
            _write("\r" + line.ljust(_progress_width))
            _progress_width = len(line)


def _write(text: str) -> None:
    # With standard error closed, the results and the exit status still count.
    with suppress(OSError, AttributeError):
        sys.stderr.write(text)
        sys.stderr.flush()
