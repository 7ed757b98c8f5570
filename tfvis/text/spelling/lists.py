"""The words that are no misspellings. They are part of tokenizer 3, so they never change."""

import gzip
from functools import cache
from pathlib import Path
from typing import Literal

ListName = Literal["english", "names", "foreign"]


def list_path(name: ListName) -> Path:
    return Path(__file__).with_name(f"{name}.txt.gz")


@cache
def word_list(name: ListName) -> frozenset[str]:
    """Read on first use. NOTICE.txt says where each list comes from."""
    return frozenset(gzip.decompress(list_path(name).read_bytes()).decode().split())
