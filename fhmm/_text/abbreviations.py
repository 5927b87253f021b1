"""The words that decide whether a dot ends a sentence.

An entry in lower case also stands for its capitalised form, and every entry for its form in capitals.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fhmm._text.stop_words import stop_words_of

# As in ``fhmm/_kernels/punctuation.pxd``.
TITLE, BEFORE_NUMBER, SHORTENED, OPENER, LIST_END, WHOLE_WORD = 1, 2, 4, 8, 16, 32

# A dot after these never ends a sentence.
_TITLES = {
    "": "mr mrs dr prof vs cf e.g i.e viz",
    "en": """Ms messrs mme mlle capt lt sgt cpl pvt cmdr Adm Gen Col Maj Brig Gov Sen Rep Rev Hon Pres Supt Insp Det
        Fr Mt Ft approx incl esp""",
    "de": "hr Fr bzw ca vgl z.B d.h u.a ggf evtl inkl sog bspw dipl ing geb",
    "es": "sr sra srta sres dra ud uds lic ing dña avda p.ej aprox",
    "fr": "MM mme mlle mgr Pr ste env p.ex",
    "it": "sig dott avv ing On arch geom",
    "nl": "dhr mevr drs ir ing bijv o.a d.w.z ca",
    "pt": "sr sra srta dra profa eng exmo exma av sto sta aprox",
    "pl": "np tzw tj ul mgr inż św m.in",
    "ru": "ул им проф акад т.е т.к напр св тов",
    "sv": "t.ex bl.a dvs ca",
    "da": "f.eks bl.a dvs ca hr",
    "no": "f.eks bl.a dvs ca",
}
# Nor does a dot between these and a number.
_BEFORE_NUMBERS = (
    "no nos nr núm fig figs eq eqs vol vols pp ch chap sec sect art tab ref op para abb abs pág ca est ext"
)
# A dot after these ends a sentence only before a word that usually opens one.
_SHORTENED = {
    "": "inc ltd co corp St jr Sr al",
    "en": """bros plc dept univ assn ave blvd rd hwy Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Mon Tue Tues Thu
        Thur Thurs Fri Calif Fla Mass Conn Mich Minn Tenn Colo Ariz Okla Ill Pa Va Ga Md Wash Ore Wis Ind Tex
        oz lb lbs ft sq ed eds ibid govt mfg cos pty""",
    "de": "jh mio mrd str tel",
    "es": "cía ej",
    "fr": "av apr bd cie",
    "nl": "blz",
    "pt": "ltda cia séc",
    "pl": "tys",
    "ru": "гг др пр руб тыс млн млрд см стр",
}
# A dot after these ends a sentence only before a capital.
_LIST_ENDS = "etc usw ecc enz itd itp osv т.д т.п"
# Languages that write "the 3rd" as "3.".
_DOTTED_ORDINALS = "bs cs da de et fi hr hu is lv no pl sk sl sr tr"


class SentenceRules(NamedTuple):
    """A language's words with a role, in the form that the kernel searches."""

    keys: NDArray[np.uint64]
    roles: NDArray[np.uint8]
    dotted_ordinals: bool


def _key(word: str) -> int:
    key = 0
    for character in word:
        key = (key * 1000003 + ord(character)) % 2**64
    return key


@cache
def sentence_rules(language: str) -> SentenceRules:
    """Return the rules for the language with this code."""
    roles: dict[int, int] = {}
    for role, entries in (
        (TITLE, f"{_TITLES['']} {_TITLES.get(language, '')}"),
        (BEFORE_NUMBER, _BEFORE_NUMBERS),
        (LIST_END, _LIST_ENDS),
        (SHORTENED, f"{_SHORTENED['']} {_SHORTENED.get(language, '')}"),
    ):
        for entry in entries.split():
            # MS, GEN and the like are names of their own, whereas MR is a title in a text in capitals.
            capitals = entry if role == TITLE and entry[0].isupper() else entry.upper()
            for key in map(_key, {entry, entry[0].upper() + entry[1:], capitals}):
                roles[key] = roles.get(key, 0) | role
    for word in stop_words_of(language) - {"may", "will", "per", "don", "us"}:
        roles[_key(word)] = roles.get(_key(word), 0) | WHOLE_WORD
        for key in map(_key, {word.capitalize(), word.capitalize().replace("'", "’")}):
            roles[key] = roles.get(key, 0) | OPENER
    keys = sorted(roles)
    return SentenceRules(
        np.array(keys, np.uint64),
        np.array([roles[key] for key in keys], np.uint8),
        language in _DOTTED_ORDINALS.split(),
    )
