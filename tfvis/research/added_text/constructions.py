"""Text generated from `forms`: everyday ways to deny and to concede."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tfvis.research.added_text import forms
from tfvis.research.added_text.writer import NOT_NEUTRAL, Cue, Generated, Lexicon, Writer
from tfvis.research.datasets.readers import SST_NEUTRAL, sst_train_phrases, sst_trees
from tfvis.text.tokens import LATEST_TOKENIZER

_CHOICE = re.compile(r"\[(.*?)/(.*?)\]")
_BEFORE_NT = {"can": "ca", "will": "wo"}
_PRAISE_WEIGHT = 4
_MIN_COUNT = 3
_NOUN_ENDING = re.compile(r"(ness|ment|ion|ity|[ae]nce|[^us]s)$")
_PHRASE_LENGTHS = range(2, 9)


def with_everyday_words(lexicon: Lexicon, data_dir: Path | None = None) -> Lexicon:
    """With surer adjectives, some from outside film reviews, and neutral phrases as asides."""
    trees = sst_trees("train", data_dir)
    counts = Counter(word for tree in trees for word in tree[-1].text.lower().split())
    bad, good = (
        [word for word in known if counts[word] >= _MIN_COUNT and _is_sure(word)]
        + 2 * everyday.split()
        for known, everyday in zip(lexicon.adjectives, forms.KEY_WORDS["adjective"], strict=True)
    )
    unwanted = {*NOT_NEUTRAL, *bad, *good}
    graded = sst_train_phrases(data_dir)
    neutral = (LATEST_TOKENIZER.split(text) for text, grade in graded if grade == SST_NEUTRAL)
    phrases = [
        tokens
        for tokens in neutral
        if len(tokens) in _PHRASE_LENGTHS
        and unwanted.isdisjoint(tokens)
        and all(token.isalnum() for token in tokens)
    ]
    return replace(lexicon, adjectives=(bad, good), neutral_phrases=phrases)


def _is_sure(adjective: str) -> bool:
    return adjective not in forms.NO_VERDICT and not _NOUN_ENDING.search(adjective)


def generate_constructions(lexicon: Lexicon, count: int, seed: int) -> list[Generated]:
    writer = _FormWriter(lexicon, seed)
    kinds = {
        lambda: writer.linked(forms.NEGATIONS, "negator"): sum(forms.NEGATIONS.values()),
        lambda: writer.linked(forms.DENIALS, "denial"): sum(forms.DENIALS.values()),
        lambda: writer.linked(forms.CONCESSIONS, "but"): sum(forms.CONCESSIONS.values()),
        writer.lookalike: sum(forms.LOOKALIKES.values()),
        writer.comparison: sum((forms.COMPARISONS | forms.UNMET).values()),
        writer.praise: _PRAISE_WEIGHT,
    }
    return [kind() for kind in writer.random.choices(list(kinds), list(kinds.values()), k=count)]


class _FormWriter(Writer):
    """`sense` is that of the key word: 0 for bad, 1 for good."""

    def linked(self, weighted: Mapping[str, int], cue: Cue) -> Generated:
        sense, denied = self.random.randrange(2), self.chance(0.6)
        form = _CHOICE.sub(r"\1" if denied else r"\2", self._draw(weighted))
        tokens, stars = self._sentence(form, sense)
        if denied:
            return Generated(tokens, 1 - sense, (stars[0], stars[1]), cue=cue)
        return Generated(tokens, sense, control=True)

    def lookalike(self) -> Generated:
        sense = self.random.randrange(2)
        tokens, _ = self._sentence(self._draw(forms.LOOKALIKES), sense)
        return Generated(tokens, sense, control=True)

    def praise(self) -> Generated:
        meant = self.chance(0.7)
        tokens, _ = self._sentence(forms.PRAISE if meant else forms.WITHHELD_PRAISE, sense=1)
        return Generated(tokens, int(meant))

    def comparison(self) -> Generated:
        sense, form = self.random.randrange(2), self._draw(forms.COMPARISONS | forms.UNMET)
        tokens, _ = self._sentence(form, sense)
        if form in forms.UNMET:
            return Generated(tokens, 1 - sense)
        return Generated(tokens, sense, control=True)

    def _draw(self, weighted: Mapping[str, int]) -> str:
        return self.random.choices(list(weighted), list(weighted.values()))[0]

    def _sentence(self, form: str, sense: int) -> tuple[list[str], list[int]]:
        """Its tokens, and where the last token of each starred part stands."""
        tokens, stars = self._fill("{opening}", sense), []
        for part in form.split():
            tokens += self._fill(part.removeprefix("*"), sense)
            if part.startswith("*"):
                stars.append(len(tokens) - 1)
        return _contract(tokens + self._fill("{closing}", sense) + self.end()), stars

    def _fill(self, form: str, sense: int) -> list[str]:
        tokens = []
        for part in form.split():
            tokens += self._slot(part[1:-1], sense) if part.startswith("{") else [part]
        return tokens

    def _slot(self, name: str, sense: int) -> list[str]:
        match name:
            case "adjective":
                return self.adjective(sense)
            case "other":
                return self.adjective(1 - sense)
            case "gap":
                return self.filler()
            case "word":
                return self.neutral_words(1)
            case "phrase":
                return list(self.random.choice(self.neutral_phrases))
        if name in forms.KEY_WORDS:
            return [self.random.choice(forms.KEY_WORDS[name][sense].split())]
        return self._fill(self.random.choice(forms.SLOTS[name]), sense)


def _contract(tokens: list[str]) -> list[str]:
    """As the tokenizer splits can't and won't."""
    following = [*tokens[1:], ""]
    return [
        _BEFORE_NT.get(token, token) if after == "n't" else token
        for token, after in zip(tokens, following, strict=True)
    ]
