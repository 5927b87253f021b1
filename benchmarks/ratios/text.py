"""From texts to term ids."""

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, best_in_turns


def corpus() -> Row:
    from sklearn.feature_extraction.text import CountVectorizer

    texts = data.texts()
    peer_seconds, our_seconds = best_in_turns(
        lambda: CountVectorizer().fit_transform(texts), lambda: fhmm.Corpus.from_texts(texts), 3
    )
    return Row(
        work=f"`Corpus.from_texts` on {data.NAME}",
        peer="scikit-learn's `CountVectorizer`",
        peer_seconds=peer_seconds,
        our_seconds=our_seconds,
        must=2,
        amount=(sum(map(len, texts)), "characters"),
        note="fhmm also finds sentences and paragraphs, and stems; the peer also builds the count matrix",
    )


ROWS = {"corpus": corpus}
