"""Text whose label follows by rule from the teacher's label for a real clause.

An aside keeps a label. A denial turns it round, and weakens it. The teacher itself is unsure of
"not … bad" across a gap, and real text has too few far negations to learn from.
"""

import random
import re
import tomllib
from collections import Counter
from pathlib import Path

import pandas as pd

from tfvis.research import probes
from tfvis.research.texts import as_typed, flattened, graded_adjectives, pick

FRAMES = tomllib.loads(Path(__file__).with_name("rules.toml").read_text("utf-8"))
KINDS = {"opinion": 4, "scope": 3, "aside": 2, "verb": 0.4, "comparative": 0.6, "noun": 0.4}
KINDS |= {"person": 0.25, "emoji": 0.1}
REVERSED = -0.75  # what a denial multiplies a side by
NO_SIDE = 0.1  # the share of clauses that are neutral, so that "not" alone is no opinion
_CLEAR = 5.0  # the side of a listed word, in logits
_NEGATOR = r"\b(?:not|never|hardly|cannot)\b|n't\b"
_SHIFTS = rf"{_NEGATOR}|\b(?:no|none|nothing|nobody|too|but|than|only|less|without|barely|rarely)\b"
_CLAUSE = r"^((?:[a-z]+ ){0,2}[a-z]+) (is|was|are|were) ((?:[a-z]+ ){0,3}[a-z]+)[.!]?$"
_LEADS_IN = "(?:in|on|at|by|for|to|from|of|after|during|with|as|if|when|i|you) "
_TESTED = [
    *(w for each in (probes.REPORTED, probes.TUNING) for w in each.bad + each.good + each.people),
    *(filler.strip(", ") for filler in probes.REPORTED.fillers + probes.TUNING.fillers),
    *(w for both in (probes.NOUNS, probes.COMPARATIVES, probes.EMOJI) for w in both[0] + both[1]),
]
HELD_OUT = re.compile(rf"(?i)(?<!\w)(?:{'|'.join(_TESTED)})(?!\w)")
Sided = tuple[str, float]  # words, and their side in logits


