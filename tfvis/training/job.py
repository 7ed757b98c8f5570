"""A training job: learn without the held-out rows, learn from all, save, measure."""

import math
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from tfvis.checkpoint import read_manifest
from tfvis.corpus.atlas.build import build_atlas
from tfvis.corpus.scored import reading
from tfvis.folders import CONFIG, work_folder
from tfvis.model import Model
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import TOKENIZERS, Tokenizer
from tfvis.training.fit import Examples, fit
from tfvis.training.measuring import held_out_figures
from tfvis.training.recipe import Recipe, TrainingSettings
from tfvis.training.resuming import STATE_FILE, TRIAL, check_run, training_into
from tfvis.training.start import Pairing, Start, rehearsal

_HELD_OUT_SHARE, _DEV_SHARE = 0.2, 0.15
_Rows = list[Labelled]
# The model; one that was trained alike but never met the held-out rows; and that split.
_Trained = tuple[Model, Model | None, Dataset]


class RunState(NamedTuple):
    stage: str = "Reading the rows"
    done: float = 0.0  # the share of the work
    error: str = ""


@dataclass
class Job:
    recipes: dict[Path, Recipe]  # by the folder that each fills
    labels: tuple[str, ...]
    rows: _Rows  # with their copies
    start: Model | None
    pairing: Pairing
    ignore: tuple[str, ...]
    spellings: dict[str, str]
    source: dict[str, Any]  # what each model records beside its recipe
    notes: list[str]  # what its user should know
    device: str = "cpu"
    overwrite: bool = False
    report: Callable[[RunState], None] | None = None  # in place of the progress bar

    def check(self) -> None:
        for folder in self.recipes:
            check_run([folder], self.device, self.overwrite or self._was_cut_short(folder))

    def run(self) -> dict[Path, Model]:
        """The same job again resumes an interrupted one."""
        with training_into(self.recipes, self.device, overwrite=True):
            recipe = next(iter(self.recipes.values()))
            tokenizer = TOKENIZERS[recipe.tokenizer].ignoring(self.ignore)
            rows = distinct(self.rows, tokenizer)
            start = Start(_texts(rows), tokenizer, recipe.vectors, self.start)
            trained = {folder: self._trained(folder, start, rows) for folder in self.recipes}
            self.check()  # Something may have been put there meanwhile.
            for folder, (model, *_) in trained.items():
                model.save(folder, overwrite=True)
            if self.report:
                self.report(RunState("It is saved, and being measured", 1.0))
            models = {folder: self._measured(*parts) for folder, parts in trained.items()}
            for folder, model in models.items():
                model.save(folder, overwrite=True)
        return models

    def _record(self, folder: Path) -> dict[str, Any]:
        return self.recipes[folder].record() | self.source

    def _was_cut_short(self, folder: Path) -> bool:
        """Whether the folder holds this job's own model, from a run that ended while measuring."""
        is_unfinished = (work_folder(folder) / STATE_FILE).exists() and (folder / CONFIG).exists()
        return is_unfinished and read_manifest(folder).recipe == self._record(folder)

    def _trained(self, folder: Path, start: Start, rows: _Rows) -> _Trained:
        recipe, settings = self.recipes[folder], self.recipes[folder].training
        model = start.untrained(recipe, self.labels, self.pairing, _texts(rows))
        dataset = _split(self.rows, model, self.start, settings)
        trial = None
        if dataset.test:
            trial = start.untrained(recipe, self.labels, self.pairing, _texts(dataset.train))
            # It knows fewer words, so it may read yet more texts alike.
            learned = {reading(trial, text) for text in _texts(dataset.train + dataset.dev)}
            test = [row for row in dataset.test if reading(trial, row.text) not in learned]
            dataset = replace(dataset, test=test)
            trial = self._learn(folder, trial, dataset, settings.epochs) if test else None
        epochs = math.ceil(trial.metrics["chosen_epoch"]) if trial else settings.epochs
        model = self._learn(folder, model, Dataset(self.labels, rows, [], []), epochs)
        readings = {reading(model, text) for text in _texts(self.rows)}
        seen = readings | {*map(model.row_hash, _texts(self.rows))}
        counts = {"train": len(readings), "copies": len(self.rows) - len(readings)}
        model = replace(
            model,
            name=folder.name,
            recipe=self._record(folder),
            metrics={"texts": counts | {"test": len(dataset.test)}},
            spellings=self.spellings,
            seen=frozenset(seen).union(self.start.seen if self.start else ()),
        )
        return model, trial, dataset

    def _learn(self, folder: Path, model: Model, dataset: Dataset, epochs: int) -> Model:
        settings = self.recipes[folder].with_training(epochs=epochs).training
        purpose = "without the held-out rows" if dataset.test else "on every row"
        runs_before = 2 * [*self.recipes].index(folder) + (not dataset.test)

        def on_check(epoch: float) -> None:
            stage = f"Training {folder.name} {purpose}: {epoch:.3g} of {epochs} epochs"
            if self.report:
                self.report(RunState(stage, (runs_before + epoch / epochs) / 2 / len(self.recipes)))

        own = train = Examples.of(model, dataset.train)
        if self.start:
            train += rehearsal(self.start, self.pairing, model, len(own), settings.seed)
        return fit(
            model,
            settings,
            train,
            Examples.of(model, dataset.dev or dataset.test),  # Test texts only draw the curve.
            keep_best=bool(dataset.dev),
            class_shares=own.targets.mean(0),
            device=self.device,
            work_folder=work_folder(folder) / (TRIAL if dataset.test else ""),
            on_check=on_check,
            title=None if self.report else f"Training {purpose}",
        )

    def _measured(self, model: Model, trial: Model | None, dataset: Dataset) -> Model:
        if trial:
            tested = _texts(dataset.test)
            chances = trial.chances(map(trial.tokenizer.split, tested))
            held_out = dict(zip((reading(model, text) for text in tested), chances, strict=True))
            for text in _texts(self.rows):  # Every copy, as it was typed.
                if (key := reading(model, text)) in held_out:
                    held_out[model.row_hash(text)] = held_out[key]
            metrics = model.metrics | trial.metrics | held_out_figures(trial, dataset)
            model = replace(model, metrics=metrics, held_out=held_out)
        texts = _texts(dataset.train + dataset.dev + dataset.test)
        return replace(model, atlas=build_atlas(model, texts))


