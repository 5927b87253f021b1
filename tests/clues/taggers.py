"""Taggers whose answers are known."""

import numpy as np

from fhmm._word_models.tagger import N_BUCKETS, NETWORK, TAGS, Tagger

NAMES = {"ada": "person", "byron": "person", "lima": "place", "acme": "company"}


def listed_tagger():
    """Tags the words of NAMES wherever they stand, and knows one network."""
    word_weights = np.zeros((len(NAMES) + 1, 6, 4), np.int8)
    for row, tag in enumerate(NAMES.values()):
        word_weights[row, 2, TAGS.index(tag)] = 10
    classes = np.array([0] * len(NAMES) + [NETWORK, 2], np.uint8)
    class_weights, affix_weights = np.zeros((3, 7, 6, 4), np.int8), np.zeros((N_BUCKETS, 4), np.int8)
    return Tagger([*NAMES, "cnn", "wait"], classes, word_weights, class_weights, affix_weights)
