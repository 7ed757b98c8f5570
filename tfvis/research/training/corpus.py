"""The training text that a recipe asks for, an epoch at a time."""

import random
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch

from tfvis.research.added_text.constructions import generate_constructions, with_everyday_words
from tfvis.research.added_text.forms import KEY_WORDS
from tfvis.research.added_text.generator import generate
from tfvis.research.added_text.held_out import HeldOut
from tfvis.research.added_text.reviews import film_sentences
from tfvis.research.added_text.scope_text import generate_scope
from tfvis.research.added_text.teacher import teacher_log_odds
from tfvis.research.added_text.writer import Cue, sst_lexicon
from tfvis.research.datasets.readers import polar, sst_train_phrases, sst_trees
from tfvis.research.sentiment.people import peoples_labels
from tfvis.research.sentiment.real_text import real_text
from tfvis.research.training.recipe import DataSettings
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import LATEST_TOKENIZER, Tokenizer
from tfvis.training.examples import Corpus, Example


@dataclass(frozen=True, slots=True)
class GuidedExample(Example):
    """Generated text fills in the rest, as in `Generated`."""

    pair: tuple[int, int] | None = None
    control: bool = False
    cue: Cue = "negator"
    reverses: bool = False  # generated, and no control


class RecipeCorpus(Corpus[GuidedExample]):
    def __init__(
        self,
        dataset: Dataset,
        settings: DataSettings,
        data_dir: Path | None = None,
        tokenizer: Tokenizer = LATEST_TOKENIZER,
    ) -> None:
        self.settings, self.labels, self.tokenizer = settings, dataset.labels, tokenizer
        # People's rows come with the real text, which gives them softer targets.
        train = [] if settings.real else dataset.train
        super().__init__(self._labelled(train), self._labelled(dataset.dev))
        self.taught: list[GuidedExample] = []
        self.drawn: list[tuple[list[GuidedExample], int]] = []  # with how many an epoch takes
        self.key_words: list[str] = []  # those that generated text denies
        if settings.real:
            self._held_out = peoples_labels(data_dir).held_out
            for name, (texts, targets) in real_text(data_dir).items():
                self.drawn.append((self._unseen(texts, targets), getattr(settings.real, name)))
        elif settings.dataset in ("sst1", "sst2"):
            self._add_film_text(data_dir)
        if settings.generates_text:
            self._lexicon = sst_lexicon(data_dir)
            if settings.constructions:
                self._lexicon = with_everyday_words(self._lexicon, data_dir)
            nouns = " ".join(KEY_WORDS["noun"]).split()
            self.key_words = sorted(set(chain(*self._lexicon.adjectives, nouns)))

    @property
    def classes(self) -> int:
        return len(self.labels)

    def added(self) -> Iterable[GuidedExample]:
        """All the real text beyond the train split."""
        return chain(self.taught, *(pool for pool, _ in self.drawn))

    def epoch(self, seed: int) -> list[GuidedExample]:
        """Text is drawn, and generated, afresh for each seed."""
        chance = random.Random(seed)
        examples = self.train * self.settings.repeats + self.taught
        for pool, count in self.drawn:
            if pool:
                examples += pool * (count // len(pool)) + chance.sample(pool, count % len(pool))
        if self.settings.generates_text:
            examples += [e for e in self._generated(seed) if e.tokens not in self._held_out]
        chance.shuffle(examples)
        return examples

    def _add_film_text(self, data_dir: Path | None) -> None:
        settings = self.settings
        self._held_out = HeldOut(
            tree[-1].text for split in ("dev", "test") for tree in sst_trees(split, data_dir)
        )
        if settings.phrases:
            graded = sst_train_phrases(data_dir)
            phrases = self._labelled(graded if settings.dataset == "sst1" else polar(graded))
            phrases = [phrase for phrase in phrases if phrase.tokens not in self._held_out]
            self.drawn.append((phrases, min(settings.phrases, len(phrases))))
        if settings.teacher_sentences:
            texts = film_sentences(data_dir)[: settings.teacher_sentences]
            log_odds = teacher_log_odds(settings.teacher, texts) / settings.teacher_temperature
            self.taught = self._unseen(texts, torch.stack([-log_odds, log_odds], 1).sigmoid())

    def _generated(self, seed: int) -> list[GuidedExample]:
        settings, lexicon = self.settings, self._lexicon
        rows = generate(lexicon, settings.generated, seed)
        rows += generate_scope(
            lexicon, settings.scope, seed, settings.scope_gap, settings.scope_between
        )
        rows += generate_constructions(lexicon, settings.constructions, seed)
        ends = self._certain(0), self._certain(self.classes - 1)
        return [
            GuidedExample(r.tokens, ends[r.label], r.pair, r.control, r.cue, not r.control)
            for r in rows
        ]

    def _labelled(self, rows: Sequence[Labelled]) -> list[GuidedExample]:
        return [GuidedExample(self._tokens(text), self._certain(label)) for text, label in rows]

    def _certain(self, label: int) -> tuple[float, ...]:
        return tuple(float(label == index) for index in range(self.classes))

    def _unseen(self, texts: list[str], targets: torch.Tensor) -> list[GuidedExample]:
        examples = map(GuidedExample, map(self._tokens, texts), map(tuple, targets.tolist()))
        return [e for e in examples if e.tokens and e.tokens not in self._held_out]

    def _tokens(self, text: str) -> list[str]:
        """One string for each distinct word, which keeps a large corpus small."""
        return list(map(sys.intern, self.tokenizer.split(text)))
