"""Texts whose subject drifts, and everything that a model file computes on them.

The layouts are made here, not by the readers, so that a better reader changes no pin. To pin a new format version,
run ``python -m tests.segmenter.pins VERSION`` at its release. Never write a version's pins again.
"""

import re
import sys
from pathlib import Path

import numpy as np

import fhmm
from fhmm._text.layout import Cue, Layout, Turn

FOLDER = Path(__file__).parent
METHODS = ("maxent", "topic", "word-frequency", "cohesion")
PARAGRAPHS = """\
Good evening, this is Maria Santos in Lisbon. The baker on the harbour road starts her dough at three, when the stars \
are still out. She says that the oven tells the time better than a clock does. Her father sold bread to the crews of \
the night trains for 40 years.

The railway brought the flour, and it took the young people away. A locomotive still stands in the yard behind the \
bakery, where the track ends. Was the engine ever meant to stay? Nobody at the station can remember who left it there \
(or will admit it).

In other news, the old signal tower has a telescope now. Peter Walsh of Northern Steel paid for the mirror. He likes \
to watch the planets, and he likes the warm loaf that comes up the stairs at dawn. He says "The sky is a timetable."

Visitors come by train or by car, and some come by automobile club bus. They buy bread, look at a star or two, and \
ask about the bees on the roof. The hive gives twelve jars of honey in a good summer. Most of the honey goes into the \
dough.

Coming up, the price of flour has risen again. The bank wants the signal tower sold, and the railway wants its engine \
back. Maria Santos has written to Northern Steel about the night trains. Thank you, and stay with us."""
BULLETIN = """\
Good morning and welcome to the farm hour, brought to you by the cider press. I'm John Miller in London. Our top \
story is the orchard, where the apple trees are in blossom. The flower of each tree needs a bee. Joining us is Mary \
Johnson, who keeps a hive under the branches. Her bees gather nectar and collect wax, and the queen lays in the comb. \
Mary Johnson reports from the hive: the honey is early. Back to you, John Miller. This just in from the harbour. A \
ship has lost her mast and her anchor in the wind. The crew took to the boat, and the waves drove the hull ashore. \
Reporting from London, Paul Smith, BBC news. We will be right back. Welcome back. Turning to the night sky, a faint \
star is fading. The astronomer aims the telescope at the dim galaxy, and the mirror shows a bright disc. Still ahead, \
a railway signal stops a freight train. And finally, the baker sends a brown loaf to the driver."""
FOREIGN = """\
A padeira acende o forno antes do amanhecer. O forno aquece a rua inteira. A farinha chega no comboio da noite. O \
comboio parte vazio para a serra. Na serra fica a torre com o telescópio. Da torre vê-se a padaria e o comboio. As \
abelhas vivem no telhado da torre. O mel das abelhas vai para a massa. A massa descansa junto ao forno."""


def _starts(pattern, text):
    return [found.start() for found in re.finditer(pattern, text)]


def _spans(pattern, text):
    return tuple(found.span() for found in re.finditer(pattern, text))


def documents():
    """Return the texts by name."""
    paragraphs = PARAGRAPHS.split("\n\n")
    running = " ".join(paragraphs)
    sentences = re.split(r"(?<=[.?]) ", running)

    parts = ["# The harbour road", *paragraphs[:2], "## The tower", paragraphs[2], "```\nopen dome\n\nwait\n```"]
    markdown = "\n\n".join([*parts, "### Visitors", *paragraphs[3:]])
    marked_up = Layout(headings=_spans(r"#+ .*", markdown), blocks=_spans(r"```[^`]+```", markdown))

    names = ("Ana", "Ben", "Ana", "Cy")
    dialogue = "\n".join(f"{names[line // 2 % 4]}: {sentence}" for line, sentence in enumerate(sentences))
    labels = _spans(r"(?m)^\w+:", dialogue)
    turns = tuple(Turn(start, dialogue[start : end - 1]) for start, end in labels)

    starts = _starts(r"^|(?<=[.?,] )", running)
    cues = tuple(Cue(start, 5.0 * cue, 5.0 * cue + 5 - cue * cue % 7 / 2) for cue, start in enumerate(starts))
    return {
        "plain": fhmm.Document(PARAGRAPHS),
        "running": fhmm.Document(running),
        "markdown": fhmm.Document._with_layout(markdown, marked_up),
        "dialogue": fhmm.Document._with_layout(dialogue, Layout(paragraph_starts=(), turns=turns, labels=labels)),
        "captions": fhmm.Document._with_layout(running, Layout(cues=cues)),
        "unpunctuated": fhmm.Document(" ".join(re.findall(r"\w+", running.lower()))),
        "bulletin": fhmm.Document(BULLETIN),
        "lead-in": fhmm.Document(PARAGRAPHS.replace("40 years.", "40 years, like this:")),
        "foreign": fhmm.Document(FOREIGN),
    }


def computed(version):
    """Return each clue's features and each method's probabilities, under names like ``plain: clue cues``."""
    model, found = fhmm.load(FOLDER / f"version-{version}.fhmm")._model, {}
    for name, document in documents().items():
        reading = model.read(document)
        found[f"{name}: gaps"] = reading.offsets
        for place, clue in enumerate(model.maxent.clues):
            found[f"{name}: clue {place}, {clue.name}"] = clue.features(reading)
        for method in METHODS:
            found[f"{name}: method {method}"] = model.probabilities(reading, method)
    # So long a text is scored in stretches.
    sentences = re.split(r"(?<=[.?])\s+", PARAGRAPHS)
    reading = model.read(fhmm.Document(" ".join(sentences[place * place // 97 % 19] for place in range(2600))))
    for method in METHODS:
        found[f"long: method {method}"] = model.probabilities(reading, method)[::13]
    return found


if __name__ == "__main__":
    np.savez_compressed(FOLDER / f"version-{sys.argv[1]}.npz", **computed(sys.argv[1]))
