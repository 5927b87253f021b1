"""The kernels for titles and keywords, in plain Python."""

from itertools import groupby, pairwise
from math import log

import numpy as np

from fhmm._labelling import greetings, keyword_classes
from fhmm._labelling import word_classes as column
from fhmm._labelling.candidates import END, FIRST, N_MENTIONS, N_TERMS, N_WEAKNESSES, SEGMENT
from fhmm._labelling.function_words import common_words
from fhmm._labelling.keyword_classes import BEFORE_NOUN, CAPITALISED, NEVER, ORDINARY, WEAK
from fhmm._labelling.unspaced import UNSPACED
from fhmm._labelling.word_classes import Case, Joint, WordClass

ENDINGS = ("ing", "ous", "ive", "ble", "ful", "'s", "ly", "ed", "al", "ic", "ss", "s", "")


def keyword_class(spelling, language):
    word, weak_endings = spelling.lower().replace("’", "'"), keyword_classes.WEAK_ENDINGS.get(language, ())
    kind = NEVER if len(spelling) > 30 else keyword_classes.listed_classes(language).get(word)
    if kind is None and not (word.isascii() and word.isalpha()):
        kind = keyword_classes.unusual_class(word, language)
    if kind is not None:
        return kind
    if len(word) < 2:
        return NEVER
    if spelling != spelling.lower():
        return CAPITALISED
    is_weak = word[3:].endswith(weak_endings) and not word.endswith("eed") and not (word[-2:] == "ed" and len(word) < 6)
    return WEAK if is_weak or (len(word) == 2 and word.isascii()) else ORDINARY


def entry(word, lexicon):
    """The word's row of the lexicon or else its stand-in's, and whether it has its own."""
    stand_in = "*0" if word[:1].isdigit() else "*" + next(filter(word.endswith, ENDINGS))
    rows, known = lexicon.rows([word, stand_in])
    return lexicon.facts[rows[0 if known[0] else 1]], known[0]


def english_facts(row, spelling, lexicon):
    word = spelling.lower().replace("’", "'")
    row[: column.MAY_BE_NAME], is_known = entry(word, lexicon)
    if not is_known and word.endswith("'s"):
        row[column.NOUN_SHARE : column.MAY_BE_NAME] = entry(word[:-2], lexicon)[0][column.NOUN_SHARE :]
    likeliest, usual_case = WordClass(row[0]).name, row[column.USUAL_CASE]
    if spelling == spelling.lower() or not likeliest.startswith(("NOUN", "PLURAL", "NAME", "ADJECTIVE", "VERB")):
        return
    has_one_capital = spelling[1:] == spelling.lower()[1:]
    is_shouted = spelling.isupper() and len(spelling) > 3 and usual_case != Case.CAPITALS
    row[column.MAY_BE_NAME] = has_one_capital and (likeliest, usual_case) != ("ADJECTIVE", Case.CAPITALISED)
    if not (is_known and (has_one_capital or is_shouted)):
        row[column.CLASSES], row[column.NOUN_SHARE] = WordClass.NAME, 255


def guessed_facts(row, spelling, language):
    kind, name = row[column.KEYWORD_CLASS], "OTHER"
    if language == "es" and spelling in ("de", "del"):
        name = "OF"
    elif kind == BEFORE_NOUN:
        name = "DETERMINER"
    elif WEAK <= kind <= CAPITALISED and language != "de" and spelling.lower() not in common_words(language):
        name = "NOUN"
    row[column.CLASSES], row[column.UNFIT] = WordClass[name], 0 if name == "NOUN" else column.UNLESS_NAME
    row[[column.MAY_BE_NAME, column.NOUN_SHARE, column.CUE]] = kind == CAPITALISED, 255, column.NO_CUE


def facts(spelling, lexicon, language):
    row = np.zeros(column.N_FACTS, int)
    row[column.KEYWORD_CLASS], row[column.LENGTH] = keyword_class(spelling, language), min(len(spelling), 20)
    word = spelling.lower()
    cases = [spelling == word, spelling[1:] == word[1:], spelling.isupper(), True]
    row[column.CASE], row[column.HESITATION] = cases.index(True), word in keyword_classes.HESITATIONS
    row[column.BEFORE_NAME] = word in greetings.last_words(greetings.ADDRESSES + greetings.INTRODUCTIONS)
    row[column.GREETS] = word in greetings.last_words(greetings.GREETINGS + greetings.FAREWELLS)
    if language == "en":
        english_facts(row, spelling, lexicon)
    else:
        guessed_facts(row, spelling, language)
    if len(spelling) > 30 or (row[column.HESITATION] and spelling[1:] == word[1:]) or UNSPACED.match(spelling):
        row[column.UNFIT] = column.ALWAYS
    return row.tolist()


def in_sentences(text, start, end):
    """For each word of a segment: its place in its sentence, whether that is a question, and the cue before it."""
    stops = [start, *(word for word in range(start + 1, end) if text.joints[word] >= Joint.STOP), end]
    cues = (text.facts[text.forms, column.CUE] - 128.0) / 64
    return np.array(
        [
            (word - first, text.joints[after] == Joint.QUESTION, np.polyval(cues[first:word], 0.8))
            for first, after in pairwise(stops)
            for word in range(first, after)
        ]
    )


