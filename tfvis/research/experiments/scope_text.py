"""The scope task's sentences, whose frames and word lists are model-written.

Two clauses hold a good adjective, a bad one and one "not", so only word order gives the label.
The stored results were measured on exactly these sentences: a change here, even to the order of the
random draws, or to the probes' wordings, means running the experiment again.
"""

import random
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

from tfvis.paper import LONGEST_TRAINED_GAP
from tfvis.research.datasets import sst_trees
from tfvis.research.probes import REPORTED, TUNING, Wording, listed
from tfvis.text.labelled import Labelled

NEUTRAL_GRADE = 2  # of SST's five
# So long that no plain filter sees one clause's adjective with the other's "not".
BETWEEN = ", to come to the next of the points on my own list today ,"

_NOUNS = listed(
    """film | movie | story | plot | acting | script | cast | ending | dialogue | book | show
    | picture | sequel | direction | writing | music | performance | result | comedy | drama
    | thriller | idea | premise | production | camera work | editing | lead actor | series | novel
    | food | service | hotel | room | phone | product | game | play | album | experience | score
    | screenplay | remake | second half | whole thing | pacing | humor | director | work | piece"""
)
_DETERMINERS = listed("the | the | the | this | this | that | his | her | their | its | the new")
_PRONOUNS = listed("it | it | this | that | he | she |")
_LINKS = listed("is | is | is | is | was | was | 's")
_ADVERBS = listed(
    """very | so | that | too | really | even | quite | exactly | particularly | entirely | always
    | actually | truly | at all | all that | nearly as | as | remotely | terribly | necessarily
    | completely | totally | generally | usually | often | simply | just | rather | the least bit
    | even remotely | very very | in any way | in the least | even a little | even slightly | ever
    | nearly so | all that very | exactly what you would call | what i would call | honestly
    | extremely | genuinely | fully | still | also | much | a bit | sufficiently | overall"""
)
_ASIDES = listed(
    """in my opinion | in my view | i think | to be honest | for me | in the end | after all
    | of course | by any means | by any measure | at least to me | i must say | it seems | however
    | you know | all things considered | as far as i can tell | to my mind | in fact | honestly
    | i have to say | i would say | let us be clear | at the end of the day | for the most part
    | from start to finish | as it happens | it must be said | to be fair | believe me | this time
    | for all that | in this case | whatever they say | as you may have heard | at times | then
    | according to my friends | as a whole | if i am honest | on balance | mind you | i admit
    | by any stretch of the imagination | for a moment | when you think about it | to my surprise"""
)
_JOINS = listed(", and | , and | and | and | ; | , | . | , while")
_COMMON_ADJECTIVES = (
    "bad bad bad boring dull awful terrible poor stupid weak worse".split(),
    "good good good great funny interesting nice fun original better convincing".split(),
)
_INTENSIFIERS = set("very too so quite pretty more most as really rather".split())
_ADJECTIVE_ENDINGS = ("ful", "less", "ous", "ive", "ble", "ic", "al", "ant", "ent", "ing", "y")
_NOT_NEUTRAL = set(
    """not no never hardly barely scarcely neither nor nothing nobody none nowhere without
    but yet only less far little too few least""".split()
)


def scope_sentences(wording: Wording, gap: int) -> list[Labelled]:
    """Each even one and the next differ only in where "not" is."""
    rows = []
    for turn, filler in enumerate(wording.fillers_of(gap)):
        for number, pair in enumerate(zip(wording.bad, wording.good, strict=True), turn):
            for words, negated in product((pair, pair[::-1]), (0, 1)):
                both = (wording.clause(number + n, filler, words[n], n == negated) for n in (0, 1))
                text = f", and {BETWEEN} ".join(both) + "."
                rows.append(Labelled(text, int(words[negated] in wording.bad)))
    return rows


