"""A training job, as plain data: learn without the held-out rows, learn from all, save, measure."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from tfvis.checkpoint import read_manifest
from tfvis.corpus.atlas.build import build_atlas
from tfvis.corpus.scored import reading
from tfvis.folders import CONFIG, work_folder
from tfvis.model import Model
from tfvis.text.labelled import Dataset, Labelled
from tfvis.text.tokens import TOKENIZERS
from tfvis.training.fit import Curve, Examples, fit
from tfvis.training.measuring import held_out_figures
from tfvis.training.origin import Origin, rehearsal
from tfvis.training.recipe import Recipe
from tfvis.training.resuming import STATE_FILE, TRIAL, check_run, training_into
from tfvis.training.splitting import distinct, split
from tfvis.training.start import Start


class RunState(NamedTuple):
    stage: str = "Reading the rows"
    done: float = 0.0  # the share of the work
    error: str = ""


@dataclass(frozen=True)
class Job:
    recipes: dict[Path, Recipe]  # by the folder that each fills
    labels: tuple[str, ...]
    rows: list[Labelled]  # with their copies
    origin: Origin | None
    ignore: tuple[str, ...]
    spellings: dict[str, str]
    source: dict[str, Any]  # what each model records beside its recipe
    notes: list[str]  # what its user should know

    def check(self, device: str = "cpu", overwrite: bool = False) -> None:
        """Raises what `run` would raise at once."""
        for folder in self.recipes:
            check_run([folder], device, overwrite or self._was_cut_short(folder))

    def run(
        self,
        device: str = "cpu",
        overwrite: bool = False,
        report: Callable[[RunState], None] | None = None,
    ) -> dict[Path, Model]:
        """The same job again resumes an interrupted one. `report` replaces the progress bar."""
        self.check(device, overwrite)
        with training_into(self.recipes, device, overwrite=True):
            recipe = next(iter(self.recipes.values()))
            tokenizer = TOKENIZERS[recipe.tokenizer].ignoring(self.ignore)
            rows = distinct(self.rows, tokenizer)
            start = Start(_texts(rows), tokenizer, recipe, self.origin)
            trained = {
                each: self._trained(each, start, rows, device, report) for each in self.recipes
            }
            self.check(device, overwrite)  # Something may have been put there meanwhile.
            for folder, (model, *_) in trained.items():
                model.save(folder, overwrite=True)
            if report:
                report(RunState("It is saved, and being measured", 1.0))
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

    def _trained(
        self,
        folder: Path,
        start: Start,
        rows: list[Labelled],
        device: str,
        report: Callable[[RunState], None] | None,
    ) -> tuple[Model, Model | None, Dataset]:
        """The model; one that was trained alike but never met the held-out rows; and that split."""
        recipe = self.recipes[folder]

        def learn(model: Model, dataset: Dataset, epochs: int) -> Model:
            purpose = "without the held-out rows" if dataset.test else "on every row"

            def on_check(curve: Curve) -> None:
                runs = 2 * [*self.recipes].index(folder) + (not dataset.test)
                done = (runs + curve[-1]["epoch"] / epochs) / (2 * len(self.recipes))
                stage = (
                    f"Training {folder.name} {purpose}: {curve[-1]['epoch']:.3g} of {epochs} epochs"
                )
                if report:
                    report(RunState(stage, done))

            own = train = Examples.of(model, dataset.train)
            if start.model:
                train += rehearsal(
                    start.model, start.pairing, model, len(own), recipe.training.seed
                )
            return fit(
                model,
                recipe.with_training(epochs=epochs).training,
                train,
                Examples.of(model, dataset.dev or dataset.test),  # Test texts only draw the curve.
                keep_best=bool(dataset.dev),
                class_shares=own.targets.mean(0),
                device=device,
                work_folder=work_folder(folder) / (TRIAL if dataset.test else ""),
                on_check=on_check,
                title=None if report else f"Training {purpose}",
            )

        model, settings = start.untrained(recipe, self.labels, _texts(rows)), recipe.training
        dataset = split(self.rows, model, start.model, settings.seed, settings.patience is not None)
        trial, epochs = None, settings.epochs
        if dataset.test:
            trial = start.untrained(recipe, self.labels, _texts(dataset.train))
            # It knows fewer words, so it may read yet more texts alike.
            learned = {reading(trial, text) for text in _texts(dataset.train + dataset.dev)}
            test = [row for row in dataset.test if reading(trial, row.text) not in learned]
            dataset = replace(dataset, test=test)
            trial = learn(trial, dataset, epochs) if test else None
            epochs = math.ceil(trial.metrics["chosen_epoch"]) if trial else epochs
        model = learn(model, Dataset(self.labels, rows, [], []), epochs)
        readings = {reading(model, text) for text in _texts(self.rows)}
        seen = readings | {*map(model.row_hash, _texts(self.rows))}
        counts = {"train": len(readings), "copies": len(self.rows) - len(readings)}
        model = replace(
            model,
            name=folder.name,
            recipe=self._record(folder),
            metrics={"texts": counts | {"test": len(dataset.test)}},
            spellings=self.spellings,
            seen=frozenset(seen).union(start.model.seen if start.model else ()),
        )
        return model, trial, dataset

    def _measured(self, model: Model, trial: Model | None, dataset: Dataset) -> Model:
        if trial:
            tested = _texts(dataset.test)
            chances = trial.chances(map(trial.tokenizer.split, tested))
            held_out = {
                reading(model, text): row for text, row in zip(tested, chances, strict=True)
            }
            for text in _texts(self.rows):  # Every copy, as it was typed.
                if (key := reading(model, text)) in held_out:
                    held_out[model.row_hash(text)] = held_out[key]
            metrics = model.metrics | trial.metrics | held_out_figures(trial, dataset)
            model = replace(model, metrics=metrics, held_out=held_out)
        texts = _texts(dataset.train + dataset.dev + dataset.test)
        return replace(model, atlas=build_atlas(model, texts))


def _texts(rows: list[Labelled]) -> list[str]:
    return [row.text for row in rows]
