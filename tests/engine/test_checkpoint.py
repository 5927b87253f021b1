import errno
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import fhmm
from fhmm import _archive, _progress
from fhmm._engine import em
from tests.factor.samples import MODELS, corpus, counts, fitted_topics


@pytest.fixture
def path(tmp_path, monkeypatch):
    """Where a checkpoint is written after every iteration."""
    monkeypatch.setattr(em, "_WORK_PER_WRITE", -1)
    return tmp_path / "fit"


def interrupt(fit, after):
    def listener(stage, done, total):
        if done == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), _progress.listening(listener):
        fit()


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("after", [1, 4, 6])
def test_a_fit_resumes_to_the_same_bits(kind, after, path):
    data, resumed = corpus(), []
    interrupt(lambda: fitted_topics(kind, data, checkpoint=path), after)
    with _progress.listening(lambda stage, done, total: resumed.append(done)):
        topics = fitted_topics(kind, data, checkpoint=path, n_jobs=2)
    assert resumed == list(range(after + 1, 7))
    assert_array_equal(topics, fitted_topics(kind, data))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("n_arrays", [1, 20, 41])
def test_a_process_killed_in_the_middle_of_a_write_resumes(path, n_arrays):
    data = corpus()
    if not (child := os.fork()):
        write, left = np.lib.format.write_array, iter(range(n_arrays, -1, -1))

        def write_or_die(*arguments, **options):
            write(*arguments, **options) if next(left) else os.kill(os.getpid(), signal.SIGKILL)

        try:
            np.lib.format.write_array = write_or_die
            fitted_topics("gap", data, checkpoint=path)
        finally:
            os._exit(0)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    assert_array_equal(fitted_topics("gap", data, checkpoint=path), fitted_topics("gap", data))


def test_another_fits_checkpoint_is_refused_and_kept(path):
    fhmm.GaP(4, max_iter=2).fit(counts(), checkpoint=path)
    written, changed = path.read_bytes(), counts()
    changed.data[-1] += 1
    for model, data, message in [
        (fhmm.GaP(4, max_iter=2), changed, "other data"),
        (fhmm.GaP(5, max_iter=2), counts(), "n_components=4, not 5"),
        (fhmm.GaP(4, max_iter=2, random_state=1), counts(), "random_state=0, not 1"),
        (fhmm.NMF(4, max_iter=2), counts(), "model='GaP', not 'NMF'"),
    ]:
        with pytest.raises(fhmm.FormatError, match=message):
            model.fit(data, checkpoint=path)
    assert path.read_bytes() == written


def test_damaged_foreign_and_newer_files_are_refused(path):
    model = fhmm.GaP(4, max_iter=2).fit(counts(), checkpoint=path)
    for spoil, message in [
        (lambda: path.write_bytes(path.read_bytes()[:-40]), "damaged or truncated"),
        (lambda: path.write_text("my notes"), "not an fhmm checkpoint"),
        (lambda: _archive.save(path, "checkpoint", 99, {}), "newer fhmm"),
    ]:
        spoil()
        with pytest.raises(fhmm.FormatError, match=message):
            model.fit(counts(), checkpoint=path)


def test_a_full_disk_leaves_the_last_checkpoint_whole(path, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    interrupt(lambda: fitted_topics("nmf", counts(), checkpoint=path), 2)
    written = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space left"):
        fitted_topics("nmf", counts(), checkpoint=path)
    assert [file.read_bytes() for file in path.parent.iterdir()] == [written]


def test_the_first_format_still_resumes(path):
    """The file was written after the second iteration of this very fit."""
    shutil.copy(Path(__file__).with_name("version_1.checkpoint"), path)
    data, resumed = np.arange(30).reshape(5, 6) % 7, []
    with _progress.listening(lambda stage, done, total: resumed.append(done)):
        model = fhmm.GaP(2, smoothing=0.01, max_iter=4, tol=0).fit(data, checkpoint=path)
    assert resumed == [3, 4]
    assert (np.diff(model.objectives_) > 0).all()
    assert_allclose(model.components_.sum(axis=1), 1, rtol=1e-6)


def test_an_hmm_that_was_started_from_a_gaps_scales_still_resumes(path):
    """The first release wrote the file. The GaP's numbers are set here, so that every processor has the same bits."""
    shutil.copy(Path(__file__).with_name("version_1_hmm.checkpoint"), path)
    data, resumed = fhmm.Corpus.from_token_ids(np.arange(60) ** 2 % 7, lengths=[20] * 3, vocabulary_size=7), []
    gap = fhmm.GaP(2, max_iter=1).fit(data)
    gap.components_ = np.array([[8, 2, 2, 1, 1, 1, 1], [1, 8, 2, 1, 2, 1, 1]], np.float32) / 16
    gap.scale_, gap.total_length_ = np.array([64.0, 32.0]), np.array([4.0, 12.0])
    with _progress.listening(lambda stage, done, total: resumed.append(done)):
        fhmm.ForgetfulHMM(init=gap, max_iter=4, tol=0).fit(data, checkpoint=path)
    assert resumed == [3, 4]
