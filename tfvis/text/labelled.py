"""Texts with labels, split for training."""

from dataclasses import dataclass
from typing import NamedTuple

SENTIMENT = ("negative", "positive")
THREE_WAY_SENTIMENT = ("negative", "neutral", "positive")


class Labelled(NamedTuple):
    text: str
    label: int


@dataclass(frozen=True)
class Dataset:
    labels: tuple[str, ...]
    train: list[Labelled]
    dev: list[Labelled]
    test: list[Labelled]