class Writer:
    """Writes the training text, with adjectives and neutral words from SST's train split."""

    def __init__(self, data_dir: Path | None) -> None:
        self.test_fillers = REPORTED.fillers + TUNING.fillers
        reserved = {*REPORTED.bad, *REPORTED.good, *TUNING.bad, *TUNING.good, *self.test_fillers}
        reserved |= {subject.split()[-1] for subject in REPORTED.subjects + TUNING.subjects}
        polar: tuple[set[str], set[str]] = (set(), set())
        counts: Counter[str] = Counter()
        for tree in sst_trees("train", data_dir):
            words = [(text.lower(), grade) for text, grade in tree if " " not in text]
            for (before, _), (word, grade) in pairwise(words):
                if not word.isalpha() or word in _NOT_NEUTRAL or word in reserved:
                    continue
                if grade == NEUTRAL_GRADE:
                    counts[word] += 1
                elif _looks_like_adjective(word, before):
                    polar[grade > NEUTRAL_GRADE].add(word)
        either = polar[0] & polar[1] | {"like", "much", "well", "than", "enough"}
        self.adjectives = [sorted(side - either) for side in polar]
        self.neutral = [word for word, n in counts.items() for _ in range(round(n**0.5))]
        self.random = random.Random()

    def write(self, count: int, seed: int) -> tuple[list[list[str]], list[int]]:
        """Sentences as tokens, and their labels."""
        self.random.seed(seed)
        sentences = [self._sentence() for _ in range(count)]
        return [tokens for tokens, _ in sentences], [label for _, label in sentences]

    def _sentence(self) -> tuple[list[str], int]:
        label = self.random.randrange(2)
        fillers = [self._filler(self.random.randint(0, LONGEST_TRAINED_GAP)) for _ in range(2)]
        if self._chance(0.5):
            fillers[1] = self._filler(len(fillers[0]))
        negated = self._subject_is() + self._pick(["not", "not", "not", "n't"]) + fillers[0]
        negated.append(self._adjective(1 - label))
        plain = self._subject_is() + fillers[1] + [self._adjective(label)]
        join = self._pick(_JOINS) + BETWEEN.split()
        tokens = negated + join + plain if self._chance(0.5) else plain + join + negated
        return tokens + self._pick([".", ".", ".", "", "", "!"]), label

    def _filler(self, gap: int) -> list[str]:
        filler: list[str] = []
        while len(filler) != gap or " ".join(filler) in self.test_fillers:
            adverb = self._pick(_ADVERBS)
            kinds = [adverb, adverb + self._pick(_ADVERBS), self._aside(), self._aside() + adverb]
            filler = self.random.choice([*kinds, self._pick(_ASIDES)])
            if self._chance(0.05):
                filler = self.random.choices(self.neutral, k=gap)
            elif self._chance(0.5):
                filler[self.random.randrange(len(filler))] = self.random.choice(self.neutral)
        return filler

    def _aside(self) -> list[str]:
        words = self._pick(_ASIDES)
        if self._chance(0.3):
            words = self.random.choices(self.neutral, k=self.random.randint(1, 4))
        return [",", *words, ","]

    def _subject_is(self) -> list[str]:
        if self._chance(0.25):
            subject = self._pick(_PRONOUNS)
        else:
            noun = self.random.choices(self.neutral) if self._chance(0.35) else self._pick(_NOUNS)
            subject = self._pick(_DETERMINERS) + noun
        return subject + self._pick(_LINKS) if subject else []

    def _adjective(self, sense: int) -> str:
        words = _COMMON_ADJECTIVES if self._chance(0.15) else self.adjectives
        return self.random.choice(words[sense])

    def _pick(self, options: list[str]) -> list[str]:
        chosen = self.random.choice(options)
        # The text behind the stored results was written with these two draws.
        for unused in (_NOUNS, self.neutral):
            self.random.choice(unused)
        return chosen.split()

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _looks_like_adjective(word: str, before: str) -> bool:
    if word.endswith("ly"):
        return False
    after_adverb_or_verb = before.endswith("ly") or before in ("is", "'s")
    return before in _INTENSIFIERS or (after_adverb_or_verb and word.endswith(_ADJECTIVE_ENDINGS))
