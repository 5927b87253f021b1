"""For each stored format: damage a good file as some bytes say, open it, and use whatever opens.

The tests and the fuzzer share these. Each takes the bytes and a path to write to.
"""

import io
import json
import sys
import zipfile
import zlib
from copy import copy
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import fhmm
from fhmm import _archive
from fhmm._corpus import storage

from .damage import damaged
from .samples import BOUNDARIES, PASSAGES, TEXT, TEXTS, corpus, fitted
from .sound import check, refusal_allowed


@cache
def good_file(write):
    with TemporaryDirectory() as folder:
        write(Path(folder) / "file")
        return (Path(folder) / "file").read_bytes()


@cache
def good_state(write, kind):
    return _archive._read(io.BytesIO(good_file(write)), "file", kind, sys.maxsize)


def open_and_use(open_file, use, path):
    """Opening may raise only the documented errors. Numbers that are in range but absurd may be refused in use."""
    with np.errstate(all="ignore"), refusal_allowed():
        try:
            opened = open_file(path)
        except (fhmm.FormatError, fhmm.LimitError, ImportError):
            return
        except (ValueError, TypeError) as error:
            raise AssertionError(f"not a FormatError: {error!r}") from error
        try:
            use(opened)
        except TypeError as error:
            raise AssertionError(f"a value of the wrong type got through: {error!r}") from error


def stored_state(write, kind, open_file, use, choices, path):
    version = json.loads(zipfile.ZipFile(io.BytesIO(good_file(write))).read("header.json"))["version"]
    _archive.save(path, kind, version, damaged(good_state(write, kind), choices), compress=False)
    open_and_use(open_file, use, path)


def write_model(path):
    clues = ["word-frequency", "bigrams", "first-uses", "pronouns", "topics"]
    fhmm.Segmenter(n_topics=3, features=clues).fit(TEXTS, BOUNDARIES).save(path)


def write_bundled(path):
    path.write_bytes((Path(fhmm.__file__).parent / "_bundled" / "english.fhmm").read_bytes())


def use_model(segmenter):
    for method in ("topic", "word-frequency", "cohesion", "topic-cohesion", None):
        check(segmenter.segment(TEXT, method=method))
    check([segmenter.top_words(2), segmenter.weights()])


def write_index(path):
    fhmm.PassageIndex().add(PASSAGES, whole=True).smooth(fitted(fhmm.ForgetfulHMM)).save(path)


def use_index(index):
    for _ in range(2):
        check([index.search("dough stars striker", ranking=ranking) for ranking in ("likelihood", "bm25")])
        index.add(["Stars and bread."], whole=True).remove(index.sources[0])


def checkpoint_target(kind):
    def fit(path):
        return kind(3, max_iter=3, tol=0, **{"init": "random"} if kind is fhmm.ForgetfulHMM else {}).fit(
            corpus(), checkpoint=path
        )

    def target(choices, path):
        state = good_state(fit, "checkpoint")
        unfinished = state | {"objectives": state["objectives"][: 2 + len(choices) % 2]}
        _archive.save(path, "checkpoint", 1, damaged(unfinished, choices), compress=False)
        open_and_use(fit, lambda model: check([model, model.transform(corpus())]), path)

    return target


def topic_model_target(kind):
    def write(path):
        copy(fitted(kind)).name_topics({0: "Bread"}).save(path)

    def use(model):
        check([model, model.top_words(2, relevance=0.5), model.transform(corpus())])

    return partial(stored_state, write, kind.__name__, kind.load, use)


def write_corpus(path):
    fhmm.Corpus.from_texts(PASSAGES, path=path)


def use_corpus(opened):
    check([opened, fhmm.Corpus.from_texts([TEXT], vocabulary=opened.vocabulary)])
    check(fhmm.ForgetfulHMM(2, init="random", max_iter=1).fit(opened).predict_proba(opened))


def patched(content, choices):
    """Overwrite one byte for every three of ``choices``."""
    content = bytearray(content)
    for high, low, byte in zip(choices[0::3], choices[1::3], choices[2::3], strict=False):
        content[(high << 8 | low) % len(content)] = byte
    return bytes(content)


def corpus_file(choices, path):
    """Damage the arrays or the vocabulary, and give the file the right size and checksum."""
    content, layout = good_file(write_corpus), storage._HEADER
    magic, version, *fields = layout.unpack_from(content)
    header = storage.Header(*fields)
    arrays, vocabulary = content[layout.size : header.starts()[2]], content[header.starts()[2] :]
    if len(choices) % 2:
        arrays = patched(arrays, choices)
    else:
        vocabulary = json.dumps(damaged(json.loads(vocabulary), choices)).encode()
    header = header._replace(vocabulary_bytes=len(vocabulary), checksum=zlib.crc32(arrays + vocabulary))
    path.unlink(missing_ok=True)  # the last one may still be mapped
    path.write_bytes(layout.pack(magic, version, *header) + arrays + vocabulary)
    open_and_use(fhmm.Corpus.open, use_corpus, path)


def archive_file(choices, path):
    """Damage the zip structure, or the bytes of one member under a right checksum."""
    content = good_file(write_model)
    if len(choices) % 3 == 0:
        path.write_bytes(patched(content, choices))
    else:
        with zipfile.ZipFile(io.BytesIO(content)) as good, zipfile.ZipFile(path, "w") as bad:
            names = good.namelist()
            chosen = names[choices[0] % len(names)]
            for name in names:
                bad.writestr(name, patched(good.read(name), choices[1:] if name == chosen else b""))
    open_and_use(fhmm.load, use_model, path)


LOADERS = {
    "model": partial(stored_state, write_model, "model", fhmm.load, use_model),
    "bundled-model": partial(stored_state, write_bundled, "model", fhmm.load, use_model),
    "archive": archive_file,
    "corpus": corpus_file,
    "index": partial(stored_state, write_index, "search index", fhmm.PassageIndex.open, use_index),
    "gap": topic_model_target(fhmm.GaP),
    "nmf": topic_model_target(fhmm.NMF),
    "hmm": topic_model_target(fhmm.ForgetfulHMM),
    "checkpoint-gap": checkpoint_target(fhmm.GaP),
    "checkpoint-nmf": checkpoint_target(fhmm.NMF),
    "checkpoint-hmm": checkpoint_target(fhmm.ForgetfulHMM),
}
