"""Small texts and models to try things on."""

from functools import cache

import fhmm

PASSAGES = (
    "The baker kneads the dough. Yeast makes the dough rise. The oven bakes the bread.",
    "Stars shine at night. Planets circle the stars. A telescope shows planets and moons.",
    "The striker scored a goal. The keeper missed the ball. Fans cheered the striker.",
)
TEXTS = tuple("\n\n".join(PASSAGES[first:] + PASSAGES[:first]) for first in range(3))
TEXT = TEXTS[0]
BOUNDARIES = tuple([text.index("\n") + 2, text.rindex("\n") + 1] for text in TEXTS)


@cache
def corpus():
    return fhmm.Corpus.from_texts(PASSAGES)


@cache
def fitted(kind):
    return kind(3, max_iter=2).fit(corpus())
