"""What a checkpoint holds, in memory and in its JSON files."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field, field_validator
from torch import Tensor

from tfvis.networks.architectures import Network
from tfvis.networks.checkpoint.atlas_file import Atlas
from tfvis.networks.config import NetworkConfig
from tfvis.settings import Settings
from tfvis.text.tokens import Tokenizer
from tfvis.text.vocabulary import Vocabulary

# Whatever version 2 added has a default that means what version 1 did, so one reader opens both.
FORMAT_VERSION = 2
CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
HISTORY, ATLAS = "history.safetensors", "atlas.json"


class Manifest(Settings):
    """config.json"""

    format_version: int
    tokenizer_version: int
    labels: tuple[str, ...] = Field(min_length=2)
    network: NetworkConfig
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
    # The static taps' paths, and for a user's file the hashes of the rows that training saw.
    history: dict[str, Tensor] = field(default_factory=dict)
    atlas: Atlas | None = None

    @property
    def seen(self) -> set[int]:
        """The hashes of the user's rows that it was trained or selected on."""
        return set(self.history["seen"].tolist()) if "seen" in self.history else set()
