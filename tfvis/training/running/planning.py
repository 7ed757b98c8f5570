"""From a user's choices to a training job: one way for the command, the app and Python."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, FilePath, PositiveInt, ValidationError, model_validator

from tfvis.errors import TfvisError
from tfvis.networks.checkpoint import contents
from tfvis.networks.checkpoint.contents import Checkpoint
from tfvis.networks.checkpoint.read import load_checkpoint, read_manifest
from tfvis.networks.checkpoint.shelf import DEFAULT_MODEL, destinations, locate
from tfvis.research.datasets.readers import load_dataset
from tfvis.settings import Settings, first_problem
from tfvis.tables.label_mapping import guess_mapping, labels_of, may_be_sentiment
from tfvis.tables.own import OwnTexts
from tfvis.text.labelled import SENTIMENT, Dataset
from tfvis.text.tokens import LATEST_TOKENIZER
from tfvis.training.origin import Origin, is_same_task, pair_labels
from tfvis.training.recipe import Recipe, TrainingSettings, read_recipe
from tfvis.training.running.jobs import Job
from tfvis.training.splitting import split_for_training, text_hash

# Small steps, so that a few hundred rows do not undo what a model has already learned.
_GENTLY = {
    "learning_rate": 0.0002,
    "word_learning_rate": 0.001,
    "static_step": 0,
    "pooling_static_step": 0,
}
# A tighter limit or a new loss would pull a trained model away from what it has learned.
_KEPT_FROM_START = ("static_limit", "tail_weight", "stay_home_weight", "scale_filters")
_PAIRS_LISTED = 6


class Choices(Settings):
    """None leaves a setting to the recipe."""

    start: Path | str | None = None  # a trained model to go on from
    architecture: Literal["dcnn", "mccnn"] | None = None
    recipe: Path | str | None = None
    vectors: FilePath | None = None
    twin: bool = False
    seed: int | None = Field(default=None, ge=0, le=2**31)
    epochs: PositiveInt | None = None

    @classmethod
    def checked(cls, **given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise TfvisError(first_problem(error)) from error

    @model_validator(mode="after")
    def _agree(self) -> Self:
        if self.recipe and self.architecture:
            raise ValueError("A recipe sets the architecture, so give only one of the two.")
        if self.start and (self.architecture or self.vectors or self.twin):
            raise ValueError(
                "A model to start from brings its own architecture and word vectors, and no twin."
            )
        return self


def plan_for_dataset(choices: Choices, folder: Path, data_dir: Path | None) -> Job:
    """On the public dataset that the chosen recipe names."""
    recipe = _recipe(choices, str(choices.recipe))
    if recipe.data.dataset == "file":
        name = choices.recipe
        raise TfvisError(f"{name} is a recipe for a file. Run: tfvis train FILE --recipe {name}")
    if choices.start:
        raise TfvisError("Only training on a file of your own can start from another model.")
    return Job(_by_folder(recipe, folder, choices), load_dataset(recipe.data.dataset, data_dir))


def plan_for_texts(choices: Choices, folder: Path, own: OwnTexts, source: str) -> Job:
    """On a user's own texts. `source` is what the model's card calls them."""
    start = load_checkpoint(choices.start, with_atlas=False) if choices.start else None
    architecture = start.network.config.architecture if start else choices.architecture
    recipe = _recipe(choices, f"file-{architecture or 'mccnn'}")
    dataset, notes, origin = split_for_training(own, recipe.training.seed), [], None
    if unused := len(own.texts) - len(dataset.train + dataset.dev + dataset.test):
        notes.append(f"{unused:,} row(s) have no label or no usable text.")
    if start and choices.start:
        dataset = _with_unseen_test(dataset, start)
        origin = Origin(locate(choices.start).resolve(), pair_labels(start, dataset))
        recipe = _going_on(recipe, start, origin)
        if not choices.recipe:
            recipe = _suited_to(recipe, start, origin)
        notes.append(_how_labels_start(start, origin, dataset))
    elif suggested := suggested_start(own):
        notes.append(
            f"A new model learns little negation from a small file. One that starts from "
            f"{suggested} keeps what that model knows."
        )
    recipe = _on_file(recipe, source, own, dataset)
    return Job(_by_folder(recipe, folder, choices), dataset, origin, notes)


def suggested_start(own: OwnTexts) -> str | None:
    """The default model, if the labels plainly are sentiment."""
    found = labels_of(own)
    mapping = guess_mapping(found, SENTIMENT, may_be_sentiment(own.chosen.label or ""))
    return DEFAULT_MODEL if set(mapping.values()) == set(SENTIMENT) else None


def _recipe(choices: Choices, default: str) -> Recipe:
    changes = choices.model_dump(include={"seed", "epochs"}, exclude_none=True)
    recipe = read_recipe(str(choices.recipe or default)).with_training(**changes)
    if choices.vectors is None:
        return recipe
    vectors = recipe.vectors.model_copy(update={"source": "file", "file": str(choices.vectors)})
    return recipe.model_copy(update={"vectors": vectors})


def _on_file(recipe: Recipe, source: str, own: OwnTexts, dataset: Dataset) -> Recipe:
    """The hash of the rows tells a true twin from a namesake."""
    digest = hashlib.sha256(repr(dataset).encode()).hexdigest()[:12]
    data = {
        "dataset": "file",
        "file": f"{source} ({digest})",
        "text_columns": own.chosen.text,
        "repeats": recipe.data.repeats,
    }
    fields = recipe.with_training(guided_filters=0, guided_cues=()).model_dump() | {"data": data}
    if "tokenizer" not in recipe.model_fields_set:
        fields["tokenizer"] = LATEST_TOKENIZER.version
    return Recipe.model_validate(fields)


def _by_folder(recipe: Recipe, folder: Path, choices: Choices) -> dict[Path, Recipe]:
    folders = destinations(folder, choices.twin)
    return dict(zip(folders, (recipe, recipe.plain_twin()), strict=False))


def _going_on(recipe: Recipe, start: Checkpoint, origin: Origin) -> Recipe:
    """The hash of the weights keeps a run from resuming after its start was replaced."""
    digest = read_manifest(origin.folder).sha256[contents.WEIGHTS][:12]
    changes = {
        "description": "A trained model, trained further on a file of labelled texts.",
        "started_from": f"{start.name} ({digest})",
        "tokenizer": start.tokenizer.version,
        "network": start.network.config,
    }
    return recipe.model_copy(update=changes)


def _suited_to(default: Recipe, start: Checkpoint, origin: Origin) -> Recipe:
    own, unset = start.recipe.get("training", {}), TrainingSettings.model_fields
    kept = {name: own.get(name, unset[name].default) for name in _KEPT_FROM_START}
    recipe = default.with_training(**kept)
    return recipe.with_training(**_GENTLY) if is_same_task(origin.pairing) else recipe


def _with_unseen_test(dataset: Dataset, start: Checkpoint) -> Dataset:
    """Rows that the starting model was trained on cannot measure the new one, so they train it."""
    seen, train, test = start.seen, list(dataset.train), []
    for row in dataset.test:
        if text_hash(start.tokenizer.split(row.text)) in seen:
            train.append(row)
        else:
            test.append(row)
    if not test:
        raise TfvisError(f"{start.name} was trained on every row that could measure the new model.")
    return replace(dataset, train=train, test=test)


def _how_labels_start(start: Checkpoint, origin: Origin, dataset: Dataset) -> str:
    labels = zip(dataset.labels, origin.pairing, strict=True)
    pairs = [f"“{new}” starts as “{start.labels[old]}”" for new, old in labels if old is not None]
    if not pairs:
        return (
            f"These labels are unlike those of {start.name}, so only its words and filters carry "
            "over. A new model may do better."
        )
    listed = ", ".join(pairs[:_PAIRS_LISTED])
    if len(pairs) > _PAIRS_LISTED:
        listed += ", and so on"
    return f"From {start.name}, {listed}."
