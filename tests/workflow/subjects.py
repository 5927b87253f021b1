"""Texts on three subjects that share no content word but "report", and models of them."""

from copy import copy
from functools import cache

import numpy as np

import fhmm

WORDS = {
    "oil": ["oil", "barrel", "crude", "refinery", "pipeline", "tanker", "drilling", "fuel"],
    "wheat": ["wheat", "harvest", "grain", "farmer", "rain", "barley", "field", "tractor"],
    "bank": ["bank", "loan", "credit", "interest", "deposit", "mortgage", "lender", "debt"],
}
KINDS = [fhmm.GaP, fhmm.NMF, fhmm.ForgetfulHMM]


def passage(subject, seed, n_sentences=8):
    weights = 1 / np.arange(1, 9)
    words = np.random.default_rng(seed).choice(WORDS[subject], (n_sentences, 5), p=weights / weights.sum())
    return "".join(f"The report of the {' and '.join(row)}. " for row in words)


@cache
def texts():
    return tuple(passage(subject, seed) for seed, subject in enumerate(list(WORDS) * 8))


@cache
def corpus():
    return fhmm.Corpus.from_texts(texts())


@cache
def _fitted(kind):
    options = {fhmm.NMF: {"weighting": "tfidf-ncut"}, fhmm.ForgetfulHMM: {"gap_factors": (1, 3, 5), "max_iter": 2}}
    return kind(3, random_state=1, **options.get(kind, {})).fit(corpus())


def fitted(kind):
    return copy(_fitted(kind))


def topic_of(model, subject):
    return next(topic for topic, words in enumerate(model.top_words(3)) if subject in words)
