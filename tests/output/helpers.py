"""Results and readings made by hand, so that these tests do not depend on any model."""

import re
from dataclasses import dataclass

import numpy as np

from fhmm import Document
from fhmm._reading.prepare import read
from fhmm._reading.word_cache import WordCache
from fhmm._results import Section, Segment
from fhmm._segmentation import Segmentation
from fhmm._text.analyzer import Analyzer

CACHES = {language: WordCache(Analyzer(language=language)) for language in ("en", "zh", "ja")}


def reading_of(text, language="en"):
    return read(Document(text) if isinstance(text, str) else text, CACHES[language])


@dataclass
class Detail:
    word_spans: np.ndarray
    mixtures: np.ndarray
    label: str

    def spans(self):
        return self.word_spans

    def topics(self):
        return self.mixtures

    def topic_runs(self, word_starts):
        return np.arange(len(word_starts)), self.mixtures

    def top_words(self, topic):
        return [f"{self.label}{topic}"]

    def sections(self, segments):
        starts = [0, *(segment.end for segment in segments)]
        return [Section(**vars(segment) | {"start": start}) for segment, start in zip(segments, starts, strict=False)]

    def segment_topics(self, starts):
        return self.mixtures[self.word_spans[:, 0].searchsorted(starts)]

    def topic_names(self):
        return ("",) * self.mixtures.shape[1]


def result_of(
    parts, *, titles=None, keywords=None, times=None, source=None, label="about", overlap=0, speakers=(), n_topics=None
):
    """Part ``i`` is a segment wholly of topic ``i``, counting round ``n_topics``."""
    text = "".join(parts)
    n_topics = n_topics or max(len(parts), 1)
    edges = np.cumsum([0, *map(len, parts)])
    spans = np.array([word.span() for word in re.finditer(r"\w+", text)], np.int64).reshape(-1, 2)
    segments = []
    for index in range(len(parts)):
        start, end = max(int(edges[index]) - overlap, 0), int(edges[index + 1])
        segments.append(
            Segment(
                start=start,
                end=end,
                text=text[start:end],
                topic=index % n_topics,
                keywords=keywords[index] if keywords else (f"key{index}", "word"),
                title=titles[index] if titles else f"Title {index}",
                confidence=0.75 if index else 1.0,
                start_time=times[index][0] if times else None,
                end_time=times[index][1] if times else None,
                speakers=speakers,
            )
        )
    mixtures = np.eye(n_topics, dtype=np.float32)[(edges.searchsorted(spans[:, 0], "right") - 1) % n_topics]
    return Segmentation(
        text=text,
        source=source,
        unknown_share=0.0,
        gap_offsets=edges[1:-1],
        gap_probabilities=np.full(len(edges[1:-1]), 0.75),
        _segments=tuple(segments),
        _detail=Detail(spans, mixtures, label),
    )


HOSTILE = (
    '=cmd|"/c" </span></title></style><script>document.title="run"</script><img src=x onerror="document.title=1"> '
    "&amp; --> \x1b[2J\x1b]0;title\x07 \x9b31m \u202egnp.exe \ud83d \x00 $\\frac{$ \r\n\r\n00:05 forged\u2028"
)


def hostile_result():
    return result_of(
        [HOSTILE, HOSTILE],
        titles=[HOSTILE, "$\\x$"],
        keywords=[(HOSTILE,), ("$\\x$",)],
        times=[(0, 5), (20, 30)],
        source=HOSTILE,
        label=HOSTILE,
        speakers=(HOSTILE,),
    )


_FEES, _SECRETS = "Fees are due on the first day of each month.", "Keep our plans secret from every other firm."
#: One document in three markups, by file name.
MARKED_UP = {
    "a.md": f"# Terms\n\n## Fees\n\n{_FEES}\n\n## Secrets\n\n{_SECRETS}\n",
    "a.rst": f"Terms\n=====\n\nFees\n~~~~\n\n{_FEES}\n\nSecrets\n~~~~~~~\n\n{_SECRETS}\n",
    "a.html": f"<h1>Terms</h1>\n<h2>Fees</h2>\n<p>{_FEES}</p>\n<h2>Secrets</h2>\n<p>{_SECRETS}</p>\n",
}
