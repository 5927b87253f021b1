"""The two networks that rank a segment's words and phrases, trained against the authors' headings."""

import re
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from fhmm._kernels import title_ranker
from fhmm._labelling import candidates
from fhmm._labelling.title_model import Network, TitleLexicon
from training.titles.corpora import CORPORA, Example

_UNITS, _EPOCHS, _BATCH, _RATE, _DECAY = title_ranker.N_UNITS, 8, 1024, 0.01, 0.02
_KEPT_MISSES = 0.25  # of the words that no heading holds; the rest are left out to save time


class Rows(NamedTuple):
    features: NDArray[np.float32]
    targets: NDArray[np.float32]  # (n_rows, n_outputs), from 0 to 1
    weights: NDArray[np.float32]


def train_networks(
    examples: list[Example], lexicons: dict[str, TitleLexicon], rng: np.random.Generator
) -> tuple[Network, Network]:
    """Return the networks for words and for phrases. ``lexicons`` has the one to read each genre with."""
    examples = [example for example in examples if any(example.headings)]
    texts = [
        candidates.tag(reading, reading.terms, lexicons[CORPORA[corpus].genre], reading.language)
        for corpus, reading, *_ in examples
    ]
    words = [
        candidates.describe_words(text, example.edges, example.reading.content)
        for example, text in zip(examples, texts, strict=True)
    ]
    word_network = _fit([_word_rows(*pair, rng) for pair in zip(examples, words, strict=True)], rng)
    phrase_rows = []
    for example, text, own in zip(examples, texts, words, strict=True):
        phrases = candidates.describe_phrases(text, example.edges, own, word_network(own.features).ravel())
        phrase_rows.append(_phrase_rows(example, phrases))
    return word_network, _fit(phrase_rows, rng)


def _word_rows(example: Example, words: candidates.Words, rng: np.random.Generator) -> Rows:
    held, places = example.heading_terms(), np.zeros(len(words.features), np.intp)
    places[words.rows[words.rows >= 0]] = np.flatnonzero(words.rows >= 0)
    segments = example.edges.searchsorted(places, "right") - 1
    is_hit = held[segments, example.reading.terms[places]]
    kept = held.any(axis=1)[segments] & (is_hit | (rng.random(len(places)) < _KEPT_MISSES))
    weights = np.where(is_hit, 1, 1 / _KEPT_MISSES) * CORPORA[example.corpus].weight
    return Rows(words.features[kept], is_hit[kept, None], weights[kept])


def _phrase_rows(example: Example, phrases: candidates.Phrases) -> Rows:
    reading, held = example.reading, example.heading_terms()
    headings = [" " + " ".join(re.findall(r"\w+", heading.lower())) for heading in example.headings]
    targets = np.zeros((len(phrases.found), 2), np.float32)
    for target, (first, end, _, segment, *_) in zip(targets, phrases.found.tolist(), strict=True):
        hits = [held[segment, term] for term in reading.terms[first:end].tolist() if term >= 0]
        target[0] = sum(hits) / len(hits)
        if all(hits):
            phrase = " ".join(reading.folded[form] for form in reading.forms[first:end]).removesuffix("s")
            target[1] = f" {phrase}" in headings[segment]
    kept = held.any(axis=1)[phrases.found[:, candidates.SEGMENT]]
    return Rows(phrases.features[kept], targets[kept], np.full(kept.sum(), CORPORA[example.corpus].weight))


def _fit(parts: list[Rows], rng: np.random.Generator) -> Network:
    """Adam on the logistic loss. The features' scaling is folded into the first layer."""
    features, targets, weights = (
        torch.from_numpy(np.concatenate(column, dtype=np.float32)) for column in zip(*parts, strict=True)
    )
    torch.manual_seed(int(rng.integers(1 << 31)))
    mean, spread = features.mean(dim=0), features.std(dim=0) + 1e-6
    features, weights = (features - mean) / spread, weights[:, None] / weights.mean()
    hidden, output = torch.nn.Linear(features.shape[1], _UNITS), torch.nn.Linear(_UNITS, targets.shape[1])
    optimiser = torch.optim.AdamW([*hidden.parameters(), *output.parameters()], weight_decay=_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, total_steps=_EPOCHS * -(-len(features) // _BATCH))
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(features)).split(_BATCH):
            log_odds = output(hidden(features[batch]).relu())
            optimiser.zero_grad()
            torch.nn.functional.binary_cross_entropy_with_logits(log_odds, targets[batch], weights[batch]).backward()
            optimiser.step()
            schedule.step()
    scaled = hidden.weight / spread
    arrays = scaled.T, hidden.bias - scaled @ mean, output.weight.T, output.bias
    return Network(*(np.ascontiguousarray(array.detach().numpy()) for array in arrays))
