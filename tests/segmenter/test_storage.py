import copy
import errno

import numpy as np
import pytest

import fhmm
from fhmm import _archive
from fhmm._segmenter import storage
from tests.segmenter.stories import joined_stories

TEXT = joined_stories(100)[0]


def test_a_saved_model_keeps_its_settings_and_its_results(topical, tmp_path):
    topical.save(tmp_path / "model")
    loaded = fhmm.load(tmp_path / "model")
    assert loaded.get_params() == topical.get_params()
    for method in "topic", "word-frequency", "cohesion":
        ours, theirs = (segmenter.segment(TEXT, method=method) for segmenter in (topical, loaded))
        assert (ours, ours.gap_probabilities.tolist()) == (theirs, theirs.gap_probabilities.tolist())


def test_truncated_foreign_and_newer_files_are_named_as_such(topical, tmp_path):
    path = tmp_path / "model"
    topical.save(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(fhmm.FormatError, match="truncated"):
        fhmm.load(path)
    path.write_text(TEXT)
    with pytest.raises(fhmm.FormatError, match="not an fhmm model"):
        fhmm.load(path)
    _archive.save(path, storage.KIND, storage.VERSION + 1, {})
    with pytest.raises(fhmm.FormatError, match="newer fhmm"):
        fhmm.load(path)


def test_a_failed_save_leaves_the_old_file_whole(topical, tmp_path, monkeypatch):
    def fill_the_disk(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "model").write_bytes(b"old")
    monkeypatch.setattr(np.lib.format, "write_array", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        topical.save(tmp_path / "model")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@pytest.fixture(scope="module")
def state(topical, tmp_path_factory):
    """A small model with every kind of part, but no tagger."""
    path = tmp_path_factory.mktemp("models") / "small"
    topical.save(path)
    with _archive.opened(path, storage.KIND, storage.VERSION) as state:
        state["settings"]["method"] = "maxent"
    state["lexicon"]["vectors"] = np.ones((len(state["lexicon"]["stems"]), 2), np.int8)
    anywhere, placed, openings = np.ones((1, 2), np.int8), np.ones((4, 1, 2), np.int8), np.ones((2, 3), np.float32)
    state["wording"] = {"words": ["the"], "anywhere": anywhere, "placed": placed, "step": 0.1, "openings": openings}
    state["wording"] |= {"pairs": np.zeros((1, 2), np.int16), "paired": anywhere}
    counter = {"hidden": (7, 2), "output": (3, 3), "chapters": (1, 2)}
    counter = {name: np.ones(shape, np.float32) for name, shape in counter.items()}
    names = "wording", "topics", "similarity", "cohesion", "word-frequency"
    state["maxent"] = {
        "clues": [{"name": name, "own": False, "state": None} for name in names],
        "tagger": None,
        "network": network() | {"counter": counter, "placing": network()},
        "weights": np.ones(4 + 11 + 25 + 24 + 4),
        "network_weight": 1.0,
        "intercept": 0.0,
    }
    return state


def network(width=2, n_layers=1, weight=1):
    shapes = {"entry": (5, width), "layers": (n_layers, width, 3 * width), "pooled": (width, n_layers * width)}
    shapes |= {"entry_bias": width, "biases": n_layers * width, "output": width, "output_bias": 1}
    return {name: np.full(shape, weight, np.float32) for name, shape in shapes.items()} | {"relative": np.array([0])}


def load_changed(state, changes, path):
    state = copy.deepcopy(state)
    for (*outer, last), value in changes.items():
        part = state
        for key in outer:
            part = part[key]
        part[last] = value
    _archive.save(path, storage.KIND, storage.VERSION, state, compress=False)
    return fhmm.load(path)


def leaves(state, path=()):
    for key, value in state.items():
        yield from leaves(value, (*path, key)) if isinstance(value, dict) else [((*path, key), value)]


def damaged(value):
    if not isinstance(value, np.ndarray):
        return [None, -1, 1e300, "x", []]
    limits = np.finfo(value.dtype) if value.dtype.kind == "f" else np.iinfo(value.dtype)
    return [value[:-1], value[..., :0], *(np.full_like(value, number) for number in (0, limits.max, limits.min))]


def test_any_damage_is_refused_or_leaves_a_model_that_works(state, tmp_path):
    text, n_working = TEXT[:900] + "and so on " * 30, 0
    for place, value in leaves(state):
        for wrong in damaged(value):
            try:
                segmenter = load_changed(state, {place: wrong}, tmp_path / "model")
            except (fhmm.FormatError, fhmm.LimitError):
                continue
            result = segmenter.segment(text)
            assert np.isfinite(result.gap_probabilities).all(), place
            assert np.isfinite(result.word_topics).all(), place
            n_working += 1
    assert n_working > 10


NO_STEMS = {("lexicon", "stems"): [], ("lexicon", "probabilities"): np.zeros(0, np.float32)}
NO_WORDS = {("wording", "words"): [], ("wording", "openings"): np.zeros((1, 3), np.float32)}
WIDE = np.zeros((4, 0, 10**12), np.int8)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (NO_STEMS | {("lexicon", "vectors"): WIDE[0]}, "dimensions"),
        (NO_WORDS | {("wording", "anywhere"): WIDE[0], ("wording", "placed"): WIDE}, "wording table"),
        ({("maxent", "network"): network(width=5000, n_layers=0)}, "units"),
        ({("maxent", "network"): network(n_layers=16, weight=1000)}, "overflow"),
        ({("maxent", "clues"): [{"name": "cohesion", "own": False, "state": None}] * 1000}, "24,000 features"),
    ],
)
def test_a_small_file_cannot_ask_for_huge_work(state, changes, message, tmp_path):
    with pytest.raises((fhmm.FormatError, fhmm.LimitError), match=message):
        load_changed(state, changes, tmp_path / "model")


def test_a_model_that_could_not_be_used_again_is_not_saved(tmp_path):
    hmm = fhmm.ForgetfulHMM.from_parameters([[1.0]], [1.0], [0.5], fhmm.Vocabulary(["star"], tokenizer=str.split))
    with pytest.raises(ValueError, match="tokenizer of your own"):
        fhmm.Segmenter.from_hmm(hmm).save(tmp_path / "model")
