"""Generated negations, with their un-negated controls and decoys."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tfvis.datasets.probe_wording import NEGATORS, REPORTED, TUNING
from tfvis.datasets.readers import SST_NEUTRAL, Labelled, sst_trees
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.training.added_text import phrases

_INTENSIFIERS = {"very", "too", "so", "quite", "pretty", "more", "most", "as", "really", "rather"}
_ADJECTIVE_ENDINGS = ("ful", "less", "ous", "ive", "ble", "ic", "al", "ant", "ent", "ing", "y")
_COMMON = (
    "bad bad bad boring dull awful terrible poor stupid weak worse".split(),
    "good good good great funny interesting nice fun original better convincing".split(),
)
_NOT_NEUTRAL = NEGATORS | {"but", "yet", "only", "less", "far", "little", "too", "few", "least"}
_MAX_GAP = 8


@dataclass(frozen=True)
class Generated:
    tokens: list[str]
    label: int
    pair: tuple[int, int] | None = None  # where a negator and the adjective that it reverses stand
    control: bool = False  # has no negator at all


@dataclass(frozen=True)
class Lexicon:
    adjectives: tuple[list[str], list[str]]  # bad, good
    neutral: list[str]  # with repeats, so that common words are drawn more often


def sst_lexicon(data_dir: Path | None = None) -> Lexicon:
    """From SST's train split: polar words that follow "very" and the like, and neutral words."""
    adjectives: tuple[set[str], set[str]] = (set(), set())
    neutral: Counter[str] = Counter()
    for tree in sst_trees("train", data_dir):
        words = [Labelled(text.lower(), grade) for text, grade in tree if " " not in text]
        for (before, _), (word, grade) in pairwise(words):
            if not word.isalpha() or word in _NOT_NEUTRAL:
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


def generate(lexicon: Lexicon, count: int, seed: int) -> list[Generated]:
    writer = _Writer(lexicon, seed)
    kinds: dict[Callable[[int], Generated], int] = {
        writer.statement: 56,
        writer.decoy: 14,
        writer.other_negator: 8,
        writer.opinion: 6,
        writer.contrast: 6,
        writer.not_only: 4,
        writer.expectation: 6,
    }
    chosen = writer.random.choices(list(kinds), list(kinds.values()), k=count)
    return [kind(writer.random.randrange(2)) for kind in chosen]


