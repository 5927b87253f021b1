import numpy as np
import pytest

from evaluation.reproduction import protocol
from fhmm.datasets import Story

SUBJECTS = {
    "earn": "profit dividend quarter",
    "acq": "merger stake bid",
    "crude": "barrel refinery pipeline rig tanker",
    "sugar": "beet cane mill harvest syrup",
    "gold": "ounce vault bullion ore nugget",
}


def invented_story(number, topics, n_words=120):
    """Sentences of ten words on each subject in turn, and a paragraph every three sentences."""
    random = np.random.default_rng(number)
    sentences = []
    for place in range(n_words // 10):
        subject = SUBJECTS[topics[place * 10 * len(topics) // n_words]].split()
        words = random.choice([*subject, "the", "of"], 9)
        sentences.append(f"The {' '.join(words)}." + ("\n    " if place % 3 == 2 else " "))
    return Story(id=number, title="", body="".join(sentences) + "Reuter", topics=topics, split="train")


@pytest.fixture(scope="session")
def stories():
    sizes = {"earn": 30, "acq": 25, "crude": 20, "sugar": 18, "gold": 16}
    labels = [(name,) for name, size in sizes.items() for _ in range(size)]
    labels += [("crude", "sugar"), ("sugar", "gold"), ("gold", "crude")] * 6
    return [invented_story(number, topics) for number, topics in enumerate(labels)]


@pytest.fixture(scope="session")
def content_words(stories):
    return protocol.split(protocol.select(stories), all_words=False)
