"""From a recipe for a public dataset to a checkpoint."""

import random
import shutil
import subprocess
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from tfvis.errors import TfvisError
from tfvis.folders import DEFAULT_MODEL, destinations, work_folder
from tfvis.model import Model, load
from tfvis.networks.architectures import Network
from tfvis.networks.config import first_problem
from tfvis.research import datasets, student
from tfvis.research.datasets import NEUTRAL, DataSettings
from tfvis.research.measure import mean_recall, measured
from tfvis.text.labelled import Dataset
from tfvis.text.tokens import TOKENIZERS
from tfvis.text.vectors import WordVectors
from tfvis.training import (
    STATE_FILE,
    Examples,
    Recipe,
    fit,
    pretrained_vectors,
    read_recipe,
    training_into,
    untrained,
)

RECIPES = {path.stem: path for path in sorted(Path(__file__).with_name("recipes").glob("*.toml"))}


def recipe_path(name_or_path: str) -> Path:
    path = RECIPES.get(name_or_path) or Path(name_or_path)
    if not path.is_file():
        names = ", ".join(RECIPES)
        raise TfvisError(f"{name_or_path} is neither a file nor a built-in recipe ({names}).")
    return path


def train_recipe(
    name_or_path: str,
    folder: Path,
    *,
    twin: bool = False,
    seed: int | None = None,
    epochs: int | None = None,
    vectors: str | Path | None = None,
    data_dir: Path | None = None,
    device: str = "cpu",
    overwrite: bool = False,
) -> dict[Path, Model]:
    """The same call again resumes an interrupted one. Each model is saved before it is measured."""
    recipe = read_recipe(recipe_path(name_or_path)).overridden(seed, epochs, vectors)
    name, commit = _checked_data(recipe).dataset, _commit() if name_or_path in RECIPES else {}
    recipes = dict(zip(destinations(folder, twin), (recipe, recipe.plain_twin()), strict=False))
    with training_into(recipes, device, overwrite):
        dataset = datasets.load_dataset(name, data_dir)
        models = {
            place: train_on(place.name, own, dataset, data_dir, device, work_folder(place))
            for place, own in recipes.items()
        }
        for place, model in models.items():
            model.metrics.update(commit)
            model.save(place, overwrite)
    for place, model in models.items():
        models[place] = measured(model, data_dir)
        models[place].save(place, overwrite=True)
    return models


def train_on(
    name: str,
    recipe: Recipe,
    dataset: Dataset,
    data_dir: Path | None = None,
    device: str = "cpu",
    work_folder: Path | None = None,
    rival: Callable[[Network], Network] | None = None,
) -> Model:
    """`rival` makes another network to train, from the recipe's untrained one."""
    data = _checked_data(recipe)
    model = replace(untrained(recipe, dataset.labels, *_words(recipe, dataset)), name=name)
    model = replace(model, network=rival(model.network)) if rival else model
    dev = Examples.of(model, dataset.dev)
    if data.has_teacher:
        for number, stage in enumerate(_stages(recipe)):
            lessons = student.read_lessons(stage, model.vocabulary, data_dir)
            state = work_folder and work_folder / f"{number}-{STATE_FILE}"
            model = student.teach(model, stage, lessons, dev, device, state)
            model = _with_best_band(model, data_dir) if recipe.network.neutral else model
        return model
    train = Examples.of(model, data.repeats * dataset.train)
    phrases = datasets.sst_phrases(data_dir) if data.phrases else []
    if data.dataset == "sst2":
        phrases = datasets.two_way(datasets.three_way(phrases))

    def examples(epoch: int) -> Examples:
        chance = random.Random(f"{recipe.training.seed} {epoch}")
        return train + Examples.of(model, chance.sample(phrases, min(data.phrases, len(phrases))))

    title = "Training" if work_folder else None
    return fit(
        model, recipe.training, examples, dev, device=device, work_folder=work_folder, title=title
    )


def _commit() -> dict[str, str]:
    """Of the checkout that this runs from, if it does."""
    root = Path(__file__).parents[2]
    if not ((root / ".git").exists() and shutil.which("git")):
        return {}
    command = ["git", "-C", str(root), "describe", "--always", "--dirty", "--exclude=*"]
    found = subprocess.run(command, capture_output=True, text=True, check=False).stdout.strip()
    return {"commit": found} if found else {}


def _checked_data(recipe: Recipe) -> DataSettings:
    try:
        data = DataSettings(**recipe.data)
        _stages(recipe)
    except ValidationError as error:
        raise TfvisError(f"The recipe's data.{first_problem(error)}") from error
    if data.has_teacher and data.dataset not in ("sst2", "everyday"):
        raise TfvisError("The teacher's answers and the rules are for sst2 and everyday only.")
    if data.has_teacher and recipe.training.checks_per_epoch > 1:
        raise TfvisError("A run with a teacher checks once an epoch. Ask for more, shorter epochs.")
    if data.phrases and not (data.has_teacher or data.dataset in ("sst1", "sst2")):
        raise TfvisError("Without a teacher, phrases are for sst1 and sst2 only.")
    if recipe.network.neutral != (data.dataset == "everyday"):
        raise TfvisError('dataset = "everyday" and neutral = true go together.')
    return data


def _stages(recipe: Recipe) -> list[Recipe]:
    """The recipe, and then any finishing run, whose keys are those of [data] and [training]."""
    changes = recipe.data.get("finishing", {})
    training = {key: n for key, n in changes.items() if key not in DataSettings.model_fields}
    data = recipe.data | {key: n for key, n in changes.items() if key not in training}
    finishing = recipe.with_training(**training).model_copy(update={"data": data})
    return [recipe, finishing] if changes else [recipe]


def _words(recipe: Recipe, dataset: Dataset) -> tuple[WordVectors, list[str]]:
    """The words that have vectors, and the train split's common words that have none."""
    data = DataSettings(**recipe.data)
    if data.dataset == "everyday" and not recipe.vectors.file:
        default = load(DEFAULT_MODEL)  # the shipped vectors, with emoji and 2,500 more words
        frozen = default.network.get_parameter("pretrained.weight").data
        return WordVectors(list(default.vocabulary.words), frozen), []
    split = TOKENIZERS[recipe.tokenizer].split
    counts = Counter(word for row in dataset.train for word in split(row.text))
    found = pretrained_vectors(recipe.vectors, counts.keys())
    if data.own_vocabulary:
        rows = [row for row, word in enumerate(found.words) if word in counts]
        found = WordVectors([found.words[row] for row in rows], found.vectors[rows])
    return found, [word for word, n in counts.most_common() if n >= recipe.vectors.min_count]


def _with_best_band(model: Model, data_dir: Path | None) -> Model:
    """Moves the neutral logit by the one number that gives the best mean recall on dev."""
    sets = datasets.everyday_rows("dev", data_dir).values()
    logits = [np.log(model.chances(model.tokenizer.split(r.text) for r in rows)) for rows in sets]

    def recall(shift: float) -> float:
        moved = (each + shift * (np.arange(3) == NEUTRAL) for each in logits)
        return sum(map(mean_recall, moved, sets))

    model.network.get_parameter("neutral").data += max(np.linspace(-1, 1, 41), key=recall)
    return model
