"""Topics and a segmenter from your own texts: python examples/own_corpus.py [FOLDER]"""

import sys
from pathlib import Path

import fhmm

if len(sys.argv) > 1:
    texts = [document.text for document in fhmm.read_corpus([sys.argv[1]])]
else:
    texts = fhmm.read(Path(__file__).with_name("demo.txt")).text.split("\n\n")

# The models themselves: GaP finds topics, and the forgetful HMM gives every word a mixture of them.
corpus = fhmm.Corpus.from_texts(texts)
gap = fhmm.GaP(n_components=5).fit(corpus)
hmm = fhmm.ForgetfulHMM(n_components=5, init=gap).fit(corpus)
for topic, words in enumerate(hmm.top_words(6)):
    print(f"topic {topic}: {', '.join(words)}")
print("word mixtures:", hmm.predict_proba(corpus).shape)
print(f"log-likelihood per word: {hmm.score(corpus) / corpus.n_tokens:.2f}\n")

# Or all of it in one step, as a segmenter that can be saved.
fhmm.Segmenter(method="topic", n_topics=5).fit(texts).save("own.fhmm")
for segment in fhmm.load("own.fhmm").segment(f"{texts[0]} {texts[-1]}", n_segments=2):
    print(f"{segment.start:5}  topic {segment.topic}  {', '.join(segment.keywords)}")
