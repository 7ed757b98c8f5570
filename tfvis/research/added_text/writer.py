"""What all generated text is written with: a lexicon, and the parts of a sentence."""

import random
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Literal

from tfvis.negation.wording import REPORTED, TUNING
from tfvis.research.added_text import phrases
from tfvis.research.datasets.readers import SST_NEUTRAL, sst_trees
from tfvis.text.labelled import Labelled
from tfvis.text.negators import NEGATORS
from tfvis.text.tokens import LATEST_TOKENIZER

# What reverses an adjective: "not … good", "wouldn't say … good", or "good … but".
Cue = Literal["negator", "denial", "but"]

_INTENSIFIERS = {"very", "too", "so", "quite", "pretty", "more", "most", "as", "really", "rather"}
_ADJECTIVE_ENDINGS = ("ful", "less", "ous", "ive", "ble", "ic", "al", "ant", "ent", "ing", "y")
_COMMON = (
    "bad bad bad boring dull awful terrible poor stupid weak worse".split(),
    "good good good great funny interesting nice fun original better convincing".split(),
)
NOT_NEUTRAL = NEGATORS | {"but", "yet", "only", "less", "far", "little", "too", "few", "least"}
_GAPS = (0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 7, 8)


@dataclass(frozen=True)
class Generated:
    tokens: list[str]
    label: int
    pair: tuple[int, int] | None = None  # where the cue and its adjective stand, in their order
    control: bool = False  # nothing in it is reversed
    cue: Cue = "negator"


@dataclass(frozen=True)
class Lexicon:
    adjectives: tuple[list[str], list[str]]  # bad, good
    neutral: list[str]  # with repeats, so that common words are drawn more often
    neutral_phrases: list[list[str]] = field(default_factory=list)


def sst_lexicon(data_dir: Path | None = None) -> Lexicon:
    """From SST's train split: polar words that follow "very" and the like, and neutral words."""
    adjectives: tuple[set[str], set[str]] = (set(), set())
    neutral: Counter[str] = Counter()
    for tree in sst_trees("train", data_dir):
        words = [Labelled(text.lower(), grade) for text, grade in tree if " " not in text]
        for (before, _), (word, grade) in pairwise(words):
            if not word.isalpha() or word in NOT_NEUTRAL:
                continue
            if grade == SST_NEUTRAL:
                neutral[word] += 1
            elif _looks_like_adjective(word, before):
                adjectives[grade > SST_NEUTRAL].add(word)
    either = adjectives[0] & adjectives[1] | {"like", "much", "well", "than", "enough"}
    bad, good = (sorted(words - either) for words in adjectives)
    return Lexicon((bad, good), [w for w, n in neutral.items() for _ in range(round(n**0.5))])


def _looks_like_adjective(word: str, before: str) -> bool:
    if word.endswith("ly"):
        return False
    after_adverb_or_verb = before.endswith("ly") or before in ("is", "'s")
    return before in _INTENSIFIERS or (after_adverb_or_verb and word.endswith(_ADJECTIVE_ENDINGS))


class Writer:
    """Draws the parts of sentences at random, avoiding the words that the probes use."""

    def __init__(self, lexicon: Lexicon, seed: int) -> None:
        self.random = random.Random(seed)
        probes = (REPORTED, TUNING)
        self.probe_fillers = {
            tuple(LATEST_TOKENIZER.split(filler)) for p in probes for filler in p.fillers
        }
        reserved = {word for p in probes for word in (*p.bad, *p.good)}
        reserved |= {subject.split()[-1] for p in probes for subject in p.subjects}
        reserved |= {filler[0] for filler in self.probe_fillers if len(filler) == 1}
        self.adjectives = [[w for w in ws if w not in reserved] for ws in lexicon.adjectives]
        self.neutral = [word for word in lexicon.neutral if word not in reserved]
        reserved |= {word for p in probes for nouns in p.nouns for word in nouns}
        self.neutral_phrases = [p for p in lexicon.neutral_phrases if reserved.isdisjoint(p)]

    def filler(self) -> list[str]:
        return self.filler_of(self.random.choice(_GAPS))

    def filler_of(self, gap: int) -> list[str]:
        if gap > max(_GAPS):
            first = self.random.randint(3, 6)
            return self.filler_of(first) + self.filler_of(gap - first)
        filler: list[str] = []
        while len(filler) != gap or tuple(filler) in self.probe_fillers:
            adverb = self.pick(phrases.ADVERBS)
            filler = self.random.choice(
                [
                    adverb,
                    adverb + self.pick(phrases.ADVERBS),
                    self.aside(),
                    self.aside() + adverb,
                    self.pick(phrases.ASIDES),
                ]
            )
            if self.chance(0.05):
                filler = self.neutral_words(gap)
            elif self.chance(0.5):
                filler[self.random.randrange(len(filler))] = self.random.choice(self.neutral)
        return filler

    def aside(self) -> list[str]:
        words = self.pick(phrases.ASIDES)
        if self.chance(0.3):
            words = self.neutral_words(self.random.randint(1, 4))
        elif self.neutral_phrases and self.chance(0.3):
            words = self.random.choice(self.neutral_phrases)
        return [",", *words, ","]

    def subject(self) -> list[str]:
        if self.chance(0.25):
            return self.pick(phrases.PRONOUNS)
        noun = self.neutral_words(1) if self.chance(0.35) else self.pick(phrases.NOUNS)
        return self.pick(phrases.DETERMINERS) + noun

    def subject_is(self) -> list[str]:
        subject = self.subject()
        return subject + self.pick(phrases.LINKS) if subject else []

    def adjective(self, sense: int) -> list[str]:
        return [self.random.choice(_COMMON[sense] if self.chance(0.15) else self.adjectives[sense])]

    def neutral_words(self, count: int) -> list[str]:
        return self.random.choices(self.neutral, k=count)

    def end(self) -> list[str]:
        return self.pick([".", ".", ".", "", "", "!"])

    def pick(self, options: list[str], negator: str = "") -> list[str]:
        text = self.random.choice(options).replace("{not}", negator)
        if "{subject}" in text:
            text = text.replace("{subject}", " ".join(self.subject() or ["it"]))
        text = text.replace("{noun}", self.random.choice(phrases.NOUNS))
        return text.replace("{word}", self.random.choice(self.neutral)).split()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability
