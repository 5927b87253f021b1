"""Seeded data for the tests of the factor models and of training."""

import numpy as np
from scipy import sparse

import fhmm
from fhmm._factor import documents
from fhmm._hmm import counting


def gamma_poisson(shape, scale, n_documents, n_words, seed=0):
    """Return counts drawn from the model, and its topics."""
    random = np.random.default_rng(seed)
    topics = random.dirichlet(np.full(n_words, 0.05), len(shape))
    factors = random.gamma(shape, scale, (n_documents, len(shape)))
    return sparse.csr_matrix(random.poisson(factors @ topics)), topics


def counts(n_documents=150, n_words=60, seed=0):
    return gamma_poisson([0.3, 0.5, 1, 2], [40, 20, 10, 5], n_documents, n_words, seed)[0]


def token_lists(matrix):
    return [np.repeat([f"w{word}" for word in row.indices], row.data).tolist() for row in matrix]


def corpus(seed=0, **options):
    return fhmm.Corpus.from_tokens(token_lists(counts(seed=seed)), **options)


def use_small_shards(monkeypatch):
    """Cut the sample data into about a dozen shards, and the HMM's into parts."""
    monkeypatch.setattr(documents, "_MOST_ENTRIES", 200)
    monkeypatch.setattr(counting, "_TOKENS_PER_SHARD", 600)
    monkeypatch.setattr(counting, "_TOKENS_PER_PART", 150)


#: Each kind of model, and the attribute that holds its topics.
MODELS = {
    "gap": (lambda **options: fhmm.GaP(4, **options), "components_"),
    "kl": (lambda **options: fhmm.GaP(4, prior=False, **options), "components_"),
    "nmf": (lambda **options: fhmm.NMF(4, weighting="tfidf-ncut", **options), "components_"),
    "hmm": (lambda **options: fhmm.ForgetfulHMM(4, init="random", **options), "emission_"),
}


def fitted_topics(kind, data, *, max_iter=6, n_jobs=None, **options):
    make, attribute = MODELS[kind]
    return getattr(make(max_iter=max_iter, tol=0, random_state=0, n_jobs=n_jobs).fit(data, **options), attribute)
