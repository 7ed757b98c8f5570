"""The training text that a recipe asks for, an epoch at a time."""

import random
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tfvis.datasets.readers import Dataset, Labelled, polar, sst_train_phrases, sst_trees
from tfvis.text.tokens import LATEST_TOKENIZER, Tokenizer
from tfvis.training.added_text.generator import generate
from tfvis.training.added_text.held_out import HeldOut
from tfvis.training.added_text.reviews import film_sentences
from tfvis.training.added_text.scope_text import generate_scope
from tfvis.training.added_text.teacher import teacher_log_odds
from tfvis.training.added_text.writer import sst_lexicon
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
        self,
        dataset: Dataset,
        settings: DataSettings,
        data_dir: Path | None = None,
        tokenizer: Tokenizer = LATEST_TOKENIZER,
    ) -> None:
        self.settings, self.classes = settings, len(dataset.labels)
        self.tokenizer = tokenizer
        self.train, self.dev = self._examples(dataset.train), self._examples(dataset.dev)
        self.phrases: list[Example] = []
        self.taught: list[Example] = []
        if settings.dataset not in ("sst1", "sst2"):
            return
        self._held_out = HeldOut(
            tree[-1].text for split in ("dev", "test") for tree in sst_trees(split, data_dir)
        )
        if settings.generated or settings.scope:
            self._lexicon = sst_lexicon(data_dir)
        if settings.phrases:
            graded = sst_train_phrases(data_dir)
            phrases = graded if settings.dataset == "sst1" else polar(graded)
            self.phrases = self._unseen(self._examples(phrases))
        if settings.teacher_sentences:
            texts = film_sentences(data_dir)[: settings.teacher_sentences]
            log_odds = teacher_log_odds(settings.teacher, texts) / settings.teacher_temperature
            self.taught = self._unseen(
                Example(self._shared_tokens(text), (1 - positive, positive))
                for text, positive in zip(texts, log_odds.sigmoid().tolist(), strict=True)
            )

    def epoch(self, seed: int) -> list[Example]:
        """Phrases are drawn, and negations written, afresh for each seed."""
        chance = random.Random(seed)
        examples = self.train * self.settings.repeats + self.taught
        examples += chance.sample(self.phrases, min(self.settings.phrases, len(self.phrases)))
        settings = self.settings
        if settings.generated or settings.scope:
            rows = generate(self._lexicon, settings.generated, seed)
            rows += generate_scope(self._lexicon, settings.scope, seed, settings.scope_gap)
            examples += self._unseen(
                Example(row.tokens, self._certain(row.label), row.pair, row.control) for row in rows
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
