"""The training loop, with selection on dev."""

import hashlib
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import cast

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from tqdm import tqdm

from tfvis.networks.architectures import MCCNN, Network, Pass
from tfvis.networks.batches import all_logits, by_length, pad_rows
from tfvis.text.vocabulary import Vocabulary
from tfvis.training.corpus import Corpus, Example
from tfvis.training.focus import focus_losses, scale_filters
from tfvis.training.guide import cue_loss, guide_loss, say_loss
from tfvis.training.optimisers import Updater
from tfvis.training.recipe import Recipe
from tfvis.training.state import Check, Progress, restore_state, save_state

_BATCH_POSITIONS = 16_000
_BATCHES_SORTED_TOGETHER = 20
_SHAPE_SNAPSHOTS = 40


class Trainer:
    def __init__(
        self, network: Network, vocabulary: Vocabulary, corpus: Corpus, recipe: Recipe
    ) -> None:
        self.network, self.vocabulary, self.corpus = network, vocabulary, corpus
        self.settings = recipe.training
        self.device = network.words.weight.device
        self.updater = Updater(network, self.settings, lambda _: self.settings.learning_rate)  # type: ignore[arg-type]
        self.adjective_rows = (
            torch.tensor(vocabulary.encode(corpus.adjectives)).long().to(self.device)
        )
        self.class_weights = torch.ones(corpus.classes)
        if self.settings.balance_classes:
            shares = torch.tensor([example.target for example in corpus.train]).mean(0)
            self.class_weights = 1 / (corpus.classes * shares)
        identity = repr((recipe, vocabulary.words, corpus.train, corpus.dev))
        self.fingerprint = hashlib.sha256(identity.encode()).hexdigest()

    def fit(
        self, work_folder: Path | None, report: Callable[[list[Check]], None] | None = None
    ) -> Progress:
        """Leaves the network at its best dev check. Resumes from `work_folder` if it can.

        With no folder, the run is one of many: it keeps nothing and draws no bar. `report`
        is given the dev checks so far, in place of the bar.
        """
        settings, run = self.settings, (self.fingerprint, self.network, self.updater)
        progress = restore_state(work_folder, *run) if work_folder else Progress()
        if not progress.checks:
            progress.record_shapes(self.network, 0.0)
        done = len(progress.checks) / settings.checks_per_epoch
        layout = "{l_bar}{bar}| epoch {n:.1f}/{total} [{elapsed}<{remaining}{postfix}]"
        with tqdm(
            None,
            "Training",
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
                start, end = (n / settings.checks_per_epoch for n in (number, number + 1))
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
                if work_folder:
                    save_state(work_folder, *run, progress)
                bar.update(end - bar.n)
                bar.set_postfix_str(f"dev {progress.checks[-1].dev_accuracy:.1f}%")
        self.network.load_state_dict(progress.best)
        self.network.eval()
        if settings.scale_filters:
            assert isinstance(self.network, MCCNN)
            scale_filters(self.network)
        kept = progress.paths["epoch"] <= progress.best_check.epoch + 1e-5
        progress.paths = {name: path[kept] for name, path in progress.paths.items()}
        return progress

    def batches(self, epoch: int) -> list[list[Example]]:
        """Each holds texts of like length."""
        size, seed = self.settings.batch_size, self.settings.seed * 100_003 + epoch
        examples, batches = self.corpus.epoch(seed), []
        for start in range(0, len(examples), size * _BATCHES_SORTED_TOGETHER):
            pool = examples[start : start + size * _BATCHES_SORTED_TOGETHER]
            groups = by_length([len(example.tokens) for example in pool], _BATCH_POSITIONS, size)
            batches += [[pool[index] for index in group] for group in groups]
        random.Random(seed).shuffle(batches)
        return batches

    def _stretches(self, skip: int) -> Iterator[tuple[int, list[list[Example]]]]:
        """The batches between one dev check and the next, numbered."""
        checks = self.settings.checks_per_epoch
        for epoch in range(skip // checks, self.settings.epochs):
            batches = self.batches(epoch)
            for check in range(checks):
                if epoch * checks + check >= skip:
                    yield epoch * checks + check, batches[check::checks]

    def step(self, batch: list[Example], progress: float) -> float:
        result = self._forward(batch)
        loss = self._losses(result.logits, batch).sum()
        objective = sum(self._extra_terms(result, batch, progress), loss)
        self.network.zero_grad()
        (objective / self.settings.batch_size).backward()
        self.updater.step(progress)
        return float(loss.detach())

    def _forward(self, batch: list[Example]) -> Pass:
        rows, lengths = pad_rows(self._rows(batch), self.device)
        if not self.settings.hold_adjectives:
            return cast(Pass, self.network(rows, lengths))
        denials = rows.new_tensor([example.reverses for example in batch], dtype=torch.bool)
        held = (denials[:, None] & torch.isin(rows, self.adjective_rows))[..., None]
        with self.network.words.register_forward_hook(
            lambda _table, _rows, vectors: vectors.detach().where(held, vectors)
        ):
            return cast(Pass, self.network(rows, lengths))

    def _extra_terms(self, result: Pass, batch: list[Example], progress: float) -> Iterator[Tensor]:
        settings = self.settings
        if settings.guided_filters:
            guide = guide_loss(result.convs["conv1"], batch, settings.guided_filters)
            yield settings.guide_weight * guide
        if settings.guided_cues:
            assert isinstance(self.network, MCCNN)
            banks = result.convs["conv1"][: len(settings.guided_cues)]
            yield settings.guide_weight * cue_loss(banks, batch, settings.guided_cues)
            yield settings.guide_weight * len(batch) * say_loss(banks, self.network.output)
        if settings.tail_weight or settings.stay_home_weight:
            assert isinstance(self.network, MCCNN)
            tail, travel = focus_losses(result.convs["conv1"], self.network.output)
            ramp = min(1.0, progress * settings.epochs / settings.focus_ramp)
            yield ramp * (settings.tail_weight * tail + settings.stay_home_weight * travel)

    def _check(self, progress: Progress, epoch: float, train_loss: float) -> None:
        dev = self.corpus.dev
        logits = all_logits(self.network.eval(), self._rows(dev))
        labels = torch.tensor([example.target for example in dev]).argmax(1)
        weights = self.class_weights[labels].double()
        accuracy = 100 * weights[logits.argmax(1) == labels].sum() / weights.sum()
        dev_loss = float(self._losses(logits, dev).mean())
        progress.checks.append(Check(epoch, train_loss, dev_loss, round(float(accuracy), 4)))
        progress.record_shapes(self.network, epoch)
        if progress.best_check is progress.checks[-1]:
            progress.best = {name: w.clone() for name, w in self.network.state_dict().items()}

    def _out_of_patience(self, progress: Progress) -> bool:
        patience = self.settings.patience
        if patience is None or not progress.checks:
            return False
        return progress.best_check not in progress.checks[-patience:]

    def _losses(self, logits: Tensor, examples: list[Example]) -> Tensor:
        targets = torch.tensor([example.target for example in examples], device=logits.device)
        return cross_entropy(logits, targets, self.class_weights.to(logits), reduction="none")

    def _rows(self, examples: list[Example]) -> list[list[int]]:
        return [self.vocabulary.encode(example.tokens) for example in examples]
