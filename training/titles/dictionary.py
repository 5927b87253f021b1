"""The parts of speech that a word can have, before any text is read: from lists, WordNet, and endings."""

from collections import Counter, defaultdict
from pathlib import Path

from fhmm._labelling.word_classes import WordClass
from fhmm._word_models.wordnet import PARTS_OF_SPEECH, read_index

Shares = dict[WordClass, float]

_LISTED = {
    "OF": "of",
    "THE": "the",
    "DETERMINER": "a an each every another no",
    "MY": "my your his its our their whose",
    "THIS": "this some any either neither such much",
    "THESE": "these those all both many several few",
    "THAT": "that",
    "TO": "to",
    "AND": "and or but nor plus versus vs",
    "PREPOSITION": """about above across after against along alongside amid among amongst around as at before behind
        below beneath beside besides between beyond by despite down during except for from in inside into near off on
        onto out outside over per since than through throughout till toward towards under underneath unlike until up
        upon via with within without regarding including concerning according pursuant""",
    "IF": "if unless because although though while whilst whereas whether when whenever where wherever why how cause",
    "WHICH": "which what who whom whatever whichever whoever",
    "WE": "i we you they y'all",
    "IT": """he she it there someone somebody something anyone anybody anything everyone everybody everything nobody
        nothing none""",
    "THEM": """me us him them myself ourselves yourself yourselves himself herself itself themselves oneself mine ours
        yours hers theirs others ones""",
    "MODAL": """can cannot could may might must shall should will would ought don't doesn't didn't can't couldn't won't
        wouldn't shouldn't mustn't i'll we'll you'll they'll he'll she'll it'll that'll i'd we'd you'd they'd he'd she'd
        it'd that'd let's gonna wanna gotta lemme dont doesnt didnt""",
    "BE": """am is are was were be been being isn't aren't wasn't weren't ain't i'm we're you're they're he's she's it's
        that's there's here's what's who's where's how's im thats""",
    "HAVE": "have has had having haven't hasn't hadn't i've we've you've they've would've could've should've",
    "NOT": "not never",
    "ADVERB": """so then now here just also very too really quite rather even still only again always often maybe
        perhaps however therefore thus hence instead else ever yet already almost actually basically today tomorrow
        yesterday tonight kinda sorta away together ago anyway somehow sometimes somewhere anywhere everywhere once
        twice etc e.g i.e more most less least enough pretty super""",
    "FILLER": """um umm uh uhh uhm er erm ah oh ooh eh huh hm hmm mm mmm mhm yeah yep yup yes nah nope okay ok alright
        kay hi hello hey bye wow thanks please sorry gosh lol haha dunno blah gotcha cheers congrats anyways
        whoa oops""",
    "NUMBER": """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
        seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million
        billion trillion""",
}
# Words of more than one class that WordNet lacks, or counts as written English had them; and the stand-ins.
_MIXED = {
    "her": {"MY": 7, "THEM": 3},
    "like": {"PREPOSITION": 5, "FILLER": 3, "VERB": 2},
    "well": {"FILLER": 4, "ADVERB": 6},
    "right": {"FILLER": 5, "ADJECTIVE": 3, "NOUN": 2},
    "do": {"VERB": 6, "MODAL": 4},
    "does": {"VERB_S": 4, "MODAL": 6},
    "did": {"VERB_ED": 5, "MODAL": 5},
    "people": {"PLURAL": 1},
    "data": {"NOUN": 1},
    "*0": {"NUMBER": 1},
    "*'s": {"POSSESSIVE": 9, "BE": 1},
    "*ing": {"VERB_ING": 5, "NOUN": 4, "ADJECTIVE": 1},
    "*ed": {"VERB_ED": 6, "ADJECTIVE": 4},
    "*ly": {"ADVERB": 1},
    "*s": {"PLURAL": 9, "VERB_S": 1},
    "*ss": {"NOUN": 3, "ADJECTIVE": 1},
    "*": {"NOUN": 16, "ADJECTIVE": 2, "VERB": 1},
    **{f"*{ending}": {"ADJECTIVE": 9, "NOUN": 1} for ending in ("ous", "ive", "ble", "ful", "al", "ic")},
}
LISTED: dict[str, Shares] = {word: {WordClass[name]: 1} for name, words in _LISTED.items() for word in words.split()}
LISTED |= {word: {WordClass[name]: count for name, count in counts.items()} for word, counts in _MIXED.items()}

