"""A text as it was typed, token by token, and short patterns of its words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Self

import numpy as np

from tfvis.text.tokens import Token, is_word

GAP = "…"


@dataclass(frozen=True)
class TypedText:
    text: str
    located: Sequence[Token]

    @classmethod
    def of_words(cls, words: Sequence[str]) -> Self:
        """For a network whose tokenizer is not ours."""
        located, start = [], 0
        for word in words:
            located.append(Token(word, start, start + len(word)))
            start += len(word) + 1
        return cls(" ".join(words), located)

    @cached_property
    def tokens(self) -> list[str]:
        """In lower case, with plain quotes."""
        return [token.form for token in self.located]

    @cached_property
    def read_as(self) -> list[str]:
        """As the model looks them up."""
        return [token.read_as for token in self.located]

    @cached_property
    def words(self) -> list[str]:
        """The tokens as typed."""
        return [self.text[token.start : token.end] for token in self.located]

    def spell(self, indices: Sequence[int]) -> str:
        """Such as "isn't … that boring"."""
        if len(indices) == 1 and not self.verbs:  # most reasons, and `explain` spells them all
            token = self.located[indices[0]]
            return self.text[token.start : token.end]
        pattern, before = "", None
        for index in self.with_verbs(indices):
            token = self.located[index]
            if before is not None and index - before > 1:
                pattern += f" {GAP} "
            elif before is not None and self.located[before].end < token.start:
                pattern += " "
            pattern += self.text[token.start : token.end]
            before = index
        return pattern

    def with_verbs(self, indices: Sequence[int]) -> list[int]:
        """The tokens in order, with both halves of any word like "can't"."""
        if not self.verbs:
            return sorted(indices)
        verbs = [verb for index in indices for verb in (index - 1, index) if verb in self.verbs]
        return sorted({*indices, *verbs, *(verb + 1 for verb in verbs)})

    @cached_property
    def verbs(self) -> set[int]:
        """The tokens that have "n't" joined to them."""
        if "n't" not in self.read_as:
            return set()
        pairs = enumerate(pairwise(self.located))
        return {i for i, (verb, end) in pairs if end.form == "n't" and verb.end == end.start}


def nameable_tokens(texts: Sequence[TypedText]) -> np.ndarray:
    """(texts, tokens): True for words and emoji, False for punctuation and padding."""
    lengths = np.array([len(text.located) for text in texts])
    inside = np.arange(max(1, lengths.max())) < lengths[:, None]
    nameable = np.zeros_like(inside)
    nameable[inside] = [is_nameable(token) for text in texts for token in text.read_as]
    return nameable


def word_numbers(texts: Sequence[TypedText]) -> np.ndarray:
    """(texts, tokens): counts the tokens, but gives both halves of "can't" one number."""
    steps = np.ones((len(texts), max(1, *(len(text.located) for text in texts))), int)
    for row, text in enumerate(texts):
        for verb in text.verbs:
            steps[row, verb + 1] = 0
    return steps.cumsum(1)


@lru_cache(maxsize=2**14)
def is_nameable(token: str) -> bool:
    return is_word(token) or any(unicodedata.category(character) == "So" for character in token)
