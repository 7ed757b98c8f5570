"""The training text that a recipe asks for, an epoch at a time."""

import random
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch
from torch import Tensor

from tfvis.research.added_text.constructions import (
    generate_constructions,
    generate_plain,
    with_everyday_words,
)
from tfvis.research.added_text.generator import generate
from tfvis.research.added_text.held_out import HeldOut
from tfvis.research.added_text.reviews import PRODUCT_DOMAINS, film_sentences, product_sentences
from tfvis.research.added_text.scope_text import generate_scope
from tfvis.research.added_text.teacher import teacher_log_odds
from tfvis.research.added_text.writer import Cue, sst_lexicon
from tfvis.research.datasets.readers import load_dataset, polar, sst_train_phrases, sst_trees
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import LATEST_TOKENIZER, Tokenizer
from tfvis.training.recipe import DataSettings

_POSITIVE_BY_GRADE = (0.01, 0.05, 0.5, 0.95, 0.99)
_REVIEW_LOG_ODDS = 0.4  # what a whole review's label says about one of its sentences


@dataclass(frozen=True, slots=True)
class Example:
    tokens: list[str]
    target: tuple[float, ...]  # a probability for each class
    # For generated text, as in `Generated`.
    pair: tuple[int, int] | None = None
    control: bool = False
    cue: Cue = "negator"
    reverses: bool = False  # generated, and no control


class Corpus:
    def __init__(
        self,
        dataset: Dataset,
        settings: DataSettings,
        data_dir: Path | None = None,
        tokenizer: Tokenizer = LATEST_TOKENIZER,
    ) -> None:
        self.settings, self.classes, self.tokenizer = settings, len(dataset.labels), tokenizer
        self.train, self.dev = self._examples(dataset.train), self._examples(dataset.dev)
        self.phrases: list[Example] = []
        self.taught: list[Example] = []
        self.adjectives: list[str] = []  # those of the generated text
        if settings.dataset not in ("sst1", "sst2"):
            return
        self._held_out = HeldOut(
            tree[-1].text for split in ("dev", "test") for tree in sst_trees(split, data_dir)
        )
        if settings.generates_text:
            self._lexicon = sst_lexicon(data_dir)
            if settings.constructions or settings.plain:
                self._lexicon = with_everyday_words(self._lexicon, data_dir)
            self.adjectives = sorted(set(chain(*self._lexicon.adjectives)))
        if settings.graded:
            self.train = self._graded(tree[-1] for tree in sst_trees("train", data_dir))
        if settings.phrases:
            self.phrases = self._unseen(self._phrases(data_dir))
        if settings.teacher_sentences:
            self.taught += self._film_sentences(data_dir)
        if settings.product_repeats:
            self.taught += self._product_sentences(data_dir) * settings.product_repeats

    def epoch(self, seed: int) -> list[Example]:
        """Phrases are drawn, and generated text written, afresh for each seed."""
        chance = random.Random(seed)
        examples = self.train * self.settings.repeats + self.taught
        examples += chance.sample(self.phrases, min(self.settings.phrases, len(self.phrases)))
        if self.settings.generates_text:
            examples += self._unseen(self._generated(seed))
        chance.shuffle(examples)
        return examples

    def _generated(self, seed: int) -> list[Example]:
        settings, lexicon = self.settings, self._lexicon
        rows = generate(lexicon, settings.generated, seed)
        rows += generate_scope(
            lexicon, settings.scope, seed, settings.scope_gap, settings.scope_between
        )
        rows += generate_constructions(lexicon, settings.constructions, seed)
        examples = [
            Example(r.tokens, self._certain(r.label), r.pair, r.control, r.cue, not r.control)
            for r in rows
        ]
        plain = generate_plain(lexicon, settings.plain, seed)
        return examples + [Example(tokens, (0.5, 0.5)) for tokens in plain]

    def _phrases(self, data_dir: Path | None) -> list[Example]:
        graded = sst_train_phrases(data_dir)
        if self.settings.graded:
            return self._graded(graded)
        return self._examples(graded if self.settings.dataset == "sst1" else polar(graded))

    def _film_sentences(self, data_dir: Path | None) -> list[Example]:
        texts = film_sentences(data_dir)[: self.settings.teacher_sentences]
        return self._taught(texts, self._softened_teacher(texts))

    def _product_sentences(self, data_dir: Path | None) -> list[Example]:
        """Three opinions add up: the two teachers', and the label of the whole review."""
        rows = product_sentences(
            review for domain in PRODUCT_DOMAINS for review in load_dataset(domain, data_dir).train
        )
        texts = [row.text for row in rows]
        log_odds = teacher_log_odds(self.settings.product_teacher, texts)
        log_odds += self._softened_teacher(texts) / 2
        log_odds += _REVIEW_LOG_ODDS * torch.tensor([2 * row.label - 1 for row in rows])
        return self._taught(texts, log_odds)

    def _softened_teacher(self, texts: list[str]) -> Tensor:
        return teacher_log_odds(self.settings.teacher, texts) / self.settings.teacher_temperature

    def _taught(self, texts: list[str], log_odds: Tensor) -> list[Example]:
        return self._unseen(map(self._leaning, texts, log_odds.sigmoid().tolist()))

    def _graded(self, rows: Iterable[Labelled]) -> list[Example]:
        return [self._leaning(text, _POSITIVE_BY_GRADE[grade]) for text, grade in rows]

    def _leaning(self, text: str, positive: float) -> Example:
        return Example(self._shared_tokens(text), (1 - positive, positive))

    def _examples(self, rows: list[Labelled]) -> list[Example]:
        return [Example(self._shared_tokens(text), self._certain(label)) for text, label in rows]

    def _certain(self, label: int) -> tuple[float, ...]:
        return tuple(float(label == index) for index in range(self.classes))

    def _unseen(self, examples: Iterable[Example]) -> list[Example]:
        return [example for example in examples if example.tokens not in self._held_out]

    def _shared_tokens(self, text: str) -> list[str]:
        """One string for each distinct word, which keeps a large corpus small."""
        return list(map(sys.intern, self.tokenizer.split(text)))