class Rules:
    """Its clauses, adjectives and asides are found in the teacher's file."""

    def __init__(self, answers: pd.DataFrame) -> None:
        rows = answers.assign(text=answers["text"].str.lower())
        real, calm = rows[rows["edit"] == "real"], rows[~rows["text"].str.contains(_SHIFTS)]
        alone = rows[rows["text"].str.isalpha()].groupby("text")["side"].mean().to_dict()
        adjectives = set(graded_adjectives(real["text"]))

        def fillers(pattern: str, limit: float) -> list[str]:
            """Those that shift no opinion, and hold no word with a side past the limit."""
            found = Counter(each for text in real["text"] for each in re.findall(pattern, text))
            usable = (each for each in flattened(found) if not re.search(_SHIFTS, each))
            return [f for f in usable if all(abs(alone.get(w, 0)) < limit for w in f.split())]

        self.asides = fillers(rf"(?:^|, )({_LEADS_IN}[a-z' ]{{2,35}}|[a-z]+ly)(?=,)", 4.6)
        self.adverbs = fillers(r"\b(?:is|was|not) ([a-z]+ly) [a-z]+[.,!]", 3.5)
        degree = "(?:very|so|that|as|all|at all|even|quite|really|always|ever|exactly|nearly) "
        self.adverbs += 4 * fillers(rf"(?:not|n't) ((?:{degree})+)", 4.6)
        plain = calm.query("edit == 'crop' and neutral > 1.5 and abs(side) < 1.5")["text"]
        self.plain = list(plain[plain.str.fullmatch(r"[a-z']+(?: [a-z']+){0,6}")])
        self.phrases = [text for text in self.plain if re.match(_LEADS_IN, text)]
        negated = real[real["text"].str.contains(_NEGATOR) & (real["text"].str.len() < 90)]
        self.negated = negated.query("abs(side) > 2")[["text", "side", "neutral"]].to_numpy()

        clauses = calm[calm["text"].str.match(_CLAUSE) & (calm["edit"] == "real")]
        clauses = clauses.join(clauses["text"].str.extract(_CLAUSE))
        self.subjects = [
            (subject, verb)
            for subject, verb in zip(clauses[0], clauses[1], strict=True)
            if all(abs(alone.get(word, 0)) < 3.5 for word in subject.split())
        ]
        clear = clauses[(clauses["side"].abs() > 4) & (clauses["neutral"] < 0)]
        clear = clear[~clear[2].str.contains(r"\b(?:and|or)\b")]
        graded = [(w, alone[w]) for w in sorted(adjectives) if abs(alone.get(w, 0)) > 3.3]
        compared = {w for text in real["text"] for w in re.findall(r"(\w+er) than", text)}
        comparatives = [(f"more {word}", side) for word, side in graded[::4]]
        comparatives += 30 * [("better", _CLEAR), ("worse", -_CLEAR)]
        comparatives += 4 * [
            (form, side)
            for word, side in graded
            for form in (f"{word}er", f"{word}r", f"{word[:-1]}ier", f"{word}{word[-1]}er")
            if form in compared
        ]
        said = list(zip(clear[2], clear["side"], strict=True))
        sided = {"opinion": said + graded * (1 + len(said) // len(graded))}
        sided["comparative"] = comparatives
        for kind in ("verb", "noun", "emoji"):
            bad, good = (list(s) if kind == "emoji" else s.split() for s in FRAMES["words"][kind])
            sided[kind] = [(word, -_CLEAR) for word in bad] + [(word, _CLEAR) for word in good]
        # By kind, and by the sign of their side.
        self.words: dict[tuple[str, int], list[Sided]] = {
            (kind, sign): [(word, side) for word, side in words if side * sign > 0]
            for kind, words in sided.items()
            for sign in (-1, 1)
        }
        facts = clauses[(clauses["side"].abs() < 1.5) & (clauses["neutral"] > 1.5)][2]
        self.words["opinion", 0] = [(fact, 0.0) for fact in facts]
        self.words["person", 0] = [(term, 0.0) for term in FRAMES["words"]["person"].split()]

    def write(self, seed: int, count: int) -> pd.DataFrame:
        """Columns: text, side, neutral. None of it holds a word that the probes test."""
        chance = random.Random(seed)
        rows: list[tuple[str, float, float]] = []
        while len(rows) < count:
            text, side, neutral = self._example(chance)
            if not HELD_OUT.search(text):
                rows.append((as_typed(re.sub(r",\s+,", ",", text)), side, neutral))
        return pd.DataFrame(rows, columns=["text", "side", "neutral"])

    def _example(self, chance: random.Random) -> tuple[str, float, float]:
        kind, sign = pick(KINDS, chance), chance.choice((-1, 1))
        if kind == "aside":
            text, side, neutral = self.negated[chance.randrange(len(self.negated))]
            gap = self._gap(chance, share=1)
            return re.sub(_NEGATOR, rf"\g<0> {gap} ", text, count=1), side, neutral
        if kind == "scope":
            join = pick({", and": 4, "and": 2, ",": 1, ".": 1, ", but": 2}, chance)
            first_sign = 0 if chance.random() < NO_SIDE else -sign if join == ", but" else sign
            first, before = self._clause("opinion", first_sign, chance)
            second, side = self._clause("opinion", sign, chance)
            text = f"{first} {join} {second}"
            side *= 0.7 if before * side < 0 else 1
        else:
            no_side = kind == "person" or (kind == "opinion" and chance.random() < NO_SIDE)
            text, side = self._clause(kind, 0 if no_side else sign, chance)
            if chance.random() < 0.02:  # an answer's "no" denies nothing after it
                text = f"{chance.choice(['no', 'not really', 'no way', 'never'])} , {text}"
        return text + chance.choice([" .", " .", "", " !"]), side, -1.0 if side else 3.0

    def _clause(self, kind: str, sign: int, chance: random.Random) -> Sided:
        """One that comes out with a side of that sign."""
        reverses = "reverses" in FRAMES[kind] and chance.random() < 0.5
        frame = pick(FRAMES[kind]["reverses" if reverses else "keeps"], chance)
        word, side = chance.choice(self.words[kind, -sign if reverses else sign])
        subject, verb = chance.choice(self.subjects)
        aside = f", {self._aside(chance)} ," if chance.random() < 0.6 else ""
        parts = {kind: word, "subject": subject, "is": verb, "plain": chance.choice(self.plain)}
        text = frame.format(gap=self._gap(chance, share=0.6), aside=aside, **parts)
        return text, max(-6.0, min(6.0, side)) * (REVERSED if reverses else 1)

    def _gap(self, chance: random.Random, share: float) -> str:
        parts = []
        for _ in range(pick({1: 4, 2: 1}, chance) if chance.random() < share else 0):
            form = pick(
                {"adverb": 3.5, "phrase": 1.5, ", {} ,": 5, "( {} )": 0.2, "- {} -": 0.2}, chance
            )
            bare = {"adverb": self.adverbs, "phrase": self.phrases}.get(form)
            parts.append(chance.choice(bare) if bare else form.format(self._aside(chance)))
        return " ".join(parts)

    def _aside(self, chance: random.Random) -> str:
        """They must be many, or a network learns them by heart."""
        return chance.choice(chance.choice([self.asides, self.phrases, self.plain]))
