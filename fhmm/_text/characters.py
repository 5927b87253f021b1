"""The class of each character, worked out the first time that a text holds it."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import scanner
from fhmm._patterns import lazy

# As in ``fhmm/_kernels/characters.pxd``.
LOWER, UPPER, CASELESS, DIGIT, MARK, UNSPACED, PHRASED, SPACE, NEWLINE = range(1, 10)
DOT, STOP, FULL_STOP, PAUSE, CLOSER, QUOTE, APOSTROPHE, OTHER = range(10, 18)

_NAMED = {
    character: kind
    for kind, characters in {
        NEWLINE: "\n\r\x85\u2028\u2029",
        SPACE: "\ufeff\u200b",
        MARK: "\xad\u200c\u200d\u2060",  # the soft hyphen and the joiners
        DOT: ".",
        STOP: "!?…‼⁇⁈⁉‽\u037e",
        FULL_STOP: "。！？｡．।॥؟۔։።፧။។៕།",
        PAUSE: ",;:，、；：،",
        QUOTE: '"“‘«‹',
        APOSTROPHE: "'’",
        OTHER: "ℹ",  # an emoji that Unicode files under letters
    }.items()
    for character in characters
}
_HAN_AND_KANA = lazy(
    "[\u3005-\u3007\u3040-\u30ff\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff]"
)
_THAI_AND_NEIGHBOURS = lazy("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")  # Lao, Burmese and Khmer


def classify(code: int) -> int:
    """Return the class of the character with this code point."""
    character = chr(code)
    category = unicodedata.category(character)
    if character in _NAMED:
        return _NAMED[character]
    if category[0] == "M" or character in "\uff9e\uff9f":  # half-width voicing marks combine, though they are letters
        return MARK
    if category[0] == "L" or category == "Nl":
        if character >= "\u3005" and _HAN_AND_KANA.match(character):  # the first test saves compiling it
            return UNSPACED
        if _THAI_AND_NEIGHBOURS.match(character):
            return PHRASED
        if "\u10d0" <= character <= "\u10ff":  # Georgian has capitals, but begins no sentence with them
            return CASELESS
        return {"Ll": LOWER, "Lu": UPPER, "Lt": UPPER}.get(category, CASELESS)
    if character.isspace():
        return SPACE
    return {"Nd": DIGIT, "Pe": CLOSER, "Pf": CLOSER}.get(category, OTHER)


CLASSES = np.zeros(0x110000, np.uint8)
CLASSES[:128] = [classify(code) for code in range(128)]


def code_points(text: str) -> NDArray[np.uint32]:
    """Return the text's code points and a final 0. ``CLASSES`` then covers them all."""
    characters = np.empty(len(text) + 1, np.uint32)
    scanner.read_characters(text, characters, CLASSES, classify)
    return characters
