"""The training text that a recipe asks for, an epoch at a time."""

import random
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import torch

from tfvis.datasets.readers import Dataset, Labelled, polar, sst_train_phrases, sst_trees
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.training.added_text.generator import generate, sst_lexicon
from tfvis.training.added_text.held_out import HeldOut
from tfvis.training.added_text.teacher import labelled_sentences
from tfvis.training.recipe import DataSettings


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[str]
    target: tuple[float, ...]  # a probability for each class
    # For generated text, as in `Generated`.
    pair: tuple[int, int] | None = None
    control: bool = False


class Corpus:
    def __init__(
        self, dataset: Dataset, settings: DataSettings, data_dir: Path | None = None
    ) -> None:
        self.settings, self.classes = settings, len(dataset.labels)
        self.tokenizer = LATEST_TOKENIZER
        self.train, self.dev = self._examples(dataset.train), self._examples(dataset.dev)
        self.phrases: list[Example] = []
        self.taught: list[Example] = []
        if settings.dataset not in ("sst1", "sst2"):
            return
        self._held_out = HeldOut(
            tree[-1].text for split in ("dev", "test") for tree in sst_trees(split, data_dir)
        )
        if settings.generated:
            self._lexicon = sst_lexicon(data_dir)
        if settings.phrases:
            graded = sst_train_phrases(data_dir)
            phrases = graded if settings.dataset == "sst1" else polar(graded)
            self.phrases = self._unseen(self._examples(phrases))
        if settings.teacher_sentences:
            rows = labelled_sentences(settings.teacher, settings.teacher_sentences, data_dir)
            log_odds = torch.tensor([value for _, value in rows]) / settings.teacher_temperature
            self.taught = self._unseen(
                Example(self._shared_tokens(text), (1 - positive, positive))
                for (text, _), positive in zip(rows, log_odds.sigmoid().tolist(), strict=True)
            )

    def epoch(self, seed: int) -> list[Example]:
        """Phrases are drawn, and negations written, afresh for each seed."""
        chance = random.Random(seed)
        examples = self.train * self.settings.repeats + self.taught
        examples += chance.sample(self.phrases, min(self.settings.phrases, len(self.phrases)))
        if self.settings.generated:
            examples += self._unseen(
                Example(row.tokens, self._certain(row.label), row.pair, row.control)
                for row in generate(self._lexicon, self.settings.generated, seed)
            )
        chance.shuffle(examples)
        return examples

    def _examples(self, rows: list[Labelled]) -> list[Example]:
        return [Example(self._shared_tokens(text), self._certain(label)) for text, label in rows]

    def _certain(self, label: int) -> tuple[float, ...]:
        return tuple(float(label == index) for index in range(self.classes))

    def _unseen(self, examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if example.tokens not in self._held_out]

    def _shared_tokens(self, text: str) -> list[str]:
        """One string for each distinct word, which keeps a large corpus small."""
        return list(map(sys.intern, self.tokenizer.split(text)))
