import io
import json
import shutil
import sys
from typing import NamedTuple

import pytest

from fhmm._cli.main import run


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def sources(self):
        return [record["source"] for record in self.records]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path, inputs):
    """Run fhmm in a new folder that holds bread.txt, rail.txt and talk.srt."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(inputs / "01_clean_control.txt", "bread.txt")
    shutil.copy(inputs / "02_no_paragraph_breaks.txt", "rail.txt")
    shutil.copy(inputs / "15_messy.srt", "talk.srt")

    def call(words, *more, stdin=b""):
        piped = io.BytesIO(stdin)
        piped.name = "<stdin>"
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(piped))
        return Outcome(run([*words.split(), *map(str, more)]), *capsys.readouterr())

    return call
