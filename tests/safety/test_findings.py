"""What the fuzzer, the sanitizers and Hypothesis have found."""

import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import fhmm
from fhmm import _archive

from .loaders import good_file, write_model
from .samples import TEXT, corpus, fitted


def rewrite(path, kind, change):
    with _archive.opened(path, kind, 1) as state:
        change(state)
    _archive.save(path, kind, 1, state)


def test_an_array_header_with_an_open_bracket(tmp_path):
    header = b"{'descr': '<f4', 'fortran_order': False, 'shape': (3,\n"
    with zipfile.ZipFile(tmp_path / "model", "w") as archive:
        archive.writestr("header.json", '{"state": {"$array": "0.npy"}}')
        archive.writestr("0.npy", b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header)
    with pytest.raises(fhmm.FormatError, match="damaged"):
        fhmm.load(tmp_path / "model")


def test_a_member_that_claims_another_compression(tmp_path):
    content = bytearray(good_file(write_model))
    content[content.index(b"PK\1\2") + 10] = zipfile.ZIP_LZMA
    (tmp_path / "model").write_bytes(content)
    with pytest.raises(fhmm.FormatError, match="compression"):
        fhmm.load(tmp_path / "model")


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [
        (fhmm.GaP, "topics", 0),
        (fhmm.GaP, "topics", 3e38),
        (fhmm.GaP, "shape", 0),
        (fhmm.GaP, "scale", -1),
        (fhmm.NMF, "topics", 3e38),
        (fhmm.NMF, "gram", 0),
        (fhmm.ForgetfulHMM, "topics", -1),
        (fhmm.ForgetfulHMM, "entry_prob", 0),
        (fhmm.ForgetfulHMM, "gap_exit_prob", 2),
    ],
)
def test_a_checkpoint_with_numbers_that_no_fit_reaches(tmp_path, kind, name, value):
    model, path = kind(3, max_iter=2), tmp_path / "fit"
    model.fit(corpus(), checkpoint=path)
    rewrite(path, "checkpoint", lambda state: state["parameters"][name].fill(value))
    with pytest.raises(fhmm.FormatError, match="damaged"):
        model.fit(corpus(), checkpoint=path)


@pytest.mark.parametrize("scale", [1e-30, 1, 1e9])
@pytest.mark.parametrize("model", [fhmm.GaP(20, smoothing=0), fhmm.GaP(20, prior=False, smoothing=0), fhmm.NMF(20)])
def test_the_checkpoint_of_an_extreme_fit_still_opens(tmp_path, model, scale):
    counts = np.eye(2, 5) * scale
    first = model.fit(counts, checkpoint=tmp_path / "fit").components_
    assert_array_equal(model.fit(counts, checkpoint=tmp_path / "fit").components_, first)


def test_long_doubles_are_counts():
    counts = np.eye(3)
    assert_array_equal(fhmm.GaP(2).fit_transform(counts.astype(np.longdouble)), fhmm.GaP(2).fit_transform(counts))


def test_whole_numbers_past_the_largest_float():
    assert len(fhmm.segment(TEXT, min_size=10**400)) == 1
    with pytest.raises(ValueError, match="granularity must be a finite number"):
        fhmm.segment(TEXT, granularity=10**400)
    with pytest.raises(fhmm.LimitError, match="Scale it down"):
        fhmm.NMF(1).fit([[10**400]])


def test_a_sample_past_the_limit_allocates_nothing():
    with pytest.raises(fhmm.LimitError, match="100,000,000"):
        fitted(fhmm.ForgetfulHMM).sample(2**40)


def test_a_complex_start_is_refused():
    with pytest.raises(ValueError, match="H must hold real numbers"):
        fhmm.NMF(2, init="custom").fit(np.eye(2), H=np.eye(2) * (1 + 1j))
