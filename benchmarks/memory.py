"""A process's memory, as Linux reports it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_SAMPLE_SECONDS = 0.02


def megabytes(field: str, process: int | str = "self") -> float:
    """Return a line of /proc's status: VmRSS is resident now, VmHWM its peak, RssAnon the part that is private."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{field}:")) * 1024 / 1e6


@contextmanager
def private_memory(process: int | str = "self") -> Iterator[list[float]]:
    """Sample the private memory while the block runs. The kernel's own peak would count mapped files too."""
    samples, done = [megabytes("RssAnon", process)], threading.Event()

    def watch() -> None:
        with suppress(OSError, StopIteration):  # the process has ended
            while not done.wait(_SAMPLE_SECONDS):
                samples.append(megabytes("RssAnon", process))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()
