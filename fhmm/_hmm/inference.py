"""What a forgetful HMM can say about a corpus, once it has parameters."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fhmm._arrays import Doubles, Floats, probabilities
from fhmm._checks import whole_number
from fhmm._corpus.corpus import Corpus
from fhmm._corpus.vocabulary import Vocabulary
from fhmm._engine.seeds import generator
from fhmm._engine.shards import cut
from fhmm._engine.tables import aligned
from fhmm._engine.threads import Threads
from fhmm._errors import LimitError
from fhmm._hmm.chain import Chain, Parameters, Result, prepare
from fhmm._hmm.log_space import best_path
from fhmm._hmm.outputs import Outputs
from fhmm._hmm.run import Run, make_run
from fhmm._hmm.sampling import MAX_SAMPLED_WORDS, draw
from fhmm._hmm.smoothing import log_likelihood, smooth, summarise
from fhmm._topic_model import TopicModel, WordDistributions

# Tokens x topics in one thread's task: some milliseconds.
_ENTRIES_PER_SHARD = 1 << 23
# Once there are this many tasks they grow, up to four times, since each starts with cold caches.
_ENOUGH_SHARDS = 16


class _Shard(NamedTuple):
    run: Run
    tokens: slice
    documents: slice


class Inference(TopicModel):
    """The methods of ``ForgetfulHMM`` that change nothing, so that many threads may call them at once."""

    n_jobs: int | None
    vocabulary_: Vocabulary | None
    _parameters: Parameters

    @property
    def emission_(self) -> NDArray[np.floating[Any]]:
        """Each topic's distribution over words, the background included: ``(n_topics, n_words)``."""
        parameters = self._fitted()
        topics, weight = parameters.topics.T, parameters.background_weight
        if weight:
            topics = (1 - weight) * topics + (weight * parameters.background).astype(topics.dtype)
        return _read_only(topics)

    @property
    def entry_prob_(self) -> Doubles:
        """The chance of entering each topic, at the start and after forgetting: ``(n_topics,)``."""
        return _read_only(self._fitted().entry_prob)

    @property
    def exit_prob_(self) -> Doubles:
        """The chance of forgetting each topic at a gap, before the gap's factor: ``(n_topics,)``."""
        return _read_only(self._fitted().exit_prob)

    @property
    def gap_exit_prob_(self) -> Doubles:
        """The chance of forgetting each topic at word, sentence and paragraph gaps: ``(3, n_topics)``."""
        return _read_only(self._fitted().gap_exit_prob)

    def predict_proba(self, corpus: Corpus, *, exit_prob: ArrayLike | None = None, out: Floats | None = None) -> Floats:
        """Return each word's mixture of topics, given its whole document.

        Parameters
        ----------
        corpus : Corpus
            Documents in the model's vocabulary. Stop words and unknown words take their rows from their neighbours.
        exit_prob : array of shape (n_tokens,), optional
            The chance of forgetting in the gap before each word, in place of the model's own. Every method that
            reads a corpus takes it. The entry for a document's first word has no effect.
        out : C-contiguous ndarray of float32, shape (n_tokens, n_topics), optional
            The array to fill and return. Reusing one for batch after batch saves the time that the system takes to
            hand out fresh memory.

        Returns
        -------
        ndarray of float32, shape (n_tokens, n_topics)
        """
        chain = self._chain_for(corpus)
        result = _result_array(out, (corpus.n_tokens, chain.n_topics), exit_prob)
        self._map(lambda shard: smooth(chain, shard.run, Outputs(posteriors=result[shard.tokens])), corpus, exit_prob)
        return result

    def predict(self, corpus: Corpus, *, exit_prob: ArrayLike | None = None) -> NDArray[np.int32]:
        """Return the likeliest sequence of topics (the Viterbi path), of shape ``(n_tokens,)``."""
        chain = self._chain_for(corpus)
        path = np.empty(corpus.n_tokens, np.int32)
        self._map(lambda shard: best_path(chain, shard.run, path[shard.tokens]), corpus, exit_prob)
        return path

    def transform(self, corpus: Corpus, *, exit_prob: ArrayLike | None = None) -> Floats:
        """Return the mean of each document's word mixtures, of shape ``(n_documents, n_topics)``.

        A document without words gets ``entry_prob_``.
        """
        return self._as_output(self._topic_amounts(corpus, exit_prob), corpus)

    def _topic_amounts(self, corpus: Corpus, exit_prob: ArrayLike | None = None) -> Floats:
        chain = self._chain_for(corpus)
        mixtures = np.zeros((len(corpus), chain.n_topics), np.float32)

        def mix(shard: _Shard) -> None:
            sums = mixtures[shard.documents]
            edges = corpus.offsets[shard.documents.start : shard.documents.stop + 1] - shard.tokens.start
            smooth(chain, shard.run, Outputs(edges=edges, sums=sums))
            sums[edges[1:] == edges[:-1]] = chain.entry_prob
            sums /= sums.sum(axis=1, keepdims=True)

        self._map(mix, corpus, exit_prob)
        return mixtures

    def score(self, corpus: Corpus, y: None = None, *, exit_prob: ArrayLike | None = None) -> float:
        """Return the total log-likelihood. Stop words and unknown words add nothing to it.

        It is minus infinity only if zeros in given parameters rule the text out. ``y`` is ignored.
        """
        chain = self._chain_for(corpus)
        return sum(self._map(lambda shard: log_likelihood(chain, shard.run), corpus, exit_prob))

    def perplexity(self, corpus: Corpus) -> float:
        """Return ``exp(-score / n)``, for the ``n`` words that are neither stop words nor unknown. Lower is better.

        Each word is predicted from those before it, so the value is not comparable with :meth:`GaP.perplexity`.
        """
        log_likelihood = self.score(corpus)
        n_words = sum(self._map(lambda shard: np.count_nonzero(corpus.ids[shard.tokens] >= 0), corpus, None))
        if not n_words:
            raise ValueError("The corpus has no word that the model knows, so it has no perplexity.")
        return float(np.exp(-log_likelihood / n_words))

    def forgetting_proba(self, corpus: Corpus, *, exit_prob: ArrayLike | None = None) -> Floats:
        """Return the probability that a passage ends in the gap before each word, of shape ``(n_tokens,)``.

        The next passage may be on the same topic. A document's first word has probability 1.
        """
        return self._at_gaps("forgetting", corpus, exit_prob)

    def change_proba(self, corpus: Corpus, *, exit_prob: ArrayLike | None = None) -> Floats:
        """Return the probability that each word's topic differs from the previous word's, of shape ``(n_tokens,)``.

        A document's first word has probability 1.
        """
        return self._at_gaps("change", corpus, exit_prob)

    def sample(
        self, lengths: ArrayLike, *, gap_kinds: ArrayLike | None = None, random_state: Any = 0
    ) -> tuple[Corpus, NDArray[np.int32]]:
        """Draw documents from the model.

        Parameters
        ----------
        lengths : int or array of int
            The number of words in one document, or in each of several; at most 100 million in all.
        gap_kinds : array of shape (n_tokens,), optional
            0, 1 or 2 for a word, sentence or paragraph gap before each word. By default, word gaps.
        random_state : int, Generator or None
            The seed.

        Returns
        -------
        corpus : Corpus
        topics : ndarray of int32, shape (n_tokens,)
            The topic that each word came from.
        """
        parameters, chain = self._fitted(), self._chain
        sizes = [whole_number("Each of lengths", size, minimum=0) for size in np.atleast_1d(lengths).tolist()]
        if sum(sizes) > MAX_SAMPLED_WORDS:
            raise LimitError(f"lengths add up to more than the limit of {MAX_SAMPLED_WORDS:,}. Draw several samples.")
        vocabulary = self.vocabulary_ or Vocabulary._numbered(chain.n_words)
        blank = Corpus.from_token_ids(
            np.zeros(sum(sizes), np.int32), lengths=sizes, vocabulary=vocabulary, gap_kinds=gap_kinds
        )
        kinds = make_run(chain, blank.ids, blank.gap_kinds, starts=blank.offsets).kinds[:-1]
        words, topics = draw(parameters, chain, kinds, generator(random_state))
        return Corpus._of(words, blank.offsets, blank.gap_kinds, vocabulary), topics

    def _n_topics(self) -> int:
        return len(self._fitted().entry_prob)

    def _word_distributions(self) -> WordDistributions:
        parameters = self._fitted()
        shares = parameters.entry_prob / np.maximum(parameters.exit_prob, 1e-9)
        return WordDistributions(parameters.topics.T, shares / shares.sum(), parameters.background)

    def _fitted(self) -> Parameters:
        self._require_fit("_parameters")
        return self._parameters

    @property
    def _chain(self) -> Chain:
        """The parameters as the kernels take them, laid out once."""
        parameters = self._fitted()
        prepared = vars(self).get("_prepared")
        if prepared is None or prepared[0] is not parameters:
            prepared = self._prepared = parameters, prepare(parameters)
        return prepared[1]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).copy().items() if name != "_prepared"}

    def _chain_for(self, corpus: Corpus) -> Chain:
        self._check_vocabulary(corpus)
        return self._chain

    def _check_vocabulary(self, corpus: Corpus) -> None:
        n_words = len(self._fitted().topics)
        require_corpus(corpus)
        if self.vocabulary_ is None and len(corpus.vocabulary) != n_words:
            raise ValueError(
                f"The corpus's vocabulary has {len(corpus.vocabulary):,} words, but the model's has {n_words:,}. "
                f"Make the corpus with vocabulary_size={n_words}."
            )
        if self.vocabulary_ is not None and corpus.vocabulary != self.vocabulary_:
            raise ValueError(
                "The corpus has another vocabulary than the model. Make it with vocabulary=model.vocabulary_."
            )

    def _at_gaps(self, name: str, corpus: Corpus, exit_prob: ArrayLike | None) -> Floats:
        chain = self._chain_for(corpus)
        result = np.empty(corpus.n_tokens, np.float32)

        def fill(shard: _Shard) -> None:
            result[shard.tokens] = getattr(summarise(chain, shard.run), name)

        self._map(fill, corpus, exit_prob)
        return result

    def _map(self, work: Callable[[_Shard], Result], corpus: Corpus, exit_prob: ArrayLike | None) -> list[Result]:
        chain = self._chain
        exits = None if exit_prob is None else probabilities("exit_prob", exit_prob, (corpus.n_tokens,))

        def task(documents: tuple[int, int]) -> Result:
            offsets = corpus.offsets[documents[0] : documents[1] + 1]
            tokens = slice(int(offsets[0]), int(offsets[-1]))
            run = make_run(
                chain,
                corpus.ids[tokens],
                corpus.gap_kinds[tokens],
                exit_prob=None if exits is None else exits[tokens],
                starts=offsets - tokens.start,
            )
            return work(_Shard(run, tokens, slice(*documents)))

        least = _ENTRIES_PER_SHARD // chain.width
        size = min(max(least, corpus.n_tokens // _ENOUGH_SHARDS + 1), 4 * least)
        with Threads(self.n_jobs) as threads:
            return threads.map(task, cut(corpus.offsets, size) if corpus.n_tokens > size else [(0, len(corpus))])


def require_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise TypeError(
            f"The HMM reads words in order, so it needs a Corpus, not a {type(corpus).__name__}. "
            "Make one with Corpus.from_texts or Corpus.from_token_ids."
        )


def _result_array(out: Floats | None, shape: tuple[int, int], exit_prob: ArrayLike | None) -> Floats:
    if out is None:
        # Whole huge pages take far fewer faults, but round a result up by 4 MB.
        return aligned(shape, np.float32) if shape[0] * shape[1] >= 1 << 21 else np.empty(shape, np.float32)
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not a {type(out).__name__}.")
    if out.shape != shape or out.dtype != np.float32:
        raise ValueError(f"out must be float32 of shape {shape}, not {out.dtype} of shape {out.shape}.")
    if not out.flags.carray or (isinstance(exit_prob, np.ndarray) and np.may_share_memory(out, exit_prob)):
        raise ValueError("out must be writeable, aligned and C-contiguous, and share no memory with exit_prob.")
    return out


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
