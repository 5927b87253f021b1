"""GaP and NMF: their public methods, and the kernels under them."""

import tempfile
from pathlib import Path

import numpy as np

import fhmm
from benchmarks import data
from benchmarks.ratios.factors import held_out_split
from fhmm._engine.tables import padded, zero_rows
from fhmm._engine.threads import Threads
from fhmm._factor import completion, gap_steps, nmf_steps
from fhmm._factor.documents import documents_of
from fhmm._kernels import word_sums

MODELS = {"GaP": fhmm.GaP, "NMF": fhmm.NMF}
N_ITERATIONS = 5


class Fit:
    params = (list(MODELS), data.TOPICS, data.SCALES)
    param_names = ("model", "topics", "scale")
    timeout = 600

    def setup(self, model, topics, scale):
        self.counts = data.counts(scale)
        self.model = MODELS[model](topics, max_iter=N_ITERATIONS, tol=0)

    def time_fit(self, *_):
        self.model.fit(self.counts)

    def peakmem_fit(self, *_):
        self.model.fit(self.counts)


class Transform:
    """On the held-out tenth of the documents."""

    params, param_names, timeout = Fit.params, Fit.param_names, Fit.timeout

    def setup(self, model, topics, scale):
        self.counts = data.counts(scale)[9::10]
        self.model = MODELS[model](topics, max_iter=N_ITERATIONS, tol=0).fit(data.counts())

    def time_transform(self, *_):
        self.model.transform(self.counts)

    def peakmem_transform(self, *_):
        self.model.transform(self.counts)


class Defaults:
    """Whole fits at the default settings, and the quality that they reach."""

    params, param_names, timeout = data.TOPICS, ("topics",), 1800

    def setup(self, topics):
        self.training, self.held_out = held_out_split()

    def track_gap_perplexity(self, topics):
        return fhmm.GaP(topics).fit(self.training).perplexity(self.held_out)

    def track_online_gap_perplexity(self, topics):
        return self._one_pass(topics).perplexity(self.held_out)

    def track_nmf_error(self, topics):
        return fhmm.NMF(topics, weighting="tfidf").fit(self.training).reconstruction_err_

    def time_partial_fit(self, topics):
        self._one_pass(topics)

    def _one_pass(self, topics):
        model, order = fhmm.GaP(topics), np.random.default_rng(0).permutation(self.training.shape[0])
        for batch in np.array_split(order, 32):
            model.partial_fit(self.training[batch])
        return model


class OnDisk:
    params, param_names, timeout = (list(MODELS), data.SCALES), ("model", "scale"), 600

    def setup(self, model, scale):
        self.folder = tempfile.TemporaryDirectory()
        self.corpus = fhmm.Corpus.from_texts(data.texts(scale), path=Path(self.folder.name, "corpus"))
        self.model = MODELS[model](max_iter=N_ITERATIONS, tol=0)

    def teardown(self, *_):
        del self.corpus
        self.folder.cleanup()

    def time_fit(self, *_):
        self.model.fit(self.corpus)

    def peakmem_fit(self, *_):
        self.model.fit(self.corpus)


class Kernels:
    params, param_names, timeout = data.TOPICS, ("topics",), 300

    def setup(self, topics):
        matrix = data.counts()
        self.counts = documents_of(matrix, np.inf).read(slice(0, matrix.shape[0]))
        self.gap = fhmm.GaP(topics, max_iter=2).fit(matrix)
        self.parameters = self.gap._parameters()
        self.table, self.prior = self.parameters.topics, gap_steps.prior_table(self.parameters)
        self.problem = nmf_steps.couplings_of(nmf_steps.parameters_of(self.table, topics).gram)
        self.loads = padded(np.full((matrix.shape[0], topics), 1 / topics))
        self.expectation, self.sweep = (
            gap_steps.Expectation(self.table, self.prior, gap_steps.ONE_PASS),
            nmf_steps.LoadUpdate(self.table, self.problem),
        )
        self.statistics, self.rows = self.expectation(self.counts, self.loads.copy()), self.loads.copy()
        self.lists = self._transposed()
        self.values = self.counts.values.copy()

    def _transposed(self):
        starts = np.zeros((1, len(self.table) + 1), np.int32)
        documents, places = np.empty((2, len(self.counts.words)), np.int32)
        word_sums.transpose(self.counts.offsets, self.counts.words, 0, 0, starts[0], documents, places)
        return starts, documents, places

    def time_transpose(self, topics):
        self._transposed()

    def time_put(self, topics):
        word_sums.put(self.counts.values, self.lists[2], self.values)

    def time_gather(self, topics):
        scratch = zero_rows(word_sums.TILE_ROWS, topics)
        word_sums.gather(*self.lists[:2], self.values, self.loads, self.statistics.table, 0, len(self.table), scratch)

    def time_scatter(self, topics):
        word_sums.scatter(*self.counts, self.loads, self.statistics.table)

    def time_gap_expect(self, topics):
        self.expectation.improve(self.counts, self.loads, self.rows)

    def time_gap_maximise(self, topics):
        gap_steps.maximise(self.parameters, self.statistics, 0.01, Threads(None))

    def time_gap_fill_prior(self, topics):
        gap_steps.prior_table(self.parameters)

    def time_gap_log_rates(self, topics):
        completion.log_likelihood(self.table, self.loads, self.counts)

    def time_perplexity(self, topics):
        self.gap.perplexity(data.counts()[9::10])

    def time_nmf_update_documents(self, topics):
        self.sweep.improve(self.counts, self.loads, self.loads)

    def time_nmf_update_topics(self, topics):
        width = self.table.shape[1]
        products, gram = self.table.copy(), np.zeros((width, width))
        scratch = zero_rows(nmf_steps.kernel.SCRATCH_ROWS, width)
        nmf_steps.kernel.update_topics(self.table, self.problem, products, gram, scratch)

    def time_nmf_couple(self, topics):
        nmf_steps.couplings_of(np.eye(topics))

    def time_nmf_sum_of_squares(self, topics):
        nmf_steps.kernel.sum_of_squares(self.counts.values)

    def time_nmf_gram(self, topics):
        nmf_steps.parameters_of(self.table, topics)
