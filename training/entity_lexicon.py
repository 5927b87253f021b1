"""Word classes for the name tagger, which tell it about words that its labelled text lacks."""

import gzip
import json
import re
from bisect import bisect
from collections import Counter, defaultdict
from pathlib import Path

from fhmm._word_models.tagger import NETWORK, NETWORKS

_ARTICLES = ("wikipedia-en", "wikipedia-en-2019")
HONORIFIC, DESIGNATOR, N_SPECIAL = 2, 3, 4
# Any other class pairs how often the word is capitalised inside a sentence with what WordNet says it can name.
_CAPITAL_SHARES = (0.02, 0.15, 0.5, 0.9)
_KINDS = ("nothing", "given name", "surname", "place", "group", "person or place")
N_RATES, N_NAME_KINDS = len(_CAPITAL_SHARES) + 1, len(_KINDS)
N_CLASSES = N_SPECIAL + N_RATES * N_NAME_KINDS

_HONORIFICS = """adm ambassador bishop capt captain chairman chancellor col colonel congressman congresswoman dame dr
gen gov governor judge lady lord lt mayor minister miss mr mrs ms premier president prince princess prof professor rep
rev secretary sen senator sgt sir spokesman spokeswoman"""
_DESIGNATORS = "ag airlines airways bancorp co company corp corporation gmbh holdings inc incorporated llc ltd nv plc"
_MIN_USES = 3
# WordNet's lexicographer files for groups, locations, natural objects and people.
_FILES = {"14": "group", "15": "place", "17": "place", "18": "person"}
# A word that follows another, with only a space or a comma between, does not open a sentence.
_INSIDE = re.compile(r"(?<=[\w,] )[^\W\d_]+")


def word_classes(data: Path, wordnet: Path) -> dict[str, int]:
    """Return the class of each listed word, from Wikipedia and WordNet."""
    uses, capitalised = _capitalisation([data / "segmentation" / f"{name}.train.jsonl.gz" for name in _ARTICLES])
    kinds = _kinds_of_name(wordnet / "data.noun")
    classes = {}
    for word in {word for word, count in uses.items() if count >= _MIN_USES} | kinds.keys():
        rate = bisect(_CAPITAL_SHARES, capitalised[word] / uses[word] if uses[word] else 1.0)
        classes[word] = N_SPECIAL + rate * N_NAME_KINDS + _KINDS.index(kinds.get(word, "nothing"))
    classes |= dict.fromkeys(_HONORIFICS.split(), HONORIFIC) | dict.fromkeys(_DESIGNATORS.split(), DESIGNATOR)
    for network in NETWORKS:
        classes |= dict.fromkeys([network, ".".join(network)], NETWORK)
    return classes


def _capitalisation(paths: list[Path]) -> tuple[Counter[str], Counter[str]]:
    spellings: Counter[str] = Counter()
    for path in paths:
        for line in gzip.decompress(path.read_bytes()).splitlines():
            sentences = (sentence for segment in json.loads(line)["segments"] for sentence in segment["sentences"])
            spellings.update(_INSIDE.findall("\n".join(sentences)))
    uses: Counter[str] = Counter()
    capitalised: Counter[str] = Counter()
    for spelling, count in spellings.items():
        uses[spelling.lower()] += count
        capitalised[spelling.lower()] += count * spelling[0].isupper()
    return uses, capitalised


def _kinds_of_name(path: Path) -> dict[str, str]:
    found = defaultdict(set)
    for line in path.read_text(encoding="utf-8").splitlines():
        fields = line.split()
        kind = None if line.startswith(" ") else _FILES.get(fields[1])
        # Only an instance names a person or a place: "Canadian" is capitalised too.
        if kind is None or (kind != "group" and "@i" not in fields):
            continue
        for name in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
            words = name.split("_")
            for place, word in enumerate(words, 1):
                if word.isalpha() and word[0].isupper() and (kind != "group" or len(words) == 1):
                    part = "surname" if place == len(words) else "given name"
                    found[word.lower()].add(part if kind == "person" else kind)
                    if kind == "place" and len(words) == 1:
                        found[word.lower()].add("whole place")
    return {word: _main_kind(kinds) for word, kinds in found.items()}


def _main_kind(kinds: set[str]) -> str:
    if "whole place" in kinds:
        return "person or place" if kinds & {"given name", "surname"} else "place"
    return next(kind for kind in _KINDS if kind in kinds)