_PART_OF_SENSE_KEY = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}
# How the uses of a dictionary form divide among its inflections, and the classes that those can have.
_INFLECTIONS = {
    ("noun", ""): {"NOUN": 0.75},
    ("noun", "s"): {"PLURAL": 0.25},
    ("verb", ""): {"VERB": 0.35},
    ("verb", "s"): {"VERB_S": 0.1},
    ("verb", "ed"): {"VERB_ED": 0.35, "ADJECTIVE": 0.04},
    ("verb", "ing"): {"VERB_ING": 0.13, "NOUN": 0.015, "ADJECTIVE": 0.005},
    ("adj", ""): {"ADJECTIVE": 1.0},
    ("adj", "er"): {"ADJECTIVE": 0.05},
    ("adj", "est"): {"ADJECTIVE": 0.05},
    ("adv", ""): {"ADVERB": 1.0},
}


def dictionary(wordnet: Path) -> dict[str, Shares]:
    """Return weights for the classes of each inflected word, from how often WordNet's tagged texts use its senses."""
    uses: Counter[tuple[str, str]] = Counter()
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        lemma, _, sense = key.partition("%")
        uses[lemma, _PART_OF_SENSE_KEY[sense[0]]] += int(count)
    irregular = defaultdict(list)
    for part in PARTS_OF_SPEECH:
        for form, *lemmas in map(str.split, (wordnet / f"{part}.exc").read_text().splitlines()):
            ending = "ing" if form.endswith("ing") else {"noun": "s", "verb": "ed"}.get(part, "er")
            for lemma in lemmas:
                irregular[lemma, part, "s" if part == "verb" and form.endswith("ies") else ending].append(form)
    words: dict[str, Shares] = defaultdict(lambda: defaultdict(float))
    for entry in read_index(wordnet):
        part = entry.senses[0].split()[0]
        weight = uses[entry.word, part] + 0.5 * len(entry.senses)
        for (inflected_part, ending), shares in _INFLECTIONS.items():
            if inflected_part == part and (len(entry.word) > 2 or not ending or part == "verb"):
                for form in irregular.get((entry.word, part, ending)) or [inflected(entry.word, ending)]:
                    for name, share in shares.items():
                        words[form][WordClass[name]] += weight * share
                if part == "noun" and ending == "s":  # "formulas" beside "formulae"
                    words[inflected(entry.word, "s")][WordClass.PLURAL] += 0.01
    return {**words, **LISTED}


def inflected(word: str, ending: str) -> str:
    """Return a word with a regular ending."""
    if not ending:
        return word
    if word.endswith("y") and word[-2:-1] not in "aeiou" and ending != "ing":
        return word[:-1] + ("ies" if ending == "s" else "i" + ending)
    if ending == "s":
        return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh", "go")) else "s")
    return (word if ending == "ing" and word.endswith("ee") else word.removesuffix("e")) + ending


def given_names(wordnet: Path) -> set[str]:
    """Return the words that begin the full names of two or more of WordNet's people."""
    people, counts = "18", Counter[str]()
    for line in (wordnet / "data.noun").read_text().splitlines():
        fields = line.split(" | ")[0].split()
        if fields[1:2] == [people] and "@i" in fields:
            names = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            counts.update({name.split("_")[0].lower() for name in names if "_" in name})
    return {name for name, count in counts.items() if count > 1}
