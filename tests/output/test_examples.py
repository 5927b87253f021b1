import re
import runpy
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
EXPECTED = {
    "chunking.py": r"tokens .*magma.*\n(.*\n)+.*tokens .*orchestra",
    "own_corpus.py": r"topic 4: \w+(.*\n)+.*magma.*\n.*conductor",
    "transcript.py": r"00:00 .*\n00:50 .*([Tt]yre|[Bb]icycle).*\n01:39 .*\n\n\d+ s from Maya",
}


@pytest.mark.parametrize("script", sorted(path.name for path in EXAMPLES.glob("*.py")))
def test_an_example_runs_and_finds_its_subjects(script, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [script])
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    assert re.search(EXPECTED[script], capsys.readouterr().out)
