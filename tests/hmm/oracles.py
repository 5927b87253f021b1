"""Slow and plain answers, which share no code with the package."""

import itertools
from dataclasses import dataclass

import numpy as np

import fhmm


@dataclass
class Case:
    """A chain and one document. ``exits`` is (n_tokens, n_topics): the gap before each token."""

    emission: np.ndarray
    entry: np.ndarray
    exits: np.ndarray
    ids: np.ndarray

    @property
    def evidence(self):
        return np.where(self.ids[:, None] >= 0, self.emission.T[np.maximum(self.ids, 0)], 1)

    def transitions(self, token):
        return np.diag(1 - self.exits[token]) + np.outer(self.exits[token], self.entry)

    def log_probability(self, path):
        tokens, before, after = np.arange(1, len(path)), path[:-1], path[1:]
        exits = self.exits[tokens, before]
        moves = exits * self.entry[after] + (1 - exits) * (before == after)
        with np.errstate(divide="ignore"):
            return np.log([self.entry[path[0]], *moves, *self.evidence[np.arange(len(path)), path]]).sum()


@dataclass
class Answer:
    posteriors: np.ndarray
    log_likelihood: float
    best: float  # the log-probability of the best path
    change: np.ndarray
    exits: np.ndarray  # (n_tokens, n_topics): leaving each topic in the gap before each token
    entries: np.ndarray  # (n_tokens, n_topics)

    @property
    def forgetting(self):
        return self.entries.sum(axis=1)


def enumerate_paths(case):
    """Weigh every sequence of topics and of decisions to forget."""
    n_tokens, n_topics = case.exits.shape
    tokens = np.arange(n_tokens)
    posteriors, exits, entries = np.zeros((3, n_tokens, n_topics))
    change, total, best = np.zeros(n_tokens), 0.0, 0.0
    for path in map(np.array, itertools.product(range(n_topics), repeat=n_tokens)):
        before = np.roll(path, 1)
        same = (path == before) & (tokens > 0)
        leave = np.where(tokens > 0, case.exits[tokens, before], 1)
        forget = np.array([(1, *rest) for rest in itertools.product((0, 1), repeat=n_tokens - 1)])
        weights = np.where(forget, leave * case.entry[path], (1 - leave) * same).prod(axis=1)
        weights *= case.evidence[tokens, path].prod()
        posteriors[tokens, path] += weights.sum()
        entries[tokens, path] += weights @ forget
        exits[tokens[1:], before[1:]] += (weights @ forget)[1:]
        change += weights.sum() * ~same
        total, best = total + weights.sum(), max(best, weights.sum())
    if total == 0:
        return None
    return Answer(posteriors / total, np.log(total), np.log(best), change / total, exits / total, entries / total)


def dense_answer(case):
    """The textbook recursions with a full transition matrix, in logarithms: the kernels' NumPy twin."""
    n_tokens, n_topics = case.exits.shape
    total = np.logaddexp.reduce
    with np.errstate(divide="ignore"):
        evidence, entry, leave = np.log(case.evidence), np.log(case.entry), np.log(case.exits)
        moves = [np.log(case.transitions(token)) for token in range(n_tokens)]
    forward, backward = np.zeros((2, n_tokens, n_topics))
    best = forward[0] = entry + evidence[0]
    for token in range(1, n_tokens):
        forward[token] = total(forward[token - 1][:, None] + moves[token], axis=0) + evidence[token]
        best = (best[:, None] + moves[token]).max(axis=0) + evidence[token]
    for token in range(n_tokens - 1, 0, -1):
        backward[token - 1] = total(moves[token] + evidence[token] + backward[token], axis=1)
    likelihood = total(forward[-1])
    posteriors = np.exp(forward + backward - likelihood)
    ahead = (evidence + backward)[1:] - likelihood
    out, into = forward[:-1] + leave[1:], entry + ahead
    exits = np.vstack([np.zeros(n_topics), np.exp(out + total(into, axis=1)[:, None])])
    entries = np.vstack([posteriors[0], np.exp(into + total(out, axis=1)[:, None])])
    change = np.append(1, entries[1:].sum(axis=1) - np.exp(out + into).sum(axis=1))
    return Answer(posteriors, likelihood, best.max(), change, exits, entries)


def random_model(n_topics, n_words, seed=0, *, sharpness=0.3, exits=(0.02, 0.2), **options):
    random = np.random.default_rng(seed)
    emission = random.dirichlet(np.full(n_words, sharpness), n_topics) + 1e-12
    entry = random.dirichlet(np.full(n_topics, 5.0))
    return fhmm.ForgetfulHMM.from_parameters(emission, entry, random.uniform(*exits, n_topics), **options)


def random_corpus(model, lengths, seed=0, *, silent=0.2):
    """Text from the model, with all kinds of gaps and some words that are no evidence."""
    random = np.random.default_rng(seed)
    kinds = random.choice(3, sum(lengths), p=[0.85, 0.1, 0.05])
    corpus, _ = model.sample(lengths, gap_kinds=kinds, random_state=random)
    ids = np.where(random.random(len(kinds)) < silent, random.choice([-1, -2], len(kinds)), corpus.ids)
    return fhmm.Corpus.from_token_ids(ids, lengths=lengths, vocabulary=corpus.vocabulary, gap_kinds=kinds)


def cases(model, corpus, exit_prob=None):
    """Yield the tokens and the case of each document that has words."""
    exits = model.gap_exit_prob_[corpus.gap_kinds]
    if exit_prob is not None:
        exits = np.broadcast_to(np.asarray(exit_prob)[:, None], exits.shape)
    emission = model.emission_.astype(float)
    for start, stop in itertools.pairwise(corpus.offsets):
        if stop > start:
            yield slice(start, stop), Case(emission, model.entry_prob_, exits[start:stop], corpus.ids[start:stop])


def hmmlearn_twin(model, **options):
    from hmmlearn.hmm import CategoricalHMM

    n_topics, n_words = model.emission_.shape
    dense = CategoricalHMM(n_topics, n_features=n_words, init_params="", **options)
    dense.startprob_ = model.entry_prob_.copy()
    dense.transmat_ = np.diag(1 - model.exit_prob_) + np.outer(model.exit_prob_, model.entry_prob_)
    dense.emissionprob_ = model.emission_.astype(float)
    return dense
