"""Words and their rows in a word table."""

from collections.abc import Iterable, Sequence

PADDING, UNKNOWN = 0, 1
# The tokenizer splits at angle brackets, so no typed text can spell these.
RESERVED = ("<padding>", "<unknown>")


class Vocabulary:
    def __init__(self, words: Iterable[str]) -> None:
        self.words = tuple(dict.fromkeys([*RESERVED, *words]))
        self._rows = {word: row for row, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def encode(self, tokens: Sequence[str]) -> list[int]:
        return [self._rows.get(token, UNKNOWN) for token in tokens]
