"""Texts whose boundaries are known, because each story draws on one subject's words."""

from itertools import accumulate

import numpy as np

SUBJECTS = [
    words.split()
    for words in (
        "bread flour oven dough yeast crust loaf butter baker salt",
        "star comet orbit moon planet telescope galaxy gravity eclipse nebula",
        "bank loan interest credit deposit inflation currency mortgage debt bond",
        "violin orchestra melody rhythm conductor symphony trumpet chord piano concert",
    )
]


def story(random, subject, n_sentences=8):
    sentences = (random.choice(SUBJECTS[subject], 5) for _ in range(n_sentences))
    return "".join("The {} of the {} is a {} with {} and {}. ".format(*words) for words in sentences)


def joined_stories(seed):
    """Return a text of four stories, and where the last three start."""
    random = np.random.default_rng(seed)
    stories = [story(random, subject, random.integers(6, 11)) for subject in random.permutation(4)]
    return "".join(stories), list(accumulate(map(len, stories[:-1])))


def cuts_of(segments):
    return [segment.start for segment in segments][1:]
