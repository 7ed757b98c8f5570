"""A training job, as plain data: measure on held-out rows, learn from every row, and save."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tfvis.cards.metrics import behaviour, held_out_figures
from tfvis.corpus.atlas.build import build_atlas
from tfvis.model import Model
from tfvis.networks.checkpoint.removal import MEASURED
from tfvis.networks.checkpoint.shelf import work_folder
from tfvis.networks.checkpoint.write import save_checkpoint
from tfvis.text.labelled import Dataset
from tfvis.text.tokens import TOKENIZERS
from tfvis.training.fit import Start, fit
from tfvis.training.origin import Origin
from tfvis.training.recipe import Recipe
from tfvis.training.running.claims import check_run, training_into
from tfvis.training.state import Check


@dataclass
class RunState:
    """How far a job has come."""

    curves: dict[str, list[Check]] = field(default_factory=dict)  # by model, in training's order
    stage: str = "the rows are being read"
    done: float = 0.0  # the share of the work
    error: str = ""


@dataclass(frozen=True)
class Job:
    recipes: dict[Path, Recipe]  # by the folder that each fills
    dataset: Dataset
    origin: Origin | None
    ignore: tuple[str, ...]
    spellings: dict[str, str]
    copies: int
    source: dict[str, Any]  # what each model records beside its recipe
    notes: list[str]  # what its user should know

    def check(self, device: str = "cpu", overwrite: bool = False) -> None:
        """Raises what `run` would raise at once."""
        check_run(self.recipes, device, overwrite)

    def run(
        self,
        device: str = "cpu",
        overwrite: bool = False,
        report: Callable[[RunState], None] | None = None,
    ) -> dict[Path, Model]:
        """None is saved until all are trained, so the same job again resumes an interrupted one.

        `report` is told of each epoch, in place of a progress bar.
        """
        recipe, state = next(iter(self.recipes.values())), RunState()
        texts = [row.text for row in self._every_row().train]
        tokenizer = TOKENIZERS[recipe.tokenizer].ignoring(self.ignore)
        start = Start(texts, tokenizer, recipe.vectors, self.origin)

        def trained(folder: Path, recipe: Recipe, dataset: Dataset) -> Model:
            def tell(checks: list[Check]) -> None:
                assert report
                epochs, is_final = recipe.training.epochs, not dataset.test
                if not is_final:
                    state.curves[folder.name] = checks
                purpose = "on every row" if is_final else "without the held-out rows"
                state.stage = f"epoch {min(len(checks) + 1, epochs)} of {epochs}, {purpose}"
                runs_done = 2 * list(self.recipes).index(folder) + is_final + len(checks) / epochs
                state.done = runs_done / (2 * len(self.recipes))
                report(state)

            work = work_folder(folder) / MEASURED if dataset.test else work_folder(folder)
            return fit(start, recipe, dataset, device, work, tell if report else None)

        models = {}
        with training_into(self.recipes, device, overwrite):
            for folder, recipe in self.recipes.items():
                trial, own = None, recipe
                if self.dataset.test:
                    trial = trained(folder, recipe, self.dataset)
                    own = recipe.with_training(epochs=math.ceil(trial.metrics["chosen_epoch"]))
                final = trained(folder, own, self._every_row())
                record = recipe.model_dump(mode="json") | self.source
                models[folder] = self._finished(
                    replace(final, name=folder.name, recipe=record), trial, start
                )
            for folder, model in models.items():
                save_checkpoint(model, folder, overwrite)
        return models

    def _every_row(self) -> Dataset:
        dataset = self.dataset
        return Dataset(dataset.labels, dataset.train + dataset.dev + dataset.test, [], [])

    def _finished(self, model: Model, trial: Model | None, start: Start) -> Model:
        """`trial` was trained in the same way, but never saw the held-out rows."""
        tested = [row.text for row in self.dataset.test]
        counts = {"train": len(start.texts), "test": len(tested), "copies": self.copies}
        metrics = behaviour(model, tested or start.texts) | {"texts": counts}
        held_out = {}
        if trial:
            metrics |= trial.metrics | held_out_figures(trial, self.dataset)
            chances = trial.chances(map(trial.tokenizer.split, tested))
            held_out = dict(zip(map(model.row_hash, tested), chances, strict=True))
        seen = frozenset(map(model.row_hash, start.texts))
        return replace(
            model,
            metrics=metrics,
            atlas=build_atlas(model, start.texts),
            spellings=self.spellings,
            seen=seen | start.model.seen if start.model else seen,
            held_out=held_out,
        )
