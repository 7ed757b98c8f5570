"""Texts as the training loop takes them."""

import random
from dataclasses import dataclass
from typing import Generic, TypeVar


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[str]
    target: tuple[float, ...]  # a probability for each class


E = TypeVar("E", bound=Example)


class Corpus(Generic[E]):
    """Training learns from `train`, and keeps the weights that do best on `dev`."""

    def __init__(self, train: list[E], dev: list[E]) -> None:
        self.train, self.dev = train, dev

    @property
    def classes(self) -> int:
        return len(self.train[0].target)

    def epoch(self, seed: int) -> list[E]:
        return random.Random(seed).sample(self.train, len(self.train))
