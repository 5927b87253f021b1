"""Where results go: standard output, or a file that is replaced only by a whole new one."""

import errno
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fhmm._cli import console, overwriting


def check_writable(
    path: str, sources: Sequence[str] | None = None, is_own: Callable[[str], bool] = overwriting.is_result
) -> None:
    """Fail now, not after the work, if ``path`` cannot be written or is among the inputs that ``sources`` stand for."""
    target = Path(path)
    if target.is_dir() or path.endswith(("/", os.sep)):
        raise IsADirectoryError(errno.EISDIR, "This is a folder; give the name of a file", path)
    if sources is not None and overwriting.is_at_risk(path, sources, is_own):
        raise overwriting.refusal(path)
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "Cannot be written: it is read-only", path)
    if not is_device(path):
        try:
            tempfile.TemporaryFile(dir=target.resolve().parent).close()
        except OSError as error:
            cause = "its folder does not exist" if error.errno == errno.ENOENT else error.strerror
            raise OSError(error.errno, f"Cannot be written: {cause}", path) from None


def writer(
    path: str | None,
    sources: Sequence[str],
    model: str | None,
    *,
    for_people: bool = False,
    may_be_anyones: bool = False,
) -> Callable[[Iterable[str]], None]:
    """Check ``path`` against a command's inputs now, and return the function that writes its result there.

    People write lists and chapters too. In such a format, an input is known as ours only if it comes out the same.
    """
    if path is None:
        return partial(write, for_people=for_people)
    inputs = [*sources, *([model] if model else [])]
    if may_be_anyones and overwriting.is_at_risk(path, inputs):
        return partial(_confirm, path=path)
    check_writable(path, inputs)
    return partial(write, path=path)


def _confirm(pieces: Iterable[str], path: str) -> None:
    if "".join(pieces).encode(errors="replace") != Path(path).read_bytes():
        raise overwriting.refusal(path)


def is_device(path: str) -> bool:
    """Whether ``path`` is a pipe or something like /dev/null, which is written to and never replaced."""
    return Path(path).exists() and not Path(path).is_file()


def terminal_style(path: str | None = None) -> dict[str, Any]:
    """Return the width and the use of colour that suit where the text goes."""
    if path is not None or sys.stdout is None or not sys.stdout.isatty():
        return {"width": 100, "colour": False}
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return {"width": max(20, min(100, shutil.get_terminal_size().columns)), "colour": colour}


def write(pieces: Iterable[str], path: str | None = None, *, for_people: bool = False) -> None:
    """Write each piece as it comes, in UTF-8; text for people follows the encoding of standard output instead."""
    if path is not None:
        from fhmm._archive import atomic_write

        with Path(path).open("wb") if is_device(path) else atomic_write(path) as file:
            file.writelines(piece.encode(errors="replace") for piece in pieces)
        return
    if sys.stdout is None:
        raise BrokenPipeError
    encoding = sys.stdout.encoding if for_people else "utf-8"
    on_terminal = sys.stdout.isatty()
    for piece in pieces:
        if on_terminal:
            console.clear_progress()
        sys.stdout.buffer.write(piece.encode(encoding, errors="replace"))
        sys.stdout.buffer.flush()
