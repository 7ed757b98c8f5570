"""Words that are no misspellings. They are part of tokenizer 3, so they never change."""

import gzip
from bisect import bisect_left
from functools import cached_property
from pathlib import Path


class WordList:
    """Read on first use. It stays a sorted list, since a set takes much longer to build."""

    def __init__(self, name: str) -> None:
        self._path = Path(__file__).with_name(f"{name}.txt.gz")

    @cached_property
    def words(self) -> list[str]:
        return gzip.decompress(self._path.read_bytes()).decode().split()

    def __contains__(self, word: str) -> bool:
        place = bisect_left(self.words, word)
        return word in self.words[place : place + 1]


# NOTICE.txt says where they come from.
ENGLISH = WordList("english")  # with names, brands and slang
FOREIGN = WordList("foreign")  # common in another language, and much rarer in English
