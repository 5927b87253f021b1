"""The forgetful HMM: its public methods, and each kernel by itself."""

import numpy as np

import fhmm
from benchmarks import data
from fhmm._engine.threads import Threads
from fhmm._hmm import baum_welch, counting, log_space, smoothing
from fhmm._hmm.chain import prepare
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.run import make_run
from fhmm._kernels import baum_welch as baum_welch_kernel

# Tokens x topics at scale 1, so that the posteriors of ten times the data take at most 2 GB.
MOST_ENTRIES = 50_000_000


def leading(corpus: fhmm.Corpus, n_tokens: int) -> fhmm.Corpus:
    """Return the first documents, of at most this many tokens in all."""
    return corpus._slice(0, int(np.searchsorted(corpus.offsets, n_tokens, side="right")) - 1)


def repeated(corpus: fhmm.Corpus, times: int, *, joined: bool = False) -> fhmm.Corpus:
    return fhmm.Corpus.from_token_ids(
        np.tile(corpus.ids, times),
        lengths=None if joined else np.tile(np.diff(corpus.offsets), times),
        gap_kinds=np.tile(corpus.gap_kinds, times),
        vocabulary=corpus.vocabulary,
    )


def small_model(n_topics: int) -> tuple[fhmm.ForgetfulHMM, fhmm.Corpus]:
    corpus = leading(data.corpus(), MOST_ENTRIES // n_topics)
    return fhmm.ForgetfulHMM(n_topics, init="random", max_iter=2).fit(corpus), corpus


class Methods:
    params = (data.TOPICS, data.SCALES, ["many", "one"])
    param_names = ("topics", "scale", "documents")
    timeout = 600

    def setup(self, topics: int, scale: int, documents: str) -> None:
        self.model, corpus = small_model(topics)
        self.corpus = repeated(corpus, scale, joined=documents == "one")
        self.model.score(leading(corpus, 1000))

    def time_predict_proba(self, *_: object) -> None:
        self.model.predict_proba(self.corpus)

    def time_predict(self, *_: object) -> None:
        self.model.predict(self.corpus)

    def time_transform(self, *_: object) -> None:
        self.model.transform(self.corpus)

    def time_score(self, *_: object) -> None:
        self.model.score(self.corpus)

    def time_gap_probabilities(self, *_: object) -> None:
        self.model.change_proba(self.corpus)
        self.model.forgetting_proba(self.corpus)

    def time_five_iterations(self, *_: object) -> None:
        fhmm.ForgetfulHMM(init=self.model, max_iter=5, tol=0).fit(self.corpus)

    def time_partial_fit(self, *_: object) -> None:
        self.model.partial_fit(self.corpus)

    def peakmem_predict_proba(self, *_: object) -> None:
        self.model.predict_proba(self.corpus)

    def peakmem_without_posteriors(self, *_: object) -> None:
        for method in (self.model.transform, self.model.score, self.model.predict, self.model.change_proba):
            method(self.corpus)

    def peakmem_fit(self, *_: object) -> None:
        fhmm.ForgetfulHMM(init=self.model, max_iter=2).fit(self.corpus)


class Kernels:
    params = (data.TOPICS,)
    param_names = ("topics",)
    timeout = 300

    def setup(self, topics: int) -> None:
        self.model, self.corpus = small_model(topics)
        self.chain = self.model._chain
        self.run = make_run(self.chain, self.corpus.ids, self.corpus.gap_kinds, starts=self.corpus.offsets)
        self.posteriors = np.ones((self.corpus.n_tokens, topics), np.float32)
        self.all_words = np.arange(self.chain.n_words, dtype=np.int32)
        shard = counting.training_shards(self.corpus)[0]
        self.statistics = counting.expected_counts(self.chain, Threads(None), counting.SpareTables(), shard)
        self.sentence_exits = np.where(self.corpus.gap_kinds > 0, 0.1, 0)

    def time_forward_backward(self, topics: int) -> None:
        smoothing.smooth(self.chain, self.run, Outputs(posteriors=self.posteriors))

    def time_exits_for_each_gap(self, topics: int) -> None:
        self.model.change_proba(self.corpus, exit_prob=self.sentence_exits)

    def time_in_logarithms(self, topics: int) -> None:
        log_space.smooth_exactly(self.chain, make_run(self.chain, self.corpus.ids[: len(self.run) // 50]), Outputs())

    def time_short_document(self, topics: int) -> None:
        smoothing.summarise(self.chain, make_run(self.chain, self.corpus.ids[:200], self.corpus.gap_kinds[:200]))

    def time_e_step(self, topics: int) -> None:
        for shard in counting.training_shards(self.corpus):
            counting.expected_counts(self.chain, Threads(None), counting.SpareTables(), shard)

    def time_assign_rows(self, topics: int) -> None:
        rows, words = np.empty((2, len(self.chain.table)), np.int32)
        baum_welch_kernel.assign_rows(self.run.ids, self.chain.log_scales, rows, words, self.statistics.counts)

    def time_add_counts(self, topics: int) -> None:
        baum_welch_kernel.add_counts(self.chain.table, self.all_words, self.statistics.counts)

    def time_m_step(self, topics: int) -> None:
        parameters, threads, counted = self.model._parameters, Threads(None), self.statistics
        baum_welch.with_moves(parameters, counted.exits, counted.visits, self.model._settings().rules)
        credited = baum_welch.credit_topics(parameters, counted, threads)
        prepare(baum_welch.with_topics(parameters, *credited, threads))

    def time_from_parameters(self, topics: int) -> None:
        fhmm.ForgetfulHMM.from_parameters(self.model.emission_, self.model.entry_prob_, self.model.exit_prob_)

    def time_sample(self, topics: int) -> None:
        self.model.sample(self.corpus.n_tokens)

    def time_top_words(self, topics: int) -> None:
        self.model.top_words()


class Quality:
    params = (data.TOPICS,)
    param_names = ("topics",)
    timeout = 1200

    def track_held_out_perplexity(self, topics: int) -> float:
        corpus = data.corpus()
        split = len(corpus) * 9 // 10
        held_out = corpus._slice(split, len(corpus))
        model = fhmm.ForgetfulHMM(topics, background_weight=0.1).fit(corpus._slice(0, split))
        return float(np.exp(-model.score(held_out) / np.count_nonzero(held_out.ids >= 0)))

    track_held_out_perplexity.unit = "perplexity"  # type: ignore[attr-defined]
