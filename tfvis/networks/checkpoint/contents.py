"""What a checkpoint holds, in memory and in its JSON files."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field, field_validator
from torch import Tensor

from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.atlas_file import Atlas
from tfvis.networks.config import NetworkConfig
from tfvis.settings import Settings
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.text.vocabulary import Vocabulary

# What a version adds has a default that means what earlier ones did, so one reader opens all.
FORMAT_VERSION = 3
OF_ROWS = ("seen", "held_out", "held_out_chances", "own_words")  # in the history file


class Manifest(Settings):
    """config.json"""

    format_version: int
    tokenizer_version: int
    labels: tuple[str, ...] = Field(min_length=2)
    network: NetworkConfig
    ignore: tuple[str, ...] = ()
    spellings: dict[str, str] = Field(default_factory=dict)
    # Records, not settings: no later change to recipes or metrics can stop a model from opening.
    recipe: dict[str, Any] = Field(default_factory=dict)
    metrics: dict[str, Any] = Field(default_factory=dict)
    sha256: dict[str, str]

    @field_validator("labels")
    @classmethod
    def _distinct(cls, labels: tuple[str, ...]) -> tuple[str, ...]:
        if len(set(labels)) < len(labels):
            raise ValueError("two of them are the same")
        return labels


@dataclass(frozen=True, eq=False)
class Checkpoint:
    name: str
    network: Network
    tokenizer: Tokenizer
    vocabulary: Vocabulary
    labels: tuple[str, ...]
    recipe: dict[str, Any] = field(default_factory=dict)
    metrics: dict[str, Any] = field(default_factory=dict)
    history: dict[str, Tensor] = field(default_factory=dict)  # the static taps' paths
    atlas: Atlas | None = None
    # The rest is what a model keeps of a user's file.
    spellings: dict[str, str] = field(default_factory=dict)  # by label: how the file spelled it
    own_words: frozenset[str] = frozenset()  # the vocabulary's words that came from the file
    seen: frozenset[int] = frozenset()  # the `row_hash` of each text that it learned from
    # By `row_hash`: each label's probability, as the model gave it before it learned that text.
    held_out: dict[int, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "tokenizer", self.tokenizer.with_words(self.vocabulary))

    @property
    def ignore(self) -> tuple[str, ...]:
        """The phrases that it takes out of whatever it reads."""
        return self.tokenizer.ignored

    def row_hash(self, text: str) -> int:
        """The same for all copies of a text, whatever the model corrects or ignores."""
        return text_hash(TOKENIZERS[self.tokenizer.version].split(text))


def text_hash(tokens: Sequence[str]) -> int:
    """Lets a model recognise the rows that it was trained on, without keeping them."""
    digest = hashlib.blake2b(" ".join(tokens).encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
