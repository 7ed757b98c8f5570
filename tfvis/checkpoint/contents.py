"""What a checkpoint holds, in memory and in its JSON files."""

from dataclasses import dataclass, field
from typing import Any

from pydantic import Field
from torch import Tensor

from tfvis.checkpoint.atlas_file import Atlas
from tfvis.models.config import NetworkConfig
from tfvis.models.networks import Network
from tfvis.settings import Settings
from tfvis.text.tokens import Tokenizer
from tfvis.text.vocabulary import Vocabulary

FORMAT_VERSION = 1
CONFIG, VOCABULARY, WEIGHTS = "config.json", "vocabulary.json", "model.safetensors"
HISTORY, ATLAS = "history.safetensors", "atlas.json"


class Manifest(Settings):
    """config.json"""

    format_version: int
    tokenizer_version: int
    labels: tuple[str, ...] = Field(min_length=2)
    network: NetworkConfig
    # Records, not settings: no later change to recipes or metrics can stop a model from opening.
    recipe: dict[str, Any]
    metrics: dict[str, Any]
    sha256: dict[str, str]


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
