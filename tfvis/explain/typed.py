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
        """As the model sees them."""
        return [token.form for token in self.located]

    @cached_property
    def words(self) -> list[str]:
        """The tokens as typed."""
        return [self.text[token.start : token.end] for token in self.located]

    def spell(self, indices: Sequence[int]) -> str:
        """Such as "isn't … that boring"."""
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
        """Nobody types "n't" alone, so it is spelled with its verb."""
        verbs = {
            index - 1
            for index in indices
            if self.located[index].form == "n't"
            and index > 0
            and self.located[index - 1].end == self.located[index].start
        }
        return sorted(verbs.union(indices))


def is_gapped(indices: Sequence[int]) -> bool:
    return any(after - before > 1 for before, after in pairwise(indices))


def nameable_tokens(texts: Sequence[Sequence[str]]) -> np.ndarray:
    """(texts, tokens): True for words and emoji, False for punctuation and padding."""
    nameable = np.zeros((len(texts), max(1, *map(len, texts))), bool)
    for row, tokens in zip(nameable, texts, strict=True):
        row[: len(tokens)] = [_is_nameable(token) for token in tokens]
    return nameable


@lru_cache(maxsize=2**14)
def _is_nameable(token: str) -> bool:
    return is_word(token) or any(unicodedata.category(character) == "So" for character in token)
