"""Section 1: GaP's held-out perplexity against LDA's, by document completion."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

import fhmm
from evaluation.reproduction.protocol import Split
from evaluation.reproduction.report import UNTESTED, Check, Finding, Section, spread, table
from evaluation.reproduction.statistics import difference

GIBBS_SWEEPS = 500
VARIATIONAL_ITERATIONS = 30
# One Gibbs chain ends on one noisy sample of a mixture, which would be unfair to LDA.
_CHAINS = 10

#: The topics (n_topics, n_words) from the training counts, and the mixtures of the seen halves (n_stories, n_topics).
Factors = tuple[NDArray[np.floating], NDArray[np.floating]]


def halves(counts: csr_matrix, seed: int) -> tuple[csr_matrix, csr_matrix]:
    """Toss a coin for each token: it is either seen or scored."""
    seen = counts.copy()
    seen.data = np.random.default_rng(seed).binomial(counts.data, 0.5)
    seen.eliminate_zeros()
    return seen, counts - seen


def perplexity(factors: Factors, scored: csr_matrix) -> float:
    """Score tokens under their own story's mixture. Neither factor has to be normalised."""
    topics, mixtures = (factor / factor.sum(axis=1, keepdims=True, dtype=float) for factor in factors)
    entries = scored.tocoo()
    probabilities = np.einsum("nk,kn->n", mixtures[entries.row], topics[:, entries.col])
    return float(np.exp(-np.average(np.log(probabilities), weights=entries.data)))


def _unigram(train: csr_matrix, seen: csr_matrix, n_topics: int, seed: int) -> Factors:
    return np.asarray(train.sum(axis=0)), np.ones((seen.shape[0], 1))


def _gap(train: csr_matrix, seen: csr_matrix, n_topics: int, seed: int) -> Factors:
    model = fhmm.GaP(n_topics, random_state=seed).fit(train)
    return model.components_, model.transform(seen)


def _variational(train: csr_matrix, seen: csr_matrix, n_topics: int, seed: int) -> Factors:
    from sklearn.decomposition import LatentDirichletAllocation

    model = LatentDirichletAllocation(n_topics, max_iter=VARIATIONAL_ITERATIONS, random_state=seed).fit(train)
    return model.components_, model.transform(seen)


def _gibbs(train: csr_matrix, seen: csr_matrix, n_topics: int, seed: int) -> Factors:
    import tomotopy

    def tokens(counts: csr_matrix) -> list[list[str]]:
        return [np.repeat(row.indices, row.data).astype(str).tolist() for row in counts]

    model = tomotopy.LDAModel(k=n_topics, seed=seed)
    for story in tokens(train):
        model.add_doc(story)
    model.train(GIBBS_SWEEPS, workers=1)
    topics = np.zeros((n_topics, train.shape[1]))
    topics[:, list(map(int, model.used_vocabs))] = [model.get_topic_word_dist(topic) for topic in range(n_topics)]
    # Copies of one story would all get the same random numbers, so each chain reads it in another order.
    random = np.random.default_rng(seed)
    chains = [model.make_doc(random.permutation(story).tolist()) for story in tokens(seen) for _ in range(_CHAINS)]
    mixtures = np.reshape(model.infer(chains, workers=1)[0], (-1, _CHAINS, n_topics))
    return topics, mixtures.mean(axis=1)


GAP, VARIATIONAL, GIBBS = "GaP", "Variational LDA (scikit-learn)", "Gibbs LDA (tomotopy)"
MODELS: dict[str, Callable[[csr_matrix, csr_matrix, int, int], Factors]] = {
    "Unigram": _unigram,
    GAP: _gap,
    VARIATIONAL: _variational,
    GIBBS: _gibbs,
}


def measure(split: Split, n_topics: int, seeds: Sequence[int]) -> dict[str, list[float]]:
    """Return each model's perplexity for each seed. With one seed, all models get the same halves."""
    train, test = split.train.counts(), split.test.counts()
    results: dict[str, list[float]] = {name: [] for name in MODELS}
    for seed in seeds:
        seen, scored = halves(test, seed)
        for name, factors in MODELS.items():
            results[name].append(perplexity(factors(train, seen, n_topics, seed), scored))
    return results


def judge(results: dict[str, list[float]]) -> Section:
    """GaP must be lower than each kind of LDA by more than the seeds explain."""
    checks = []
    for name, short in ((VARIATIONAL, "variational"), (GIBBS, "Gibbs")):
        gain = difference(results[GAP], results[name], paired=True)
        measured = f"{np.mean(results[GAP]):,.0f} against {np.mean(results[name]):,.0f}: {gain.describe(0)}"
        checks.append(
            Check("Ours: on Reuters, the interval lies below zero", f"{short} LDA: {measured}", gain.high < 0)
        )
    rows = [[name, spread(values, 0)] for name, values in results.items()]
    return Section(
        table(["Model", "Perplexity"], rows), [Finding("On TREC, GaP's perplexity is below LDA's", checks, UNTESTED)]
    )
