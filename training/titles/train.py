"""The whole training of the title model, from the corpora to the networks."""

from pathlib import Path

import numpy as np

from fhmm._labelling.title_model import TitleModel
from training.titles import corpora
from training.titles.lexicon import GENRES, build_lexicon, with_headings
from training.titles.ranker import train_networks


def train_title_model(wordnet: Path, seed: int = 0) -> TitleModel:
    """Train on the corpora under ``FHMM_DATA``. One seed gives the same model on the same machine."""
    for_sample, for_lexicon, for_networks = (np.random.default_rng([seed, stage]) for stage in range(3))
    examples = [example for name in corpora.CORPORA for example in corpora.sample(name, for_sample)]
    lexicon, counts = build_lexicon(examples, wordnet, for_lexicon)
    held_out = {genre: with_headings(lexicon, counts, without=genre) for genre in GENRES}
    return TitleModel(with_headings(lexicon, counts), *train_networks(examples, held_out, for_networks))
