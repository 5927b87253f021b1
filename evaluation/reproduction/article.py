"""Section 3.2: one article under the paper's five settings, beside fhmm's default."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import fhmm
from evaluation.reproduction.models import Run, Segments, paper_hmm, segments
from evaluation.reproduction.report import Finding, by_runs, spread, table

STORY_ID = 10643
N_TOP_WORDS = 20


class Setting(NamedTuple):
    kind: str
    n_topics: int
    exit_prob: float
    #: The first word of each segment that the paper prints, from 0.
    paper_starts: tuple[int, ...]

    @property
    def name(self) -> str:
        return f"{self.kind} {self.n_topics}, a₀ = {self.exit_prob}"


SETTINGS = (
    Setting("NMF", 30, 0.01, (0, 310, 354)),
    Setting("GaP", 50, 0.3, (0, 193, 195, 317, 318)),
    Setting("NMF", 50, 0.1, (0, 32, 258)),
    Setting("GaP", 75, 0.5, (0, 355, 356, 357, 358, 359)),
    Setting("GaP", 75, 0.1, (0, 302)),
)


class Reading(NamedTuple):
    """The article under one setting. The segments and the words are those of the first seed."""

    name: str
    segments: Segments
    top_words: list[list[str]]
    #: The number of segments for each seed.
    counts: list[int]
    paper_starts: tuple[int, ...] = ()


def measure(text: str, topics: dict[Run, fhmm.ForgetfulHMM], seeds: Sequence[int]) -> list[Reading]:
    """Segment the text under each of the paper's settings, and then with ``fhmm.segment``."""
    readings = []
    for setting in SETTINGS:
        hmms = [paper_hmm(topics[Run(setting.kind, setting.n_topics, seed)], setting.exit_prob) for seed in seeds]
        found = [segments(hmm, fhmm.Corpus.from_texts([text], vocabulary=hmm.vocabulary_)) for hmm in hmms]
        counts = [len(one.starts) for one in found]
        readings.append(Reading(setting.name, found[0], hmms[0].top_words(N_TOP_WORDS), counts, setting.paper_starts))
    result = fhmm.segment(text)
    starts = result.word_spans[:, 0].searchsorted([segment.start for segment in result])
    own = Segments(starts, np.diff(starts, append=len(result.word_spans)), np.array([one.topic for one in result]))
    return [*readings, Reading("fhmm's default", own, fhmm.load().top_words(N_TOP_WORDS), [len(result)])]


def describe(readings: Sequence[Reading]) -> str:
    """Return counts and lengths, and none of the article's text."""
    rows = []
    for reading in readings:
        lengths = reading.segments.lengths
        paper_lengths = np.diff(reading.paper_starts, append=lengths.sum()).astype(int)
        found = spread(reading.counts, 0) if len(reading.counts) > 1 else reading.counts[0]
        rows.append([reading.name, ", ".join(map(str, paper_lengths)), found, f"{np.median(lengths):g}"])
    return table(["Setting", "The paper's segment lengths", "Segments found", "Median length, first seed"], rows)


def judge(readings: Sequence[Reading]) -> Finding:
    """Compare the number of segments with the number that the paper prints for the same setting."""
    found, printed = np.transpose(
        [(count, len(one.paper_starts)) for one in readings if one.paper_starts for count in one.counts]
    )
    rule = "The paper's printed segments. We allow twice or half as many"
    check = by_runs(rule, f"{found.min()} to {found.max()} segments", np.maximum(found / printed, printed / found) <= 2)
    return Finding(f"Its example article falls into {printed.min()} to {printed.max()} segments", [check])


def in_full(text: str, readings: Sequence[Reading]) -> str:
    """Return every segment's text under its topic, and then the topics' top words, as the paper sets them out."""
    word_starts = np.array(fhmm.Document(text).word_spans)[:, 0]
    lines = []
    for reading in readings:
        starts, _, topics = reading.segments
        edges = [0, *word_starts[starts[1:]], len(text)]
        lines += ["", f"{reading.name}:"]
        for topic, start, end in zip(topics, edges, edges[1:], strict=False):
            lines.append(f"- T{topic:02} {' '.join(text[start:end].split())}")
        lines += [f"  T{topic:02}: {', '.join(reading.top_words[topic])}" for topic in np.unique(topics)]
    return "\n".join(lines)
