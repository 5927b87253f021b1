"""The manual names everything that is public."""

import re
from importlib import import_module
from pathlib import Path

import click
import pytest

from fhmm._cli import main
from fhmm._segmenter.clues import NAMES, NETWORK

DOCS = Path(__file__).parent.parent / "docs"


def page(name):
    return (DOCS / f"{name}.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("module", ["fhmm", "fhmm.datasets", "fhmm.evidence"])
def test_the_reference_has_every_public_name(module):
    assert set(import_module(module).__all__) <= set(re.findall(r"\.\. auto\w+:: (\w+)", page("api")))


@pytest.mark.parametrize("name", main.COMMANDS)
def test_every_flag_is_described(name):
    shared, *sections = page("command-line").split("\n## fhmm ")
    own = next(section for section in sections if section.startswith(name))
    options = [option for option in main.fhmm.get_command(None, name).params if isinstance(option, click.Option)]
    described = set(re.findall(r"`(--[\w-]+)", shared + own))
    assert {flag for option in options for flag in option.opts if flag.startswith("--")} <= described


def test_every_clue_is_described():
    assert set(NAMES) - {NETWORK} <= set(re.findall(r"`([\w-]+)`", page("methods")))
