"""The training loop. It saves its state now and then, so that an interrupted run resumes."""

import hashlib
import json
import logging
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import safetensors.torch
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot
from tqdm import tqdm

from tfvis.checkpoint import stored_weights
from tfvis.files import write_file
from tfvis.model import Model
from tfvis.networks.architectures import Network
from tfvis.networks.batches import all_logits, by_length, pad_rows
from tfvis.text.labelled import Labelled
from tfvis.training.focus import focus_losses, scale_filters
from tfvis.training.recipe import TrainingSettings
from tfvis.training.resuming import STATE_FILE
from tfvis.training.updater import Updater

_BATCH_POSITIONS = 16_000
_BATCHES_SORTED_TOGETHER = 20
_SHAPE_SNAPSHOTS = 40
_SECONDS_BETWEEN_SAVES = 20  # the state is 60 MB or more, and a small file's epoch is far quicker
_BAR = "{l_bar}{bar}| epoch {n:.1f}/{total} [{elapsed}<{remaining}{postfix}]"


@dataclass(frozen=True)
class Examples:
    rows: Sequence[list[int]]  # each text's rows in the word table
    targets: Tensor  # (texts, classes) of probabilities

    @classmethod
    def of(cls, model: Model, labelled: Sequence[Labelled]) -> Self:
        rows = [model.vocabulary.encode(model.tokenizer.split(row.text)) for row in labelled]
        labels = torch.tensor([row.label for row in labelled], dtype=torch.long)
        return cls(rows, one_hot(labels, len(model.labels)).float())

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, other: Self) -> Self:
        return type(self)([*self.rows, *other.rows], torch.cat([self.targets, other.targets]))


@contextmanager
def seeded(seed: int, device: str | torch.device = "cpu") -> Iterator[None]:
    """Gives the caller's random state back. `torch.manual_seed` would reset every device's."""
    place = torch.device(device)
    devices = [] if place.type == "cpu" else [place]
    with torch.random.fork_rng(devices, device_type=place.type):
        torch.default_generator.manual_seed(seed)
        for each in devices:
            state = torch.Generator(each).manual_seed(seed).get_state()
            torch.get_device_module(each).set_rng_state(state, each)
        yield


