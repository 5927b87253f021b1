"""Which builds of the kernels are compiled, and which one is used."""

import runpy
import sys
import sysconfig
from pathlib import Path

import pytest

from fhmm import _kernels

ROOT = Path(__file__).resolve().parents[1]
CROSS_SETTINGS = ("ARCHFLAGS", "VSCMD_ARG_TGT_ARCH", "_PYTHON_HOST_PLATFORM")


@pytest.fixture
def load_setup(monkeypatch):
    pytest.importorskip("setuptools.command.build_ext")
    if not (ROOT / "fhmm" / "_kernels" / "builds.py").exists():
        pytest.skip("the sources are not here")
    monkeypatch.chdir(ROOT)
    return lambda: runpy.run_path("setup.py")


@pytest.mark.parametrize(
    ("system", "platform", "bits", "environment", "expected"),
    [
        ("linux", "linux-x86_64", 64, {}, True),
        ("linux", "linux-x86_64", 32, {}, False),
        ("linux", "linux-aarch64", 64, {}, False),
        ("linux", "linux-x86_64", 64, {"_PYTHON_HOST_PLATFORM": "linux-aarch64"}, False),
        ("darwin", "macosx-10.9-universal2", 64, {}, True),
        ("darwin", "macosx-11.0-arm64", 64, {}, False),
        ("darwin", "macosx-11.0-arm64", 64, {"ARCHFLAGS": "-arch arm64 -arch x86_64"}, True),
        ("darwin", "macosx-10.9-universal2", 64, {"ARCHFLAGS": "-arch arm64"}, False),
        ("win32", "win-amd64", 64, {}, True),
        ("win32", "win32", 32, {}, False),
        ("win32", "win-amd64", 64, {"VSCMD_ARG_TGT_ARCH": "arm64"}, False),
    ],
)
def test_avx2_is_built_for_the_target(load_setup, system, platform, bits, environment, expected):
    setup = load_setup()
    with pytest.MonkeyPatch.context() as patch:
        for name in CROSS_SETTINGS:
            patch.setenv(name, environment.get(name, ""))
        patch.setattr(sys, "platform", system)
        patch.setattr(sys, "maxsize", 2 ** (bits - 1) - 1)
        patch.setattr(sysconfig, "get_platform", lambda: platform)
        names = [module.name for module in setup["extensions"]()]
    assert ("fhmm._kernels.gap_avx2" in names) == expected
    assert "fhmm._kernels.gap_baseline" in names


@pytest.mark.parametrize("free_threaded", [0, 1])
def test_only_a_python_with_a_lock_gets_the_limited_api(load_setup, monkeypatch, free_threaded):
    monkeypatch.setitem(sysconfig.get_config_vars(), "Py_GIL_DISABLED", free_threaded)
    for module in load_setup()["extensions"]():
        assert module.py_limited_api == ("Py_LIMITED_API" in dict(module.define_macros)) == (not free_threaded)


def test_the_baseline_is_used_where_the_avx2_build_is_absent(monkeypatch):
    monkeypatch.setitem(sys.modules, "fhmm._kernels.gap_avx2", None)
    monkeypatch.delenv("FHMM_KERNELS", raising=False)
    assert _kernels._choose_build() == "baseline"
    monkeypatch.setenv("FHMM_KERNELS", "avx2")
    with pytest.raises(ImportError, match="can run only baseline"):
        _kernels._choose_build()
