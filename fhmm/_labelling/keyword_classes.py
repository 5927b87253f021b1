"""How well a word would do as a keyword, judged from its spelling alone."""

import re
from functools import cache
from itertools import product

import numpy as np

from fhmm._labelling.function_words import common_words, function_words
from fhmm._labelling.unspaced import GRAMMAR, KATAKANA, UNSPACED

NEVER, WEAK, ORDINARY, CAPITALISED, BEFORE_NOUN, BEFORE_VERB = range(6)
UNLISTED = 255
# For each class: the word's own weight, its factor on the next word's weight, and its vote for its spelling.
CLASS_WEIGHTS = np.array(
    [[0, 1, 0], [0.4, 1, 0.4], [1, 1, 1], [1, 1, 0.6], [0, 1.3, 0], [0, 0.5, 0]],
    dtype=np.float64,
)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _drawn_out(sound: str) -> list[str]:
    """Return the ways of writing a hesitation such as "um": "umm", "uummm" and so on."""
    spellings = map("".join, product(*([letter * times for times in range(1, 5)] for letter in sound[-2:])))
    return [sound[:-2] + ending for ending in spellings]


HESITATIONS = frozenset(
    spelling for sound in _words("um uh uhm ah oh hm mhm erm ehm yeah äh ähm öh euh") for spelling in _drawn_out(sound)
)
# Stop lists hold function words only, since these words are evidence of a topic. They still make poor titles.
_DULL_ANYWHERE = HESITATIONS | _words("uh-huh mm mmm mm-hmm ok okay http https ftp www com html nbsp unk")
_DULL = {
    "en": _words(
        """ah oh ooh er erm eh huh yeah yep yes nope alright kay gonna wanna gotta kinda sorta dunno cause like
        please thank thanks hello hi hey bye sorry sure right well wow lol haha
        say says said saying tell tells told telling ask asks asked asking talk talks talked talking
        go goes going gone went get gets getting got gotten come comes coming came make makes making made
        take takes taking took taken give gives giving gave given put puts putting let lets keep keeps keeping kept
        use uses used using know knows knew known think thinks thinking thought mean means meant guess suppose
        want wants wanted need needs needed see sees seeing saw seen look looks looked looking seem seems seemed
        try tries tried trying find finds found call calls called become becomes became becoming begin begins began
        include includes included including happen happens happened bring brings brought feel feels felt added
        really actually basically probably maybe perhaps just quite rather pretty almost already always never often
        sometimes usually still even also however therefore thus although though anyway instead else ever enough
        today yesterday tomorrow now later ago soon away back around along together etc according
        thing things stuff something anything nothing everything someone anyone everyone somebody anybody everybody
        lot lots bit kind kinds sort sorts way ways much many several various another less least
        good better best great nice fine big little able different certain possible whole next last
        one ones two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty
        hundred thousand million billion first second third mr mrs ms dr"""
    ),
    "de": _words(
        """ja halt eben genau quasi eigentlich wirklich sagt sagte gesagt gibt geht macht machen immer schon mehr
        beispiel ding dinge sache sachen leute leuten thema hallo danke dank"""
    ),
    "es": _words(
        "eh pues bueno vale dijo dice decir hace hacer puede pueden cosa cosas ejemplo así además siempre ahora"
    ),
    "fr": _words("ben bah voilà oui dit dire fait faire peut chose choses truc exemple alors aussi très toujours bien"),
    "it": _words("cioè allora detto dice dire fatto fare può cosa cose esempio così sempre molto"),
    "pt": _words("né tá então disse diz dizer faz fazer pode podem coisa coisas exemplo assim ainda sempre agora além"),
    "ru": _words("э ээ эм ну вот итак например типа просто вообще значит"),
}
_BEFORE_NOUN = {
    "en": _words("the a an of its their his her our your my each every"),
    "es": _words("el la los las un una del"),
    "fr": _words("le la les un une du des"),
    "it": _words("il lo la gli le un una del della"),
    "nl": _words("de het een"),
    "pt": _words("o a os as um uma do da dos das"),
}
_BEFORE_VERB = {"en": _words("to i we you he she they who will would can could should may might must not is are be")}
# Adverbs, participles, comparatives and contractions; a noun that looks like one still wins if it is repeated.
WEAK_ENDINGS = {"en": ("ly", "ed", "ous", "ful", "less"), "es": ("mente",), "it": ("mente",), "pt": ("mente",)}
# The Greek list has no accents, and the Romanian one has cedillas for commas.
_AS_LISTED = {"el": str.maketrans("άέήίόύώ", "αεηιουω"), "ro": str.maketrans("șț", "şţ")}
_CONTRACTION = re.compile(r"['’](t|ll|re|ve|d|m)$")
# A number, with its unit or ordinal ending if it has one; or a version.
_NUMBER = re.compile(r"[\W\d_]*\d[\W\d_]*[a-z]{0,2}|[\W_]*|v\d+\.[\d.]+")
_NUMERALS = re.compile("[\\d〇一二三四五六七八九十百千万两年月日]+")


@cache
def listed_classes(language: str) -> dict[str, int]:
    """Return the classes of some words in lower case. ``_kernels/spelling_facts.pyx`` has the rules for the others."""
    lists = (
        (frozenset() if language == "en" else common_words(language), WEAK),
        (function_words(language) | _DULL_ANYWHERE | _DULL.get(language, frozenset()), NEVER),
        (_BEFORE_VERB.get(language, frozenset()), BEFORE_VERB),
        (_BEFORE_NOUN.get(language, frozenset()), BEFORE_NOUN),
    )
    return {word: kind for words, kind in lists for word in words}


def unusual_class(word: str, language: str) -> int | None:
    """Return the class of a word that is more than plain letters, if that decides it."""
    if UNSPACED.match(word):
        straddles = GRAMMAR.search(word) or len(KATAKANA.findall(word)) == 1
        if _NUMERALS.fullmatch(word) or (len(word) <= 2 and straddles):
            return NEVER
        return ORDINARY if len(word) > 1 else WEAK
    if language in _AS_LISTED and word.translate(_AS_LISTED[language]) in function_words(language):
        return NEVER
    if len(word.strip("_.-")) < 2 or _NUMBER.fullmatch(word) or (language == "en" and _CONTRACTION.search(word)):
        return NEVER
    return None
