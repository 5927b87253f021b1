import pickle
import struct
import tracemalloc
import zlib
from pathlib import Path

import pytest

from fhmm import Corpus, FormatError
from tests.text.test_corpus import TEXTS, same

VERSION_1 = Path(__file__).with_name("version-1.corpus")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "texts.corpus"


@pytest.mark.parametrize("texts", [TEXTS, [*TEXTS, "odd"], [], [""], ["茶叶 café"]])
def test_a_file_holds_the_same_as_memory(path, texts):
    expected = Corpus.from_texts(texts)
    assert same(Corpus.from_texts(iter(texts), path=path), expected)
    assert same(Corpus.open(path), expected)
    assert Corpus.open(str(path)).vocabulary.labels == expected.vocabulary.labels
    assert list(path.parent.iterdir()) == [path]


def test_version_1_still_opens():
    corpus = Corpus.open(VERSION_1)
    assert corpus.ids.tolist() == [-1, 0, 2, -1, 0, 3, 0, 4, 1, -1, 0, 1, 5, -1, -1, 1]
    assert corpus.offsets.tolist() == [0, 8, 8, 11, 16]
    assert corpus.gap_kinds[:8].tolist() == [2, 0, 0, 1, 0, 0, 2, 0]
    assert corpus.vocabulary.labels == ("bakers", "stars", "bake", "loaves", "rest", "shine")


def test_slices_pickle_as_a_place_in_the_file(path):
    corpus = Corpus.from_texts(TEXTS * 500, path=path)
    for part in (corpus, corpus._slice(3, 1500)._slice(2, 900), corpus._slice(7, 7)):
        pickled = pickle.dumps(part)
        assert len(pickled) < 300 + len(str(path))
        assert same(pickle.loads(pickled), part)
    copies = [pickle.loads(pickled) for _ in range(3000)]  # more than a process may have open files
    assert len({id(copy.vocabulary) for copy in copies}) == 1


def test_a_pickle_notices_a_replaced_file(path):
    pickled = pickle.dumps(Corpus.from_texts(TEXTS, path=path))
    Corpus.from_texts(["other words"], path=path)
    with pytest.raises(FormatError, match="replaced"):
        pickle.loads(pickled)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), FileNotFoundError(2, "No such file", "input.txt")])
def test_a_failure_leaves_the_old_file_whole(path, error):
    def texts():
        yield from TEXTS * 3000
        raise error

    path.write_bytes(b"old")
    with pytest.raises(type(error)) as caught:
        Corpus.from_texts(texts(), path=path)
    assert caught.value is error
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


def test_a_bad_path_is_refused_before_any_reading(tmp_path):
    for path in (tmp_path, tmp_path / "absent" / "texts.corpus"):
        with pytest.raises(OSError, match="folder"):
            Corpus.from_texts([None], path=path)


def test_every_truncation_and_changed_byte_is_refused(path):
    whole = VERSION_1.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            path.write_bytes(damaged)
            with pytest.raises(FormatError):
                Corpus.open(path)


@pytest.mark.parametrize(
    ("at", "value", "message"),
    [
        (0, b"PK", "not an fhmm corpus"),
        (12, struct.pack("<I", 2), "newer fhmm"),
        (24, struct.pack("<Q", 2**63), "bytes, not"),
        (64, struct.pack("<i", 6), "outside its vocabulary"),
        (64, struct.pack("<i", -3), "outside its vocabulary"),
        (136, struct.pack("<q", 99), "out of order"),
        (168, b"\3", "kind of gap"),
        (184, b"[", "vocabulary cannot be read"),
    ],
)
def test_a_right_checksum_is_not_trusted(path, at, value, message):
    content = bytearray(VERSION_1.read_bytes())
    content[at : at + len(value)] = value
    content[40:44] = struct.pack("<I", zlib.crc32(content[64:]))
    path.write_bytes(content)
    with pytest.raises(FormatError, match=message):
        Corpus.open(path)


def test_memory_does_not_grow_with_the_text(path):
    def peak(n_texts):
        tracemalloc.start()
        try:
            Corpus.from_texts(("Bakers bake the bread. " * 2000 for _ in range(n_texts)), path=path)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1600) < 1.2 * peak(550)
