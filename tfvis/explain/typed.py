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

    def merge_verbs(self, indices: tuple[int, ...]) -> tuple[int, ...]:
        """A word like "can't" is two tokens, but one to its reader: its "n't" stands for both."""
        if self._verbs.isdisjoint(indices):
            return indices
        return tuple(sorted({index + 1 if index in self._verbs else index for index in indices}))

    def with_verbs(self, indices: Sequence[int]) -> list[int]:
        """The tokens, with both halves of any such word."""
        merged = self.merge_verbs(tuple(indices))
        return sorted({*merged, *(index - 1 for index in merged if index - 1 in self._verbs)})

    @cached_property
    def _verbs(self) -> set[int]:
        """The tokens that have "n't" joined to them."""
        pairs = enumerate(pairwise(self.located))
        return {i for i, (verb, end) in pairs if end.form == "n't" and verb.end == end.start}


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