def _texts(rows: _Rows) -> list[str]:
    return [row.text for row in rows]


def distinct(rows: Iterable[Labelled], tokenizer: Tokenizer) -> _Rows:
    """Rows with the same words become one, with their commonest label."""
    as_typed = tokenizer.with_words(None)
    return [_as_one(each) for each in _grouped(rows, lambda text: (*as_typed.split(text),))]


def _split(rows: _Rows, model: Model, start: Model | None, settings: TrainingSettings) -> Dataset:
    """Texts that `model` reads alike fall on one side, and count once in dev and in test.

    Those that `start` has learned cannot measure the new model, so none of them is held out.
    """
    groups, seed = _grouped(rows, lambda text: reading(model, text)), settings.seed
    rest = {min(model.row_hash(row.text) for row in copies): copies for copies in groups}
    unseen = dict(rest)
    if start and start.seen:
        for key, copies in rest.items():
            if any({start.row_hash(text), reading(start, text)} & start.seen for text, _ in copies):
                del unseen[key]
    test = [rest.pop(key) for key in _drawn(unseen, _HELD_OUT_SHARE, f"test {seed}", spare=2)]
    drawn = _drawn(rest, _DEV_SHARE, f"dev {seed}", spare=1) if settings.patience else []
    dev = [rest.pop(key) for key in drawn]
    train = distinct((row for copies in rest.values() for row in copies), model.tokenizer)
    return Dataset(model.labels, train, [*map(_as_one, dev)], [*map(_as_one, test)])


def _grouped(rows: Iterable[Labelled], key: Callable[[str], Hashable]) -> Iterable[_Rows]:
    groups: dict[Hashable, _Rows] = defaultdict(list)
    for row in rows:
        groups[key(row.text)].append(row)
    return groups.values()


def _as_one(copies: _Rows) -> Labelled:
    return Labelled(copies[0].text, mode(row.label for row in copies))


def _drawn(groups: dict[int, _Rows], share: float, seed: str, spare: int) -> list[int]:
    """A text's hash as typed draws it, so that no corrected label, added row or ignored phrase
    changes the others' lot. A small class still gives one text, and keeps `spare`.
    """
    lots: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for key, copies in groups.items():
        lots[_as_one(copies).label].append((random.Random(f"{seed} {key}").random(), key))
    drawn = set()
    for own in lots.values():
        count = min(max(1, sum(lot < share for lot, _ in own)), max(0, len(own) - spare))
        drawn |= {key for _, key in sorted(own)[:count]}
    return [key for key in groups if key in drawn]