class _Writer:
    """Each kind of sentence takes the sense of its adjective: 0 for bad, 1 for good."""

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

    def statement(self, sense: int) -> Generated:
        negator = self.random.choice([["not"], ["not"], ["not"], ["n't"]])
        return self._frame(self._subject_is(), negator, self._filler(), sense)

    def other_negator(self, sense: int) -> Generated:
        if self._chance(0.25):
            verb = self._pick(["fails", "failed"])
            if self._chance(0.5):
                return self._frame(self._subject(), verb, ["to", "be"], sense, negated=True)
            return self._frame([*self._subject(), "manages"], [], ["to", "be"], sense, False)
        negator = self._pick(["never", "never", "hardly", "hardly", "far from", "barely", "rarely"])
        filler = self._filler() if self._chance(0.4) else []
        return self._frame(self._subject_is(), negator, filler, sense, self._chance(0.7))

    def decoy(self, sense: int) -> Generated:
        main = self._subject_is() + (self._pick(phrases.ADVERBS) if self._chance(0.3) else [])
        aside = self._pick(
            phrases.ASIDE_CLAUSES, self.random.choice(["not", "not", "n't", "never"])
        )
        negated = self._chance(0.25)
        main += ["not"] * negated + self._adjective(sense)
        first, second = (aside, main) if self._chance(0.65) else (main, aside)
        return Generated(
            [*first, *self._pick(phrases.JOINS), *second, *self._end()], sense ^ negated
        )

    def opinion(self, sense: int) -> Generated:
        negated = self._chance(0.55)
        opening = self._pick(phrases.OPINIONS, self.random.choice(["not", "n't"]) * negated)
        if "n't" in opening:
            opening = [{"can": "ca", "will": "wo"}.get(word, word) for word in opening]
        aside = self._aside() if self._chance(0.5) else []
        claim = ["that"] * self._chance(0.6) + self._subject_is() + self._adjective(sense)
        return Generated([*opening, *aside, *claim, *self._end()], sense ^ negated)

    def contrast(self, sense: int) -> Generated:
        other, adjective = self._adjective(1 - sense), self._adjective(sense)
        hedge = self._pick(["", "", "at times", "at first", "to watch", "in parts"])
        but = self._pick([", but", "but", ", but it is", ", but it 's", ", yet", ", but still"])
        rest = self.random.choice(
            [
                [*other, *hedge, *but, *adjective],
                [*other, *hedge, ",", "but", *self._subject_is(), *adjective],
                ["not", *other, *but, *adjective],
                [*adjective, ",", "not", *other],
            ]
        )
        return Generated([*self._subject_is(), *rest, *self._end()], sense)

    def not_only(self, sense: int) -> Generated:
        also = self._pick([", but also", "but", ", it is", ", it 's also", "but also"])
        second = self._adjective(sense) if self._chance(0.6) else self._neutral_words(2)
        opening = [*self._subject_is(), *self._pick(["not only", "not only", "not merely"])]
        return Generated([*opening, *self._adjective(sense), *also, *second, *self._end()], sense)

    def expectation(self, sense: int) -> Generated:
        denied = self._chance(0.6)
        outcome = self._pick(phrases.DENIALS if denied else phrases.CONFIRMATIONS)
        tokens = [*self._pick(phrases.EXPECTATIONS), *self._adjective(sense), ",", *outcome]
        return Generated(tokens + self._end(), sense ^ denied)

    def _frame(
        self,
        start: list[str],
        negator: list[str],
        filler: list[str],
        sense: int,
        negated: bool | None = None,
    ) -> Generated:
        negated = self._chance(0.5) if negated is None else negated
        if self._chance(0.2):
            start = self._pick(phrases.OPENERS) + start
        tokens = [*start, *negator * negated, *filler, *self._adjective(sense)]
        pair = (len(start), len(tokens) - 1) if negated and len(negator) == 1 else None
        closer = self._pick(phrases.CLOSERS) if self._chance(0.2) else []
        return Generated([*tokens, *closer, *self._end()], sense ^ negated, pair, not negated)

    def _filler(self) -> list[str]:
        gap = self.random.choice([0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 6, 6, 7, _MAX_GAP])
        filler: list[str] = []
        while len(filler) != gap or tuple(filler) in self.probe_fillers:
            adverb = self._pick(phrases.ADVERBS)
            filler = self.random.choice(
                [
                    adverb,
                    adverb + self._pick(phrases.ADVERBS),
                    self._aside(),
                    self._aside() + adverb,
                    self._pick(phrases.ASIDES),
                ]
            )
            if self._chance(0.05):
                filler = self._neutral_words(gap)
            elif self._chance(0.5):
                filler[self.random.randrange(len(filler))] = self.random.choice(self.neutral)
        return filler

    def _aside(self) -> list[str]:
        words = self._pick(phrases.ASIDES)
        if self._chance(0.3):
            words = self._neutral_words(self.random.randint(1, 4))
        return [",", *words, ","]

    def _subject(self) -> list[str]:
        if self._chance(0.25):
            return self._pick(phrases.PRONOUNS)
        noun = self._neutral_words(1) if self._chance(0.35) else self._pick(phrases.NOUNS)
        return self._pick(phrases.DETERMINERS) + noun

    def _subject_is(self) -> list[str]:
        subject = self._subject()
        return subject + self._pick(phrases.LINKS) if subject else []

    def _adjective(self, sense: int) -> list[str]:
        return [
            self.random.choice(_COMMON[sense] if self._chance(0.15) else self.adjectives[sense])
        ]

    def _neutral_words(self, count: int) -> list[str]:
        return self.random.choices(self.neutral, k=count)

    def _end(self) -> list[str]:
        return self._pick([".", ".", ".", "", "", "!"])

    def _pick(self, options: list[str], negator: str = "") -> list[str]:
        text = self.random.choice(options).replace("{not}", negator)
        if "{subject}" in text:
            text = text.replace("{subject}", " ".join(self._subject() or ["it"]))
        text = text.replace("{noun}", self.random.choice(phrases.NOUNS))
        return text.replace("{word}", self.random.choice(self.neutral)).split()

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability
