"""What one huge document costs: ``python -m benchmarks.scaling`` (Linux).

Each case runs in a fresh process, on a tenth of the words and then on all of them.
"""

import argparse
import re
import signal
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise, product
from multiprocessing import get_context
from typing import Any, NamedTuple

import fhmm
from benchmarks import data
from benchmarks.memory import megabytes
from benchmarks.ratios.row import best_time, now

MOST_GROWTH, MOST_MEGABYTES, LONGEST_WAIT = 13, 500, 1.0


def _plain_words(prose: str) -> list[str]:
    return re.findall(r"[^\W_]+", prose.lower())


SHAPES: dict[str, Callable[[str], str]] = {
    "prose": lambda prose: prose,
    "one-line": lambda prose: " ".join(prose.split()),
    "unpunctuated": lambda prose: " ".join(_plain_words(prose)[: len(prose.split())]),
    "one-word": lambda prose: "market " * len(prose.split()),
    "paragraphs": lambda prose: "\n\n".join(_plain_words(prose)[: len(prose.split()) // 2]),
}
SETTINGS: dict[str, dict[str, Any]] = {
    "maxent": {},
    "topic": {"method": "topic"},
    "word-frequency": {"method": "word-frequency"},
    "cohesion": {"method": "cohesion"},
    "topic-cohesion": {"method": "topic-cohesion"},
    "n_segments": {"n_segments": 100},
    "max_size": {"max_size": 1000},
}


class Cost(NamedTuple):
    small_seconds: float
    seconds: float
    added_megabytes: float  # at the peak, with the loading of the model
    longest_wait: float  # before Python could have answered Ctrl-C

    @property
    def growth(self) -> float:
        return self.seconds / self.small_seconds

    @property
    def is_within_bounds(self) -> bool:
        return (
            self.growth <= MOST_GROWTH and self.added_megabytes <= MOST_MEGABYTES and self.longest_wait <= LONGEST_WAIT
        )


def measure(small: str, large: str, options: dict[str, Any]) -> Cost:
    """Segment both texts in this process, which must have done nothing else."""
    before = megabytes("VmRSS")
    fhmm.segment(large[:5000], **options)
    # One run each: a second would find its words in the cache, which the large text's one run cannot.
    small_seconds = best_time(lambda: fhmm.segment(small, **options), repeat=1)
    heard = [now()]
    signal.signal(signal.SIGALRM, lambda number, frame: heard.append(now()))
    signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
    fhmm.segment(large, **options)
    signal.setitimer(signal.ITIMER_REAL, 0)
    heard.append(now())
    longest_wait = max(later - earlier for earlier, later in pairwise(heard))
    return Cost(small_seconds, heard[-1] - heard[0], megabytes("VmHWM") - before, longest_wait)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scaling", description=__doc__)
    parser.add_argument("--words", type=int, default=2_000_000, help="the large size; half of it for paragraphs")
    parser.add_argument("--shape", action="append", choices=SHAPES, help="by default, all")
    parser.add_argument("--setting", action="append", choices=SETTINGS, help="by default, all")
    arguments = parser.parse_args()
    prose = [data.long_text(arguments.words // 10), data.long_text(arguments.words)]
    texts = {shape: [SHAPES[shape](text) for text in prose] for shape in arguments.shape or SHAPES}

    print(f"From {data.NAME}. Bounds: {MOST_GROWTH}x, {MOST_MEGABYTES} MB, {LONGEST_WAIT:g} s.\n")
    print("| Text | Setting | Words | Seconds | Over a tenth of the words | MB added | Ctrl-C waits, s | |")
    print("|---|---|---:|---:|---:|---:|---:|---|")
    n_missed = 0
    for (shape, (small, large)), setting in product(texts.items(), arguments.setting or SETTINGS):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            cost = process.submit(measure, small, large, SETTINGS[setting]).result()
        n_missed += not cost.is_within_bounds
        print(
            f"| {shape} | {setting} | {len(large.split()):,} | {cost.seconds:.2f} | {cost.growth:.1f}x "
            f"| {cost.added_megabytes:.0f} | {cost.longest_wait:.2f} | {'ok' if cost.is_within_bounds else 'MISSED'} |",
            flush=True,
        )
    return int(n_missed > 0)


if __name__ == "__main__":
    sys.exit(main())
