"""Which texts the network learns from, how many of each, and how finely each kind should be cut."""

from typing import NamedTuple

# Each corpus of speech has habits of its own: transcribers give a talk a heading for nearly every slide. So the network
# learns where their cuts are and what kind of speech it has, and the kind says how many chapters to aim for.
OTHER, LECTURE, CONVERSATION, MEETING = range(4)
# For each kind of speech: the chapters in 10,000 words, and the power of the length with which their number grows.
# Chosen on the dev splits.
CHAPTERS = [(6.0, 0.4), (16.5, 0.1), (6.0, 0.4)]


class Share(NamedTuple):
    shape: str  # a method of Shapes
    source: str
    n_texts: int
    weight: float = 1  # of each gap in the loss
    kind: int = OTHER
    kept: float = 1  # the share of its main boundaries that another author would have marked

    @property
    def is_long_run(self) -> bool:
        return self.shape in ("feed", "log")

    @property
    def is_natural(self) -> bool:
        """Whether its texts are as their authors wrote them, and not joined."""
        return self.shape in ("whole", "part")


MIX = [
    Share("whole", "podcast-changelog", 370, 1.4, CONVERSATION),
    Share("whole", "podcast-changelog-news", 200, 1.4),
    Share("whole", "podcast-devtools", 314, 2, CONVERSATION),
    Share("whole", "podcast-optech", 110, 1, CONVERSATION),
    Share("whole", "talks-bitcoin", 700, 1.4, LECTURE),
    Share("whole", "meetings-ethereum", 140, 1, MEETING),
    Share("whole", "meetings-tinyrec", 34),
    Share("whole", "qmsum-ami", 270, 1.5, MEETING),
    Share("whole", "qmsum-icsi", 41, 1, MEETING),
    Share("whole", "tiage", 300, 0.5),
    Share("part", "podcast-changelog", 150, 1, CONVERSATION),
    Share("part", "podcast-devtools", 60, 1, CONVERSATION),
    Share("whole", "wikipedia-en", 1100),
    Share("whole", "wikipedia-en-2019", 1350),
    Share("part", "wikipedia-en", 500),
    Share("part", "wikipedia-en-2019", 700),
    Share("whole", "kyoto-en", 400, 0.7, kept=0.6),
    Share("whole", "papers-elife-plos", 491, 2.5),
    Share("whole", "manuals", 1000),
    Share("whole", "proposals-peps", 300),
    Share("whole", "legal-canada", 341),
    Share("whole", "legal-github", 150),
    Share("whole", "books-nonfiction", 19),
    Share("whole", "reports-almanac", 115),
    Share("whole", "guides-multilingual", 220),
    Share("whole", "kyoto-ja", 300, 0.7, kept=0.6),
    Share("one_topic", "wikipedia-en", 1200, 1.5),
    Share("one_topic", "wikipedia-en-2019", 900, 1.5),
    Share("one_topic", "manuals", 300, 1.5),
    Share("one_topic", "papers-elife-plos", 150, 1.5),
    Share("one_topic", "talks-bitcoin", 150),
    Share("one_topic", "podcast-changelog", 150),
    Share("one_topic", "kyoto-ja", 150, 1.5),
    Share("excerpts", "wikipedia-en", 800, 0.5),
    Share("excerpts", "wikipedia-en-2019", 800, 0.5),
    Share("excerpts", "kyoto-ja", 300, 0.5),
    Share("excerpts", "podcast-changelog-news", 100, 0.5),
    Share("stories", "wikipedia-en", 500, 0.5),
    Share("stories", "wikipedia-en-2019", 550, 0.5),
    Share("stories", "kyoto-en", 200, 0.5),
    Share("reports", "wikipedia-en", 450, 0.5),
    Share("reports", "wikipedia-en-2019", 500, 0.5),
    Share("reports", "kyoto-en", 200, 0.5),
    Share("feed", "wikipedia-en", 45, 0.5),
    Share("feed", "wikipedia-en-2019", 45, 0.5),
    Share("conversations", "tiage", 800, 1.5),
    Share("conversations", "qmsum-ami", 400, 1.5),
    Share("conversations", "qmsum-icsi", 300, 1.5),
    Share("conversations", "podcast-changelog", 900, 1.5),
    Share("feed", "tiage", 30, 0.5),
    Share("feed", "qmsum-ami", 15, 0.5),
    Share("feed", "podcast-changelog", 35, 0.5),
    Share("log", "tiage", 30, 0.5),
    Share("log", "qmsum-ami", 15, 0.5),
    Share("log", "podcast-changelog", 35, 0.5),
]
