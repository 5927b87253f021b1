"""What every command shares: help, mistakes, progress, signals and pipes."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import fhmm
from fhmm._cli import console
from fhmm._cli.main import COMMANDS, run
from fhmm._errors import Option, OptionError
from fhmm._progress import report

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def start(*arguments, **environment):
    environment = {**os.environ, "PYTHONPATH": str(Path(fhmm.__file__).parent.parent), **environment}
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen([sys.executable, *map(str, arguments)], env=environment, **pipes)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_has_an_example(cli, command):
    outcome = cli(f"{command} --help")
    assert outcome.status == 0
    assert f"fhmm {command}" in outcome.out.partition("Example")[2]


def test_version(cli):
    assert cli("--version") == (0, f"fhmm {fhmm.__version__}\n", "")


def test_help_imports_nothing_heavy():
    out, imports = start("-X", "importtime", "-m", "fhmm", "--help").communicate()
    assert b"Usage: fhmm" in out
    assert b" click" in imports
    assert b"numpy" not in imports


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("bread.txt", "no command 'bread.txt'"),
        ("segment bread.txt --segmnts 2", "--segments"),
        ("segment bread.txt --segments 0", "--segments"),
        ("segment bread.txt --format pdf", "chapters"),
        ("segment bread.txt --jobs 0", "--jobs"),
        ("segment bread.txt --granularity nan", "granularity"),
        ("segment bread.txt rail.txt --encoding klingon", "--encoding"),
        ("segment bread.txt rail.txt --language klingon", "klingon"),
        ("segment bread.txt rail.txt --max-size 10 --overlap 10", "--max-size"),
        ("segment bread.txt --model gone.fhmm", "gone.fhmm: No such file"),
        ("segment bread.txt --model rail.txt", "rail.txt is not an fhmm model"),
        ("segment bread.txt --scheduler=", "needs an address"),
        ("segment *.md", "No file matches"),
        ("train bread.txt", "--output"),
        ("train bread.txt -o own.fhmm --features cues", "--gold"),
        ("segment bread.txt --rule paper", "--rule paper belongs to --method topic"),
        ("train --gold -o own.fhmm", "standard input"),
        ("topics .", ".: "),
    ],
)
def test_a_mistake_gives_one_line(cli, arguments, words):
    status, out, err = cli(arguments)
    assert (status in (1, 2), out, err.count("\n")) == (True, "", 1)
    assert words in err


@pytest.mark.parametrize(("arguments", "stdin"), [([], SimpleNamespace(isatty=lambda: True)), (["-"], None)])
def test_no_input_is_a_mistake_and_not_a_wait(capsys, monkeypatch, arguments, stdin):
    monkeypatch.setattr(sys, "stdin", stdin)
    assert run(["segment", *arguments]) == 2
    assert "pipe text in" in capsys.readouterr().err


def test_messages_speak_of_flags_but_leave_file_names_alone():
    error = OptionError("max_size.txt, in n_jobs: ", Option("n_segments", 3), " cannot meet ", Option("max_size"), ".")
    error = pickle.loads(pickle.dumps(error))  # as from a cluster's worker
    assert str(error) == "max_size.txt, in n_jobs: n_segments=3 cannot meet max_size."
    assert console.describe(error) == "max_size.txt, in n_jobs: --segments 3 cannot meet --max-size."


@pytest.mark.parametrize("on_terminal", [False, True])
def test_progress_is_terse_in_a_log_and_wiped_on_a_terminal(capsys, monkeypatch, on_terminal):
    monkeypatch.setattr(console, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: on_terminal)
    with console.session():
        for done in range(1, 5):
            report("Fitting", done, 4)
    err = capsys.readouterr().err
    if on_terminal:
        assert err.startswith("\r[#####---------------] Fitting: 1 of 4\r")
        assert err.endswith(" " * 38 + "\r")
    else:
        assert err == "fhmm: Fitting: 1 of 4\n"


@posix
@pytest.mark.parametrize(("ending", "status"), [("pipe", 141), ("interrupt", 130)])
def test_a_closed_pipe_and_ctrl_c_are_quiet(inputs, ending, status):
    # Far more output than a pipe holds, so the command is still at work after the first line.
    with start("-m", "fhmm", "segment", *[inputs / "01_clean_control.txt"] * 300) as process:
        process.stdout.readline()
        if ending == "pipe":
            process.stdout.close()
        else:
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        # A slow machine has had time to report its progress.
        said = [line for line in process.stderr if not line.startswith(b"fhmm: Segmenting documents: ")]
        assert (said, process.wait()) == ([], status)


@pytest.mark.parametrize(("format", "expected"), [("text", b"Caf\xe9 ?"), ("json", "Café 茶".encode())])
def test_output_survives_a_terminal_that_is_not_utf8(format, expected):
    process = start("-m", "fhmm", "segment", "-f", format, "-", "茶.txt", PYTHONIOENCODING="latin-1")
    out, err = process.communicate("Café 茶".encode())
    assert expected in out
    assert err.startswith(rb"fhmm: \u8336.txt: No such file")