def fit(
    model: Model,
    settings: TrainingSettings,
    train: Examples | Callable[[int], Examples],
    dev: Examples | None = None,
    *,
    keep_best: bool = True,
    class_shares: Tensor | None = None,
    device: str = "cpu",
    work_folder: Path | None = None,
    on_check: Callable[[float], None] | None = None,
    title: str | None = None,
) -> Model:
    """Trains the model's network in place, and adds its curve and its static taps' paths.

    `train` may be a function of the epoch's number. The weights that did best on `dev` stay, or
    else the last. `class_shares` are what `balance_classes` evens out, if not the examples' own.
    The state is kept in `work_folder`. `on_check` is told the epoch. A `title` draws a bar.
    """
    examples_of = train if callable(train) else lambda epoch: train
    shares = examples_of(0).targets.mean(0) if class_shares is None else class_shares
    run = Run(model.network.to(device), settings, shares, dev, keep_best and bool(dev))
    if work_folder:
        run.resume(work_folder / STATE_FILE, examples_of(0))
    checks = settings.checks_per_epoch
    with tqdm(desc=title, total=settings.epochs, bar_format=_BAR, disable=not title) as bar:
        for epoch in range(len(run.curve) // checks, settings.epochs):
            if run.is_out_of_patience:
                break
            examples = examples_of(epoch)
            batches = _batches(examples, settings.batch_size, settings.seed * 100_003 + epoch)
            while len(run.curve) < (epoch + 1) * checks and not run.is_out_of_patience:
                own = batches[len(run.curve) % checks :: checks]
                run.learn(examples, own, lambda now: bar.update(now - bar.n))
                if dev:
                    bar.set_postfix_str(f"{run.curve[-1]['dev_accuracy']:.1f}% right")
                if on_check:
                    on_check(run.curve[-1]["epoch"])
    return run.finished(model)


def _batches(examples: Examples, size: int, seed: int) -> list[list[int]]:
    """Each holds texts of like length."""
    order, batches = random.Random(seed).sample(range(len(examples)), len(examples)), []
    for start in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
        pool = order[start : start + size * _BATCHES_SORTED_TOGETHER]
        groups = by_length([len(examples.rows[index]) for index in pool], _BATCH_POSITIONS, size)
        batches += [[pool[index] for index in group] for group in groups]
    random.Random(seed).shuffle(batches)
    return batches


class Run:
    """The state of one `fit`. A subclass may take its steps in another way."""

    def __init__(
        self,
        network: Network,
        settings: TrainingSettings,
        shares: Tensor,
        dev: Examples | None,
        keep_best: bool,
    ) -> None:
        self.network, self.settings, self.dev, self.keep_best = network, settings, dev, keep_best
        self.device, self.updater = network.words.weight.device, Updater(network, settings)
        weights = shares.where(shares > 0, 1) ** -float(settings.balance_classes)
        self.class_weights = weights / (weights @ shares)
        self.curve: list[dict[str, float]] = []  # epoch, train_loss, dev_loss, dev_accuracy (%)
        self.best: dict[str, Tensor] = {}  # the weights at the chosen check
        # By layer: (snapshots, filters, static taps). "epoch" holds the snapshots' times.
        self.paths: dict[str, Tensor] = {}
        self.state_file: Path | None = None
        self.fingerprint, self.next_save = "", 0.0
        self._record_shapes(0.0)

    @property
    def chosen(self) -> dict[str, float]:
        checks = self.curve if self.keep_best else self.curve[-1:]
        return max(checks, key=lambda check: (check["dev_accuracy"], -check["dev_loss"]))

    @property
    def is_out_of_patience(self) -> bool:
        patience = self.settings.patience
        return bool(patience and self.curve and self.chosen not in self.curve[-patience:])

    def learn(
        self, examples: Examples, batches: list[list[int]], show: Callable[[float], object]
    ) -> None:
        """From one check to the next. Each stretch has a seed, so resuming changes nothing."""
        settings, number, loss = self.settings, len(self.curve), 0.0
        self.network.train()
        with seeded(settings.seed * 100_003 + number, self.device), torch.enable_grad():
            for step, batch in enumerate(batches):
                epoch = (number + step / len(batches)) / settings.checks_per_epoch
                loss += self.step(examples, batch, epoch)
                if epoch - self.paths["epoch"][-1] >= settings.epochs / _SHAPE_SNAPSHOTS:
                    self._record_shapes(epoch)
                show(epoch)
        epoch = (number + 1) / settings.checks_per_epoch
        self._check(epoch, loss / max(1, sum(map(len, batches))))
        if self.state_file and (time.monotonic() >= self.next_save or epoch == settings.epochs):
            self._save(self.state_file)
        show(epoch)

    def finished(self, model: Model) -> Model:
        network = self.network.eval()
        if self.keep_best:
            network.load_state_dict(self.best)
        if self.settings.scale_filters:
            scale_filters(network)
        # So that it is measured as it will be stored.
        network.cpu().requires_grad_(False).load_state_dict(stored_weights(network))
        kept = self.paths["epoch"] <= self.chosen["epoch"] + 1e-5
        history = {name: path[kept] for name, path in self.paths.items()}
        metrics = {"chosen_epoch": self.chosen["epoch"], "curve": self.curve}
        return replace(model, metrics=metrics, history=history)

    def step(self, examples: Examples, batch: list[int], epoch: float) -> float:
        """Gives the batch's summed loss."""
        settings, targets = self.settings, examples.targets[batch].to(self.device)
        result = self.network(*pad_rows([examples.rows[index] for index in batch], self.device))
        weights = self.class_weights.to(self.device)
        objective = loss = cross_entropy(result.logits, targets, weights, reduction="sum")
        if settings.side_weight:
            sides = cross_entropy(result.logits[:, ::2], targets[:, ::2], reduction="sum")
            objective = objective + settings.side_weight * sides
        if settings.tail_weight or settings.stay_home_weight:
            tail, travel = focus_losses(result.convs["conv1"], self.network.output)
            focus = settings.tail_weight * tail + settings.stay_home_weight * travel
            objective = objective + min(1.0, epoch / settings.focus_ramp) * focus
        self.network.zero_grad()
        (objective / settings.batch_size).backward()
        self.updater.step(epoch / settings.epochs)
        return float(loss.detach())

    def _check(self, epoch: float, train_loss: float) -> None:
        check = {"epoch": epoch, "train_loss": train_loss, "dev_loss": 0.0, "dev_accuracy": 0.0}
        if self.dev:
            logits, targets = all_logits(self.network.eval(), self.dev.rows), self.dev.targets
            labels = targets.argmax(1)
            # A curve that chooses nothing is plain accuracy, as in the report.
            weights = self.class_weights[labels].double() ** self.keep_best
            accuracy = weights[logits.argmax(1) == labels].sum() / weights.sum()
            check["dev_accuracy"] = round(100 * float(accuracy), 4)
            check["dev_loss"] = float(cross_entropy(logits, targets, self.class_weights))
        self.curve.append(check)
        self._record_shapes(epoch)
        if self.keep_best and self.chosen is check:
            self.best = {name: value.clone() for name, value in self.network.state_dict().items()}

    def _record_shapes(self, epoch: float) -> None:
        snapshot = {"epoch": torch.tensor(epoch)} | {
            name: torch.cat([conv.static_offsets for _, conv in layer.numbered_banks()])
            for name, layer in self.network.convs.items()
        }
        for name, value in snapshot.items():
            latest = value.detach().cpu()[None]
            self.paths[name] = torch.cat([self.paths.get(name, latest[:0]), latest])

    def _save(self, path: Path) -> None:
        groups = {"network": self.network.state_dict(), "updater": self.updater.state()}
        tensors = {
            f"{group}:{name}": value.cpu().contiguous()
            for group, values in (groups | {"best": self.best, "paths": self.paths}).items()
            for name, value in values.items()
        }
        metadata = {"fingerprint": self.fingerprint, "curve": json.dumps(self.curve)}
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, safetensors.torch.save(tensors, metadata), overwrite=True)
        self.next_save = time.monotonic() + _SECONDS_BETWEEN_SAVES

    def resume(self, path: Path, train: Examples) -> None:
        """Only from a state that had the same start, texts and settings."""
        digest = hashlib.sha256(safetensors.torch.save(stored_weights(self.network)))
        digest.update(repr((self.settings, self.network.config)).encode())
        for examples in filter(None, (train, self.dev)):
            digest.update(repr(examples.rows).encode() + examples.targets.numpy().tobytes())
        self.state_file, self.fingerprint = path, digest.hexdigest()
        if not path.exists():
            return
        try:
            file = safetensors.safe_open(path, "pt")
        except safetensors.SafetensorError:
            logging.getLogger(__name__).warning("%s is damaged, so training starts afresh.", path)
            return
        with file:
            if (file.metadata() or {}).get("fingerprint") != self.fingerprint:
                return
            self.curve = json.loads(file.metadata()["curve"])
            groups = {"network": {}, "updater": {}, "best": self.best, "paths": self.paths}
            for key in file.keys():  # noqa: SIM118 (not a dict)
                group, name = key.split(":")
                groups[group][name] = file.get_tensor(key).clone()
        self.network.load_state_dict(groups["network"])
        self.updater.restore(groups["updater"])