def word_features(text, edges):
    """The features of each word that has any."""
    terms, classes, joints = text.terms, text.classes, text.joints
    is_nominal = (classes <= WordClass.POSSESSIVE) | (joints[:-1] == Joint.HYPHEN) | (joints[1:] == Joint.HYPHEN)
    next_classes = np.where(joints[1:] <= Joint.HYPHEN, np.roll(classes, -1), WordClass.OTHER)
    columns = ("NOUN_SHARE", "RARITY", "HEADING_RATE", "SPOKEN", "BURSTINESS", "CAPITAL_SHARE", "LENGTH")
    found = {}
    for start, end in pairwise(np.unique(edges).tolist()):
        size, (in_sentence, is_asked, cues) = end - start, in_sentences(text, start, end).T
        uses = {term: np.flatnonzero(terms[start:end] == term) for term in set(terms[start:end].tolist()) - {-1}}
        uses = {term: places for term, places in uses.items() if is_nominal[start + places].any()}
        most = max((np.flatnonzero(is_nominal[start + places])[-1] + 1 for places in uses.values()), default=1)
        for term, places in uses.items():
            if len(places) == 1 and places[0] >= 80:
                continue
            nominal, before = start + places[is_nominal[start + places]], np.flatnonzero(terms[:start] == term)
            earliness, following = 30 / (30 + places), np.where(nominal + 1 < end, next_classes[nominal], 255)
            is_determined = np.isin(classes[nominal - 1], [WordClass.THE, WordClass.DETERMINER])
            row = [
                *(log(len(places)), len(places) / most, log(size), log(1 + places[0]), places[0] / size),
                *(log(1 + [*places, size][1]), places[-1] / size, log(earliness.sum())),
                *(min(earliness @ is_asked[places], 2), cues[places[0]], cues[places].max()),
                *(log(1 + len(before)), log(1 + np.sum(terms[end:] == term))),
                log(min(start + places[0] - before[-1], 3000) if len(before) else 3000),
                len(nominal) / len(places),
                *(np.mean(classes[nominal] == WordClass.NAME), np.mean(classes[nominal] == WordClass.PLURAL)),
                np.mean(is_determined & (in_sentence[nominal - start] > 0)),
                *(np.mean(following == WordClass.OF), np.mean(following > WordClass.NAME)),
                np.mean(in_sentence[nominal - start] < 4),
                *(text.facts[text.forms[nominal[-1]], getattr(column, name)] for name in columns),
                *(np.mean([term in terms[first:last] for first, last in pairwise(edges)]), 1 / (len(edges) - 1)),
            ]
            found |= dict.fromkeys((start + places).tolist(), row)
    return found


def phrase_rows(text, chances, rows, phrases):
    """The found rows and the features of phrases, each a first word, an end and the spans of all its mentions.

    The text is one English sentence of sure singular nouns, adjectives and function words.
    """
    classes, word_facts = [*text.classes.tolist(), WordClass.OTHER], text.facts[text.forms]
    chance = [chances[row] if row >= 0 else None for row in rows]
    found, features, best = [], [], None
    for first, end, mentions in phrases:
        head, count = end - 1, len(mentions)
        own = [chance[word] for word in range(first, end) if text.terms[word] >= 0]
        before = [classes[start - 1] for start, _ in mentions]
        n_whole, n_determined = sum(name > WordClass.ADJECTIVE for name in before), before.count(WordClass.THE)
        is_alone = len(own) == 1
        takes_the = int((is_alone and word_facts[head, column.COUNTABLE]) or 3 * n_determined > 2 * n_whole)
        n_weaknesses = is_alone * (takes_the + int(word_facts[first, column.RARITY] < 115))
        promise = 2 * sum(own) / (len(own) + 3) * (1 - 0.3 / count)
        best = best or promise
        found.append([first, end, takes_the, 0, len(own), count, n_weaknesses])
        features += [
            *(len(own), is_alone, WordClass.OF in classes[first:end], log(count), 1, n_whole / count),
            *(n_determined / count, np.mean([classes[after] == WordClass.OF for _, after in mentions])),
            *(min(count / np.sum(text.terms == text.terms[word]), 1) for word in (first, head)),
            *np.log([1 + mentions[0][0], np.mean(own), min(own), max(own), chance[first], chance[head]]),
            *(promise / best, 0, 0, 0, classes[first] == WordClass.ADJECTIVE),
            *word_facts[head, [column.NOUN_SHARE, column.RARITY, column.HEADING_RATE]],
        ]
    return found, features


def ranked(text, folded, found, scores):
    """Each segment's phrases, best first: a row, that of its best partner or -1, and whether it is better alone."""
    shares, verbatim = scores.T * 0.75 ** found[:, N_WEAKNESSES]

    def worth(*rows):
        n_terms = found[rows, N_TERMS]
        return 2 * shares[list(rows)] @ n_terms / (n_terms.sum() + 3) + 0.1 * verbatim[rows[0]]

    def may_follow(row, other):
        terms, other_terms = (set(text.terms[found[one, FIRST] : found[one, END]]) for one in (row, other))
        shorter, longer = sorted((folded[text.forms[found[one, END] - 1]] for one in (row, other)), key=len)
        return (
            not found[other, N_WEAKNESSES]
            and found[other, N_MENTIONS] >= (3 if found[other, N_TERMS] == 1 else 2)
            and found[row, N_TERMS] + found[other, N_TERMS] <= 5
            and terms & other_terms <= {-1}
            and (text.language == "en" or not longer.startswith(shorter) or len(longer) > len(shorter) + 2)
        )

    result = []
    for _, rows in groupby(range(len(found)), lambda row: found[row, SEGMENT]):
        order = sorted(rows, key=worth, reverse=True)
        for place, row in enumerate(order):
            pairs = {other: worth(row, other) for other in order[place + 1 :] if may_follow(row, other)}
            alone = 0 if found[row, N_WEAKNESSES] else worth(row) + 0.02
            result.append([row, max(pairs, key=pairs.get, default=-1), max(pairs.values(), default=0) <= alone])
    return result
