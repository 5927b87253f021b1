import pytest

import fhmm
from tests.cli.conftest import cli  # noqa: F401

SKY = ["telescope", "star", "planet", "orbit", "comet", "galaxy"]
BREAD = ["dough", "flour", "oven", "yeast", "crust", "loaf"]


def named(**texts):
    return [fhmm.Document(text, source=source) for source, text in texts.items()]


def index_of(documents, **options):
    return fhmm.PassageIndex(**options).add(documents, whole=True)


@pytest.fixture(scope="session")
def two_subjects():
    """Each document has all its subject's words but one, after which it is named."""
    return [
        fhmm.Document(" ".join(word for word in words * (3 + place) if word != absent), source=f"no {absent}")
        for words in (SKY, BREAD)
        for place, absent in enumerate(words)
    ]
