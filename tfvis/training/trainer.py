"""The training loop."""

import hashlib
import random
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Generic, cast

import safetensors.torch
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from tfvis.networks.architectures import MCCNN, Network, Pass
from tfvis.networks.batches import all_logits, by_length, pad_rows
from tfvis.networks.checkpoint.write import stored_weights
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.examples import Corpus, E
from tfvis.training.focus import focus_losses, scale_filters
from tfvis.training.optimisers import Updater
from tfvis.training.settings import TrainingSettings
from tfvis.training.state import Check, Progress, restore_state, save_state

_BATCH_POSITIONS = 16_000
_BATCHES_SORTED_TOGETHER = 20
_SHAPE_SNAPSHOTS = 40
_SECONDS_BETWEEN_SAVES = 20  # the state is 60 MB or more, and a small file's epoch is far quicker


class Trainer(Generic[E]):
    """A subclass may change `learning_rate_of`, `forward`, `extra_terms` and `dev_accuracy`."""

    checks_per_epoch = 1
    keeps_best = True  # the weights that did best on dev, or else the last
    title = "Training"

    def __init__(
        self,
        network: Network,
        vocabulary: Vocabulary,
        corpus: Corpus[E],
        settings: TrainingSettings,
    ) -> None:
        self.network, self.vocabulary, self.corpus = network, vocabulary, corpus
        self.settings = settings
        self.device = network.words.weight.device
        self.updater = Updater(network, settings, self.learning_rate_of)
        self.class_weights = torch.ones(corpus.classes)
        if self.settings.balance_classes:
            shares = torch.tensor([example.target for example in corpus.train]).mean(0)
            weights = shares ** -float(settings.balance_classes)
            self.class_weights = weights / (weights @ shares)

    def fit(
        self, work_folder: Path | None, report: Callable[[list[Check]], None] | None = None
    ) -> Progress:
        """Leaves the network on the CPU, ready to answer. Resumes from `work_folder` if it can.

        With no folder, the run is one of many: it keeps nothing and draws no bar. `report`
        is given the dev checks so far, in place of the bar.
        """
        settings = self.settings
        run = (self._fingerprint() if work_folder else "", self.network, self.updater)
        progress = restore_state(work_folder, *run) if work_folder else Progress()
        progress.keeps_best, next_save = self.keeps_best, 0.0
        if not progress.checks:
            progress.record_shapes(self.network, 0.0)
        done = len(progress.checks) / self.checks_per_epoch
        layout = "{l_bar}{bar}| epoch {n:.1f}/{total} [{elapsed}<{remaining}{postfix}]"
        with tqdm(
            None,
            self.title,
            settings.epochs,
            initial=done,
            bar_format=layout,
            disable=not work_folder or report is not None,
        ) as bar:
            for number, batches in self._stretches(len(progress.checks)):
                if report:
                    report(progress.checks)
                if self._out_of_patience(progress):
                    break
                start, end = (n / self.checks_per_epoch for n in (number, number + 1))
                # Seeded by stretch, so a resumed run equals an unbroken one.
                torch.manual_seed(settings.seed * 100_003 + number)
                self.network.train()
                total = 0.0
                for step, batch in enumerate(batches):
                    epoch = start + (end - start) * step / len(batches)
                    total += self.step(batch, epoch / settings.epochs)
                    if epoch - progress.paths["epoch"][-1] >= settings.epochs / _SHAPE_SNAPSHOTS:
                        progress.record_shapes(self.network, epoch)
                    bar.update(epoch - bar.n)
                self._check(progress, end, total / max(1, sum(map(len, batches))))
                if work_folder and (time.monotonic() >= next_save or end == settings.epochs):
                    save_state(work_folder, *run, progress)
                    next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES
                bar.update(end - bar.n)
                if self.corpus.dev:
                    bar.set_postfix_str(f"{progress.checks[-1].dev_accuracy:.1f}% right")
        if report:
            report(progress.checks)
        if self.keeps_best:
            self.network.load_state_dict(progress.best)
        self.network.eval()
        if settings.scale_filters:
            assert isinstance(self.network, MCCNN)
            scale_filters(self.network)
        # So that it is measured as it will be stored.
        self.network.cpu().requires_grad_(False).load_state_dict(stored_weights(self.network))
        kept = progress.paths["epoch"] <= progress.best_check.epoch + 1e-5
        progress.paths = {name: path[kept] for name, path in progress.paths.items()}
        return progress

    def batches(self, epoch: int) -> list[list[E]]:
        """Each holds texts of like length."""
        size, seed = self.settings.batch_size, self.settings.seed * 100_003 + epoch
        examples, batches = self.corpus.epoch(seed), []
        for start in range(0, len(examples), size * _BATCHES_SORTED_TOGETHER):
            pool = examples[start : start + size * _BATCHES_SORTED_TOGETHER]
            groups = by_length([len(example.tokens) for example in pool], _BATCH_POSITIONS, size)
            batches += [[pool[index] for index in group] for group in groups]
        random.Random(seed).shuffle(batches)
        return batches

    def _stretches(self, skip: int) -> Iterator[tuple[int, list[list[E]]]]:
        """The batches between one dev check and the next, numbered."""
        checks = self.checks_per_epoch
        for epoch in range(skip // checks, self.settings.epochs):
            batches = self.batches(epoch)
            for check in range(checks):
                if epoch * checks + check >= skip:
                    yield epoch * checks + check, batches[check::checks]

    def step(self, batch: list[E], progress: float) -> float:
        result = self.forward(batch)
        loss = self._losses(result.logits, batch).sum()
        objective = sum(self.extra_terms(result, batch, progress), loss)
        self.network.zero_grad()
        (objective / self.settings.batch_size).backward()
        self.updater.step(progress)
        return float(loss.detach())

    def learning_rate_of(self, parameter: str) -> float:
        own_rate = self.settings.word_learning_rate if parameter == "words.weight" else None
        return own_rate or self.settings.learning_rate

    def padded(self, batch: list[E]) -> tuple[Tensor, Tensor]:
        """The texts' word rows, and their lengths."""
        return pad_rows(self._rows(batch), self.device)

    def forward(self, batch: list[E]) -> Pass:
        return cast(Pass, self.network(*self.padded(batch)))

    def extra_terms(self, result: Pass, batch: list[E], progress: float) -> Iterator[Tensor]:
        """What is added to the batch's summed loss. `progress` runs from 0 to 1."""
        settings = self.settings
        if settings.tail_weight or settings.stay_home_weight:
            assert isinstance(self.network, MCCNN)
            tail, travel = focus_losses(result.convs["conv1"], self.network.output)
            ramp = min(1.0, progress * settings.epochs / settings.focus_ramp)
            yield ramp * (settings.tail_weight * tail + settings.stay_home_weight * travel)

    def dev_accuracy(self, logits: Tensor) -> float:
        """In percent, from the dev texts' logits. The check with the highest is kept."""
        labels = torch.tensor([example.target for example in self.corpus.dev]).argmax(1)
        # A curve that chooses nothing is plain accuracy, as in the report.
        weights = (
            self.class_weights[labels].double() if self.keeps_best else torch.ones(len(labels))
        )
        return float(100 * weights[logits.argmax(1) == labels].sum() / weights.sum())

    def _fingerprint(self) -> str:
        """Saved progress is resumed only by a run with the same start, texts and settings."""
        facts = (self.settings, self.network.config, self.corpus.epoch(0), self.corpus.dev)
        digest = hashlib.sha256(repr((*facts, self.vocabulary.words)).encode())
        digest.update(safetensors.torch.save(stored_weights(self.network)))
        return digest.hexdigest()

    def _check(self, progress: Progress, epoch: float, train_loss: float) -> None:
        dev, dev_loss, accuracy = self.corpus.dev, 0.0, 0.0
        if dev:
            logits = all_logits(self.network.eval(), self._rows(dev))
            accuracy = round(self.dev_accuracy(logits), 4)
            dev_loss = float(self._losses(logits, dev).mean())
        progress.checks.append(Check(epoch, train_loss, dev_loss, accuracy))
        progress.record_shapes(self.network, epoch)
        if self.keeps_best and progress.best_check is progress.checks[-1]:
            progress.best = {name: w.clone() for name, w in self.network.state_dict().items()}

    def _out_of_patience(self, progress: Progress) -> bool:
        patience = self.settings.patience
        if patience is None or not progress.checks:
            return False
        return progress.best_check not in progress.checks[-patience:]

    def _losses(self, logits: Tensor, examples: list[E]) -> Tensor:
        targets = torch.tensor([example.target for example in examples], device=logits.device)
        return cross_entropy(logits, targets, self.class_weights.to(logits), reduction="none")

    def _rows(self, examples: list[E]) -> list[list[int]]:
        return [self.vocabulary.encode(example.tokens) for example in examples]
