"""From texts to term ids."""

import fhmm
from benchmarks import data
from benchmarks.ratios.row import Row, best_time


def corpus() -> Row:
    from sklearn.feature_extraction.text import CountVectorizer

    texts = data.texts()
    return Row(
        work=f"`Corpus.from_texts` on {data.NAME}",
        peer="scikit-learn's `CountVectorizer`",
        peer_seconds=best_time(lambda: CountVectorizer().fit_transform(texts)),
        our_seconds=best_time(lambda: fhmm.Corpus.from_texts(texts)),
        must=2,
        amount=(sum(map(len, texts)), "characters"),
        note="fhmm also finds sentences and paragraphs, and stems; the peer also builds the count matrix",
    )


ROWS = {"corpus": corpus}
