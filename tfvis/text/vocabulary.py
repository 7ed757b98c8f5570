"""Tokens, and their rows in a word table."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import NamedTuple

PADDING, UNKNOWN = 0, 1
# The tokenizer splits at angle brackets, so no typed text can spell these.
RESERVED = ("<padding>", "<unknown>")
NEGATORS = frozenset(
    "not n't no never hardly barely scarcely "
    "neither nor nothing nobody none nowhere without".split()
)


class Token(NamedTuple):
    """A word or mark in its plain form, and where it stands in the text as typed."""

    form: str
    start: int
    end: int
    correction: str | None = None

    @property
    def read_as(self) -> str:
        """The word that the model looks up."""
        return self.correction or self.form


class Vocabulary:
    """The commonest words come first, which is what spelling goes by."""

    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys([*RESERVED, *words]))
        self.rows = {word: row for row, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self.rows

    def encode(self, tokens: Sequence[str]) -> list[int]:
        return list(map(self.rows.get, tokens, repeat(UNKNOWN)))
