"""The title model's lexicon: each English word's classes, how rare it is, and how often headings hold it."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fhmm._kernels import spelling_facts
from fhmm._labelling import word_classes as column
from fhmm._labelling.candidates import joints_of
from fhmm._labelling.title_model import TitleLexicon, word_keys
from fhmm._labelling.word_classes import N_CHOICES, Case, Joint, WordClass
from training.titles.corpora import CORPORA, Example
from training.titles.dictionary import LISTED, Shares, dictionary, given_names, inflected
from training.titles.tagger import train_tagger

GENRES = sorted({corpus.genre for corpus in CORPORA.values()})
_FEWEST_DOCUMENTS = 3  # for a word that WordNet lacks
_PLURAL_SHARE = 0.3  # of a countable noun's singular uses
_ABSTRACT_ENDINGS = ("ion", "ment", "ing", "ity", "ogy", "nce", "ncy", "ure")  # these do without an article
_TAGGED_WORDS = 2_000_000
_CUE_REACH, _CUE_GENRES = 5, 5  # a cue comes so many words before a subject at most, and is known in so many genres
# Words that are too vague to say what a passage is about, or that lean on what was said before it.
_UNFIT = {
    column.ALONE: """idea ideas question questions answer answers paper papers episode episodes talk talks lecture
        lectures class chapter section sections part parts point points case cases example examples time times today
        people person work use uses approach topic topics subject problem issue reason reasons number amount type types
        form level place side area end top bottom day days year years week weeks month months hour hours second seconds
        half rest piece pieces step result mind look try start course word words name situation context aspect aspects
        version set term order view line percent feeling thought thoughts conversation discussion comment show means
        basis event purpose purposes extent manner behalf need""",
    column.UNLESS_NAME: """thing things stuff lot lots bit bits kind kinds sort sorts way ways bunch couple guy guys
        folks ton tons whole little good great nice fine cool awesome amazing interesting different certain possible
        particular specific various other own same next last previous following above below former latter
        aforementioned foregoing said actual entire able sure important huge tiny crazy weird obvious exact similar
        additional further applicable relevant respective main big bigger biggest only real fact sense addition
        instance respect regard mean minute minutes moment slide slides crap hell dude recent""",
    column.ALWAYS: """http https ftp www com html org gov edu nbsp unk fig inaudible crosstalk laughter applause shit
        fuck fucking damn""",
}


class Counts:
    """What a sample of English says of each word. Rows are genres."""

    def __init__(self, examples: list[Example], shares: dict[str, Shares]) -> None:
        self.examples = [example for example in examples if example.reading.language == "en"]
        documents = Counter(word for example in self.examples for word in set(example.reading.folded))
        common = {word for word, count in documents.items() if count >= _FEWEST_DOCUMENTS and word.isalpha()}
        # An unseen noun loses nothing by taking the row of its ending.
        others = {word for word, classes in shares.items() if classes.keys() - {WordClass.NOUN, WordClass.PLURAL}}
        wanted = (
            common | (shares.keys() & documents.keys()) | {word for word in others if sum(shares[word].values()) > 0.3}
        )
        by_key = dict(zip(word_keys(words := sorted(wanted) + list(LISTED)).tolist(), words, strict=True))
        self.words = [by_key[key] for key in sorted(by_key)]
        numbers = {word: number for number, word in enumerate(self.words)}
        self.texts = [
            np.array(
                [numbers[word if word in numbers else spelling_facts.stand_in(word)] for word in example.reading.folded]
            )[example.reading.forms]
            for example in self.examples
        ]
        self.joints = [joints_of(example.reading)[:-1] for example in self.examples]
        shape = len(GENRES), len(self.words)
        self.uses, self.segments, self.hits, self.expected_hits = np.zeros((4, *shape))
        self.cued_hits, self.expected_cued_hits = np.zeros((2, *shape))
        self.cases, self.spoken = np.zeros((len(self.words), len(Case))), np.zeros((2, len(self.words)))
        for name, corpus in CORPORA.items():
            chosen = [index for index, example in enumerate(self.examples) if example.corpus == name]
            if chosen:
                self._add(chosen, GENRES.index(corpus.genre), corpus.is_speech)

    def _add(self, chosen: list[int], genre: int, is_speech: bool) -> None:
        """Count one corpus."""
        words, joints = (np.concatenate([parts[index] for index in chosen]) for parts in (self.texts, self.joints))
        cases, is_first, repeats, is_judged, is_hit = map(
            np.concatenate, zip(*(_observations(self.examples[index]) for index in chosen), strict=True)
        )

        def counted(weights: NDArray | None = None) -> NDArray[np.float64]:
            return np.bincount(words, weights, len(self.words))

        self.uses[genre] += counted()
        self.spoken[int(is_speech)] += counted()
        self.segments[genre] += counted(is_first)
        for case in Case:
            self.cases[:, case] += counted((cases == case) & (joints == Joint.SPACE))
        # A word is measured against others that their segments use about as often.
        band = np.log2(repeats).astype(np.intp)
        rates = np.bincount(band, is_hit & is_first) / (np.bincount(band, is_judged & is_first) + 1)
        hits, expected = is_hit & is_first, rates[band] * (is_judged & is_first)
        self.hits[genre] += counted(hits)
        self.expected_hits[genre] += counted(expected)
        sentences = np.cumsum(joints >= Joint.STOP)
        for distance in range(1, _CUE_REACH + 1):
            near = sentences[distance:] == sentences[:-distance]
            self.cued_hits[genre] += np.bincount(words[:-distance], near * hits[distance:], len(self.words))
            self.expected_cued_hits[genre] += np.bincount(
                words[:-distance], near * expected[distance:], len(self.words)
            )


def _observations(example: Example) -> tuple[NDArray, ...]:
    """For each word: its case, whether it is its term's first use in the segment, and the term's count there.

    Then whether a heading could hold it, and whether one does.
    """
    reading = example.reading
    cases = np.array([0 if word.islower() else 2 if word[1:] != word[1:].lower() else 1 for word in reading.spellings])
    segments = np.repeat(np.arange(len(example.headings)), np.diff(example.edges))
    _, firsts, groups, counts = np.unique(
        segments * (len(reading.stems) + 1) + reading.terms + 1,
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    is_first = np.zeros(len(segments), bool)
    is_first[firsts] = True
    held = example.heading_terms()
    is_judged = held.any(axis=1)[segments] & (reading.terms >= 0)
    return cases[reading.forms], is_first, counts[groups], is_judged, held[segments, reading.terms]


def build_lexicon(examples: list[Example], wordnet: Path, rng: np.random.Generator) -> tuple[TitleLexicon, Counts]:
    """Return the lexicon without the columns that ``with_headings`` fills, and the counts that it needs."""
    shares = dictionary(wordnet)
    counts = Counts(examples, shares)
    words, facts = counts.words, np.zeros((len(counts.words), column.MAY_BE_NAME), np.uint8)
    is_stand_in = np.array([word.startswith("*") for word in words])
    counts.cases[is_stand_in] = 0
    capital_share = counts.cases[:, 1:].sum(axis=1) / (counts.cases.sum(axis=1) + 0.5)
    choices = [_choices(word, shares, share) for word, share in zip(words, capital_share.tolist(), strict=True)]
    classes, prior = np.array([classes for classes, _ in choices]), np.array([weights for _, weights in choices])
    prior /= prior.sum(axis=1, keepdims=True)

    # Runs of words from every document, so that each corpus has its share.
    step = max(1, sum(map(len, counts.texts)) // _TAGGED_WORDS)
    chosen = rng.permutation(len(counts.texts))[::step]
    text, joints = (np.concatenate([parts[index] for index in chosen]) for parts in (counts.texts, counts.joints))
    tagger = train_tagger(text, joints, classes, prior)
    facts[:, column.CLASSES] = classes
    facts[:, column.COSTS] = _bytes(
        8 * np.log(tagger.emissions.max(axis=1, keepdims=True) / (tagger.emissions + 1e-30))
    )
    facts[:, column.NOUN_SHARE] = _bytes(255 * (tagger.shares * (classes <= WordClass.NAME)).sum(axis=1))

    uses = counts.uses * ~is_stand_in
    # The root keeps one genre's favourite subject from passing for a common word.
    frequency = np.sqrt(uses / counts.uses.sum(axis=1, keepdims=True).clip(1)).mean(axis=0) ** 2
    facts[:, column.RARITY] = _bytes(-12 * np.log(frequency + 1e-8))
    written, spoken = counts.spoken * ~is_stand_in / counts.spoken.sum(axis=1, keepdims=True) + 5e-6
    facts[:, column.SPOKEN] = _bytes(128 + 20 * np.log(spoken / written))
    facts[:, column.BURSTINESS] = _bytes(
        60 * (uses.sum(axis=0) + 15) / ((counts.segments * ~is_stand_in).sum(axis=0) + 10)
    )
    facts[:, column.CAPITAL_SHARE] = _bytes(255 * capital_share)
    facts[:, column.USUAL_CASE] = np.where(capital_share > 0.75, 1 + counts.cases[:, 1:].argmax(axis=1), Case.LOWER)
    names = given_names(wordnet) | {name.split()[0].lower() for example in examples for name in example.speakers}
    facts[:, column.GIVEN_NAME] = np.isin(words, list(names)) & (facts[:, column.USUAL_CASE] == Case.CAPITALISED)
    facts[:, column.COUNTABLE] = _countable(words, uses.sum(axis=0)[:, None] * tagger.shares, classes)
    for when, unfit in _UNFIT.items():
        facts[np.isin(words, unfit.split()), column.UNFIT] = when
    return TitleLexicon(word_keys(words), facts, _bytes(-8 * np.log(tagger.steps))), counts


def with_headings(lexicon: TitleLexicon, counts: Counts, without: str | None = None) -> TitleLexicon:
    """Fill in how much likelier than usual a heading is to hold a word, and to hold the words after it.

    The networks learn from each genre under a lexicon ``without`` it, and so trust these columns only as far as they
    carry over to new subjects.
    """
    genres = [index for index, genre in enumerate(GENRES) if genre != without]

    def lift(hits: NDArray[np.float64], expected: NDArray[np.float64], prior: float) -> NDArray[np.float64]:
        scale = 1 / (1 + expected[genres] / (10 * prior))  # no genre outvotes the others
        return np.log(((hits[genres] * scale).sum(axis=0) + prior) / ((expected[genres] * scale).sum(axis=0) + prior))

    facts = lexicon.facts.copy()
    facts[:, column.HEADING_RATE] = _bytes(128 + 40 * lift(counts.hits, counts.expected_hits, 1.5))
    is_widespread = np.count_nonzero(counts.uses >= 3, axis=0) >= _CUE_GENRES
    cues = lift(counts.cued_hits, counts.expected_cued_hits, 15) * is_widespread
    facts[:, column.CUE] = _bytes(column.NO_CUE + 64 * cues)
    return replace(lexicon, facts=facts)


def _countable(words: list[str], uses: NDArray[np.float64], classes: NDArray[np.intp]) -> list[bool]:
    """Whether each word is a noun that is often plural, and so wants an article. ``uses`` are by class."""
    singulars = (uses * (classes == WordClass.NOUN)).sum(axis=1).tolist()
    plurals = dict(zip(words, (uses * (classes == WordClass.PLURAL)).sum(axis=1).tolist(), strict=True))
    return [
        plurals.get(inflected(word, "s"), 0) > _PLURAL_SHARE * singular + 1 and not word.endswith(_ABSTRACT_ENDINGS)
        for word, singular in zip(words, singulars, strict=True)
    ]


def _choices(word: str, shares: dict[str, Shares], capital_share: float) -> tuple[list[int], list[float]]:
    """Return a word's likeliest classes, and their weights. Spare places repeat the first class, with no weight."""
    own = shares.get(word) or shares[spelling_facts.stand_in(word)]
    if (
        word not in LISTED
        and capital_share > 0.5
        and not (word in shares and max(own, key=own.get) == WordClass.ADJECTIVE)
    ):
        own = {**own, WordClass.NAME: sum(own.values()) * capital_share**2 / (1.001 - capital_share)}
    best = sorted(own, key=lambda name: -own[name])[:N_CHOICES]
    spare = N_CHOICES - len(best)
    return best + best[:1] * spare, [own[name] for name in best] + [0.0] * spare


def _bytes(values: NDArray[np.float64]) -> NDArray[np.uint8]:
    return np.rint(values).clip(0, 255).astype(np.uint8)
